"""What `rollout` and `mcts` share: letting wins and draws count before the size of a lead.

The lead guides a search well while the game is open. Left to itself, it would put off a win for
ever to gain more points, or take a narrow loss rather than a draw.
"""

import math
from collections.abc import Sequence
from typing import Any

from simbalance.kit import (
    MAX_MOVES,
    Array,
    GameState,
    Moves,
    Player,
    Stream,
    clone,
    evaluate,
    imagine,
    list_moves,
    payoff,
    play,
    won_outright,
)

NO_MOVE = -1
# A win is on offer if it comes in so many imagined worlds, with at most so many forced steps.
WORLDS, FORCED_STEPS = 64, 8

# The tally has these sums for each first move.
PLAYOUTS, WINS, PAYOFFS, TURNS, SQUARED_TURNS = range(5)
SUMS = 5
TALLY_SIZE = SUMS * MAX_MOVES
# A move is as good as won if it wins this share of at least so many playouts.
SURE, FEWEST_PLAYOUTS = 0.95, 8


def win_on_offer(state: GameState, moves: Sequence[int], me: Player[Any]) -> int:
    """The index of the best move that wins whatever the luck, or NO_MOVE."""
    best, best_value = NO_MOVE, 0.0
    world, rng = clone(state), clone(me.rng)
    for index in range(len(moves)):
        rng.copy_from(me.rng)
        wins, value = 0, 0.0
        while wins < WORLDS:
            world.copy_from(state)
            if not _wins_at_once(world, moves[index], me.seat, rng):
                break
            wins += 1
            value += evaluate(world, me.seat)
        if wins == WORLDS and (best == NO_MOVE or value > best_value):
            best, best_value = index, value
    return best


def _wins_at_once(world: GameState, move: int, seat: int, rng: Stream) -> bool:
    imagine(world, seat, rng)
    play(world, move)
    moves = Moves()
    for _ in range(FORCED_STEPS):
        if world.over:
            break
        list_moves(world, moves)
        if len(moves) > 1:
            break
        play(world, moves[0])
    return won_outright(world, seat)


def note_result(tally: Array[float], index: int, world: GameState, seat: int) -> None:
    """Count a playout that began with the move at `index`."""
    row, turns = SUMS * index, float(world.turn)
    tally[row + PLAYOUTS] += 1
    tally[row + WINS] += 1 if won_outright(world, seat) else 0
    tally[row + PAYOFFS] += payoff(world, seat) if world.over else _open_payoff(world, seat)
    tally[row + TURNS] += turns
    tally[row + SQUARED_TURNS] += turns * turns


def _open_payoff(world: GameState, seat: int) -> float:
    """A playout that was cut short has no result. NaN keeps its move out of the comparison."""
    return 0.0 if world.is_eliminated(seat) else math.nan


def best_by_results(tally: Array[float], moves: int, favourite: int) -> int:
    """The index `favourite`, unless another move clearly ends better, or surely wins sooner."""
    if tally[SUMS * favourite + PLAYOUTS] == 0:
        return favourite
    best = favourite
    for index in range(moves):
        if tally[SUMS * index + PLAYOUTS] >= FEWEST_PLAYOUTS and (
            _ends_better(tally, index, best) or _wins_sooner(tally, index, best)
        ):
            best = index
    return best


def _mean(tally: Array[float], index: int, what: int) -> float:
    return tally[SUMS * index + what] / tally[SUMS * index + PLAYOUTS]


def _ends_better(tally: Array[float], index: int, other: int) -> bool:
    """By two standard errors, at the most that a payoff can vary."""
    doubt = math.sqrt(1 / tally[SUMS * index + PLAYOUTS] + 1 / tally[SUMS * other + PLAYOUTS])
    return _mean(tally, index, PAYOFFS) - _mean(tally, other, PAYOFFS) > doubt


def _wins_sooner(tally: Array[float], index: int, other: int) -> bool:
    if _mean(tally, index, WINS) < max(SURE, _mean(tally, other, WINS)):
        return False
    doubt = 2 * math.sqrt(_variance_of_length(tally, index) + _variance_of_length(tally, other))
    return _mean(tally, other, TURNS) - _mean(tally, index, TURNS) > doubt


def _variance_of_length(tally: Array[float], index: int) -> float:
    """Of the mean length of the move's playouts."""
    mean = _mean(tally, index, TURNS)
    spread = max(_mean(tally, index, SQUARED_TURNS) - mean * mean, 0.0)
    return spread / tally[SUMS * index + PLAYOUTS]
