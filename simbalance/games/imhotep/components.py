"""The names of things in the box, and the most of each that the settings may ask for."""

from enum import IntEnum

MOST_PLAYERS = 4
MOST_ROUNDS = 12
MOST_ROUND_CARDS = 12
MOST_STONES = 40  # of one colour
MOST_MARKET_CARDS = 8  # face up
MOST_SPACES = 8  # in the Temple's row, or in one small pyramid
MOST_ROWS = 5  # in the Burial Chamber
SHIPS = 4  # in one round
SLOTS = 4  # on the largest ship
SMALL_PYRAMIDS = ("left", "middle", "right")
PAIR = 2  # the face-down cards of Market B
NO_CARD = -1


class Site(IntEnum):
    MARKET = 0
    PYRAMID = 1
    TEMPLE = 2
    BURIAL = 3
    OBELISKS = 4


class Card(IntEnum):
    # Blue: played later, in place of an action.
    LEVER = 0
    HAMMER = 1
    SAIL = 2
    CHISEL = 3
    # Red: a stone from the quarry to a site, at once.
    ENTRANCE = 4
    SARCOPHAGUS = 5
    PAVED_PATH = 6
    # Green, in the order of their sites: points for all the stones there.
    PYRAMID_DECORATION = 7
    TEMPLE_DECORATION = 8
    BURIAL_DECORATION = 9
    OBELISK_DECORATION = 10
    # Purple: points for the size of the set.
    STATUE = 11


class Source(IntEnum):
    """Where points come from."""

    PYRAMID = 0
    TEMPLE = 1
    BURIAL = 2
    OBELISKS = 3
    DECORATIONS = 4
    STATUES = 5
    BLUE_CARDS = 6
    WRATH = 7


SITES = len(Site)
CARDS = len(Card)
BLUE_CARDS = Card.CHISEL + 1
_RED_CARD_SITES = (Site.PYRAMID, Site.BURIAL, Site.OBELISKS)


def is_blue(card: int) -> bool:
    return Card.LEVER <= card <= Card.CHISEL


def is_red(card: int) -> bool:
    return Card.ENTRANCE <= card <= Card.PAVED_PATH


def is_green(card: int) -> bool:
    return Card.PYRAMID_DECORATION <= card <= Card.OBELISK_DECORATION


def site_of_card(card: int) -> int:
    """The site that a red card builds on, or that a green card decorates."""
    if is_red(card):
        return _RED_CARD_SITES[card - Card.ENTRANCE]
    return Site.PYRAMID + card - Card.PYRAMID_DECORATION


def decoration_of(site: int) -> int:
    """The green card of any site but the Market."""
    return Card.PYRAMID_DECORATION + site - Site.PYRAMID
