"""Guessing what a state does not declare: which fields hold seats or sets, and what seats index.

A wrong guess loses no information. It only makes the game slower to learn.
"""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from simbalance.learning.facts import Fact
from simbalance.learning.survey import Survey

_FIRST_SEATS = (0, 1)  # games count seats from 0, or keep 0 for nobody
_FEWEST_CHANGES = 30
_NEARLY_ALWAYS = 0.9
_MOST_UNEVEN = 3  # one seat's items may change so many times as often as another's
_LEAST_SET = 7  # a smaller number is as well read whole


@dataclass
class Meaning:
    """Of one field. Each seat is given as the value, or the index, that stands for seat 0."""

    seat_value: int | None = None
    seat_axes: dict[int, int] = field(default_factory=dict)  # by the level of arrays
    is_set: bool = False


def meanings(survey: Survey, other: Survey | None) -> dict[str, Meaning]:
    """By field. `other` is a survey at another player count, where the game has one."""
    others = _sightings(other) if other else {}
    return {name: _meaning(seen, others.get(name)) for name, seen in _sightings(survey).items()}


class _Sightings:
    """The values of one field in a survey, and the moves that changed them."""

    def __init__(self, facts: list[Fact], survey: Survey) -> None:
        places = [fact.place for fact in facts]
        self.fact, self.players = facts[0], survey.facts.players
        before, after = survey.before[:, places], survey.after[:, places]
        self.values = set(np.unique(after).tolist())
        moves, changed = np.nonzero(before != after)
        self.old, self.new = before[moves, changed], after[moves, changed]
        indexes = np.array([fact.indexes for fact in facts], int)
        self.changed_indexes = indexes[changed]
        self.used_indexes = indexes[survey.lowest[places] != survey.highest[places]]
        seat = next(fact.place for fact in survey.facts.listed if fact.field == "seat")
        self.movers = survey.before[moves, seat]

    def seats(self, first: int) -> set[int]:
        return set(range(first, first + self.players))

    def names_the_mover(self, seats: NDArray[np.int32], first: int) -> bool:
        """Whether these, one for each change, are the mover whenever they are a seat at all."""
        is_seat = (seats >= first) & (seats < first + self.players)
        return _nearly_all(seats[is_seat] - first == self.movers[is_seat])


def _sightings(survey: Survey) -> dict[str, _Sightings]:
    fields = defaultdict(list)
    for fact in survey.facts.listed:
        fields[fact.field].append(fact)
    return {name: _Sightings(facts, survey) for name, facts in fields.items()}


def _nearly_all(truths: NDArray[np.bool_]) -> bool:
    return len(truths) >= _FEWEST_CHANGES and bool(truths.mean() >= _NEARLY_ALWAYS)


def _meaning(seen: _Sightings, other: _Sightings | None) -> Meaning:
    fact, meaning = seen.fact, Meaning()
    is_open = not (fact.is_measure or fact.is_name or fact.is_seat)
    if fact.is_seat:
        meaning.seat_value = 0
    if fact.per_seat:
        meaning.seat_axes[0] = 0
    for first in _FIRST_SEATS if seen.players > 1 else ():
        if is_open and meaning.seat_value is None and _holds_seats(seen, other, first):
            meaning.seat_value = first
        for axis in range(len(fact.indexes)):
            if axis not in meaning.seat_axes and _is_seat_axis(seen, other, axis, first):
                meaning.seat_axes[axis] = first
    meaning.is_set = is_open and meaning.seat_value is None and _holds_sets(seen)
    return meaning


def _holds_seats(seen: _Sightings, other: _Sightings | None, first: int) -> bool:
    """Its values are the seats, and perhaps one more for nobody."""
    nobody = seen.values - seen.seats(first)
    if len(nobody) > 1 or not seen.values >= seen.seats(first):
        return False
    if other:
        return other.values == other.seats(first) | nobody
    return seen.names_the_mover(seen.new, first)


def _is_seat_axis(seen: _Sightings, other: _Sightings | None, axis: int, first: int) -> bool:
    def fits(sightings: _Sightings) -> bool:
        if set(sightings.used_indexes[:, axis].tolist()) != sightings.seats(first):
            return False
        changes = np.bincount(
            sightings.changed_indexes[:, axis], minlength=first + sightings.players
        )
        return bool(changes[first:].min() * _MOST_UNEVEN >= changes.max())

    if not fits(seen):
        return False
    return fits(other) if other else seen.names_the_mover(seen.changed_indexes[:, axis], first)


def _holds_sets(seen: _Sightings) -> bool:
    """A move adds members to a set or takes some out, whereas counting does both at once."""
    if max(map(abs, seen.values)) < _LEAST_SET:
        return False
    telling = ~np.isin(seen.old, (0, -1)) & ~np.isin(seen.new, (0, -1))
    old, new = seen.old[telling], seen.new[telling]
    return _nearly_all((old & new == old) | (old & new == new))
