"""Minutes at a real table, from a pace that was fitted to real plays.

A game's *work* is its minutes at the pace that the game declares, without the set-up. At a table,

    playing = pace × stretch × work × (stretch × work / usual work)^drag
    minutes = (setup + playing) × (players / usual players)^slope × e^(spread × z)

where z is a standard normal number of that table's own. `pace_fitting.py` finds the parameters.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from simbalance.stats.intervals import Floats, Interval

MOST_NODES = 48
_MOST_STEPS = 60


class PaceFit(BaseModel):
    """Equally likely sets of the parameters, one at each place of the lists."""

    plays: int
    players: float
    """The player count at which `setup` and `pace` hold: the geometric mean of the plays'."""
    work: float = 1.0
    """The work of their usual game, at which `pace` holds."""
    setup: list[float]
    pace: list[float]
    stretch: list[float]
    """How many times as many turns real games have as simulated ones."""
    drag: list[float] = [0.0]
    """Above 0, the turns of a long game are slower than those of a short one."""
    slope: list[float]
    spread: list[float]


@dataclass(frozen=True)
class Fitted:
    """A figure in minutes, or a share of games."""

    value: float
    draws: Floats
    """What it would be under each set of parameters."""
    error: float
    """The standard error that the luck of the simulated games adds."""

    def interval(self, z: float) -> Interval:
        tail = math.erfc(z / math.sqrt(2)) / 2
        low, high = np.quantile(self.draws, [tail, 1 - tail], method="weibull")
        below, above = max(self.value - low, 0.0), max(high - self.value, 0.0)
        luck = z * self.error
        return self.value - math.hypot(below, luck), self.value + math.hypot(above, luck)


def nodes_of(values: Floats, counts: NDArray[np.int64]) -> tuple[Floats, Floats]:
    """A few values, with their shares, that stand for many sorted ones. The tails get most."""
    from scipy.special import ndtr

    shares = counts / counts.sum()
    if len(values) <= MOST_NODES:
        return values, shares
    edges = np.concatenate([[0], ndtr(np.linspace(-3.2, 3.2, MOST_NODES - 1)), [1]])
    sums = np.interp(edges, np.cumsum([0, *shares]), np.cumsum([0, *(shares * values)]))
    return np.diff(sums) / np.diff(edges), np.diff(edges)


class TableTimes:
    """The minutes of games with these amounts of work. `blocks` were played to find those."""

    def __init__(
        self, fit: PaceFit, players: int, work: Floats, counts: NDArray[np.int64], blocks: int
    ) -> None:
        work, self._shares = nodes_of(work, counts)
        self._blocks = blocks
        setup, pace, stretch, drag, slope, self._spread = (
            np.array(draws)[:, None]
            for draws in (fit.setup, fit.pace, fit.stretch, fit.drag, fit.slope, fit.spread)
        )
        playing = pace * stretch * work * (stretch * work / fit.work) ** drag
        # The logarithm of the minutes at a middling table: a row for each draw.
        self._logs = np.log(setup + playing) + slope * math.log(players / fit.players)

    @cached_property
    def mean(self) -> Fitted:
        draws = np.exp(self._logs + self._spread**2 / 2) @ self._shares
        return Fitted(float(np.median(draws)), draws, self._luck(np.exp(self._logs)))

    @cached_property
    def sd(self) -> Fitted:
        squares = np.exp(2 * self._logs + 2 * self._spread**2) @ self._shares
        draws = np.sqrt(np.maximum(squares - self.mean.draws**2, 0))
        return Fitted(float(np.median(draws)), draws, self.mean.error)

    def within(self, minutes: float) -> Fitted:
        """The value is the chance that a new game at a new table is over by then."""
        over = self._over(math.log(minutes) if minutes > 0 else -math.inf)
        draws = over @ self._shares
        return Fitted(float(draws.mean()), draws, self._luck(over))

    def quantile(self, q: float) -> Fitted:
        """A new game stays below the value with chance `q`, the doubt about the pace included."""
        from scipy.special import ndtri

        shift = self._spread * ndtri(q)
        least, most = self._logs[:, :1] + shift, self._logs[:, -1:] + shift
        logs = _solve(lambda at: self._over(at) @ self._shares[:, None], q, least, most)
        log = _solve(
            lambda at: (self._over(at) @ self._shares).mean(),
            q,
            logs.min() - 0.01,
            logs.max() + 0.01,
        ).item()
        # An error in the share that is over, divided by the slope of that share, is one in time.
        step = float(np.median(self._spread)) / 2
        rise = ((self._over(log + step) - self._over(log - step)) @ self._shares).mean() / 2 / step
        error = math.exp(log) * self._luck(self._over(log)) / max(float(rise), 1e-9)
        return Fitted(math.exp(log), np.exp(logs[:, 0]), error)

    def _over(self, log_minutes: float | Floats) -> Floats:
        from scipy.special import ndtr

        over: Floats = ndtr((log_minutes - self._logs) / self._spread)
        return over

    def _luck(self, values: Floats) -> float:
        """The standard error of their mean. Each block counts as one game, which can only widen."""
        middling = values.mean(axis=0)
        variance = (middling - middling @ self._shares) ** 2 @ self._shares
        return math.sqrt(variance / self._blocks)


def _solve(share_over: Callable[[Floats], Floats], q: float, low: Floats, high: Floats) -> Floats:
    """Where each rising share reaches `q`, between bounds, for a whole array at once.

    By false position with the Illinois rule (Dowell and Jarratt 1971). On the scale of normal
    scores the curves are nearly straight, so a few steps do.
    """
    from scipy.special import ndtri

    def miss(at: Floats) -> Floats:
        scores: Floats = ndtri(np.clip(share_over(at), 1e-15, 1 - 1e-15)) - ndtri(q)
        return scores

    kept, last = low - 1e-6, high + 1e-6
    kept_miss, last_miss = miss(kept), miss(last)
    for _ in range(_MOST_STEPS):
        gap = last_miss - kept_miss
        new = last - last_miss * (last - kept) / np.where(gap == 0, 1, gap)
        new_miss = miss(new)
        crossed = new_miss * last_miss < 0
        kept, kept_miss = np.where(crossed, last, kept), np.where(crossed, last_miss, kept_miss / 2)
        last, last_miss = new, new_miss
        if np.abs(last_miss).max() < 1e-3:
            break
    return last
