"""What each move is worth by a network: one action ahead, with chance averaged out. Compiled."""

from collections.abc import Sequence
from enum import IntEnum

from simbalance.engine.model.bits import mix, scale
from simbalance.engine.model.lookahead import (
    imagine,
    is_secret,
    list_moves,
    luck_used,
    mid_action,
    play,
    reimagine,
)
from simbalance.engine.model.moves import Moves
from simbalance.engine.model.records import Array, clone, scratch_ints
from simbalance.engine.model.state import GameState
from simbalance.engine.model.strategy import MOST_STEPS_IN_ACTION
from simbalance.engine.model.streams import Stream
from simbalance.engine.native.unit import inlined
from simbalance.learning.network import WORLDS, Network, worth

RULED_OUT = -1e9


class Tried(IntEnum):
    """Whether a move is tried in more worlds than one, and why."""

    ONCE = 0
    FOR_CHANCE = 1  # or for the others' secret choices
    FOR_HIDDEN_THINGS = 2


@inlined(always=False)
def value_of(network: Network, state: GameState, seat: int, memory: Array[int]) -> float:
    return worth(network, state, seat, memory)


def best_of(values: Array[float], count: int) -> int:
    best = 0
    for index in range(1, count):
        if values[index] > values[best]:
            best = index
    return best


def appraise(
    network: Network,
    state: GameState,
    moves: Moves | Sequence[int],
    seat: int,
    memory: Array[int],
    rng: Stream,
    values: Array[float],
) -> None:
    """What each move is worth to `seat`, who is to decide. Every move meets the same worlds."""
    world, future = clone(state), clone(state)
    hidden, secret = reimagine(world, seat, rng), is_secret(state)
    lots = rng._bits() if secret else 0
    tried = scratch_ints(len(moves))
    for index in range(len(moves)):
        future.copy_from(state)
        play_whole_action(network, future, moves[index], memory, lots)
        values[index] = value_of(network, future, seat, memory)
        if secret or luck_used(future) != luck_used(state):
            tried[index] = Tried.FOR_CHANCE
    if hidden:
        _shortlist(values, tried, network.shortlist)
    if tried.count(Tried.ONCE) == len(moves):
        return
    at_first = _shortlisted_mean(values, tried)
    for number in range(1, network.worlds):
        world.copy_from(state)
        imagine(world, seat, rng)
        stratify(world, state, number, rng)
        lots = rng._bits() if lots else 0
        for index in range(len(moves)):
            if tried[index] != Tried.ONCE:
                future.copy_from(world)
                play_whole_action(network, future, moves[index], memory, lots)
                value = value_of(network, future, seat, memory)
                values[index] += (value - values[index]) / (number + 1)
    # The first world was kinder or harsher than most, and is taken to be so for every move.
    correction = _shortlisted_mean(values, tried) - at_first
    for index in range(len(moves)):
        if tried[index] == Tried.ONCE:
            values[index] += correction


def _shortlist(values: Array[float], tried: Array[int], length: int) -> None:
    """Mark the best of the moves that would else be tried once."""
    for _ in range(min(length, tried.count(Tried.ONCE))):
        best = tried.index(Tried.ONCE)
        for index in range(best + 1, len(tried)):
            if tried[index] == Tried.ONCE and values[index] > values[best]:
                best = index
        tried[best] = Tried.FOR_HIDDEN_THINGS


def _shortlisted_mean(values: Array[float], tried: Array[int]) -> float:
    total = 0.0
    for index in range(len(tried)):
        if tried[index] == Tried.FOR_HIDDEN_THINGS:
            total += values[index]
    return total / max(tried.count(Tried.FOR_HIDDEN_THINGS), 1)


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
def play_whole_action(
    network: Network, state: GameState, move: int, memory: Array[int], lots: int = 0
) -> None:
    """Make the move and the rest of a split decision, each step as suits whoever takes it.

    Given `lots`, a random number, the others' secret choices of the round are then drawn by it.
    Otherwise only the last seat would see a reveal, and equal seats would not play equally well.
    """
    own_seat, own_round = state.seat, state.round
    play(state, move)
    moves = Moves()
    for count in range(MOST_STEPS_IN_ACTION):
        if state.over:
            break
        is_rivals = lots != 0 and state.round == own_round and state.seat != own_seat
        blind = is_rivals and is_secret(state)
        if not blind and not mid_action(state):
            break
        list_moves(state, moves)
        best, most = moves[0], RULED_OUT
        if blind:
            best = moves[scale(mix(lots, count), len(moves))]
        elif len(moves) > 1:
            for step in moves:
                future = clone(state)
                play(future, step)
                value = value_of(network, future, state.seat, memory)
                if value > most:
                    best, most = step, value
        play(state, best)
