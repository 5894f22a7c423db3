"""Burial Chamber: grows one large group on side A, and contests the rows on side B."""

from ._weights import Weights, points
from .default import Memory, choose

__all__ = ["Memory", "Parameters", "choose"]


class Parameters(Weights):
    burial_taste: float = points(1.0, "Added to each own stone in the Burial Chamber")
