"""Games that are kept as tallies alone. Workers make the tallies, and reading merges them."""

import io
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from simbalance.errors import InputError
from simbalance.stats.metrics import Source
from simbalance.stats.rows import NEEDS_ROWS, TABLES, CellRows, TableName, frame_reader
from simbalance.stats.tally import Tally, read_windows

_SCHEMA: dict[str, Any] = {
    "name": pl.String,
    "numbers": pl.List(pl.Float64),
    "values": pl.List(pl.Float64),
    "counts": pl.List(pl.Int64),
}


def stored_name(cell: CellRows, source: Source) -> str:
    """With whatever else decides the source's values, so that no tally is taken for another."""
    game, parts = cell.game, [source.table, source.key]
    is_derived = any(name not in cell.schemas[source.table] for name in source.columns)
    if is_derived:
        parts.append(json.dumps(dict(game.derived), sort_keys=True))
    if is_derived or "minutes" in source.key or "seconds" in source.key:
        pace = game.seconds_per_turn, game.seconds_per_decision, game.setup_minutes
        parts += [*map(str, pace), "fitted" if game.fit else "declared"]
    return " | ".join(parts)


class Tallier:
    """Boils played rows down to a file of tallies like those given. It can be pickled."""

    def __init__(self, cell: CellRows, tallies: Iterable[Tally]) -> None:
        self._blank = {stored_name(cell, tally.source): tally.emptied() for tally in tallies}
        self._schemas = cell.schemas
        self._cell = replace(cell, read=_no_rows, rowless=None, kept=None)

    @property
    def names(self) -> set[str]:
        return set(self._blank)

    def __call__(self, pieces: Iterable[tuple[int, int, Mapping[str, Any]]]) -> bytes:
        """Each piece is its first block, the block after its last, and its Arrow tables."""
        tallies = {tally.source: tally.emptied() for tally in self._blank.values()}
        for start, stop, tables in pieces:
            games, seats = (pl.DataFrame(tables[name]).cast(self._schemas[name]) for name in TABLES)
            read = frame_reader(games, seats, self._cell.block_size)
            piece = replace(self._cell, blocks=stop - start, read=read)
            for source, window in read_windows(piece, tallies, [(0, stop - start)]):
                window.start = start
                tallies[source].add(window)
        return tallies_file({name: tallies[blank.source] for name, blank in self._blank.items()})


def tallies_file(tallies: Mapping[str, Tally]) -> bytes:
    rows, file = [(name, *tally.as_lists()) for name, tally in tallies.items()], io.BytesIO()
    pl.DataFrame(rows, _SCHEMA, orient="row").write_parquet(file, statistics=False)
    return file.getvalue()


def lists_in(file: Path | bytes) -> dict[str, list[Any]]:
    """What `Tally.from_lists` takes, by name."""
    return {name: lists for name, *lists in pl.read_parquet(file, glob=False).rows()}


def _no_rows(
    table: TableName, start: int, stop: int, columns: Sequence[str] | None = None, /
) -> pl.DataFrame:
    raise InputError(NEEDS_ROWS)


@dataclass(frozen=True, eq=False)
class StoredTallies:
    """A cell's games past the first `kept` blocks. `id_step` lies between two games' ids."""

    kept: int
    id_step: int
    files: Sequence[Path | bytes]

    @cached_property
    def _parts(self) -> dict[str, list[Sequence[Any]]]:
        """Only those that every file has."""
        parts: dict[str, list[Sequence[Any]]] = {}
        for file in self.files:
            for name, lists in lists_in(file).items():
                parts.setdefault(name, []).append(lists)
        return {name: found for name, found in parts.items() if len(found) == len(self.files)}

    def has(self, names: Iterable[str]) -> bool:
        return not self.files or all(name in self._parts for name in names)

    def add_to(self, tally: Tally, cell: CellRows) -> None:
        parts = self._parts.get(stored_name(cell, tally.source), [])
        stored = [Tally.from_lists(tally.source, *part) for part in parts]
        if not stored or not all(stored_tally.covers(tally) for stored_tally in stored):
            raise InputError(f'"{tally.source.key}" was not tallied in that way. {NEEDS_ROWS}')
        for stored_tally in stored:
            tally.merge(stored_tally)
