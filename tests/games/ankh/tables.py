"""Compiled games of Ankh between shipped strategies."""

from simbalance.engine.play.chunk import play_chunk
from simbalance.engine.play.job import GAME_INTS
from simbalance.engine.play.program import game_program, strategy_program
from simbalance.engine.play.table import Entrant, Sitting, Table
from simbalance.games.ankh import GAME
from simbalance.runs.loading.catalog import find_game, find_strategy


def table(names, game=GAME, seed=0, mistakes=0.0, **settings):
    program = game_program(game)
    assert program.refusal is None
    lineup = []
    for name in names:
        strategy = find_strategy(name, find_game("ankh")).strategy
        compiled = strategy_program(strategy, program)
        assert compiled.refusal is None
        lineup.append(Entrant(name, compiled, strategy.parameters(), mistakes))
    rules = game.settings(**settings)
    rules.check(len(names))
    return Table(program, rules, tuple(lineup), seed)


def play(table, games):
    """Columns by name, for at least so many games. A seat's column has a row for each game."""
    sitting = Sitting(table, 0, -(-games // table.seating.block_size))
    play_chunk(sitting)
    games, seats = sitting.games, table.players

    def by_seat(values):
        return values[: games * seats].reshape(games, seats)

    columns = {"win_share": by_seat(sitting.seat_floats[0]), "place": sitting.places}
    columns["score"] = by_seat(sitting.seat_floats[1])
    for index, counter in enumerate(sitting.game_counters):
        columns[counter.name] = sitting.game_ints[GAME_INTS + index, :games]
    for index, counter in enumerate(sitting.seat_counters):
        columns[counter.name] = by_seat(sitting.seat_ints[1 + index])
    return columns
