"""Many compiled games at once."""

from dataclasses import dataclass

import numpy as np

from simbalance.engine.play.chunk import play_chunk
from simbalance.engine.play.job import GameInt, Outcome
from simbalance.engine.play.program import game_program, strategy_program
from simbalance.engine.play.table import Entrant, Sitting, Table
from simbalance.games.imhotep import GAME
from simbalance.runs.loading.catalog import find_game, find_strategy

LAYOUTS = [f"{bits:05b}".replace("0", "A").replace("1", "B") for bits in range(32)]


def table(names, seed=0, **settings):
    program = game_program(GAME)
    assert program.refusal is None
    entrants = {}
    for name in dict.fromkeys(names):
        strategy = find_strategy(name, find_game("imhotep")).strategy
        compiled = strategy_program(strategy, program)
        assert compiled.refusal is None
        entrants[name] = Entrant(name, compiled, strategy.parameters())
    rules = GAME.settings(**settings)
    rules.check(len(names))
    return Table(program, rules, tuple(entrants[name] for name in names), seed)


@dataclass
class Rows:
    """`seats` maps a column to an array by game and seat. `first` marks the first strategy."""

    turns: np.ndarray
    seats: dict
    first: np.ndarray

    def mean(self, column):
        return self.seats[column][self.first].mean()

    def others(self, column):
        return self.seats[column][~self.first].mean()


def play_blocks(names, blocks, seed=0, **settings):
    sitting = Sitting(table(names, seed, **settings), 0, blocks)
    play_chunk(sitting)
    games, players = sitting.games, len(names)
    assert (sitting.game_ints[GameInt.OUTCOME, :games] != Outcome.UNFINISHED).all()
    columns = dict(zip(("win_share", "score"), sitting.seat_floats, strict=True))
    counters = [counter.name for counter in sitting.seat_counters]
    columns |= dict(zip(counters, sitting.seat_ints[1:], strict=True))
    return Rows(
        sitting.game_ints[GameInt.TURNS, :games],
        {name: cells[: games * players].reshape(games, players) for name, cells in columns.items()},
        (np.array(names) == names[0])[sitting.places].reshape(games, players),
    )
