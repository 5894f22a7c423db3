"""numpy's work on whole arrays, written in plain Python and compiled as `plain` is."""

from typing import Any

import numpy as np

from simbalance.engine.native.library.plain import axes_of, give_up, sort, stable_order

_BLOCK, _LANES = 128, 8  # of numpy's pairwise sum


def _part(operand: Any, place: int, result: Any) -> Any:
    """What goes with one item or row of the result. An operand with fewer axes goes with all."""
    if axes_of(operand) < axes_of(result):
        return operand
    if len(operand) != len(result):
        give_up("numpy arrays of different shapes meet here")
    return operand[place]


def fill_from_one(result: Any, operation: Any, a: Any) -> None:
    for place in range(len(result)):
        if axes_of(result) > 1:
            fill_from_one(result[place], operation, _part(a, place, result))
        else:
            result[place] = operation(_part(a, place, result))


def fill_from_two(result: Any, operation: Any, a: Any, b: Any) -> None:
    _require_some(result)
    for place in range(len(result)):
        first, second = _part(a, place, result), _part(b, place, result)
        if axes_of(result) > 1:
            fill_from_two(result[place], operation, first, second)
        else:
            result[place] = operation(first, second)


def fill_by_choice(result: Any, condition: Any, a: Any, b: Any) -> None:
    _require_some(result)
    for place in range(len(result)):
        test = _part(condition, place, result)
        first, second = _part(a, place, result), _part(b, place, result)
        if axes_of(result) > 1:
            fill_by_choice(result[place], test, first, second)
        elif test:
            result[place] = first
        else:
            result[place] = second


def _require_some(result: Any) -> None:
    if len(result) == 0:
        give_up("an empty numpy array meets another operand here")


def fill_from_rows(result: Any, rows: Any) -> None:
    if len(rows) != len(result):
        give_up("rows of different lengths go into a numpy array here")
    for place in range(len(result)):
        if axes_of(result) > 1:
            fill_from_rows(result[place], rows[place])
        else:
            result[place] = rows[place]


def itself(item: Any) -> Any:
    return item


def smaller(a: Any, b: Any) -> Any:
    return a if a < b or a != a else b


def larger(a: Any, b: Any) -> Any:
    return a if a > b or a != a else b


def flat(array: Any) -> Any:
    if axes_of(array) == 1:
        return array
    result, used = np.zeros(array.size, array.dtype), 0
    for row in array:
        for item in flat(row):
            result[used] = item
            used += 1
    return result


def masked(array: Any, mask: Any) -> Any:
    if len(mask) != len(array):
        raise IndexError
    return picked(array, flatnonzero(mask))


def picked(array: Any, places: Any) -> Any:
    result = np.zeros(len(places), array.dtype)
    for place in range(len(places)):
        result[place] = array[places[place]]
    return result


def set_masked(array: Any, mask: Any, value: Any) -> None:
    if len(mask) != len(array):
        raise IndexError
    for place in flatnonzero(mask):
        array[place] = value


def count_nonzero(array: Any) -> Any:
    return np.int64(sum(1 for item in flat(array) if item))


def flatnonzero(array: Any) -> Any:
    items = flat(array)
    return np.array([place for place in range(len(items)) if items[place]], np.int64)


def any_of(array: Any) -> Any:
    return np.bool_(count_nonzero(array) > 0)


def all_of(array: Any) -> Any:
    return np.bool_(count_nonzero(array) == array.size)


def sum_of_wholes(array: Any) -> Any:
    return np.int64(sum(int(item) for item in flat(array)))


def sum_of_reals(array: Any) -> Any:
    """In the order of numpy's pairwise sum, which decides the last digit."""
    size, total = len(array), np.float64(0)
    if size > _BLOCK:
        give_up("more than 128 fractions are summed by numpy here; use a loop")
    paired = size - size % _LANES
    if paired:
        lanes = array[:_LANES].copy()
        for place in range(_LANES, paired):
            lanes[place % _LANES] += array[place]
        total += ((lanes[0] + lanes[1]) + (lanes[2] + lanes[3])) + (
            (lanes[4] + lanes[5]) + (lanes[6] + lanes[7])
        )
    for place in range(paired, size):
        total += array[place]
    return total


def mean(array: Any) -> Any:
    return array.sum() / array.size


def product(array: Any) -> Any:
    result = np.int64(1)
    for item in flat(array):
        result *= int(item)
    return result


def dot(a: Any, b: Any) -> Any:
    if len(a) != len(b):
        raise ValueError
    return (a * b).sum()


def fill_cumulative(result: Any, array: Any) -> None:
    for place in range(len(array)):
        result[place] = array[place]
        if place:
            result[place] += result[place - 1]


def _best_place(items: Any, highest: bool) -> Any:
    if len(items) == 0:
        raise ValueError
    best = 0
    for place in range(len(items)):
        if items[place] != items[place]:
            return np.int64(place)
        if items[place] > items[best] if highest else items[place] < items[best]:
            best = place
    return np.int64(best)


def argmax(array: Any) -> Any:
    return _best_place(flat(array), True)


def argmin(array: Any) -> Any:
    return _best_place(flat(array), False)


def largest(array: Any) -> Any:
    return flat(array)[argmax(array)]


def smallest(array: Any) -> Any:
    return flat(array)[argmin(array)]


def sorted_copy(array: Any) -> Any:
    result = array.copy()
    sort(result)
    return result


def stable_argsort(array: Any) -> Any:
    return np.array(stable_order(array, False), np.int64)


def unique(array: Any) -> Any:
    items = sorted_copy(flat(array))
    firsts = [place for place in range(len(items)) if not place or items[place] != items[place - 1]]
    return picked(items, np.array(firsts, np.int64))


def bincount(array: Any, minlength: int) -> Any:
    if minlength < 0 or (len(array) and smallest(array) < 0):
        raise ValueError
    counts = np.zeros(max(minlength, int(largest(array)) + 1 if len(array) else 0), np.int64)
    for item in array:
        counts[item] += 1
    return counts
