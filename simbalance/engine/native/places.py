"""Naming a line in compiled code. The cache outlives edits of comments, so a number will not do."""

import dis
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from types import CodeType, FunctionType

from simbalance.engine.fingerprint import Fingerprint

_TRUSTED = tuple(str(Path(__file__).parents[1] / folder) for folder in ("model", "play"))


def has_trusted_sums(file: str) -> bool:
    """The loop and the state work on small numbers, so their arithmetic needs no guards."""
    return file.startswith(_TRUSTED)


@lru_cache(1024)
def _lines(code: CodeType) -> tuple[str, list[int]]:
    """A digest of the code, and the line of each of its instructions."""
    positions = (instruction.positions for instruction in dis.get_instructions(code))
    lines = [(position and position.lineno) or code.co_firstlineno for position in positions]
    return Fingerprint(code).digest, lines


def name_of(code: CodeType, line: int) -> str:
    digest, lines = _lines(code)
    nearest = min(range(len(lines)), key=lambda index: abs(lines[index] - line))
    return f"{digest} {nearest}"


def find(name: str, functions: Iterable[FunctionType]) -> tuple[str, int] | None:
    """The file and line that `name_of` gave this name."""
    wanted, _, instruction = name.partition(" ")
    for function in functions:
        digest, lines = _lines(function.__code__)
        if digest == wanted:
            return function.__code__.co_filename, lines[int(instruction)]
    return None
