"""`baseline`: record what the drift gate compares with."""

from pathlib import Path
from typing import Unpack

from simbalance.errors import InputError
from simbalance.questions.common.options import Options
from simbalance.questions.common.pipeline import (
    experiment_for,
)
from simbalance.questions.common.result import Answer, Result
from simbalance.questions.gate import BASELINE
from simbalance.questions.gate.baseline_document import baseline_document
from simbalance.questions.gate.baseline_file import SUFFIX, baseline_path, gate_file, is_foreign
from simbalance.questions.gate.outcomes import current_estimates
from simbalance.questions.gate.recording import record


def baseline(
    file: str | Path, *, baseline: str | Path | None = None, **options: Unpack[Options]
) -> Result:
    """Play an experiment file, and write FILE.baseline.json beside it, or at `baseline`.

    >>> baseline("balance.toml")

    It plays enough games for the tolerances in [gate] to be decidable, and at least the file's
    `games`. The argument `games` fixes their number instead. Called again, it shows what moved.
    """
    path = gate_file(file)
    chosen = Path(baseline).expanduser() if baseline else None
    experiment = experiment_for(BASELINE, path, options)
    if is_foreign(target := baseline_path(path, chosen)):
        raise InputError(f"{target} exists and is no baseline. Give a name that ends in {SUFFIX}.")
    outcome, renewal = record(experiment, path, chosen, exactly=options.get("games") is not None)
    data = {
        "seed": outcome.seed,
        "estimates": current_estimates(outcome),
        "baseline": outcome.baseline,
        "written": renewal != "unchanged",
        "games": outcome.baseline_games,
        "games_needed": outcome.baseline_games_needed or None,
        "changes": list(outcome.changes),
    }
    return Result(None, Answer(baseline_document(outcome, renewal), data))
