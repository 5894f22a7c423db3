"""Raw memory, and how interpreted code reads and writes the single values in it."""

import ctypes
from collections.abc import Callable
from functools import cache
from typing import Any, Self

import numpy as np

from simbalance.engine.model.layout import Scalar, aligned
from simbalance.engine.model.texts import text_number, text_with_number
from simbalance.errors import suggest


class Memory:
    """A stretch of bytes, readable as 32-bit, 64-bit and floating-point numbers."""

    def __init__(self, address: int, size: int, owner: object = None) -> None:
        self.address = address
        self.owner = owner
        self.bytes = memoryview((ctypes.c_char * aligned(size)).from_address(address)).cast("B")
        self.words = self.bytes.cast("i")
        self.longs = self.bytes.cast("q")
        self.floats = self.bytes.cast("d")

    @classmethod
    def allocate(cls, size: int) -> Self:
        # Whole cache lines, so that two threads never write to the same one.
        store = np.zeros(size + 128, np.uint8)
        return cls(aligned(store.ctypes.data, 64), size, store)


_TRUTHS = {0: False, 1: True}
_READERS: dict[str, Callable[[Memory, int, str], Any]] = {
    "int": lambda memory, offset, _: memory.words[offset >> 2],
    # As a plain object's would, a `bool` field holds 2 after `flag += 1`.
    "bool": lambda memory, offset, _: _TRUTHS.get(word := memory.words[offset >> 2], word),
    "long": lambda memory, offset, _: memory.longs[offset >> 3],
    "float": lambda memory, offset, _: memory.floats[offset >> 3],
    "text": lambda memory, offset, _: text_with_number(memory.longs[offset >> 3]),
}


def scalar_reader(layout: Scalar) -> Callable[[Memory, int, str], Any]:
    if layout.choices:
        return lambda memory, offset, _: layout.choices[memory.words[offset >> 2]]
    if layout.enum:
        members = {int(member): member for member in layout.enum}
        return lambda memory, offset, _: members.get(word := memory.words[offset >> 2], word)
    return _READERS[layout.kind]


@cache
def scalar_writer(layout: Scalar) -> Callable[[Memory, int, Any], None]:
    kind, choices = layout.kind, layout.choices

    def write_text(memory: Memory, offset: int, value: Any) -> None:
        if not isinstance(value, str):
            raise TypeError(f"{value!r} is not a text")
        memory.longs[offset >> 3] = text_number(value)

    def write_choice(memory: Memory, offset: int, value: Any) -> None:
        if value not in choices:
            raise ValueError(f'"{value}" is not a choice here. {suggest(str(value), choices)}')
        memory.words[offset >> 2] = choices.index(value)

    def write_number(memory: Memory, offset: int, value: Any) -> None:
        if type(value) is np.bool_:
            value = bool(value)
        try:
            if kind == "float":
                memory.floats[offset >> 3] = value
            elif kind == "long":
                memory.longs[offset >> 3] = value
            else:
                memory.words[offset >> 2] = value
        except ValueError:
            raise OverflowError(f"{value} is too large for its field: {_LIMITS[kind]}") from None
        except TypeError:
            raise TypeError(f"{value!r} is not {_WANTED[kind]}") from None

    return write_choice if choices else write_text if kind == "text" else write_number


_SIZES = "an int holds up to 2 billion, a Long 9e18"
_WHOLE = "a whole number: use // or int(), or declare the field as float"
_LIMITS = {"int": _SIZES, "long": _SIZES, "float": "a float holds 1e308", "bool": "use bool()"}
_WANTED = {"int": _WHOLE, "long": _WHOLE, "float": "a number", "bool": "True or False: use bool()"}
