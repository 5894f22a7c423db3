"""Looking further ahead on a network's values. Compiled.

It is a tree search in which the network stands in for playouts, as in AlphaZero (Silver and others,
2018). A place in the tree is a sequence of moves and of what their movers saw, and each visit
imagines hidden things and chance anew.
A move's value starts as the network's, and becomes the mean of what the visits found.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from simbalance.engine.model.bits import mix
from simbalance.engine.model.lookahead import (
    imagine,
    is_secret,
    list_moves,
    luck_used,
    play,
    reimagine,
)
from simbalance.engine.model.moves import Moves
from simbalance.engine.model.records import Array, clone, scratch_floats, scratch_ints
from simbalance.engine.model.state import MAX_PLAYERS, GameState
from simbalance.engine.model.streams import Stream
from simbalance.learning.appraisal import (
    RULED_OUT,
    appraise,
    best_of,
    play_whole_action,
    value_of,
)
from simbalance.learning.network import Network

# An edge is a move at a place, and a row of a hash table. Its mover's first value is its `PRIOR`.
KEY, VISITS, TOTAL, PRIOR = range(4)
Edges = np.ndarray[Any, np.dtype[np.float64]]

_LONGEST_PATH, _MOST_STEPS = 64, 256
_EDGES_FOR_A_VISIT = 32
_KEY_BITS = (1 << 50) - 1  # which a float holds exactly
_EXPLORATION = 0.25
_CAUTION = 0.1  # so that a move is not played for one lucky visit
_DOUBT = 0.1  # in the network's value of a move: one that is so much worse is seldom tried


def search(
    network: Network,
    state: GameState,
    moves: Sequence[int],
    visits: int,
    memory: Array[int],
    rng: Stream,
    values: Array[float],
) -> None:
    """Mend `values`, which are the network's for each move, by so many visits to the tree."""
    size = 64
    while size < _EDGES_FOR_A_VISIT * visits + 2 * len(moves):
        size *= 2
    edges, room = np.zeros((size, 4)), size * 3 // 4 - len(moves)
    for index in range(len(moves)):
        _add(edges, _extend(0, moves[index]), values[index])
    path, movers = scratch_ints(_LONGEST_PATH), scratch_ints(_LONGEST_PATH)
    found, legal, world = scratch_floats(MAX_PLAYERS), Moves(), clone(state)
    for _ in range(visits):
        world.copy_from(state)
        hidden = reimagine(world, state.seat, rng)
        place, length, luck = 0, 0, luck_used(world)
        for _ in range(_MOST_STEPS):
            if world.over or length == _LONGEST_PATH:
                break
            list_moves(world, legal)
            if len(legal) == 1:
                play(world, legal[0])
                continue
            # A later secret choice is not searched, as here it would answer what it has not seen.
            if (length > 0 and is_secret(world)) or len(legal) > room:
                break
            if length > 0 and (hidden or luck_used(world) != luck):
                # The network reads just what the seat can see, so its value tells such cases apart.
                place = _extend(place, int(value_of(network, world, world.seat, memory) * 2**24))
            added = _add_new(network, edges, place, world, legal, memory, rng)
            room -= added
            move = _select(edges, place, legal)
            place, luck = _extend(place, move), luck_used(world)
            path[length], movers[length] = _find(edges, place), world.seat
            length += 1
            if added:
                play_whole_action(network, world, move, memory)
                break
            play(world, move)
        valued = 0
        for step in range(length):
            seat = movers[step]
            if not valued >> seat & 1:
                found[seat], valued = value_of(network, world, seat, memory), valued | 1 << seat
            edges[path[step], VISITS] += 1
            edges[path[step], TOTAL] += found[seat]
    for index in range(len(moves)):
        row = _find(edges, _extend(0, moves[index]))
        values[index] = _mean(edges, row) - _CAUTION / math.sqrt(1 + edges[row, VISITS])


def _add_new(
    network: Network,
    edges: Edges,
    place: int,
    world: GameState,
    legal: Moves,
    memory: Array[int],
    rng: Stream,
) -> int:
    """Give an edge to each move that has none here, and count them."""
    new = Moves()
    for move in legal:
        if edges[_find(edges, _extend(place, move)), KEY] == 0:
            new.add(move)
    if len(new) > 0:
        seen, priors = clone(world), scratch_floats(len(new))
        imagine(seen, world.seat, rng)
        appraise(network, seen, new, world.seat, memory, rng, priors)
        for index in range(len(new)):
            _add(edges, _extend(place, new[index]), priors[index])
    return len(new)


def _select(edges: Edges, place: int, legal: Moves) -> int:
    """The move with the highest mean and bonus. The bonus is larger for a good prior."""
    rows, bounds = scratch_ints(len(legal)), scratch_floats(len(legal))
    visits, best_prior = 0.0, RULED_OUT
    for index in range(len(legal)):
        row = rows[index] = _find(edges, _extend(place, legal[index]))
        visits += edges[row, VISITS]
        best_prior = max(best_prior, edges[row, PRIOR])
    bonus = _EXPLORATION * math.sqrt(visits)
    for index in range(len(legal)):
        row = rows[index]
        promise = _DOUBT / (_DOUBT + best_prior - edges[row, PRIOR])
        bounds[index] = _mean(edges, row) + bonus * promise / (1 + edges[row, VISITS])
    return legal[best_of(bounds, len(legal))]


def _mean(edges: Edges, row: int) -> float:
    return float((edges[row, PRIOR] + edges[row, TOTAL]) / (1 + edges[row, VISITS]))


def _extend(place: int, move: int) -> int:
    """The name of the place after the move. It is never 0."""
    return mix(place, move) & _KEY_BITS | 1


def _find(edges: Edges, key: int) -> int:
    """The row that holds this key, or the empty one where it belongs."""
    last = len(edges) - 1
    row = key >> 1 & last
    while edges[row, KEY] != 0 and edges[row, KEY] != key:
        row = row + 1 & last
    return row


def _add(edges: Edges, key: int, prior: float) -> None:
    row = _find(edges, key)
    edges[row, KEY], edges[row, PRIOR] = key, prior
