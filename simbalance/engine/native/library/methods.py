"""The methods of lists, piles, sets, dicts, texts and numbers."""

import ast
from collections import deque
from collections.abc import Callable
from enum import IntEnum
from functools import partial
from types import FunctionType
from typing import Any

from simbalance.engine.model.records import Pile
from simbalance.engine.native.library import arrays, operators, plain
from simbalance.engine.native.library.builtin import copy_of_dict
from simbalance.engine.native.library.registry import apply
from simbalance.engine.native.syntax.iteration import Given, Items, is_lazy
from simbalance.engine.native.syntax.scope import Scope
from simbalance.engine.native.values import comparisons, heap, rows
from simbalance.engine.native.values.code import NOTHING, Value
from simbalance.engine.native.values.conversions import real, whole
from simbalance.engine.native.values.kinds import (
    BOOL,
    FLOAT,
    INT,
    DictOf,
    DictView,
    Form,
    Grid,
    Kind,
    ListOf,
    Method,
    Number,
    OneOf,
    RecordOf,
    Row,
    SetOf,
    TupleOf,
    Unsupported,
    View,
)

_READING: dict[str, Callable[..., Any]] = {"count": plain.count, "index": plain.index}
_CHANGING: dict[str, Callable[..., Any]] = {
    "append": plain.append,
    "clear": plain.clear,
    "insert": plain.insert,
    "pop": plain.pop,
    "remove": plain.remove,
    "reverse": plain.reverse,
    "sort": plain.sort,
}
_OF_SETS = {"add": plain.add_member, "discard": plain.discard, "remove": plain.remove}
_OF_DICTS = {"get": plain.get, "setdefault": plain.setdefault}
_OF_TEXTS = ("count", "endswith", "find", "lower", "startswith", "strip", "upper")
_OTHER_CHANGES = ("extend", "update", "popitem", "appendleft", "popleft")


def changes_a_container(cls: type, name: str) -> bool:
    changing = name in (*_CHANGING, *_OF_SETS, *_OTHER_CHANGES, "setdefault")
    return changing and issubclass(cls, list | set | dict | deque) and hasattr(cls, name)


def enum_of(kind: Number) -> type[IntEnum] | None:
    cls, *others = {getattr(cls, "cls", cls) for cls in kind.classes}
    return cls if not others and issubclass(cls, IntEnum) else None


def _class_of(kind: Kind) -> type | None:
    """The class whose methods it has when it runs interpreted."""
    match kind:
        case View(frozen=False):
            return kind.cls
        case TupleOf():
            return kind.python
        case Row():
            return kind.python or tuple
        case RecordOf():
            return kind.layout.cls
        case Number():
            return enum_of(kind)
        case OneOf():
            return type(kind.options[0])
    return {SetOf: set, DictOf: dict}.get(type(kind))


def has_method(kind: Kind, name: str) -> bool:
    if isinstance(kind, Grid):
        return name in arrays.METHODS
    if isinstance(kind, Number):
        if kind.is_whole and not kind.from_numpy:
            return name in ("bit_count", "bit_length")
        return name == "item" and len(kind.classes) == 1 and kind.from_numpy
    if isinstance(kind, OneOf):
        return name in _OF_TEXTS
    cls = _class_of(kind)
    if isinstance(kind, SetOf | DictOf):
        if cls and changes_a_container(cls, name):
            rows.require_changeable(kind)
        known = _OF_SETS if isinstance(kind, SetOf) else (*_OF_DICTS, "keys", "values", "items")
        return name in known or name in ("copy", "clear")
    if isinstance(kind, View) and kind.was_list and not hasattr(list, name):
        return False
    if isinstance(kind, View) and isinstance(getattr(cls, name, None), FunctionType):
        return not name.startswith("_")
    return hasattr(cls, name) and name in (*_READING, *_CHANGING, "copy", "extend")


def takes_items(method: Method) -> bool:
    return method.name == "extend" and isinstance(method.receiver, Row)


def extend(scope: Scope, row: Value, items: ast.expr, /) -> Value:
    rows.require_changeable(row.kind)
    if is_lazy(scope, items):
        Items(scope, items).for_each(partial(scope.invoke, plain.append, row))
    else:
        operators.extend(scope, row, scope.evaluate(items, borrowed=True))
    return NOTHING


def call(
    scope: Scope, receiver: Value, name: str, arguments: list[Value], keywords: dict[str, Value]
) -> Value:
    kind = receiver.kind
    if isinstance(kind, Grid):
        if name in ("fill", "sort"):
            rows.require_changeable(kind)
        return apply(arrays.METHODS[name], scope, receiver, *arguments, **keywords)
    if isinstance(kind, SetOf | DictOf):
        return apply(_of_set_or_dict, scope, receiver, name, *arguments, **keywords)
    own = getattr(_class_of(kind), name, None)
    of_a_list = name in (*_READING, *_CHANGING, "copy", "extend") and name != "append"
    if isinstance(own, FunctionType) and not (of_a_list and own is getattr(Pile, name)):
        return scope.call(own, [receiver, *arguments], keywords)
    if isinstance(kind, OneOf):
        return apply(_of_text, scope, receiver, name, *arguments, **keywords)
    if isinstance(kind, Number):
        return apply(_of_number, scope, receiver, name, *arguments, **keywords)
    if name == "copy":
        return apply(_copy, scope, receiver, *arguments, **keywords)
    if name == "extend":
        return apply(extend, scope, receiver, *map(Given, arguments), **keywords)
    if name in _CHANGING:
        rows.require_changeable(kind)
    if name == "append" and isinstance(kind, ListOf):
        return apply(_append, scope, receiver, *arguments, **keywords)
    return scope.call({**_READING, **_CHANGING}[name], [receiver, *arguments], keywords)


def _copy(scope: Scope, row: Value, /) -> Value:
    return rows.copied(scope, row)


def _append(scope: Scope, items: Value, item: Value, /) -> Value:
    heap.append(scope, items, item)
    return NOTHING


def _of_set_or_dict(scope: Scope, receiver: Value, name: str, /, *arguments: Value) -> Value:
    kind, parts = receiver.kind, scope.parts(receiver)
    if function := {**_OF_SETS, **_OF_DICTS}.get(name):
        for key in arguments[:1]:
            comparisons.require_hashable(key.kind)
        return scope.invoke(function, *parts, *arguments)
    if arguments:
        raise Unsupported(f"`{name}` takes no arguments")
    if name == "clear":
        for part in parts:
            rows.set_length(scope, part, "0")
        return NOTHING
    if isinstance(kind, DictOf):
        if name == "copy":
            return copy_of_dict(scope, receiver)
        return scope.group(DictView(kind, name), [receiver])
    members = rows.copied(scope, *parts)
    return scope.group(SetOf(members.kind), [members])  # type: ignore[arg-type]


def _of_text(scope: Scope, text: Value, name: str, /, *arguments: Value) -> Value:
    return comparisons.tabulated(scope, getattr(str, name), text, *arguments)


def _of_number(scope: Scope, number: Value, name: str, /) -> Value:
    assert isinstance(number.kind, Number)
    if name == "item":
        if number.kind.form in (Form.WHOLE, Form.TRUTH):
            return Value(INT if number.kind.form is Form.WHOLE else BOOL, number.ir)
        return Value(FLOAT, real(scope, number))
    size = scope.external("llvm.abs.i64", "i64", f"i64 {whole(scope, number)}", "i1 false")
    if name == "bit_count":
        return Value(INT, scope.external("llvm.ctpop.i64", "i64", f"i64 {size}"))
    zeros = scope.external("llvm.ctlz.i64", "i64", f"i64 {size}", "i1 false")
    return Value(INT, scope.op(f"sub i64 64, {zeros}"))
