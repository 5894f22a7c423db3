"""The Market gives a card for each stone. Side B has a face-down pair in place of one card."""

from simbalance.games.imhotep import cards
from simbalance.games.imhotep.components import PAIR, Site
from simbalance.games.imhotep.moves import Kind, card_move, move_of
from simbalance.games.imhotep.state import State, Step, ask, count_stone, on_side_b
from simbalance.kit import NOBODY, Moves, Pile


def deal(state: State) -> None:
    if on_side_b(state, Site.MARKET):
        _deal_to(state, state.market, state.rules.market_b_cards)
        _deal_to(state, state.pair, PAIR)
    else:
        _deal_to(state, state.market, state.rules.market_a_cards)


def _deal_to(state: State, pile: Pile[int], count: int) -> None:
    for _ in range(count):
        if cards.can_draw(state):
            pile.append(cards.draw(state))


def clear(state: State) -> None:
    while len(state.market) > 0:
        state.market_deck.discard(state.market.pop())
    while len(state.pair) > 0:
        state.unseen_discards.append(state.pair.pop())


def receive(state: State, seat: int) -> None:
    count_stone(state, seat, Site.MARKET)
    state.shopper = seat
    if len(state.market) + len(state.pair) > 0:
        ask(state, seat, Step.MARKET)


def list_cards(pile: Pile[int], moves: Moves) -> None:
    for position in range(len(pile)):
        moves.add(card_move(pile[position], position))


def list_offers(state: State, moves: Moves) -> None:
    list_cards(state.market, moves)
    if len(state.pair) > 0:
        moves.add(move_of(Kind.TAKE_PAIR))


def take_card(state: State, seat: int, position: int) -> None:
    cards.gain(state, seat, state.market.take(position))


def keep_from_pair(state: State, seat: int, position: int) -> None:
    kept = state.pair.take(position)
    if len(state.pair) > 0:
        state.market_deck.discard(state.pair.pop())
    cards.gain(state, seat, kept)


def send_stone_home(state: State) -> None:
    """Only once its card has acted, so a stone cannot pay for its own red card."""
    if state.shopper != NOBODY:
        state.quarry[state.shopper] += 1
        state.shopper = NOBODY
