"""How the fields of a state are declared, and the layout that follows from the declarations."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, IntEnum
from typing import Annotated, Any, Literal, TypeAlias, TypeVar, get_args, get_origin, get_type_hints

from simbalance.engine.model.layout import (
    BOOL,
    FLOAT,
    INT,
    LONG,
    TEXT,
    Layout,
    Scalar,
    Sequence,
    Struct,
    arrange,
)
from simbalance.engine.model.records import Array, Pile, Record
from simbalance.errors import InputError

T = TypeVar("T")


class _Mark(Enum):
    SEATS = "one for each player"
    LONG = "64 bits"
    SPAN = "items that lie elsewhere"


SEATS = _Mark.SEATS


@dataclass(frozen=True)
class Rows:
    """As a size: one item for each row of the table in the setting `table`."""

    table: str


@dataclass(frozen=True)
class Given:
    """As a size inside a record: the size at this position where the record is declared."""

    position: int


Dimension: TypeAlias = int | type[IntEnum] | Rows | Given | Literal[_Mark.SEATS]


class Size:
    """How many items an array holds, outermost first.

    Each size is a number, `SEATS`, an `IntEnum` (one item for each member) or `Rows`.
    """

    def __init__(self, *dimensions: Dimension) -> None:
        self.dimensions = dimensions


@dataclass(frozen=True)
class Counter:
    """Marks a field whose value at the end of each game becomes a column and a metric."""

    description: str


Long: TypeAlias = Annotated[int, _Mark.LONG]
Ints: TypeAlias = Array[int]
PerSeat: TypeAlias = Annotated[Array[T], Size(SEATS)]
Span: TypeAlias = Annotated[Array[T], _Mark.SPAN]

Member = tuple[Layout, tuple[object, ...]]


@dataclass(frozen=True)
class Scope:
    """What the symbolic sizes stand for."""

    seats: int = 0
    table_limit: Callable[[str], int] | None = None
    given: tuple[Dimension, ...] = ()


def scalar_of(hint: object) -> Scalar | None:
    """The layout of `hint`, if it is a single value."""
    if get_origin(hint) is Literal:
        options = get_args(hint)
        if all(isinstance(option, str) for option in options):
            return Scalar("int", options)
        return INT if all(isinstance(option, int) for option in options) else None
    if isinstance(hint, type) and issubclass(hint, IntEnum):
        return Scalar("int", enum=hint)
    return (
        {int: INT, float: FLOAT, bool: BOOL, str: TEXT}.get(hint)
        if isinstance(hint, type)
        else None
    )


def members_of(cls: type[Record], scope: Scope, skip: tuple[str, ...] = ()) -> dict[str, Member]:
    """The layout and the notes of each field that `cls` declares or inherits."""
    members = {}
    for name, hint in get_type_hints(cls, include_extras=True).items():
        if name in Record.__annotations__ or name in skip:
            continue
        where = f"{cls.__name__}.{name}"
        if callable(getattr(cls, name, None)):
            raise InputError(f"{where} has the name of a method. Give the field another name.")
        if hasattr(cls, name):
            raise InputError(f"{where} has a value. Fields start at 0: set others in `setup`.")
        notes = get_args(hint)[1:] if get_origin(hint) is Annotated else ()
        members[name] = (_layout_of(hint, (), scope, where, outermost=True), notes)
    return members


def record_layout(cls: type[Record], scope: Scope | None = None) -> Struct:
    """The layout of a record. Equal declarations share one, so their helpers compile once."""
    scope = scope or Scope()
    members = members_of(cls, scope)
    key = (cls, scope.given, tuple(layout for layout, _ in members.values()))
    if key not in _RECORDS:
        _RECORDS[key] = Struct(cls, *arrange(members))
    return _RECORDS[key]


_RECORDS: dict[object, Struct] = {}


def _layout_of(
    hint: Any, sizes: tuple[Dimension, ...], scope: Scope, where: str, outermost: bool = False
) -> Layout:
    notes: tuple[object, ...] = ()
    if get_origin(hint) is Annotated:
        hint, notes = get_args(hint)[0], get_args(hint)[1:]
    declared = [size for note in notes if isinstance(note, Size) for size in note.dimensions]
    sizes = (*(_resolve(size, scope) for size in declared), *sizes)
    cls = get_origin(hint) or hint
    if scalar := scalar_of(hint):
        if sizes:
            raise InputError(f"{where} has more sizes than it has levels of arrays.")
        return LONG if _Mark.LONG in notes else scalar
    if isinstance(cls, type) and issubclass(cls, Record):
        inner = Scope(scope.seats, scope.table_limit, sizes)
        return _without_seat_lengths(record_layout(cls, inner), where)
    if isinstance(cls, type) and issubclass(cls, Array) and not get_args(hint):
        hint = getattr(cls, "__orig_bases__", [hint])[0]  # as in `class Steps(Pile[int])`
    is_array = isinstance(cls, type) and issubclass(cls, Array)
    if not (is_array and get_args(hint)) or isinstance(get_args(hint)[0], TypeVar):
        raise InputError(
            f"{where} cannot be part of a state. Use int, bool, float, str, Literal[...], "
            "PerSeat[int], Annotated[Ints, Size(n)], Annotated[Pile[int], Size(n)] or a Record."
        )
    if _Mark.SPAN in notes:
        return Sequence(Array, _layout_of(get_args(hint)[0], (), scope, where), "span")
    if not sizes:
        raise InputError(f"{where} needs a size, as in Annotated[Ints, Size(9)].")
    item = _layout_of(get_args(hint)[0], sizes[1:], scope, where)
    return _sequence(cls, item, sizes[0], scope, where, outermost)


def _resolve(size: Dimension, scope: Scope) -> Dimension:
    if not isinstance(size, Given):
        return size
    return scope.given[size.position] if size.position < len(scope.given) else 0


def _sequence(
    cls: type, item: Layout, size: Dimension, scope: Scope, where: str, outermost: bool
) -> Sequence:
    length: Literal["pile", "fixed"] = "pile" if issubclass(cls, Pile) else "fixed"
    if size is SEATS and scope.seats:
        if length == "fixed" and not outermost:
            raise InputError(f"{where}: SEATS can only be the first size of an array.")
        return Sequence(cls, item, "seats" if length == "fixed" else length, scope.seats)
    if isinstance(size, Rows) and scope.table_limit:
        return Sequence(cls, item, length, scope.table_limit(size.table), table=size.table)
    if isinstance(size, type) and issubclass(size, IntEnum):
        if [member.value for member in size] != list(range(len(size))):
            raise InputError(f"{where}: the members of {size.__name__} must count 0, 1, 2, ...")
        return Sequence(cls, item, length, len(size), tuple(m.name.lower() for m in size))
    if isinstance(size, int) and size >= 0:
        return Sequence(cls, item, length, size)
    raise InputError(f"{where}: {size!r} cannot be a size here. Use a whole number.")


def _without_seat_lengths(record: Struct, where: str) -> Struct:
    for name, field in record.fields.items():
        if isinstance(field.layout, Sequence) and field.layout.length == "seats":
            raise InputError(f"{where}.{name}: only the state itself can have PerSeat fields.")
    return record
