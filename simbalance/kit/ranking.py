"""Places and prizes, with ties."""

from collections.abc import Sequence
from typing import Any

from simbalance.engine.model.records import Array

Numbers = Array[Any] | Sequence[float]
NOBODY = -1


def place_of(values: Numbers, seat: int) -> int:
    """1 for the highest value. Equal values share the better place."""
    place = 1
    for value in values:
        place += value > values[seat]
    return place


def sole_leader(values: Numbers) -> int:
    """The index of the highest value, or NOBODY if several share it."""
    leader = 0
    tied = False
    for index in range(1, len(values)):
        if values[index] > values[leader]:
            leader, tied = index, False
        elif values[index] == values[leader]:
            tied = True
    return NOBODY if tied else leader


def shared_prize(values: Numbers, seat: int, prizes: Array[int] | Sequence[int]) -> int:
    """The prize for the seat's place. Tied seats split those of their places, rounding down."""
    ahead = level = 0
    for value in values:
        ahead += value > values[seat]
        level += value == values[seat]
    total = 0
    for place in range(ahead, min(ahead + level, len(prizes))):
        total += prizes[place]
    return total // level
