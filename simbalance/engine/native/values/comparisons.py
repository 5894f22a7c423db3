"""Truth, `==`, `<`, `is` and `in`."""

import operator
from collections.abc import Callable
from dataclasses import is_dataclass
from enum import Enum
from typing import Any

import numpy as np

from simbalance.engine.model.settings import Settings
from simbalance.engine.native.library import plain
from simbalance.engine.native.values import records, rows
from simbalance.engine.native.values.code import FALSE, TRUE, Code, Value
from simbalance.engine.native.values.constants import constant
from simbalance.engine.native.values.conversions import (
    convert,
    opened,
    present,
    real,
    renumbered,
    whole,
)
from simbalance.engine.native.values.kinds import (
    BOOL,
    NONE,
    TEXT,
    DictOf,
    DictView,
    Form,
    Grid,
    Kind,
    ListOf,
    Maybe,
    Number,
    OneOf,
    Range,
    RecordOf,
    Row,
    SetOf,
    Stored,
    TupleOf,
    Unsupported,
    View,
    number,
    within,
)
from simbalance.engine.native.values.numbers import Operator, compare_numbers

_MOST_PAIRS = 10_000


def known(answer: object) -> Value:
    return TRUE if answer else FALSE


def negation(code: Code, value: Value) -> Value:
    value = truth(code, value)
    return known(not value.constant) if value.is_constant else Value(BOOL, code.negate(value.ir))


def _both(code: Code, first: Value, second: Callable[[], Value]) -> Value:
    """`first and second()`."""
    if first.is_constant:
        return truth(code, second()) if first.constant else FALSE
    return Value(BOOL, code.only_if(first.ir, "i1", lambda: truth(code, second()).ir, "false"))


def _require_usual(cls: type, *methods: str) -> None:
    for name in methods:
        if getattr(cls, name, None) is not getattr(object, name, None):
            raise Unsupported(f"`{name}` of {cls.__name__} does not compile; call a plain method")


def tabulated(code: Code, work: Callable[..., Any], *choices: Value) -> Value:
    """What Python makes of whichever options the choices are. `work` has no effects."""
    index, combinations = "0", [()]
    for choice in choices:
        if not choice.is_constant and not isinstance(choice.kind, OneOf):
            raise Unsupported(f"this does not compile for {choice.kind.words}")
        options = choice.kind.options if isinstance(choice.kind, OneOf) else (choice.constant,)
        if len(options) > 1:
            index = code.op(f"add i64 {code.op(f'mul i64 {index}, {len(options)}')}, {choice.ir}")
        combinations = [(*row, option) for row in combinations for option in options]
        if len(combinations) > _MOST_PAIRS:
            raise Unsupported("there are too many possibilities here; use numbers for them")
    try:
        answers = [work(*row) for row in combinations]
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise Unsupported(f"this may raise {type(error).__name__}: {error}") from None
    if len(answers) == 1:
        return constant(code.module, answers[0])
    return rows.item_at(code, rows.as_row(code, constant(code.module, answers)), index)


def truth(code: Code, value: Value) -> Value:
    match value.kind:
        case Number() if value.is_constant:
            return known(value.constant)
        case Number(form=Form.TRUTH):
            return Value(BOOL, value.ir)
        case Number(form=Form.WHOLE):
            return Value(BOOL, code.op(f"icmp ne {value.typed}, 0"))
        case Number():
            return Value(BOOL, code.op(f"fcmp une double {real(code, value)}, 0.0"))
        case Maybe():
            flag, inner = opened(code, value)
            return _both(code, Value(BOOL, flag), lambda: inner)
        case Row() | TupleOf() | SetOf() | DictOf():
            return truth(code, rows.length(code, value))
        case OneOf(options):
            for option in options:
                if not isinstance(option, str | Enum):
                    _require_usual(type(option), "__bool__", "__len__")
            return tabulated(code, bool, value)
        case RecordOf(layout):
            _require_usual(layout.cls, "__bool__", "__len__")
            return TRUE
    if value.kind == TEXT:
        return Value(BOOL, code.op(f"icmp ne {value.typed}, 0"))
    if value.kind is NONE:
        return FALSE
    raise Unsupported(f"{value.kind.words} is neither true nor false here; compare it")


def _allowing_none(
    code: Code, compare: Callable[[Code, Value, Value], Value], left: Value, right: Value
) -> Value | None:
    """The comparison, if either side is or may be None."""
    if isinstance(right.kind, Maybe) and not isinstance(left.kind, Maybe):
        left, right = right, left
    if not isinstance(left.kind, Maybe):
        return known(left.kind is right.kind) if NONE in (left.kind, right.kind) else None
    flag, inner = opened(code, left)
    if right.kind is NONE:
        return Value(BOOL, code.negate(flag))
    both_none = code.negate(opened(code, right)[0]) if isinstance(right.kind, Maybe) else "false"
    same = code.only_if(flag, "i1", lambda: compare(code, inner, right).ir, both_none)
    kinds = (inner.kind, *within(right.kind))
    if compare is equal and any(isinstance(kind, Number) and kind.from_numpy for kind in kinds):
        return Value(number(bool, np.bool_), same)
    return Value(BOOL, same)


def _family(kind: Kind) -> type | None:
    """Values of different families are never equal."""
    if isinstance(kind, Row | TupleOf):
        return Row
    if kind == TEXT or (isinstance(kind, OneOf) and all(map(_is_plain, kind.options))):
        return OneOf
    return type(kind) if isinstance(kind, Number | RecordOf) else None


def _are_dataclasses(kind: Kind) -> bool:
    return isinstance(kind, OneOf) and all(map(is_dataclass, kind.options))


def _is_plain(thing: object) -> bool:
    """Whether it equals only itself, or the same text."""
    return type(thing) is str or type(thing).__eq__ is object.__eq__


def equal(code: Code, left: Value, right: Value) -> Value:
    first, second = left.kind, right.kind
    if isinstance(first, Number) and isinstance(second, Number):
        return compare_numbers(code, operator.eq, left, right)
    if any(isinstance(part, Grid) for kind in (first, second) for part in within(kind)):
        raise Unsupported("numpy arrays compare item by item, which does not compile here")
    if answer := _allowing_none(code, equal, left, right):
        return answer
    for kind in (first, second):
        if isinstance(kind, RecordOf) and not kind.frozen:
            _require_usual(kind.layout.cls, "__eq__", "__ne__")
    families = {_family(first), _family(second)}
    if families == {Row}:
        return _equal_rows(code, left, right)
    if families == {RecordOf}:
        return _equal_records(code, left, right)
    if families == {OneOf}:
        return _equal_choices(code, left, right)
    if _are_dataclasses(first) and _are_dataclasses(second):
        return tabulated(code, operator.eq, left, right)
    if isinstance(first, SetOf) and isinstance(second, SetOf):
        return code.invoke(plain.equal_sets, *code.parts(left), *code.parts(right))
    from_numpy = any(isinstance(kind, Number) and kind.from_numpy for kind in (first, second))
    if None in families or from_numpy:
        raise Unsupported(f"comparing {first.words} with {second.words} does not compile")
    return FALSE


def _equal_choices(code: Code, left: Value, right: Value) -> Value:
    if left.is_constant and right.is_constant:
        return known(left.constant == right.constant)
    if isinstance(left.kind, OneOf) and isinstance(right.kind, OneOf):
        if len(left.kind.options) < len(right.kind.options):
            left, right = right, left
        assert isinstance(left.kind, OneOf)
        return Value(BOOL, code.op(f"icmp eq {left.typed}, {renumbered(code, right, left.kind)}"))
    if not all(side.kind == TEXT or side.kind.is_text for side in (left, right)):  # type: ignore[attr-defined]
        raise Unsupported("a text is compared with something else here")
    left, right = convert(code, left, TEXT), convert(code, right, TEXT)
    return Value(BOOL, code.op(f"icmp eq {left.typed}, {right.ir}"))


def _equal_records(code: Code, left: Value, right: Value) -> Value:
    """Records are equal to themselves alone, and settings by their values."""
    if left.kind != right.kind:
        return FALSE
    assert isinstance(left.kind, RecordOf)
    cls, answer = left.kind.layout.cls, TRUE
    if not issubclass(cls, Settings):
        return identical(code, left, right)
    for name in cls.model_fields:
        if name not in left.kind.layout.fields:
            raise Unsupported(f"`{name}` cannot be compared in compiled code; compare positions")
        fields = (records.get_field(code, side, name) for side in (left, right))
        answer = Value(BOOL, code.op(f"and i1 {answer.ir}, {equal(code, *fields).ir}"))
    return answer


def matches(code: Code, left: Value, right: Value) -> Value:
    """Equality as lists and dicts test it. They find NaN if it is the very same object."""
    if code.guarded:
        kinds = left.kind, right.kind
        if all(isinstance(kind, Number) and not kind.is_whole for kind in kinds):
            a, b = real(code, left), real(code, right)
            neither = (code.op(f"fcmp uno double {side}, 0.0") for side in (a, b))
            code.give_up_if(code.op("and i1 " + ", ".join(neither)), "NaN is looked for in a list")
        elif any(isinstance(kind, Maybe) for kind in kinds):
            return _allowing_none(code, matches, left, right) or FALSE
    return truth(code, equal(code, left, right))


def _classes(left: Value, right: Value) -> tuple[type, type]:
    first, second = rows.python_class(left.kind), rows.python_class(right.kind)
    if first is None or second is None:
        raise Unsupported("this is a list at times and a tuple at others; make them all lists")
    return first, second


def _equal_rows(code: Code, left: Value, right: Value) -> Value:
    first, second = _classes(left, right)
    if first is not second:
        return FALSE
    if not (isinstance(left.kind, TupleOf) and isinstance(right.kind, TupleOf)):
        return code.invoke(plain.equal_rows, left, right)
    if len(left.kind.items) != len(right.kind.items):
        return FALSE
    answer = "true"
    for pair in zip(code.parts(left), code.parts(right), strict=True):
        answer = code.op(f"and i1 {answer}, {matches(code, *pair).ir}")
    return Value(BOOL, answer)


def ordered(code: Code, operation: Operator, left: Value, right: Value) -> Value:
    """One of `<`, `<=`, `>` and `>=`."""
    left, right = present(code, left), present(code, right)
    first, second = left.kind, right.kind
    if isinstance(first, Number) and isinstance(second, Number):
        return compare_numbers(code, operation, left, right)
    if all(isinstance(kind, OneOf) and kind.is_text for kind in (first, second)):
        return tabulated(code, operation, left, right)
    if _family(first) is Row is _family(second) and len(set(_classes(left, right)) - {range}) == 1:
        if isinstance(first, TupleOf) and isinstance(second, TupleOf):
            return _ordered_tuples(code, operation, code.parts(left), code.parts(right))
        if not isinstance(first, Range) and not isinstance(second, Range):
            return code.invoke(plain.ordered_rows, left, right, constant(code.module, operation))
    raise Unsupported(f"{first.words} and {second.words} have no order that compiles")


def _ordered_tuples(
    code: Code, operation: Operator, left: tuple[Value, ...], right: tuple[Value, ...]
) -> Value:
    if not left or not right:
        return known(operation(len(left), len(right)))
    same = matches(code, left[0], right[0]).ir
    answers = []

    def first_items() -> str:
        answers.append(ordered(code, operation, left[0], right[0]))
        return answers[-1].ir

    def the_rest() -> str:
        answers.append(_ordered_tuples(code, operation, left[1:], right[1:]))
        return answers[-1].ir

    decided = code.only_if(code.negate(same), "i1", first_items, "false")
    answer = code.only_if(same, "i1", the_rest, decided)
    classes = (cls for part in answers for cls in part.kind.classes)  # type: ignore[attr-defined]
    return Value(Number(BOOL.classes | frozenset(classes)), answer)


def identical(code: Code, left: Value, right: Value) -> Value:
    if answer := _allowing_none(code, identical, left, right):
        return answer
    first, second = left.kind, right.kind
    match first, second:
        case Number(), Number():
            return _identical_numbers(code, left, right, first, second)
        case RecordOf(frozen=False), RecordOf(frozen=False):
            same = first == second
            return Value(BOOL, code.op(f"icmp eq {left.typed}, {right.ir}")) if same else FALSE
        case ListOf(python=cls), ListOf() if cls is list:
            return Value(BOOL, code.op(f"icmp eq {left.typed}, {right.ir}"))
        case View(frozen=False) as a, View(frozen=False) as b if not a.was_list and not b.was_list:
            if (a.cls, a.layout) != (b.cls, b.layout):
                return FALSE
            addresses = code.member(left, 0), code.member(right, 0)
            return Value(BOOL, code.op(f"icmp eq ptr {addresses[0]}, {addresses[1]}"))
        case OneOf(options), OneOf() if not any(isinstance(o, str | int) for o in options):
            return Value(BOOL, code.op(f"icmp eq {left.typed}, {renumbered(code, right, first)}"))
    families = {_family(first), _family(second)}
    if len(families) == 2 and None not in families:
        return FALSE
    if {type(first), type(second)} == {View, ListOf}:  # a list that is given to a field is let go
        return FALSE
    raise Unsupported(f"`is` on {first.words} and {second.words} does not compile; use ==")


def _identical_numbers(
    code: Code, left: Value, right: Value, first: Number, second: Number
) -> Value:
    """True, False and an enum's members each exist once. Other numbers may exist many times."""
    for single, other in ((first, second), (second, first)):
        cls, *more = single.classes
        if more or not (cls is bool or (isinstance(cls, type) and issubclass(cls, Enum))):
            continue
        if other.classes <= {cls, Stored(cls)}:
            return Value(BOOL, code.op(f"icmp eq i64 {whole(code, left)}, {whole(code, right)}"))
        if not other.classes & {cls, Stored(cls)}:
            return FALSE
    if first == second and len(first.classes) == 1 and isinstance(cls, Stored):
        same = Value(BOOL, code.op(f"icmp eq {left.typed}, {right.ir}"))
        members = list(cls.cls) if cls.cls is not bool else [0, 1]  # type: ignore[call-overload]
        stray = negation(code, contains(code, constant(code.module, members), left))
        code.give_up_if(code.op(f"and i1 {same.ir}, {stray.ir}"), "`is` compares numbers; use ==")
        return same
    raise Unsupported("`is` does not compare numbers by their value; use ==")


def require_hashable(kind: Kind) -> None:
    for part in within(kind):
        listed = isinstance(part, Row | TupleOf) and rows.python_class(part) is not tuple
        if listed or isinstance(part, SetOf | DictOf | Grid | RecordOf):
            raise Unsupported(f"{part.words} cannot be in a set or be a key; use a tuple")


def contains(code: Code, container: Value, item: Value) -> Value:
    container = present(code, container)
    kind = container.kind
    if isinstance(kind, OneOf) and kind.is_text:
        if not isinstance(item.kind, OneOf):
            raise Unsupported(f"looking for {item.kind.words} within a text does not compile")
        return tabulated(code, operator.contains, container, item)
    if isinstance(kind, DictView) and kind.name != "items":
        mapping = code.parts(container)[0]
        return contains(code, mapping if kind.name == "keys" else code.parts(mapping)[1], item)
    if isinstance(kind, SetOf | DictOf):
        require_hashable(item.kind)
        container = code.parts(container)[0]
    elif not isinstance(kind, Row | TupleOf) and not (isinstance(kind, Grid) and kind.axes == 1):
        raise Unsupported(f"`in` on {kind.words} does not compile")
    if isinstance(kind, TupleOf):
        found = "false"
        for part in code.parts(container):
            found = code.op(f"or i1 {found}, {matches(code, part, item).ir}")
        return Value(BOOL, found)
    if isinstance(kind, Range) and isinstance(item.kind, Number) and item.kind.is_whole:
        start, count, step = (Value(kind.item, code.member(container, n)) for n in range(3))
        return code.invoke(
            plain.is_in_range, Value(kind.item, whole(code, item)), start, count, step
        )
    return code.invoke(plain.holds, container, item)
