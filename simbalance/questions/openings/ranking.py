"""From a cell's forced games to its openings, best first."""

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

import polars as pl

from simbalance.reporting.words import Point
from simbalance.runs.store.chunks import Run
from simbalance.stats.grouped import VALUE, Mean, block_sums, means, merged
from simbalance.stats.intervals import Z95, bonferroni
from simbalance.stats.rows import CellRows
from simbalance.stats.tolerances import SHARE_MARGIN

_BY = ["name", "figure"]


class Spread(StrEnum):
    DIFFERS = "differs"
    SAME = "same"
    UNDECIDED = "undecided"


@dataclass(frozen=True)
class Opening:
    """A gain is over the mean of all the first moves that are legal in the same games."""

    name: str
    wins: Mean
    gain: Mean
    score_gain: Mean | None
    chosen: float
    """How often the strategy plays it unforced, of the games in which it is legal."""


@dataclass(frozen=True)
class Ranking:
    cell: CellRows
    unsorted: list[Opening]

    @cached_property
    def by_score(self) -> bool:
        """Whether no opening ever changed who won, so that only scores tell them apart."""
        scored = self.cell.game.score_matters and all(
            opening.score_gain for opening in self.unsorted
        )
        return scored and not any(
            opening.gain.sd or opening.gain.value for opening in self.unsorted
        )

    @cached_property
    def openings(self) -> list[Opening]:
        return sorted(self.unsorted, key=lambda opening: -self._judged(opening).value)

    @property
    def z(self) -> float:
        """At this z, the intervals of all the cell's openings hold together."""
        return bonferroni(Z95, len(self.unsorted))

    def _judged(self, opening: Opening) -> Mean:
        return opening.score_gain if self.by_score and opening.score_gain else opening.gain

    def point(self, mean: Mean, share: bool) -> Point:
        return Point(mean.value, *mean.interval(z=self.z), share=share)

    def effect(self, opening: Opening) -> Point:
        return self.point(self._judged(opening), share=not self.by_score)

    @property
    def verdict(self) -> Spread:
        effects = [self.effect(opening) for opening in self.openings]
        if any(effect.low > 0 or effect.high < 0 for effect in effects):
            return Spread.DIFFERS
        widest = max(max(-effect.low, effect.high) for effect in effects)
        return Spread.SAME if widest <= SHARE_MARGIN and not self.by_score else Spread.UNDECIDED

    @property
    def rivals(self) -> list[Opening]:
        """Those that the best is not shown to beat."""
        best, *others = self.openings
        z = bonferroni(self.z, max(len(others), 1))  # any pair might have been the one
        return [o for o in others if self._judged(best).change_from(self._judged(o), z)[0] <= 0]


def ranking_of(run: Run, index: int, cell: CellRows) -> Ranking:
    result, score = pl.col("result"), pl.col("score")
    figures = {
        "wins": result,
        "gain": result - result.mean().over("game_id"),
        "score_gain": score - score.mean().over("game_id"),
        "chosen": pl.col("usual").cast(pl.Float64),
    }
    parts = []
    for piece in run.traced_pieces("openings", index):
        values = piece.select("name", "block", **figures).unpivot(
            index=["name", "block"], variable_name="figure", value_name=VALUE
        )
        parts.append(block_sums(values, _BY).collect())
    found = means(merged(parts, _BY), _BY, share=False)
    openings = [
        Opening(
            name=str(name),
            wins=replace(found[name, "wins"], share=True),
            gain=replace(found[name, "gain"], least=-1.0),
            score_gain=found.get((name, "score_gain")),
            chosen=found[name, "chosen"].value,
        )
        for name in dict.fromkeys(name for name, _ in found)
    ]
    return Ranking(cell, openings)
