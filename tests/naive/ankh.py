"""A naive referee for Ankh that shares no code with the shipped game.

Seats count from 0. A *side* is a god in play, named by its seat; a merged pair is named by the
seat that had more devotion. Hexes are texts such as "B5". No function listed here changes the
position that it is given.

`ankh_position` has `Position`, `God`, `Figure`, `Monument`, `Readings` and the names of things.
`ankh_options` has what is legal in a turn, `ankh_map.caravan_lines(camels)` the caravans, and
`ankh_conflict` has `resolve_conflict(position, trigger, choices)`. This module has what follows an
event: `merge`, `forget`, `score_palace`, `winners`, and `conflict_event`, which is a Conflict with
its sequel.

Every decision is a call `choices(kind, side, options)` that returns one of the frozenset `options`.
None or False declines. The call is made even if there is one option, be it only to decline.

kind           options                  asked of
obelisk        (from, to), None         each Obelisk Attuned side in a battle, by turns, until it
                                        declines; a figure is brought once in a battle at most
aim            0 to 5 (see Figure)      the owner of a scorpion that an obelisk has just brought
amun           False, True              Amun in each battle, until he has played two cards
card           a card in hand           each side in a battle, by seat
second_card    another card in hand     Amun, if he announced two
bid            0 to its followers       each side with a figure there, by seat, in each auction
build          (monument, hex), None    each side that played Build Monument
tiebreaker     False, True              its holder, when tied for first
isis           hex, None                a losing Isis, until she declines: a figure to let die, of
                                        those that only she protects
mummy          hex                      the owner of a killed Mummy, if there is a hex for it
sun            False, True              Ra, after "mummy"
trap           a warrior's owner, None  Anubis, when enemy warriors die; if he may take one from
                                        each opponent, again while he accepts and others are left
worship        False, True              each Worshipful side in a battle
underworld     (from, to), None         a losing Osiris; `from` is None for a new token
keep_guardian  (kind, hex or None)      the merged side, once for each free base, if the absorbed
                                        god has more guardians of that size than will fit
pharaoh        hex, his own to stay     the winner of room 1
political      index in political_row   the winner of room 4, if a card is face up

When a god reaches the top space, the position is returned as it stands at that moment.
"""

from contextlib import suppress
from copy import deepcopy
from dataclasses import replace

from tests.naive.ankh_conflict import resolve_conflict
from tests.naive.ankh_options import pharaoh_destinations, side_of
from tests.naive.ankh_position import (
    EVENTS,
    GUARDIANS,
    TopReached,
    ascending,
    ask,
    count_regions,
    figures_of,
    free_bases,
    gain_devotion,
    monuments_of,
)


def conflict_event(position, trigger, choices):
    """Resolve the Conflict that is the next event, count it, and merge or forget if that is due."""
    assert EVENTS[position.events_done] == "conflict"
    position = resolve_conflict(position, trigger, choices)
    if winners(position) is not None:
        return position
    position.events_done += 1
    conflicts = EVENTS[: position.events_done].count("conflict")
    if conflicts == 3 and position.players >= 3:
        return merge(position, choices)
    if conflicts == 4:
        return forget(position)
    return position


def remove_god(position, side):
    """Take a side and all that it owns out of the game, in place."""
    for spot in figures_of(position, side):
        del position.figures[spot]
    for spot in monuments_of(position, side):
        del position.monuments[spot]
    del position.gods[side]
    position.stack.remove(side)
    for god in position.gods.values():
        god.trapped = [owner for owner in god.trapped if owner != side]


def guardian_pieces(position, side):
    """Each guardian that the side owns, as (kind, hex), with None for one in the pool."""
    placed = {position.figures[spot].kind: spot for spot in figures_of(position, side)}
    return {(kind, placed.get(kind)) for kind in position.gods[side].guardians}


def merge(position, choices):
    position = deepcopy(position)
    low, high = ascending(position, position.gods)[:2]
    absorbed, god = position.gods[low], position.gods[high]
    pieces = guardian_pieces(position, low)
    for size in ("small", "large"):
        offered = {piece for piece in pieces if GUARDIANS[piece[0]][1] == size}
        too_many = len(offered) > free_bases(god, size)
        while offered and free_bases(god, size) > 0:
            kind, spot = ask(choices, "keep_guardian", high, offered) if too_many else min(offered)
            offered.remove((kind, spot))
            god.guardians.append(kind)
            if spot:
                position.figures[spot] = replace(position.figures[spot], owner=high)
    god.followers += absorbed.followers
    god.abilities |= absorbed.abilities
    god.underworld |= absorbed.underworld
    god.trapped += absorbed.trapped
    god.devotion = absorbed.devotion
    position.stack.remove(high)
    position.stack.insert(position.stack.index(low), high)
    remove_god(position, low)
    position.merged = (high, low)
    return position


def forget(position):
    position = deepcopy(position)
    for side, god in list(position.gods.items()):
        if god.devotion <= position.readings.last_red:
            remove_god(position, side)
            position.forgotten.add(side)
    return position


def take_political_card(position, god, index):
    god.political_hand.append(position.political_row.pop(index))
    if position.political_deck:
        position.political_row.insert(0, position.political_deck.pop(0))


def score_room(position, room, choices):
    counts = {side: god.priests.count(room) for side, god in position.gods.items()}
    leaders = [side for side in counts if counts[side] == max(counts.values()) > 0]
    if len(leaders) != 1:
        return
    side = leaders[0]
    god, row = position.gods[side], position.political_row
    god.priests = [other for other in god.priests if other != room]
    if room == 1:
        position.pharaoh = ask(choices, "pharaoh", side, pharaoh_destinations(position))
    if room == 2:
        god.followers += 1
        if row:
            take_political_card(position, god, -1)
    if room == 3 and count_regions(position, side) >= 3:
        gain_devotion(position, side, 1)
    if room == 4 and row:
        take_political_card(position, god, ask(choices, "political", side, range(len(row))))


def score_palace(position, choices):
    """The position after the palace scoring that closes a Control event."""
    position = deepcopy(position)
    with suppress(TopReached):
        for room in (1, 2, 3, 4):
            score_room(position, room, choices)
    return position


def winners(position):
    """The winning seats: an empty set if everybody has lost, None while the game goes on."""
    at_top = any(god.devotion == position.readings.top for god in position.gods.values())
    no_rival = position.forgotten and len(position.gods) <= 1
    if at_top or no_rival or position.events_done == len(EVENTS):
        best = ascending(position, position.gods)[-1:]
        return {seat for seat in range(position.players) if side_of(position, seat) in best}
    return None
