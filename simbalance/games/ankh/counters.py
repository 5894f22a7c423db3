"""The names of the columns that a game of Ankh fills in."""

from enum import IntEnum


class Source(IntEnum):
    """Where devotion comes from. The last two take it away."""

    MAJORITY = 0
    DOMINATION = 1
    BATTLE = 2
    DROUGHT = 3
    MIRACLE = 4
    GLORIOUS = 5
    MAGNANIMOUS = 6
    BOUNTIFUL = 7
    WORSHIPFUL = 8
    RADIANCE = 9
    PHARAOH = 10
    HIGH_OFFICE = 11
    CAT_MUMMY = 12
    MERGE = 13


class Ending(IntEnum):
    TOP_OF_TRACK = 0
    ONE_GOD_LEFT = 1
    ALL_FORGOTTEN = 2
    MOST_DEVOTION = 3


class Effect(IntEnum):
    """The special rules whose use does not show as a source of devotion."""

    COMMANDING = 0
    INSPIRING = 1
    OMNIPRESENT = 2
    REVERED = 3
    RESPLENDENT = 4
    OBELISK_ATTUNED = 5
    TEMPLE_ATTUNED = 6
    PYRAMID_ATTUNED = 7
    SATET = 8
    MUMMY = 9
    APEP = 10
    GIANT_SCORPION = 11
    ANDROSPHINX = 12
    AMUN = 13
    ANUBIS = 14
    ISIS = 15
    OSIRIS = 16
    FLOOD = 17
    PLAGUE = 18
    TIEBREAKER = 19
    WAR_ROOM = 20
    CHAMBER_OF_LAW = 21
    CIVIL_COURT = 22
    POLITICAL_CARD = 23
