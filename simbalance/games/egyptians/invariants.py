"""What must hold after every move."""

from collections import Counter

from simbalance.games.egyptians.components import Card
from simbalance.games.egyptians.hidden import deal_hidden
from simbalance.games.egyptians.movement import MOST_THROWS
from simbalance.games.egyptians.state import ALL_TYPES, State, Step
from simbalance.kit import clone


def invariants(state: State) -> None:
    if state.cards_hidden:
        state = clone(state)
        deal_hidden(state)
    rules, deck = state.rules, state.pharaoh_deck
    held = Counter(deck.underneath)
    assert deck.size == sum(deck.unseen) + len(deck.underneath), "the deck is miscounted"
    for cards in (*state.hand, *state.pyramid, *state.stake):
        copies = list(cards.copies)
        assert min(copies) >= 0 and cards.size == sum(copies), "cards are miscounted"
        assert cards.types == sum(1 << card for card in Card if copies[card]), "types are stale"
        held.update(dict(enumerate(copies)))
    for card in Card:
        assert deck.unseen[card] + held[card] == rules.copies[card], f"{card.name} cards are lost"
    questions = sum(row.copies for row in rules.question_deck)
    assert state.question_deck.size == questions, "a Question/Action card is lost"
    for seat, pyramid in enumerate(state.pyramid):
        assert 0 <= state.position[seat] < len(rules.squares), "a camel is off the board"
        assert not state.complete[seat] or pyramid.types == ALL_TYPES, "a complete set has a gap"
        if not rules.entomb_duplicates:
            assert max(pyramid.copies) <= 1, "a duplicate is entombed"
            assert state.complete[seat] or pyramid.types != ALL_TYPES, "a set went unnoticed"
        staking = state.step in (Step.STAKE, Step.SETTLE)
        assert staking or state.stake[seat].size == 0, "a stake is left on the table"
        if state.has_won(seat):
            assert state.complete[seat] and state.position[seat] == 0, "the winner is not home"
    assert state.throws <= MOST_THROWS, "there was a fourth throw"
    assert state.effects <= rules.max_effects_per_turn, "a turn has too many effects"
