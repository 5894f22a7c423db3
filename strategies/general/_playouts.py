"""What `rollout` and `mcts` share: playing an imagined game on, and judging where it leads."""

import math
from typing import Any, Literal

from simbalance.kit import (
    MAX_PLAYERS,
    Array,
    GameState,
    Moves,
    Player,
    Settings,
    default_move,
    evaluate,
    list_moves,
    play,
    play_at_random,
    reward,
    setting,
)

# For each seat, the count, the mean and the summed squared deviations of its evaluations.
HISTORY_SIZE = 3 * MAX_PLAYERS


class PlayoutParameters(Settings):
    iterations: int = setting(1000, "Games imagined for each decision", low=1, high=10_000_000)
    playout: Literal["random", "default"] = setting("random", "Who plays the imagined games")
    depth: int = setting(
        1000, "Moves after which an imagined game is judged as it stands", low=0, high=1_000_000
    )
    margin: float = setting(
        0.5, "How much the size of the lead counts: 0 for winning alone", low=0, high=1
    )


def consults_default(params: PlayoutParameters) -> bool:
    return params.playout == "default"


def play_out(world: GameState, me: Player[Any]) -> None:
    """Play on until the game is over, or for `depth` moves."""
    if me.params.playout == "random":
        play_at_random(world, me.rng, me.params.depth)
        return
    moves = Moves()
    for _ in range(me.params.depth):
        if world.over:
            break
        list_moves(world, moves)
        play(world, default_move(world, moves, me))


def worth(world: GameState, seat: int, margin: float, history: Array[float]) -> float:
    """From 0 to 1: what the seat makes of the position that a playout ended in."""
    if not world.over:
        return 0.0 if world.is_eliminated(seat) else _promise(world, seat, history, 0.5)
    won = reward(world, seat)
    return (1 - margin) * won + margin * _promise(world, seat, history, won) if margin else won


def _promise(world: GameState, seat: int, history: Array[float], if_all_equal: float) -> float:
    """`evaluate` from 0 to 1, against the other playouts, since every game has its own scale."""
    value = evaluate(world, seat)
    # Welford's update.
    count, mean = history[3 * seat] + 1, history[3 * seat + 1]
    new_mean = mean + (value - mean) / count
    squares = history[3 * seat + 2] + (value - mean) * (value - new_mean)
    history[3 * seat], history[3 * seat + 1], history[3 * seat + 2] = count, new_mean, squares
    if squares <= 0:
        return if_all_equal
    above = value - new_mean
    return 0.5 + 0.5 * above / math.sqrt(above * above + squares / count)
