"""`verify`: the conformance suite, for any game."""

from dataclasses import asdict
from typing import Unpack

from simbalance.questions.common.options import Options, Target
from simbalance.questions.common.pipeline import (
    experiment_for,
)
from simbalance.questions.common.result import Answer, Result
from simbalance.questions.verify import VERIFY
from simbalance.questions.verify.suite import verify_game
from simbalance.reporting.document import Document, Table
from simbalance.runs.spec.experiment import is_experiment_file

FAULT_FOUND = 1


def verify(game: Target, **options: Unpack[Options]) -> Result:
    """Check that a game keeps the contract, at every player count and in its listed variants.

    >>> result = verify("my_game.py")
    >>> result.exit_code, result.findings, result.scan("checks").collect()

    The options are games (followed move by move in each cell; 10), players, strategies
    (`random`), settings, seed and max_rounds. The exit code is 1 if there is a fault.
    """
    experiment = experiment_for(VERIFY, game, options)
    if is_experiment_file(game) and not options.get("games"):
        experiment = experiment.replace(games=None)  # the file's number is meant for a run
    found = verify_game(experiment)
    faults = [check for check in found.checks if check.verdict == "fault"]
    passed = sum(check.verdict == "pass" for check in found.checks)
    rows = [
        [check.claim, "FAULT" if check.verdict == "fault" else check.verdict, check.detail]
        for check in found.checks
    ]
    document = Document(
        title=f"{found.title}: verify",
        remarks=[
            f"{len(faults)} of {len(found.checks)} checks found a fault."
            if faults
            else f"No fault found: all {passed} checks that apply have passed.",
            *(f"Fault: {check.detail}." for check in faults[:1]),
            *found.warnings,
        ],
        basis=[
            f"{found.played:,} games were played, and {found.followed:,} followed move by move, "
            f"in {found.cells} cell{'s' * (found.cells > 1)}, with seed {experiment.seed}.",
            "To see a game that is named here, `simbalance run` its players and settings with the "
            "same strategies (-s random), and `replay` its number."
            if faults
            else "This checks the program, not that its rules are those of your rulebook.",
        ],
        tables=[Table(title="Checks", columns=["Check", "Result", ""], rows=rows, headline=True)],
    )
    data = {
        "seed": experiment.seed,
        "verdict": "fault" if faults else "pass",
        "checks": [asdict(check) for check in found.checks],
    }
    return Result(None, Answer(document, data, FAULT_FOUND if faults else 0))
