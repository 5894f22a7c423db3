"""The exact chance of winning in two-player Pig to 100, when both players follow one policy."""

import re

import numpy as np

import simbalance

TARGET = 100


def holding_at(at):
    """Whether to hold, at [turn total, own score, other's score]."""
    total, own, _ = np.indices((TARGET, TARGET, TARGET))
    return (total >= at) | (total + own >= TARGET)


def chances_under(holds):
    """For the player to move, at [turn total, own score, other's score]."""
    chances, change = np.ones((TARGET + 6, TARGET, TARGET)), 1.0
    chances[0] = 0.5
    while change > 1e-7:
        start = chances[0].copy()
        passed = 1 - start.T
        for total in reversed(range(TARGET)):
            own = TARGET - total
            roll = (passed[:own] + chances[total + 2 : total + 7, :own].sum(axis=0)) / 6
            chances[total, :own] = np.where(holds[total, :own], passed[total:], roll)
        change = np.abs(chances[0] - start).max()
    return chances


def errors(folder, games, chances):
    """What the table `moves` gives each decision of the first games, less the exact chance."""
    moves, found = simbalance.load(folder).scan("moves").collect(), []
    for game_id in range(games):
        steps = simbalance.replay(folder, game_id).to_json()["steps"]
        decisions = moves.filter(game_id=game_id).select("step", "seat", "win_chance")
        for step, seat, given in decisions.rows():
            *banked, total = map(int, re.findall(r"\d+", steps[step - 1]["board"]))
            found.append(given - chances[total, banked[seat - 1], banked[2 - seat]])
    return np.array(found)
