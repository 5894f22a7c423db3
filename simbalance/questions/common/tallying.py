"""Tallying a long run while it is played, from the rows that are still in memory."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from typing import Any

import joblib
import polars as pl

from simbalance.questions.common.playing import play_enough
from simbalance.questions.common.rows import cell_rows
from simbalance.runs.store.chunks import WINDOWS, Chunk, Run
from simbalance.runs.workers.runner import Runner
from simbalance.stats.estimates import Measurement
from simbalance.stats.kept import window_file
from simbalance.stats.rows import WINDOW_GAMES, CellRows, TableName
from simbalance.stats.tally import Tally

Measure = Callable[[CellRows], Measurement]
ChunkTables = Mapping[Chunk, Mapping[str, Any]]

_MOST_IN_MEMORY = 2  # windows that wait with their rows. Any others are read back from the folder
_MOST_THREADS = 4


def play_tallying(measure: Measure, runner: Runner) -> Run:
    """`measure` says what the answer will ask of a cell."""
    pool = ThreadPoolExecutor(min(runner.experiment.jobs or joblib.cpu_count(), _MOST_THREADS))

    def play(blocks: Sequence[int]) -> Run:
        tallying = _Tallying(runner.run, blocks, measure, pool)
        return runner.play(blocks, tallying if tallying.is_needed else None)

    try:
        return play_enough(runner, play)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


class _Tallying:
    """The runner's `Onlooker`. A cell of one window is as quick to read as its tallies."""

    def __init__(
        self, run: Run, blocks: Sequence[int], measure: Measure, pool: ThreadPoolExecutor
    ) -> None:
        self._run, self._measure, self._pool = run, measure, pool
        self._cells: dict[int, CellRows] = {}
        self._lacking: dict[int, list[Chunk]] = {}
        if any(n * c.block_size > WINDOW_GAMES for n, c in zip(blocks, run.cells, strict=True)):
            self._find_lacking(blocks)
        self._blanks: dict[int, list[Tally]] = {}
        self._pieces: dict[Chunk, Mapping[str, Any]] = {}
        self._working: dict[Chunk, Future[bytes]] = {}
        self.is_needed = any(self._lacking.values())

    def _find_lacking(self, blocks: Sequence[int]) -> None:
        """The last window of a smaller `-n` than is stored must not replace a whole one."""
        run, kept = self._run, set(self._run.traced(WINDOWS))
        for index, cell in enumerate(cell_rows(run, in_memory=False)):
            cell = self._cells[index] = replace(cell, blocks=blocks[index])
            if cell.games > WINDOW_GAMES and cell.blocks >= run.cells[index].blocks:
                windows = [Chunk(index, *span) for span in cell.windows()]
                self._lacking[index] = [window for window in windows if window not in kept]
                for outgrown in {window for window in kept if window.cell == index} - {*windows}:
                    run.drop_traced(WINDOWS, outgrown)

    def see(self, chunk: Chunk, tables: Mapping[str, Any] | None) -> None:
        lacking = self._lacking.get(chunk.cell, [])
        if not (tables and lacking):
            return  # from a cluster, whose workers must be fed first
        self._pieces[chunk] = tables
        self._store(wait=False)
        # Chunks end nearly in order, so a window seldom waits long for those before it.
        while lacking and not self._run.missing(chunk.cell, lacking[0].stop):
            self._begin(lacking.pop(0))

    def finish(self) -> None:
        for lacking in self._lacking.values():
            while lacking:
                self._begin(lacking.pop(0))
        self._store(wait=True)

    def _begin(self, window: Chunk) -> None:
        cell = self._cells[window.cell]
        if window.cell not in self._blanks:
            tallies = self._measure(cell.part(0, 1)).tallies
            self._blanks[window.cell] = [tally.emptied() for tally in tallies]
        own = {c: tables for c, tables in self._pieces.items() if c.cell == window.cell}
        for chunk in own:
            if chunk.stop <= window.stop:
                del self._pieces[chunk]
        held = sum(max(0, min(c.stop, window.stop) - max(c.start, window.start)) for c in own)
        if held == window.stop - window.start and len(self._working) < _MOST_IN_MEMORY:
            cell = replace(cell, read=partial(_read, cell, own))
        span = window.start, window.stop
        self._working[window] = self._pool.submit(
            window_file, cell, self._blanks[window.cell], span
        )

    def _store(self, wait: bool) -> None:
        for window, work in list(self._working.items()):
            if wait or work.done():
                self._run.add_traced(WINDOWS, window, work.result())
                del self._working[window]


def _read(
    cell: CellRows,
    pieces: ChunkTables,
    table: TableName,
    start: int,
    stop: int,
    columns: Sequence[str] | None = None,
) -> pl.DataFrame:
    if columns is None:  # for the schema
        return cell.read(table, start, stop)
    rows = cell.rows_in_a_block(table)
    schema = {name: cell.schemas[table][name] for name in columns}
    parts = []
    for chunk in sorted(pieces):
        first, last = max(chunk.start, start), min(chunk.stop, stop)
        if first < last:
            part = pieces[chunk][table].slice((first - chunk.start) * rows, (last - first) * rows)
            parts.append(pl.DataFrame(part.select(list(schema))).cast(pl.Schema(schema)))
    return pl.concat(parts, rechunk=True)
