"""The combinations of values that a search may try, and how far each is from the present rules."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from itertools import product
from typing import Any

from simbalance.errors import InputError
from simbalance.runs.spec.assignments import value_at
from simbalance.runs.spec.cells import Cell
from simbalance.runs.spec.experiment import Experiment
from simbalance.runs.spec.parsing import MOST_CELLS, Range, parse_range, parse_values, typed

Combination = tuple[int, ...]
"""For each axis, the place of a value on it."""


@dataclass(frozen=True)
class Axis:
    """One varied key. Numbers are in rising order."""

    key: str
    values: list[Any]
    present: Any
    numeric: bool

    @cached_property
    def home(self) -> int | None:
        """The place of the present value, if it is on offer."""
        wanted, *among = (
            value if self.numeric else typed(value).casefold().replace(" ", "")
            for value in (self.present, *self.values)
        )
        return among.index(wanted) if wanted in among else None

    def distance(self, place: int) -> float:
        if not self.numeric:
            return float(place != self.home)
        span = max(self.values[-1], self.present) - min(self.values[0], self.present)
        return float(abs(self.values[place] - self.present) / span) if span else 0.0


class Space:
    def __init__(self, experiment: Experiment, present: Sequence[Cell]) -> None:
        self.axes = []
        for key, given in experiment.vary.items():
            try:
                self.axes.append(_axis(key, given, _present_value(key, present)))
            except InputError as error:
                raise experiment.error(f"{key}: {error}", "vary", key) from None
        self.size = math.prod(len(axis.values) for axis in self.axes)
        self.nearest: Combination = tuple(
            min(range(len(axis.values)), key=axis.distance) for axis in self.axes
        )
        """The present rules, or what comes closest to them."""

    def everything(self) -> Iterator[Combination]:
        return product(*(range(len(axis.values)) for axis in self.axes))

    def values(self, point: Combination) -> dict[str, Any]:
        return {axis.key: axis.values[place] for axis, place in zip(self.axes, point, strict=True)}

    def changed(self, point: Combination) -> list[str]:
        return [axis.key for axis, at in zip(self.axes, point, strict=True) if at != axis.home]

    def distance(self, point: Combination) -> float:
        return sum(axis.distance(place) for axis, place in zip(self.axes, point, strict=True))

    def single_changes(self, count: int) -> list[Combination]:
        """Up to that many values of each key, evenly spread, with the other keys left alone."""
        found = [self.nearest]
        for index, axis in enumerate(self.axes):
            last = len(axis.values) - 1
            places = {round(step * last / max(count - 1, 1)) for step in range(count)}
            found += [_moved(self.nearest, index, place) for place in sorted(places)]
        return list(dict.fromkeys(found))

    def neighbours(self, point: Combination, tried: Sequence[Combination]) -> list[Combination]:
        """Untried points nearby: one change undone, or half-way to the next point along an axis."""
        found = [_moved(point, index, place) for index, place in enumerate(self.nearest)]
        for index, axis in enumerate(self.axes):
            if not axis.numeric:
                continue
            here, stride = point[index], max(2, len(axis.values) // 5)
            line = [other[index] for other in tried if _moved(other, index, here) == point]
            below = max((place for place in line if place < here), default=here - stride)
            above = min((place for place in line if place > here), default=here + stride)
            for place in ((below + here) // 2, (above + here + 1) // 2):
                found.append(_moved(point, index, min(max(place, 0), len(axis.values) - 1)))
        return [near for near in dict.fromkeys(found) if near not in tried]


def _moved(point: Combination, index: int, place: int) -> Combination:
    return (*point[:index], place, *point[index + 1 :])


def _present_value(key: str, cells: Sequence[Cell]) -> Any:
    """None for a key that names nothing; planning a cell with it then says what is wrong."""
    for contender in (contender for cell in cells for contender in cell.contenders):
        if key.casefold().startswith(prefix := f"strategy.{contender.label}.".casefold()):
            return contender.value_of(key[len(prefix) :])
    if key.casefold() == "game":
        return cells[0].game.typed
    try:
        return value_at(cells[0].rules, key)
    except (StopIteration, LookupError, ValueError, AttributeError):
        return None


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _axis(key: str, given: Any, present: Any) -> Axis:
    span = parse_range(given) if isinstance(given, str) else None
    if span and ":" not in given:
        values: list[Any] = _stepped(span, isinstance(present, float)).values()
        values.append(int(span.high) if span.high == int(span.high) else float(span.high))
        if _is_number(present) and span.low <= present <= span.high:
            values.append(present)
    else:
        values = parse_values(given)
    if not values:
        raise InputError("give it some values to vary, as in A,B or 1..5.")
    if not _is_number(present):
        return Axis(key, list({typed(value): value for value in values}.values()), present, False)
    try:
        values = sorted({float(value) for value in values})
    except (TypeError, ValueError):
        raise InputError(f"it takes numbers, not {typed(values)}.") from None
    if isinstance(present, int):
        values = [int(value) if value.is_integer() else value for value in values]
    return Axis(key, values, present, True)


def _stepped(span: Range, fractions: bool) -> Range:
    """Whole numbers go by 1 where they can; fractions by a round step that gives 100 or more."""
    width = span.high - span.low
    if span.whole and not fractions:
        return replace(span, step=Decimal(10) ** len(str(int(width) // MOST_CELLS).lstrip("0")))
    return replace(span, whole=False, step=Decimal(10) ** (width.adjusted() - 2))
