"""How often the leader would win if a lead gave no advantage beyond the points in hand."""

import math
from functools import cache

import numpy as np

from simbalance.stats.estimates import Measurement
from simbalance.stats.intervals import Floats


def played_by_stage(measured: Measurement, stage: int) -> tuple[Floats, Floats]:
    """For each length of game: the part that is played by then, and the games that go on.

    The leader is noted at the end of round ceil(qT), which in a short game is well past q.
    """
    lengths = measured.histogram("rounds.p50")
    rounds = np.maximum(lengths.values, 1)
    played = np.ceil(stage * rounds / 100) / rounds
    return played, np.where(played < 1, lengths.counts, 0.0)


def leader_baseline(measured: Measurement, stage: int) -> float:
    """The no-effect value of `lead_held_STAGE`, for games of this cell's lengths."""
    (played, weights), cell = played_by_stage(measured, stage), measured.cell
    if not weights.any():
        return 1.0
    angles, chances = _curve(len(cell.sides) or cell.players)
    by_length = np.interp(np.arcsin(np.sqrt(played)), angles, chances)
    return float(np.average(by_length, weights=weights))


@cache
def _curve(players: int) -> tuple[list[float], list[float]]:
    """The chance at even steps of arcsin(sqrt q), in which it is nearly a straight line."""
    angles = [step * math.pi / 16 for step in range(9)]
    inner = [chance_leader_wins(players, math.sin(angle) ** 2) for angle in angles[1:-1]]
    return angles, [1 / players, *inner, 1.0]


def chance_leader_wins(players: int, played: float) -> float:
    """The chance that, of independent random walks, the one ahead part-way is ahead at the end.

    A walk's standing then and at the end are normal with correlation sqrt(played). With density
    f and distribution F, the chance is n × the integral of f × F^(n - 1), here on a grid.
    """
    rho = math.sqrt(played)
    then = np.linspace(-5, 5, 301)[:, None]
    end = then.T
    mass = np.exp(-(then**2 - 2 * rho * then * end + end**2) / (2 * (1 - played)))
    mass /= mass.sum()
    # A rival in the same row or column of the grid is behind half the time.
    below = np.cumsum(mass, axis=0) - mass / 2
    below = np.cumsum(below, axis=1) - below / 2
    return float(players * (mass * below ** (players - 1)).sum())
