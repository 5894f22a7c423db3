"""What a side may do in Ankh outside a Conflict. Nothing here changes the position."""

from collections import Counter
from dataclasses import replace

from tests.naive.ankh_map import LAND, WATER, adjacent, neighbours, parts, within_three
from tests.naive.ankh_position import (
    ACTIONS,
    GUARDIANS,
    POWERS,
    barred,
    beside,
    figures_of,
    free_bases,
    has_ankh_token,
    monuments_of,
    open_land,
    regions,
)


def side_of(position, seat):
    if position.merged and seat in position.merged:
        return position.merged[0]
    return seat


def next_seat(position, seat):
    while True:
        seat = (seat + 1) % position.players
        if side_of(position, seat) in position.gods:
            return seat


def track_length(position, action):
    extra = {"standard": (1, 1, 1, 0), "long_unlock": (1, 1, 1, 1), "all_longer": (2, 2, 2, 1)}
    return position.players + extra[position.readings.tracks][ACTIONS.index(action)]


def triggers_event(position, action):
    """Whether choosing the action now would bring its marker to the end."""
    return position.markers[action] + 1 == track_length(position, action)


def first_actions(position, seat):
    return set(ACTIONS) if side_of(position, seat) in position.gods else set()


def second_actions(position, seat, first):
    """Asked of the position BEFORE the first action. Empty if there is none; None is skipping."""
    if first == "unlock" or triggers_event(position, first) or seat in (position.merged or ()):
        return set()
    later = set(ACTIONS[ACTIONS.index(first) + 1 :])
    return later | {None} if position.readings.second_action_optional else later


def destinations(position, spot):
    """Where the figure on a hex may end its move without pushing; its own hex is staying."""
    return {spot} | (within_three(spot) & open_land(position, position.figures[spot].owner))


def pushes(position, spot):
    """Satet's further moves, as (her destination, where its occupant goes)."""
    satet = position.figures[spot]
    if satet.kind != "satet":
        return set()
    lifted = replace(position, figures={h: f for h, f in position.figures.items() if h != spot})
    found = set()
    for target in (within_three(spot) & LAND) - barred(position, satet.owner):
        victim = position.figures.get(target)
        if victim and victim.owner != satet.owner:
            if position.readings.push_across_borders:
                near = neighbours(target)
            else:
                near = adjacent(target, position.camels)
            found |= {(target, end) for end in near & open_land(lifted, victim.owner)}
    return found


def summonable(position, side):
    """The kinds in the pool, and "trapped_warrior" if one can be bought back."""
    god = position.gods[side]
    trapped = sum(other.trapped.count(side) for other in position.gods.values())
    pool = Counter(god.guardians + ["warrior"] * (6 - trapped))
    pool -= Counter(position.figures[spot].kind for spot in figures_of(position, side))
    return set(pool) | ({"trapped_warrior"} if trapped and god.followers >= 1 else set())


def summons_onto(position, side, spots):
    free = spots & open_land(position, side)
    return {(kind, spot) for kind in summonable(position, side) for spot in free}


def normal_summons(position, side):
    """The (kind, hex) pairs of the one ordinary summon."""
    anchors = figures_of(position, side) | monuments_of(position, side)
    found = summons_onto(position, side, beside(position, anchors))
    if "apep" in summonable(position, side):
        found |= {("apep", spot) for spot in WATER if spot not in position.figures}
    return found


def pyramid_summons(position, side, pyramid):
    """The (kind, hex) pairs of the extra summon that the pyramid on this hex grants."""
    attuned = "pyramid_attuned" in position.gods[side].powers
    if attuned and pyramid in monuments_of(position, side, "pyramid"):
        return summons_onto(position, side, beside(position, {pyramid}))
    return set()


def underworld_summons(position, side):
    """The (kind, hex) pairs of Osiris's extra summon."""
    return summons_onto(position, side, position.gods[side].underworld)


def followers_gained(position, side):
    counted = monuments_of(position, side) | monuments_of(position, None)
    touched = counted & beside(position, figures_of(position, side))
    return len(touched) + (1 if "revered" in position.gods[side].powers else 0)


def unlockable_powers(position, side):
    god = position.gods[side]
    level = len(god.powers) // 2 + 1
    if level > 3 or god.followers < level:
        return set()
    return POWERS[level] - god.powers


def guardian_earned(position, side):
    """The kind that the side's next unlock would bring, or None."""
    god = position.gods[side]
    for kind, left in position.guardians_left.items():
        level, size = GUARDIANS[kind]
        due = position.readings.guardian_unlocks[level - 1] == len(god.powers) + 1
        if due and left > 0 and free_bases(god, size) > 0:
            return kind
    return None


def controllable_monuments(position, side):
    if not has_ankh_token(position, side):
        return set()
    enemy_or_neutral = set(position.monuments) - monuments_of(position, side)
    wanted = monuments_of(position, None) or enemy_or_neutral
    return wanted & beside(position, figures_of(position, side))


def caravan_numberings(position, line):
    """Every conflict order that may follow a line, each a tuple of regions, first fought first."""
    before = regions(position)
    (cut,) = (region for region in before if next(iter(line)) <= region)
    one, two = parts(cut, position.camels | line)
    found = set()
    for keeper, newcomer in ((one, two), (two, one)):
        order = [keeper if region == cut else region for region in before] + [newcomer]
        found.add(tuple(order))
        for part in (one, two):
            for other in order:
                swap = {part: other, other: part}
                found.add(tuple(swap.get(region, region) for region in order))
    return found


def priest_placings(position, side):
    """The rooms open to a priest in a Summon action."""
    if not position.readings.pharaoh or len(position.gods[side].priests) == 3:
        return set()
    touched = beside(position, figures_of(position, side)) & set(position.monuments)
    room_for = {"obelisk": 1, "temple": 2, "pyramid": 3, "sphinx": 4}
    rooms = {room_for[position.monuments[spot].kind] for spot in touched}
    return rooms | {4} if touched and not position.readings.sphinxes else rooms


def priest_moves(position, side):
    """The (room, next room) steps open to the side's priests, each of which may take one."""
    next_to = {1: (2, 4), 2: (1, 3), 3: (2, 4), 4: (1, 3)}
    return {(room, end) for room in position.gods[side].priests for end in next_to[room]}


def pharaoh_destinations(position):
    """His own hex is staying."""
    return {position.pharaoh} | (within_three(position.pharaoh) & open_land(position))
