"""How `run`, `length`, `compare` and `sweep` play their experiment and answer from its rows."""

from collections.abc import Sequence
from typing import Any

from simbalance.analysis import records
from simbalance.analysis.comparisons import Comparison, against_first, compare, tables
from simbalance.analysis.estimates import Measurement
from simbalance.analysis.grid import effects, standouts
from simbalance.api.pipeline import ask, provenance
from simbalance.api.result import Answer, Result
from simbalance.reporting.asked import leading_with
from simbalance.reporting.compare_report import compare_document
from simbalance.reporting.document import Document
from simbalance.reporting.length_report import USUAL_MINUTES, length_document, within_metric
from simbalance.reporting.run_report import run_document
from simbalance.reporting.sweep_report import sweep_document
from simbalance.runs.spec.cells import Cell
from simbalance.runs.spec.experiment import Experiment
from simbalance.runs.store.chunks import Run
from simbalance.studies.questions import check_metrics, measure
from simbalance.studies.rows import cell_rows


def play_and_answer(
    question: str, cells: Sequence[Cell], experiment: Experiment, command: str
) -> Result:
    check_metrics(cells, experiment)
    details = {"gate": experiment.gate, "within": experiment.within, "metrics": experiment.metrics}
    return ask(question, cells, experiment, command, details)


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
        effects=records.effect_records(found),
        standouts=records.standout_records(best),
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
