"""Holds at a set total, but dares more when it is behind."""

from collections.abc import Sequence

from simbalance.games.classic.pig import HOLD, ROLL, State
from simbalance.kit import Player, Settings, setting


class Parameters(Settings):
    at: int = setting(21, "The turn's total at which to hold when level", low=1, high=1000)
    daring: float = setting(0.125, "How much that rises for each point behind", low=0, high=1)


def choose(state: State, moves: Sequence[int], me: Player[Parameters]) -> int:
    """Return one of `moves`."""
    banked = state.banked[me.seat]
    if banked + state.turn_total >= state.rules.target:
        return HOLD
    behind = max(state.banked) - banked
    return HOLD if state.turn_total >= me.params.at + me.params.daring * behind else ROLL
