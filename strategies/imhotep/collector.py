"""Card collector: heads for the Market, and gathers statues above all."""

from ._weights import Weights, points
from .default import Memory, choose

__all__ = ["Memory", "Parameters", "choose"]


class Parameters(Weights):
    market_taste: float = points(1.0, "Added to each own stone at the Market")
    statue_growth: float = points(4.0, "What a statue may yet add to a set")
