"""Gathers followers, hurries through the powers, and turns battles into worship."""

from ._weights import Weights, instead
from .default import Memory, choose

__all__ = ["Memory", "Parameters", "choose"]


class Parameters(Weights):
    income: float = instead("income", 0.7)
    spare_follower: float = instead("spare_follower", 0.3)
    battle: float = instead("battle", 0.6)
    victory: float = instead("victory", 1.0)
    unlock: list[float] = instead("unlock", [1.8, 2.6, 3.0])
    powers: list[float] = instead(
        "powers", [0.5, 0.5, 3.5, 3.5, 0.5, 0.5, 1.5, 2.5, 0.0, 3.0, 4.0, 6.0]
    )
