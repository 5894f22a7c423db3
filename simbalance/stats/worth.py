"""What taking an option does to the chance of winning, from choices that were made by lot.

The rows are those of the table `offers`. Each lot is a small randomised trial with known chances,
so weighting by their inverses gives a causal effect (Hájek's estimator, as in the micro-randomised
trials of Boruvka et al. 2018). Errors are taken over blocks.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from simbalance.stats.intervals import Floats

Pieces = Callable[[], Iterable[pl.DataFrame]]
"""Gives the rows, whole blocks at a time. It is called once for each pass."""

FEWEST_LOTS = 30
"""With fewer takings than this, an effect is not estimated."""


class Lots:
    """Some rows as arrays. `block`, `holder` (a seat in a game) and `decision` count from 0."""

    def __init__(self, rows: pl.DataFrame, names: Sequence[str]) -> None:
        def floats(column: str) -> Floats:
            return rows[column].cast(pl.Float64).to_numpy()

        def numbered(*columns: str) -> NDArray[np.int64]:
            keys = [rows[column].to_numpy() for column in columns]
            changes = np.any([key[1:] != key[:-1] for key in keys], axis=0)
            return np.concatenate([[0], np.cumsum(changes)])

        self.options = len(names)
        self.option = rows["option"].cast(pl.Enum(names)).to_physical().to_numpy().astype(np.int64)
        self.block, self.decision = numbered("block"), numbered("game_id", "decision")
        seats = rows["seat"].to_numpy()
        self.holder = numbered("game_id") * int(seats.max()) + seats - 1
        self.taken, self.chance, self.won = floats("taken"), floats("chance"), floats("won")
        self.plain = floats("plain")
        self.if_taken = self.taken / self.chance
        self.if_left = floats("instead") / floats("chance_instead")

    def total(self, values: Floats | None = None) -> Floats:
        """For each option."""
        return np.bincount(self.option, values, self.options).astype(np.float64)

    def by(self, unit: NDArray[np.int64], values: Floats) -> Any:
        """A sparse matrix of sums, with a row for each unit and a column for each option."""
        from scipy.sparse import csr_array

        return csr_array((values, (unit, self.option)), shape=(unit.max() + 1, self.options))


def lots_in(pieces: Pieces, names: Sequence[str]) -> Iterable[Lots]:
    return (Lots(rows, names) for rows in pieces() if rows.height)


@dataclass(frozen=True)
class Worths:
    """Each array has an item for each option. What could not be estimated is NaN."""

    value: Floats
    se: Floats
    offers: Floats
    """The lots that it was in."""
    against_nothing: NDArray[np.bool_]
    """Whether it was mostly set against a move that takes no option, rather than another option."""
    together: NDArray[np.bool_]
    """For each pair, whether they were ever on offer at once."""
    wins: float
    """The mean chance of winning."""


def worths(pieces: Pieces, names: Sequence[str]) -> Worths:
    """`names` are the options, each once."""
    count = len(names)
    sums, together = np.zeros((9, count)), np.zeros((count, count), bool)
    products = np.zeros((count, 4, 4))
    for lots in lots_in(pieces, names):
        parts = [lots.if_taken * lots.won, lots.if_taken, lots.if_left * lots.won, lots.if_left]
        counts = [lots.taken, np.sign(lots.if_left), lots.plain, lots.won, None]
        sums += [lots.total(values) for values in (*parts, *counts)]
        by_block = [lots.by(lots.block, values) for values in parts]
        for first, second in zip(*np.triu_indices(4), strict=True):
            product = by_block[first].multiply(by_block[second]).sum(axis=0)
            products[:, first, second] += product * (1 if first == second else 2)
        on_offer = lots.by(lots.decision, np.ones_like(lots.won))
        together |= (on_offer.T @ on_offer).toarray() > 0
    won_taken, weight_taken, won_left, weight_left, takings, leavings, plain, won, offers = sums
    with np.errstate(divide="ignore", invalid="ignore"):
        if_taken, if_left = won_taken / weight_taken, won_left / weight_left
        # The delta method: what each of a block's four sums adds to the difference of two ratios.
        slopes = np.array([1 / weight_taken, -if_taken / weight_taken])
        slopes = np.concatenate([slopes, [-1 / weight_left, if_left / weight_left]]).T
        variance = np.einsum("oi,oij,oj->o", slopes, products, slopes)
        # If every game so far has ended alike, the next one may still not.
        se = np.sqrt(np.maximum(variance, 0) + 1 / takings**2 + 1 / leavings**2)
    known = np.minimum(takings, leavings) >= FEWEST_LOTS
    return Worths(
        value=np.where(known, if_taken - if_left, np.nan),
        se=np.where(known, se, np.nan),
        offers=offers,
        against_nothing=plain > offers / 2,
        together=together,
        wins=float(won.sum() / max(offers.sum(), 1)),
    )
