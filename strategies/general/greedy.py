"""Makes the move that leaves it best placed right now, and takes a win when it sees one."""

import math

from simbalance.kit import GameState, Player, Settings, evaluate, payoff, reward

# More than any evaluation, yet small enough that a float still tells one point from another.
DECISIVE = 1e12


def score_position(state: GameState, me: Player[Settings]) -> float:
    value = evaluate(state, me.seat)
    if abs(value) == math.inf:
        value = math.copysign(DECISIVE / 4, value)
    return value + DECISIVE * _result(state, me.seat)


def _result(state: GameState, seat: int) -> float:
    """-1 for a loss, up to 1 for a win, and 0 for a draw or a game that is still open."""
    if not state.has_won(seat):
        lost = payoff(state, seat) == 0 if state.over else state.is_eliminated(seat)
        return -1.0 if lost else 0.0
    share = reward(state, seat)
    for other in range(state.players):
        if not state.has_won(other):
            return share
    return share if share == 1 else 0.0
