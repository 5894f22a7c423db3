"""Optimal play of two-player Pig to 100, by value iteration (Neller and Presser, 2004)."""

import numpy as np

TARGET = 100
ROLL, HOLD = 0, 1


def solve():
    """The first player's chance to win, and whether to hold at [turn total, own, other's] score."""
    own = np.arange(TARGET)
    chances = np.ones((TARGET + 6, TARGET, TARGET))
    chances[0] = 0.5
    holds = np.ones((TARGET, TARGET, TARGET), np.int32)
    change = 1.0
    while change > 1e-9:
        start = chances[0].copy()
        passed = 1 - start.T
        for total in reversed(range(TARGET)):
            open_scores = own[: TARGET - total]
            rolls = chances[total + 2 : total + 7, open_scores].sum(axis=0)
            roll, hold = (passed[open_scores] + rolls) / 6, passed[open_scores + total]
            hold = hold if total else np.zeros_like(hold)
            chances[total, open_scores] = np.maximum(roll, hold)
            holds[total, open_scores] = hold > roll
        change = np.abs(chances[0] - start).max()
    return chances[0, 0, 0], holds


FIRST_PLAYERS_CHANCE, HOLDS = solve()


def choose(state, moves, me):
    own, other = state.banked[me.seat], state.banked[1 - me.seat]
    if own + state.turn_total >= TARGET or HOLDS[state.turn_total, own, other]:
        return HOLD
    return ROLL
