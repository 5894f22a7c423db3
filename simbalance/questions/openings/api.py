"""`openings`: force each first move on the same luck, and rank them."""

from typing import Unpack

from simbalance.questions.common.options import Options, Target, command_line
from simbalance.questions.common.pipeline import Details, Method, Plan, ask, experiment_for
from simbalance.questions.common.result import Result
from simbalance.questions.openings import OPENINGS
from simbalance.questions.openings.answer import answer
from simbalance.questions.openings.forcing import keep_openings
from simbalance.runs.spec.experiment import Experiment
from simbalance.runs.spec.plan import Planner
from simbalance.runs.store.chunks import Run
from simbalance.runs.workers.runner import Runner

# Each game is played once for every opening, so by default there are fewer than in a run.
_USUAL_SHARE = 10


def openings(target: Target, **options: Unpack[Options]) -> Result:
    """Rank a game's first moves by what they do to the chance of winning.

    >>> result = openings("tic_tac_toe", strategies="random", games=5_000)
    >>> result.findings, result.scan("ranking").collect()

    Each of `games` is played once for every legal first move, on the same luck. The strategies
    make all the other moves.
    """
    experiment = experiment_for(OPENINGS, target, options)
    return ask(OPENINGS, experiment, command_line("openings", [target], options))


def _plan(experiment: Experiment) -> Plan[Details]:
    cells = Planner(experiment).cells()
    if cells[0].game.game.legal_moves is None:
        name = cells[0].game.game.name
        raise experiment.error(f"{name} offers no choice of moves, so it has no openings.", "game")
    return Plan(cells, Details(), _play)


def _play(runner: Runner) -> Run:
    usual = -(-runner.cells[0].game.game.games // _USUAL_SHARE)
    run = runner.play(runner.blocks_for(runner.experiment.games or usual))
    keep_openings(run, runner.cells, runner.experiment.jobs)
    return run


METHOD = Method(Details, _plan, answer)
