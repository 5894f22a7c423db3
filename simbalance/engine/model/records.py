"""Records, arrays and piles: the stuff that a state is made of.

Interpreted, an instance is a view of raw memory. Compiled, `native.types` gives the same
memory the same behaviour, and the public methods below are compiled from this source.
"""

import ctypes
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, ClassVar, Generic, Self, TypeVar, overload

import numpy as np

from simbalance.engine.model.layout import (
    FLOAT,
    INT,
    PILE_HEADER,
    SPAN_SIZE,
    Layout,
    Pointer,
    Scalar,
    Sequence,
    Struct,
    aligned,
)
from simbalance.errors import suggest

T = TypeVar("T")
R = TypeVar("R", bound="Record")

# The Python form of the packed settings at each address; see `settings.pack`.
SETTINGS_AT: dict[int, object] = {}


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


class Record:
    """A group of annotated fields that lies inside a state."""

    _layout: ClassVar[Struct]
    _writers: ClassVar[dict[str, Callable[[Memory, int, Any], None]]]
    _memory: Memory
    _offset: int
    _name: str

    def __new__(cls) -> Self:
        raise TypeError(f"{cls.__name__} is not called: declare it as a field of the state")

    def __setattr__(self, name: str, value: object) -> None:
        if name not in self._writers:
            raise AttributeError(
                f'the state has no field "{name}". '
                f"{suggest(name, (f for f in self._writers if f[0] != '_'))} "
                "Every field is declared in the state's class."
            )
        self._writers[name](self._memory, self._offset + self._layout.fields[name].offset, value)

    def __repr__(self) -> str:
        shown = (name for name in self._layout.fields if name[0] != "_" and name != "rules")
        return f"{type(self).__name__}({', '.join(f'{n}={getattr(self, n)!r}' for n in shown)})"

    def copy_from(self, other: Self) -> None:
        """Become the same as `other`."""
        copy_record(self, other)


class Array(Generic[T]):
    """A fixed number of items. It reads like a list, but has no negative indexes."""

    __slots__ = (
        "_item_name",
        "_length",
        "_memory",
        "_name",
        "_offset",
        "_read",
        "_shape",
        "_step",
        "_write",
    )
    _item_name: str
    _length: int
    _memory: Memory
    _name: str
    _offset: int
    _read: Callable[[Memory, int, str], T]
    _shape: Sequence
    _step: int
    _write: Callable[[Memory, int, T], None]

    def __new__(cls) -> Self:
        raise TypeError(f"{cls.__name__} is not called: declare it as a field of the state")

    def __len__(self) -> int:
        return self._length

    def _place(self, index: int) -> int:
        if not 0 <= index < len(self):
            raise IndexError(
                f"index {index} is outside {self._name or 'the array'}, which has {len(self)} "
                f"items, counted from 0{'. For the last, write x[len(x) - 1]' * (index < 0)}"
            )
        return self._offset + index * self._step

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> "Array[T]": ...
    def __getitem__(self, index: int | slice) -> "T | Array[T]":
        if isinstance(index, tuple):
            raise TypeError(f"write {self._name}[a][b] rather than {self._name}[a, b]")
        if not isinstance(index, slice):
            return self._read(self._memory, self._place(index), self._item_name)
        start, stop, step = index.indices(len(self))
        if step != 1:
            raise IndexError("a slice of a state's array has no step")
        part = Sequence(Array, self._shape.item, "fixed", max(stop - start, 0))
        return _array(part, self._memory, self._offset + start * self._step, self._name)

    def __setitem__(self, index: int, value: T) -> None:
        if isinstance(index, slice | tuple):
            raise TypeError("set one item at a time, or use .fill(value) or .copy_from(items)")
        self._write(self._memory, self._place(index), value)

    def __iter__(self) -> Iterator[T]:
        for index in range(len(self)):
            yield self._read(self._memory, self._offset + index * self._step, self._item_name)

    def __contains__(self, value: object) -> bool:
        return any(item == value for item in self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Array | list | tuple) and list(self) == list(other)

    def __repr__(self) -> str:
        return repr(list(self))

    def fill(self, value: T) -> None:
        """Set every item to `value`."""
        for index in range(len(self)):
            self[index] = value

    def copy_from(self, items: "Array[T] | list[T] | tuple[T, ...]") -> None:
        """Take the first `len(self)` of `items`."""
        for index in range(len(self)):
            self[index] = items[index]

    def count(self, value: T) -> int:
        """How many items equal `value`."""
        found = 0
        for item in self:
            found += item == value
        return found

    def index(self, value: T) -> int:
        """Where the first item that equals `value` lies."""
        for index in range(len(self)):
            if self[index] == value:
                return index
        raise ValueError(f"{value} is not among the items")

    def sort(self: "Array[Any]") -> None:
        """Put the numbers in rising order."""
        for end in range(1, len(self)):
            item, place = self[end], end
            while place > 0 and self[place - 1] > item:
                self[place] = self[place - 1]
                place -= 1
            self[place] = item


class Pile(Array[T]):
    """An array that starts empty and grows, up to its declared size."""

    __slots__ = ()

    def __len__(self) -> int:
        return self._memory.longs[(self._offset - PILE_HEADER) >> 3]

    def append(self, value: T) -> None:
        """Put `value` at the end."""
        length = len(self)
        if length >= capacity(self):
            raise IndexError(f"{self._name} is full at {length} items: declare a larger Size")
        resize(self, length + 1)
        self[length] = value

    def extend(self, items: Array[T] | list[T] | tuple[T, ...]) -> None:
        """Put `items` at the end."""
        for index in range(len(items)):
            self.append(items[index])

    def pop(self, index: int = -1) -> T:
        """Remove and return the last item, or the one at `index`."""
        return self.take(len(self) - 1 if index == -1 else index)

    def take(self, index: int) -> T:
        """Remove and return the item at `index`. The others keep their order."""
        item = self[index]
        last = len(self) - 1
        for place in range(index, last):
            self[place] = self[place + 1]
        resize(self, last)
        return item

    def remove(self, value: T) -> None:
        """Remove the first item that equals `value`."""
        self.take(self.index(value))

    def clear(self) -> None:
        resize(self, 0)

    def copy_from(self, items: Array[T] | list[T] | tuple[T, ...]) -> None:
        """Hold just what `items` holds."""
        length = len(items)
        if length > capacity(self):
            raise IndexError(f"{self._name} cannot hold {length} items: declare a larger Size")
        resize(self, length)
        for index in range(length):
            self[index] = items[index]


# Primitives. Each has a twin in `native.intrinsics`.


def capacity(pile: Pile[Any]) -> int:
    return pile._shape.capacity


def resize(pile: Pile[Any], length: int) -> None:
    pile._memory.longs[(pile._offset - PILE_HEADER) >> 3] = length


def copy_record(target: Record, source: Record) -> None:
    raw(target)[:] = raw(source)


def clone(record: R) -> R:
    """A copy to try moves on. It lasts until the function that made it returns."""
    copy: R = allocate(record._layout)
    copy_record(copy, record)
    return copy


def scratch_ints(length: int) -> Array[int]:
    """Zeros to work in, until the calling function returns. `length` is a constant."""
    ints: Array[int] = allocate(Sequence(Array, INT, "fixed", length))
    return ints


def scratch_floats(length: int) -> Array[float]:
    """Like `scratch_ints`, for numbers with fractions."""
    floats: Array[float] = allocate(Sequence(Array, FLOAT, "fixed", length))
    return floats


# Making views.


def allocate(layout: Layout) -> Any:
    """A new record or array, all zeros."""
    return _reader(layout)(Memory.allocate(layout.size), 0, "")


def view_at(layout: Struct, address: int) -> Any:
    """The record at `address`, which somebody else keeps alive."""
    return _reader(layout)(Memory(address, layout.size), 0, "")


def address_of(view: Record | Array[Any]) -> int:
    return view._memory.address + view._offset


def raw(record: Record) -> memoryview:
    return record._memory.bytes[record._offset : record._offset + record._layout.size]


def point_span(record: Record, name: str, items: np.ndarray[Any, Any]) -> None:
    """Make the span `name` refer to `items`, which the caller keeps alive."""
    assert items.flags.c_contiguous
    offset = record._offset + record._layout.fields[name].offset
    record._memory.longs[offset >> 3] = items.ctypes.data - (record._memory.address + offset)
    record._memory.longs[(offset >> 3) + 1] = items.size
    record.__dict__.pop(name, None)


def point_at_settings(record: Record, name: str, address: int) -> None:
    record._memory.longs[(record._offset + record._layout.fields[name].offset) >> 3] = address


def _array(shape: Sequence, memory: Memory, offset: int, name: str) -> Array[Any]:
    array: Array[Any] = object.__new__(shape.cls)
    array._length = shape.capacity
    if shape.length == "pile":
        offset += PILE_HEADER
    elif shape.length == "span":
        distance, array._length = memory.bytes[offset : offset + SPAN_SIZE].cast("q")
        size = array._length * shape.item.size
        memory, offset = Memory(memory.address + offset + distance, size), 0
    array._memory, array._offset, array._name, array._shape = memory, offset, name, shape
    array._item_name = f"{name}[...]" if isinstance(shape.item, Sequence) else name
    array._step, array._read, array._write = (
        shape.item.size,
        _reader(shape.item),
        _writer(shape.item),
    )
    return array


def _reader(layout: Layout) -> Callable[[Memory, int, str], Any]:
    if isinstance(layout, Pointer):
        return lambda memory, offset, _: SETTINGS_AT[memory.longs[offset >> 3]]
    if isinstance(layout, Sequence):
        return lambda memory, offset, name: _array(layout, memory, offset, name)
    if isinstance(layout, Struct):
        return _record_reader(layout)
    if layout.choices:
        return lambda memory, offset, _: layout.choices[memory.words[offset >> 2]]
    if layout.enum:
        members = {int(member): member for member in layout.enum}
        return lambda memory, offset, _: members.get(word := memory.words[offset >> 2], word)
    return _SCALAR_READERS[layout.kind]


_SCALAR_READERS: dict[str, Callable[[Memory, int, str], Any]] = {
    "int": lambda memory, offset, _: memory.words[offset >> 2],
    "bool": lambda memory, offset, _: memory.words[offset >> 2] != 0,
    "long": lambda memory, offset, _: memory.longs[offset >> 3],
    "float": lambda memory, offset, _: memory.floats[offset >> 3],
}


@cache
def _writer(layout: Layout) -> Callable[[Memory, int, Any], None]:
    def refuse(memory: Memory, offset: int, value: Any) -> None:
        raise TypeError(
            "settings cannot be changed during a game"
            if isinstance(layout, Pointer)
            else "an array or record is changed in place: use .fill(value) or .copy_from(other)"
        )

    if not isinstance(layout, Scalar):
        return refuse
    kind, choices = layout.kind, layout.choices

    def write(memory: Memory, offset: int, value: Any) -> None:
        if choices:
            if value not in choices:
                raise ValueError(f'"{value}" is not a choice here. {suggest(str(value), choices)}')
            value = choices.index(value)
        try:
            if kind == "float":
                memory.floats[offset >> 3] = value
            elif kind == "long":
                memory.longs[offset >> 3] = value
            else:
                memory.words[offset >> 2] = bool(value) if kind == "bool" else value
        except ValueError:
            raise OverflowError(
                f"{value} is too large for its field: an int holds up to 2 billion, a Long 9e18"
            ) from None
        except TypeError:
            raise TypeError(
                f"{value!r} is not a whole number: use // or int(), or declare the field as float"
            ) from None

    return write


class _FieldReader:
    """Reads one field. The views of arrays and inner records are made once and kept."""

    def __init__(self, name: str, offset: int, layout: Layout) -> None:
        self.name, self.offset, self.read = name, offset, _reader(layout)
        self.keep = isinstance(layout, Sequence | Struct)
        self.per_seat = isinstance(layout, Sequence) and layout.length == "seats"

    def __get__(self, record: Any, owner: type) -> Any:
        value = self.read(record._memory, record._offset + self.offset, self.name)
        if self.per_seat:
            value._length = record.players
        if self.keep:
            record.__dict__[self.name] = value
        return value


@cache
def _record_reader(layout: Struct) -> Callable[[Memory, int, str], Any]:
    members: dict[str, object] = {
        name: _FieldReader(name, field.offset, field.layout)
        for name, field in layout.fields.items()
    }
    members["_layout"] = layout
    members["_writers"] = {name: _writer(field.layout) for name, field in layout.fields.items()}
    view_class = type(layout.cls.__name__, (layout.cls,), members)

    def read(memory: Memory, offset: int, name: str) -> Any:
        record: Any = object.__new__(view_class)
        record.__dict__.update(_memory=memory, _offset=offset, _name=name)
        return record

    return read
