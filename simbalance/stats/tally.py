"""Sums over blocks, gathered window by window. Every standard error comes from these."""

import math
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from itertools import pairwise
from operator import mul
from typing import Any, TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from simbalance.stats.histogram import Histogram
from simbalance.stats.intervals import Floats, skewness
from simbalance.stats.metrics import Source
from simbalance.stats.rows import TABLES, CellRows, TableName

Span = tuple[int, int]  # a first block, and the block after the last
ROUNDING = 1e-7
"""A relative spread this small comes from floating point, not from the games."""
_STORED: dict[str, type] = {"count": float, "blocks": int, "whole_numbers": bool}
_STORED |= {"least": float, "most": float, "least_at": int, "most_at": int}
_STORED |= {"_origin": float, "_sum": float, "_squares": float}
T = TypeVar("T")
R = TypeVar("R")


class Window:
    """One source's values in a run of whole blocks."""

    def __init__(self, source: Source, frame: pl.DataFrame, start: int, stop: int) -> None:
        self.start, self.blocks = start, stop - start
        series = frame.select(source.values).to_series()
        self.series = series.cast(pl.Int8) if series.dtype == pl.Boolean else series
        self._weights = None if source.weights is None else frame.select(source.weights).to_series()
        self.even = self._weights is None and not series.has_nulls()
        """Whether every block has the same denominator, which saves most of the work."""

    @cached_property
    def filled(self) -> NDArray[Any]:
        """The values, with 0 for those that do not count."""
        return (self.series.fill_null(0) if self.series.has_nulls() else self.series).to_numpy()

    def minus(self, origins: Floats) -> Floats:
        """For each of so many equal parts: its values less its origin, or 0 where none counts."""
        parts = self.filled.reshape(len(origins), -1)
        shifted: Floats = np.subtract(parts, origins[:, None], dtype=np.float64)
        if self.series.has_nulls():
            shifted *= self.counted.reshape(shifted.shape)
        return shifted

    def sums(self, values: NDArray[Any]) -> Floats:
        """Each block's sum of an array with an entry for each value, and a row for each part."""
        if values.size == self.blocks:
            return values.astype(np.float64, copy=False)
        rows = values.reshape(self.blocks, -1)
        # numpy is slow at summing short rows, so it is given whole columns.
        sums: Floats = rows[:, 0].astype(np.float64)
        for column in rows.T[1:]:
            sums += column
        return sums.reshape(*values.shape[:-1], -1)

    @cached_property
    def counted(self) -> NDArray[Any]:
        """Whether each value counts."""
        if not self.series.has_nulls():
            return np.ones(len(self.series), bool)
        return self.series.is_not_null().to_numpy()

    @cached_property
    def counts(self) -> Floats:
        """Each block's denominator."""
        if self.even:
            return np.broadcast_to(float(len(self.series) // self.blocks), self.blocks)
        return self.sums(self.counted if self._weights is None else self._weights.to_numpy())


def columns_of(sources: Iterable[Source]) -> list[str]:
    return list(dict.fromkeys(column for source in sources for column in source.columns))


def read_windows(
    cell: CellRows, sources: Iterable[Source], spans: Iterable[Span]
) -> Iterator[tuple[Source, Window]]:
    """Each source's values in each span of blocks. A table is read once for all its sources."""
    distinct = list(dict.fromkeys(sources))
    wanted = {table: [source for source in distinct if source.table == table] for table in TABLES}

    def read(table: TableName, start: int, stop: int) -> pl.DataFrame:
        frame = cell.read_any(table, start, stop, columns_of(wanted[table]))
        rows = (stop - start) * cell.rows_in_a_block(table)
        if frame.height != rows:
            raise ValueError(f"blocks {start} to {stop} have {frame.height} {table}, not {rows}")
        return frame

    def read_span(span: Span) -> dict[TableName, pl.DataFrame]:
        return {table: read(table, *span) for table in TABLES if wanted[table]}

    for span, frames in _ahead(read_span, list(spans)):
        for table, frame in frames.items():
            for source in wanted[table]:
                yield source, Window(source, frame, *span)


def _ahead(work: Callable[[T], R], items: list[T]) -> Iterator[tuple[T, R]]:
    """Each item and its result. The next is worked out, on a thread, while this one is in use."""
    if not items:
        return
    result = work(items[0])
    with ThreadPoolExecutor(1) as pool:
        for item, following in pairwise(items):
            coming = pool.submit(work, following)
            yield item, result
            result = coming.result()
    yield items[-1], result


def dots(a: Floats, b: Floats) -> Floats:
    """Row by row. Unlike BLAS, einsum starts no threads, so any number of cores gives the same."""
    products: Floats = np.einsum("...i,...i->...", a, b)
    return products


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
        self.merge(*self.of_parts(window, 1))

    def of_parts(self, window: Window, parts: int) -> list["Tally"]:
        """A new tally of this kind for each of so many equal parts of the window."""
        tallies = [self.emptied() for _ in range(parts)]
        if window.series.null_count() == len(window.series):
            return tallies
        numbers = _extremes(window, parts)
        if self.source.share or self.source.weights is not None:
            numbers["_origin"] = np.zeros(parts)
        totals, products, cubes = self._sums(window, numbers["_origin"])
        columns = {name: values.tolist() for name, values in (numbers | totals).items()}
        whole_numbers = window.series.dtype.is_integer() and self.source.weights is None
        values, counted = window.filled.reshape(parts, -1), window.counted.reshape(parts, -1)
        for part in np.flatnonzero(counted.any(axis=1)).tolist():
            tally = tallies[part]
            vars(tally).update({name: column[part] for name, column in columns.items()})
            tally._products, tally._cubes = products[part], cubes[part]
            tally.whole_numbers = whole_numbers
            if tally.histogram is not None:
                tally.histogram.add(values[part] if window.even else values[part][counted[part]])
        return tallies

    def _sums(
        self, window: Window, origins: Floats
    ) -> tuple[dict[str, NDArray[Any]], Floats, Floats]:
        """For each part: its totals by their attributes' names, its products and its cubes."""
        values, parts = window.minus(origins), len(origins)
        counts, sums = window.counts.reshape(parts, -1), window.sums(values)
        by_block = [counts, sums]
        if len(self._products) == 3:
            by_block.append(window.sums(values * values))

        def by_count(terms: Floats) -> Floats:
            return counts[:, 0] * terms.sum(axis=1) if window.even else dots(counts, terms)

        products, cubes = np.zeros((parts, *self._products.shape)), np.zeros((parts, 4))
        for i, first in enumerate(by_block):
            for j in range(i + 1):
                product = dots(first, by_block[j]) if j else by_count(first)
                products[:, i, j] = products[:, j, i] = product
        if not self.source.share:
            cubes[:, 0] = np.einsum("pi,pi,pi->p", sums, sums, sums)
            if window.even:
                cubes[:, 1:] = counts[:, :1] * products[:, [1, 1, 0], [1, 0, 0]]
            else:
                terms = (sums**2, sums * counts, counts**2)
                cubes[:, 1:] = np.column_stack([by_count(term) for term in terms])
        totals = {
            "count": counts.sum(axis=1),
            "blocks": np.count_nonzero(counts > 0, axis=1),
            "_sum": sums.sum(axis=1),
            "_squares": dots(values, values),
        }
        return totals, products, cubes

    def emptied(self) -> "Tally":
        """A new one of the same kind."""
        has_squares = len(self._products) == 3
        return Tally(self.source, histogram=self.histogram is not None, squares=has_squares)

    def covers(self, other: "Tally") -> bool:
        """Whether it keeps all that the other does."""
        lacks_histogram = self.histogram is None and other.histogram is not None
        return len(self._products) >= len(other._products) and not lacks_histogram

    def merge(self, later: "Tally") -> None:
        """Add a tally of later blocks that `covers` this one. Its sums move to this origin."""
        if not later.blocks:
            return
        if not self.blocks:
            self._origin = later._origin
        d, size = later._origin - self._origin, len(self._products)
        move = np.array([[1, 0, 0], [d, 1, 0], [d * d, 2 * d, 1]])[:size, :size]
        self._products += move @ later._products[:size, :size] @ move.T
        binomials = [[1, 3 * d, 3 * d * d, d**3], [0, 1, 2 * d, d * d], [0, 0, 1, d], [0, 0, 0, 1]]
        self._cubes += np.array(binomials) @ later._cubes
        self._squares += later._squares + 2 * d * later._sum + d * d * later.count
        self._sum += later._sum + d * later.count
        self.count += later.count
        self.blocks += later.blocks
        self.whole_numbers = later.whole_numbers
        if later.least < self.least:
            self.least, self.least_at = later.least, later.least_at
        if later.most > self.most:
            self.most, self.most_at = later.most, later.most_at
        if self.histogram is not None and (counted := later.histogram) is not None:
            self.histogram.add_counts(counted.values, counted.counts, counted.dropped_bits)

    def as_lists(self) -> tuple[list[float], list[float] | None, list[int] | None]:
        """Its numbers, and its histogram's values and counts. Their order is a stored format."""
        counted = self.histogram
        numbers = [float(getattr(self, name)) for name in _STORED]
        numbers += [counted.dropped_bits if counted else 0, *self._cubes, *self._products.ravel()]
        numbers = list(map(float, numbers))
        if counted is None:
            return numbers, None, None
        return numbers, counted.values.tolist(), counted.counts.tolist()

    @classmethod
    def from_lists(
        cls,
        source: Source,
        numbers: list[float],
        values: list[float] | None,
        counts: list[int] | None,
    ) -> "Tally":
        dropped_bits, *sums = numbers[len(_STORED) :]
        cubes, products = np.array(sums[:4]), np.array(sums[4:])
        tally = cls(source, histogram=values is not None, squares=len(products) == 9)
        for (name, kind), number in zip(_STORED.items(), numbers, strict=False):
            setattr(tally, name, kind(number))
        tally._cubes, tally._products = cubes, products.reshape(tally._products.shape)
        if tally.histogram is not None:
            tally.histogram.add_counts(np.array(values), np.array(counts), int(dropped_bits))
        return tally

    @property
    def mean(self) -> float:
        return (self._origin * self.count + self._sum) / self.count

    @property
    def step(self) -> float:
        """How far off a value may lie that is too rare to have been seen.

        Fractions that vary show their own spread. Fractions that were all alike show nothing of
        it, so they are treated as whole numbers are.
        """
        alike = self.mean_se * math.sqrt(self.blocks) <= ROUNDING * abs(self._sum / self.count)
        return float(self.whole_numbers or alike)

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
        rows = zip(coefficients, self._products.tolist(), strict=False)
        squares = sum(first * sum(map(mul, coefficients, row)) for first, row in rows)
        return math.sqrt(max(0.0, squares)) / self.count


def _extremes(window: Window, parts: int) -> dict[str, NDArray[Any]]:
    """For each part, by the names of a tally's attributes. Its origin is its first value."""
    values, counted = window.filled.reshape(parts, -1), window.counted.reshape(parts, -1)
    lows = highs = values
    if window.series.has_nulls():
        lows, highs = np.where(counted, values, np.inf), np.where(counted, values, -np.inf)
    places = {"least": lows.argmin(axis=1), "most": highs.argmax(axis=1)}
    before = window.start * (len(window.series) // window.blocks)
    found = {f"{name}_at": before + place for name, place in places.items()}
    for name, place in (places | {"_origin": counted.argmax(axis=1)}).items():
        found[name] = values[np.arange(parts), place].astype(np.float64)
    return found


def tally_windows(
    cell: CellRows, blanks: Iterable[Tally], spans: Iterable[Span]
) -> dict[Span, dict[Source, Tally]]:
    """A new tally like each of the blanks, for each span."""
    by_source = {blank.source: blank for blank in blanks}
    found: dict[Span, dict[Source, Tally]] = {span: {} for span in spans}
    for source, window in read_windows(cell, by_source, found):
        span = window.start, window.start + window.blocks
        (found[span][source],) = by_source[source].of_parts(window, 1)
    return found
