"""Temple: keeps its stones on top, to be paid round after round."""

from ._weights import Weights, points
from .default import Memory, choose

__all__ = ["Memory", "Parameters", "choose"]


class Parameters(Weights):
    temple_taste: float = points(1.0, "Added to each own stone at the Temple")
