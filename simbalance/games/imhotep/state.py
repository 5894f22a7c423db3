"""All that lies on the table."""

from enum import IntEnum
from typing import Annotated

from simbalance.games.imhotep.components import (
    BLUE_CARDS,
    MOST_MARKET_CARDS,
    MOST_PLAYERS,
    MOST_ROUND_CARDS,
    MOST_ROUNDS,
    MOST_ROWS,
    MOST_SPACES,
    MOST_STONES,
    PAIR,
    SHIPS,
    SLOTS,
    SMALL_PYRAMIDS,
    Card,
    Site,
    Source,
)
from simbalance.games.imhotep.settings import Rules
from simbalance.kit import (
    Array,
    Counter,
    Deck,
    GameState,
    Ints,
    PerSeat,
    Pile,
    Record,
    Restarts,
    Size,
    Stream,
)


class Step(IntEnum):
    """What the seat to decide is asked for."""

    ACTION = 0  # the opening choice of a turn
    LOAD = 1  # a slot, for a Hammer or for the second stone of a Chisel
    LOAD_TWO = 2  # a slot, for the first stone of a Chisel
    LOAD_TO_SAIL = 3  # a slot, for a Sail card
    SAIL_LOADED = 4  # a site, for the ship that a Sail card loaded
    SAIL_BY_LEVER = 5  # a ship and a site
    ORDER = 6  # the stone that a Lever unloads next
    MARKET = 7  # a face-up card, or the pair
    PAIR = 8  # the card of the pair to keep
    PYRAMID = 9  # one of the small pyramids
    LOAD_PERK = 10  # a slot, or none
    TEMPLE = 11  # the points or the stones
    NOTHING = 12  # while the rules carry on by themselves


class Ship(Record):
    size: int  # 0 once it has sailed
    load: int
    minimum: int
    slots: Annotated[Ints, Size(SLOTS)]  # from the bow: the stone's owner, or NOBODY


class RowEnd(Record):
    """The last stone in a row of Burial Chamber A: only these can get a new neighbour."""

    owner: int
    group: int  # a number that the stones of one group share
    group_size: int


class State(GameState):
    rules: Rules
    round_luck: Annotated[Stream, Restarts("round")]
    market_luck: Annotated[Stream, Restarts("round")]

    step: int
    passes: int  # forced passes in a row
    sled: PerSeat[int]
    quarry: PerSeat[int]
    blue_cards: Annotated[PerSeat[Ints], Size(BLUE_CARDS)]  # not yet played

    ships: Annotated[Array[Ship], Size(SHIPS)]
    # Sets of bits, which `moves.py` explains. They make the list of moves quick.
    waiting_ships: int
    ready_ships: int
    nearly_ready_ships: int  # at most one stone short
    free_slots: int
    free_sites: int

    # The turn so far.
    blue_card_in_play: int
    red_cards_in_play: Annotated[Pile[int], Size(len(SMALL_PYRAMIDS) * MOST_SPACES + 1)]
    ship: int  # the ship that is being sailed
    site: int  # where it goes
    cargo: Annotated[Pile[int], Size(SLOTS)]  # the owners of its stones, in unloading order
    unloaded: int
    shopper: int  # whose stone stands at the Market, or NOBODY
    temple_spaces_paid: int

    round_deck: Annotated[Deck, Size(MOST_ROUND_CARDS)]
    market_deck: Annotated[Deck, Size(Card)]
    market: Annotated[Pile[int], Size(MOST_MARKET_CARDS)]
    pair: Annotated[Pile[int], Size(PAIR)]  # face down
    unseen_discards: Annotated[Pile[int], Size(PAIR * MOST_ROUNDS)]

    built: Annotated[Ints, Size(Site)]  # the stones of all colours that have come to each site
    small_pyramids: Annotated[Ints, Size(len(SMALL_PYRAMIDS))]  # the stones on each
    temple: Annotated[Ints, Size(MOST_SPACES)]  # the owner of each top stone, or NOBODY
    burial: Annotated[Pile[int], Size(MOST_PLAYERS * MOST_STONES)]  # owners, in order of arrival
    row_ends: Annotated[Array[RowEnd], Size(MOST_ROWS)]
    row_stones: Annotated[Array[Ints], Size(MOST_ROWS, MOST_PLAYERS)]
    obelisks: Annotated[Ints, Size(MOST_PLAYERS)]  # the stones of each seat
    towers: int

    points: Annotated[PerSeat[Ints], Size(Source), Counter("Points")]
    stones: Annotated[PerSeat[Ints], Size(Site), Counter("Stones delivered")]
    cards: Annotated[PerSeat[Ints], Size(Card), Counter("Cards taken")]


def ask(state: State, seat: int, step: int) -> None:
    """Wait for a choice by `seat`, who need not be the one whose turn it is."""
    state.seat, state.step = seat, step


def count_stone(state: State, seat: int, site: int) -> None:
    state.stones[seat][site] += 1
    state.built[site] += 1


def on_side_b(state: State, site: int) -> bool:
    return state.rules.side_b[site]
