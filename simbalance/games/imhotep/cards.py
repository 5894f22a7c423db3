"""Drawing and getting market cards. Red ones act at once; the others are kept."""

from simbalance.games.imhotep import story
from simbalance.games.imhotep.building import add_stone
from simbalance.games.imhotep.components import is_blue, is_red, site_of_card
from simbalance.games.imhotep.state import State
from simbalance.kit import narrate


def can_draw(state: State) -> bool:
    """Always true with the cards of the box, but a smaller deck can run out."""
    return state.market_deck.can_draw() or len(state.unseen_discards) > 0


def draw(state: State) -> int:
    """The top card. If the deck is empty, all discards are first shuffled into a new one."""
    if state.market_deck.size == 0:
        while len(state.unseen_discards) > 0:
            state.market_deck.discard(state.unseen_discards.pop())
    return state.market_deck.draw(state.market_luck)


def gain(state: State, seat: int, card: int) -> None:
    narrate(story.card_gained, seat, card)
    state.cards[seat][card] += 1
    if is_blue(card):
        state.blue_cards[seat][card] += 1
    elif is_red(card):
        state.red_cards_in_play.append(card)
        if state.quarry[seat] > 0:
            state.quarry[seat] -= 1
            add_stone(state, seat, site_of_card(card))


def gain_top_card(state: State, seat: int) -> None:
    if can_draw(state):
        gain(state, seat, draw(state))


def discard_red_cards(state: State) -> None:
    """They wait until all that they set off is over, so none can be drawn by its own effect."""
    while len(state.red_cards_in_play) > 0:
        state.market_deck.discard(state.red_cards_in_play.pop())
