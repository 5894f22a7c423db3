"""`run`: play, store, summarise and report."""

from typing import Unpack

from simbalance.analysis.estimates import Measurement
from simbalance.analysis.records import estimate_records
from simbalance.api.options import Options, Target, command_line
from simbalance.api.pipeline import ask, provenance
from simbalance.api.result import Answer, Result
from simbalance.reporting.run_report import run_document
from simbalance.runs.experiment import make_experiment
from simbalance.runs.plan import Planner
from simbalance.runs.store import Run
from simbalance.studies.rows import cell_rows


def run(target: Target, **options: Unpack[Options]) -> Result:
    """Play a game, or the experiment in a TOML file, and summarise it.

    >>> result = run("pig", games=10_000, players=2, settings={"target": 50})
    >>> result.findings, result.estimates, result.games

    The options are the command's flags: games, precision, players, strategies, lineups,
    fixed_seats, settings, variants, vary, seed, max_rounds, seconds_per_turn, checkpoints, jobs,
    scheduler, out, overwrite and report. The same call again resumes or extends the run.
    """
    experiment = make_experiment(target, options)
    cells = Planner(experiment).cells()
    return ask("run", cells, experiment, command_line("run", [target], options))


def answer(stored: Run) -> Answer:
    cells = [Measurement(rows) for rows in cell_rows(stored)]
    return Answer(run_document(cells, provenance(stored)), {"estimates": estimate_records(cells)})
