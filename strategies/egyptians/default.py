"""The baseline: entombs what it can, trades its spare cards, and raids the fullest pyramid."""

from collections.abc import Sequence
from typing import Any

from simbalance.games.egyptians import (
    NO,
    TYPES,
    YES,
    Square,
    State,
    Step,
    can_be_raided,
    card_move,
    challenge_move,
    fitting_grade,
    grade_move,
    raid_move,
    spare_cards,
    spare_copies,
    square_under,
    useful_types,
)
from simbalance.kit import NOBODY, Player, Stream, count_bits, lowest_bit


def choose(state: State, moves: Sequence[int], me: Player[Any]) -> int:
    step, seat = state.step, me.seat
    if step == Step.SIX:
        square = square_under(state, seat)
        can_entomb = square == Square.PYRAMID and useful_types(state, seat) != 0
        return NO if can_entomb or square == Square.ROLL_AGAIN else YES
    if step == Step.BARTER or step == Step.BATTLE:
        rival = largest_hand(state, seat)
        cards = min(spare_cards(state, seat), state.hand[rival].size)
        return challenge_move(rival, cards) if cards and not state.complete[seat] else NO
    if step == Step.STAKE or step == Step.PUT_UNDER:
        return card_move(card_to_give(state, seat, me.rng))
    if step == Step.ENTOMB:
        useful = useful_types(state, seat)
        return card_move(any_type(useful, me.rng)) if useful else NO
    if step == Step.RAID:
        return raid_move(fullest_pyramid(state, seat))
    if step == Step.GRADE:
        return grade_move(fitting_grade(state, state.active))
    return YES


def largest_hand(state: State, seat: int) -> int:
    """The rival with the most cards. Of equals, the one who plays soonest."""
    best = rival = state.next_seat(seat)
    for _ in range(state.players - 2):
        rival = state.next_seat(rival)
        if state.hand[rival].size > state.hand[best].size:
            best = rival
    return best


def fullest_pyramid(state: State, seat: int) -> int:
    """The rival with the most cards to raid. Of equals, the one who plays soonest."""
    best, most, rival = NOBODY, 0, seat
    for _ in range(state.players - 1):
        rival = state.next_seat(rival)
        if can_be_raided(state, rival) and state.pyramid[rival].size > most:
            best, most = rival, state.pyramid[rival].size
    return best


def card_to_give(state: State, seat: int, rng: Stream) -> int:
    """A spare card if there is one, or else a useful one; each card is as likely."""
    spares = spare_cards(state, seat)
    if spares == 0:
        return any_type(useful_types(state, seat), rng)
    left, picked = rng.below(spares), 0
    for card in range(TYPES):
        left -= spare_copies(state, seat, card)
        picked += left >= 0
    return picked


def any_type(types: int, rng: Stream) -> int:
    """One of a set of types, each as likely."""
    for _ in range(rng.below(count_bits(types))):
        types ^= 1 << lowest_bit(types)
    return lowest_bit(types)
