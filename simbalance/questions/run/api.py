"""`run`: play, store, summarise and report."""

from typing import Unpack

from simbalance.questions.common.options import Options, Target, command_line
from simbalance.questions.common.pipeline import Method, Plan, ask, experiment_for
from simbalance.questions.common.result import Answer, Result
from simbalance.questions.common.rows import cell_rows, provenance
from simbalance.questions.compare.answer import compare_answer
from simbalance.questions.length.answer import length_answer
from simbalance.questions.opinion.method import with_second_opinion
from simbalance.questions.run import RUN
from simbalance.questions.run.answer import run_answer
from simbalance.questions.sweep.answer import setting_shifts, sweep_answer
from simbalance.questions.topics.asking import Asked, plan_for
from simbalance.runs.spec.experiment import Experiment
from simbalance.runs.spec.plan import Planner
from simbalance.runs.store.chunks import Run


def run(target: Target, **options: Unpack[Options]) -> Result:
    """Play a game, or the experiment in a TOML file, and summarise it.

    >>> result = run("pig", games=10_000, players=2, settings={"target": 50})
    >>> result.findings, result.estimates, result.games

    The options are the command's flags: games, precision, players, strategies, lineups,
    fixed_seats, settings, variants, vary, seed, max_rounds, seconds_per_turn, metrics, question,
    focus, second_opinion, playtests, columns, moves, checkpoints, rows, watch, jobs, scheduler,
    out, overwrite and report. The same call again resumes or extends the run. With `vary` it
    answers as `sweep` does, with several variants as `compare`, and with `within` as `length`.
    """
    experiment = experiment_for(RUN, target, options)
    return ask(RUN, experiment, command_line("run", [target], options))


def _plan(experiment: Experiment) -> Plan[Asked]:
    return plan_for(Planner(experiment).cells(), experiment)


def _answer(stored: Run, asked: Asked) -> Answer:
    """The answer to the question that the shape of the experiment asks."""
    first, answer = stored.cells[0], run_answer
    if any(cell.varied != first.varied for cell in stored.cells):
        answer = sweep_answer
    elif any(cell.variant != first.variant for cell in stored.cells):
        answer = compare_answer
    elif asked.within:
        answer = length_answer
    return answer(cell_rows(stored), asked, provenance(stored))


METHOD = with_second_opinion(Method(Asked, _plan, _answer), setting_shifts)
