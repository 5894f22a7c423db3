"""Searches ahead through imagined games, in which every seat learns to play for itself.

This is information-set Monte Carlo tree search with one tree for each seat (Cowling, Powley and
Whitehouse, 2012). The hidden cards and the dice are imagined anew many times. A place in a seat's
tree is named by a hash of the moves that the seat has seen, so no reply can depend on another
seat's secret choice. All the trees share one hash table of edges.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from simbalance.kit import (
    MAX_MOVES,
    MAX_PLAYERS,
    Array,
    GameState,
    Moves,
    Player,
    clone,
    default_move,
    imagine,
    is_secret,
    list_moves,
    play,
    scratch_floats,
    scratch_ints,
    setting,
)

from ._playouts import HISTORY_SIZE, PlayoutParameters, is_advised, play_out, worth
from ._playouts import consults_default as consults_default
from ._results import NO_MOVE, TALLY_SIZE, best_by_results, note_result, win_on_offer

# An edge is one seat's move at one place, and a row of the table. OFFERS counts the visits to
# that place at which the move was legal. Floats hold the keys and the counts exactly.
KEY, VISITS, OFFERS, TOTAL = range(4)
Edges = np.ndarray[Any, np.dtype[np.float64]]

# The most steps taken in the tree before the playout begins.
LONGEST_PATH = 256
# The visits to a place after which the search trusts itself there as much as the heuristic.
TRUST = 200
# About two standard deviations of a playout's worth.
DOUBT = 0.7
# A prime, and a factor whose product with it still fits in 63 bits.
MODULUS, FACTOR = (1 << 40) - 87, 6_700_417
START = 679_535_556_937


class Parameters(PlayoutParameters):
    exploration: float = setting(
        0.7, "How keenly it tries moves that look worse; a win is worth 1", low=0, high=10
    )


def choose(state: GameState, moves: Sequence[int], me: Player[Parameters]) -> int:
    winning = win_on_offer(state, moves, me)
    if winning != NO_MOVE:
        return moves[winning]
    size = 4
    while size < 2 * me.params.iterations:  # an iteration adds one edge at most
        size *= 2
    edges = np.zeros((size, 4))
    seen = np.empty(state.players, np.int64)
    path, movers = scratch_ints(LONGEST_PATH), scratch_ints(LONGEST_PATH)
    history, values = scratch_floats(HISTORY_SIZE), scratch_floats(MAX_PLAYERS)
    tally = scratch_floats(TALLY_SIZE)
    root, sampled, world = _extend(START, me.seat), clone(state), clone(state)
    # How many worlds were imagined, and the last one in which each move was tried.
    worlds, last_world = 0, scratch_ints(MAX_MOVES)
    for _ in range(me.params.iterations):
        # The first moves share each imagined world, so that luck does not pick between them.
        first = _select(edges, root, moves, me)
        if last_world[first] == worlds:
            sampled.copy_from(state)
            imagine(sampled, me.seat, me.rng)
            worlds += 1
        last_world[first] = worlds
        world.copy_from(sampled)
        length = _descend(world, moves[first], edges, seen, path, movers, me)
        play_out(world, me)
        note_result(tally, first, world, me.seat)
        for seat in range(state.players):
            values[seat] = worth(world, seat, me.params.margin, history)
        for step in range(length):
            edges[path[step], VISITS] += 1
            edges[path[step], TOTAL] += values[movers[step]]
    best = _most_visited(edges, root, moves)
    if is_advised(me):
        advice = default_move(state, moves, me)
        if not _is_clearly_better(edges, root, best, advice):
            best = advice
    return moves[best_by_results(tally, len(moves), moves.index(best))]


def _descend(
    world: GameState,
    first: int,
    edges: Edges,
    seen: np.ndarray[Any, np.dtype[np.int64]],
    path: Array[int],
    movers: Array[int],
    me: Player[Parameters],
) -> int:
    """Play `first`, and on down the trees until a move is new. Returns the length of `path`."""
    for seat in range(world.players):
        seen[seat] = START
    moves = Moves()
    length = 0
    for _ in range(LONGEST_PATH):
        if world.over:
            break
        mover, move = world.seat, first
        place = _extend(int(seen[mover]), mover)
        if length > 0:
            list_moves(world, moves)
            if len(moves) == 1:
                play(world, moves[0])
                continue
            move = moves[_select(edges, place, moves, me)]
            if is_advised(me):
                move = _advised(world, edges, place, moves, me, move)
        key = _extend(place, move)
        row = _find(edges, key)
        path[length], movers[length] = row, mover
        length += 1
        secret = is_secret(world)
        play(world, move)
        if edges[row, VISITS] == 0:
            edges[row, KEY], edges[row, OFFERS] = key, 1
            break
        for seat in range(world.players):
            if seat == mover or not secret:
                seen[seat] = _extend(_extend(int(seen[seat]), mover), move)
    return length


def _select(edges: Edges, place: int, moves: Moves | Sequence[int], me: Player[Parameters]) -> int:
    """The index of a move not yet tried here, or else of the highest upper bound (UCB1)."""
    best, best_bound, untried = 0, -1.0, 0
    offers, bonus = 1.0, 0.0
    for index in range(len(moves)):
        row = _find(edges, _extend(place, moves[index]))
        visits = edges[row, VISITS]
        if visits == 0:
            untried += 1
            if me.rng.below(untried) == 0:
                best = index
            continue
        edges[row, OFFERS] += 1
        if untried == 0:
            if edges[row, OFFERS] != offers:
                offers = edges[row, OFFERS]
                bonus = me.params.exploration * math.sqrt(math.log(offers))
            bound = edges[row, TOTAL] / visits + bonus / math.sqrt(visits)
            if bound > best_bound:
                best, best_bound = index, bound
    return best


def _advised(
    world: GameState, edges: Edges, place: int, moves: Moves, me: Player[Parameters], own: int
) -> int:
    """Mostly the heuristic's move while a place is new: trying them all would be random play."""
    advice = default_move(world, moves, me)
    offers = int(edges[_find(edges, _extend(place, advice)), OFFERS])
    return advice if me.rng.below(offers + TRUST) < TRUST else own


def _most_visited(edges: Edges, place: int, moves: Sequence[int]) -> int:
    best, most, highest = moves[0], 0.0, 0.0
    for move in moves:
        row = _find(edges, _extend(place, move))
        visits, total = edges[row, VISITS], edges[row, TOTAL]
        if visits > most or (visits == most and total > highest):
            best, most, highest = move, visits, total
    return best


def _is_clearly_better(edges: Edges, place: int, move: int, advice: int) -> bool:
    """In a game of much luck, the move that did best is often just the luckiest."""
    own, other = _find(edges, _extend(place, move)), _find(edges, _extend(place, advice))
    visits = edges[other, VISITS]
    if visits == 0:
        return False
    gain = edges[own, TOTAL] / edges[own, VISITS] - edges[other, TOTAL] / visits
    return bool(gain > DOUBT / math.sqrt(visits))


def _extend(seen: int, number: int) -> int:
    """The hash of a sequence that has grown by one number."""
    return (seen * FACTOR + number + 1) % MODULUS


def _find(edges: Edges, key: int) -> int:
    """The row that holds this key, or the empty one where it belongs."""
    last = len(edges) - 1
    row = key * FACTOR >> 8 & last
    while edges[row, VISITS] != 0 and edges[row, KEY] != key:
        row = row + 1 & last
    return row
