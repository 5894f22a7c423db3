"""A learned player's view of a position, for those who want to know and not to play."""

from dataclasses import replace

import numpy as np

from simbalance.engine.model.fields import Long, Span, record_layout
from simbalance.engine.model.lookahead import imagine, list_moves
from simbalance.engine.model.moves import MAX_MOVES, Moves
from simbalance.engine.model.records import Record, allocate, clone, point_span
from simbalance.engine.model.state import GameState
from simbalance.engine.model.streams import Stream
from simbalance.engine.model.vectors import record_at
from simbalance.engine.native.machine import NativeFault
from simbalance.engine.play.program import GameProgram, Notify
from simbalance.engine.play.routines import Routine, compile_routines
from simbalance.learning.appraisal import appraise, value_of
from simbalance.learning.network import NETWORK, WORLDS, LoadedNetwork, Network, aligned_zeros


class Inquiry(Record):
    network: Long
    rng: Stream
    memory: Span[int]
    moves: Span[int]
    values: Span[float]
    count: int


INQUIRY = record_layout(Inquiry)


class Appraiser:
    """Each answer rests on what that seat may see, and is the same whenever it is asked for.

    A shared win counts as its share. One appraiser serves one thread.

    >>> appraiser.win_chance(playthrough.state, 0), appraiser.move_chances(playthrough.state)
    """

    def __init__(self, network: LoadedNetwork, program: GameProgram, notify: Notify) -> None:
        self._for_playing = network
        by_wins = {"margin_weight": 0.0, "win_weight": 1.0, "shortlist": MAX_MOVES}
        for_winning = network.style.model_copy(update=by_wins)
        self._for_winning = replace(network, style=for_winning)
        functions = (_value_position, _value_moves)
        self._routines: dict[Routine, Routine] = {}
        if program.compiled:
            self._routines = compile_routines(
                "the appraiser", functions, [INQUIRY], program, notify
            )
        self._memory = aligned_zeros((network.memory_needed,), np.int32)
        self._moves, self._values = np.zeros(MAX_MOVES, np.int32), np.zeros(MAX_MOVES)
        self._inquiry: Inquiry = allocate(INQUIRY)
        point_span(self._inquiry, "memory", self._memory)
        point_span(self._inquiry, "moves", self._moves)
        point_span(self._inquiry, "values", self._values)

    def win_chance(self, state: GameState, seat: int) -> float:
        """The seat's chance to win from here among trained players. Exact once the game is over."""
        self._ask(_value_position, self._for_winning, state, seat)
        return float(self._values[0])

    def move_chances(self, state: GameState) -> dict[int, float]:
        """For each legal move, the chance that the seat to decide wins after it."""
        return self._by_move(self._for_winning, state)

    def move_values(self, state: GameState) -> dict[int, float]:
        """What the player goes by: the final margin counts too, and is the surer guide."""
        return self._by_move(self._for_playing, state)

    def best_move(self, state: GameState) -> int:
        values = self.move_values(state)
        return max(values, key=values.__getitem__)

    def _by_move(self, network: LoadedNetwork, state: GameState) -> dict[int, float]:
        if state.over:
            return {}
        self._ask(_value_moves, network, state, state.seat)
        count = self._inquiry.count
        return dict(zip(self._moves[:count].tolist(), self._values[:count].tolist(), strict=True))

    def _ask(self, routine: Routine, network: LoadedNetwork, state: GameState, seat: int) -> None:
        if not 0 <= seat < state.players:
            raise IndexError(f"there is no seat {seat}: they count from 0 to {state.players - 1}")
        self._inquiry.network = network.address
        try:
            self._routines.get(routine, routine)(self._inquiry, state, seat)
        except NativeFault:
            routine(self._inquiry, state, seat)


# What follows is compiled.


def _value_position(inquiry: Inquiry, state: GameState, seat: int) -> None:
    network: Network = record_at(NETWORK, inquiry.network)
    inquiry.rng._restart(state.turn)
    total = 0.0
    for _ in range(WORLDS):
        world = clone(state)
        if not state.over:
            imagine(world, seat, inquiry.rng)
        total += value_of(network, world, seat, inquiry.memory)
    inquiry.values[0] = total / WORLDS


def _value_moves(inquiry: Inquiry, state: GameState, seat: int) -> None:
    network: Network = record_at(NETWORK, inquiry.network)
    inquiry.rng._restart(state.turn)
    world, moves = clone(state), Moves()
    list_moves(state, moves)
    imagine(world, seat, inquiry.rng)
    appraise(network, world, moves, seat, inquiry.memory, inquiry.rng, inquiry.values)
    inquiry.count = len(moves)
    for index in range(len(moves)):
        inquiry.moves[index] = moves[index]
