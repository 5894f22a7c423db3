"""Whom the learner meets, where no heuristic shows it how others play.

Among copies of itself alone it can settle on a convention, such as a price for a chip, that holds
only while everybody keeps to it. So in some games it meets guests, and learns from its own seats.
"""

from dataclasses import replace
from typing import NamedTuple

from simbalance.engine.play.table import Entrant

TASTE = 1.0  # the most that a twin adds to a move that it likes


class Company(NamedTuple):
    lineup: list[Entrant]
    learners: int
    """How many come first in the line-up."""


def alone(learner: Entrant, players: int) -> Company:
    return Company([learner] * players, players)


def with_guests(learner: Entrant, twin: Entrant, yardstick: Entrant, players: int) -> list[Company]:
    """They take turns. A `twin` is the learner with likes and dislikes that last for a game."""
    twin, others = replace(twin, label="its twin"), players - 1
    return [
        alone(learner, players),
        Company([learner, *[twin] * others], 1),
        Company([*[learner] * others, twin], others),
        Company([learner, *[yardstick] * others], 1),
    ]
