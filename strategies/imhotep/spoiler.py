"""Spoiler: sails rivals' stones to where they earn least, and the leader's above all."""

from ._weights import Weights, factor, share
from .default import Memory, choose

__all__ = ["Memory", "Parameters", "choose"]


class Parameters(Weights):
    rivalry: float = factor(2.4, "How much a point for every rival hurts, against an own point")
    leader_focus: float = share(0.1, "How much more a rival counts for each point of its lead")
