"""The naive referee's record of a game of Ankh, and the plain facts that can be read from it."""

from dataclasses import dataclass, field

from tests.naive.ankh_map import LAND, TERRAIN, adjacent, region_of, with_shore

ACTIONS = ("move", "summon", "gain", "unlock")
EVENTS = (
    *("control", "control", "control", "conflict"),
    *("camel", "control", "control", "conflict") * 3,
    *("control", "conflict"),
)
CARDS = ("build", "chariots", "cycle", "drought", "flood", "miracle", "plague")
POWERS = {
    1: {"commanding", "inspiring", "omnipresent", "revered"},
    2: {"resplendent", "obelisk_attuned", "temple_attuned", "pyramid_attuned"},
    3: {"glorious", "magnanimous", "bountiful", "worshipful"},
}
GUARDIANS = {  # level and base
    "cat_mummy": (1, "small"),
    "satet": (1, "small"),
    "mummy": (2, "small"),
    "apep": (2, "large"),
    "scorpion": (3, "large"),
    "androsphinx": (3, "large"),
}


@dataclass(frozen=True)
class Readings:
    """The rules on which sources differ. Disputed starting layouts need no field here."""

    tracks: str = "standard"  # or "long_unlock", or "all_longer"
    top: int = 31
    last_red: int = 20
    first_seat_on_top: bool = True
    plague_before_build: bool = True
    auction_per_card: bool = False
    drought_strength: int = 1
    trap_from_each_opponent: bool = False
    push_across_borders: bool = True
    guardian_unlocks: tuple[int, int, int] = (2, 4, 5)
    second_action_optional: bool = False
    pharaoh: bool = False
    sphinxes: bool = False


@dataclass(frozen=True)
class Figure:
    owner: int
    kind: str  # "god", "warrior" or a key of GUARDIANS
    radiant: bool = False
    aim: int | None = None  # a scorpion points at ring(hex)[aim] and the next place clockwise


@dataclass(frozen=True)
class Monument:
    kind: str  # "obelisk", "pyramid", "temple" or "sphinx"
    owner: int | None = None


@dataclass
class God:
    """What one side holds. Its pool is whatever it owns that is neither placed nor trapped."""

    abilities: set[str] = field(default_factory=set)  # "amun", "anubis", "isis", "osiris", "ra"
    devotion: int = 0
    followers: int = 1
    powers: set[str] = field(default_factory=set)
    hand: set[str] = field(default_factory=lambda: set(CARDS))
    played: set[str] = field(default_factory=set)
    guardians: list[str] = field(default_factory=list)  # all that it owns, placed or not
    trapped: list[int] = field(default_factory=list)  # the owner of each warrior that it holds
    underworld: set[str] = field(default_factory=set)
    priests: list[int] = field(default_factory=list)  # the room, 1 to 4, of each placed priest
    political_hand: list[str] = field(default_factory=list)
    political_played: list[str] = field(default_factory=list)


@dataclass
class Position:
    players: int  # how many started
    gods: dict[int, God]  # by side; one that was absorbed or forgotten has no entry
    stack: list[int]  # sides, bottom first; only the order of those on one space matters
    readings: Readings = Readings()
    figures: dict[str, Figure] = field(default_factory=dict)
    monuments: dict[str, Monument] = field(default_factory=dict)
    camels: frozenset[frozenset[str]] = frozenset()
    # Each conflict order token, with any one land hex of its region.
    tokens: dict[int, str] = field(default_factory=lambda: {1: "A1", 2: "G4", 3: "F3"})
    guardians_left: dict[str, int] = field(default_factory=dict)  # unclaimed copies, by kind
    markers: dict[str, int] = field(default_factory=lambda: dict.fromkeys(ACTIONS, 0))  # uses
    events_done: int = 0
    merged: tuple[int, int] | None = None  # the seat that names the side, then the absorbed seat
    forgotten: set[int] = field(default_factory=set)  # sides
    pharaoh: str | None = None
    # Political cards are "follower", "move", "warrior" and "priest".
    political_row: list[str] = field(default_factory=list)  # face up, left to right
    political_deck: list[str] = field(default_factory=list)  # the next to be drawn comes first


def blank_position(players, readings=None):
    """The bare map with no pieces on it, and gods without abilities."""
    readings = readings or Readings()
    seats = list(range(players))
    stack = seats[::-1] if readings.first_seat_on_top else seats
    return Position(players, {seat: God() for seat in seats}, stack, readings)


def ascending(position, sides):
    """The sides, least devotion first."""
    return sorted(sides, key=lambda s: (position.gods[s].devotion, position.stack.index(s)))


def regions(position):
    """The land of each region, in conflict order."""
    return [region_of(spot, position.camels) for _, spot in sorted(position.tokens.items())]


def figures_of(position, side):
    return {spot for spot, figure in position.figures.items() if figure.owner == side}


def figures_in(position, side, region):
    return figures_of(position, side) & with_shore(region)


def sides_in(position, region):
    return [side for side in sorted(position.gods) if figures_in(position, side, region)]


def count_regions(position, side):
    return sum(1 for region in regions(position) if figures_in(position, side, region))


def monuments_of(position, side, kind=None):
    return {
        spot
        for spot, monument in position.monuments.items()
        if monument.owner == side and kind in (None, monument.kind)
    }


def monument_kinds(position):
    return ["obelisk", "pyramid", "temple"] + (["sphinx"] if position.readings.sphinxes else [])


def has_ankh_token(position, side):
    return len(monuments_of(position, side)) < 9


def free_bases(god, size):
    return 2 - sum(1 for kind in god.guardians if GUARDIANS[kind][1] == size)


def beside(position, spots):
    """Every hex adjacent to one of these."""
    return {other for spot in spots for other in adjacent(spot, position.camels)}


def underworld(position):
    return {spot for god in position.gods.values() for spot in god.underworld}


def terrain(position, spot):
    return "underworld" if spot in underworld(position) else TERRAIN[spot]


def barred(position, side):
    """The underworld tokens of other sides."""
    return {spot for s, god in position.gods.items() if s != side for spot in god.underworld}


def open_land(position, side=None):
    """The empty land where the side's figures may stop; for no side, that with no token either."""
    taken = {*position.figures, *position.monuments, position.pharaoh}
    return set(LAND) - taken - barred(position, side)


def has_sun_token(position, side):
    in_use = sum(1 for spot in figures_of(position, side) if position.figures[spot].radiant)
    return "ra" in position.gods[side].abilities and in_use < 3


class TopReached(Exception):
    """A god is on the last space, so nothing more happens."""


def put_token(position, side, space):
    if space != position.gods[side].devotion:
        position.gods[side].devotion = space
        position.stack.remove(side)
        position.stack.append(side)


def gain_devotion(position, side, amount):
    """Make one gain, in place."""
    god, readings = position.gods[side], position.readings
    if amount > 0 and "bountiful" in god.powers and god.devotion <= readings.last_red:
        amount += 1
    put_token(position, side, min(god.devotion + amount, readings.top))
    if god.devotion == readings.top:
        raise TopReached


def ask(choices, kind, side, options):
    answer = choices(kind, side, frozenset(options))
    assert answer in options, f"{kind}: side {side} chose {answer!r}, which is not in {options}"
    return answer
