"""A blue card takes the place of an action. It needs to be carried out in full."""

from simbalance.games.imhotep.components import BLUE_CARDS, NO_CARD, Card
from simbalance.games.imhotep.moves import only, slots_of_ships
from simbalance.games.imhotep.ships import can_take_stones, slots_to_load, take_stones
from simbalance.games.imhotep.state import State, Step
from simbalance.kit import count_bits


def slots_to_sail_from(state: State, seat: int) -> int:
    """The set of slots on which the seat's stone would leave a ship able to sail."""
    return slots_to_load(state, seat) & slots_of_ships(state.nearly_ready_ships)


def playable(state: State, seat: int) -> int:
    """The set of the kinds of blue card that the seat holds and can play."""
    held = 0
    for card in range(BLUE_CARDS):
        held |= only(card) if state.blue_cards[seat][card] > 0 else 0
    free_slots = count_bits(state.free_slots)
    possible = only(Card.LEVER) if state.ready_ships != 0 else 0
    possible |= only(Card.HAMMER) if can_take_stones(state, seat) & (free_slots >= 1) else 0
    possible |= only(Card.SAIL) if slots_to_sail_from(state, seat) != 0 else 0
    possible |= only(Card.CHISEL) if min(state.sled[seat], free_slots) >= 2 else 0
    return held & possible


def play(state: State, seat: int, card: int) -> None:
    state.blue_cards[seat][card] -= 1
    state.blue_card_in_play = card
    if card == Card.LEVER:
        state.step = Step.SAIL_BY_LEVER
    elif card == Card.HAMMER:
        take_stones(state, seat, state.rules.stones_per_take)
        state.step = Step.LOAD
    elif card == Card.SAIL:
        state.step = Step.LOAD_TO_SAIL
    else:
        state.step = Step.LOAD_TWO


def discard_played(state: State) -> None:
    if state.blue_card_in_play != NO_CARD:
        state.market_deck.discard(state.blue_card_in_play)
        state.blue_card_in_play = NO_CARD
