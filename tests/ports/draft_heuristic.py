"""Takes the card worth most now, counting on sets and multipliers while there is time for them."""

from typing import Any

from simbalance.kit import Player


def score_move(state: Any, move: int, me: Player) -> float:
    card, mine = state.rules.cards[move], state.stall[me.seat][move]
    later = len(state.hand[me.seat]) - 1  # picks left after this one
    rival = max(state.stall[seat][move] for seat in range(state.players) if seat != me.seat)
    if card.kind == "flat":
        return card.points * max(1, state.waiting[me.seat])
    if card.kind == "ladder":
        return card.points * (mine + 1 + 0.2 * later)
    if card.kind == "multiplier":
        return 0.0 if state.waiting[me.seat] else (card.points - 1) * min(1.8, 0.35 * later)
    if card.kind == "majority":
        if mine > rival + 1 or mine + 1 < rival:
            return 0.3  # safe already, or out of reach
        return card.points * (0.25 if mine > rival else 0.6 - 0.03 * later)
    missing = card.need - mine % card.need - 1
    if missing > later:
        return 0.0
    return card.points / (missing + 1) * min(1.0, (later + 1) / (3.5 * missing + 1))
