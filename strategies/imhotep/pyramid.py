"""Pyramid first: takes sure points now, and steers its stones to the Pyramid."""

from ._weights import Weights, points
from .default import Memory, choose

__all__ = ["Memory", "Parameters", "choose"]


class Parameters(Weights):
    pyramid_taste: float = points(1.0, "Added to each own stone at the Pyramid")
