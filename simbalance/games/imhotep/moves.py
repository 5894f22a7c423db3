"""How a move is written as a number, and how to read one. No other file knows the encoding.

A move is a kind and a detail. Ships, sites and cards are kept in sets of bits, with bit n for
number n. A set of slots, or of voyages, has a bit for the detail of each move, so that the whole
set is listed at once.
"""

from enum import IntEnum

from simbalance.games.imhotep.components import BLUE_CARDS, SHIPS, SITES, SLOTS
from simbalance.kit import Moves, lowest_bit


class Kind(IntEnum):
    """What a move does. The comments name the functions that tell the rest."""

    TAKE_STONES = 0  # as an action, or at Temple B
    LOAD = 1  # ship_of, slot_of
    SAIL = 2  # ship_of, site_of
    PLAY_CARD = 3  # card_of
    UNLOAD = 4  # ship_of, slot_of: the next stone in a Lever's order
    TAKE_CARD = 5  # card_of, position_of: from the Market or from the pair
    TAKE_PAIR = 6
    BUILD = 7  # pyramid_of
    DECLINE = 8  # the perk that loads a stone
    TAKE_POINTS = 9  # at Temple B


# A detail is a slot or a site above the bits of a ship, or a position above those of a card.
_DETAIL_BITS, _SHIP_BITS, _CARD_BITS = 7, 2, 4

# For each set of slot numbers or of sites, the same set for the first ship.
_FOR_FIRST_SHIP = tuple(
    sum(1 << SHIPS * n for n in range(SITES) if members >> n & 1) for members in range(1 << SITES)
)
_ALL_SLOTS_OF_FIRST_SHIP = _FOR_FIRST_SHIP[(1 << SLOTS) - 1]
ALL_SITES = (1 << SITES) - 1


def _lowest(bits: int, move: int) -> int:
    return move & (1 << bits) - 1


def kind_of(move: int) -> int:
    return move >> _DETAIL_BITS


def ship_of(move: int) -> int:
    """An index into `state.ships`."""
    return _lowest(_SHIP_BITS, move)


def slot_of(move: int) -> int:
    """0 is the bow, which is unloaded first."""
    return _lowest(_DETAIL_BITS, move) >> _SHIP_BITS


def site_of(move: int) -> int:
    return _lowest(_DETAIL_BITS, move) >> _SHIP_BITS


def card_of(move: int) -> int:
    return _lowest(_CARD_BITS, move)


def position_of(move: int) -> int:
    """Where the card lies in `state.market`, or in `state.pair`."""
    return _lowest(_DETAIL_BITS, move) >> _CARD_BITS


def pyramid_of(move: int) -> int:
    """0 is the left one."""
    return _lowest(_DETAIL_BITS, move)


def move_of(kind: int, detail: int = 0) -> int:
    return kind << _DETAIL_BITS | detail


def card_move(card: int, position: int) -> int:
    return move_of(Kind.TAKE_CARD, position << _CARD_BITS | card)


def only(member: int) -> int:
    """The set of one ship, site or card."""
    return 1 << member


def has(members: int, member: int) -> bool:
    return members >> member & 1 != 0


def only_slot(ship: int, slot: int) -> int:
    return 1 << slot * SHIPS + ship


def first_slots(ship: int, count: int) -> int:
    """The set of a ship's `count` slots nearest the bow."""
    return _FOR_FIRST_SHIP[(1 << count) - 1] << ship


def slots_of_ships(ships: int) -> int:
    return ships * _ALL_SLOTS_OF_FIRST_SHIP


def foremost(slots: int) -> int:
    """The slot nearest the bow in a set."""
    return slot_of(lowest_bit(slots))


def without_foremost(slots: int) -> int:
    return slots & slots - 1


def add_slots(moves: Moves, kind: int, slots: int) -> None:
    moves.add_bits(move_of(kind), slots, SHIPS * SLOTS)


def add_voyages(moves: Moves, ships: int, sites: int) -> None:
    """Each of the ships to each of the sites."""
    moves.add_bits(move_of(Kind.SAIL), ships * _FOR_FIRST_SHIP[sites], SHIPS * SITES)


def add_blue_cards(moves: Moves, cards: int) -> None:
    moves.add_bits(move_of(Kind.PLAY_CARD), cards, BLUE_CARDS)
