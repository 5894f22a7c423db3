"""Strategies at a table, set up as a command would set them up."""

import numpy as np

import simbalance
from simbalance.engine.play.chunk import play_chunk
from simbalance.engine.play.playthrough import Playthrough
from simbalance.engine.play.table import Sitting
from simbalance.runs.spec.experiment import make_experiment
from simbalance.runs.spec.plan import Planner


def table_of(game, *strategies, compiled=True, **options):
    [cell] = Planner(make_experiment(game, {"strategies": strategies, **options})).cells()
    table = cell.table(compiled)
    assert table.compiled == compiled
    return table


def moves_of(table, block, steps=10_000):
    game = Playthrough(table, block)
    return [game.step() for _ in range(steps) if not game.ended]


def first_moves(table, blocks=20):
    return [Playthrough(table, block).choose() for block in range(blocks)]


def first_wins(table, games):
    """The win share of the first strategy in each game, over all seatings."""
    sitting = Sitting(table, 0, games // table.seating.block_size)
    play_chunk(sitting)
    shares = sitting.seat_floats[0, : sitting.games * table.players]
    return np.asarray(shares[sitting.places.ravel() == 0])


def run(game, folder, *strategies, **options):
    options = {"jobs": 1, "report": False} | options
    return simbalance.run(game, strategies=strategies, out=folder, **options)


def estimate(result, metric):
    [row] = (row for row in result.estimates.to_dicts() if row["metric"] == metric)
    return row
