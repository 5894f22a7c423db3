"""Obelisk race: goes for the tallest obelisk on side A, and the first towers on side B."""

from ._weights import Weights, points
from .default import Memory, choose

__all__ = ["Memory", "Parameters", "choose"]


class Parameters(Weights):
    obelisks_taste: float = points(1.0, "Added to each own stone at the Obelisks")
