"""`report`: write the report of a stored run again."""

from collections.abc import Sequence
from pathlib import Path

from simbalance.errors import InputError
from simbalance.questions.common.folders import as_asked, folder_for_report
from simbalance.questions.common.pipeline import publish, result_of
from simbalance.questions.common.result import Result
from simbalance.questions.stored.load import question_of
from simbalance.runs.store.chunks import load_run


def report(
    folder: str | Path,
    *,
    out: str | Path | None = None,
    seconds_per_turn: float | None = None,
    within: float | Sequence[float] | None = None,
    metrics: str | Sequence[str] | None = None,
    question: str | None = None,
    focus: str | Sequence[str] | None = None,
) -> Result:
    """Answer a results folder's question again from all its rows. Nothing is played.

    >>> report("runs/pig-1a2b3c4d", seconds_per_turn=20, out="slower")

    The report goes into `out`, or else replaces the one in the folder.
    """
    folder = Path(folder).expanduser()
    asked = {"within": within, "metrics": metrics, "question": question, "focus": focus}
    run = as_asked(load_run(folder), {"seconds_per_turn": seconds_per_turn, **asked})
    stored = question_of(run)
    for key, value in asked.items():
        if value is not None and key not in stored.options:
            raise InputError(
                f"The report of `simbalance {stored.name}` takes no {key}. Leave it out."
            )
    elsewhere = out is not None and Path(out).expanduser().resolve() != folder.resolve()
    result = result_of(stored, run)
    publish(result, folder_for_report(out) if out and elsewhere else folder)
    return result
