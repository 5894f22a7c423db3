"""`length`: how long is a game?"""

from typing import Unpack

from simbalance.api.answers import length_answer, play_and_answer
from simbalance.api.options import Options, Target, command_line
from simbalance.api.pipeline import experiment_for
from simbalance.api.result import Result
from simbalance.runs.spec.plan import Planner
from simbalance.studies.questions import at_every_count

answer = length_answer


def length(target: Target, **options: Unpack[Options]) -> Result:
    """How long a game takes, in rounds, turns and minutes, at each of its player counts.

    >>> length("pig", within=[5, 10], seconds_per_turn=15).findings

    The options are those of `run`. `within` asks what share of games is over by those minutes.
    """
    experiment = at_every_count(experiment_for("length", target, options))
    command = command_line("length", [target], options)
    return play_and_answer("length", Planner(experiment).cells(), experiment, command)
