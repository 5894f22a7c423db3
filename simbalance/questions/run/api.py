"""`run`: play, store, summarise and report."""

from typing import Unpack

from simbalance.questions.common.options import Options, Target, command_line
from simbalance.questions.common.pipeline import (
    Method,
    Plan,
    ask,
    experiment_for,
)
from simbalance.questions.common.result import Result
from simbalance.questions.run import RUN
from simbalance.questions.run.answers import Asked, fitting_answer, plan_for
from simbalance.runs.spec.experiment import Experiment
from simbalance.runs.spec.plan import Planner


def run(target: Target, **options: Unpack[Options]) -> Result:
    """Play a game, or the experiment in a TOML file, and summarise it.

    >>> result = run("pig", games=10_000, players=2, settings={"target": 50})
    >>> result.findings, result.estimates, result.games

    The options are the command's flags: games, precision, players, strategies, lineups,
    fixed_seats, settings, variants, vary, seed, max_rounds, seconds_per_turn, metrics,
    checkpoints, jobs, scheduler, out, overwrite and report. The same call again resumes or
    extends the run. With `vary` it answers as `sweep` does, with several variants as `compare`,
    and with `within` as `length`.
    """
    experiment = experiment_for(RUN, target, options)
    return ask(RUN, experiment, command_line("run", [target], options))


def _plan(experiment: Experiment) -> Plan[Asked]:
    return plan_for(Planner(experiment).cells(), experiment)


METHOD = Method(Asked, _plan, lambda run, asked: fitting_answer(run))
