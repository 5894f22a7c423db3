"""`run`: play, store, summarise and report."""

from typing import Unpack

from simbalance.api.answers import fitting_answer, play_and_answer
from simbalance.api.options import Options, Target, command_line
from simbalance.api.pipeline import experiment_for
from simbalance.api.result import Result
from simbalance.runs.spec.plan import Planner

answer = fitting_answer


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
    experiment = experiment_for("run", target, options)
    cells = Planner(experiment).cells()
    return play_and_answer("run", cells, experiment, command_line("run", [target], options))
