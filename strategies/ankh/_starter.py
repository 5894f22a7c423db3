"""Plays like default, but summons whenever its army is small."""

from collections.abc import Sequence

from simbalance.games.ankh import PASS, Action, State, Step, move_item
from simbalance.kit import Player, Settings, count_bits, default_move, setting


class Parameters(Settings):
    army: int = setting(4, "The figures that it wants on the board", low=1, high=10)


def consults_default(params: Parameters) -> bool:
    return True


def choose(state: State, moves: Sequence[int], me: Player[Parameters]) -> int:
    """Return one of `moves`. `state.step` says what is being decided."""
    if state.step == Step.ACTION and count_bits(state.army[state.side]) < me.params.army:
        for move in moves:
            if move != PASS and move_item(move) == Action.SUMMON:
                return move
    return default_move(state, moves, me)
