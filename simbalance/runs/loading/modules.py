"""Running a game's or a strategy's file, with the files beside it that it imports.

Python's own import would keep the first version of a helper for good, and can take a stale
`.pyc` for a file that was saved twice within a second. Here every load reads the source afresh.
"""

import itertools
import sys
import threading
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

from simbalance.engine.libraries import is_library_file
from simbalance.engine.sources import remember
from simbalance.errors import InputError
from simbalance.runs.inputs import note_input
from simbalance.runs.text import read_text

_LOCK = threading.RLock()
_NUMBERS = itertools.count()
_ENTRY = "_entry_"


@dataclass
class Source:
    """A file and the folders that it may import from. Once loaded, it can travel to a worker."""

    path: Path
    folders: tuple[Path, ...] = ()
    texts: dict[Path, str] = field(default_factory=dict)
    sealed: bool = False  # whether `texts` is complete, so that the disk is not read

    def exists(self, path: Path) -> bool:
        if self.sealed:
            return path in self.texts
        note_input(path)  # a helper may be imported before it is written
        return path.is_file()

    def holds_code(self, folder: Path) -> bool:
        if self.sealed:
            return any(folder in path.parents for path in self.texts)
        return any(folder.glob("*.py"))

    def read(self, path: Path) -> str:
        if not self.sealed:
            self.texts[path] = read_text(path)
        return self.texts[path]

    def __reduce__(self) -> tuple[Any, ...]:
        """Paths travel as text, since Linux cannot make a Windows path, nor the other way round."""
        folders = [folder.as_posix() for folder in self.folders]
        texts = {path.as_posix(): text for path, text in self.texts.items()}
        return _arrived, (self.path.as_posix(), folders, texts, self.sealed)


def _arrived(path: str, folders: list[str], texts: dict[str, str], sealed: bool) -> Source:
    by_path = {Path(name): text for name, text in texts.items()}
    return Source(Path(path), tuple(map(Path, folders)), by_path, sealed)


class _Importer(MetaPathFinder, Loader):
    def __init__(self, source: Source) -> None:
        self.source = source
        self.package = f"simbalance_file_{next(_NUMBERS)}"
        self.folders = (source.path.parent, *source.folders)
        self._prefixes = tuple(map(str, self.folders))
        self.served = {self.package}

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        top, last = name.partition(".")[0], name.rpartition(".")[2]
        if name == self.package:
            return self._spec(name, None, self.folders[0])
        if name == f"{self.package}.{_ENTRY}":
            return self._spec(name, self.source.path, None)
        if top in sys.stdlib_module_names or top == "simbalance":
            return None
        if path is not None and top not in self.served:
            return None
        for folder in self.folders if path is None else map(Path, path):
            if self.source.exists(file := folder / last / "__init__.py"):
                return self._spec(name, file, file.parent)
            if self.source.exists(file := folder / f"{last}.py"):
                return self._spec(name, file, None)
            if self.source.holds_code(folder / last):
                installed = path is None and PathFinder.find_spec(name)
                if not (installed and installed.origin):
                    return self._spec(name, None, folder / last)
        return None

    def would_serve(self, name: str, file: str) -> bool:
        """Whether a module that Python has imported already is one of the files beside ours."""
        parts = name.split(".")
        if parts[0] in ("__main__", "simbalance") or not file.startswith(self._prefixes):
            return False
        places = (folder.joinpath(*parts) for folder in self.folders)
        own = any(Path(file) in (at.with_suffix(".py"), at / "__init__.py") for at in places)
        return own and not is_library_file(file)

    def _spec(self, name: str, file: Path | None, folder: Path | None) -> ModuleSpec:
        self.served.add(name)
        spec = ModuleSpec(name, self, origin=str(file) if file else None)
        spec.has_location = file is not None
        spec.submodule_search_locations = [str(folder)] if folder else None
        return spec

    def exec_module(self, module: ModuleType) -> None:
        if file := getattr(module, "__file__", None):
            text = self.source.read(Path(file))
            remember(file, text)
            exec(compile(text, file, "exec", dont_inherit=True), vars(module))


@contextmanager
def loading(source: Source) -> Iterator[ModuleType]:
    """The file's module. Its annotations can be resolved only inside the `with`."""
    with _LOCK:
        importer = _Importer(source)
        hidden = {
            name: sys.modules.pop(name)
            for name, module in list(sys.modules.items())
            if (file := vars(module).get("__file__") if isinstance(module, ModuleType) else None)
            and importer.would_serve(name, file)
        }
        sys.meta_path.insert(0, importer)
        try:
            yield import_module(f"{importer.package}.{_ENTRY}")
            source.sealed = True
        except (Exception, SystemExit) as error:
            raise _explained(error, source) from error
        finally:
            sys.meta_path.remove(importer)
            for name in importer.served:
                sys.modules.pop(name, None)
            sys.modules.update(hidden)


def _explained(error: BaseException, source: Source) -> InputError:
    if isinstance(error, SyntaxError):
        return InputError(f"{shown(error.filename or '')}, line {error.lineno}: {error.msg}.")
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if Path(frame.filename) in source.texts]
    place = f"{shown(own[-1].filename)}, line {own[-1].lineno}" if own else shown(source.path)
    cause = error if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    return InputError(
        str(cause) if str(cause).startswith(str(source.path)) else f"{place}: {cause}"
    )


def shown(path: Path | str) -> str:
    """A path as the user would type it."""
    path = Path(path)
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
