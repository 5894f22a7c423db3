"""Raises a large army and seeks battles, with Commanding, Resplendent and Glorious."""

from ._weights import Weights, instead
from .default import Memory, choose

__all__ = ["Memory", "Parameters", "choose"]


class Parameters(Weights):
    figure: float = instead("figure", 1.1)
    victory: float = instead("victory", 3.0)
    caution: float = instead("caution", 0.1)
    domination: float = instead("domination", 0.6)
    monument: float = instead("monument", 0.5)
    powers: list[float] = instead(
        "powers", [4.0, 0.5, 2.0, 0.5, 2.0, 1.5, 2.0, 2.0, 4.5, 1.0, 3.5, 0.5]
    )
