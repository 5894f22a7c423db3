"""What is in the box, by name and by number."""

from enum import IntEnum


class God(IntEnum):
    AMUN = 0
    ANUBIS = 1
    ISIS = 2
    OSIRIS = 3
    RA = 4


class Action(IntEnum):
    MOVE = 0
    SUMMON = 1
    GAIN_FOLLOWERS = 2
    UNLOCK = 3


class Event(IntEnum):
    CONTROL = 0
    CAMEL = 1
    CONFLICT = 2


class Card(IntEnum):
    BUILD_MONUMENT = 0
    CHARIOTS = 1
    CYCLE_OF_MAAT = 2
    DROUGHT = 3
    FLOOD = 4
    MIRACLE = 5
    PLAGUE_OF_LOCUSTS = 6


class Power(IntEnum):
    """Four to a level, level 1 first."""

    COMMANDING = 0
    INSPIRING = 1
    OMNIPRESENT = 2
    REVERED = 3
    RESPLENDENT = 4
    OBELISK_ATTUNED = 5
    TEMPLE_ATTUNED = 6
    PYRAMID_ATTUNED = 7
    GLORIOUS = 8
    MAGNANIMOUS = 9
    BOUNTIFUL = 10
    WORSHIPFUL = 11


class Guardian(IntEnum):
    """Two to a level, level 1 first. Those before Apep stand on small bases."""

    CAT_MUMMY = 0
    SATET = 1
    MUMMY = 2
    APEP = 3
    GIANT_SCORPION = 4
    ANDROSPHINX = 5


class Monument(IntEnum):
    OBELISK = 0
    TEMPLE = 1
    PYRAMID = 2
    SPHINX = 3


class Room(IntEnum):
    """The palace, in the order of its ring. Each room goes with the monument of its number."""

    WAR_ROOM = 0
    CHAMBER_OF_LAW = 1
    HIGH_OFFICE = 2
    CIVIL_COURT = 3


LEVELS = 3
POWERS_PER_LEVEL = 4
UNLOCKS_PER_LEVEL = 2
MOST_UNLOCKS = LEVELS * UNLOCKS_PER_LEVEL
ACTIONS, CARDS, MONUMENT_TYPES, ROOMS = len(Action), len(Card), len(Monument), len(Room)
FULL_HAND = (1 << CARDS) - 1

# Every figure and every monument has a number, so that a set of them is the bits of one integer.
# The limits leave room for settings above the printed amounts.
FEWEST_PLAYERS, MOST_PLAYERS = 2, 5
MOST_WARRIORS = 8
MOST_COPIES = 5
MOST_OF_A_MONUMENT = 15
MOST_REGIONS = 13
MOST_UNDERWORLD_TOKENS = 6

_PER_SEAT = 1 + MOST_WARRIORS
FIRST_GUARDIAN = MOST_PLAYERS * _PER_SEAT
FIGURES = FIRST_GUARDIAN + LEVELS * MOST_COPIES
GOD_FIGURES = sum(1 << seat * _PER_SEAT for seat in range(MOST_PLAYERS))
WARRIORS = (1 << FIRST_GUARDIAN) - 1 - GOD_FIGURES
GUARDIANS = (1 << FIGURES) - (1 << FIRST_GUARDIAN)
MONUMENTS = MONUMENT_TYPES * MOST_OF_A_MONUMENT
OF_TYPE = [((1 << MOST_OF_A_MONUMENT) - 1) << kind * MOST_OF_A_MONUMENT for kind in Monument]
NONE = -1


def god_figure(side: int) -> int:
    """The number of a side's god figure. Its warriors have the numbers that follow."""
    return side * _PER_SEAT


def type_of(monument: int) -> int:
    return monument // MOST_OF_A_MONUMENT


def has(members: int, member: int) -> bool:
    """Whether a set of bits holds `member`."""
    return members >> member & 1 != 0


def run_of(first: int, count: int) -> int:
    """The set of `count` consecutive numbers."""
    return ((1 << count) - 1) << first
