"""`report`: write the report of a stored run again, or join several into one."""

import hashlib
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from simbalance.errors import InputError
from simbalance.questions.common.folders import as_asked, folder_for_report
from simbalance.questions.common.pipeline import publish, result_of
from simbalance.questions.common.result import Answer, Result
from simbalance.questions.stored.load import question_of
from simbalance.reporting import words
from simbalance.reporting.document import joined
from simbalance.runs.loading.revival import CodeNotFound, revive
from simbalance.runs.spec.experiment import make_experiment
from simbalance.runs.store.chunks import load_run
from simbalance.runs.store.folder import adding_to
from simbalance.runs.tracing.moves import keep_moves


def report(
    folder: str | Path,
    *others: str | Path,
    out: str | Path | None = None,
    seconds_per_turn: float | None = None,
    within: float | Sequence[float] | None = None,
    metrics: str | Sequence[str] | None = None,
    columns: Mapping[str, str] | Sequence[str] | None = None,
    question: str | None = None,
    focus: str | Sequence[str] | None = None,
    moves: int | str | None = None,
    jobs: int | str | None = None,
) -> Result:
    """Answer a results folder's question again from all its rows. No new game is played.

    >>> report("runs/pig-1a2b3c4d", seconds_per_turn=20, out="slower")
    >>> report("runs/length", "runs/sides", question="Is it ready?", out="for-the-publisher")

    The report goes into `out`, or else replaces the one in the folder. With `others`, it is one
    page on all the runs, titled `question`, and goes by default to `reports/joined-HASH`.
    `moves` first plays that many of each cell's games again, on `jobs` cores, and stores them.
    """
    folders = [Path(given).expanduser() for given in (folder, *others)]
    if moves is not None:
        _add_moves(folders, {"moves": moves, "jobs": jobs})
    asked = {"within": within, "metrics": metrics, "columns": columns, "focus": focus}
    if others:
        result = _joined(folders, _read(folders, seconds_per_turn, asked), question)
        publish(result, folder_for_report(out or _folder_for_joined(folders)))
        return result
    (result,) = _read(folders, seconds_per_turn, asked | {"question": question})
    elsewhere = out is not None and Path(out).expanduser().resolve() != folders[0].resolve()
    publish(result, folder_for_report(out) if out and elsewhere else folders[0])
    return result


def _add_moves(folders: Sequence[Path], options: Mapping[str, Any]) -> None:
    for folder in folders:
        with adding_to(folder) as run:
            if "moves" not in question_of(run).options:
                raise InputError(f"`simbalance {run.manifest.question}` takes no moves. Use `run`.")
            asked = make_experiment(run.cells[0].game.name, options)
            assert asked.moves
            try:
                cells = [revive(record, folder) for record in run.cells]
            except CodeNotFound as error:
                raise InputError(
                    f"{error.cause} To add the moves, repeat the run's own command with --moves."
                ) from None
            keep_moves(run, cells, [asked.moves] * len(cells), asked.jobs)


def _read(folders: Sequence[Path], pace: float | None, asked: Mapping[str, Any]) -> list[Result]:
    """Each option goes to the runs whose question takes it, and there must be one that does."""
    runs = [load_run(folder) for folder in folders]
    questions = [question_of(run) for run in runs]
    for key, value in asked.items():
        if value is not None and not any(key in question.options for question in questions):
            names = " or ".join(dict.fromkeys(f"`simbalance {q.name}`" for q in questions))
            raise InputError(f"The report of {names} takes no {key}. Leave it out.")
    results = []
    for run, question in zip(runs, questions, strict=True):
        taken = {key: value for key, value in asked.items() if key in question.options}
        results.append(result_of(question, as_asked(run, {"seconds_per_turn": pace, **taken})))
    return results


def _joined(folders: Sequence[Path], results: Sequence[Result], title: str | None) -> Result:
    resolved = [folder.resolve() for folder in folders]
    titles = [result._answer.document.title for result in results]
    documents = []
    data: dict[str, list[Any]] = {"runs": [], "estimates": [], "differences": []}
    for folder, result in zip(folders, results, strict=True):
        if resolved.count(folder.resolve()) > 1:
            raise InputError(f"{folder} is given twice. Name each run once.")
        document, own = result._answer.document, result.to_json()
        if titles.count(document.title) > 1:
            document = replace(document, title=f"{document.title} ({folder.resolve().name})")
        documents.append(document)
        head = {key: own[key] for key in ("out", "seed", "findings", "basis")}
        data["runs"].append({"title": document.title, **head})
        for table in ("estimates", "differences"):
            data[table] += [{"run": own["out"], **record} for record in own.get(table, [])]
    runs = [result._run for result in results if result._run]
    games = words.listed(dict.fromkeys(cell.game.title for run in runs for cell in run.cells), 3)
    title = title or f"{games}: {words.spelled(len(runs))} reports"
    return Result(None, Answer(joined(title, documents), data))


def _folder_for_joined(folders: Sequence[Path]) -> Path:
    """The same for the same runs, and outside `runs/`, so that `report runs/*` works twice."""
    paths = b"\0".join(os.fsencode(folder.resolve()) for folder in folders)
    return Path("reports", f"joined-{hashlib.sha256(paths).hexdigest()[:8]}")
