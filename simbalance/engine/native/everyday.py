"""Everyday Python that numba lacks: `sum`, `any`, `all`, `reversed`, `not` and `==` on arrays."""

# numba needs each overload's arguments to match those of what it returns, annotations included.
# mypy: disable-error-code="no-untyped-def"

import operator

from numba.core import types
from numba.extending import overload

from simbalance.engine.native.types import ArrayType

_NUMBERS = types.Number | types.Boolean


def _holds_numbers(items) -> bool:
    if isinstance(items, ArrayType):
        return isinstance(items.item_type, _NUMBERS)
    return isinstance(items, types.List | types.UniTuple) and isinstance(items.dtype, _NUMBERS)


@overload(operator.contains)
def _contains(array, value):
    def search(array, value):
        for item in array:
            if item == value:
                return True
        return False

    return search if isinstance(array, ArrayType) else None


@overload(bool)
def _not_empty(array):
    return (lambda array: len(array) > 0) if isinstance(array, ArrayType) else None


@overload(operator.not_)
def _empty(array):
    return (lambda array: len(array) == 0) if isinstance(array, ArrayType) else None


@overload(sum)
def _sum(items, start=0):
    def add(items, start=0):
        total = start
        for item in items:
            total += item
        return total

    return add if isinstance(items, ArrayType) else None


@overload(any)
def _any(items):
    def search(items):
        for item in items:
            if item:
                return True
        return False

    return search if _holds_numbers(items) else None


@overload(all)
def _all(items):
    def search(items):
        for item in items:
            if not item:
                return False
        return True

    return search if _holds_numbers(items) else None


@overload(reversed)
def _reversed(items):
    def backwards(items):
        last = items.start + (len(items) - 1) * items.step
        return range(last, items.start - items.step, -items.step)

    return backwards if isinstance(items, types.RangeType) else None


def _comparable(first, second) -> bool:
    """A state's array compares item by item; a list and a tuple of settings would not."""
    in_state = any(isinstance(each, ArrayType) and not each.readonly for each in (first, second))
    return in_state and _holds_numbers(first) and _holds_numbers(second)


@overload(operator.eq)
def _equal(first, second):
    def compare(first, second):
        if len(first) != len(second):
            return False
        for index in range(len(first)):
            if first[index] != second[index]:
                return False
        return True

    return compare if _comparable(first, second) else None


@overload(operator.ne)
def _unequal(first, second):
    def compare(first, second):
        return not operator.eq(first, second)

    return compare if _comparable(first, second) else None
