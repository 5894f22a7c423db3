"""What a worker does: play one chunk, and hand back its Parquet files as bytes."""

import threading
import time
from contextlib import nullcontext
from dataclasses import dataclass, field

from simbalance.engine.native.unit import Problem
from simbalance.engine.play.chunk import Fault, play_chunk
from simbalance.engine.play.table import Sitting, Table
from simbalance.runs.spec.cells import Cell
from simbalance.runs.store.chunks import Chunk
from simbalance.runs.store.frames import Heading, parquet, tables_of

# Python strategies may seed `random`, which threads share; and they would not run faster anyway.
_ONE_AT_A_TIME = threading.Lock()


@dataclass(frozen=True)
class Task:
    chunk: Chunk
    cell: Cell
    heading: Heading
    may_draft: bool = False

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


def perform(
    task: Task, table: Table | None = None, playing: dict[Chunk, Sitting] | None = None
) -> Done:
    """While it plays, the sitting is in `playing`, where another thread can stop it."""
    on_worker = table is None
    table = table or task.cell.table(may_draft=task.may_draft)
    playing = {} if playing is None else playing
    chunk, first = task.chunk, task.cell.first_block
    with nullcontext() if table.compiled or not on_worker else _ONE_AT_A_TIME:
        sitting = playing[chunk] = Sitting(table, first + chunk.start, first + chunk.stop)
        began = time.perf_counter()
        try:
            standings = play_chunk(sitting)
            seconds = time.perf_counter() - began
            tables = tables_of(sitting, standings, task.heading, first)
        except Fault as fault:
            return Done(chunk, 0.0, fault=fault)
        finally:
            del playing[chunk]
    contents = {name: parquet(table) for name, table in tables.items()}
    return Done(chunk, seconds, contents, gave_up=sitting.gave_up)
