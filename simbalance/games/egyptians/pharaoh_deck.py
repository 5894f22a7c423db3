"""The Pharaoh deck: the deal, drawing, and the reset when it runs out."""

from simbalance.games.egyptians import story
from simbalance.games.egyptians.components import TYPES
from simbalance.games.egyptians.state import State, Step
from simbalance.kit import narrate


def deal(state: State) -> None:
    for card in range(TYPES):
        state.pharaoh_deck.add(card, state.rules.copies[card])
    for seat in range(state.players):
        for _ in range(state.rules.opening_hand):
            _take_top_card(state, seat)


def draw_pharaoh_card(state: State) -> None:
    """The active player draws. One draw resets the deck once at most."""
    deck = state.pharaoh_deck
    narrate(story.does, state, "draws a Pharaoh card")
    if deck.size == 0:
        _pool_hands(state)
        _take_top_card(state, state.active)
        _redeal(state)
        return
    _take_top_card(state, state.active)
    if deck.size == 0 and state.rules.deck_reset_when == "last_card_taken":
        _pool_hands(state)
        _redeal(state)


def put_under(state: State, card: int) -> int:
    state.hand[state.active].remove(card)
    state.pharaoh_deck.put_underneath(card)
    return Step.END


def _take_top_card(state: State, seat: int) -> None:
    if state.pharaoh_deck.size:
        card = state.pharaoh_deck.draw(state.pharaoh_shuffle)
        state.hand[seat].add(card)
        narrate(story.card_seen, seat, card, only=seat)


def _pool_hands(state: State) -> None:
    state.deck_resets += 1
    narrate("The Pharaoh deck has run out: all hands are shuffled into a new one.")
    for hand in state.hand:
        for card in range(TYPES):
            state.pharaoh_deck.add(card, hand.copies[card])
        hand.clear()


def _redeal(state: State) -> None:
    seat = state.active
    for _ in range(state.rules.redeal_after_reset * state.players):
        _take_top_card(state, seat)
        seat = state.next_seat(seat)
