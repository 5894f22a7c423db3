"""What follows a dot, and the members of enums."""

import inspect
from enum import Enum, Flag, IntEnum
from operator import attrgetter
from types import FunctionType, MemberDescriptorType, ModuleType
from typing import Any

from simbalance.engine.fingerprint import is_global_chance
from simbalance.engine.libraries import is_library
from simbalance.engine.native.library import arrays, methods, plain
from simbalance.engine.native.values import records, rows
from simbalance.engine.native.values.code import Code, Value
from simbalance.engine.native.values.comparisons import tabulated
from simbalance.engine.native.values.constants import constant
from simbalance.engine.native.values.conversions import present, whole
from simbalance.engine.native.values.kinds import (
    INT,
    Grid,
    Method,
    Number,
    OneOf,
    RecordOf,
    Stored,
    TupleOf,
    Unsupported,
)
from simbalance.errors import suggest

_ABSENT = object()


def get_attribute(code: Code, owner: Value, name: str) -> Value:
    owner = present(code, owner)
    kind = owner.kind
    if isinstance(kind, RecordOf):
        if name in kind.layout.fields:
            return records.get_field(code, owner, name)
        if kind.frozen or name.startswith("__") or not hasattr(kind.layout.cls, name):
            raise no_such_field(kind, name)
        return _of_class(code, owner, kind.layout.cls, name)
    if isinstance(kind, OneOf) and not kind.is_text:
        return _of_globals(code, owner, kind, name)
    if isinstance(kind, TupleOf) and name in (fields := getattr(kind.python, "_fields", ())):
        return code.parts(owner)[fields.index(name)]
    if isinstance(kind, Grid) and (answer := arrays.attribute(code, owner, name)):
        return answer
    if methods.has_method(kind, name):
        return code.group(Method(kind, name), [owner])
    if isinstance(kind, TupleOf) and hasattr(kind.python, "_fields") and hasattr(kind.python, name):
        return _of_class(code, owner, kind.python, name)
    if isinstance(kind, Number) and (enum := methods.enum_of(kind)):
        return _of_member(code, owner, enum, name)
    raise Unsupported(f"`.{name}` of {kind.words} does not compile")


def no_such_field(record: RecordOf, name: str) -> Unsupported:
    cls = record.layout.cls
    if record.frozen and (name in getattr(cls, "model_fields", ()) or hasattr(cls, name)):
        return Unsupported(
            f"compiled code cannot read the setting `{name}`. Add a cached_property whose "
            "annotation is a number, a text, or a list of those"
        )
    known = (field for field in record.layout.fields if field[0] != "_")
    return Unsupported(f'{cls.__name__} has no field "{name}". {suggest(name, known)}')


def _of_class(code: Code, owner: Value, cls: type, name: str) -> Value:
    """What an instance gets from its class."""
    member = inspect.getattr_static(cls, name, _ABSENT)
    if isinstance(member, FunctionType):
        return code.group(Method(owner.kind, name), [owner])
    if isinstance(member, property) and member.fget:
        return code.invoke(member.fget, owner)
    if isinstance(member, staticmethod):
        return constant(code.module, member.__func__)
    if member is _ABSENT or hasattr(member, "__get__"):
        raise Unsupported(f"`.{name}` of {cls.__name__} does not compile; use a plain method")
    return constant(code.module, member)


def _is_plain_data(thing: Any, name: str) -> bool:
    """Whether reading the attribute runs none of the user's code."""
    if isinstance(thing, ModuleType):
        return True
    if isinstance(thing, Enum) and name in ("name", "value"):
        return True
    member = inspect.getattr_static(thing, name, _ABSENT)
    if isinstance(thing, type):
        return member is not _ABSENT
    own = name in getattr(thing, "__dict__", ()) and not hasattr(type(thing), name)
    slot = isinstance(member, MemberDescriptorType)
    return member is not _ABSENT and (own or slot or not hasattr(member, "__get__"))


def _of_globals(code: Code, owner: Value, kind: OneOf, name: str) -> Value:
    if all(_is_plain_data(option, name) for option in kind.options):
        return tabulated(code, attrgetter(name), owner)
    cls, *others = set(map(type, kind.options))
    if methods.changes_a_container(cls, name):
        raise Unsupported(rows.CHANGES_A_GLOBAL, forbidden=True)
    if is_global_chance(kind.options[0]):
        raise Unsupported("`random` does not compile; use me.rng")
    if others or is_library(cls):
        raise Unsupported(f"`.{name}` of {kind.words} does not compile")
    return _of_class(code, owner, cls, name)


def _of_member(code: Code, owner: Value, enum: type[IntEnum], name: str) -> Value:
    assert isinstance(owner.kind, Number)
    if owner.is_constant and _is_plain_data(owner.constant, name):
        return constant(code.module, getattr(owner.constant, name))
    members = constant(code.module, list(enum))
    if Stored(enum) in owner.kind.classes:  # a number that is no member has no attributes
        code.invoke(plain.index, members, owner)
    if name == "value":
        return Value(INT, owner.ir)
    if not all(_is_plain_data(member, name) for member in enum):
        return _of_class(code, owner, enum, name)
    answers = rows.as_row(code, constant(code.module, [getattr(member, name) for member in enum]))
    return rows.item_at(code, answers, code.invoke(plain.index, members, owner).ir)


def member_with_value(code: Code, enum: type[Enum], value: Value, /) -> Value:
    """As in `Colour(2)`."""
    if issubclass(enum, Flag) or enum._missing_.__func__ is not Enum._missing_.__func__:  # type: ignore[attr-defined]
        raise Unsupported(f"calling {enum.__name__} does not compile; use the number itself")
    members = rows.as_row(code, constant(code.module, list(enum)))
    values = constant(code.module, [member.value for member in enum])
    if isinstance(value.kind, OneOf) and all(isinstance(o, enum) for o in value.kind.options):
        return value
    return rows.item_at(code, members, whole(code, code.invoke(plain.index, values, value)))
