"""A state as a row of whole numbers, each of which means one thing.

The row is the state's own words, followed by what is worked out from them: each seat's lead,
whether it is out, the game's clues, the `curriculum`'s dials, and what each pile holds regardless
of order. Where each lies depends on the layout alone.
"""

import json
from dataclasses import dataclass
from hashlib import blake2b
from itertools import product
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from simbalance.engine.model.fields import Ints, Size, Span
from simbalance.engine.model.game import Game
from simbalance.engine.model.layout import PILE_HEADER, WORD, Layout, Scalar, Sequence, Struct
from simbalance.engine.model.layout import aligned as rounded_up
from simbalance.engine.model.lookahead import MOST_CLUES, evaluate, list_clues, standing, team
from simbalance.engine.model.moves import Moves
from simbalance.engine.model.records import Array, Record, point_span
from simbalance.engine.model.state import STREAM, GameState
from simbalance.engine.model.vectors import BLOCK, clear_words, copy_words, word_address

PLACES_SHOWN = 16  # of a longer pile, the rest are only counted
BAG = 64  # a pile's items are counted by their value modulo this
EMPTY = -1  # the places past a pile's end
FRACTION = 256  # leads and floats are kept to one part in so many
MOST_DIALS = 16
_LARGEST = 1e6
_SEAT_FIELDS = ("seat", "active", "_opener")
_UNREAD_FIELDS = ("players", "over")


Dials = tuple[int, ...]


class PileNote(Record):
    length: int  # where its length lies; the items follow the header
    stride: int
    shown: int
    bag: int  # where its counts go, followed by its last item; 0 if its items are not numbers


class Reading(Record):
    """How `read_facts` reads the states of one game at one player count."""

    size: int
    zero: int  # the first fact after the state's words, which is always 0
    contested: bool
    has_clues: bool
    dials: Annotated[Ints, Size(MOST_DIALS)]
    piles: Span[PileNote]
    floats: Span[int]  # where the upper word of each lies


@dataclass(frozen=True)
class Fact:
    """Where a number lies in the row, and what the layout says of it.

    Facts with the same `field` differ only in their `indexes`, one for each level of arrays.
    """

    place: int
    field: str
    indexes: tuple[int, ...] = ()
    per_seat: bool = False  # whether the first index is a seat
    is_seat: bool = False
    is_name: bool = False  # whether its values tell kinds apart, rather than count
    is_measure: bool = False  # whether it is surely neither a seat nor a set


class Facts:
    """All the facts of a game's state at one player count."""

    def __init__(self, game: Game[GameState], players: int) -> None:
        self.players, self.contested = players, players > 1 and not game.cooperative
        self.zero = game.layout.size // WORD
        self.listed: list[Fact] = []
        self._piles: list[tuple[int, int, int, int]] = []
        self._floats: list[int] = []
        for dial in range(MOST_DIALS):
            self.listed.append(Fact(self.zero + 1 + dial, "(dial)", (dial,), is_name=True))
        leads = self.zero + 1 + MOST_DIALS
        for seat in range(players):
            lead, out = leads + seat, leads + players + seat
            self.listed.append(Fact(lead, "(lead)", (seat,), per_seat=True, is_measure=True))
            self.listed.append(Fact(out, "(out)", (seat,), per_seat=True, is_measure=True))
        self._end = leads + 2 * players
        self.has_clues = game.clues is not None
        for indexes in product(range(players), range(MOST_CLUES if self.has_clues else 0)):
            self.listed.append(Fact(self._end, "(clue)", indexes, per_seat=True, is_measure=True))
            self._end += 1
        for name, field in game.layout.fields.items():
            if name in _SEAT_FIELDS:
                self.listed.append(Fact(field.offset // WORD, name, is_seat=True))
            elif name not in _UNREAD_FIELDS and not (name[0] == "_" and name in _ENGINE_FIELDS):
                self._add(field.layout, field.offset // WORD, name, (), False)
        self.size = rounded_up(self._end, BLOCK)
        self._pile_notes = as_records(np.array(self._piles, np.int32).reshape(-1, 4))
        self._float_places = np.array(self._floats, np.int32)

    def write_into(self, reading: Reading, dials: Dials = ()) -> None:
        """The record is good for as long as this object lives."""
        reading.size, reading.zero, reading.contested = self.size, self.zero, self.contested
        reading.has_clues = self.has_clues
        for dial, level in enumerate(dials):
            reading.dials[dial] = level
        point_span(reading, "piles", self._pile_notes)
        point_span(reading, "floats", self._float_places)

    def _add(
        self, layout: Layout, place: int, field: str, indexes: tuple[int, ...], per_seat: bool
    ) -> None:
        if isinstance(layout, Scalar):
            self._add_scalar(layout, place, field, indexes, per_seat)
        elif isinstance(layout, Struct) and layout is not STREAM:
            for name, inner in layout.fields.items():
                start = place + inner.offset // WORD
                self._add(inner.layout, start, f"{field}.{name}", indexes, per_seat)
        elif isinstance(layout, Sequence) and layout.capacity:
            count = self.players if layout.length == "seats" else layout.capacity
            if layout.length == "pile":
                count = min(count, PLACES_SHOWN)
                self._add_pile(layout, place, field, indexes, per_seat)
                place += PILE_HEADER // WORD
            for index in range(count):
                start = place + index * layout.item.size // WORD
                by_seat = per_seat or layout.length == "seats"
                self._add(layout.item, start, field, (*indexes, index), by_seat)

    def _add_scalar(
        self, layout: Scalar, place: int, field: str, indexes: tuple[int, ...], per_seat: bool
    ) -> None:
        if layout.kind == "float":
            self._floats.append(place + 1)
            self.listed.append(Fact(place + 1, field, indexes, per_seat, is_measure=True))
            return
        is_name = bool(layout.choices or layout.enum) or layout.kind == "text" or field == "role"
        self.listed.append(Fact(place, field, indexes, per_seat, is_name=is_name))
        if layout.kind == "long":
            self.listed.append(Fact(place + 1, f"{field}(upper)", indexes, per_seat))

    def _add_pile(
        self, layout: Sequence, place: int, field: str, indexes: tuple[int, ...], per_seat: bool
    ) -> None:
        self.listed.append(Fact(place, f"{field}(length)", indexes, per_seat, is_measure=True))
        bag = 0
        if isinstance(layout.item, Scalar) and layout.item.kind == "int":
            bag, self._end = self._end, self._end + BAG + 1
            self.listed += [
                Fact(bag + value, f"{field}(count)", (*indexes, value), per_seat, is_measure=True)
                for value in range(BAG)
            ]
            self.listed.append(Fact(bag + BAG, f"{field}(last)", indexes, per_seat))
        self._piles.append(
            (place, layout.item.size // WORD, min(layout.capacity, PLACES_SHOWN), bag)
        )


_ENGINE_FIELDS = frozenset(GameState.__annotations__)


def as_records(table: NDArray[np.int32]) -> NDArray[np.void]:
    """A table as a span of records sees it: one item for each row."""
    return np.ascontiguousarray(table, np.int32).view(f"V{WORD * table.shape[1]}").reshape(-1)


def layout_digest(facts: Facts) -> str:
    """It changes when any fact moves, comes or goes, and is the same on every machine."""
    listed = [(fact.place, fact.field, fact.indexes, fact.is_name) for fact in facts.listed]
    text = json.dumps([facts.size, facts.contested, listed])
    return blake2b(text.encode(), digest_size=16).hexdigest()


# What follows is compiled.


def read_facts(reading: Reading, state: GameState, row: Array[int], start: int) -> None:
    """Write the state's facts into `row`, from `start` on."""
    copy_words(word_address(row, start), word_address(state._words, 0), reading.zero)
    clear_words(word_address(row, start + reading.zero), reading.size - reading.zero)
    for pile in reading.piles:
        length = max(row[start + pile.length], 0)  # it may lie past the end of an outer pile
        items = start + pile.length + PILE_HEADER // WORD
        if pile.bag:
            for place in range(items, items + length):
                row[start + pile.bag + (row[place] & (BAG - 1))] += 1
            row[start + pile.bag + BAG] = row[items + length - 1] if length else EMPTY
        for place in range(items + length * pile.stride, items + pile.shown * pile.stride):
            row[place] = EMPTY
    for place in reading.floats:
        row[start + place] = _fixed_point(row[start + place])
    dials = start + reading.zero + 1
    copy_words(word_address(row, dials), word_address(reading.dials, 0), MOST_DIALS)
    _read_leads(reading, state, row, dials + MOST_DIALS)
    if reading.has_clues:
        _read_clues(state, row, dials + MOST_DIALS + 2 * state.players)


def _fixed_point(upper: int) -> int:
    """`FRACTION` times the double that has this upper word."""
    digits, shift = upper & 0xFFFFF | 0x100000, 1035 - (upper >> 20 & 0x7FF)
    size = digits >> min(shift, 31) if shift >= 0 else digits << min(-shift, 7)
    return -size if upper < 0 else size


def _read_leads(reading: Reading, state: GameState, row: Array[int], leads: int) -> None:
    best = second = -int(_LARGEST) * FRACTION
    for seat in range(state.players):
        own = int(_merit(reading, state, seat) * FRACTION)
        row[leads + seat] = own
        row[leads + state.players + seat] = int(state.is_eliminated(seat))
        best, second = max(best, own), max(second, min(best, own))
    if reading.contested:
        for place in range(leads, leads + state.players):
            row[place] -= second if row[place] == best else best


def _read_clues(state: GameState, row: Array[int], first: int) -> None:
    found = Moves()
    for seat in range(state.players):
        list_clues(state, seat, found)
        for index in range(len(found)):
            row[first + seat * MOST_CLUES + index] = found[index]


def _merit(reading: Reading, state: GameState, seat: int) -> float:
    """Without rivals, `evaluate` is the standing unless the game knows a better sign of success."""
    merit = standing(state, seat) if reading.contested else evaluate(state, seat)
    return max(min(merit, _LARGEST), -_LARGEST) if merit == merit else 0.0


def margin(reading: Reading, state: GameState, seat: int) -> float:
    """The seat's standing less the mean of its rivals', if it has any."""
    total, rivals = 0.0, 0
    for other in range(state.players):
        if team(state, other) != team(state, seat):
            total += _merit(reading, state, other)
            rivals += 1
    return _merit(reading, state, seat) - total / max(rivals, 1)
