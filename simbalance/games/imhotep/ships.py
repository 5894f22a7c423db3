"""Stones on their way: from the quarry to the sled, on to a ship, and off to a site."""

from simbalance.games.imhotep.components import SHIPS
from simbalance.games.imhotep.moves import (
    ALL_SITES,
    first_slots,
    foremost,
    has,
    only,
    only_slot,
    slots_of_ships,
    without_foremost,
)
from simbalance.games.imhotep.state import State
from simbalance.kit import NOBODY


def stones_on_offer(state: State, seat: int, most: int) -> int:
    """How many of `most` stones the seat's quarry can give and its sled can hold."""
    return min(most, state.rules.sled_size - state.sled[seat], state.quarry[seat])


def can_take_stones(state: State, seat: int) -> bool:
    return stones_on_offer(state, seat, 1) > 0


def take_stones(state: State, seat: int, most: int) -> None:
    taken = stones_on_offer(state, seat, most)
    state.quarry[seat] -= taken
    state.sled[seat] += taken


def set_out_ships(state: State) -> None:
    """Turn up a round card. Ships are set out empty, and every dock is free."""
    card = state.round_deck.draw(state.round_luck)
    state.round_deck.discard(card)
    sizes = state.rules.round_cards[state.players][card]
    for number in range(len(sizes)):
        set_out_ship(state, number, sizes[number])
    state.free_sites = ALL_SITES


def set_out_ship(state: State, number: int, size: int) -> None:
    ship = state.ships[number]
    ship.size, ship.minimum = size, state.rules.minimum_load[size - 1]
    state.waiting_ships |= only(number)
    state.free_slots |= first_slots(number, size)
    _note_readiness(state, number)


def _note_readiness(state: State, number: int) -> None:
    short = state.ships[number].minimum - state.ships[number].load
    state.ready_ships |= only(number) * (short <= 0)
    state.nearly_ready_ships |= only(number) * (short <= 1)


def slots_to_load(state: State, seat: int) -> int:
    """The set of slots that the seat could put a stone on."""
    return state.free_slots * min(state.sled[seat], 1)


def load(state: State, seat: int, number: int, slot: int) -> None:
    ship = state.ships[number]
    state.sled[seat] -= 1
    ship.slots[slot] = seat
    ship.load += 1
    state.free_slots &= ~only_slot(number, slot)
    _note_readiness(state, number)


def filled_slots(state: State, number: int) -> int:
    """The set of slots with a stone on, of a ship that is waiting or is being put in order."""
    return first_slots(number, state.ships[number].size) & ~state.free_slots


def stones_aboard(state: State, number: int, seat: int) -> int:
    return state.ships[number].slots.count(seat)


def can_sail(state: State, number: int) -> bool:
    """Whether the ship is still waiting, and has its minimum load."""
    return has(state.ready_ships, number)


def is_dock_free(state: State, site: int) -> bool:
    return has(state.free_sites, site)


def sail(state: State, number: int, site: int) -> None:
    state.ship, state.site = number, site
    state.free_sites &= ~only(site)
    state.cargo.clear()
    state.unloaded = 0


def line_up(state: State, slot: int) -> None:
    """The stone on this slot of the sailing ship is the next in the order of unloading."""
    ship = state.ships[state.ship]
    state.cargo.append(ship.slots[slot])
    ship.slots[slot] = NOBODY
    ship.load -= 1
    state.free_slots |= only_slot(state.ship, slot)
    if ship.load == 0:
        _remove(state, state.ship)


def line_up_from_bow(state: State) -> None:
    ship = state.ships[state.ship]
    slots = filled_slots(state, state.ship)
    for _ in range(ship.load):
        state.cargo.append(ship.slots[foremost(slots)])
        slots = without_foremost(slots)
    _remove(state, state.ship)


def abandon_ships(state: State) -> None:
    """When nobody can act, the stones on the waiting ships go back to their quarries."""
    for number in range(SHIPS):
        for owner in state.ships[number].slots:
            if owner != NOBODY:
                state.quarry[owner] += 1
        _remove(state, number)


def _remove(state: State, number: int) -> None:
    ship = state.ships[number]
    ship.size = ship.load = 0
    ship.slots.fill(NOBODY)
    state.waiting_ships &= ~only(number)
    state.ready_ships &= ~only(number)
    state.nearly_ready_ships &= ~only(number)
    state.free_slots &= ~slots_of_ships(only(number))
