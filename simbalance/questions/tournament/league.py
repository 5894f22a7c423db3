"""A tournament's results: win shares, matchups, ratings and cycles, with errors over blocks.

The same block is the same luck at every table, so its effects are added up over the tables
before they are squared. Every table counts equally, however many games it played.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations
from typing import NamedTuple

import numpy as np
import polars as pl

from simbalance.questions.tournament.ratings import POINTS, BradleyTerry, Indexes, Seatings
from simbalance.stats import intervals
from simbalance.stats.differences import Verdict, judge
from simbalance.stats.intervals import Z95, bonferroni
from simbalance.stats.rows import WINDOW_GAMES, CellRows
from simbalance.stats.tally import Floats

# The strategy whose rating is 0, if it takes part. Otherwise it is the first one.
ANCHOR = "default"
# A win share that moves by less than this is the same.
MARGIN = 0.01
_FLOATS_AT_ONCE = 4_000_000


@dataclass(frozen=True)
class Value:
    """A number with its interval. It is NaN where no game defines it."""

    value: float
    low: float
    high: float
    share: bool = True


@dataclass(frozen=True)
class Gain:
    """How a strategy's win share changes from one variant's league to another's."""

    label: str
    league: "League"
    against: "League"
    change: Value
    verdict: Verdict


class _Evidence(NamedTuple):
    blocks: int
    """The standard error rests on these."""
    trials: int
    """The blocks of all the tables concerned: Wilson's allowance for the unseen rests on these."""

    def widened(self, se: float, z: float) -> tuple[float, int]:
        """The standard error with Student's and Bessel's corrections, and the trials."""
        if self.blocks < 2:
            return 0.5, 1
        bessel = math.sqrt(self.blocks / (self.blocks - 1))
        return float(se) * bessel * intervals.student(z, self.blocks) / z, self.trials


class _Table:
    """One cell's games, added up by seating."""

    def __init__(self, cell: CellRows, labels: tuple[str, ...]) -> None:
        self.cell, self._labels = cell, labels
        self.members = np.array([labels.index(label) for label in cell.labels])
        self.copies = np.array([cell.strategies.count(label) for label in cell.labels])
        parts = [_added_up(*self.read(start, stop)) for start, stop in cell.windows()]
        self.seatings = _joined(parts, [1.0] * len(parts))
        self.shares = self.shares_of(self.seatings.strategies, self.seatings.wins).sum(axis=0)

    def read(self, start: int, stop: int) -> tuple[Indexes, Floats]:
        """For each game and seat, the number of its strategy and its win share."""
        rows = self.cell.read("seats", start, stop, ["strategy", "win_share"])
        numbers = rows["strategy"].cast(pl.String).cast(pl.Enum(self._labels)).to_physical()
        shape = (stop - start) * self.cell.block_size, self.cell.players
        wins = rows["win_share"].to_numpy().astype(np.float64)
        return numbers.to_numpy().astype(np.int64).reshape(shape), wins.reshape(shape)

    def shares_of(self, strategies: Indexes, wins: Floats) -> Floats:
        """What each row of results adds to each member's win share at this table."""
        won = np.stack([(wins * (strategies == one)).sum(axis=1) for one in self.members], axis=1)
        shares: Floats = won / (self.copies * self.cell.games)
        return shares

    def by_block(self, by_game: Floats, total: Floats) -> Floats:
        """Each block's sum, less its equal part of the total over all blocks."""
        sums: Floats = by_game.reshape(-1, self.cell.block_size, by_game.shape[1]).sum(axis=1)
        return sums - total / self.cell.blocks


class League:
    """All the tables of one variant at one player count.

    The intervals of the win shares hold together with 95% confidence. So do those of the
    matchups, and those of the ratings.
    """

    def __init__(self, cells: Sequence[CellRows]) -> None:
        self.cells = list(cells)
        self.variant, self.players = cells[0].variant, cells[0].players
        self.labels = tuple(dict.fromkeys(label for cell in cells for label in cell.labels))
        self.anchor = ANCHOR if ANCHOR in self.labels else self.labels[0]
        self.blocks = min(cell.blocks for cell in cells)
        self._tables = [_Table(cell, self.labels) for cell in cells]
        games = sum(cell.games for cell in cells) / len(cells)
        self._weights = [games / cell.games for cell in cells]
        played = _joined([table.seatings for table in self._tables], self._weights)
        self._fit = BradleyTerry(played, self.labels.index(self.anchor))
        self.fair = float(played.wins.sum() / played.games.sum()) / self.players
        """Each seat's win share if all strategies were equal. Games without a winner lower it."""

        count = len(self.labels)
        self._seats, won = np.zeros(count), np.zeros(count)
        # [a, b] is a's win share, added up over the tables at which it meets b.
        self._met, self._wins_in_meetings, self._meetings = np.zeros((3, count, count))
        for table in self._tables:
            self._seats[table.members] += table.copies
            won[table.members] += table.copies * table.shares
            pairs = np.ix_(table.members, table.members)
            self._meetings[pairs] += table.cell.blocks
            self._met[pairs] += table.shares[:, None]
            self._wins_in_meetings[pairs] += (table.shares * table.cell.games)[:, None]
        self._shares = won / self._seats

        self._share_products, self._matchup_squares = np.zeros((2, count, count))
        self._rating_squares = self._fit.least_variance()
        for start, stop in _windows([self]):
            shares, met, ratings = self._influences(start, stop)
            self._share_products += np.einsum("ba,bc->ac", shares, shares)
            self._rating_squares += np.einsum("ba,ba->a", ratings, ratings)
            # The delta method for x / (x + y), still to be divided by (x + y)².
            pull = met * self._met.T - met.transpose(0, 2, 1) * self._met
            self._matchup_squares += np.einsum("bac,bac->ac", pull, pull)

    @cached_property
    def win_shares(self) -> dict[str, Value]:
        """For each seat that a strategy holds, over all its tables. The best comes first."""
        z = bonferroni(Z95, len(self.labels))
        errors = np.sqrt(np.diag(self._share_products))
        return {
            self.labels[one]: _share(self._shares[one], errors[one], self._evidence(one), z)
            for one in np.argsort(-self._shares, kind="stable")
        }

    @cached_property
    def contenders(self) -> list[str]:
        """The strategy with the highest win share, and those that the games cannot tell from it."""
        best = self.labels.index(next(iter(self.win_shares)))
        z, products = bonferroni(Z95, self._pairs), self._share_products

        def is_behind(other: int) -> bool:
            variance = products[best, best] + products[other, other] - 2 * products[best, other]
            gap, se = self._shares[best] - self._shares[other], math.sqrt(max(variance, 0.0))
            return _difference(gap, se, self._evidence(best), z).low > 0

        return [label for label in self.win_shares if not is_behind(self.labels.index(label))]

    @cached_property
    def matchups(self) -> dict[tuple[str, str], Value]:
        """Where two strategies meet, the first one's part of the wins that go to either."""
        z, found = bonferroni(Z95, self._pairs), {}
        for first, second in permutations(self.win_shares, 2):
            a, b = self.labels.index(first), self.labels.index(second)
            both = self._met[a, b] + self._met[b, a]
            if both == 0:
                found[first, second] = Value(math.nan, 0.0, 1.0)
                continue
            # Two weak strategies may have far fewer wins between them than there are blocks.
            wins = math.ceil(self._wins_in_meetings[a, b] + self._wins_in_meetings[b, a])
            se = math.sqrt(self._matchup_squares[a, b]) / both**2
            evidence = _Evidence(self.blocks, min(int(self._meetings[a, b]), wins))
            found[first, second] = _share(self._met[a, b] / both, se, evidence, z)
        return found

    @cached_property
    def ratings(self) -> dict[str, Value]:
        """In points above the anchor's. An unbeaten strategy's interval has no upper end."""
        z, found = bonferroni(Z95, len(self.labels) - 1), {}
        has_floor, has_ceiling = self._fit.bounded()
        for label in self.win_shares:
            one = self.labels.index(label)
            value = POINTS * float(self._fit.ratings[one])
            se = POINTS * math.sqrt(self._rating_squares[one])
            low, high = intervals.mean_interval(value, se, self.blocks, z, step=0)
            low, high = low if has_floor[one] else -math.inf, high if has_ceiling[one] else math.inf
            found[label] = Value(value, low, high, share=False)
        return found | {self.anchor: Value(0.0, 0.0, 0.0, share=False)}

    @cached_property
    def cycles(self) -> list[tuple[str, ...]]:
        """The shortest ring through each strategy in which each clearly beats the next."""
        beats: dict[str, list[str]] = {label: [] for label in self.win_shares}
        for (first, second), matchup in self.matchups.items():
            if matchup.low > 0.5:
                beats[first].append(second)
        rings: dict[frozenset[str], tuple[str, ...]] = {}
        for label in beats:
            if ring := _shortest_ring(label, beats):
                rings.setdefault(frozenset(ring), ring)
        return sorted(rings.values(), key=len)

    def gains_over(self, against: "League", z: float) -> list[Gain]:
        """How each win share differs from that in another variant, played on the same luck."""
        order = [against.labels.index(label) for label in self.labels]
        squares = np.zeros(len(order))
        for start, stop in _windows([self, against]):
            pull = self._influences(start, stop)[0] - against._influences(start, stop)[0][:, order]
            squares += np.einsum("ba,ba->a", pull, pull)
        gains = []
        for one, label in enumerate(self.labels):
            gap = self.win_shares[label].value - against.win_shares[label].value
            evidence = min(self._evidence(one), against._evidence(order[one]))
            change = _difference(gap, math.sqrt(squares[one]), evidence, z)
            gains.append(Gain(label, self, against, change, judge(change.low, change.high, MARGIN)))
        return sorted(gains, key=lambda gain: -gain.change.value)

    @property
    def _pairs(self) -> int:
        return math.comb(len(self.labels), 2)

    def _evidence(self, strategy: int) -> _Evidence:
        return _Evidence(self.blocks, int(self._meetings[strategy, strategy]))

    def _influences(self, start: int, stop: int) -> tuple[Floats, Floats, Floats]:
        """How far each block pulls the win shares, the sums in `_met`, and the ratings."""
        blocks, count = stop - start, len(self.labels)
        shares, ratings = np.zeros((2, blocks, count))
        met = np.zeros((blocks, count, count))
        for table, weight in zip(self._tables, self._weights, strict=True):
            played = min(stop, table.cell.blocks) - start
            if played <= 0:
                continue
            results, members = table.read(start, start + played), table.members
            pull = table.by_block(table.shares_of(*results), table.shares)
            shares[:played, members] += pull * table.copies / self._seats[members]
            met[:played, members[:, None], members] += pull[:, :, None]
            total = self._fit.influence(table.seatings.strategies, table.seatings.wins).sum(axis=0)
            ratings[:played] += weight * table.by_block(self._fit.influence(*results), total)
        return shares, met, ratings


def leagues_of(cells: Sequence[CellRows]) -> list[League]:
    groups: dict[tuple[str, int], list[CellRows]] = {}
    for cell in cells:
        groups.setdefault((cell.variant, cell.players), []).append(cell)
    return [League(group) for group in groups.values()]


def gains(leagues: Sequence[League]) -> list[Gain]:
    """Each variant against the first at its player count. All intervals hold together."""
    first = {league.players: league for league in reversed(leagues)}
    later = [league for league in leagues if league is not first[league.players]]
    z = bonferroni(Z95, sum(len(league.labels) for league in later))
    return [gain for league in later for gain in league.gains_over(first[league.players], z)]


def _windows(leagues: Sequence[League]) -> Iterator[tuple[int, int]]:
    cells = [cell for league in leagues for cell in league.cells]
    size = min(
        WINDOW_GAMES // max(cell.block_size for cell in cells),
        _FLOATS_AT_ONCE // len(leagues[0].labels) ** 2,
    )
    blocks = max(cell.blocks for cell in cells)
    for start in range(0, blocks, size):
        yield start, min(start + size, blocks)


def _added_up(strategies: Indexes, wins: Floats) -> Seatings:
    distinct, which, games = np.unique(strategies, axis=0, return_inverse=True, return_counts=True)
    sums = np.stack([np.bincount(which.ravel(), seat) for seat in wins.T], axis=1)
    return Seatings(distinct, games.astype(np.float64), sums.astype(np.float64))


def _joined(parts: Sequence[Seatings], weights: Sequence[float]) -> Seatings:
    weighted = list(zip(parts, weights, strict=True))
    return Seatings(
        np.concatenate([part.strategies for part in parts]),
        np.concatenate([part.games * weight for part, weight in weighted]),
        np.concatenate([part.wins * weight for part, weight in weighted]),
    )


def _share(share: float, se: float, evidence: _Evidence, z: float) -> Value:
    share = min(float(share), 1.0)  # a sum of fractions can round to just above 1
    return Value(share, *intervals.share_interval(share, *evidence.widened(se, z), z))


def _difference(gap: float, se: float, evidence: _Evidence, z: float) -> Value:
    return Value(gap, *intervals.share_difference_interval(gap, *evidence.widened(se, z), z))


def _shortest_ring(start: str, beats: dict[str, list[str]]) -> tuple[str, ...]:
    """Breadth first, until a path leads back to `start`."""
    paths: list[tuple[str, ...]] = [(start,)]
    reached = {start}
    for path in paths:
        for beaten in beats[path[-1]]:
            if beaten == start:
                return path
            if beaten not in reached:
                reached.add(beaten)
                paths.append((*path, beaten))
    return ()
