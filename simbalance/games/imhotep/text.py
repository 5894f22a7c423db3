"""Moves and positions in words. Seats, ships and slots count from 1."""

from collections.abc import Iterable

from simbalance.games.imhotep import temple
from simbalance.games.imhotep.components import SMALL_PYRAMIDS, Card, Site, is_blue, is_red
from simbalance.games.imhotep.moves import (
    Kind,
    card_of,
    has,
    kind_of,
    position_of,
    pyramid_of,
    ship_of,
    site_of,
    slot_of,
)
from simbalance.games.imhotep.scoring import score
from simbalance.games.imhotep.state import State, Step, on_side_b
from simbalance.games.imhotep.story import card_name
from simbalance.kit import NOBODY


def move_name(state: State, move: int) -> str:
    ship = f"ship {ship_of(move) + 1}"
    match kind := Kind(kind_of(move)):
        case Kind.LOAD | Kind.UNLOAD:
            return f"{kind.name.lower()} {ship} slot {slot_of(move) + 1}"
        case Kind.SAIL:
            return f"sail {ship} to {Site(site_of(move)).name.lower()}"
        case Kind.PLAY_CARD:
            return f"play {card_name(card_of(move))}"
        case Kind.TAKE_CARD:
            verb, pile = ("keep", state.pair) if state.step == Step.PAIR else ("take", state.market)
            twins_before = list(pile)[: position_of(move)].count(card_of(move))
            copy = f" (copy {twins_before + 1})" if twins_before else ""
            return f"{verb} {card_name(card_of(move))}{copy}"
        case Kind.BUILD:
            return f"build {SMALL_PYRAMIDS[pyramid_of(move)]} pyramid"
        case _:
            return kind.name.lower().replace("_", " ")


def show(state: State) -> str:
    lines = [_ship(state, number) for number, ship in enumerate(state.ships) if ship.size]
    for site in Site:
        dock = "" if has(state.free_sites, site) else " (dock taken)"
        side = "B" if on_side_b(state, site) else "A"
        lines.append(f"{site.name.capitalize()} {side}{dock}: {_site(state, site) or 'empty'}")
    if cargo := _owners(state.cargo[state.unloaded :]):
        lines.append(f"Still to unload at the {Site(state.site).name.capitalize()}: {cargo}")
    return "\n".join(lines + [_seat(state, seat) for seat in range(state.players)])


def _owners(seats: Iterable[int]) -> str:
    return "".join("." if seat == NOBODY else str(seat + 1) for seat in seats)


def _ship(state: State, number: int) -> str:
    ship = state.ships[number]
    return f"Ship {number + 1}: <{_owners(ship.slots[: ship.size])}] sails with {ship.minimum}"


def _site(state: State, site: Site) -> str:
    if site == Site.MARKET:
        pair = [f"face down {' and '.join(map(card_name, state.pair))}"] if len(state.pair) else []
        return ", ".join([*map(card_name, state.market), *pair])
    if state.built[site] == 0:
        return ""
    if site == Site.TEMPLE:
        return f"on top {_owners(state.temple[: temple.width(state)])}"
    if site == Site.BURIAL:
        owners, rows = list(state.burial), state.rules.burial_rows
        return "rows " + " / ".join(_owners(owners[row::rows]) or "." for row in range(rows))
    text = "stones by seat " + "/".join(str(stones[site]) for stones in state.stones)
    if not on_side_b(state, site):
        return text
    if site == Site.OBELISKS:
        return f"{text}, towers {state.towers}"
    heights = zip(SMALL_PYRAMIDS, state.small_pyramids, strict=True)
    return ", ".join([text, *(f"{name} {height}" for name, height in heights)])


def _seat(state: State, seat: int) -> str:
    held = []
    for card in Card:
        count = (state.blue_cards if is_blue(card) else state.cards)[seat][card]
        if count and not is_red(card):
            held.append(card_name(card) + (f" x{count}" if count > 1 else ""))
    supply = f"score {score(state, seat)}, sled {state.sled[seat]}, quarry {state.quarry[seat]}"
    return ", ".join([f"Seat {seat + 1}: {supply}", *held])
