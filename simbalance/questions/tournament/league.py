"""The win shares of a tournament's strategies and the gaps between them, with errors over blocks.

The same block is the same luck at every table, so its effects are added up over the tables
before they are squared. Every table counts equally, however many games it played.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations

import numpy as np
import polars as pl
from numpy.typing import NDArray

from simbalance.reporting.words import Point
from simbalance.stats import intervals
from simbalance.stats.intervals import Z95, Floats, bonferroni
from simbalance.stats.rows import WINDOW_GAMES, CellRows

Indexes = NDArray[np.int64]
Pairs = dict[tuple[str, str], Point]
_FLOATS_AT_ONCE = 4_000_000


class TableResults:
    """One cell's games. Strategies are numbered by their place in `labels`."""

    def __init__(self, cell: CellRows, labels: tuple[str, ...]) -> None:
        self.cell, self._labels = cell, labels
        self.members = np.array([labels.index(label) for label in cell.labels])
        self.copies = np.array([cell.strategies.count(label) for label in cell.labels])
        won = sum(self._wins(*span).sum(axis=0) for span in cell.windows())
        self.shares: Floats = won / (self.copies * cell.games)
        """Of each member, for each seat that it holds."""

    def read(self, start: int, stop: int) -> tuple[Indexes, Floats]:
        """For each game and seat of these blocks, the number of its strategy and its win share."""
        rows = self.cell.read("seats", start, stop, ["strategy", "win_share"])
        numbers = rows["strategy"].cast(pl.String).cast(pl.Enum(self._labels)).to_physical()
        shape = (stop - start) * self.cell.block_size, self.cell.players
        wins = rows["win_share"].to_numpy().astype(np.float64)
        if self.cell.game.cooperative:  # partners do not split their win
            wins = np.ceil(wins)
        return numbers.to_numpy().astype(np.int64).reshape(shape), wins.reshape(shape)

    def by_block(self, by_game: Floats, total: Floats) -> Floats:
        """Each block's sum, less its equal part of the total over all blocks."""
        sums: Floats = by_game.reshape(-1, self.cell.block_size, by_game.shape[1]).sum(axis=1)
        return sums - total / self.cell.blocks

    def pulls(self, start: int, stop: int) -> Floats:
        """How far each of these blocks pulls each member's share."""
        return self.by_block(self._wins(start, stop) / (self.copies * self.cell.games), self.shares)

    def _wins(self, start: int, stop: int) -> Floats:
        seated, wins = self.read(start, stop)
        return np.stack([(wins * (seated == member)).sum(axis=1) for member in self.members], 1)


class League:
    """All the tables of one variant at one player count.

    The intervals of the win shares hold together with 95% confidence, and so do those of the gaps.
    """

    def __init__(self, cells: Sequence[CellRows]) -> None:
        self.variant, self.players = cells[0].variant, cells[0].players
        self.contested = cells[0].contested
        self.labels = tuple(dict.fromkeys(label for cell in cells for label in cell.labels))
        self.blocks = min(cell.blocks for cell in cells)
        self.tables = [TableResults(cell, self.labels) for cell in cells]
        self._seats, won, self._trials = np.zeros((3, len(self.labels)))
        for table in self.tables:
            self._seats[table.members] += table.copies
            won[table.members] += table.copies * table.shares
            self._trials[table.members] += table.cell.blocks
        self._shares = won / self._seats
        self.fair = float(won.sum() / self._seats.sum())
        """Each seat's win share if all strategies were equal. Games without a winner lower it."""
        pulls = (self._pulls(*span) for span in windows(self))
        self._covariance = np.sum([np.einsum("ba,bc->ac", pull, pull) for pull in pulls], axis=0)

    @cached_property
    def win_shares(self) -> dict[str, Point]:
        """For each seat that a strategy holds, over all its tables. The best comes first."""
        z, errors = bonferroni(Z95, len(self.labels)), np.sqrt(np.diag(self._covariance))
        return {
            self.labels[n]: share_point(self._shares[n], errors[n], self.blocks, self._trials[n], z)
            for n in np.argsort(-self._shares, kind="stable")
        }

    @cached_property
    def gaps(self) -> Pairs:
        """For each pair of strategies, the better one first, how much more it wins."""
        z, found = bonferroni(Z95, math.comb(len(self.labels), 2)), {}
        for better, worse in combinations(self.win_shares, 2):
            a, b = self.labels.index(better), self.labels.index(worse)
            variance = self._covariance[a, a] + self._covariance[b, b] - 2 * self._covariance[a, b]
            gap = self._shares[a] - self._shares[b]
            found[better, worse] = _gap_point(gap, variance, self.blocks, self._trials[a], z)
        return found

    def changes_from(self, before: "League", z: float) -> dict[str, Point]:
        """How each win share differs from that in another variant, played on the same luck."""
        order = [before.labels.index(label) for label in self.labels]
        variances = np.zeros(len(order))
        for span in windows(self, before):
            variances += ((self._pulls(*span) - before._pulls(*span)[:, order]) ** 2).sum(axis=0)
        changes = self._shares - before._shares[order]
        blocks = min(self.blocks, before.blocks)
        trials = np.minimum(self._trials, before._trials[order])
        return {
            self.labels[n]: _gap_point(changes[n], variances[n], blocks, trials[n], z)
            for n in np.argsort(-changes, kind="stable")
        }

    def playing(self, start: int, stop: int) -> Iterator[tuple[TableResults, int]]:
        """The tables that played any of these blocks, each with how many of them."""
        for table in self.tables:
            if table.cell.blocks > start:
                yield table, min(stop, table.cell.blocks) - start

    def _pulls(self, start: int, stop: int) -> Floats:
        pulls = np.zeros((stop - start, len(self.labels)))
        for table, played in self.playing(start, stop):
            pulls[:played, table.members] += table.pulls(start, start + played) * table.copies
        return pulls / self._seats


def leagues_of(cells: Sequence[CellRows]) -> list[League]:
    groups: dict[tuple[str, int], list[CellRows]] = {}
    for cell in cells:
        groups.setdefault((cell.variant, cell.players), []).append(cell)
    return [League(group) for group in groups.values()]


def windows(*leagues: League) -> Iterator[tuple[int, int]]:
    """Block ranges that cover all the tables, each small enough to hold in memory."""
    cells = [table.cell for league in leagues for table in league.tables]
    size = WINDOW_GAMES // max(cell.block_size for cell in cells)
    size = min(size, _FLOATS_AT_ONCE // len(leagues[0].labels) ** 2)
    blocks = max(cell.blocks for cell in cells)
    for start in range(0, blocks, size):
        yield start, min(start + size, blocks)


def share_point(share: float, se: float, blocks: int, trials: float, z: float) -> Point:
    """`se` rests on `blocks`; Wilson's allowance for the unseen, on all the tables' `trials`."""
    share = min(float(share), 1.0)  # a sum of fractions can round to just above 1
    return Point(share, *intervals.share_interval(share, *_widened(se, blocks, trials, z), z), True)


def _gap_point(gap: float, variance: float, blocks: int, trials: float, z: float) -> Point:
    error = _widened(math.sqrt(max(variance, 0.0)), blocks, trials, z)
    return Point(float(gap), *intervals.share_difference_interval(float(gap), *error, z), True)


def _widened(se: float, blocks: int, trials: float, z: float) -> tuple[float, int]:
    """The standard error with Student's and Bessel's corrections, and the trials."""
    if blocks < 2:
        return 0.5, 1
    bessel = math.sqrt(blocks / (blocks - 1))
    return float(se) * bessel * intervals.student(z, blocks) / z, int(trials)
