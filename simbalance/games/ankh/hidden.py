"""What players keep from each other: cards until they are revealed, and bids."""

from simbalance.games.ankh.cards import highest_bid
from simbalance.games.ankh.components import NONE
from simbalance.games.ankh.state import State
from simbalance.games.ankh.steps import Step
from simbalance.kit import Stream, clone, count_bits, each_bit, lowest_bit


def is_secret(state: State) -> bool:
    return state.step == Step.CARD or state.step == Step.BID


def imagine(state: State, seat: int, rng: Stream) -> None:
    for side in each_bit(state.fighters & ~(1 << state.side_of[seat])):
        if not state.revealed:
            chosen = count_bits(state.cards[side])
            state.cards[side] = 0
            for _ in range(chosen):
                state.cards[side] |= 1 << _any_of(state.hand[side] & ~state.cards[side], rng)
        if state.bid[side] != NONE:
            state.bid[side] = rng.below(highest_bid(state, side) + 1)


def _any_of(cards: int, rng: Stream) -> int:
    for _ in range(rng.below(count_bits(cards))):
        cards &= cards - 1
    return lowest_bit(cards)


def visible(state: State, seat: int) -> str:
    """The whole state, but of others' cards and bids only that they have been chosen."""
    seen = clone(state)
    for side in each_bit(state.fighters & ~(1 << state.side_of[seat])):
        if not state.revealed:
            seen.cards[side] = count_bits(state.cards[side])
        seen.bid[side] = min(state.bid[side], 0)
    return repr(seen)
