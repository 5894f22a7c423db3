"""Gathers followers and powers, looks for empty regions, and worships."""

from ._weights import Weights, instead
from .default import Memory, choose

__all__ = ["Memory", "Parameters", "choose"]


class Parameters(Weights):
    domination: float = instead("domination", 2.2)
    battle: float = instead("battle", 0.0)
    victory: float = instead("victory", 0.9)
    income: float = instead("income", 0.6)
    unlock: list[float] = instead("unlock", [1.5, 2.2, 2.5])
    powers: list[float] = instead(
        "powers", [0.5, 0.5, 3.5, 3.0, 0.5, 0.5, 1.5, 2.0, 0.0, 1.5, 4.0, 4.5]
    )
