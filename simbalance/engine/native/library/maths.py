"""The `math` module."""

import math
import operator
from collections.abc import Callable
from functools import partial
from typing import Any

from simbalance.engine.native.library import plain
from simbalance.engine.native.library.registry import twin
from simbalance.engine.native.values import numbers
from simbalance.engine.native.values.code import Code, Value, double, integer
from simbalance.engine.native.values.conversions import exact, magnitude, numeric, position, real
from simbalance.engine.native.values.kinds import BOOL, FLOAT, INT, Number, Unsupported

# Python takes these from the C library as they are, and so gives the same last digit.
_OF_ONE = (
    "sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh exp expm1 log2 log10 erf erfc"
)
_OF_TWO = "atan2 pow fmod"


def _of_one(name: str, code: Code, x: Value, /) -> Value:
    return Value(FLOAT, numbers.finite(code, numbers.c_function(code, name, real(code, x))))


def _of_two(name: str, code: Code, x: Value, y: Value, /) -> Value:
    result = numbers.c_function(code, name, real(code, x), real(code, y))
    return Value(FLOAT, numbers.finite(code, result))


for _name in [*_OF_ONE.split(), "log1p"]:
    twin(getattr(math, _name))(partial(_of_one, _name))
for _name in _OF_TWO.split():
    twin(getattr(math, _name))(partial(_of_two, _name))


@twin(math.sqrt)
def _sqrt(code: Code, x: Value, /) -> Value:
    number = real(code, x)
    if code.checked:
        code.fail_if(code.op(f"fcmp olt double {number}, 0.0"))
    return Value(FLOAT, code.external("llvm.sqrt.f64", "double", f"double {number}"))


@twin(math.log)
def _log(code: Code, x: Value, base: Value | None = None, /) -> Value:
    natural = _of_one("log", code, x)
    if base is None:
        return natural
    return numbers.arithmetic(code, operator.truediv, natural, _of_one("log", code, base))


def _rounded(rounding: str, code: Code, x: Value, /) -> Value:
    if isinstance(x.kind, Number) and x.kind.from_numpy:  # numpy's numbers go by way of a float
        x = Value(FLOAT, exact(code, x))
    return numbers.to_whole(code, x, rounding)


for _name in ("floor", "ceil"):
    twin(getattr(math, _name))(partial(_rounded, _name))


@twin(math.trunc)
def _trunc(code: Code, x: Value, /) -> Value:
    if numeric(code, x)[1].from_numpy:
        raise Unsupported("math.trunc does not take numpy's numbers; use int()")
    return numbers.to_whole(code, x)


@twin(math.fabs)
def _fabs(code: Code, x: Value, /) -> Value:
    return Value(FLOAT, magnitude(code, real(code, x)))


@twin(math.copysign)
def _copysign(code: Code, x: Value, y: Value, /) -> Value:
    both = (f"double {real(code, operand)}" for operand in (x, y))
    return Value(FLOAT, code.external("llvm.copysign.f64", "double", *both))


def _scaled(factor: float, code: Code, x: Value, /) -> Value:
    return Value(FLOAT, code.op(f"fmul double {real(code, x)}, {double(factor)}"))


twin(math.degrees)(partial(_scaled, 180 / math.pi))
twin(math.radians)(partial(_scaled, math.pi / 180))


def _against_infinity(order: str, code: Code, x: Value, /) -> Value:
    size = magnitude(code, real(code, x))
    return Value(BOOL, code.op(f"fcmp {order} double {size}, {double(math.inf)}"))


twin(math.isnan)(partial(_against_infinity, "uno"))
twin(math.isinf)(partial(_against_infinity, "oeq"))
twin(math.isfinite)(partial(_against_infinity, "olt"))


@twin(math.isclose)
def _isclose(
    code: Code, a: Value, b: Value, *, rel_tol: Value | None = None, abs_tol: Value | None = None
) -> Value:
    given = (a, b, rel_tol or Value(FLOAT, double(1e-9)), abs_tol or integer(0))
    return code.invoke(plain.isclose, *(Value(FLOAT, real(code, value)) for value in given))


def _of_wholes(function: Callable[..., Any], code: Code, /, *wholes: Value) -> Value:
    return code.invoke(function, *(Value(INT, position(code, value)) for value in wholes))


for _name in ("gcd", "lcm", "isqrt", "factorial", "comb", "perm"):
    twin(getattr(math, _name))(partial(_of_wholes, getattr(plain, _name)))
