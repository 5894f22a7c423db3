"""What a worker does: play one chunk, and hand back its Parquet files as bytes."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import Any

from simbalance.engine.native.unit import Problem
from simbalance.engine.play.chunk import Fault, Stopped, play_chunk
from simbalance.engine.play.table import Sitting, Table
from simbalance.runs.spec.cells import Cell
from simbalance.runs.store.chunks import TALLIES, Chunk
from simbalance.runs.store.frames import Heading, parquet, tables_of
from simbalance.runs.workers.chunking import MOST_SEAT_ROWS

# Python strategies may seed `random`, which threads share; and they would not run faster anyway.
_ONE_AT_A_TIME = threading.Lock()

Piece = tuple[int, int, Mapping[str, Any]]
"""A first block, the block after the last, and their Arrow tables."""
Tallier = Callable[[Iterable[Piece]], bytes]


@dataclass(frozen=True)
class Task:
    chunk: Chunk
    cell: Cell
    heading: Heading
    may_draft: bool = False
    tallier: Tallier | None = None
    """If given, it makes the only file that is kept."""
    shows_tables: bool = False

    def game_id(self, block: int, seating: int) -> int:
        number = (block - self.cell.first_block) * self.cell.seating.block_size + seating
        return number * self.heading.cells + self.heading.index


@dataclass(frozen=True)
class Done:
    chunk: Chunk
    seconds: float
    contents: dict[str, bytes] = field(default_factory=dict)
    fault: Fault | None = None
    gave_up: Problem | None = None
    tables: Mapping[str, Any] | None = None
    """The Arrow tables themselves, if they were asked for and need not travel."""


def perform(
    task: Task, table: Table | None = None, playing: dict[Chunk, Sitting] | None = None
) -> Done:
    """While it plays, the sitting is in `playing`, where another thread can stop it."""
    on_worker = table is None
    table = table or task.cell.table(may_draft=task.may_draft)
    playing = {} if playing is None else playing
    work, tables = _Work(task, table, playing), None
    with nullcontext() if table.compiled or not on_worker else _ONE_AT_A_TIME:
        try:
            if task.tallier:
                contents = {TALLIES: task.tallier(work.pieces())}
            else:
                tables = work.play(task.chunk)
                contents = {name: parquet(rows) for name, rows in tables.items()}
        except Fault as fault:
            return Done(task.chunk, 0.0, fault=fault)
        finally:
            work.leave()
    shown = tables if task.shows_tables and not on_worker else None
    return Done(task.chunk, work.seconds, contents, gave_up=work.gave_up, tables=shown)


class _Work:
    """A task under way. Its latest sitting stays in `playing` until the next takes its place."""

    def __init__(self, task: Task, table: Table, playing: dict[Chunk, Sitting]) -> None:
        self._task, self._table, self._playing = task, table, playing
        self._latest: Chunk | None = None
        self.seconds = 0.0
        self.gave_up: Problem | None = None

    def play(self, chunk: Chunk) -> dict[str, Any]:
        if self._latest and self._playing[self._latest].job.stop:
            raise Stopped
        first = self._task.cell.first_block
        sitting = self._playing[chunk] = Sitting(
            self._table, first + chunk.start, first + chunk.stop
        )
        self.leave()
        self._latest = chunk
        began = time.perf_counter()
        standings = play_chunk(sitting)
        self.seconds += time.perf_counter() - began
        self.gave_up = self.gave_up or sitting.gave_up
        return tables_of(sitting, standings, self._task.heading, first)

    def pieces(self) -> Iterator[Piece]:
        """The whole chunk, in pieces that bound the memory."""
        whole, table = self._task.chunk, self._table
        size = max(1, MOST_SEAT_ROWS // 4 // (table.seating.block_size * table.players))
        for start in range(whole.start, whole.stop, size):
            stop = min(start + size, whole.stop)
            yield start, stop, self.play(Chunk(whole.cell, start, stop))

    def leave(self) -> None:
        if self._latest:
            del self._playing[self._latest]
