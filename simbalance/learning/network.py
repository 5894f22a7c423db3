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
from simbalance.engine.model.layout import aligned
from simbalance.engine.model.lookahead import payoff
from simbalance.engine.model.records import Array, Record, address_of, allocate, point_span
from simbalance.engine.model.state import GameState
from simbalance.engine.model.vectors import (
    BLOCK,
    OUTPUT_ONE,
    WEIGHT_ROW,
    WIDTH,
    differences,
    exchange_row,
    output,
    word_address,
)
from simbalance.learning.facts import Facts, Reading, as_records, margin, read_facts
from simbalance.learning.inputs import Inputs, Scale

OUTPUTS = 2  # the margin, and the logit of a win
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


@dataclass(frozen=True)
class Weights:
    inputs: Inputs
    rows: NDArray[np.int16]
    outputs: NDArray[np.int16]


class Reader(Record):
    """One input as one viewer reads it."""

    input: int
    first_row: int
    scale: int
    shift: int
    mask: int
    low: int
    levels: int
    fact: int


class Network(Record):
    reading: Reading
    readers: Span[Reader]  # by viewer, and then by fact
    first_reader: Span[int]  # for each viewer and fact, and one more
    input_room: int
    rows: Long
    outputs: Long
    usual_margin: float
    margin_spread: float
    margin_weight: float
    win_weight: float
    variety: float
    trust: float


NETWORK = record_layout(Network)


class LoadedNetwork:
    """A `Network` record, and all that it points to. It follows any change to the weights."""

    def __init__(self, facts: Facts, weights: Weights, style: Style) -> None:
        self.facts, self.weights = facts, weights
        inputs = weights.inputs
        count = len(inputs.table)
        own = np.column_stack([np.arange(count), inputs.first_rows[:-1], inputs.table])
        readers = np.concatenate([np.column_stack([own, places]) for places in inputs.places])
        keys = (inputs.places + facts.size * np.arange(facts.players)[:, None]).ravel()
        order = np.argsort(keys, kind="stable")
        starts = np.searchsorted(keys[order], np.arange(facts.players * facts.size + 1))
        self._readers, self._first_reader = as_records(readers[order]), starts.astype(np.int32)

        self.record: Network = allocate(NETWORK)
        facts.write_into(self.record.reading)
        point_span(self.record, "readers", self._readers)
        point_span(self.record, "first_reader", self._first_reader)
        self.record.input_room = aligned(count, BLOCK)
        self.record.rows = weights.rows.ctypes.data
        self.record.outputs = weights.outputs.ctypes.data
        self.adopt(style)

    @property
    def address(self) -> int:
        return address_of(self.record)

    @property
    def memory_needed(self) -> int:
        """The words that `look` works in."""
        return view_of(self.record, self.facts.players)

    def adopt(self, style: Style) -> None:
        for name, value in style:
            setattr(self.record, name, value)


def aligned_zeros(shape: tuple[int, ...], dtype: type) -> NDArray[Any]:
    """No vector of its rows straddles two lines of the processor's cache."""
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    space = np.zeros(size + 64, np.uint8)
    start = -space.ctypes.data % 64
    return space[start : start + size].view(dtype).reshape(shape)


# What follows is compiled. A `memory` starts as zeros. It holds the facts in hand, and then for
# each viewer: the facts last seen, the row that each input has in the sums, and the sums.


def view_of(network: Network, viewer: int) -> int:
    return network.reading.size + viewer * (network.reading.size + network.input_room + WIDTH)


def rows_in_use(network: Network, viewer: int) -> int:
    return view_of(network, viewer) + network.reading.size


def look(network: Network, state: GameState, viewer: int, memory: Array[int]) -> int:
    """Bring the viewer's sums up to date with the state. Returns their address."""
    read_facts(network.reading, state, memory, 0)
    return look_again(network, state.players, viewer, memory)


def look_again(network: Network, players: int, viewer: int, memory: Array[int]) -> int:
    """Like `look`, at the facts that were read last."""
    size, seen, rows = network.reading.size, view_of(network, viewer), rows_in_use(network, viewer)
    sums = word_address(memory, rows + network.input_room)
    is_first_look = memory[rows] == 0
    for block in range(0, size, BLOCK):
        changed = differences(word_address(memory, block), word_address(memory, seen + block))
        if is_first_look:
            changed = (1 << BLOCK) - 1
        while changed:
            fact = block + lowest_bit(changed)
            changed &= changed - 1
            memory[seen + fact] = memory[fact]
            key = viewer * size + fact
            for index in range(network.first_reader[key], network.first_reader[key + 1]):
                reader = network.readers[index]
                old = memory[rows + reader.input]
                new = reader.first_row + _level(reader, memory[fact], viewer, players)
                if new != old:
                    memory[rows + reader.input] = new
                    start = network.rows
                    exchange_row(sums, start + old * WEIGHT_ROW, start + new * WEIGHT_ROW)
    return sums


def _level(reader: Reader, fact: int, viewer: int, players: int) -> int:
    level = (fact >> reader.shift & reader.mask) - reader.low
    if reader.scale != Scale.SEAT:
        return min(max(level, 0), reader.levels - 1)
    if level < 0 or level >= players:
        return players
    return level - viewer if level >= viewer else level - viewer + players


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
