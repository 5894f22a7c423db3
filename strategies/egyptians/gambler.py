"""Always throws again, and stakes all that it can in every barter and battle."""

from collections.abc import Sequence
from typing import Any

from simbalance.games.egyptians import YES, State, Step, challenge_move, largest_stake
from simbalance.kit import Player

from .default import choose as baseline
from .default import largest_hand


def choose(state: State, moves: Sequence[int], me: Player[Any]) -> int:
    if state.step == Step.SIX:
        return YES
    if state.step == Step.BARTER or state.step == Step.BATTLE:
        rival = largest_hand(state, me.seat)
        return challenge_move(rival, largest_stake(state, rival))
    return baseline(state, moves, me)
