"""Compiled games in bulk."""

from math import sqrt

import numpy as np
import pytest

from simbalance.engine.play.chunk import play_chunk
from simbalance.engine.play.job import GAME_INTS, GameInt, Outcome
from simbalance.engine.play.program import game_program, strategy_program
from simbalance.engine.play.table import Entrant, Sitting, Table
from simbalance.games.egyptians import GAME, Rules
from simbalance.runs.loading.catalog import find_game, find_strategy


def entrant(name):
    program = game_program(GAME)
    strategy = find_strategy(name, find_game("egyptians")).strategy
    compiled = strategy_program(strategy, program)
    assert program.refusal is None and compiled.refusal is None
    return Entrant(name, compiled, strategy.parameters())


def table(lineup, seed=0, max_rounds=1000, **settings):
    rules = Rules(**settings)
    rules.check(len(lineup))
    entrants = tuple(map(entrant, lineup))
    return Table(game_program(GAME), rules, entrants, seed, max_rounds=max_rounds)


def play(table, blocks):
    """Columns by name. Those for seats have a row for each game and a column for each seat."""
    sitting = Sitting(table, 0, blocks)
    play_chunk(sitting)
    games = sitting.games

    def by_seat(column):
        return np.ravel(column)[: games * table.players].reshape(games, table.players)

    columns = {
        "rounds": sitting.game_ints[GameInt.ROUNDS, :games],
        "turns": sitting.game_ints[GameInt.TURNS, :games],
        "finished": sitting.game_ints[GameInt.OUTCOME, :games] != Outcome.UNFINISHED,
        "win": by_seat(sitting.seat_floats[0]),
        "place": by_seat(sitting.places),
    }
    for index, counter in enumerate(sitting.game_counters):
        columns[counter.name] = sitting.game_ints[GAME_INTS + index, :games]
    for index, counter in enumerate(sitting.seat_counters):
        columns[counter.name] = by_seat(sitting.seat_ints[1 + index])
    return columns


def assert_mean(sample, expected, its_error=0.0):
    """Within four standard errors, the expected figure's own included."""
    error = sqrt(np.var(sample) / len(sample) + its_error**2)
    assert np.mean(sample) == pytest.approx(expected, abs=4 * error)
