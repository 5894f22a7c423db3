"""Barters and battles only for a large enough stake; otherwise plays like default."""

from collections.abc import Sequence

from simbalance.games.egyptians import NO, State, Step, stake_of
from simbalance.kit import Player, Settings, default_move, setting


class Parameters(Settings):
    least_stake: int = setting(2, "The fewest cards worth a barter or a battle", low=1, high=20)


def consults_default(params: Parameters) -> bool:
    return True


def choose(state: State, moves: Sequence[int], me: Player[Parameters]) -> int:
    """Return one of `moves`. `state.step` says what is being decided."""
    move = default_move(state, moves, me)
    is_challenge = state.step in (Step.BARTER, Step.BATTLE) and move != NO
    return NO if is_challenge and stake_of(move) < me.params.least_stake else move
