"""What holds after every move, whatever the settings."""

from collections import Counter

from simbalance.games.imhotep.components import NO_CARD, Card, Site, is_blue, is_red
from simbalance.games.imhotep.moves import has, only_slot
from simbalance.games.imhotep.state import State, Step
from simbalance.kit import NOBODY


def invariants(state: State) -> None:
    assert state.step != Step.NOTHING, "nobody is asked for a choice"
    _stones_are_conserved(state)
    _cards_are_conserved(state)
    _sets_match_ships(state)


def _stones_are_conserved(state: State) -> None:
    afloat = [owner for ship in state.ships for owner in ship.slots]
    afloat += [*state.cargo[state.unloaded :], state.shopper]
    afloat += [state.seat] if state.step == Step.PYRAMID else []
    delivered = [list(stones) for stones in state.stones]
    for seat, stones in enumerate(delivered):
        sled, quarry = state.sled[seat], state.quarry[seat]
        assert 0 <= sled <= state.rules.sled_size, f"seat {seat + 1} has {sled} on its sled"
        assert quarry >= 0, f"seat {seat + 1} has {quarry} in its quarry"
        total = sled + quarry + afloat.count(seat) + sum(stones[Site.PYRAMID :])
        assert total == state.rules.stones, f"seat {seat + 1} has {total} stones in all"
    totals = [sum(stones) for stones in zip(*delivered, strict=True)]
    assert state.built == totals, "the sites do not hold what was delivered"


def _cards_are_conserved(state: State) -> None:
    deck = state.market_deck
    loose = Counter([*state.market, *state.pair, *state.unseen_discards, *state.red_cards_in_play])
    if state.blue_card_in_play != NO_CARD:
        loose[state.blue_card_in_play] += 1
    hands = [
        (list(blue), list(taken)) for blue, taken in zip(state.blue_cards, state.cards, strict=True)
    ]
    for card in Card:
        held = [blue[card] if is_blue(card) else taken[card] for blue, taken in hands]
        places = [deck.unseen[card], deck.discards[card], loose[card]]
        places += [] if is_red(card) else held
        assert min(places) >= 0, f"a count of {card.name} is below 0"
        assert sum(places) == state.rules.copies[card], f"there are {sum(places)} of {card.name}"


def _sets_match_ships(state: State) -> None:
    free_slots = 0
    for number, ship in enumerate(state.ships):
        owners = list(ship.slots)
        free = [slot for slot in range(ship.size) if owners[slot] == NOBODY]
        free_slots |= sum(only_slot(number, slot) for slot in free)
        assert ship.load == ship.size - len(free), f"ship {number + 1} has a wrong load"
        assert has(state.waiting_ships, number) == (ship.size > 0), "waiting_ships is wrong"
        if state.step != Step.ORDER:
            ready = ship.size > 0 and ship.load >= ship.minimum
            assert has(state.ready_ships, number) == ready, "ready_ships is wrong"
            nearly = ship.size > 0 and ship.load + 1 >= ship.minimum
            assert has(state.nearly_ready_ships, number) == nearly, "nearly_ready_ships is wrong"
    assert state.free_slots == free_slots, "free_slots is wrong"
