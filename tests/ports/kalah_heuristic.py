"""Takes free moves, nearest the store first; else gains most, less the capture that it allows."""

from typing import Any

from simbalance.kit import Player, clone, lead, play


def score_move(state: Any, move: int, me: Player) -> float:
    if (move + state.pits[me.seat][move]) % 13 == 6:
        return 100.0 + move
    after = clone(state)
    play(after, move)
    mine, theirs = after.pits[me.seat], after.pits[1 - me.seat]
    threat = 0
    for pit in range(6):
        end = (pit + theirs[pit]) % 13
        if 0 < theirs[pit] <= 13 and end < 6 and (theirs[end] == 0 or end == pit):
            threat = max(threat, mine[5 - end] + (end <= pit))
        elif end == 6:
            threat = max(threat, 1)
    return lead(after, me.seat) - threat + 0.2 * (sum(mine) - sum(theirs))
