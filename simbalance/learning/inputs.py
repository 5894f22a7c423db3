"""The network's inputs. Each reads one fact as one of a few levels, from a seat's point of view.

Seats are counted from the viewer's, so that what is learned in one seat serves in all.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from simbalance.learning.facts import Fact
from simbalance.learning.meanings import Meaning
from simbalance.learning.survey import Survey

MOST_LEVELS = 128
_LEVELS_WHEN_COARSE = 64
_HIDDEN_SHARE = 0.2  # a fact that `imagine` changes more often than this is noise to the viewer
_HEADROOM = 0.2  # good play reaches further than the survey did
_ALL_BITS = -1
_ITEMS_OF_A_MAP, _VALUES_OF_A_MAP = 3, 24


class Scale(IntEnum):
    """What an input's levels are."""

    COUNT = 0
    NAME = 1
    SEAT = 2  # the seats from the viewer's on, and then nobody


class Column(IntEnum):
    """Of `Inputs.table`. A fact's level is `(fact >> SHIFT & MASK) - LOW`, kept within `LEVELS`."""

    SCALE = 0
    SHIFT = 1
    MASK = 2
    LOW = 3
    LEVELS = 4


@dataclass(frozen=True)
class Inputs:
    """The first input has a single level, and so serves as the bias."""

    table: NDArray[np.int32]  # a row for each input
    places: NDArray[np.int32]  # for each viewer and input, the fact that it reads

    @property
    def first_rows(self) -> NDArray[np.int32]:
        """Where each input's rows of weights begin, and at last where they end. Row 0 is zeros."""
        return np.cumsum([1, *self.table[:, Column.LEVELS]], dtype=np.int32)

    def levels(self, positions: NDArray[np.int32], viewer: int) -> NDArray[np.int32]:
        """The level of every input in each of the positions."""
        scale, shift, mask, low, levels = self.table.T
        players = len(self.places)
        raw = (positions[:, self.places[viewer]] >> shift & mask).astype(np.int64) - low
        seats = np.where((raw >= 0) & (raw < players), (raw - viewer) % players, players)
        found = np.where(scale == Scale.SEAT, seats, np.clip(raw, 0, levels - 1))
        return found.astype(np.int32)


Row = tuple[int, int, int, int, int]


def choose_inputs(survey: Survey, meanings: Mapping[str, Meaning]) -> Inputs:
    """Inputs for every fact that varies, and that its viewer can see."""
    facts, players = survey.facts, survey.facts.players
    viewers = list(range(players))
    place_of = {(fact.field, fact.indexes): fact.place for fact in facts.listed}
    rows: list[Row] = [(Scale.NAME, 0, 0, 0, 1)]
    sources = [[facts.zero] * players]
    if players > 1:  # seat 0, as the viewer counts, tells where the viewer sits
        rows.append(_seat_row(0, players))
        sources.append([facts.zero] * players)
    unread = _maps(survey, meanings) if facts.has_clues else set()
    for fact in facts.listed:
        if fact.field in unread:
            continue
        meaning = meanings[fact.field]
        places = [
            place_of[fact.field, _indexes_for(viewer, fact, meaning, players)] for viewer in viewers
        ]
        if survey.redrawn[viewers, places].min() <= _HIDDEN_SHARE:
            for row in _rows_for(fact, meaning, places, survey):
                rows.append(row)
                sources.append(places)
    return Inputs(np.array(rows, np.int32), np.ascontiguousarray(np.array(sources, np.int32).T))


def _maps(survey: Survey, meanings: Mapping[str, Meaning]) -> set[str]:
    """The fields with many items that each take many values, such as who stands on each hex.

    A network makes little of them but noise, so a game's clues take their place.
    """
    wide = Counter(
        fact.field
        for fact in survey.facts.listed
        if int(survey.highest[fact.place]) - int(survey.lowest[fact.place]) >= _VALUES_OF_A_MAP
        and not (meanings[fact.field].seat_axes or meanings[fact.field].is_set)
    )
    return {field for field, items in wide.items() if items >= _ITEMS_OF_A_MAP}


def _indexes_for(viewer: int, fact: Fact, meaning: Meaning, players: int) -> tuple[int, ...]:
    indexes = list(fact.indexes)
    for axis, first in meaning.seat_axes.items():
        if first <= indexes[axis] < first + players:
            indexes[axis] = first + (indexes[axis] - first + viewer) % players
    return tuple(indexes)


def _seat_row(first: int, players: int) -> Row:
    return Scale.SEAT, 0, _ALL_BITS, first, players + 1


def _rows_for(fact: Fact, meaning: Meaning, places: list[int], survey: Survey) -> Iterator[Row]:
    low, high = int(survey.lowest[places].min()), int(survey.highest[places].max())
    if low == high:
        return
    seen = survey.after[:, places]
    used_bits = int(np.bitwise_or.reduce(seen, axis=None)) | low | high
    if meaning.seat_value is not None:
        yield _seat_row(meaning.seat_value, survey.facts.players)
    elif meaning.is_set:
        varying = used_bits & ~int(np.bitwise_and.reduce(seen, axis=None))
        yield from ((Scale.COUNT, bit, 1, 0, 2) for bit in range(32) if varying >> bit & 1)
    else:
        shift = (used_bits & -used_bits).bit_length() - 1
        if not fact.is_name:
            high = min(high + int(_HEADROOM * (high - low)), 2**31 - 1)
        if (high >> shift) - (low >> shift) >= MOST_LEVELS:
            while (high >> shift) - (low >> shift) >= _LEVELS_WHEN_COARSE:
                shift += 1
        scale = Scale.NAME if fact.is_name else Scale.COUNT
        yield scale, shift, _ALL_BITS, low >> shift, (high >> shift) - (low >> shift) + 1
