"""Means of any values over any rows, by group, with intervals computed over blocks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from simbalance.stats import intervals
from simbalance.stats.intervals import Z95, Floats, Interval
from simbalance.stats.tally import ROUNDING

VALUE = "__value"


@dataclass(frozen=True)
class Mean:
    """A ratio of two sums over blocks, and what each block adds to its error."""

    value: float
    rows: int
    sd: float
    least: float
    blocks: np.ndarray
    influence: Floats
    share: bool
    whole_numbers: bool

    def interval(self, sd_everywhere: float = 0.0, z: float = Z95) -> Interval:
        """If a condition picked the rows, give the values' spread in all the rows."""
        se, skew = _error(self.influence)
        if self.share:
            return intervals.share_interval(self.value, se, len(self.blocks), z)
        step = float(self.whole_numbers or self.sd <= ROUNDING * abs(self.value))
        step = intervals.unseen_step(step, sd_everywhere)
        low, high = intervals.mean_interval(self.value, se, len(self.blocks), z, step, skew)
        return (max(low, 0.0) if self.least >= 0 else low), high

    def change_from(self, other: "Mean", z: float = Z95) -> Interval:
        """The interval of this mean less the other. Blocks of one number are a pair."""
        _, places = np.unique(np.concatenate([self.blocks, other.blocks]), return_inverse=True)
        paired = np.bincount(places, np.concatenate([self.influence, -other.influence]))
        se, skew = _error(paired.astype(np.float64))
        change, blocks = self.value - other.value, min(len(self.blocks), len(other.blocks))
        if self.share:
            return intervals.share_difference_interval(change, se, blocks, z)
        step, sd = float(self.whole_numbers), max(self.sd, other.sd)
        if not step and se * math.sqrt(blocks) <= ROUNDING * sd:
            step = sd or 1.0
        return intervals.mean_interval(change, se, blocks, z, step, skew)


def _error(influence: Floats) -> tuple[float, float]:
    se = math.sqrt(float((influence**2).sum()))
    return se, intervals.skewness(float((influence**3).sum()), se)


def block_sums(rows: pl.LazyFrame, by: Sequence[str]) -> pl.LazyFrame:
    """Of the column `VALUE`, for each group and `block`. A null or a NaN does not count."""
    value = pl.col(VALUE).cast(pl.Float64)
    return (
        rows.filter(value.is_finite())
        .group_by(*dict.fromkeys([*by, "block"]))
        .agg(
            __count=pl.len(),
            __sum=value.sum(),
            __squares=(value * value).sum(),
            __least=value.min(),
        )
        .sort(*dict.fromkeys([*by, "block"]), nulls_last=True)
    )


def merged(parts: Sequence[pl.DataFrame], by: Sequence[str]) -> pl.DataFrame:
    """The `block_sums` of several pieces of rows, as one."""
    totals = pl.col("__count", "__sum", "__squares").sum()
    keys = [*by, "block"]
    return pl.concat(parts).group_by(keys).agg(totals, pl.col("__least").min()).sort(keys)


def ratio(blocks: np.ndarray, tops: Floats, bottoms: Floats) -> Mean:
    """The sum of `tops` over that of `bottoms`. Each has a value for each of the `blocks`."""
    value = float(tops.sum() / bottoms.sum())
    influence = (tops - value * bottoms) / bottoms.sum()
    spread = _error(influence)[0] * math.sqrt(len(blocks))
    return Mean(value, len(blocks), spread, -math.inf, blocks, influence, False, False)


def means(
    sums: pl.DataFrame, by: Sequence[str], *, share: bool, whole_numbers: bool = False
) -> dict[tuple[object, ...], Mean]:
    """The mean of each group of `block_sums`. Every row has the same weight."""
    found = {}
    for key, group in sums.partition_by(by, as_dict=True).items():
        counts, totals = group["__count"].to_numpy(), group["__sum"].to_numpy()
        rows = int(counts.sum())
        value = float(totals.sum()) / rows
        found[key] = Mean(
            value=value,
            rows=rows,
            sd=math.sqrt(max(0.0, float(group["__squares"].sum()) / rows - value * value)),
            least=float(group["__least"].to_numpy().min()),
            blocks=group["block"].to_numpy(),
            influence=(totals - value * counts) / rows,
            share=share,
            whole_numbers=whole_numbers,
        )
    return found
