"""Where a run's rows are kept: a results folder, or memory."""

import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from simbalance.errors import InputError, suggest
from simbalance.runs.notices import notice
from simbalance.runs.store.manifest import MANIFEST, CellRecord, Manifest, read_manifest

if TYPE_CHECKING:
    import polars as pl

K = TypeVar("K")
TABLES = ("games", "seats", "checkpoints", "offers")
# These are filled by playing stored games again. Their chunks count games, not blocks.
TRACED = ("moves", "openings")
EVERY_TABLE = (*TABLES, *TRACED)
# With --no-rows, these stand for the blocks past a cell's sample.
TALLIES = "tallies"
# These repeat what a long run's rows say, so the run is whole without them.
WINDOWS = "window-tallies"
_APART = (*TRACED, TALLIES, WINDOWS)
_CURES = {"checkpoints": "Run with --checkpoints.", "moves": "Run with --moves N."}
_CURES |= {"offers": "`cards` keeps it.", "openings": "`openings` keeps it."}
_CURES |= dict.fromkeys(
    ("course", "calibration", "stakes"), "It takes --moves N and a trained player."
)
PARTIAL = ".partial"
# The cell, its blocks from and up to, and the CRC-32 of the file. Names sort in game order.
_NAME = re.compile(r"cell(\d+)-(\d+)-(\d+)-([0-9a-f]{8})\.parquet")


@dataclass(frozen=True, order=True)
class Chunk:
    """Blocks `start` up to `stop` of a cell, counted from the cell's first."""

    cell: int
    start: int
    stop: int


class Run:
    """A manifest and its rows. `blocks` says how many of each cell's are to be read."""

    def __init__(self, manifest: Manifest, folder: Path | None = None) -> None:
        self.manifest, self.folder = manifest, folder
        self.blocks = [cell.blocks for cell in manifest.cells]
        self.tallied = list(manifest.tallied or [0] * len(self.blocks))
        """The blocks of each cell that are to be read, if some of them have only tallies."""
        # What played the games that were stored before; it stays until more are asked for.
        self.earlier_command: str | None = None
        self.earlier_details: dict[str, Any] = {}
        self.found_in_play: tuple[str, ...] = ()
        """The details that belong with the games, and so stay as that command does."""
        self.begun = False  # whether any workers have been set to play it
        kept = {
            "checkpoints": any(cell.checkpoints for cell in manifest.cells),
            "offers": any(cell.lot_share is not None for cell in manifest.cells),
        }
        self.tables = tuple(table for table in TABLES if kept.get(table, True))
        self.unusable: list[Path] = []  # files of ours that `load_run` passed over
        self._chunks: dict[int, dict[Chunk, Mapping[str, Path | bytes]]] = defaultdict(dict)
        self._traced: dict[str, dict[Chunk, Path | bytes]] = {table: {} for table in _APART}
        self._root = folder.resolve() if folder else None

    @property
    def cells(self) -> list[CellRecord]:
        return self.manifest.cells

    @property
    def is_whole(self) -> bool:
        """Whether it has all the games that its manifest counts."""
        return not any(self.missing(index, cell.blocks) for index, cell in enumerate(self.cells))

    def add(self, chunk: Chunk, contents: Mapping[str, bytes]) -> None:
        """Each file appears whole or not at all, and `games` appears last."""
        if TALLIES in contents:
            self.add_traced(TALLIES, chunk, contents[TALLIES])
            return
        files: dict[str, Path | bytes] = dict(contents)
        for table in reversed(self.tables) if self._root else ():
            files[table] = self._write_chunk(table, chunk, contents[table])
        self._chunks[chunk.cell][chunk] = files

    def _write_chunk(self, table: str, chunk: Chunk, content: bytes) -> Path:
        span = f"cell{chunk.cell:04}-{chunk.start:011}-{chunk.stop:011}"
        return self._write(Path(table, f"{span}-{zlib.crc32(content):08x}.parquet"), content)

    @property
    def readable(self) -> list[str]:
        """The tables that play gives, and those traced tables that are whole."""
        return [*self.tables, *filter(self._is_whole, TRACED)]

    def _is_whole(self, table: str) -> bool:
        records = list(enumerate(self.manifest.traces.get(table, [])))
        gaps = (self.untraced(table, cell, record.games) for cell, record in records)
        return any(record.games for _, record in records) and not any(gaps)

    def traced(self, table: str) -> list[Chunk]:
        return sorted(self._traced[table])

    def untraced(self, table: str, cell: int, games: int) -> list[Chunk]:
        return _gaps((chunk for chunk in self._traced[table] if chunk.cell == cell), cell, games)

    def add_traced(self, table: str, chunk: Chunk, content: bytes) -> None:
        kept = self._write_chunk(table, chunk, content) if self._root else content
        self._traced[table][chunk] = kept

    def tallies(self, cell: int) -> list[Path | bytes]:
        found = self._traced[TALLIES]
        return [found[chunk] for chunk in sorted(found) if chunk.cell == cell]

    def window_tallies(self, cell: int) -> dict[tuple[int, int], Path | bytes]:
        found = self._traced[WINDOWS].items()
        return {(chunk.start, chunk.stop): file for chunk, file in found if chunk.cell == cell}

    def untallied(self, cell: int, blocks: int) -> list[Chunk]:
        """The gaps between the cell's rows and that many blocks."""
        tallied = [chunk for chunk in self._traced[TALLIES] if chunk.cell == cell]
        return _gaps([Chunk(cell, 0, self.cells[cell].blocks), *tallied], cell, blocks)

    def drop_traced(self, table: str, chunk: Chunk) -> None:
        if isinstance(file := self._traced[table].pop(chunk), Path):
            file.unlink(missing_ok=True)

    def traced_pieces(self, table: str, cell: int) -> Iterator["pl.LazyFrame"]:
        """A cell's rows of a traced table, some whole games at a time."""
        import polars as pl

        record = self.cells[cell]
        for chunk in self.traced(table):
            if chunk.cell == cell and chunk.start < self.blocks[cell] * record.block_size:
                source = self._traced[table][chunk]
                rows = pl.scan_parquet(source, glob=False, hive_partitioning=False)
                yield rows.filter(pl.col("block") < record.first_block + self.blocks[cell])

    def keep_in_memory(self) -> None:
        """So that its rows can still be read when the folder has been replaced."""
        self._traced[WINDOWS] = _contents(self._traced[WINDOWS])
        for chunks in self._chunks.values():
            for chunk, files in chunks.items():
                chunks[chunk] = _contents(files)

    def save_manifest(self) -> None:
        """The stored command is one that gives all the stored games, not only the first few."""
        manifest = self.manifest
        is_shorter = self.blocks != [cell.blocks for cell in self.cells]
        if self.earlier_command is not None and is_shorter:
            kept = {k: v for k, v in self.earlier_details.items() if k in self.found_in_play}
            earlier = {"command": self.earlier_command, "details": manifest.details | kept}
            manifest = manifest.model_copy(update=earlier)
        if self._root:
            self._write(Path(MANIFEST), manifest.model_dump_json(indent=1).encode())

    def _write(self, name: Path, content: bytes) -> Path:
        assert self._root
        path, partial = self._root / name, self._root / PARTIAL
        path.parent.mkdir(exist_ok=True)
        try:
            partial.write_bytes(content)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
        return path

    def find_chunks(self) -> list[Path]:
        """Take up the folder's sound chunks. Returns our other files: damaged, or orphaned."""
        assert self._root
        found: dict[Chunk, dict[str, Path]] = defaultdict(dict)
        unusable = []
        for table, path, name in own_files(self._root):
            chunk = Chunk(int(name[1]), int(name[2]), int(name[3]))
            sound = f"{zlib.crc32(path.read_bytes()):08x}" == name[4]
            if table in _APART:
                last = next(reversed(self._traced[table]), Chunk(0, 0, 0))
                if sound and (chunk.cell, chunk.start) >= (last.cell, last.stop):
                    self._traced[table][chunk] = path
                else:
                    unusable.append(path)
            elif sound and table not in found[chunk]:
                found[chunk][table] = path
            else:
                unusable.append(path)
        reached: dict[int, int] = defaultdict(int)
        for chunk, files in sorted(found.items()):
            if set(files) == set(self.tables) and chunk.start >= reached[chunk.cell]:
                self._chunks[chunk.cell][chunk] = files
                reached[chunk.cell] = chunk.stop
            else:
                unusable += files.values()
        return unusable

    def missing(self, cell: int, blocks: int) -> list[Chunk]:
        """The gaps among a cell's first `blocks`."""
        return _gaps(self._chunks[cell], cell, blocks)

    def _overlapping(self, cell: int, start: int, stop: int) -> list[Chunk]:
        chunks = list(self._chunks[cell])  # another thread may be adding one
        return sorted(each for each in chunks if each.start < stop and each.stop > start)

    def read(
        self, cell: int, table: str, start: int, stop: int, columns: Sequence[str] | None = None
    ) -> "pl.DataFrame":
        """The `games` or `seats` rows of a cell's blocks `start` up to `stop`, in game order."""
        import polars as pl

        record = self.cells[cell]
        rows = record.block_size * (record.players if table == "seats" else 1)
        chunks = self._overlapping(cell, start, max(stop, start + 1))
        frame = pl.scan_parquet(self._sources(chunks, table), glob=False, hive_partitioning=False)
        frame = frame.slice((start - chunks[0].start) * rows, (stop - start) * rows)
        wanted = pl.all() if columns is None else pl.selectors.by_name(*columns)
        found = frame.select(wanted).collect()
        assert found.height == (stop - start) * rows or not found.width, "rows are missing"
        return found

    def pieces(self, cell: int, table: str, most_blocks: int) -> Iterator["pl.DataFrame"]:
        """A cell's rows of any table, so many blocks at a time, wherever the chunks were cut."""
        import polars as pl

        first = self.cells[cell].first_block
        for start in range(0, self.blocks[cell], most_blocks):
            stop = min(start + most_blocks, self.blocks[cell])
            sources = self._sources(self._overlapping(cell, start, stop), table)
            rows = pl.scan_parquet(sources, glob=False, hive_partitioning=False)
            within = pl.col("block").is_between(first + start, first + stop, closed="left")
            yield rows.filter(within).drop("variant", "players", "lineup").collect()

    def scan(self, table: str) -> "pl.LazyFrame":
        """All the rows of a table, cell after cell."""
        import polars as pl

        if table in TRACED and table in self.readable:
            cells = range(len(self.cells))
            return pl.concat(piece for cell in cells for piece in self.traced_pieces(table, cell))
        if table not in self.tables:
            cure = _CURES.get(table) or suggest(table, self.readable)
            raise InputError(f'There is no table "{table}". {cure}')
        frames, whole = [], []
        for cell, blocks in enumerate(self.blocks):
            chunks = self._overlapping(cell, 0, blocks)
            whole += [each for each in chunks if each.stop <= blocks]
            cut = [each for each in chunks if each.stop > blocks]
            if cut or cell == len(self.blocks) - 1:
                end = pl.col("block") < self.cells[cell].first_block + blocks
                for part, keep in ((whole, pl.lit(True)), (cut, end)):
                    if sources := self._sources(part, table):
                        scanned = pl.scan_parquet(sources, glob=False, hive_partitioning=False)
                        frames.append(scanned.filter(keep))
                whole = []
        return pl.concat(frames)

    def _sources(self, chunks: Sequence[Chunk], table: str) -> list[Path]:
        return [self._chunks[chunk.cell][chunk][table] for chunk in chunks]  # type: ignore[misc]


def _contents(files: Mapping[K, Path | bytes]) -> dict[K, Path | bytes]:
    return {key: f.read_bytes() if isinstance(f, Path) else f for key, f in files.items()}


def _gaps(chunks: Iterable[Chunk], cell: int, stop: int) -> list[Chunk]:
    gaps, reached = [], 0
    for chunk in [*sorted(chunks), Chunk(cell, stop, stop)]:
        if reached < min(chunk.start, stop):
            gaps.append(Chunk(cell, reached, min(chunk.start, stop)))
        reached = max(reached, chunk.stop)
    return gaps


def own_files(folder: Path) -> Iterator[tuple[str, Path, re.Match[str]]]:
    """The chunk files that simbalance wrote, each with its table and its parsed name."""
    for table in (*TABLES, *_APART):
        for path in sorted((folder / table).glob("*.parquet")):
            if name := _NAME.fullmatch(path.name):
                yield table, path, name


def load_run(folder: Path) -> Run:
    """A stored run, to read. It changes nothing in the folder, and runs none of its code."""
    run = Run(read_manifest(folder), folder)
    run.unusable = run.find_chunks()
    again = f"Run its command again: {run.manifest.command or 'it plays only what is missing'}"
    for index, cell in enumerate(run.cells):
        if gaps := run.missing(index, cell.blocks) + run.untallied(index, run.tallied[index]):
            lost = sum(gap.stop - gap.start for gap in gaps) * cell.block_size
            raise InputError(f"{folder} lacks {lost:,} games: files are gone or damaged. {again}")
    if any(run.tallies(cell) and not blocks for cell, blocks in enumerate(run.tallied)):
        notice(f"The run in {folder} did not finish; this is only its sample of games. {again}")
    for table in sorted({*run.manifest.traces} & {*TRACED} - {*run.readable}):
        notice(f"The table {table} of {folder} is unfinished or damaged, and is left out. {again}")
    if not any(run.blocks):
        run.blocks = [run.missing(index, 2**62)[0].start for index in range(len(run.cells))]
        if not all(run.blocks):
            raise InputError(f"The run in {folder} stopped before every cell had games. {again}")
        notice(f"The run in {folder} did not finish; these are its games so far. {again}")
    return run
