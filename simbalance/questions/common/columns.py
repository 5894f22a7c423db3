"""A run's derived columns, and finding the mistakes in expressions before any game is played."""

from collections.abc import Iterator, Sequence

import polars as pl

from simbalance.questions.common.rows import cell_rows
from simbalance.runs.spec.cells import Cell
from simbalance.runs.spec.experiment import Experiment
from simbalance.runs.store.chunks import Run
from simbalance.runs.store.frames import empty_tables
from simbalance.stats.formulas import BadExpression, Formulas, Scan
from simbalance.stats.keys import split_condition


def scanner(run: Run) -> Scan:
    return lambda table, names: run.scan(table).select(pl.selectors.by_name(*names))


def formulas_of(run: Run) -> Formulas:
    schemas = {table: run.scan(table).collect_schema() for table in run.readable}
    return Formulas(schemas, run.manifest.columns, cell_rows(run)[0].game.minutes)


def with_derived(run: Run, table: str) -> pl.LazyFrame:
    """A stored table, followed by the columns that are derived for it."""
    stored = run.scan(table)
    if not run.manifest.columns:
        return stored
    formulas = formulas_of(run)
    derived = [name for name, formula in formulas.derived.items() if formula.table == table]
    return formulas.frame(scanner(run), table, [*stored.collect_schema(), *derived])


def check_expressions(cells: Sequence[Cell], experiment: Experiment) -> None:
    """Refuse a derived column or a condition that cannot be worked out. Nothing is compiled."""
    conditions = {key: text for key, name in _named(experiment) if (text := _condition(name))}
    if not conditions and not experiment.columns:
        return
    schemas = {name: pl.DataFrame(table).schema for name, table in empty_tables(cells).items()}
    formulas = Formulas(
        schemas, {}, minutes=None if experiment.fitted_pace else pl.col("turns") * 1.0
    )
    key: tuple[str, ...] = ()
    try:
        for name, text in experiment.columns.items():
            key = "columns", name
            formulas.define(name, text)
        for key in conditions:
            formulas.condition(conditions[key])
    except BadExpression as error:
        raise experiment.error(str(error), *(key if experiment.where(*key) else key[:1])) from None


def _condition(metric: str) -> str:
    return split_condition(metric)[1]


def _named(experiment: Experiment) -> Iterator[tuple[tuple[str, str], str]]:
    """Every metric that the experiment names, after its key in the file."""
    for table in ("metrics", "focus", "gate", "goals"):
        yield from (((table, metric), metric) for metric in getattr(experiment, table))
    for number, limit in enumerate(experiment.limits):
        yield ("limits", str(number)), limit.metric
