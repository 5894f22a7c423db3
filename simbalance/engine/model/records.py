"""Records, arrays and piles: the stuff that a state is made of.

Interpreted, an instance is a view of raw memory. Compiled, `native.values` gives the same
memory the same behaviour, which is that of plain objects and lists.
"""

import operator
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from types import FrameType
from typing import Any, ClassVar, Generic, Self, TypeVar, overload

import numpy as np

from simbalance.engine.model import sharing
from simbalance.engine.model.callers import is_augmenting, is_extending, is_written_out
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
)
from simbalance.engine.model.scalars import Memory as Memory
from simbalance.engine.model.scalars import scalar_reader, scalar_writer
from simbalance.errors import suggest

T = TypeVar("T")
R = TypeVar("R", bound="Record")

# The Python form of the packed settings at each address; see `settings.pack`.
SETTINGS_AT: dict[int, object] = {}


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
        field = self._layout.fields[name]
        if isinstance(field.layout, Sequence):
            self.__dict__[name] = _replacement(getattr(self, name), value, sys._getframe(1))
        else:
            self._writers[name](self._memory, self._offset + field.offset, value)

    def __repr__(self) -> str:
        shown = (name for name in self._layout.fields if name[0] != "_" and name != "rules")
        return f"{type(self).__name__}({', '.join(f'{n}={getattr(self, n)!r}' for n in shown)})"

    def copy_from(self, other: Self) -> None:
        """Become the same as `other`."""
        copy_record(self, other)


class Array(Generic[T]):
    """A fixed number of items. It is used as a list is, but counts from the end only as `x[-1]`."""

    __slots__ = (
        "_inner",
        "_item_name",
        "_length",
        "_link",
        "_memory",
        "_name",
        "_offset",
        "_read",
        "_shape",
        "_step",
        "_write",
    )
    _inner: dict[int, Any] | None  # the views of items that are records or arrays, made once
    _item_name: str
    _length: int
    _link: sharing.Link | None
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
        if self._link:
            self._link.pull()
        return self._length

    def _checked(self, index: int) -> int:
        """For the methods that a subscript calls."""
        if isinstance(index, tuple):
            raise TypeError(f"write {self._name}[a][b] rather than {self._name}[a, b]")
        index, length = operator.index(index), len(self)
        if 0 <= index < length:
            return index
        if -length <= index < 0 and is_written_out(index, sys._getframe(2)):
            return index + length
        raise IndexError(
            f"index {index} is outside {self._name or 'the array'}, which has {length} items, "
            f"counted from 0{'. For the last, write x[-1] itself' * (-length <= index < 0)}"
        )

    def _item(self, index: int) -> T:
        if self._inner is None:
            return self._read(self._memory, self._offset + index * self._step, self._item_name)
        if index not in self._inner:
            offset = self._offset + index * self._step
            self._inner[index] = self._read(self._memory, offset, self._item_name)
        item: T = self._inner[index]
        return item

    def _overwrite(self, items: list[T]) -> None:
        if len(items) != self._length:
            raise ValueError(
                f"{self._name or 'the array'} always has {self._length} items, not {len(items)}"
            )
        for index, item in enumerate(items):
            self[index] = item

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> Any: ...
    def __getitem__(self, index: int | slice) -> Any:
        """A slice is a list of its own. Only that of a span, which the loop uses, is a view."""
        if not isinstance(index, slice):
            return self._item(self._checked(index))
        places = range(len(self))[index]
        if self._shape.length != "span":
            return [self._item(place) for place in places]
        part = Sequence(Array, self._shape.item, "fixed", len(places))
        return _array(part, self._memory, self._offset + places.start * self._step, self._name)

    def __setitem__(self, index: int | slice, value: Any) -> None:
        if isinstance(index, slice):
            items = list(self)
            items[index] = value
            self._overwrite(items)
            return
        index = self._checked(index)
        if self._inner is not None and isinstance(old := self._item(index), Array):
            self._inner[index] = _replacement(old, value, sys._getframe(1))
            return
        self._write(self._memory, self._offset + index * self._step, value)
        if self._link:
            self._link.push()

    def __iter__(self) -> Iterator[T]:
        if self._link and is_extending(sys._getframe(1)):
            yield from self[:]  # a list that is extended by itself does not see itself grow
            return
        index = 0
        while index < len(self):
            yield self._item(index)
            index += 1

    def __contains__(self, value: object) -> bool:
        return value in list(self)

    def __eq__(self, other: object) -> bool:
        return bool(list(self) == _as_list(other))

    def __lt__(self, other: object) -> Any:
        return list(self) < _as_list(other)

    def __le__(self, other: object) -> Any:
        return list(self) <= _as_list(other)

    def __gt__(self, other: object) -> Any:
        return list(self) > _as_list(other)

    def __ge__(self, other: object) -> Any:
        return list(self) >= _as_list(other)

    def __add__(self, other: "Array[T] | list[T]") -> list[T]:
        return list(self) + _as_list(other)  # type: ignore[no-any-return]

    def __radd__(self, other: list[T]) -> Any:
        # Python would take this for `a_list += array` too, which must change the list in place.
        if isinstance(other, list) and is_augmenting(sys._getframe(1)):
            return NotImplemented
        return other + list(self)

    def __iadd__(self, items: Iterable[T]) -> Self:
        self._overwrite([*self, *items])
        return self

    def __mul__(self, times: int) -> list[T]:
        return list(self) * times

    __rmul__ = __mul__

    def __imul__(self, times: int) -> Self:
        self._overwrite(self * times)
        return self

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

    # These are a list's own methods. Compiled, they are those of `native.library.plain`.

    def copy(self) -> list[T]:
        return list(self)

    def count(self, value: T) -> int:
        return list(self).count(value)

    def index(self, value: T, *bounds: int) -> int:
        return list(self).index(value, *bounds)

    def reverse(self) -> None:
        self._overwrite(self[::-1])

    def sort(self: "Array[Any]", *, key: Any = None, reverse: bool = False) -> None:
        self._overwrite(sorted(self, key=key, reverse=reverse))


def _as_list(other: Any) -> Any:
    return list(other) if isinstance(other, Array) else other


class Pile(Array[T]):
    """An array that starts empty and grows, up to its declared size."""

    __slots__ = ()

    def __len__(self) -> int:
        if self._link:
            self._link.pull()
        return self._memory.longs[(self._offset - PILE_HEADER) >> 3]

    def _overwrite(self, items: list[T]) -> None:
        self.copy_from(items)

    def __delitem__(self, index: int | slice) -> None:
        items = list(self)
        del items[index]
        self.copy_from(items)

    def append(self, value: T) -> None:
        """Put `value` at the end."""
        length = len(self)
        if length >= capacity(self):
            raise IndexError(f"{self._name} is full at {length} items: declare a larger Size")
        resize(self, length + 1)
        self[length] = value

    def take(self, index: int) -> T:
        """Remove and return the item at `index`. The others keep their order."""
        item = self[index]
        last = len(self) - 1
        for place in range(index, last):
            self[place] = self[place + 1]
        resize(self, last)
        return item

    def copy_from(self, items: Array[T] | list[T] | tuple[T, ...]) -> None:
        """Hold just what `items` holds."""
        length = len(items)
        if length > capacity(self):
            raise IndexError(f"{self._name} cannot hold {length} items: declare a larger Size")
        resize(self, length)
        for index in range(length):
            self[index] = items[index]

    # As with `Array`, the rest are a list's own methods.

    def extend(self, items: Iterable[T]) -> None:
        for item in list(items) if isinstance(items, Array | list) else items:
            self.append(item)

    def insert(self, index: int, value: T) -> None:
        items = list(self)
        items.insert(index, value)
        self._overwrite(items)

    def pop(self, index: int = -1) -> T:
        return self.take(index + len(self) if -len(self) <= index < 0 else index)

    def remove(self, value: T) -> None:
        self.take(self.index(value))

    def clear(self) -> None:
        resize(self, 0)


# Primitives. Each has a twin in `native.library.primitives`.


def capacity(pile: Pile[Any]) -> int:
    return pile._shape.capacity


def resize(pile: Pile[Any], length: int) -> None:
    if pile._link:
        pile._link.pull()
    pile._memory.longs[(pile._offset - PILE_HEADER) >> 3] = length
    if pile._link:
        pile._link.push()


def copy_record(target: Record, source: Record) -> None:
    raw(target)[:] = raw(source)


def clone(record: R) -> R:
    """A copy to try moves on."""
    copy: R = allocate(record._layout)
    copy_record(copy, record)
    return copy


def scratch_ints(length: int) -> Array[int]:
    """Zeros to work in. They need no allocating if `length` is a constant."""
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
    sharing.catch_up()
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
    array._length, array._link = shape.capacity, None
    array._inner = None if isinstance(shape.item, Scalar) else {}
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


def _replacement(old: Array[Any], source: object, frame: FrameType) -> Array[Any]:
    """The view of a field that is given new items. As a list would, the old one keeps its own."""
    if source is old:  # as after `+=`
        return old
    shape, header = old._shape, PILE_HEADER * isinstance(old, Pile)
    if not isinstance(shape.item, Scalar) or shape.length == "span":
        raise TypeError("an array of arrays or records is changed in place, one item at a time")
    if not isinstance(source, Array | list | tuple | range):
        raise TypeError(
            f"{old._name} takes a list, not {type(source).__name__}: put list() round it"
        )
    items, before = list(source), list(old)
    new = _array(shape, old._memory, old._offset - header, old._name)
    new._length, link = old._length, old._link
    old._memory, old._offset, old._name, old._link = Memory.allocate(shape.size), header, "", None
    old._overwrite(before)
    old._link = link
    new._overwrite(items)
    if isinstance(source, Array | list):
        sharing.link(new, source, frame)
    return new


def _reader(layout: Layout) -> Callable[[Memory, int, str], Any]:
    if isinstance(layout, Pointer):
        return lambda memory, offset, _: SETTINGS_AT[memory.longs[offset >> 3]]
    if isinstance(layout, Sequence):
        return lambda memory, offset, name: _array(layout, memory, offset, name)
    if isinstance(layout, Struct):
        return _record_reader(layout)
    return scalar_reader(layout)


def _writer(layout: Layout) -> Callable[[Memory, int, Any], None]:
    def refuse(memory: Memory, offset: int, value: Any) -> None:
        raise TypeError(
            "settings cannot be changed during a game"
            if isinstance(layout, Pointer)
            else "a record is changed in place: use .copy_from(other)"
        )

    return scalar_writer(layout) if isinstance(layout, Scalar) else refuse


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
