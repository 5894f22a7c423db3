"""`cards`: which cards are too strong or too weak, and what should they cost?"""

from dataclasses import replace
from typing import Unpack

from simbalance.questions.cards import CARDS
from simbalance.questions.cards.document import cards_document
from simbalance.questions.cards.playing import CardsDetails, Study
from simbalance.questions.cards.records import (
    card_records,
    combo_records,
    opinion_records,
    trial_records,
)
from simbalance.questions.cards.review import WATCHED, Review
from simbalance.questions.cards.sheet import sheet_in, write_sheet
from simbalance.questions.common.options import Options, Target, command_line
from simbalance.questions.common.pipeline import Method, Plan, ask, experiment_for
from simbalance.questions.common.result import Answer, Result
from simbalance.questions.common.rows import cell_rows, provenance
from simbalance.runs.spec.experiment import Experiment
from simbalance.runs.spec.plan import Planner
from simbalance.runs.store.chunks import Run
from simbalance.stats.estimates import Measurement
from simbalance.stats.records import estimate_records

_WEAK_PLAYERS = (
    "These players plan nothing, so a card that pays later looks weak to them. Ask again with "
    "-s trained before you change a card."
)


def cards(target: Target, **options: Unpack[Options]) -> Result:
    """Measure what each card does for its taker's chance of winning, and suggest prices.

    >>> result = cards("imhotep", games=50_000)
    >>> result.findings, result.scan("cards").collect(), result.scan("combos").collect()

    The cards are the game's `options`. `games` is how many are played to measure them, with some
    choices made by lot; or `budget` is the most games in all. `price` names the column of prices,
    if it is not `cost` or `price`. The table also goes into the results folder, as `cards.csv`.
    With `second_opinion`, other kinds of player judge the cards too.
    """
    experiment = experiment_for(CARDS, target, options)
    return ask(CARDS, experiment, command_line("cards", [target], options))


def _plan(experiment: Experiment) -> Plan[CardsDetails]:
    study = Study(Planner(experiment))

    def afterwards(result: Result) -> None:
        assert result.out
        rows = result.to_json()["cards"]
        write_sheet(sheet_in(result.out), study.cards, study.cells[WATCHED].settings, rows)

    return Plan(study.cells, CardsDetails(cards=study.cards), study.play, afterwards=afterwards)


def _answer(stored: Run, details: CardsDetails) -> Answer:
    review = Review(stored, details.cards, details.trials, details.opinions)
    cells = cell_rows(stored)
    in_memory = details.trial_games + sum(opinion.games for opinion in details.opinions)
    sheet = sheet_in(stored.folder) if stored.folder else None
    data = {
        "games": sum(cell.games for cell in cells) + in_memory,
        "estimates": estimate_records([Measurement(cells[WATCHED])]),
        "cards": card_records(review),
        "combos": combo_records(review),
        "price_trials": trial_records(review),
        "sheet": str(sheet) if sheet else None,
    }
    if review.opinions:
        data["second_opinion"] = opinion_records(review)
    document = cards_document(review, cells, provenance(stored), details.trial_games)
    if any(player.played_by in ("greedy", "random") for player in stored.cells[WATCHED].strategies):
        document = replace(document, remarks=[_WEAK_PLAYERS])
    return Answer(document, data)


METHOD = Method(CardsDetails, _plan, _answer)
