"""Holds at 20, the total at which another throw stops paying on average."""

from .hold import Parameters, choose

__all__ = ["Parameters", "choose"]
