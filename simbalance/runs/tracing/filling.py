"""Filling a traced table: which games it lacks, playing those on threads, and storing them."""

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cache, partial
from types import TracebackType
from typing import Any, Self, TypeVar
from warnings import catch_warnings

import joblib
import numpy as np
from numpy.typing import NDArray

from simbalance.engine.play.chunk import Fault, Stopped
from simbalance.engine.play.table import Sitting, Table
from simbalance.errors import Interrupted, RunError
from simbalance.runs.loading.modules import shown
from simbalance.runs.notices import notice, progress_bar
from simbalance.runs.spec.cells import Cell
from simbalance.runs.store.chunks import Chunk, Run
from simbalance.runs.store.frames import Labels, headings, parquet, traced_table
from simbalance.runs.store.manifest import TraceRecord
from simbalance.runs.workers.runner import interruptibly

T = TypeVar("T")
_STEPS_IN_A_FILE = 100_000
_FEWEST_FILES = 16  # so that the workers can share slow games, and the progress bar moves
_SAMPLED_BLOCKS = 200


@dataclass(frozen=True)
class Rows:
    """The rows of a span of games: how many each game has, and the table's own columns."""

    counts: Sequence[int]
    columns: Mapping[str, NDArray[Any] | Labels]


def sitting_for(table: Table, cell: Cell, span: Chunk) -> tuple[Sitting, range]:
    """A sitting that holds a span of the cell's games, and their numbers in it."""
    size, first = table.seating.block_size, cell.first_block
    sitting = Sitting(table, first + span.start // size, first - (-span.stop // size))
    return sitting, range(span.start % size, span.start % size + span.stop - span.start)


class Filler:
    """Use it in a `with`, which puts an interruption or a full disk into words."""

    def __init__(self, run: Run, name: str, cells: Sequence[Cell], jobs: int | None) -> None:
        self.run, self.name, self.cells = run, name, cells
        self.games_played = [n * c.block_size for n, c in zip(run.blocks, run.cells, strict=True)]
        self.table = cache(lambda index: self.prepare(partial(cells[index].table, notify=notice)))
        self._threads: int = jobs or joblib.cpu_count()
        self._stop = threading.Event()

    def __enter__(self) -> Self:
        self.run.begun = True
        return self

    def __exit__(self, kind: object, error: BaseException | None, _: TracebackType | None) -> None:
        self._stop.set()
        again = "run the same command again, without --overwrite, to go on."
        if isinstance(error, KeyboardInterrupt):
            raise Interrupted(f"Interrupted. The games are kept: {again}") from None
        if isinstance(error, OSError):
            raise RunError(
                f"Cannot write to {self.run.folder} ({error.strerror or error}). The games are "
                f"kept: make room, and {again}"
            ) from error
        if isinstance(error, Fault):
            place = f"{shown(error.place)}: " if error.place else ""
            raise RunError(
                f"{place}{error.cause.rstrip('.')}.\nThat was while filling the table {self.name}. "
                "The games are kept. `simbalance verify` looks for such faults."
            ) from error.__cause__

    def prepare(self, work: Callable[[], T]) -> T:
        """For what may compile."""
        return interruptibly(work)

    def earlier(self, cell: int) -> TraceRecord | None:
        records = self.run.manifest.traces.get(self.name)
        return records[cell] if records else None

    def usual_steps(self, cell: int) -> float:
        """Roughly, in one of the cell's games."""
        blocks = min(self.run.blocks[cell], _SAMPLED_BLOCKS)
        lengths = self.run.read(cell, "games", 0, blocks, ["turns", "decisions"]).to_numpy()
        return float(lengths.max(axis=1).mean())

    def each(self, games: Iterable[int]) -> Iterator[int]:
        """For a worker's loop, which thus ends soon after Ctrl-C."""
        for game in games:
            if self._stop.is_set():
                raise Stopped
            yield game

    def require_same(self, span: Chunk, endings: Sequence[tuple[int, int]]) -> None:
        """Each game must have its stored count of decisions, and its stored set of winners."""
        record = self.run.cells[span.cell]
        blocks = span.start // record.block_size, -(-span.stop // record.block_size)
        games = self.run.read(span.cell, "games", *blocks, ["game_id", "decisions"]).to_numpy()
        shares = self.run.read(span.cell, "seats", *blocks, ["win_share"]).to_numpy()
        winners = (shares.reshape(-1, record.players) > 0) @ (1 << np.arange(record.players))
        stored = np.column_stack([games, winners])[span.start % record.block_size :][: len(endings)]
        unlike = stored[(stored[:, 1:] != np.array(endings)).any(axis=1)]
        if len(unlike):
            raise RunError(
                f"Game {unlike[0, 0]} went differently when it was played again, so the table "
                f"{self.name} cannot be filled. If the code has changed since the run, run it "
                "afresh with --overwrite. If not, a strategy does not repeat itself, and "
                "`simbalance verify` can tell why."
            )

    def play_aside(self, cell: int, games: int, work: Callable[[int, int], list[T]]) -> list[T]:
        """What `work` makes of so many games that are not stored, in their order."""
        spans = self._cut(Chunk(cell, 0, games), games)
        done = dict(self._perform(spans, lambda span: work(span.start, span.stop)))
        return [item for span in spans for item in done[span]]

    def fill(
        self, records: list[TraceRecord], games: Sequence[int], work: Callable[[Chunk], Rows]
    ) -> None:
        """Make the table hold just the first so many games of each cell."""
        run, name = self.run, self.name
        judges = [record.judge for record in records]
        still_valid = [record.judge for record in run.manifest.traces.get(name, [])] == judges
        for span in run.traced(name):
            if not still_valid or span.stop > games[span.cell]:
                run.drop_traced(name, span)
        run.manifest.traces[name] = records
        run.save_manifest()

        every_heading = headings(run.cells)

        def content(span: Chunk) -> bytes:
            rows, record = work(span), run.cells[span.cell]
            numbers = np.repeat(np.arange(span.start, span.stop), rows.counts)
            return parquet(traced_table(every_heading[span.cell], record, numbers, rows.columns))

        gaps = [gap for cell, count in enumerate(games) for gap in run.untraced(name, cell, count)]
        spans = [span for gap in gaps for span in self._cut(gap, sum(games))]
        for span, found in self._perform(spans, content):
            run.add_traced(name, span, found)
        for record, count in zip(records, games, strict=True):
            record.games = count
        run.save_manifest()

    def _cut(self, gap: Chunk, games_in_all: int) -> list[Chunk]:
        most = min(_STEPS_IN_A_FILE / self.usual_steps(gap.cell), games_in_all / _FEWEST_FILES)
        size = max(1, int(most))
        starts = range(gap.start, gap.stop, size)
        return [Chunk(gap.cell, start, min(start + size, gap.stop)) for start in starts]

    def _perform(
        self, spans: Sequence[Chunk], work: Callable[[Chunk], T]
    ) -> Iterator[tuple[Chunk, T]]:
        # Strategies in Python may seed `random`, which threads share.
        threads = self._threads if all(self.table(span.cell).compiled for span in spans) else 1
        # With n_jobs=1 joblib would play on this thread, which could then not be interrupted.
        results = joblib.Parallel(
            max(threads, 2),
            backend="threading",
            pre_dispatch=threads,
            batch_size=1,
            return_as="generator_unordered",
        )(joblib.delayed(lambda span: (span, work(span)))(span) for span in spans)
        games = sum(span.stop - span.start for span in spans)
        with catch_warnings(action="ignore"), closing(results), progress_bar(games) as advance:
            for span, result in results:
                yield span, result
                advance(span.stop - span.start)
