"""Makes the move that leaves it best placed right now, and takes a win when it sees one."""

from simbalance.kit import GameState, Player, Settings, evaluate, reward

# More than any evaluation, yet small enough that a float still tells one point from another.
DECISIVE = 1e12


def score_position(state: GameState, me: Player[Settings]) -> float:
    return evaluate(state, me.seat) + DECISIVE * _result(state, me.seat)


def _result(state: GameState, seat: int) -> float:
    """-1 for a loss, up to 1 for a win, and 0 for a draw or a game that is still open."""
    if not state.has_won(seat):
        return -1.0 if state.over or state.is_eliminated(seat) else 0.0
    share = reward(state, seat)
    for other in range(state.players):
        if not state.has_won(other):
            return share
    return share if share == 1 else 0.0
