"""Literals and globals, as values. A global list, tuple, set, dict or array becomes a table."""

from enum import IntEnum, IntFlag
from functools import cache
from typing import Any

import numpy as np

from simbalance.engine.native.values.code import Module, Value, double
from simbalance.engine.native.values.kinds import (
    NEVER,
    NONE,
    DictOf,
    Form,
    Grid,
    Kind,
    Maybe,
    Number,
    OneOf,
    Range,
    SetOf,
    Table,
    TupleOf,
    identity,
    is_real,
)

# How an item of a numpy array is stored.
DTYPES: dict[type, str] = {
    np.bool_: "i8",
    np.int8: "i8",
    np.uint8: "i8",
    np.int16: "i16",
    np.uint16: "i16",
    np.int32: "i32",
    np.uint32: "i32",
    np.int64: "i64",
    np.float32: "float",
    np.float64: "double",
}
_SHORT = 4  # a tuple this short may be a shape or a pair to unpack, so it is not a table
_LONGEST_RANGE = 100_000  # within a table
_DEEPEST = 12
_OPERATORS = ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "lshift", "rshift")
_OTHERS = (
    "eq",
    "ne",
    "lt",
    "le",
    "gt",
    "ge",
    "bool",
    "int",
    "float",
    "index",
    "neg",
    "abs",
    "hash",
)
_BEHAVIOUR = {f"__{name}__" for name in (*_OPERATORS, *_OTHERS, "and", "or", "xor", "invert")}
_BEHAVIOUR |= {f"__r{name}__" for name in _OPERATORS}


class _Uneven(Exception):
    """The items have no kind in common."""


def constant(module: Module, thing: Any) -> Value:
    if type(thing) is int and -(2**63) <= thing < 2**63:
        return Value(Number(frozenset([int])), str(thing), thing)
    if id(thing) not in module.constants:
        try:
            kind = _kind_of([thing], 0)
        except _Uneven:
            kind = OneOf((thing,))
        parts = None
        if isinstance(kind, TupleOf):
            parts = tuple(constant(module, item) for item in thing)
        module.constants[id(thing)] = thing, Value(kind, _text(module, thing, kind), thing, parts)
    return module.constants[id(thing)][1]


@cache
def is_number_class(cls: type) -> bool:
    """An enum counts if it does sums and compares as an int does."""
    if issubclass(cls, IntEnum | IntFlag):
        own = (base for base in cls.__mro__ if base.__module__ not in ("enum", "builtins"))
        return not any(_BEHAVIOUR & vars(base).keys() for base in own)
    return cls in (int, float, bool) or cls in DTYPES


def is_named_tuple(cls: type) -> bool:
    plain = issubclass(cls, tuple) and not _BEHAVIOUR & vars(cls).keys()
    return plain and hasattr(cls, "_fields")


def _kind_of(things: list[Any], depth: int) -> Kind:
    """The one kind that holds all of them."""
    if depth > _DEEPEST:
        raise _Uneven
    classes = set(map(type, things))
    if not classes:
        return NEVER
    if type(None) in classes:
        others = [thing for thing in things if thing is not None]
        return Maybe(_kind_of(others, depth)) if others else NONE
    if all(map(is_number_class, classes)):
        return _number_kind(things, classes)
    if classes == {range} and all(max(abs(r.start), abs(r.stop)) < 2**62 for r in things):
        return Range()
    if len(classes) == 1 and (classes == {tuple} or is_named_tuple(*classes)):
        return _tuple_kind(things, depth)
    if classes <= {list, tuple, range}:
        return _table_kind(things, depth)
    if classes <= {set, frozenset}:
        return SetOf(_table_kind(things, depth))
    if classes == {dict}:
        values = [list(thing.values()) for thing in things]
        return DictOf(_table_kind(things, depth), _table_kind(values, depth))
    if classes == {np.ndarray}:
        (dtype, axes), *others = {(thing.dtype.type, thing.ndim) for thing in things}
        if not others and dtype in DTYPES and axes:
            return Grid(dtype, axes, frozen=True)
    if any(is_number_class(cls) or issubclass(cls, tuple | list | np.ndarray) for cls in classes):
        raise _Uneven
    return OneOf(tuple({identity(thing): thing for thing in things}.values()))


def _number_kind(things: list[Any], classes: set[type]) -> Number:
    kind = Number(frozenset(classes))
    wholes = [int(thing) for thing in things if not is_real(type(thing))]
    if not all(-(2**63) <= whole < 2**63 for whole in wholes):
        raise _Uneven
    if kind.form is Form.MIXED and not all(float(whole) == whole for whole in wholes):
        raise _Uneven
    return kind


def _tuple_kind(things: list[Any], depth: int) -> Kind:
    cls, even = type(things[0]), len(set(map(len, things))) == 1
    if cls is tuple and not (even and len(things[0]) <= _SHORT):
        try:
            table = _table_kind(things, depth)
            mixed = isinstance(table.item, Number) and table.item.form is Form.MIXED
            if not (even and mixed and depth):  # the columns of a table keep their own kinds
                return table
        except _Uneven:
            if not even:
                raise
    columns = zip(*things, strict=True)
    if depth == 0:
        return TupleOf(tuple(_kind_or_object(column[0]) for column in columns), cls)
    return TupleOf(tuple(_kind_of(list(column), depth + 1) for column in columns), cls)


def _kind_or_object(thing: Any) -> Kind:
    try:
        return _kind_of([thing], 0)
    except _Uneven:
        return OneOf((thing,))


def _table_kind(things: list[Any], depth: int) -> Table:
    if any(type(thing) is range and len(thing) > _LONGEST_RANGE for thing in things):
        raise _Uneven
    items = [item for thing in things for item in thing]
    item = _kind_of(items, depth + 1)
    whole = isinstance(item, Number) and item.form is Form.WHOLE
    narrow = whole and all(-(2**31) <= number < 2**31 for number in items)
    python, *others = set(map(type, things))
    return Table(item, None if others else python, narrow)


def _text(module: Module, thing: Any, kind: Kind) -> str:
    """The thing as a constant of LLVM's."""

    def group(kinds: tuple[Kind, ...], things: Any) -> str:
        pairs = zip(kinds, things, strict=True)
        return "{" + ", ".join(f"{k.llvm} {_text(module, t, k)}" for k, t in pairs) + "}"

    match kind:
        case Number(form=Form.TRUTH):
            return "true" if thing else "false"
        case Number(form=Form.WHOLE):
            return str(int(thing))
        case Number(form=Form.REAL):
            return double(float(thing))
        case Number():
            return f"{{double {double(float(thing))}, i1 {int(not is_real(type(thing)))}}}"
        case OneOf():
            return str(kind.identities.index(identity(thing)))
        case Maybe() if thing is None:
            return "zeroinitializer"
        case Maybe():
            return f"{{i1 true, {kind.present.llvm} {_text(module, thing, kind.present)}}}"
        case Range():
            return f"{{i64 {thing.start}, i64 {len(thing)}, i64 {thing.step}}}"
        case TupleOf():
            return group(kind.items, thing)
        case SetOf():
            return group(kind.parts, [thing])
        case DictOf():
            return group(kind.parts, [thing, thing.values()])
        case Table():
            llvm = "i32" if kind.narrow else kind.item.llvm
            items = ", ".join(f"{llvm} {_text(module, item, kind.item)}" for item in thing)
            return f"{{ptr {module.data(f'[{len(thing)} x {llvm}] [{items}]')}, i64 {len(thing)}}}"
        case Grid():
            return _grid_text(module, thing)
    return "0"


def _grid_text(module: Module, array: np.ndarray[Any, Any]) -> str:
    raw = np.ascontiguousarray(array, array.dtype.type).tobytes()
    escaped = "\\" + raw.hex("\\") if raw else ""
    parts = ["ptr " + module.data(f'[{len(raw)} x i8] c"{escaped}"')]
    for axis, length in enumerate(array.shape):
        parts += [f"i64 {length}", f"i64 {int(np.prod(array.shape[axis + 1 :]))}"]
    return "{" + ", ".join(parts) + "}"
