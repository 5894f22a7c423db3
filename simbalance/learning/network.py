"""The network that values a position for a seat: its final margin, and its chance to win.

Each level of each input has a row of weights, and the hidden layer is the sum of the rows in use.
A move changes few facts, so each viewer's sum is kept and only mended. The sums are of whole
numbers: they are the same by whatever path a position is reached, and on every processor.
"""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field

from simbalance.engine.model.bits import lowest_bit
from simbalance.engine.model.fields import Long, Span, record_layout
from simbalance.engine.model.layout import WORD, aligned
from simbalance.engine.model.lookahead import payoff
from simbalance.engine.model.moves import MAX_MOVES
from simbalance.engine.model.records import Array, Record, address_of, allocate, point_span
from simbalance.engine.model.state import GameState
from simbalance.engine.model.vectors import (
    BLOCK,
    OUTPUT_ONE,
    WEIGHT_ROW,
    copy_words,
    differences,
    exchange_row,
    output,
    word_address,
)
from simbalance.learning.facts import Dials, Facts, Reading, as_records, margin, read_facts
from simbalance.learning.inputs import Inputs, Scale

OUTPUTS = 2  # the margin, and the logit of a win
SUM_WORDS = WEIGHT_ROW // WORD
WORLDS = 6  # over which a move is usually averaged, if chance or hidden things bear on it
_WIDEST_MARGIN = 6.0
_Modest = Annotated[float, Field(ge=0, le=100)]


class Style(BaseModel):
    """How a player turns the network's two outputs into a move."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    usual_margin: float
    margin_spread: float = Field(gt=0)
    """Margins are counted from the usual one, in units of this."""
    margin_weight: _Modest
    win_weight: _Modest
    variety: _Modest
    """Moves whose values lie closer than this may each be played."""
    trust: _Modest = 0.0
    """How much better than the move of the game's `default` another must look. 0 does not ask."""
    worlds: int = Field(default=WORLDS, ge=1, le=1_000)
    daring: _Modest = 0.0
    """How often, up to turn `opening`, it leaves the advice for a move that looks as good."""
    opening: int = Field(default=0, ge=0, le=1_000_000)
    taste: _Modest = 0.0
    """The most that it adds to a move out of a liking, which it draws anew for each game."""
    shortlist: int = Field(default=MAX_MOVES, ge=0, le=MAX_MOVES)
    """Of the moves on which only hidden things bear, so many of the best get further worlds."""


@dataclass(frozen=True)
class Weights:
    inputs: Inputs
    rows: NDArray[np.int16]
    outputs: NDArray[np.int16]


class Reader(Record):
    """One input as one viewer reads it.

    Its row is found in the network's `row_table`, at `start` plus the level of the fact.
    """

    input: int
    start: int
    shift: int
    mask: int
    low: int
    last: int


class Network(Record):
    reading: Reading
    readers: Span[Reader]  # by viewer, and then by fact
    first_reader: Span[int]  # for each viewer and fact, and one more
    row_table: Span[int]
    input_room: int
    rows: Long
    outputs: Long
    usual_margin: float
    margin_spread: float
    margin_weight: float
    win_weight: float
    variety: float
    trust: float
    worlds: int
    daring: float
    opening: int
    taste: float
    shortlist: int


NETWORK = record_layout(Network)


@dataclass(eq=False)
class LoadedNetwork:
    """A `Network` record, and all that it points to. It follows any change to the weights."""

    facts: Facts
    weights: Weights
    style: Style
    dials: Dials = ()

    def __post_init__(self) -> None:
        facts, weights, inputs = self.facts, self.weights, self.weights.inputs
        count = len(inputs.table)
        readers, self._row_table = _readers_of(inputs)
        keys = (inputs.places + facts.size * np.arange(facts.players)[:, None]).ravel()
        order = np.argsort(keys, kind="stable")
        starts = np.searchsorted(keys[order], np.arange(facts.players * facts.size + 1))
        self._readers, self._first_reader = as_records(readers[order]), starts.astype(np.int32)

        self.record: Network = allocate(NETWORK)
        facts.write_into(self.record.reading, self.dials)
        point_span(self.record, "readers", self._readers)
        point_span(self.record, "first_reader", self._first_reader)
        point_span(self.record, "row_table", self._row_table)
        self.record.input_room = aligned(count, BLOCK)
        self.record.rows = weights.rows.ctypes.data
        self.record.outputs = weights.outputs.ctypes.data
        self.adopt(self.style)

    @property
    def address(self) -> int:
        return address_of(self.record)

    @property
    def memory_needed(self) -> int:
        """The words that `look` works in."""
        return view_of(self.record, self.facts.players)

    def adopt(self, style: Style) -> None:
        self.style = style
        for name, value in style:
            setattr(self.record, name, value)


def _readers_of(inputs: Inputs) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """A `Reader` for each viewer and input, and their `row_table`.

    Only seats are turned to the viewer. Whatever lies to either side of them means nobody.
    """
    players, first_rows = len(inputs.places), inputs.first_rows
    scale, shift, mask, low, levels = inputs.table.T
    is_seat = scale == Scale.SEAT
    readers: list[NDArray[Any]] = []
    tables = [np.arange(first_rows[-1])]
    for viewer in range(players):
        turned = [players, *((np.arange(players) - viewer) % players), players]
        start = first_rows[:-1].copy()
        start[is_seat] = sum(map(len, tables)) + len(turned) * np.arange(is_seat.sum())
        tables.append((first_rows[:-1][is_seat, None] + turned).ravel())
        lowest, last = low - is_seat, levels - 1 + is_seat
        readers.append(np.column_stack((np.arange(len(start)), start, shift, mask, lowest, last)))
    return np.concatenate(readers).astype(np.int32), np.concatenate(tables).astype(np.int32)


def aligned_zeros(shape: tuple[int, ...], dtype: type) -> NDArray[Any]:
    """No vector of its rows straddles two lines of the processor's cache."""
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    space = np.zeros(size + 64, np.uint8)
    start = -space.ctypes.data % 64
    return space[start : start + size].view(dtype).reshape(shape)


# What follows is compiled. A `memory` starts as zeros. It holds the facts in hand, room to list
# what has changed, and for each viewer: the facts last seen, the row of each input, and the sums.


def view_of(network: Network, viewer: int) -> int:
    size, inputs = network.reading.size, network.input_room
    return 2 * (size + inputs + BLOCK) + viewer * (size + inputs + SUM_WORDS)


def rows_in_use(network: Network, viewer: int) -> int:
    return view_of(network, viewer) + network.reading.size


def look(network: Network, state: GameState, viewer: int, memory: Array[int]) -> int:
    """Bring the viewer's sums up to date with the state. Returns their address."""
    read_facts(network.reading, state, memory, 0)
    return look_again(network, viewer, memory)


def look_again(network: Network, viewer: int, memory: Array[int]) -> int:
    """Like `look`, at the facts that were read last.

    Each step lists the work of the next, since a branch that is hard to foresee costs more.
    """
    facts_end = _list_changed_facts(network, viewer, memory)
    rows_end = _list_changed_rows(network, viewer, memory, facts_end)
    sums = word_address(memory, rows_in_use(network, viewer) + network.input_room)
    rows = network.rows
    for place in range(facts_end, rows_end, 2):
        exchange_row(sums, rows + memory[place] * WEIGHT_ROW, rows + memory[place + 1] * WEIGHT_ROW)
    return sums


def _list_changed_facts(network: Network, viewer: int, memory: Array[int]) -> int:
    """The list follows the facts in hand. Returns its end."""
    size, seen = network.reading.size, view_of(network, viewer)
    on_first_look = (1 << BLOCK) - 1 if memory[rows_in_use(network, viewer)] == 0 else 0
    end = size
    for block in range(0, size, BLOCK):
        now, before = word_address(memory, block), word_address(memory, seen + block)
        changed = differences(now, before) | on_first_look
        copy_words(before, now, BLOCK)
        while changed:
            memory[end] = block + lowest_bit(changed)
            changed &= changed - 1
            end += 1
    return end


def _list_changed_rows(network: Network, viewer: int, memory: Array[int], facts_end: int) -> int:
    """The list follows that of the facts, and has each old row and its new one. Returns its end."""
    size, rows = network.reading.size, rows_in_use(network, viewer)
    readers, first_reader, row_table = network.readers, network.first_reader, network.row_table
    end = facts_end
    for place in range(size, facts_end):
        key, fact = viewer * size + memory[place], memory[memory[place]]
        for index in range(first_reader[key], first_reader[key + 1]):
            reader = readers[index]
            level = min(
                max((fact >> (reader.shift & 31) & reader.mask) - reader.low, 0), reader.last
            )
            old, new = memory[rows + reader.input], row_table[reader.start + level]
            memory[end], memory[end + 1], memory[rows + reader.input] = old, new, new
            end += 2 * (new != old)
    return end


def expected_margin(network: Network, sums: int) -> float:
    return output(sums, network.outputs) / OUTPUT_ONE


def win_chance(network: Network, sums: int) -> float:
    """Nearly the logistic function, but without `exp`, whose last digit varies among machines."""
    logit = output(sums, network.outputs + WEIGHT_ROW) / OUTPUT_ONE
    odds = 1 + abs(logit) / 64
    for _ in range(6):
        odds *= odds
    return odds / (1 + odds) if logit > 0 else 1 / (1 + odds)


def final_margin(network: Network, state: GameState, seat: int) -> float:
    scaled = (margin(network.reading, state, seat) - network.usual_margin) / network.margin_spread
    return max(min(scaled, _WIDEST_MARGIN), -_WIDEST_MARGIN)


def worth(network: Network, state: GameState, seat: int, memory: Array[int]) -> float:
    """What the position is worth to the seat: exactly if the game is over, or else as learned."""
    if state.over:
        lead, chance = final_margin(network, state, seat), payoff(state, seat)
    else:
        sums = look(network, state, seat, memory)
        lead, chance = expected_margin(network, sums), win_chance(network, sums)
    return network.margin_weight * lead + network.win_weight * chance
