"""The strategy that plays by a network. It is compiled once for a game, whatever the weights.

Like any strategy, it is handed a copy of the state in which all that it may not see is redrawn.
"""

from collections.abc import Sequence
from functools import cache
from typing import Annotated, Any

from simbalance.engine.model.bits import fraction, mix, scale
from simbalance.engine.model.fields import Ints, Size
from simbalance.engine.model.lookahead import imagine, list_moves, luck_used, mid_action, play
from simbalance.engine.model.moves import Moves
from simbalance.engine.model.records import Array, Record, clone, scratch_floats, scratch_ints
from simbalance.engine.model.settings import Settings, setting
from simbalance.engine.model.state import GameState
from simbalance.engine.model.strategy import (
    MOST_STEPS_IN_ACTION,
    RememberingPlayer,
    Strategy,
    default_move,
    has_default,
)
from simbalance.engine.model.streams import Stream
from simbalance.engine.model.vectors import record_at
from simbalance.engine.native.unit import inlined
from simbalance.learning.network import NETWORK, LoadedNetwork, Network, worth

WORLDS = 6  # over which a move is averaged, if chance or hidden things bear on it
SEARCHED_MOVES = 4
_LEAST_MEMORY = 1 << 12
_RULED_OUT = -1e9


class Parameters(Settings):
    search: int = setting(
        0, "Further decisions that it plays on from each of its best moves", low=0, high=1_000
    )


Me = RememberingPlayer[Parameters, Any]


def learned_strategy(name: str, network: LoadedNetwork, asks_default: bool) -> Strategy:
    words = max(1 << network.memory_needed.bit_length(), _LEAST_MEMORY)
    return Strategy(
        name,
        "choose",
        choose,
        Parameters,
        _memory_of(words),
        "A player that `simbalance train` made.",
        lambda parameters: asks_default,
        network,
    )


@cache
def _memory_of(words: int) -> type[Record]:
    return type("Memory", (Record,), {"__annotations__": {"words": Annotated[Ints, Size(words)]}})


def choose(state: GameState, moves: Sequence[int], me: Me) -> int:
    network: Network = record_at(NETWORK, me._data)
    values = scratch_floats(len(moves))
    _appraise(state, moves, me.seat, me, values)
    if has_default(me) and network.trust > 0:
        advice = default_move(state, moves, me)
        for index in range(len(moves)):
            if moves[index] == advice:
                values[index] += network.trust
    if me.params.search:
        _search(state, moves, me, values)
    for index in range(len(moves)):
        values[index] += network.variety * fraction(me.rng._bits())
    return moves[_best(values, len(moves))]


def _best(values: Array[float], count: int) -> int:
    best = 0
    for index in range(1, count):
        if values[index] > values[best]:
            best = index
    return best


@inlined(always=False)
def _worth(state: GameState, seat: int, me: Me) -> float:
    return worth(record_at(NETWORK, me._data), state, seat, me.memory.words)


def _appraise(
    state: GameState, moves: Moves | Sequence[int], seat: int, me: Me, values: Array[float]
) -> None:
    """What each move is worth to `seat`, on average. Every move meets the same worlds."""
    world, future = clone(state), clone(state)
    hidden = reimagine(world, seat, me.rng)
    uncertain, any_uncertain = scratch_ints(len(moves)), False
    for index in range(len(moves)):
        future.copy_from(state)
        play_whole_action(future, moves[index], me)
        values[index] = _worth(future, seat, me)
        if hidden or luck_used(future) != luck_used(state):
            uncertain[index], any_uncertain = 1, True
    if not any_uncertain:
        return
    for number in range(1, WORLDS):
        world.copy_from(state)
        reimagine(world, seat, me.rng)
        stratify(world, state, number, me.rng)
        for index in range(len(moves)):
            if uncertain[index]:
                future.copy_from(world)
                play_whole_action(future, moves[index], me)
                values[index] += (_worth(future, seat, me) - values[index]) / (number + 1)


def reimagine(world: GameState, seat: int, rng: Stream) -> bool:
    """Redraw what is hidden from the seat, and say if anything is.

    That is only done for the seat to decide, since its moves must stay legal.
    """
    if seat != world.seat:
        return False
    draws = rng._draws
    imagine(world, seat, rng)
    return rng._draws > draws + len(world._streams)


def stratify(world: GameState, first: GameState, number: int, rng: Stream) -> None:
    """Give the world luck whose next draws lie `number` sixths on from those of the first world.

    So the six worlds show each face of a die once, whether it is thrown now or as the turn passes.
    """
    next_turn = (world.turn + 1) << 32
    for index in range(len(world._streams)):
        stream, first_key = world._streams[index], first._streams[index]._key
        now = (_stratum(first_key, stream._counter) + number) % WORLDS
        then = (_stratum(first_key, next_turn) + number) % WORLDS
        restarts = index < len(world._turn_streams)
        while _stratum(stream._key, stream._counter) != now or (
            restarts and _stratum(stream._key, next_turn) != then
        ):
            stream._key = rng._bits()


def _stratum(key: int, counter: int) -> int:
    return scale(mix(key, counter), WORLDS)


@inlined(always=False)
def play_whole_action(state: GameState, move: int, me: Me) -> None:
    """Make the move and the rest of a split decision, each step as suits whoever takes it."""
    play(state, move)
    moves = Moves()
    for _ in range(MOST_STEPS_IN_ACTION):
        if state.over or not mid_action(state):
            break
        list_moves(state, moves)
        best, most = moves[0], _RULED_OUT
        if len(moves) > 1:
            for step in moves:
                future = clone(state)
                play(future, step)
                value = _worth(future, state.seat, me)
                if value > most:
                    best, most = step, value
        play(state, best)


def _search(state: GameState, moves: Sequence[int], me: Me, values: Array[float]) -> None:
    """Mend the values of the best few moves by playing on from them, and rule out the others."""
    searched, key = scratch_floats(len(moves)), me.rng._bits()
    searched.fill(_RULED_OUT)
    rng = clone(me.rng)
    for _ in range(min(SEARCHED_MOVES, len(moves))):
        index = _best(values, len(moves))
        rng._key, rng._counter = key, 0
        total, worlds = 0.0, 0
        while worlds < WORLDS:
            world = clone(state)
            hidden = reimagine(world, me.seat, rng)
            play_whole_action(world, moves[index], me)
            total += _gain_from_playing_on(world, me)
            worlds += 1
            if worlds == 1 and not hidden and luck_used(world) == luck_used(state):
                break
        searched[index], values[index] = values[index] + total / worlds, _RULED_OUT
    for index in range(len(moves)):
        values[index] = searched[index]


def _gain_from_playing_on(world: GameState, me: Me) -> float:
    """By how much the next decisions raise the world's worth, their luck averaged out."""
    moves, gain = Moves(), 0.0
    decisions = 0
    for _ in range(me.params.search * MOST_STEPS_IN_ACTION):
        if world.over or decisions == me.params.search:
            break
        list_moves(world, moves)
        values = scratch_floats(len(moves))
        seen = clone(world)
        imagine(seen, world.seat, me.rng)
        _appraise(seen, moves, world.seat, me, values)
        move = moves[_best(values, len(moves))]
        decisions += len(moves) > 1
        moves.clear()
        moves.add(move)
        seen.copy_from(world)
        for stream in seen._streams:
            stream._key = me.rng._bits()
        _appraise(seen, moves, me.seat, me, values)
        gain += values[0] - _worth(world, me.seat, me)
        play_whole_action(world, move, me)
    return gain
