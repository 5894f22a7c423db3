"""Each kind of document, from synthetic cells."""

from rich.console import Console

from simbalance.questions.compare.document import compare_document
from simbalance.questions.length.document import USUAL_MINUTES, length_document, within_metric
from simbalance.questions.sweep.document import sweep_document
from simbalance.questions.sweep.grid import effects, standouts
from simbalance.questions.topics.tables import run_document
from simbalance.reporting.basis import Provenance
from simbalance.reporting.terminal import terminal
from simbalance.stats.comparisons import against_first, compare, tables
from simbalance.stats.estimates import Measurement
from simbalance.stats.metrics import summary_metrics

SOURCE = Provenance(seed=3, command="simbalance run walk --seed 3")


def of_run(*cells):
    return run_document([Measurement(cell) for cell in cells], SOURCE)


def of_length(*cells, within=()):
    limits = [within_metric(limit) for limit in within or USUAL_MINUTES]
    measured = [Measurement(cell, summary_metrics(cell) + limits) for cell in cells]
    return length_document(measured, within, SOURCE)


def of_compare(*cells):
    measured = [Measurement(cell) for cell in cells]
    return compare_document(measured, compare(against_first(measured)), SOURCE)


def of_sweep(*cells):
    measured = [Measurement(cell) for cell in cells]
    best = [one for table in tables(measured) for one in standouts(table)]
    return sweep_document(measured, effects(measured, list(cells[0].settings)), best, SOURCE)


def printed(document):
    console = Console(width=400, color_system=None)
    with console.capture() as capture:
        console.print(terminal(document))
    return capture.get()
