"""What one more stone or card is worth, by handing some out by lot.

As a ship sails, a player drawn by lot may get a spare stone on an empty slot, or a spare card.
The players cannot see that coming. Without it, a player drawn by lot would on average end level
with the others, so their mean lead is what it brought them: perks, cards and blocked rivals too.
"""

from collections.abc import Iterator
from functools import partial

import joblib
import numpy as np
import polars as pl

from simbalance.engine.model.fields import Span, record_layout
from simbalance.engine.model.records import allocate, point_span
from simbalance.engine.play.job import Job
from simbalance.engine.play.loop import decide, start_game
from simbalance.engine.play.table import Sitting, Table
from simbalance.games.imhotep import Card, Kind, Site, State, Step, kind_of, ship_of, site_of
from simbalance.games.imhotep.cards import gain
from simbalance.games.imhotep.components import MOST_PLAYERS, MOST_ROUNDS, SHIPS
from simbalance.games.imhotep.rounds import carry_on
from simbalance.games.imhotep.ships import line_up_from_bow, load, sail
from simbalance.kit import NOBODY, GameState, Moves, Record, clone, list_moves, play, score
from simbalance.runs.notices import notice
from simbalance.runs.spec.cells import Cell
from simbalance.runs.spec.experiment import Experiment
from simbalance.runs.spec.plan import Planner
from simbalance.runs.tracing.steps import Routines, compiled, either_way, has_ended

# Of the sailings. More windfalls would give more evidence, and games less like the real ones.
STONE_SHARE, CARD_SHARE = 0.75, 0.25
NOTHING = -1
_SAILINGS = MOST_ROUNDS * SHIPS


class Lots(Record):
    """One game's lots, with a place for each sailing, and what came of them."""

    seats: Span[int]
    cards: Span[int]  # or NOTHING
    stones: Span[int]  # 1 for a stone, if there is room
    sites: Span[int]  # where the stone went, or NOTHING
    sailings: int
    scores: Span[float]


LOTS = record_layout(Lots)


def play_with_windfalls(job: Job, blank: GameState, lots: Lots, game: int) -> None:
    """It is compiled, with the function below."""
    state: State = clone(blank)  # type: ignore[assignment]
    moves, steps = Moves(), 0
    start_game(job, state, game)
    lots.sailings = 0
    while not has_ended(job, state, steps):
        list_moves(state, moves)
        move = decide(job, state, moves)
        if state.step == Step.ACTION and kind_of(move) == Kind.SAIL:
            _sail(state, ship_of(move), site_of(move), lots)
        else:
            play(state, move)
        steps += 1
    for seat in range(state.players):
        lots.scores[seat] = score(state, seat)


def _sail(state: State, ship: int, site: int, lots: Lots) -> None:
    """As the rules do it, but for the windfall."""
    sailing = lots.sailings
    seat, has_room = lots.seats[sailing], state.ships[ship].load < state.ships[ship].size
    lots.sites[sailing] = NOTHING
    if lots.stones[sailing] and has_room:
        state.sled[seat] += 1
        load(state, seat, ship, state.ships[ship].slots.index(NOBODY))
        lots.sites[sailing] = site
    state.step, state.passes = Step.NOTHING, 0
    sail(state, ship, site)
    line_up_from_bow(state)
    if lots.cards[sailing] != NOTHING:
        gain(state, seat, lots.cards[sailing])
    carry_on(state)
    lots.sailings += 1


def windfalls(experiment: Experiment) -> pl.DataFrame:
    """A row for each windfall. `lead` is its owner's final score less the mean of the others'."""
    assert experiment.games
    work = []
    for cell in Planner(experiment).cells():
        table = cell.table(notify=notice)
        routines = compiled("the windfalls", (play_with_windfalls,), (LOTS,), table)
        work.append(joblib.delayed(_frame)(cell, table, routines, experiment.games))
    frames: list[pl.DataFrame] = joblib.Parallel(experiment.jobs or -1, backend="threading")(work)
    return pl.concat(frames)


def _frame(cell: Cell, table: Table, routines: Routines, games: int) -> pl.DataFrame:
    schema = {"block": pl.Int64, "gift": pl.String, "name": pl.String, "lead": pl.Float64}
    rows = pl.DataFrame(list(_rows(table, routines, games)), schema, orient="row")
    which = {"variant": cell.variant, "players": cell.players, "lineup": cell.lineup}
    return pl.DataFrame(which).join(rows, how="cross")


def _rows(table: Table, routines: Routines, games: int) -> Iterator[tuple[int, str, str, float]]:
    sitting, players = Sitting(table, 0, games), table.players
    assert sitting.block_size == 1, "all at the table must play alike"
    lots: Lots = allocate(LOTS)
    seats, cards, stones, sites = np.zeros((4, _SAILINGS), np.int32)
    scores = np.zeros(MOST_PLAYERS)
    arrays = {"seats": seats, "cards": cards, "stones": stones, "sites": sites, "scores": scores}
    for name, array in arrays.items():
        point_span(lots, name, array)

    def play_one(game: int, routines: Routines) -> None:
        routine = routines.get(play_with_windfalls, play_with_windfalls)
        routine(sitting.job, sitting.blank, lots, game)

    chance = np.random.default_rng(table.seed)
    for game in range(games):
        what, who, which = chance.random((3, _SAILINGS))
        seats[:] = who * players
        cards[:] = np.where(what < CARD_SHARE, which * len(Card), NOTHING)
        stones[:] = what > 1 - STONE_SHARE
        either_way(partial(play_one, game), routines, sitting, game)
        leads = ((scores[:players] - scores[:players].mean()) * players / (players - 1)).tolist()
        for seat, card, site in np.stack([seats, cards, sites], 1)[: lots.sailings].tolist():
            if site != NOTHING:
                yield game, "stone", Site(site).name.lower(), leads[seat]
            if card != NOTHING:
                yield game, "card", Card(card).name.lower(), leads[seat]
