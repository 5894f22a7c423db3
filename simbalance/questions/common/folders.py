"""Reading a stored run with other options, and finding a folder for its report."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from simbalance.errors import InputError
from simbalance.questions.common.columns import formulas_of
from simbalance.questions.common.metrics import metrics_matching
from simbalance.questions.common.options import READING, command_line
from simbalance.questions.common.rows import cell_rows
from simbalance.reporting.files import foreign_report
from simbalance.reporting.focus import check_focus, metrics_among
from simbalance.runs.spec.experiment import make_experiment
from simbalance.runs.store.chunks import Run, own_files
from simbalance.runs.store.manifest import MANIFEST

SECOND_OPINION = "second-opinion"
"""The results folder, within a run's own, of the games that other kinds of player played."""


def second_opinion_files(results_folder: Path) -> list[Path]:
    folder = results_folder / SECOND_OPINION
    rows = [path for _, path, _ in own_files(folder)]
    return [*rows, folder / MANIFEST] if rows and (folder / MANIFEST).is_file() else rows


def as_asked(run: Run, options: Mapping[str, Any]) -> Run:
    """The run as read with another pace, title, focus or metrics. The folder is not changed."""
    given = {key: options.get(key) for key in READING}
    checked, manifest = make_experiment(run.cells[0].game.name, given), run.manifest
    check_focus(checked.focus)
    if checked.seconds_per_turn:
        manifest.fitted_pace = None
    manifest.columns |= checked.columns
    formulas_of(run)  # refuses a mistake in them
    for pattern in [*checked.metrics, *metrics_among(checked.focus)]:
        metrics_matching(cell_rows(run), pattern)
    changed = {key: getattr(checked, key) for key in READING if getattr(checked, key)}
    if changed:
        manifest.command = command_line("report", [run.folder], given)
    manifest.seconds_per_turn = changed.pop("seconds_per_turn", manifest.seconds_per_turn)
    if columns := changed.pop("columns", None):
        changed.setdefault("metrics", [f"{name}.mean" for name in columns])
    manifest.details |= changed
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
