"""`sweep`: every combination of some settings."""

from typing import Unpack

from simbalance.api.answers import play_and_answer, sweep_answer
from simbalance.api.options import Options, Target, command_line
from simbalance.api.pipeline import experiment_for
from simbalance.api.result import Result
from simbalance.runs.spec.plan import Planner

answer = sweep_answer


def sweep(target: Target, **options: Unpack[Options]) -> Result:
    """Play every combination of the values in `vary`, and say what each setting does.

    >>> result = sweep("pig", vary={"target": "50..100:25", "head_start.2": [0, 4]})
    >>> result.findings, result.to_pandas("effects"), result.to_pandas("standouts")

    The options are those of `run`.
    """
    experiment = experiment_for("sweep", target, options)
    cells = Planner(experiment).cells()
    if all(cell.varied == cells[0].varied for cell in cells):
        raise experiment.error(
            "A sweep needs a setting with two or more values. Add --vary KEY=A,B or "
            "--vary KEY=1..5, or a [vary] table to the experiment file.",
            "vary",
        )
    return play_and_answer("sweep", cells, experiment, command_line("sweep", [target], options))
