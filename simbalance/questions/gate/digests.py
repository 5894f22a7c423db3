"""A digest of a cell's rows that depends on their values alone. Baselines keep it for ever."""

from collections.abc import Iterable, Sequence
from hashlib import sha256

import numpy as np
import polars as pl

from simbalance.stats.metrics import Metric
from simbalance.stats.rows import TABLES, CellRows

_STORY = (
    "games.outcome",
    "games.rounds",
    "games.turns",
    "games.decisions",
    "seats.win_share",
    "seats.rank",
    "seats.score",
)
# Every count is exact in this many bits, and the last bits of a platform's arithmetic drop out.
_BITS = 32


def digest_columns(metrics: Iterable[Metric]) -> list[str]:
    """How each game went, and all that the metrics read. Another counter changes no game."""
    read = [
        f"{source.table}.{column}"
        for metric in metrics
        for source in metric.sources
        for column in source.columns
    ]
    return sorted({*_STORY, *read})


def digest(cell: CellRows, columns: Sequence[str]) -> str | None:
    """Of the columns, each named TABLE.COLUMN. None if the cell lacks one."""
    hashes = {column: sha256() for column in columns}
    for table in TABLES:
        names = [name.partition(".")[2] for name in columns if name.startswith(f"{table}.")]
        if not all(cell.formulas.home(name, table) for name in names):
            return None
        for start, stop in cell.windows() if names else ():
            for series in cell.read_any(table, start, stop, names):
                hashes[f"{table}.{series.name}"].update(_canonical(series))
    return sha256(b"".join(part.digest() for part in hashes.values())).hexdigest()[:32]


def _canonical(series: pl.Series) -> bytes:
    """A line for each text, and a little-endian double for each number; infinity if missing."""
    if series.dtype == pl.String:
        return f"{series.fill_null('').str.join(chr(10)).item()}\n".encode()
    values = series.cast(pl.Float64).fill_nan(None).fill_null(np.inf).to_numpy()
    fraction, exponent = np.frexp(values)
    rounded = np.ldexp(np.rint(np.ldexp(fraction, _BITS)), exponent - _BITS)
    return bytes((rounded + 0.0).astype("<f8").tobytes())  # adding 0 turns -0 into 0
