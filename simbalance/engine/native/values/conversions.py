"""Holding a value as a wider kind, and reading it as a number of the machine's."""

from collections.abc import Sequence

import numpy as np

from simbalance.engine.model.texts import text_number
from simbalance.engine.native.values.code import Code, Value, double
from simbalance.engine.native.values.kinds import (
    NONE,
    Form,
    Group,
    Kind,
    Maybe,
    Number,
    OneOf,
    Text,
    Unsupported,
)

EXACT = 1 << 53  # a double holds every whole number up to this
INEXACT = "a whole number beyond 2**53 meets a fraction here"


def convert(code: Code, value: Value, kind: Kind) -> Value:
    """`kind` is what `join` has made of the value's kind and others."""
    source = value.kind
    if source == kind:
        return value
    if isinstance(kind, Maybe):
        return _as_maybe(code, value, kind)
    if isinstance(kind, Number) and isinstance(source, Number) and kind.form is not source.form:
        if kind.form is Form.WHOLE:
            return Value(kind, code.op(f"zext {value.typed} to i64"))
        return code.pack(kind, [f"double {exact(code, value)}", f"i1 {wholeness(code, value)}"])
    if isinstance(kind, OneOf) and isinstance(source, OneOf):
        return Value(kind, renumbered(code, value, kind))
    if isinstance(kind, Text) and isinstance(source, OneOf):
        code.texts.update(source.options)
        return Value(kind, look_up(code, value, list(map(text_number, source.options))))
    if isinstance(kind, Group):
        pairs = zip(code.parts(value), kind.parts, strict=True)
        return code.pack(kind, [convert(code, part, wider).typed for part, wider in pairs])
    return Value(kind, value.ir)


def _as_maybe(code: Code, value: Value, kind: Maybe) -> Value:
    if value.kind is kind.missing:
        return Value(kind, "zeroinitializer")
    flag = "true"
    if isinstance(value.kind, Maybe) and value.kind.missing is kind.missing:
        flag, value = opened(code, value)
    return code.pack(kind, [f"i1 {flag}", convert(code, value, kind.present).typed])


def opened(code: Code, maybe: Value) -> tuple[str, Value]:
    """Whether it is there, and what it then is."""
    assert isinstance(maybe.kind, Maybe)
    return code.member(maybe, 0), Value(maybe.kind.present, code.member(maybe, 1))


def present(code: Code, value: Value) -> Value:
    """For an operation that raises on None."""
    if value.kind is NONE:
        code.fail()
    if not isinstance(value.kind, Maybe):
        return value
    flag, inner = opened(code, value)
    code.fail_if(code.negate(flag))
    return inner


def look_up(code: Code, choice: Value, answers: Sequence[int]) -> str:
    """The answer for whichever of its options the choice is."""
    if len(set(answers)) == 1:
        return str(answers[0])
    if list(answers) == list(range(len(answers))):
        return choice.ir
    table = code.module.data(f"[{len(answers)} x i64] [{', '.join(f'i64 {n}' for n in answers)}]")
    return code.load("i64", code.at(table, choice.ir, "i64"))


def renumbered(code: Code, choice: Value, kind: OneOf) -> str:
    """Its index among the options of `kind`, or -1."""
    assert isinstance(choice.kind, OneOf)
    places = {identity: place for place, identity in enumerate(kind.identities)}
    return look_up(code, choice, [places.get(identity, -1) for identity in choice.kind.identities])


def numeric(code: Code, value: Value) -> tuple[Value, Number]:
    value = present(code, value)
    if not isinstance(value.kind, Number):
        raise Unsupported(f"this needs a number, but gets {value.kind.words}")
    return value, value.kind


def whole(code: Code, value: Value) -> str:
    """As an i64, for an operation that raises on a fraction."""
    value, kind = numeric(code, value)
    if kind.form is Form.REAL:
        raise Unsupported("this needs a whole number, but gets a fraction; use // or int()")
    if kind.form is Form.MIXED:
        code.fail_if(code.negate(code.member(value, 1)))
        return code.op(f"fptosi double {code.member(value, 0)} to i64")
    if value.is_constant:
        return str(int(value.constant))
    return code.op(f"zext {value.typed} to i64") if kind.form is Form.TRUTH else value.ir


def position(code: Code, value: Value) -> str:
    """As an index or a count."""
    value, kind = numeric(code, value)
    if np.bool_ in kind.classes:
        raise Unsupported("numpy's True and False are not whole numbers; use int()")
    return whole(code, value)


def real(code: Code, value: Value) -> str:
    """As a double, rounded as `float` would round it."""
    value, kind = numeric(code, value)
    if value.is_constant:
        return double(float(value.constant))
    if kind.is_whole:
        return code.op(f"sitofp i64 {whole(code, value)} to double")
    return code.member(value, 0) if kind.form is Form.MIXED else value.ir


def exact(code: Code, value: Value) -> str:
    """As a double that has the very same value."""
    value, kind = numeric(code, value)
    if kind.form is not Form.WHOLE or not code.guarded:
        return real(code, value)
    if not value.is_constant or float(value.constant) != int(value.constant):
        code.give_up_if(outside(code, value.ir, -EXACT, EXACT), INEXACT)
    return real(code, value)


def wholeness(code: Code, value: Value) -> str:
    """Whether a number is a whole one in CPython."""
    assert isinstance(value.kind, Number)
    if value.kind.form is Form.MIXED:
        return code.member(value, 1)
    return "true" if value.kind.is_whole else "false"


def outside(code: Code, whole_number: str, low: int, high: int) -> str:
    return code.op(f"icmp ugt i64 {code.op(f'sub i64 {whole_number}, {low}')}, {high - low}")


def magnitude(code: Code, real_number: str) -> str:
    return code.external("llvm.fabs.f64", "double", f"double {real_number}")


def not_below(code: Code, real_number: str, limit: float) -> str:
    """Whether its magnitude reaches the limit, or it is NaN."""
    return code.op(f"fcmp uge double {magnitude(code, real_number)}, {double(limit)}")
