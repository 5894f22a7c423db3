"""Tries each move in many imagined games, and makes the one that ends best on average."""

from collections.abc import Sequence

from simbalance.kit import (
    MAX_MOVES,
    GameState,
    Player,
    clone,
    imagine,
    play,
    scratch_floats,
    scratch_ints,
)

from ._playouts import HISTORY_SIZE, PlayoutParameters, play_out, worth
from ._playouts import consults_default as consults_default
from ._results import NO_MOVE, TALLY_SIZE, best_by_results, note_result, win_on_offer


class Parameters(PlayoutParameters):
    pass


def choose(state: GameState, moves: Sequence[int], me: Player[Parameters]) -> int:
    """Sequential halving (Karnin, Koren and Somekh, 2013): each stage drops the worse half."""
    winning = win_on_offer(state, moves, me)
    if winning != NO_MOVE:
        return moves[winning]
    candidates, totals = scratch_ints(MAX_MOVES), scratch_floats(MAX_MOVES)  # indexes of moves
    history, tally = scratch_floats(HISTORY_SIZE), scratch_floats(TALLY_SIZE)
    left = len(moves)
    for index in range(left):
        candidates[index] = index
    for last in range(left - 1, 0, -1):
        other = me.rng.below(last + 1)
        candidates[last], candidates[other] = candidates[other], candidates[last]
    stages = 1
    while 1 << stages < left:
        stages += 1
    sampled, world = clone(state), clone(state)
    for _ in range(stages):
        for _ in range(max(me.params.iterations // (stages * left), 1)):
            # Every move meets the same cards and dice, so that luck does not pick between them.
            sampled.copy_from(state)
            imagine(sampled, me.seat, me.rng)
            for index in range(left):
                world.copy_from(sampled)
                play(world, moves[candidates[index]])
                play_out(world, me)
                totals[index] += worth(world, me.seat, me.params.margin, history)
                note_result(tally, candidates[index], world, me.seat)
        for index in range(1, left):
            while index > 0 and totals[index] > totals[index - 1]:
                totals[index], totals[index - 1] = totals[index - 1], totals[index]
                candidates[index], candidates[index - 1] = candidates[index - 1], candidates[index]
                index -= 1
        left = (left + 1) // 2
    return moves[best_by_results(tally, len(moves), candidates[0])]
