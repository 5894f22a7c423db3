"""Changing what a results folder holds, in a way that can be taken back."""

import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from simbalance.runs.store.chunks import EVERY_TABLE, PARTIAL, own_files
from simbalance.runs.store.manifest import MANIFEST

ASIDE = ".replaced"


class Replacement:
    """The folder as a command found it. What the command replaces waits in `ASIDE`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder.resolve()
        manifest = self._folder / MANIFEST
        self._manifest = manifest.read_bytes() if manifest.exists() else None
        self._moved: list[Path] = []
        self._replaces = False

    @property
    def holds_files(self) -> bool:
        return bool(self._moved)

    def set_aside(self, files: Iterable[Path]) -> None:
        """`files` are given from the results folder on. They include all its rows."""
        for file in files:
            _move(self._folder / file, self._folder / ASIDE / file)
            self._moved.append(file)
        self._replaces = True

    def undo(self) -> None:
        """At no step does the folder hold one run's manifest with another's rows."""
        if self._replaces:
            for _, path, _ in own_files(self._folder):
                path.unlink()
        if self._manifest is None:
            (self._folder / MANIFEST).unlink(missing_ok=True)
        else:
            (self._folder / PARTIAL).write_bytes(self._manifest)
            (self._folder / PARTIAL).replace(self._folder / MANIFEST)
        for file in self._moved:
            _move(self._folder / ASIDE / file, self._folder / file)
        self.settle()

    def settle(self) -> None:
        """Drop what was set aside, by this command or by one that was killed."""
        shutil.rmtree(self._folder / ASIDE, ignore_errors=True)
        emptied = {
            *map(Path, EVERY_TABLE),
            *(up for file in self._moved for up in file.parents[:-1]),
        }
        for inner in sorted(emptied, reverse=True):  # the deepest first
            with suppress(OSError):  # only an empty folder goes
                (self._folder / inner).rmdir()
        self._moved = []


def bytes_set_aside(folder: Path) -> int:
    return sum(path.stat().st_size for path in (folder / ASIDE).rglob("*") if path.is_file())


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(source, target)
