"""Simulated games in the form in which real plays are set against them."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from simbalance.questions.common.playtests.record import Aspect, Shape, value_of
from simbalance.runs.tables.playtests import Play
from simbalance.stats.intervals import Floats
from simbalance.stats.pace_fitting import Timed
from simbalance.stats.rows import CellRows

_NODES = 32
_NEAREST = 40
_MOST_BARS = 150


@dataclass(frozen=True, eq=False)
class Simulated:
    """Each array has an entry for each game of one rule set, player count and line-up."""

    work: Floats
    values: dict[Aspect, Floats]
    won: NDArray[np.bool_]
    """With a column for each seat."""

    @classmethod
    def of(cls, cell: CellRows) -> Self:
        games, seats = (cell.read(table, 0, cell.blocks) for table in ("games", "seats"))

        def by_seat(column: str) -> Floats:
            return seats[column].to_numpy().astype(float).reshape(-1, cell.players)

        values = {
            aspect: games[aspect.value].to_numpy().astype(float)
            for aspect in (Aspect.ROUNDS, Aspect.TURNS)
        }
        if "score" in seats.columns and cell.game.score_matters:
            scores = by_seat("score")
            if np.isfinite(scores).all():
                values[Aspect.SCORE] = scores.mean(axis=1)
                values[Aspect.GAP] = np.ptp(scores, axis=1)
        work = games.select(cell.game.seconds_of_play).to_series().to_numpy() / 60
        # A game without any decision must still take some time, if only decisions are timed.
        return cls(np.maximum(work, 1e-3), values, by_seat("win_share") > 0)

    @cached_property
    def _sorted(self) -> dict[Aspect, Floats]:
        return {aspect: np.sort(values) for aspect, values in self.values.items()}

    @cached_property
    def own_scores(self) -> dict[Aspect, Floats]:
        return {
            aspect: self.normal_scores(aspect, values) for aspect, values in self.values.items()
        }

    def normal_scores(self, aspect: Aspect, values: Floats) -> Floats:
        """Where the values rank among the simulated ones, in standard deviations."""
        from scipy.special import ndtri

        known = self._sorted[aspect]
        below = np.searchsorted(known, values - 1e-9) + np.searchsorted(known, values + 1e-9)
        scores: Floats = ndtri((below + 1) / (2 * len(known) + 2))
        return scores

    def timed(self, play: Play) -> Timed:
        """If its turns or rounds were counted, it had the work of the games most like it."""
        aspect = Aspect.TURNS if play.turns else Aspect.ROUNDS
        count = value_of(play, aspect)
        if count is None:
            return Timed(play.minutes, play.players, _even_sample(self.work))
        counts = self.values[aspect]
        distance = np.abs(counts - count)
        nearest = min(_NEAREST, len(counts) - 1)
        alike = distance <= np.partition(distance, nearest)[nearest]
        work = _even_sample(self.work[alike] * count / counts[alike])
        logs = np.log(counts)
        excess = math.log(count) - float(logs.mean())
        return Timed(play.minutes, play.players, work, excess, float(logs.var()))

    def shape(self, variant: str, aspect: Aspect | None) -> Shape:
        every = self.values[aspect] if aspect else self.work
        if aspect is Aspect.SCORE and np.ptp(every) >= 10:
            every = np.floor(every + 0.5)  # thirds and quarters would not fill the same bars evenly
        values, counts = np.unique(every.round(6), return_counts=True)
        if len(values) > _MOST_BARS:
            counts, edges = np.histogram(every, _MOST_BARS)
            values, counts = ((edges[:-1] + edges[1:]) / 2)[counts > 0], counts[counts > 0]
        return Shape(
            variant=variant,
            players=self.won.shape[1],
            aspect=aspect,
            values=values.tolist(),
            counts=counts.tolist(),
        )


def _even_sample(values: Floats) -> Floats:
    """The means of equally large groups, from the lowest to the highest."""
    ordered = np.sort(values)
    starts = np.unique(np.arange(_NODES) * len(ordered) // _NODES)
    means: Floats = np.add.reduceat(ordered, starts) / np.diff([*starts, len(ordered)])
    return means
