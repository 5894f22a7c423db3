"""Telling a library's code from a user's, which is compiled, digested and blamed for errors."""

import os
import sys
import sysconfig
from functools import cache
from hashlib import blake2b
from pathlib import Path
from types import FunctionType, ModuleType

import numpy as np
import pydantic

PACKAGE = str(Path(__file__).parents[1])
_ENGINE = tuple(str(Path(PACKAGE, name)) + os.sep for name in ("engine", "kit"))
_STANDARD = tuple(Path(sysconfig.get_path(key)) for key in ("stdlib", "platstdlib"))
_SITE_NAMES = ("site-packages", "dist-packages")
# `pip install --target` puts packages into a folder of any name.
_SITES = {Path(each.__path__[0]).parent for each in (np, pydantic)}
# Nobody keeps rules in these, and they are too large to read at every start.
_WELL_KNOWN = {"numpy", "numba", "llvmlite", "scipy", "pandas", "polars", "pyarrow", "pydantic"}


def is_library(thing: object) -> bool:
    file = _file_of(thing)
    return file is not None and is_library_file(file)


def _file_of(thing: object) -> str | None:
    """Where it is defined: "" if it is built into Python, and None if that is not known."""
    if isinstance(thing, FunctionType):
        return thing.__code__.co_filename
    name = thing.__name__ if isinstance(thing, ModuleType) else getattr(thing, "__module__", "")
    module = thing if isinstance(thing, ModuleType) else sys.modules.get(name)
    if module is None or name == "__main__":
        return None
    # A folder without an `__init__.py` has a path but no file.
    return getattr(module, "__file__", None) or next(iter(getattr(module, "__path__", ())), "")


@cache
def is_library_file(file: str) -> bool:
    """Python's own, or part of an installed package that is not built on simbalance."""
    if not file or file.startswith("<frozen"):
        return True
    if file.startswith(PACKAGE):
        return False
    if package := _installed_package(Path(file)):
        return _contents(package) is not None
    return any(map(Path(file).is_relative_to, _STANDARD))


def is_shipped_file(file: str) -> bool:
    """Whether it is simbalance's own. In a checkout, the strategies lie beside the package."""
    return file.startswith((PACKAGE + os.sep, str(Path(PACKAGE).parent / "strategies") + os.sep))


def is_engine_file(file: str) -> bool:
    return file.startswith(_ENGINE)


def library_digest(thing: object) -> str:
    """Of the installed package that defines it, since that may hold a game's data or helpers."""
    package = _installed_package(Path(_file_of(thing) or ""))
    return (package and _contents(package)) or ""


def _installed_package(file: Path) -> Path | None:
    for path in (file, *file.parents):
        if path.parent.name in _SITE_NAMES or path.parent in _SITES:
            return path
    return None


@cache
def _contents(package: Path) -> str | None:
    """A digest of its source, or None if that speaks of simbalance."""
    if package.name in _WELL_KNOWN:
        return ""
    digest = blake2b(digest_size=16)
    # Windows sorts paths without regard to case, but a worker must come to the same digest.
    files = sorted(package.rglob("*.py"), key=lambda file: file.parts)
    for file in files if package.is_dir() else [package]:
        source = file.read_bytes() if file.is_file() else b""
        if b"simbalance" in source:
            return None
        digest.update(source)
    return digest.hexdigest()


@cache
def engine_digest() -> str:
    """Of the source of the engine and the kit."""
    folders = (Path(PACKAGE, name) for name in ("engine", "kit"))
    sources = [path.read_text("utf-8") for each in folders for path in sorted(each.rglob("*.py"))]
    return blake2b("".join(sources).encode(), digest_size=16).hexdigest()
