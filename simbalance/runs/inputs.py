"""The files that a command reads, noted so that `--watch` can tell when one is saved."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FrameType
from typing import Any

from simbalance.engine.libraries import PACKAGE

Stamp = tuple[int, int, int] | None
"""A file's time, size and inode, as many editors save by renaming. None if it is not there."""


class Outdated(BaseException):
    """A file was saved while its games were played. It is no fault, so nothing may catch it."""


class Inputs:
    """Files stay among them once read, since a broken save keeps the others from being reached."""

    def __init__(self) -> None:
        self.stamps: dict[Path, Stamp] = {}
        self._read: set[Path] = set()

    def note(self, path: Path) -> None:
        path = path.absolute()
        if path not in self._read and not path.is_relative_to(PACKAGE):
            self._read.add(path)
            self.stamps[path] = stamp(path)

    def saved(self) -> dict[Path, Stamp]:
        """Those that are not as they were read, as they are now."""
        known = list(self.stamps.items())
        return {path: now for path, then in known if (now := stamp(path)) != then}

    @contextmanager
    def noting(self) -> Iterator[None]:
        """One reading of the files, from the start."""
        self._read.clear()
        self.stamps = {path: stamp(path) for path in self.stamps}
        if not _HOOKED:
            sys.addaudithook(_audit)  # for good: Python cannot remove one
            _HOOKED.append(True)
        _NOTING.append(self)
        try:
            yield
        finally:
            _NOTING.remove(self)

    def note_if_own(self, path: Path, caller: FrameType | None) -> None:
        """A file that the user's own code opens, if it lies with that code."""
        while caller and not caller.f_code.co_filename.startswith("<frozen importlib"):
            code = Path(caller.f_code.co_filename)
            if code in self._read:
                if path.is_relative_to(code.parent) or path.is_relative_to(Path.cwd()):
                    self.note(path)
                return
            caller = caller.f_back


_NOTING: list[Inputs] = []
_HOOKED: list[bool] = []


def stamp(path: Path) -> Stamp:
    try:
        found = path.stat()
    except (OSError, ValueError):
        return None
    return found.st_mtime_ns, found.st_size, found.st_ino


def note_input(path: Path) -> None:
    """Call it before reading, so that a save in between is not missed. The file need not exist."""
    for inputs in _NOTING:
        inputs.note(path)


def stop_if_outdated() -> None:
    if any(inputs.saved() for inputs in _NOTING):
        raise Outdated


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open" and _NOTING:
        name, mode, _ = arguments
        if isinstance(name, str | Path) and mode == "r" and _is_data(Path(name)):
            _NOTING[-1].note_if_own(Path(name).absolute(), sys._getframe(1))


def _is_data(path: Path) -> bool:
    return path.suffix not in (".py", ".pyc") and "site-packages" not in path.parts
