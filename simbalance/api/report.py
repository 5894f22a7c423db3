"""`report`: write the report of a stored run again."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from simbalance.api.options import TAKES, command_line
from simbalance.api.pipeline import publish, result_of
from simbalance.api.result import Result
from simbalance.errors import InputError
from simbalance.reporting.files import foreign_report
from simbalance.runs.spec.experiment import make_experiment
from simbalance.runs.store.chunks import Run, load_run
from simbalance.runs.store.manifest import MANIFEST
from simbalance.studies.questions import metrics_matching
from simbalance.studies.rows import cell_rows


def report(
    folder: str | Path,
    *,
    out: str | Path | None = None,
    seconds_per_turn: float | None = None,
    within: float | Sequence[float] | None = None,
    metrics: str | Sequence[str] | None = None,
) -> Result:
    """Answer a results folder's question again from all its rows. Nothing is played.

    >>> report("runs/pig-1a2b3c4d", seconds_per_turn=20, out="slower")

    The report goes into `out`, or else replaces the one in the folder.
    """
    folder = Path(folder).expanduser()
    asked = {"within": within, "metrics": metrics}
    run = as_asked(load_run(folder), {"seconds_per_turn": seconds_per_turn, **asked})
    question = run.manifest.question
    for key, value in asked.items():
        if value is not None and key not in TAKES.get(question, ()):
            raise InputError(f"The report of `simbalance {question}` takes no {key}. Leave it out.")
    elsewhere = out is not None and Path(out).expanduser().resolve() != folder.resolve()
    result = result_of(run)
    publish(result, folder_for_report(out) if out and elsewhere else folder)
    return result


def as_asked(run: Run, options: Mapping[str, Any]) -> Run:
    """The run as read with another pace, time limits or metrics. The folder is not changed."""
    given = {key: options.get(key) for key in TAKES["report"]}
    checked, manifest = make_experiment(run.cells[0].game.name, given), run.manifest
    manifest.seconds_per_turn = checked.seconds_per_turn or manifest.seconds_per_turn
    if checked.within:
        manifest.details["within"] = checked.within
    if checked.metrics:
        for pattern in checked.metrics:
            metrics_matching(cell_rows(run), pattern)
        manifest.details["metrics"] = checked.metrics
    if checked.seconds_per_turn or checked.within or checked.metrics:
        manifest.command = command_line("report", [run.folder], given)
    return run


def folder_for_report(out: str | Path) -> Path:
    """A folder in which a report can be written without harm to what is there."""
    folder = Path(out).expanduser()
    try:
        if (folder / MANIFEST).exists():
            raise InputError(f"{folder} holds a run with its own report. Choose another --out.")
        if foreign := foreign_report(folder):
            raise InputError(f"simbalance did not write {foreign}. Choose another --out.")
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot write to {folder} ({error.strerror}). Choose another folder with --out."
        ) from None
    return folder
