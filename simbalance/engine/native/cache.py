"""The compile cache. A file's name covers all that went into it, so it is never out of date."""

import contextlib
import json
import os
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from hashlib import blake2b
from importlib.metadata import version
from pathlib import Path

from platformdirs import user_cache_path

from simbalance.engine.libraries import engine_digest
from simbalance.engine.native.helper import optimised_elsewhere
from simbalance.engine.native.machine import machine_code, processor
from simbalance.engine.native.unit import Assembly, ObjectCode, Unit

_NAME_BYTES, _CHECKSUM_BYTES = 20, 32
_MOST_BYTES = 500_000_000
VERDICT = ".verdict"  # whether the code of the same name agrees with Python
SPENT = ".spent"  # the seconds for which the draft of the same name has played


def cache_folder() -> Path:
    return Path(os.environ.get("SIMBALANCE_CACHE") or user_cache_path("simbalance", False))


@cache
def _toolchain() -> bytes:
    versions = [version(name) for name in ("llvmlite", "numpy")]
    return json.dumps([engine_digest(), versions, sys.version_info[:2], processor()]).encode()


def cache_path(key: str, suffix: str) -> Path:
    name = blake2b(_toolchain() + key.encode(), digest_size=_NAME_BYTES).hexdigest()
    return cache_folder() / f"{name}{suffix}"


def object_code(unit: Unit, compiling: Callable[[], None]) -> ObjectCode:
    """The unit's code, from the cache or else compiled, in which case `compiling` is called."""
    path = cache_path(unit.key, ".bin")
    if code := _read(path):
        return code
    compiling()
    with _turn_to_compile(path):
        if code := _read(path):
            return code
        assembly = assembly_for(unit)
        code = ObjectCode(_machine_code(assembly, unit.draft), assembly.texts, assembly.replaced)
        _keep(path, code)
    return code


def is_cached(key: str) -> bool:
    return os.access(cache_path(key, ".bin"), os.R_OK)


def assembly_for(unit: Unit) -> Assembly:
    """Only the functions that have changed since the unit's last build are written anew."""
    from simbalance.engine.native.compiler import assembly_of

    path = cache_path(f"the functions of {unit.name}", ".bin")
    earlier = _read(path)
    assembly = assembly_of(unit, earlier.data if earlier else b"")
    _keep(path, ObjectCode(assembly.keepsake, [], []))
    return assembly


def _machine_code(assembly: Assembly, draft: bool) -> bytes:
    """It is kept under its assembly too, so an edit that a unit does not reach costs it nothing."""
    best = cache_path(assembly.text, ".bin")
    path = cache_path(f"{assembly.text} draft", ".bin") if draft else best
    if code := _read(best) or _read(path):
        return code.data
    data = machine_code(assembly.text, draft)
    _keep(path, ObjectCode(data, [], []))
    return data


def optimise_side_by_side(assemblies: Sequence[Assembly], cores: int) -> None:
    """Fill the cache for these. The longest is left to this process, and others to helpers."""
    lacking = [assembly for assembly in assemblies if not is_cached(assembly.text)]
    if len(lacking) < 2 or cores < 2 or not os.access(cache_folder(), os.W_OK):
        return
    longest, *others = sorted(lacking, key=lambda assembly: -len(assembly.text))

    def elsewhere(assembly: Assembly) -> None:
        if data := optimised_elsewhere(assembly.text):
            _keep(cache_path(assembly.text, ".bin"), ObjectCode(data, [], []))

    with ThreadPoolExecutor(cores - 1) as pool:
        helpers = pool.map(elsewhere, others)
        _machine_code(longest, draft=False)
        list(helpers)


def _keep(path: Path, code: ObjectCode) -> None:
    with contextlib.suppress(OSError):  # without a cache, the next run compiles again
        _write(path, code)
        _trim(path.parent)


@contextlib.contextmanager
def _turn_to_compile(path: Path) -> Iterator[None]:
    """Wait for any other process that is compiling the same thing."""
    from filelock import FileLock, Timeout

    lock = FileLock(path.with_suffix(".lock"))
    with contextlib.suppress(OSError, Timeout, NotImplementedError):
        path.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire(timeout=900)
    try:
        yield
    finally:
        lock.release()


def _checksum(path: Path, payload: bytes) -> bytes:
    return blake2b(path.name.encode() + payload, digest_size=_CHECKSUM_BYTES).digest()


def _read(path: Path) -> ObjectCode | None:
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    payload = stored[_CHECKSUM_BYTES:]
    if stored[:_CHECKSUM_BYTES] != _checksum(path, payload):
        return None
    with contextlib.suppress(OSError):
        path.touch()
    notes, _, data = payload.partition(b"\n")
    return ObjectCode(data, *json.loads(notes))


def _write(path: Path, code: ObjectCode) -> None:
    payload = json.dumps([code.texts, code.replaced]).encode() + b"\n" + code.data
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=path.parent, suffix=".part", delete=False) as file:
        file.write(_checksum(path, payload) + payload)
    Path(file.name).replace(path)


def _trim(folder: Path) -> None:
    """Drop the files that have gone unused the longest, once the cache is large."""
    total = 0
    ours = folder.glob("[0-9a-f]" * 2 * _NAME_BYTES + ".bin")
    for path in sorted(ours, key=lambda each: -each.stat().st_mtime):
        total += path.stat().st_size
        if total > _MOST_BYTES:
            path.unlink()
            for suffix in (".lock", VERDICT, SPENT):
                path.with_suffix(suffix).unlink(missing_ok=True)
