"""Taking a results folder to write in, without harm to whatever is there."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from simbalance.errors import InputError
from simbalance.runs.notices import notice
from simbalance.runs.store.chunks import PARTIAL, TABLES, Run, own_files
from simbalance.runs.store.manifest import FOUND_IN_PLAY, MANIFEST, Manifest, read_manifest

_LOCK = ".lock"
_LEFTOVERS = {_LOCK, PARTIAL, ".DS_Store", "Thumbs.db", "desktop.ini"}
# A little more than the shipped games take.
_BYTES_FOR_EACH_VALUE = 0.5
_USUAL_COLUMNS = 20, 6


def default_folder(manifest: Manifest) -> Path:
    name = re.sub(r"[^\w-]+", "_", manifest.cells[0].game.name)[:60]
    return Path("runs", f"{name}-{manifest.hash[:8]}")


@contextmanager
def writing(folder: Path, manifest: Manifest, overwrite: bool) -> Iterator[Run]:
    """The run in `folder`, with whatever of it was played before. One process has it at a time."""
    lock = FileLock(folder / _LOCK)
    try:
        stored_manifest(folder, manifest, overwrite)
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire(timeout=0)
        run = _take_up(folder, manifest, overwrite)
    except Timeout:
        raise InputError(
            f"Another simbalance is writing to {folder}. Wait for it, or choose another --out."
        ) from None
    except OSError as error:
        lock.release()
        raise InputError(
            f"Cannot write to {folder} ({error.strerror}). Choose another folder with --out."
        ) from None
    except BaseException:
        lock.release()
        raise
    try:
        yield run
    finally:
        lock.release()


def stored_manifest(folder: Path, manifest: Manifest, overwrite: bool) -> Manifest | None:
    """What `folder` holds, if anything. It is refused if `manifest` may not be written there."""
    if not (folder / MANIFEST).exists():
        if folder.exists() and any(path.name not in _LEFTOVERS for path in folder.iterdir()):
            raise InputError(
                f"{folder} holds files that simbalance did not write. "
                "Choose a new or empty folder with --out."
            )
        return None
    stored = read_manifest(folder)
    if stored.hash != manifest.hash and not overwrite:
        raise InputError(
            f"{folder} holds another experiment ({_difference(stored, manifest)}). "
            "Choose another --out, or replace it with --overwrite."
        )
    return stored


def _difference(stored: Manifest, wanted: Manifest) -> str:
    if len(stored.cells) != len(wanted.cells):
        return "it has other cells"
    for old, new in zip(stored.cells, wanted.cells, strict=True):
        if old.game.code != new.game.code:
            return "another game, or the code has changed"
        for key in type(old).model_fields:
            if key not in ("game", *FOUND_IN_PLAY) and getattr(old, key) != getattr(new, key):
                return f"it differs in {key.replace('_', ' ')}"
    return "the code has changed"


def _take_up(folder: Path, manifest: Manifest, overwrite: bool) -> Run:
    stored = stored_manifest(folder, manifest, overwrite)
    run = Run(manifest, folder)
    if stored and not overwrite:
        run.earlier_command = stored.command
        for old, new in zip(stored.cells, manifest.cells, strict=True):
            new.blocks = old.blocks
        for path in run.find_chunks():
            path.unlink()
        lost = [run.missing(index, cell.blocks) for index, cell in enumerate(run.cells)]
        if any(lost):
            notice(f"Some files in {folder} are gone or damaged; their games will be played again.")
        elif games := sum(cell.blocks * cell.block_size for cell in run.cells):
            notice(f"{folder} holds {games:,} games already; --overwrite plays them afresh.")
    else:
        for _, path, _ in own_files(folder):
            path.unlink()
        for table in TABLES:
            if (folder / table).is_dir() and not any((folder / table).iterdir()):
                (folder / table).rmdir()
    run.save_manifest()
    return run


def require_room(run: Run, games: list[int]) -> None:
    """Refuse to start on games, so many for each cell, that the disk clearly cannot hold."""
    if run.folder is None:
        return
    needed = 0.0
    for cell, count in zip(run.cells, games, strict=True):
        values = _USUAL_COLUMNS[0] + len(cell.game.game_counters)
        values += cell.players * (_USUAL_COLUMNS[1] + len(cell.game.seat_counters))
        needed += count * values * _BYTES_FOR_EACH_VALUE
    free = shutil.disk_usage(run.folder).free
    if needed > free:
        raise InputError(
            f"These games need about {needed / 1e6:,.0f} MB, but {run.folder} has "
            f"{free / 1e6:,.0f} MB free. Play fewer, or choose another disk with --out."
        )
