"""Counts of each value of a column, merged window by window in bounded memory."""

import math
from bisect import bisect_left
from typing import Any

import numpy as np
from numpy.typing import NDArray

MOST_VALUES = 100_000
MANTISSA_BITS = 52


class Histogram:
    """Exact up to `MOST_VALUES` different values; beyond that their last bits are dropped."""

    def __init__(self) -> None:
        self.values: NDArray[np.float64] = np.empty(0)
        self.counts: NDArray[np.int64] = np.empty(0, np.int64)
        self.dropped_bits = 0
        self._running: list[int] = [0]  # the counts up to each value, after a first 0

    def add(self, data: NDArray[Any]) -> None:
        if data.dtype.kind == "i" and int(data.max()) - int(data.min()) < MOST_VALUES:
            counts = np.bincount(data.astype(np.int64) - int(data.min()))
            seen = np.flatnonzero(counts)
            values, counts = seen + int(data.min()), counts[seen]
        else:
            values, counts = np.unique(data, return_counts=True)
        self.add_counts(values, counts)

    def add_counts(self, values: NDArray[Any], counts: NDArray[Any], dropped_bits: int = 0) -> None:
        self.dropped_bits = max(self.dropped_bits, dropped_bits)
        self.values = np.concatenate([self.values, values])
        self.counts = np.concatenate([self.counts, counts])
        self._merge()
        while len(self.values) > MOST_VALUES:
            self.dropped_bits += 2
            self._merge()
        self._running = [0, *np.cumsum(self.counts).tolist()]

    def _merge(self) -> None:
        self.values, slot = np.unique(self.rounded(self.values), return_inverse=True)
        self.counts = np.bincount(slot, weights=self.counts).astype(np.int64)

    def rounded(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        """The values as this histogram holds them."""
        if not self.dropped_bits:
            return values
        return (values.view(np.int64) & np.int64(-1 << self.dropped_bits)).view(np.float64)

    def rounding(self, value: float) -> float:
        """The most by which a held value can differ from the true one."""
        if not self.dropped_bits or math.isinf(value):
            return 0.0
        return abs(value) * 2.0 ** (self.dropped_bits - MANTISSA_BITS)

    @property
    def total(self) -> int:
        return self._running[-1]

    def at_rank(self, rank: int) -> float:
        """The value of that rank, counting from 1. Ranks beyond the data are unbounded."""
        if rank < 1:
            return -math.inf
        if rank > self.total:
            return math.inf
        return float(self.values[bisect_left(self._running, rank) - 1])

    def quantile(self, q: float) -> float:
        """The least value with at least the share `q` at or below it."""
        # 0.07 × 100 is a hair over 7 in floating point, which must not round up to 8.
        return self.at_rank(max(1, math.ceil(q * self.total * (1 - 1e-14))))

    def count_up_to(self, value: float) -> int:
        return int(self.counts[self.values <= value].sum())

    def step_at(self, value: float) -> float:
        """The distance from a held value to its nearest neighbour, or 0 if it is alone."""
        place = int(self.values.searchsorted(value))
        near = self.values[max(place - 1, 0) : place + 2].tolist()
        return min((float(abs(other - value)) for other in near if other != value), default=0.0)
