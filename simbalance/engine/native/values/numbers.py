"""Arithmetic. The class of a result is found by asking Python, with a sample of each operand."""

import math
import operator
import warnings
from collections.abc import Callable
from enum import IntFlag
from functools import cache
from typing import Any

import numpy as np

from simbalance.engine.native.library import plain
from simbalance.engine.native.values.code import Code, Value, double
from simbalance.engine.native.values.constants import constant
from simbalance.engine.native.values.conversions import (
    EXACT,
    INEXACT,
    exact,
    magnitude,
    not_below,
    numeric,
    outside,
    real,
    whole,
    wholeness,
)
from simbalance.engine.native.values.kinds import (
    FLOAT,
    INT,
    Form,
    Number,
    Stored,
    Unsupported,
    is_numpy,
    number,
)

Operator = Callable[..., Any]
OVERFLOW = "a whole number goes beyond 64 bits here"
_BY_ZERO = "one of numpy's numbers is divided by zero here"
_SIMPLE = {operator.add: "add", operator.sub: "sub", operator.mul: "mul"}
_BITWISE = {operator.and_: "and", operator.or_: "or", operator.xor: "xor"}
_ON_BITS = (*_BITWISE, operator.lshift, operator.rshift, operator.invert)
# On numpy's booleans, + and * are `or` and `and`.
_LOGICAL = {**_BITWISE, operator.add: "or", operator.mul: "and"}
_ORDERS = {
    operator.eq: ("eq", "oeq"),
    operator.ne: ("ne", "une"),
    operator.lt: ("slt", "olt"),
    operator.le: ("sle", "ole"),
    operator.gt: ("sgt", "ogt"),
    operator.ge: ("sge", "oge"),
}
_LARGEST_FOLDED = 4096  # as an exponent or a shift


def samples_of(kind: Number) -> list[Any]:
    samples: list[Any] = []
    for cls in kind.classes:
        if isinstance(cls, Stored):
            samples += [True, 1] if cls.cls is bool else [1]
        else:
            samples.append(cls(1) if cls in (float, bool) or is_numpy(cls) else 1)
    return samples


@cache
def result_kind(operation: Operator, *operands: Number) -> Number:
    """Bits are only taken of whole numbers: a fraction among the operands raises as it runs."""
    rows: list[tuple[Any, ...]] = [()]
    for kind in operands:
        samples = samples_of(kind)
        if operation in _ON_BITS and kind.form is Form.MIXED:
            samples = [sample for sample in samples if not isinstance(sample, float | np.floating)]
        rows = [(*row, sample) for row in rows for sample in samples]
    try:
        with warnings.catch_warnings(action="ignore"):
            classes: set[Any] = {type(operation(*row)) for row in rows}
    except TypeError:
        kinds = " and ".join(kind.words for kind in operands)
        raise Unsupported(f"this cannot be done with {kinds}") from None
    if np.float16 in classes or (np.float32 in classes and len(classes) > 1):
        raise Unsupported("this has 32 bits at times and 64 at others; put float() round it")
    if operation in _ON_BITS:
        flags = {cls for kind in operands for cls in kind.classes if _is_flag(cls)}
        if flags and operation is operator.invert:
            raise Unsupported("`~` on an IntFlag does not compile; put int() round the flag")
        classes |= flags
    return Number(frozenset(classes))


def _is_flag(cls: object) -> bool:
    return isinstance(cls, type) and issubclass(cls, IntFlag)


def folded(code: Code, operation: Operator, *operands: Value) -> Value | None:
    """The result, if the operands are constants of Python's own classes."""
    things = [operand.constant for operand in operands]
    if not all(isinstance(thing, int | float) and not is_numpy(type(thing)) for thing in things):
        return None
    if operation in (operator.pow, operator.lshift) and abs(things[1]) > _LARGEST_FOLDED:
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            return constant(code.module, operation(*things))
    except (ArithmeticError, TypeError, ValueError):
        return None


def arithmetic(code: Code, operation: Operator, left: Value, right: Value) -> Value:
    if known := folded(code, operation, left, right):
        return known
    (left, first), (right, second) = numeric(code, left), numeric(code, right)
    kind = result_kind(operation, first, second)
    if kind.form is Form.TRUTH:
        bits = [code.op(f"trunc i64 {whole(code, operand)} to i1") for operand in (left, right)]
        return Value(kind, code.op(f"{_LOGICAL[operation]} i1 {bits[0]}, {bits[1]}"))
    if np.bool_ in kind.classes and operation not in _BITWISE:
        raise Unsupported("numpy adds True to True as `or` does; put int() round one of them")
    if kind.from_numpy:
        _fit_small_classes(code, result_kind(operator.add, first, second), left, right)
    if operation is operator.pow and kind.is_whole and _is_below_zero(right):
        if kind.from_numpy:
            code.fail()
        kind = FLOAT
    if kind.is_whole:
        result = Value(kind, _on_wholes(code, operation, kind, left, right))
        _fit_small_classes(code, kind, result)
        return result
    if kind.form is Form.MIXED:
        return _on_mixed(code, operation, kind, left, right)
    read = exact if operation is operator.truediv and first.form is not Form.REAL else real
    if second.form is Form.REAL:
        read = real
    a, b = (_rounded(code, kind, read(code, operand)) for operand in (left, right))
    if np.float32 in kind.classes:
        return Value(kind, _on_singles(code, operation, a, b))
    return Value(kind, _on_reals(code, operation, kind, a, b))


def _is_below_zero(value: Value) -> bool:
    return bool(value.is_constant and value.constant < 0)


def _fit_small_classes(code: Code, kind: Number, *values: Value) -> None:
    """numpy wraps round or raises where a number does not fit."""
    small = [cls for cls in kind.classes if is_numpy(cls) and issubclass(cls, np.integer)]
    limits = [np.iinfo(cls) for cls in small if cls is not np.int64]
    if not limits or not code.guarded:
        return
    low, high = max(limit.min for limit in limits), min(limit.max for limit in limits)
    cause = f"a number here is outside {low} to {high}, which its numpy array holds; use int()"
    for value in values:
        assert isinstance(value.kind, Number)
        if not value.kind.is_whole:
            raise Unsupported("numpy's small whole numbers meet fractions here; use int()")
        code.give_up_if(outside(code, whole(code, value), low, high), cause)


def _raise_if(code: Code, kind: Number, condition: str, numpy_cause: str) -> None:
    """Python raises, where numpy may go on."""
    if kind.from_numpy:
        code.give_up_if(condition, numpy_cause)
    else:
        code.fail_if(condition)


def guarded_sum(code: Code, name: str, a: str, b: str) -> str:
    """`name` is add, sub or mul."""
    if not code.guarded:
        return code.op(f"{name} nsw i64 {a}, {b}")
    both = code.external(f"llvm.s{name}.with.overflow.i64", "{i64, i1}", f"i64 {a}", f"i64 {b}")
    code.give_up_if(code.op(f"extractvalue {{i64, i1}} {both}, 1"), OVERFLOW)
    return code.op(f"extractvalue {{i64, i1}} {both}, 0")


def _on_wholes(code: Code, operation: Operator, kind: Number, left: Value, right: Value) -> str:
    a, b = whole(code, left), whole(code, right)
    if operation in _SIMPLE:
        return guarded_sum(code, _SIMPLE[operation], a, b)
    if operation in _BITWISE:
        return code.op(f"{_BITWISE[operation]} i64 {a}, {b}")
    if operation in (operator.lshift, operator.rshift):
        return _shift(code, operation is operator.lshift, kind, a, b)
    if operation is operator.pow:
        negative = code.op(f"icmp slt i64 {b}, 0")
        code.give_up_if(negative, "a whole number has a negative power here; write 2.0 for 2")
        return code.invoke(plain.whole_power, Value(INT, a), Value(INT, b)).ir
    divisor = int(right.constant) if right.is_constant else 0
    if divisor > 0 and divisor.bit_count() == 1:
        if operation is operator.mod:
            return code.op(f"and i64 {a}, {divisor - 1}")
        return code.op(f"ashr i64 {a}, {divisor.bit_length() - 1}")
    if divisor <= 0:
        _raise_if(code, kind, code.op(f"icmp eq i64 {b}, 0"), _BY_ZERO)
        if code.guarded:
            code.give_up_if(code.op(f"icmp eq i64 {a}, {-(2**63)}"), OVERFLOW)
    # The processor rounds towards zero, and Python down.
    rest = code.op(f"srem i64 {a}, {b}")
    unlike = code.op(f"icmp slt i64 {rest if divisor > 0 else code.op(f'xor i64 {rest}, {b}')}, 0")
    adjust = code.op(f"and i1 {unlike}, {code.op(f'icmp ne i64 {rest}, 0')}")
    if operation is operator.mod:
        return code.op(f"add nsw i64 {rest}, {code.select(adjust, 'i64', b, '0')}")
    quotient = code.op(f"sdiv i64 {a}, {b}")
    return code.op(f"sub nsw i64 {quotient}, {code.op(f'zext i1 {adjust} to i64')}")


def _shift(code: Code, leftwards: bool, kind: Number, a: str, count: str) -> str:
    if code.checked:
        _raise_if(code, kind, code.op(f"icmp slt i64 {count}, 0"), "a shift is negative here")
    if not leftwards:
        if code.checked:
            count = code.external("llvm.umin.i64", "i64", f"i64 {count}", "i64 63")
        return code.op(f"ashr i64 {a}, {count}")
    if code.checked:
        code.give_up_if(code.op(f"icmp ugt i64 {count}, {62 if a == '1' else 63}"), OVERFLOW)
    shifted = code.op(f"shl i64 {a}, {count}")
    if code.guarded and a != "1":
        back = code.op(f"ashr i64 {shifted}, {count}")
        code.give_up_if(code.op(f"icmp ne i64 {back}, {a}"), OVERFLOW)
    return shifted


def c_function(code: Code, name: str, *reals: str) -> str:
    """The C library's, which Python calls too. LLVM must not put a near formula in its place."""
    typed = (f"double {argument}" for argument in reals)
    pure = "nobuiltin nounwind willreturn memory(none)"
    return code.external(name, "double", *typed, attributes=pure)


def finite(code: Code, result: str) -> str:
    """Python raises for most such results, so the interpreter is left to decide."""
    if code.guarded:
        code.give_up_if(not_below(code, result, math.inf), "the result is not a finite number")
    return result


def _on_reals(code: Code, operation: Operator, kind: Number, a: str, b: str) -> str:
    if operation in _SIMPLE:
        return code.op(f"f{_SIMPLE[operation]} double {a}, {b}")
    if operation is operator.pow:
        return finite(code, c_function(code, "pow", a, b))
    _raise_if(code, kind, code.op(f"fcmp oeq double {b}, 0.0"), _BY_ZERO)
    if operation is operator.truediv:
        return code.op(f"fdiv double {a}, {b}")
    rest = Value(FLOAT, c_function(code, "fmod", a, b))
    both = code.invoke(plain.real_division, Value(FLOAT, a), Value(FLOAT, b), rest)
    return code.member(both, int(operation is operator.mod))


def _rounded(code: Code, kind: Number, real_number: str) -> str:
    """numpy rounds a Python number to 32 bits when it meets a `float32`."""
    if np.float32 not in kind.classes:
        return real_number
    return code.op(f"fpext float {code.op(f'fptrunc double {real_number} to float')} to double")


def _on_singles(code: Code, operation: Operator, a: str, b: str) -> str:
    if operation not in (*_SIMPLE, operator.truediv):
        raise Unsupported("only + - * and / compile for a float32; put float() round it")
    a, b = (code.op(f"fptrunc double {operand} to float") for operand in (a, b))
    result = code.op(f"f{_SIMPLE.get(operation, 'div')} float {a}, {b}")
    return code.op(f"fpext float {result} to double")


def _on_mixed(code: Code, operation: Operator, kind: Number, left: Value, right: Value) -> Value:
    """Doubles do exact sums on whole numbers, as long as those stay below 2**53."""
    a, b = exact(code, left), exact(code, right)
    is_whole = code.op(f"and i1 {wholeness(code, left)}, {wholeness(code, right)}")
    if operation is operator.pow:
        negative = code.op(f"and i1 {is_whole}, {code.op(f'fcmp olt double {b}, 0.0')}")
        if kind.from_numpy:
            code.give_up_if(negative, "one of numpy's whole numbers has a negative power here")
        is_whole = code.op(f"xor i1 {is_whole}, {negative}")
    result = _on_reals(code, operation, kind, a, b)
    if code.guarded:
        for large in (result,) if operation in _SIMPLE else (result, a):
            code.give_up_if(code.op(f"and i1 {is_whole}, {not_below(code, large, EXACT)}"), INEXACT)
    return _mixed(code, kind, result, is_whole)


def _mixed(code: Code, kind: Number, result: str, is_whole: str) -> Value:
    """A whole zero has no sign."""
    sign_of_zero = code.select(is_whole, "double", double(0.0), double(-0.0))
    unsigned = code.op(f"fadd double {result}, {sign_of_zero}") if code.guarded else result
    return code.pack(kind, [f"double {unsigned}", f"i1 {is_whole}"])


def unary(code: Code, operation: Operator, operand: Value) -> Value:
    """One of `-x`, `+x`, `~x` and `abs(x)`."""
    if known := folded(code, operation, operand):
        return known
    operand, source = numeric(code, operand)
    kind = result_kind(operation, source)
    if kind.form is Form.TRUTH:
        return Value(kind, code.negate(operand.ir) if operation is operator.invert else operand.ir)
    if np.bool_ in kind.classes:
        raise Unsupported("this is numpy's True at times and a number at others; use int()")
    if kind.is_whole:
        result = Value(kind, _on_a_whole(code, operation, whole(code, operand)))
        _fit_small_classes(code, kind, result)
        return result
    if any(is_numpy(cls) and issubclass(cls, np.integer) for cls in kind.classes):
        raise Unsupported("numpy's whole numbers meet fractions here; use int() or float()")
    a = real(code, operand)
    if operation is not operator.pos:
        a = magnitude(code, a) if operation is abs else code.op(f"fneg double {a}")
    if kind.form is Form.MIXED:
        return _mixed(code, kind, a, wholeness(code, operand))
    return Value(kind, a)


def _on_a_whole(code: Code, operation: Operator, a: str) -> str:
    if operation is operator.pos:
        return a
    if operation is operator.invert:
        return code.op(f"xor i64 {a}, -1")
    negated = guarded_sum(code, "sub", "0", a)
    if operation is abs:
        return code.select(code.op(f"icmp slt i64 {a}, 0"), "i64", negated, a)
    return negated


def compare_numbers(code: Code, operation: Operator, left: Value, right: Value) -> Value:
    if known := folded(code, operation, left, right):
        return known
    (left, first), (right, second) = numeric(code, left), numeric(code, right)
    kind = result_kind(operation, first, second)
    on_wholes, on_reals = _ORDERS[operation]
    if first.is_whole and second.is_whole:
        a, b = whole(code, left), whole(code, right)
        return Value(kind, code.op(f"icmp {on_wholes} i64 {a}, {b}"))
    common = result_kind(operator.add, first, second)
    a, b = (_rounded(code, common, exact(code, operand)) for operand in (left, right))
    return Value(kind, code.op(f"fcmp {on_reals} double {a}, {b}"))


def to_whole(code: Code, value: Value, rounding: str = "trunc") -> Value:
    """`int(x)`, or with `rounding` as floor, ceil or rint, what `math` and `round` give."""
    value, kind = numeric(code, value)
    if kind.is_whole:
        known = int(value.constant) if value.is_constant else None
        return Value(INT, whole(code, value)) if known is None else constant(code.module, known)
    result = real(code, value)
    if rounding != "trunc":
        result = code.external(f"llvm.{rounding}.f64", "double", f"double {result}")
    if code.checked:
        code.give_up_if(not_below(code, result, 2.0**63), OVERFLOW)
    return Value(INT, code.op(f"fptosi double {result} to i64"))


def to_numpy(code: Code, value: Value, dtype: type) -> Value:
    """What storing the number in an array of this type makes of it."""
    value, source = numeric(code, value)
    kind = number(dtype)
    if kind.form is Form.TRUTH:
        return Value(kind, code.op(f"fcmp une double {real(code, value)}, 0.0"))
    if kind.form is Form.REAL:
        read = exact if dtype is np.float32 else real
        return Value(kind, _rounded(code, kind, read(code, value)))
    result = Value(kind, to_whole(code, value).ir)
    if source != kind:
        _fit_small_classes(code, kind, result)
    return result
