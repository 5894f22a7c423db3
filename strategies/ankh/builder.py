"""Claims and builds monuments, and stays where it has majorities."""

from ._weights import Weights, instead
from .default import Memory, choose

__all__ = ["Memory", "Parameters", "choose"]


class Parameters(Weights):
    monument: float = instead("monument", 1.5)
    majority: float = instead("majority", 1.6)
    victory: float = instead("victory", 1.0)
    cycle: float = instead("cycle", 0.6)
    powers: list[float] = instead(
        "powers", [1.0, 4.5, 3.0, 1.0, 1.5, 1.0, 2.0, 2.0, 0.5, 0.5, 4.0, 2.0]
    )
