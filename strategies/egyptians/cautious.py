"""Never barters or battles, and refuses to where it may; otherwise like default."""

from collections.abc import Sequence
from typing import Any

from simbalance.games.egyptians import NO, State, Step
from simbalance.kit import Player

from .default import choose as baseline


def choose(state: State, moves: Sequence[int], me: Player[Any]) -> int:
    if state.step == Step.BARTER or state.step == Step.BATTLE or state.step == Step.CONSENT:
        return NO
    return baseline(state, moves, me)
