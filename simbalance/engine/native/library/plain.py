"""Parts of the library that are written in plain Python, and compiled as a user's helpers are.

They are never run interpreted. Where a result is a new list, the caller passes an empty one.
"""

import math
import operator
import sys
from typing import Any

import numpy as np

from simbalance.engine.model.records import resize

_SHORT_ROW = 24  # up to here, sorting by insertion is the quickest
# From Python 3.12, `sum` makes up for the rounding of fractions, and from 3.14 of whole numbers.
SUM_COMPENSATES = sys.version_info >= (3, 12)
_WHOLES_TOO = sys.version_info >= (3, 14)


# Primitives. Each has a twin in `primitives`.


def give_up(cause: str) -> None:
    """Leave this game to the interpreter."""
    raise NotImplementedError


def matches(first: Any, second: Any) -> bool:
    """Equality, as lists test it."""
    raise NotImplementedError


def axes_of(thing: Any) -> int:
    """How many axes a numpy array has, as a constant. Anything else has none."""
    raise NotImplementedError


def fused(a: float, b: float, c: float) -> float:
    """a * b + c, rounded once."""
    raise NotImplementedError


# Numbers.


def whole_power(base: int, exponent: int) -> int:
    result = 1
    while exponent:
        if exponent & 1:
            result *= base
        exponent >>= 1
        if exponent:
            base *= base
    return result


def real_division(a: float, b: float, rest: float) -> tuple[float, float]:
    """`divmod`, as in CPython's floatobject.c. `rest` is the C library's `fmod(a, b)`."""
    quotient = (a - rest) / b
    if rest == 0:
        rest = math.copysign(0.0, b)
    elif (b < 0) != (rest < 0):
        rest += b
        quotient -= 1.0
    if quotient == 0:
        return math.copysign(0.0, a / b), rest
    floor = float(np.floor(quotient))
    return (floor + 1.0 if quotient - floor > 0.5 else floor), rest


def add_with_error(total: Any, error: float, item: Any) -> tuple[Any, float]:
    """A step of Neumaier's sum, as in CPython's bltinmodule.c."""
    result = total + item
    if isinstance(total, float) and (_WHOLES_TOO or isinstance(item, float)):
        a, b, both = float(total), float(item), float(result)
        error += (a - both) + b if abs(a) >= abs(b) else (b - both) + a
    return result, error


def corrected(total: Any, error: float) -> Any:
    return total + error if error and math.isfinite(error) else total


def round_any(number: Any, digits: int) -> Any:
    if isinstance(number, float):
        return round_to_digits(float(number), digits)
    return round_whole(int(number), digits)


def round_to_digits(number: float, digits: int) -> float:
    """Python rounds the exact value, so the error of the product settles an apparent tie."""
    if not 0 <= digits <= 15 or not abs(number) * whole_power(10, digits) < 2.0**51:
        give_up("round() gets a very large number or many digits here")
    scale = float(whole_power(10, digits))
    scaled = number * scale
    nearest, error = float(np.rint(scaled)), fused(number, scale, -scaled)
    if abs(scaled - nearest) == 0.5 and error != 0:
        nearest = scaled + math.copysign(0.5, error)
    return math.copysign(nearest / scale, number)


def round_whole(number: int, digits: int) -> int:
    if digits >= 0:
        return number
    unit = whole_power(10, -digits)
    down = number - number % unit
    twice = 2 * (number - down)
    return down + unit if twice > unit or (twice == unit and down // unit % 2 == 1) else down


def gcd(a: int, b: int) -> int:
    a, b = abs(a), abs(b)
    while b:
        a, b = b, a % b
    return a


def lcm(a: int, b: int) -> int:
    return abs(a // gcd(a, b) * b) if a and b else 0


def isqrt(number: int) -> int:
    root = int(math.sqrt(number))
    return root - 1 if root * root > number else root


def perm(n: int, k: int) -> int:
    if n < 0 or k < 0:
        raise ValueError
    result = int(k <= n)
    for factor in range(n - k + 1, n + 1 if result else n - k + 1):
        result *= factor
    return result


def factorial(n: int) -> int:
    return perm(n, n)


def comb(n: int, k: int) -> int:
    if n < 0 or k < 0:
        raise ValueError
    result = int(k <= n)
    for step in range(min(k, n - k)):
        result = result * (n - step) // (step + 1)
    return result


def isclose(a: float, b: float, rel_tol: float, abs_tol: float) -> bool:
    if rel_tol < 0 or abs_tol < 0:
        raise ValueError
    if a == b or math.isinf(a) or math.isinf(b):
        return a == b
    gap = abs(b - a)
    return gap <= abs(rel_tol * b) or gap <= abs(rel_tol * a) or gap <= abs_tol


# Rows.


def slice_places(size: int, start: Any, stop: Any, step: Any) -> range:
    if step is None:
        return range(_bound(start, 0, 0, size, size), _bound(stop, size, 0, size, size))
    if step > 0:
        return range(_bound(start, 0, 0, size, size), _bound(stop, size, 0, size, size), step)
    last = size - 1
    return range(_bound(start, last, -1, last, size), _bound(stop, -1, -1, last, size), step)


def _bound(index: Any, default: int, low: int, high: int, size: int) -> int:
    if index is None:
        return default
    place = operator.index(index)
    return max(low, min(place + size if place < 0 else place, high))


def is_in_range(number: int, start: int, count: int, step: int) -> bool:
    return (number - start) % step == 0 and 0 <= (number - start) // step < count


def gather(result: Any, row: Any, places: range) -> None:
    for place in places:
        result.append(row[place])


def append(row: Any, item: Any) -> None:
    row.append(item)


def extend(result: Any, row: Any) -> None:
    for place in range(len(row)):
        result.append(row[place])


def repeat(result: Any, row: Any, times: int) -> None:
    for _ in range(times if len(row) else 0):
        extend(result, row)


def refill(row: Any, items: Any) -> None:
    resize(row, 0)
    extend(row, items)


def overwrite(array: Any, items: Any) -> None:
    if len(array) != len(items):
        raise ValueError
    for place in range(len(array)):
        array[place] = items[place]


def find(row: Any, wanted: Any) -> int:
    """The position of the first such item, or -1."""
    place = 0
    for item in row:
        if matches(item, wanted):
            return place
        place += 1  # noqa: SIM113
    return -1


def holds(row: Any, wanted: Any) -> bool:
    return find(row, wanted) >= 0


def index(row: Any, wanted: Any, /) -> int:
    place = find(row, wanted)
    if place < 0:
        raise ValueError
    return place


def count(row: Any, wanted: Any, /) -> int:
    found = 0
    for item in row:
        found += matches(item, wanted)
    return found


def pop(row: Any, place: int = -1, /) -> Any:
    last = len(row) - 1
    if place < 0:
        place += last + 1
    if not 0 <= place <= last:
        raise IndexError
    item = row[place]
    for later in range(place, last):
        row[later] = row[later + 1]
    resize(row, last)
    return item


def remove(row: Any, wanted: Any, /) -> None:
    pop(row, index(row, wanted))


def insert(row: Any, place: int, item: Any, /) -> None:
    last = len(row)
    place = _bound(place, 0, 0, last, last)
    row.append(item)
    for later in range(last, place, -1):
        row[later] = row[later - 1]
    row[place] = item


def clear(row: Any, /) -> None:
    resize(row, 0)


def reverse(row: Any, /) -> None:
    for place in range(len(row) // 2):
        other = len(row) - 1 - place
        row[place], row[other] = row[other], row[place]


def _goes_before(first: Any, second: Any, reverse: bool) -> bool:
    return bool(second < first if reverse else first < second)


def _require_ordered(keys: Any) -> None:
    for key in keys:
        if key != key:
            give_up("NaN is sorted here")


def sort(row: Any, /, *, key: Any = None, reverse: bool = False) -> None:
    """Both ways are stable, so they give what Python's own sort gives."""
    size = len(row)
    if key is None and size <= _SHORT_ROW:
        _require_ordered(row)
        for end in range(1, size):
            item, place = row[end], end
            while place > 0 and _goes_before(item, row[place - 1], reverse):
                row[place] = row[place - 1]
                place -= 1
            row[place] = item
        return
    items = list(row)
    order = stable_order(items if key is None else [key(item) for item in items], reverse)
    for place in range(size):
        row[place] = items[order[place]]


def stable_order(keys: Any, reverse: bool) -> list[int]:
    """The positions of the keys in sorted order, by merging ever longer runs."""
    _require_ordered(keys)
    size, width = len(keys), 1
    order, merged = list(range(size)), list(range(size))
    while width < size:
        for start in range(0, size, 2 * width):
            middle, stop = min(start + width, size), min(start + 2 * width, size)
            left, right = start, middle
            for place in range(start, stop):
                if left == middle or (
                    right < stop and _goes_before(keys[order[right]], keys[order[left]], reverse)
                ):
                    merged[place] = order[right]
                    right += 1
                else:
                    merged[place] = order[left]
                    left += 1
        order, merged, width = merged, order, 2 * width
    return order


def equal_rows(first: Any, second: Any) -> bool:
    if len(first) != len(second):
        return False
    for place in range(len(first)):
        if not matches(first[place], second[place]):
            return False
    return True


def ordered_rows(first: Any, second: Any, operation: Any) -> Any:
    for place in range(min(len(first), len(second))):
        if not matches(first[place], second[place]):
            return operation(first[place], second[place])
    return operation(len(first), len(second))


# Sets and dicts, as rows of members, keys and values.


def add_member(members: Any, member: Any, /) -> None:
    if find(members, member) < 0:
        members.append(member)


def discard(members: Any, member: Any, /) -> None:
    if (place := find(members, member)) >= 0:
        pop(members, place)


def add_members(result: Any, members: Any, other: Any, wanted: bool) -> None:
    """Add those that are in `other`, or those that are not."""
    for member in members:
        if holds(other, member) == wanted:
            result.append(member)


def is_subset(members: Any, other: Any) -> bool:
    for member in members:
        if not holds(other, member):
            return False
    return True


def equal_sets(first: Any, second: Any) -> bool:
    return len(first) == len(second) and is_subset(first, second)


def value_for(keys: Any, values: Any, key: Any) -> Any:
    return values[index(keys, key)]


def get(keys: Any, values: Any, key: Any, default: Any = None, /) -> Any:
    place = find(keys, key)
    return default if place < 0 else values[place]


def put(keys: Any, values: Any, key: Any, value: Any) -> None:
    place = find(keys, key)
    if place < 0:
        keys.append(key)
        values.append(value)
    else:
        values[place] = value


def setdefault(keys: Any, values: Any, key: Any, default: Any = None, /) -> Any:
    if find(keys, key) < 0:
        put(keys, values, key, default)
    return value_for(keys, values, key)
