"""Where each field of a record lies in memory. Compiled and interpreted code share it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, Literal

WORD = 4
ALIGNMENT = 8
PILE_HEADER = 8  # a pile's length, stored just before its items
SPAN_SIZE = 16  # the distance from the span to its items, then their number


@dataclass(frozen=True)
class Scalar:
    """One value. `choices` makes it one of several texts, stored as an index.

    Interpreted code reads a number as its member of `enum`, so that `is` and `.name` work.
    """

    kind: Literal["int", "long", "float", "bool", "text"]
    choices: tuple[str, ...] = ()
    overlaps: bool = False  # whether other fields lie on the same memory
    enum: type[IntEnum] | None = field(default=None, compare=False, repr=False)

    @property
    def size(self) -> int:
        return 2 * WORD if self.kind in ("long", "float", "text") else WORD


INT, LONG, FLOAT, BOOL = Scalar("int"), Scalar("long"), Scalar("float"), Scalar("bool")
TEXT = Scalar("text")
ANY_WORD = Scalar("int", overlaps=True)


@dataclass(frozen=True)
class Sequence:
    """Items in a row.

    `fixed` holds `capacity` items, `seats` one for each player, and `pile` as many as were put
    in. A `span` refers to items that lie elsewhere. `labels` names the positions, and
    `table` is the setting whose rows name them.
    """

    cls: type
    item: "Layout"
    length: Literal["fixed", "seats", "pile", "span"]
    capacity: int = 0
    labels: tuple[str, ...] = field(default=(), compare=False)
    table: str = field(default="", compare=False)

    @property
    def size(self) -> int:
        if self.length == "span":
            return SPAN_SIZE
        if self.length == "pile":
            return aligned(PILE_HEADER + self.capacity * self.item.size)
        return self.capacity * self.item.size


@dataclass(frozen=True)
class Field:
    offset: int
    layout: "Layout"
    notes: tuple[object, ...] = ()


@dataclass(frozen=True, eq=False)
class Struct:
    """Named fields. The methods come from `cls`, and a game's functions from `hooks`."""

    cls: type
    fields: Mapping[str, Field]
    size: int
    hooks: Mapping[str, Callable[..., Any]] = field(default_factory=dict)


@dataclass(frozen=True)
class Pointer:
    """The address of read-only settings, which all copies of a record share."""

    target: Struct
    size = 2 * WORD


Layout = Scalar | Sequence | Struct | Pointer


def aligned(offset: int, to: int = ALIGNMENT) -> int:
    return -(-offset // to) * to


def alignment(layout: Layout) -> int:
    if isinstance(layout, Scalar):
        return layout.size
    if isinstance(layout, Sequence) and layout.length in ("fixed", "seats"):
        return alignment(layout.item)
    return ALIGNMENT


def arrange(
    members: Mapping[str, tuple[Layout, tuple[object, ...]]],
) -> tuple[dict[str, Field], int]:
    """Lay the members out in order. Returns their fields and the size of the whole."""
    fields = {}
    end = 0
    for name, (layout, notes) in members.items():
        offset = aligned(end, alignment(layout))
        fields[name] = Field(offset, layout, notes)
        end = offset + layout.size
    return fields, aligned(end)
