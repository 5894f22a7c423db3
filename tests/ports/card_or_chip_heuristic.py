"""Takes a card once its chips make up for it, and prizes chips more when it is short of them.

A card that suits nobody else is sent round again to gather more, while every rival can pay."""

from typing import Any

from simbalance.kit import Moves, Player

TAKE, PASS = 0, 1


def cost(state: Any, seat: int) -> int:
    card, owns = state.card, state.owns[seat]
    added = 0 if owns[card - 1] else card
    return added - (card + 1 if card < 35 and owns[card + 1] else 0)


def choose(state: Any, moves: Moves, me: Player) -> int:
    mine, to_come = cost(state, me.seat), state.deck.size - state.rules.unseen
    chip = 1.0 + min(1.0, to_come / 8) * 12 / (state.chips[me.seat] + 2)
    if mine > chip * (state.pot + 1):
        return PASS
    for rival in range(state.players):
        tempted = cost(state, rival) <= 3 * (state.pot + 3)
        if rival != me.seat and (tempted or state.chips[rival] < 3):
            return TAKE
    return PASS if mine <= 0 else TAKE
