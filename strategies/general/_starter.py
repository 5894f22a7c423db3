"""Tries each move, and keeps the one that leaves it best placed."""

from typing import Any

from simbalance.kit import Player, Settings, evaluate, payoff, setting, standing


class Parameters(Settings):
    rivalry: float = setting(0.5, "0 minds its own score; 1 minds its lead", low=0, high=1)
    winning: float = setting(1000, "What a win is worth, in points", low=0, high=1_000_000)


def score_position(state: Any, me: Player[Parameters]) -> float:
    """How good `state` is for me.seat, just after a move. Add what you would look for."""
    # The state's own fields go here.
    if state.over:
        return me.params.winning * (2 * payoff(state, me.seat) - 1)
    rivalry = me.params.rivalry
    return (1 - rivalry) * standing(state, me.seat) + rivalry * evaluate(state, me.seat)
