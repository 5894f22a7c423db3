"""Taking a results folder to write in, without harm to whatever is there."""

import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from simbalance.errors import InputError
from simbalance.runs.notices import notice
from simbalance.runs.store.chunks import PARTIAL, TABLES, TRACED, Run, load_run, own_files
from simbalance.runs.store.manifest import (
    FOUND_IN_PLAY,
    MANIFEST,
    DamagedManifest,
    Manifest,
    read_manifest,
)
from simbalance.runs.store.replacing import ASIDE, Replacement, bytes_set_aside

_LOCK = ".lock"
_LEFTOVERS = {_LOCK, PARTIAL, ASIDE, ".DS_Store", "Thumbs.db", "desktop.ini"}
# A little more than the shipped games take.
_BYTES_FOR_EACH_VALUE = 0.5
_USUAL_COLUMNS = 20, 6
_SIGNED = b'"written_by": "simbalance"'

# Lists the files in a results folder that were made from its rows, and go when those do.
DerivedFiles = Callable[[Path], list[Path]]


def default_folder(manifest: Manifest) -> Path:
    name = re.sub(r"[^\w-]+", "_", manifest.cells[0].game.name)[:60]
    return Path("runs", f"{name}-{manifest.hash[:8]}")


@contextmanager
def writing(
    folder: Path, manifest: Manifest, overwrite: bool, derived: DerivedFiles | None = None
) -> Iterator[Run]:
    """The run in `folder`, with whatever of it was played before. One process has it at a time.

    If the command is refused, or fails before play begins, the folder is put back as it was.
    """
    with ExitStack() as stack:
        with _as_bad_input(folder):
            stored_manifest(folder, manifest, overwrite)
            folder.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(folder / _LOCK).acquire(timeout=0))
            stored = stored_manifest(folder, manifest, overwrite)
            replacement = Replacement(folder)
        run = Run(manifest, folder)
        try:
            with _as_bad_input(folder):
                if stored and not overwrite:
                    _resume(run, folder, stored)
                else:
                    files = [path for _, path, _ in own_files(folder)]
                    files += derived(folder) if derived else []
                    replacement.set_aside(path.relative_to(folder) for path in files)
                run.save_manifest()
            yield run
        except BaseException as error:
            refused = isinstance(error, InputError) and replacement.holds_files
            if refused or not run.begun:
                with suppress(OSError):  # the first error says more
                    replacement.undo()
            else:
                replacement.settle()
            raise
        replacement.settle()


@contextmanager
def adding_to(folder: Path) -> Iterator[Run]:
    """A stored run, to be given a traced table."""
    read_manifest(folder)  # refuses any other folder before a lock is put there
    with ExitStack() as stack:
        with _as_bad_input(folder):
            stack.enter_context(FileLock(folder / _LOCK).acquire(timeout=0))
            run = load_run(folder)
            for path in run.unusable:
                if path.parent.name in TRACED:
                    path.unlink()
        yield run


@contextmanager
def _as_bad_input(folder: Path) -> Iterator[None]:
    try:
        yield
    except Timeout:
        raise InputError(
            f"Another simbalance is writing to {folder}. Wait for it, or choose another --out."
        ) from None
    except OSError as error:
        raise InputError(
            f"Cannot write to {folder} ({error.strerror}). Choose another folder with --out."
        ) from None


def stored_manifest(folder: Path, manifest: Manifest, overwrite: bool) -> Manifest | None:
    """What `folder` holds, if anything. It is refused if `manifest` may not be written there."""
    if not (folder / MANIFEST).exists():
        if any(own_files(folder)):
            if not overwrite:
                raise InputError(
                    f"{folder} holds games, but has lost its {MANIFEST}. "
                    "Choose another --out, or replace them with --overwrite."
                )
        elif folder.exists() and not all(map(_is_leftover, folder.iterdir())):
            raise InputError(
                f"{folder} holds files that simbalance did not write. "
                "Choose a new or empty folder with --out."
            )
        return None
    try:
        stored = read_manifest(folder)
    except DamagedManifest:
        if overwrite and (any(own_files(folder)) or _SIGNED in (folder / MANIFEST).read_bytes()):
            return None
        raise
    if stored.hash != manifest.hash and not overwrite:
        raise InputError(
            f"{folder} holds another experiment ({_difference(stored, manifest)}). "
            "Choose another --out, or replace it with --overwrite."
        )
    return stored


def _is_leftover(path: Path) -> bool:
    if path.name in TABLES and path.is_dir():
        return not any(path.iterdir())
    return path.name in _LEFTOVERS


def _difference(stored: Manifest, wanted: Manifest) -> str:
    if len(stored.cells) != len(wanted.cells):
        return "it has other cells"
    if (stored.tallied is None) != (wanted.tallied is None):
        return "it differs in --no-rows"
    for old, new in zip(stored.cells, wanted.cells, strict=True):
        if old.game.code != new.game.code:
            return "another game, or the code has changed"
        for key in type(old).model_fields:
            if key not in ("game", *FOUND_IN_PLAY) and getattr(old, key) != getattr(new, key):
                return f"it differs in {key.replace('_', ' ')}"
    return "the code has changed"


def _resume(run: Run, folder: Path, stored: Manifest) -> None:
    run.earlier_command, run.manifest.traces = stored.command, stored.traces
    run.earlier_details, run.manifest.tallied = stored.details, stored.tallied
    for old, new in zip(stored.cells, run.cells, strict=True):
        new.blocks = old.blocks
    for path in run.find_chunks():
        path.unlink()
    if not run.is_whole:
        notice(f"Some files in {folder} are gone or damaged; their games will be played again.")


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
        cure = "Play fewer, or choose another disk with --out."
        if needed <= free + bytes_set_aside(run.folder):
            cure = "The old games are kept until the new are played: delete the folder first."
        raise InputError(
            f"These games need about {needed / 1e6:,.0f} MB, but {run.folder} has "
            f"{free / 1e6:,.0f} MB free. {cure}"
        )
