"""`length`: how long is a game?"""

from typing import Unpack

from simbalance.questions.common.options import Options, Target, command_line
from simbalance.questions.common.pipeline import (
    Method,
    Plan,
    ask,
    experiment_for,
)
from simbalance.questions.common.result import Answer, Result
from simbalance.questions.common.rows import cell_rows, provenance
from simbalance.questions.common.variants import at_every_count
from simbalance.questions.length import LENGTH
from simbalance.questions.length.answer import USUAL_LIMITS, length_answer
from simbalance.questions.opinion.method import with_second_opinion
from simbalance.questions.topics.asking import Asked, plan_for
from simbalance.runs.spec.experiment import Experiment
from simbalance.runs.spec.plan import Planner
from simbalance.runs.store.chunks import Run


def length(target: Target, **options: Unpack[Options]) -> Result:
    """How long a game takes, in rounds, turns and minutes, at each of its player counts.

    >>> length("pig", within=[5, 10], seconds_per_turn=15).findings

    The options are those of `run`. `within` asks what share of games is over by those minutes.
    """
    experiment = experiment_for(LENGTH, target, options)
    return ask(LENGTH, experiment, command_line("length", [target], options))


def _plan(experiment: Experiment) -> Plan[Asked]:
    return plan_for(Planner(at_every_count(experiment)).cells(), experiment, USUAL_LIMITS)


def _answer(stored: Run, asked: Asked) -> Answer:
    return length_answer(cell_rows(stored), asked, provenance(stored))


METHOD = with_second_opinion(Method(Asked, _plan, _answer))
