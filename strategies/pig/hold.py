"""Rolls until the turn's total reaches `at`, or until holding would win."""

from collections.abc import Sequence

from simbalance.games.classic.pig import HOLD, ROLL, State
from simbalance.kit import Player, Settings, setting


class Parameters(Settings):
    at: int = setting(20, "The turn's total at which to hold", low=1, high=100_000)


def choose(state: State, moves: Sequence[int], me: Player[Parameters]) -> int:
    enough = min(me.params.at, state.rules.target - state.banked[me.seat])
    return HOLD if state.turn_total >= enough else ROLL
