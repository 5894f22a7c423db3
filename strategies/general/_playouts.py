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
    has_default,
    list_moves,
    payoff,
    play,
    play_at_random,
    setting,
)

# For each seat, the count, the mean and the summed squared deviations of its evaluations.
HISTORY_SIZE = 3 * MAX_PLAYERS


class PlayoutParameters(Settings):
    iterations: int = setting(300, "Games imagined for each decision", low=1, high=10_000_000)
    playout: Literal["auto", "random", "default"] = setting(
        "auto", "Who plays them; auto is the game's own default if it has one, or else random"
    )
    depth: int = setting(
        1000, "Moves after which an imagined game is judged as it stands", low=0, high=1_000_000
    )
    margin: float = setting(
        0.5, "How much the size of the lead counts: 0 for winning alone", low=0, high=1
    )


def consults_default(params: PlayoutParameters) -> bool | str:
    return "if_own" if params.playout == "auto" else params.playout == "default"


def is_advised(me: Player[Any]) -> bool:
    return me.params.playout != "random" and has_default(me)


def play_out(world: GameState, me: Player[Any]) -> None:
    """Play on until the game is over, or for `depth` moves."""
    if not is_advised(me):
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
    won = payoff(world, seat)
    return (1 - margin) * won + margin * _promise(world, seat, history, won) if margin else won


def _promise(world: GameState, seat: int, history: Array[float], if_all_equal: float) -> float:
    """`evaluate` from 0 to 1, against the other playouts, since every game has its own scale."""
    value = evaluate(world, seat)
    if abs(value) == math.inf:
        return 1.0 if value > 0 else 0.0
    # Welford's update.
    count, mean = history[3 * seat] + 1, history[3 * seat + 1]
    new_mean = mean + (value - mean) / count
    squares = history[3 * seat + 2] + (value - mean) * (value - new_mean)
    history[3 * seat], history[3 * seat + 1], history[3 * seat + 2] = count, new_mean, squares
    if squares <= 0:
        return if_all_equal
    above = value - new_mean
    return 0.5 + 0.5 * above / math.sqrt(above * above + squares / count)
