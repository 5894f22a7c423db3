"""Leads low, ducks with its highest safe card, and throws away its worst when it cannot follow."""

from typing import Any

from simbalance.kit import Player

SPADES, HEARTS, BLACK_FOUR = 2, 3, 15


def score_move(state: Any, move: int, me: Player) -> float:
    suit, rank = divmod(move, 6)
    hand, trick = state.hand[me.seat], state.trick
    risky = suit == SPADES and move >= BLACK_FOUR and BLACK_FOUR not in state.played
    if len(trick) == 0:
        out = [c for c in range(6 * suit, 6 * suit + 6) if c not in hand and c not in state.played]
        if len(out) == 0:
            return -20.0  # nobody can follow, so both would throw their worst on it
        return sum(1 if card > move else -2 for card in out) - 10.0 * risky
    if suit != trick[0] // 6:
        return rank + 20.0 * (move == BLACK_FOUR) + 8 * risky + 2 * (suit == HEARTS)
    if any(card // 6 == suit and card > move for card in trick):
        return 20.0 + rank + 10 * (move == BLACK_FOUR)
    if move == BLACK_FOUR:
        return -20.0
    if len(trick) == 2:  # it takes the trick anyway, so a high card may as well go
        return rank
    return -rank if suit == HEARTS or risky else rank
