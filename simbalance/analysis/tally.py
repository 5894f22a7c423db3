"""Sums over blocks, gathered window by window. Every standard error comes from these."""

import math
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from simbalance.analysis.histogram import Histogram
from simbalance.analysis.intervals import skewness
from simbalance.analysis.metrics import Source
from simbalance.analysis.rows import TABLES, CellRows

Floats = NDArray[np.float64]


class Window:
    """One source's values in a run of whole blocks."""

    def __init__(self, source: Source, frame: pl.DataFrame, start: int, stop: int) -> None:
        self.start, self.blocks = start, stop - start
        series = frame.select(source.values).to_series()
        self.series = series.cast(pl.Int8) if series.dtype == pl.Boolean else series
        self._weights = None if source.weights is None else frame.select(source.weights).to_series()

    def minus(self, origin: float) -> Floats:
        """The values less `origin`, and 0 for those that do not count."""
        series = self.series
        if series.has_nulls():
            series = series.cast(pl.Float64).fill_null(origin)
        values: Floats = np.subtract(series.to_numpy(), origin, dtype=np.float64)
        return values

    def sums(self, values: NDArray[Any]) -> Floats:
        """Each block's sum of an array that has one entry for each value."""
        floats = values.astype(np.float64, copy=False)
        if len(floats) == self.blocks:
            return floats
        sums: Floats = np.einsum("ij->i", floats.reshape(self.blocks, -1))
        return sums

    def counted(self) -> NDArray[Any]:
        """Whether each value counts."""
        return self.series.is_not_null().to_numpy()

    @cached_property
    def counts(self) -> Floats:
        """Each block's denominator."""
        if self._weights is not None:
            return self.sums(self._weights.to_numpy())
        if self.series.has_nulls():
            return self.sums(self.counted())
        return np.full(self.blocks, float(len(self.series) // self.blocks))


def read_windows(
    cell: CellRows, sources: Iterable[Source], start: int, stop: int
) -> Iterator[tuple[Source, Window]]:
    """Each source's values in blocks `start` up to `stop`, reading each table once."""
    distinct = list(dict.fromkeys(sources))
    for table in TABLES:
        wanted = [source for source in distinct if source.table == table]
        if not wanted:
            continue
        columns = list(dict.fromkeys(column for source in wanted for column in source.columns))
        frame = cell.read(table, start, stop, columns)
        rows = (stop - start) * cell.block_size * (cell.players if table == "seats" else 1)
        if frame.height != rows:
            raise ValueError(f"blocks {start} to {stop} have {frame.height} {table}, not {rows}")
        for source in wanted:
            yield source, Window(source, frame, start, stop)


def dot(a: Floats, b: Floats) -> float:
    # Unlike BLAS, einsum starts no threads, so the sum is the same on any number of cores.
    return float(np.einsum("i,i->", a, b))


class Tally:
    """Totals and cross-products of each block's count, sum and (if asked) sum of squares."""

    def __init__(self, source: Source, *, histogram: bool, squares: bool) -> None:
        self.source = source
        self.histogram = Histogram() if histogram else None
        self.count = 0.0
        self.blocks = 0
        """The blocks in which any value counted."""
        self.whole_numbers = False
        self.least, self.most = math.inf, -math.inf
        self.least_at = self.most_at = 0
        """Where the extremes first occur, counting values from the start of the cell."""
        # Sums are taken about the first value, so that large values lose no precision.
        self._origin = 0.0
        self._sum = self._squares = 0.0
        size = 3 if squares else 2
        self._products = np.zeros((size, size))
        self._cubes = np.zeros(4)  # of sum³, sum² × count, sum × count² and count³

    def add(self, window: Window) -> None:
        series = window.series
        if series.null_count() == len(series):
            return
        present = series.drop_nulls().to_numpy()
        if not self.count and not self.source.share and self.source.weights is None:
            self._origin = float(present[0])
        self.whole_numbers = series.dtype.is_integer() and self.source.weights is None
        self._note_extremes(window, float(present.min()), float(present.max()))
        if self.histogram is not None:
            self.histogram.add(present)

        values = window.minus(self._origin)
        by_block = [window.counts, window.sums(values)]
        if len(self._products) == 3:
            by_block.append(window.sums(values * values))
        for i, first in enumerate(by_block):
            for j in range(i + 1):
                self._products[i, j] += dot(first, by_block[j])
                self._products[j, i] = self._products[i, j]
        if not self.source.share:
            counts, sums = by_block[:2]
            self._cubes += [dot(a, b) for a in (sums**2, counts**2) for b in (sums, counts)]
        self.count += float(by_block[0].sum())
        self.blocks += int(np.count_nonzero(by_block[0] > 0))
        self._sum += float(by_block[1].sum())
        self._squares += dot(values, values)

    def _note_extremes(self, window: Window, least: float, most: float) -> None:
        first = window.start * (len(window.series) // window.blocks)
        if least < self.least:
            self.least, self.least_at = least, first + (window.series.arg_min() or 0)
        if most > self.most:
            self.most, self.most_at = most, first + (window.series.arg_max() or 0)

    @property
    def mean(self) -> float:
        return (self._origin * self.count + self._sum) / self.count

    @property
    def mean_se(self) -> float:
        """By the delta method for a ratio of block sums, without Bessel's correction."""
        return self._error([-self._sum / self.count, 1.0])

    @property
    def mean_skew(self) -> float:
        centre = self._sum / self.count
        cubes = self._cubes @ [1, -3 * centre, 3 * centre**2, -(centre**3)]
        return skewness(float(cubes) / self.count**3, self.mean_se)

    @property
    def variance(self) -> float:
        """Of single values, without Bessel's correction."""
        if self.least == self.most:
            return 0.0
        return max(0.0, self._squares / self.count - (self._sum / self.count) ** 2)

    @property
    def variance_se(self) -> float:
        centre = self._sum / self.count
        return self._error([centre * centre - self.variance, -2 * centre, 1.0])

    def _error(self, coefficients: list[float]) -> float:
        """The root sum of squares, over blocks, of a linear function of their sums."""
        weights = np.array(coefficients)
        products = self._products[: len(weights), : len(weights)]
        return math.sqrt(max(0.0, float(weights @ products @ weights))) / self.count
