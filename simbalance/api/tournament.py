"""`tournament`: which strategy is best?"""

from typing import Unpack

from simbalance.analysis.estimates import Measurement
from simbalance.analysis.league import gains, leagues_of
from simbalance.analysis.league_records import league_records
from simbalance.analysis.records import estimate_records
from simbalance.api.options import Options, Target, command_line
from simbalance.api.pipeline import ask, experiment_for, provenance
from simbalance.api.result import Answer, Result
from simbalance.reporting.tournament_report import tournament_document
from simbalance.runs.spec.plan import Planner
from simbalance.runs.store.chunks import Run
from simbalance.studies.rows import cell_rows
from simbalance.studies.tournament import play_tournament, tournament_cells


def tournament(target: Target, **options: Unpack[Options]) -> Result:
    """Play the strategies against each other at every table and in every seating, and rate them.

    >>> result = tournament("pig", strategies=["hold:at=10", "hold:at=20", "greedy"])
    >>> result.findings, result.scan("ratings").collect(), result.scan("matchups").collect()

    The options are those of `run`; `games` is for each table. The overall win shares are the
    estimates whose line-up is "tournament". With several variants, `differences` has their changes.
    """
    experiment = experiment_for("tournament", target, options)
    cells = tournament_cells(Planner(experiment))
    command = command_line("tournament", [target], options)
    return ask("tournament", cells, experiment, command, play=play_tournament)


def answer(stored: Run) -> Answer:
    rows = cell_rows(stored)
    cells, leagues = [Measurement(each) for each in rows], leagues_of(rows)
    changes = gains(leagues)
    data = league_records(leagues, changes)
    data["estimates"] += estimate_records(cells)
    return Answer(tournament_document(cells, leagues, changes, provenance(stored)), data)
