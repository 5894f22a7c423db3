"""`result.estimate`: the mean of any value over any rows, with an interval over blocks."""

from collections.abc import Sequence
from typing import Any

import polars as pl

from simbalance.errors import InputError, suggest
from simbalance.questions.common.columns import formulas_of, scanner
from simbalance.runs.store.chunks import Run
from simbalance.stats.expressions import cause_of, parse_expression
from simbalance.stats.formulas import Formulas
from simbalance.stats.grouped import VALUE, Mean, block_sums, means
from simbalance.stats.metrics import SHARE_COLUMNS, is_result

Value = str | pl.Expr
_CELL = "__cell"
_KEYS = {"variant": pl.String, "players": pl.Int32, "lineup": pl.String}
_NUMBERS = {"estimate": pl.Float64, "low": pl.Float64, "high": pl.Float64, "rows": pl.Int64}


def estimate_over(
    run: Run,
    value: Value,
    where: Value | None,
    by: Value | Sequence[Value] | None,
    table: str | None,
    against: str | None,
) -> pl.DataFrame:
    formulas = formulas_of(run)
    groups = [] if by is None else [by] if isinstance(by, str | pl.Expr) else list(by)
    given = [value, pl.lit(True) if where is None else where, *groups]
    if table is not None:
        run.scan(table)  # refuses one that is not there
    tables = [table] if table else run.readable
    names = list(dict.fromkeys(name for source in tables for name in formulas.names(source)))
    measured, condition, *keys = (_expression(part, names) for part in given)
    keys = [key for key in keys if not (key.meta.is_column() and key.meta.output_name() in _KEYS)]
    labels = [key.meta.output_name() for key in keys]
    if len({*labels, *_KEYS, *_NUMBERS}) < len([*labels, *_KEYS, *_NUMBERS]):
        raise InputError("Two columns of the answer would have one name. Use .alias() in `by`.")

    rows = _rows(run, formulas, tables, [measured, condition, *keys], measured)
    own = [f"__by{place}" for place in range(len(keys))]
    chosen = rows.with_columns(
        measured.alias(VALUE),
        condition.alias("__met"),
        (pl.col("game_id") % len(run.cells)).alias(_CELL),
        *(key.alias(name) for key, name in zip(keys, own, strict=True)),
    )
    try:
        schema = chosen.collect_schema()
        if not (schema[VALUE].is_numeric() or schema[VALUE] == pl.Boolean):
            raise InputError(f"{value} is not a number. For a share, give a condition.")
        if schema["__met"] != pl.Boolean:
            raise InputError(f"`where` must be true or false, as in `{where} > 0`.")
        sums = block_sums(chosen.filter("__met"), [_CELL, *own]).collect()
        spreads = {} if where is None and not keys else _spreads(chosen)
    except pl.exceptions.PolarsError as error:
        raise InputError(f"That cannot be worked out: {cause_of(error)}.") from None

    shares = {*SHARE_COLUMNS, *(n for cell in run.cells for n in cell.game.yes_or_no_counters)}
    share = measured.meta.is_column() and measured.meta.output_name() in shares
    share = share or schema[VALUE] == pl.Boolean
    found = means(sums, [_CELL, *own], share=share, whole_numbers=schema[VALUE].is_integer())
    if against is None:
        records = _levels(run, found, spreads, bool(keys))
    else:
        records = _changes(run, found, against)
    types = {label: schema[name] for label, name in zip(labels, own, strict=True)}
    return pl.DataFrame(records, schema=_KEYS | types | _NUMBERS, orient="row")


def _expression(given: Value, names: Sequence[str]) -> pl.Expr:
    if isinstance(given, pl.Expr):
        for name in given.meta.root_names():
            if name not in names:
                raise InputError(f'There is no column "{name}". {suggest(name, names)}')
        return given
    if not isinstance(given, str):
        raise InputError(f"{given!r} is neither a column's name nor an expression.")
    if given in names:
        return pl.col(given)
    try:
        return parse_expression(given, names).alias(given)
    except InputError as error:
        raise InputError(f"In `{given[:80]}`: {error}") from None


def _rows(
    run: Run, formulas: Formulas, tables: Sequence[str], parts: Sequence[pl.Expr], value: pl.Expr
) -> pl.LazyFrame:
    """Of the coarsest table that has every column. Unfinished games have no score to count."""
    reads = [name for part in parts for name in part.meta.root_names()]
    fitting = (table for table in tables if all(formulas.home(name, table) for name in reads))
    if (table := next(fitting, None)) is None:
        raise InputError(f"No table has all of {', '.join(dict.fromkeys(reads))}. Use fewer.")
    needs_an_end = any(map(is_result, formulas.stored_roots(value.meta.root_names())))
    wanted = [*reads, "game_id", "block", *(["outcome"] if needs_an_end else [])]
    rows = formulas.frame(scanner(run), table, list(dict.fromkeys(wanted)))
    return rows.filter(pl.col("outcome") != "unfinished") if needs_an_end else rows


def _spreads(rows: pl.LazyFrame) -> dict[object, float]:
    """The standard deviation of all of each cell's values."""
    value = pl.col(VALUE).cast(pl.Float64)
    spreads = rows.filter(value.is_finite()).group_by(_CELL).agg(value.std(ddof=0))
    return dict(spreads.collect().iter_rows())


def _cell(run: Run, index: Any) -> tuple[str, int, str]:
    cell = run.cells[index]
    return cell.variant, cell.players, cell.lineup


def _levels(
    run: Run, found: dict[tuple[object, ...], Mean], spreads: dict[object, float], grouped: bool
) -> list[Any]:
    """Without groups, a cell in which no row counts is listed too."""
    keys = list(found) if grouped else [(index,) for index, count in enumerate(run.blocks) if count]
    records = []
    for key in keys:
        numbers: tuple[float | None, ...] = (None, None, None, 0)
        if mean := found.get(key):
            numbers = (mean.value, *mean.interval(spreads.get(key[0], 0.0)), mean.rows)
        records.append((*_cell(run, key[0]), *key[1:], *numbers))
    return records


def _changes(run: Run, found: dict[tuple[object, ...], Mean], against: str) -> list[Any]:
    variants = dict.fromkeys(cell.variant for cell in run.cells)
    if against not in variants:
        raise InputError(f'There is no variant "{against}". {suggest(against, variants)}')
    by_name = {(*_cell(run, key[0]), *key[1:]): mean for key, mean in found.items()}
    return [
        (*key, mean.value - other.value, *mean.change_from(other), mean.rows)
        for key, mean in by_name.items()
        if key[0] != against and (other := by_name.get((against, *key[1:])))
    ]
