"""Each kind of document, from synthetic cells."""

from rich.console import Console

from simbalance.questions.common.pipeline import as_requested
from simbalance.questions.compare.answer import compare_answer
from simbalance.questions.length.answer import length_answer
from simbalance.questions.run.answer import run_answer
from simbalance.questions.sweep.answer import sweep_answer
from simbalance.questions.topics.asking import Asked
from simbalance.reporting.basis import Provenance
from simbalance.reporting.terminal import terminal

SOURCE = Provenance(seed=3, command="simbalance run walk --seed 3")


def _document(answer, cells, options):
    asked = Asked(**options)
    return as_requested(answer(cells, asked, SOURCE), asked).document


def of_run(*cells, **options):
    return _document(run_answer, cells, options)


def of_length(*cells, **options):
    return _document(length_answer, cells, options)


def of_compare(*cells, **options):
    return _document(compare_answer, cells, options)


def of_sweep(*cells, **options):
    return _document(sweep_answer, cells, options)


def printed(document):
    console = Console(width=400, color_system=None)
    with console.capture() as capture:
        console.print(terminal(document))
    return capture.get()
