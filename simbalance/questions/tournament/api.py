"""`tournament`: which strategy is best?"""

from typing import Unpack

from simbalance.questions.common.options import Options, Target, command_line
from simbalance.questions.common.pipeline import Details, Method, Plan, ask, experiment_for
from simbalance.questions.common.result import Answer, Result
from simbalance.questions.common.rows import cell_rows, provenance
from simbalance.questions.tournament import TOURNAMENT
from simbalance.questions.tournament.document import tournament_document
from simbalance.questions.tournament.findings import judge_leagues
from simbalance.questions.tournament.playing import play_tournament, tournament_cells
from simbalance.questions.tournament.records import tournament_records
from simbalance.runs.spec.experiment import Experiment
from simbalance.runs.spec.plan import Planner
from simbalance.runs.store.chunks import Run


def tournament(target: Target, **options: Unpack[Options]) -> Result:
    """Play the strategies against each other at every table and in every seating, and rate them.

    >>> result = tournament("pig", strategies=["hold:at=10", "hold:at=20", "greedy"])
    >>> result.findings, result.scan("ratings").collect(), result.scan("matchups").collect()

    The options are those of `run`; `games` is for each table. The overall win shares are the
    estimates whose line-up is "tournament". With several variants, `differences` has their changes.
    In a solitaire or cooperative game each strategy fills the table, and `gaps` compares them.
    """
    experiment = experiment_for(TOURNAMENT, target, options)
    return ask(TOURNAMENT, experiment, command_line("tournament", [target], options))


def _plan(experiment: Experiment) -> Plan[Details]:
    return Plan(tournament_cells(Planner(experiment)), Details(), play_tournament)


def _answer(stored: Run, details: Details) -> Answer:
    leagues = judge_leagues(cell_rows(stored))
    return Answer(tournament_document(leagues, provenance(stored)), tournament_records(leagues))


METHOD = Method(Details, _plan, _answer)
