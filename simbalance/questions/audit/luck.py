"""The share of the outcome that chance decides, from games played again on the same luck."""

import math
from collections.abc import Iterator

import numpy as np
import polars as pl

from simbalance.reporting.words import Point
from simbalance.stats.intervals import Floats, share_interval, student
from simbalance.stats.rows import WINDOW_GAMES, CellRows
from simbalance.stats.tally import dots


def luck_share(cell: CellRows, repeats: int, z: float) -> Point | None:
    """Var(E[win share | luck]) / Var(win share), where `repeats` blocks in a row share their luck.

    This is the one-way intraclass correlation, (B - W) / (B + (R - 1) W), which takes out the
    noise of the seeds' means (Shrout and Fleiss, 1979). It is None if every game ends alike.
    """
    seeds = cell.blocks // repeats
    if seeds < 2:
        return None
    between, within = [], []
    for wins in _surprises(cell.part(0, seeds * repeats), repeats):
        between.append(repeats * (wins.mean(axis=1) ** 2).sum(axis=1) * seeds / (seeds - 1))
        within.append(wins.var(axis=1, ddof=1).sum(axis=1))
    b, w = np.concatenate(between), np.concatenate(within)
    explained, total = b - w, b + (repeats - 1) * w
    if total.mean() < 1e-12:
        return None
    ratio = float(explained.sum() / total.sum())
    # The delta method over seeds gives the error that a bootstrap over seeds tends to.
    excess = explained - ratio * total
    se = math.sqrt(float(dots(excess, excess)) * seeds / (seeds - 1)) / float(total.sum())
    share = min(max(round(ratio, 12), 0.0), 1.0)
    low, high = share_interval(share, se * student(z, seeds) / z, seeds, z)
    # Near 0 the estimate scatters to both sides, which Wilson's interval does not expect.
    return Point(share, max(0.0, min(low, share - z * se)), high, share=True)


def _surprises(cell: CellRows, repeats: int) -> Iterator[Floats]:
    """Win shares less the mean for their seat and role, by seed, repeat and place in the block."""
    keys = ["seat", "role"] if len(cell.role_names) > 1 else ["seat"]
    size = repeats * max(1, WINDOW_GAMES // (repeats * cell.block_size))

    def frames() -> Iterator[pl.DataFrame]:
        for start in range(0, cell.blocks, size):
            yield cell.read("seats", start, min(start + size, cell.blocks), [*keys, "win_share"])

    wins = pl.col("win_share")
    totals = pl.concat(frame.group_by(keys).agg(wins.sum(), pl.len()) for frame in frames())
    means = totals.group_by(keys).agg(mean=(wins.sum() / pl.col("len").sum()).round(12))
    for frame in frames():
        joined = frame.join(means, on=keys, how="left", maintain_order="left")
        values = (joined["win_share"] - joined["mean"]).to_numpy()
        yield values.reshape(-1, repeats, cell.block_size * cell.players)
