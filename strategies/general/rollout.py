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


class Parameters(PlayoutParameters):
    pass


def choose(state: GameState, moves: Sequence[int], me: Player[Parameters]) -> int:
    """Sequential halving (Karnin, Koren and Somekh, 2013): each stage drops the worse half."""
    candidates, totals = scratch_ints(MAX_MOVES), scratch_floats(MAX_MOVES)
    history = scratch_floats(HISTORY_SIZE)
    left = len(moves)
    for index in range(left):
        candidates[index] = moves[index]
    me.rng.shuffle(candidates[:left])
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
                play(world, candidates[index])
                play_out(world, me)
                totals[index] += worth(world, me.seat, me.params.margin, history)
        for index in range(1, left):
            while index > 0 and totals[index] > totals[index - 1]:
                totals[index], totals[index - 1] = totals[index - 1], totals[index]
                candidates[index], candidates[index - 1] = candidates[index - 1], candidates[index]
                index -= 1
        left = (left + 1) // 2
    return candidates[0]
