"""What a player cannot see: the rivals' hands, pyramids and stakes, and the Pharaoh deck.

`imagine` wipes those cards and keeps only how many lie in each place. They are dealt afresh when
a move is first tried on the copy, which most strategies never do. Nobody is taken to remember
a card that has left their hand.
"""

from simbalance.games.egyptians.components import TYPES
from simbalance.games.egyptians.state import ALL_TYPES, Cards, State, Step
from simbalance.kit import Stream, count_bits, scratch_ints


def imagine(state: State, seat: int, rng: Stream) -> None:
    if state.cards_hidden and seat != state.viewer:
        deal_hidden(state)
    _hide_from(state, seat)
    if seat != state.seat:  # the legal moves depend on the cards of whoever decides
        deal_hidden(state)


def is_secret(state: State) -> bool:
    return state.step in (Step.STAKE, Step.PUT_UNDER, Step.ENTOMB)


def visible(state: State, seat: int) -> object:
    places = (state.hand, state.pyramid, state.stake)
    return (
        [list(place[seat].copies) for place in places],
        [[cards.size for cards in place] for place in places],
        state.pharaoh_deck.size,
        list(state.question_deck.underneath),
        [list(each) for each in (state.position, state.complete, state.turns_to_miss)],
        [list(each) for each in (state.paid_on_leaving, state.unpaid_passes)],
        (state.step, state.after_move, state.cards_due, state.throws, state.sixes, state.effects),
        (state.is_battle, state.opponent, state.stake_size),
    )


def _hide_from(state: State, seat: int) -> None:
    state.cards_hidden, state.viewer = True, seat
    hand, pyramid, stake = state.hand[seat], state.pyramid[seat], state.stake[seat]
    for card in range(TYPES):
        own = hand.copies[card] + pyramid.copies[card] + stake.copies[card]
        state.unseen[card] = state.rules.copies[card] - own
    state.pharaoh_deck.unseen.fill(0)
    state.pharaoh_deck.underneath.clear()
    for rival in range(state.players):
        if rival != seat:
            state.hand[rival].hide()
            state.pyramid[rival].hide()
            state.stake[rival].hide()


def deal_hidden(state: State) -> None:
    """Deal the unseen cards into the places that were wiped, in a way that the rules allow."""
    if not _fill_pyramids(state, True):
        # Taking the most plentiful type each time always fills pyramids that have no duplicates
        # (the construction behind the Gale-Ryser theorem).
        _hide_from(state, state.viewer)
        _fill_pyramids(state, False)
    for rival in range(state.players):
        if rival != state.viewer:
            for cards in (state.hand[rival], state.stake[rival]):
                for _ in range(cards.size):
                    _place(state, cards, state.blind.weighted(state.unseen))
    state.pharaoh_deck.unseen.copy_from(state.unseen)
    state.unseen.fill(0)
    state.cards_hidden = False


def _fill_pyramids(state: State, at_random: bool) -> bool:
    """Returns whether each pyramid could be kept to the types that it may hold."""
    for rival in range(state.players):
        if rival != state.viewer and state.complete[rival]:
            for card in range(TYPES):
                _place(state, state.pyramid[rival], card)
    fits = True
    weights = scratch_ints(TYPES)
    for rival in range(state.players):
        pyramid = state.pyramid[rival]
        for _ in range(pyramid.size - sum(pyramid.copies)):
            allowed = _allowed_types(state, rival)
            for card in range(TYPES):
                weights[card] = state.unseen[card] * (allowed >> card & 1)
            if sum(weights) == 0:
                fits = False
                weights.copy_from(state.unseen)
            card = state.blind.weighted(weights) if at_random else weights.index(max(weights))
            _place(state, pyramid, card)
    return fits


def _allowed_types(state: State, rival: int) -> int:
    entombed = state.pyramid[rival].types
    if not state.rules.entomb_duplicates:
        return ALL_TYPES & ~entombed
    # A pyramid that is known to be incomplete must go on lacking a type.
    return entombed if count_bits(entombed) == TYPES - 1 else ALL_TYPES


def _place(state: State, cards: Cards, card: int) -> None:
    state.unseen[card] -= 1
    cards.identify(card)
