"""How `run`, `length`, `compare` and `sweep` play their experiment and answer from its rows."""

from collections.abc import Sequence
from typing import Any

from pydantic import Field

from simbalance.questions.common.pipeline import (
    Details,
    Plan,
)
from simbalance.questions.common.result import Answer
from simbalance.questions.common.rows import cell_rows, provenance
from simbalance.questions.common.variants import check_metrics, measure
from simbalance.questions.compare.document import compare_document
from simbalance.questions.length.document import USUAL_MINUTES, length_document, within_metric
from simbalance.questions.sweep.document import sweep_document
from simbalance.questions.sweep.grid import effect_records, effects, standout_records, standouts
from simbalance.questions.topics.asked import leading_with
from simbalance.questions.topics.tables import run_document
from simbalance.reporting.document import Document
from simbalance.runs.spec.cells import Cell
from simbalance.runs.spec.experiment import Experiment
from simbalance.runs.store.chunks import Run
from simbalance.stats import records
from simbalance.stats.comparisons import Comparison, against_first, compare, tables
from simbalance.stats.estimates import Measurement


class Asked(Details):
    gate: dict[str, float | str] = Field(default_factory=dict)
    within: list[float] = Field(default_factory=list)
    metrics: list[str] = Field(default_factory=list)


def plan_for(cells: Sequence[Cell], experiment: Experiment) -> Plan[Asked]:
    check_metrics(cells, experiment)
    asked = Asked(gate=experiment.gate, within=experiment.within, metrics=experiment.metrics)
    return Plan(cells, asked)


def fitting_answer(run: Run) -> Answer:
    """The answer to the question that the shape of the experiment asks."""
    first = run.cells[0]
    if any(cell.varied != first.varied for cell in run.cells):
        return sweep_answer(run)
    if any(cell.variant != first.variant for cell in run.cells):
        return compare_answer(run)
    if run.manifest.details.get("within"):
        return length_answer(run)
    cells = measured(run)
    return _answer(run, run_document(cells, provenance(run)), cells, [])


def length_answer(run: Run) -> Answer:
    within = run.manifest.details.get("within", [])
    cells = measured(run, within or USUAL_MINUTES)
    document = length_document(cells, within, provenance(run))
    return _answer(run, document, cells, _compared(run, cells), tells_limits=True)


def compare_answer(run: Run) -> Answer:
    cells = measured(run)
    comparisons = _compared(run, cells)
    return _answer(run, compare_document(cells, comparisons, provenance(run)), cells, comparisons)


def sweep_answer(run: Run) -> Answer:
    cells = measured(run)
    found = effects(cells, list(run.cells[0].varied), run.manifest.details.get("gate"))
    best = [one for table in tables(cells) for one in standouts(table)]
    return _answer(
        run,
        sweep_document(cells, found, best, provenance(run)),
        cells,
        _compared(run, cells),
        effects=effect_records(found),
        standouts=standout_records(best),
    )


def measured(run: Run, within: Sequence[float] = ()) -> list[Measurement]:
    """Each cell's usual metrics, with any more that the experiment names."""
    details = run.manifest.details
    extra = [*map(within_metric, within or details.get("within", ())), *details.get("gate", ())]
    return [measure(rows, [*extra, *details.get("metrics", ())]) for rows in cell_rows(run)]


def _compared(run: Run, cells: Sequence[Measurement]) -> list[Comparison]:
    return compare(against_first(cells), run.manifest.details.get("gate"))


def _answer(
    run: Run,
    document: Document,
    cells: Sequence[Measurement],
    comparisons: Sequence[Comparison],
    tells_limits: bool = False,
    **more: Any,
) -> Answer:
    data = {"estimates": records.estimate_records(cells)}
    if comparisons:
        data["differences"] = records.difference_records(comparisons)
    details = run.manifest.details
    limits = () if tells_limits else details.get("within", ())
    asked = [*details.get("metrics", ()), *map(within_metric, limits)]
    return Answer(leading_with(asked, document, cells, comparisons), data | more)
