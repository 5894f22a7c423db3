"""How `run`, `length`, `compare` and `sweep` play their experiment and answer from its rows."""

from collections.abc import Sequence
from typing import Any

from simbalance.analysis import records
from simbalance.analysis.comparisons import against_first, compare, tables
from simbalance.analysis.estimates import Measurement
from simbalance.analysis.grid import effects, standouts
from simbalance.api.pipeline import ask, provenance
from simbalance.api.result import Answer, Result
from simbalance.reporting.compare_report import compare_document
from simbalance.reporting.length_report import USUAL_MINUTES, length_document, within_metric
from simbalance.reporting.run_report import run_document
from simbalance.reporting.sweep_report import sweep_document
from simbalance.runs.cells import Cell
from simbalance.runs.experiment import Experiment
from simbalance.runs.store import Run
from simbalance.studies.questions import check_margins, measure
from simbalance.studies.rows import cell_rows


def play_and_answer(
    question: str, cells: Sequence[Cell], experiment: Experiment, command: str
) -> Result:
    if len({cell.variant for cell in cells}) > 1:
        check_margins(cells, experiment)
    details = {"gate": experiment.gate, "within": experiment.within}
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
    return Answer(run_document(cells, provenance(run)), _data(run, cells))


def length_answer(run: Run) -> Answer:
    within = run.manifest.details.get("within", [])
    cells = measured(run, within or USUAL_MINUTES)
    return Answer(length_document(cells, within, provenance(run)), _data(run, cells))


def compare_answer(run: Run) -> Answer:
    cells = measured(run)
    comparisons = compare(against_first(cells), run.manifest.details.get("gate"))
    data = {
        "estimates": records.estimate_records(cells),
        "differences": records.difference_records(comparisons),
    }
    return Answer(compare_document(cells, comparisons, provenance(run)), data)


def sweep_answer(run: Run) -> Answer:
    cells = measured(run)
    found = effects(cells, list(run.cells[0].varied), run.manifest.details.get("gate"))
    best = [one for table in tables(cells) for one in standouts(table)]
    data = _data(run, cells)
    data |= {"effects": records.effect_records(found), "standouts": records.standout_records(best)}
    return Answer(sweep_document(cells, found, best, provenance(run)), data)


def measured(run: Run, within: Sequence[float] = ()) -> list[Measurement]:
    """Each cell's usual metrics, with any more that the experiment names."""
    details = run.manifest.details
    extra = [*map(within_metric, within or details.get("within", ())), *details.get("gate", ())]
    return [measure(rows, extra) for rows in cell_rows(run)]


def _data(run: Run, cells: Sequence[Measurement]) -> dict[str, Any]:
    data = {"estimates": records.estimate_records(cells)}
    if pairs := against_first(cells):
        comparisons = compare(pairs, run.manifest.details.get("gate"))
        data["differences"] = records.difference_records(comparisons)
    return data
