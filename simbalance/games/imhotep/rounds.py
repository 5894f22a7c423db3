"""Setting up, and all that happens between one choice and the next."""

from simbalance.games.imhotep import blue_cards, cards, market, ships, story, temple
from simbalance.games.imhotep.building import add_stone
from simbalance.games.imhotep.components import CARDS, NO_CARD, Site
from simbalance.games.imhotep.scoring import end_game
from simbalance.games.imhotep.state import State, Step
from simbalance.kit import NOBODY, narrate


def setup(state: State) -> None:
    rules = state.rules
    for seat in range(state.players):
        state.sled[seat] = rules.starting_stones[seat]
        state.quarry[seat] = rules.stones - state.sled[seat]
    # The round card that is put aside unseen is simply the one that is never drawn.
    for card in range(len(rules.round_cards[state.players])):
        state.round_deck.add(card)
    for card in range(CARDS):
        state.market_deck.add(card, rules.copies[card])
    for ship in state.ships:
        ship.slots.fill(NOBODY)
    for end in state.row_ends:
        end.owner = NOBODY
    state.temple.fill(NOBODY)
    state.shopper = NOBODY
    state.blue_card_in_play = NO_CARD
    _lay_out_round(state)


def _lay_out_round(state: State) -> None:
    ships.set_out_ships(state)
    market.deal(state)
    state.passes = state.temple_spaces_paid = 0
    narrate(story.round_begins, state)


def carry_on(state: State) -> None:
    """Play on until somebody has a choice. A stone is finished before the next is unloaded."""
    while state.step == Step.NOTHING:
        cards.discard_red_cards(state)
        market.send_stone_home(state)
        if state.unloaded < len(state.cargo):
            _unload_stone(state)
            continue
        blue_cards.discard_played(state)
        if state.waiting_ships != 0:
            state.step = Step.ACTION
            state.start_turn(_next_player(state))
        elif state.temple_spaces_paid < temple.spaces_in_use(state):
            _pay_temple_space(state)
        else:
            _end_round(state)


def _next_player(state: State) -> int:
    return state.next_seat(state.active)


def _unload_stone(state: State) -> None:
    owner = state.cargo[state.unloaded]
    state.unloaded += 1
    if state.site == Site.MARKET:
        narrate(story.stone_arrives, owner, Site.MARKET)
        market.receive(state, owner)
    else:
        add_stone(state, owner, state.site)


def _pay_temple_space(state: State) -> None:
    space = state.temple_spaces_paid
    state.temple_spaces_paid += 1
    temple.pay(state, space)
    if temple.gives_card(state, space):
        cards.gain_top_card(state, state.temple[space])


def _end_round(state: State) -> None:
    market.clear(state)
    state.step = Step.ACTION
    if state.round == state.rules.rounds:
        end_game(state)
    else:
        state.start_round(_next_player(state))
        _lay_out_round(state)
