"""Cutting the missing blocks into chunks that suit the work. The rows never depend on the cuts."""

import math
from collections.abc import Iterator, Sequence

from simbalance.runs.store.chunks import Chunk
from simbalance.runs.store.manifest import CellRecord

SECONDS_FOR_A_CHUNK = 0.5
MOST_SEAT_ROWS = 400_000  # bounds a worker's memory
MOST_SEAT_ROWS_WITH_DETAIL = 20_000  # with checkpoints or offers, many rows for each
# A chunk of tallies takes no more memory for being long. It grows with the workers, so that the
# scheduler has to deal with as many in a second however large the cluster is.
_LEAST_SECONDS_FOR_TALLIES, _SECONDS_FOR_EACH_WORKER = 1.0, 0.03
_FASTEST_GROWTH = 64
_LEAST_SECONDS_TO_SPLIT = 0.05


class Chunker:
    """It starts with single blocks, and learns from each chunk how long a block takes."""

    def __init__(self, cells: Sequence[CellRecord]) -> None:
        self._cells = cells
        self._pace: dict[object, tuple[int, float]] = {}  # the blocks timed, and seconds for each

    def _kind(self, cell: int) -> object:
        """Cells that differ only in their rules are taken to be alike, until timed."""
        record = self._cells[cell]
        players = [(each.code, str(each.parameters)) for each in record.strategies]
        return record.game.code, record.block_size, *players

    def note(self, chunk: Chunk, seconds: float) -> None:
        blocks = chunk.stop - chunk.start
        for key in (chunk.cell, self._kind(chunk.cell)):
            most = max(blocks, self._pace.get(key, (0, 0.0))[0])
            self._pace[key] = (most, max(seconds, 1e-6) / blocks)

    def seconds_for(self, cell: int, blocks: int) -> float:
        return blocks * self._pace.get(cell, (0, 0.0))[1]

    def cut(self, gaps: Sequence[Chunk], workers: int, tallied: bool = False) -> Iterator[Chunk]:
        longest = max(_LEAST_SECONDS_FOR_TALLIES, _SECONDS_FOR_EACH_WORKER * workers)
        left = sum(gap.stop - gap.start for gap in gaps)
        for gap in gaps:
            start = gap.start
            while start < gap.stop:
                stop = min(
                    gap.stop, start + self._size(gap.cell, left / workers, longest * tallied)
                )
                yield Chunk(gap.cell, start, stop)
                left -= stop - start
                start = stop

    def _size(self, cell: int, fair_share: float, seconds_for_tallies: float) -> int:
        record = self._cells[cell]
        timed, seconds = self._pace.get(cell) or self._pace.get(self._kind(cell)) or (0, 1.0)
        detailed = record.checkpoints or record.lot_share is not None
        rows = MOST_SEAT_ROWS_WITH_DETAIL if detailed else MOST_SEAT_ROWS
        size = min(
            timed * _FASTEST_GROWTH,
            (seconds_for_tallies or SECONDS_FOR_A_CHUNK) / seconds,
            math.inf if seconds_for_tallies else rows // (record.block_size * record.players),
            # Towards the end, chunks shrink so that the workers finish together.
            max(fair_share, _LEAST_SECONDS_TO_SPLIT / seconds),
        )
        return max(1, math.ceil(size))
