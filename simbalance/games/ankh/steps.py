"""The steps of a game, and the moves that answer them.

A move is `PASS`, or names an item, a hex or both; `state.step` says what they stand for.
"""

from enum import IntEnum

from simbalance.games.ankh.components import NONE
from simbalance.kit import Moves


class Step(IntEnum):
    # Decisions that always have an answer.
    ACTION = 0
    DESTINATION = 1
    PUSH = 2
    AIM = 3
    SUMMON_SITE = 4
    CARAVAN = 5
    KEEP_TOKEN = 6
    SWAP_TOKENS = 7
    CARD = 8
    BID = 9
    BUILD_SITE = 10
    ATTUNE_SITE = 11
    UNDERWORLD_SITE = 12

    # Decisions that are left out when there is nothing to choose from.
    MOVE_FIGURE = 13
    SUMMON = 14
    SUN = 15
    POWER = 16
    CONTROL = 17
    ATTUNE = 18
    TWO_CARDS = 19
    BUILD = 20
    TIEBREAKER = 21
    SACRIFICE = 22
    MUMMY_SITE = 23
    TRAP = 24
    WORSHIP = 25
    UNDERWORLD = 26
    INHERIT = 27
    PLAY_POLITICAL = 28
    PLACE_PRIEST = 29
    MOVE_PRIEST = 30
    MOVE_PHARAOH = 31
    TAKE_POLITICAL = 32

    # Steps that the rules take by themselves.
    END_ACTION = 33
    END_EVENT = 34
    SCORE_ROOM = 35
    RESOLVE_REGION = 36
    ATTUNE_ROUND = 37
    CHOOSE_CARDS = 38
    REVEAL = 39
    OPEN_AUCTION = 40
    CLOSE_AUCTION = 41
    BUILD_ROUND = 42
    COMPARE_STRENGTH = 43
    REWARD_WINNER = 44
    KILL_LOSERS = 45
    CONSOLE_LOSERS = 46
    CURSE = 47
    MIRACLES = 48
    END_BATTLE = 49
    END_CONFLICT = 50
    END_MERGE = 51
    FORGET = 52


FIRST_SKIPPABLE = Step.MOVE_FIGURE
FIRST_AUTOMATIC = Step.END_ACTION

# Declining, or having finished. Whatever else is legal is some `choice`.
PASS = 0
_HEX_BITS = 7


def choice(item: int, place: int = NONE) -> int:
    """The move that names an item (a figure, card, action, amount...) and perhaps a hex."""
    return (item + 1) << _HEX_BITS | (place + 1)


def move_item(move: int) -> int:
    """The figure, card, action or other thing that a move names. NONE for `PASS`."""
    return (move >> _HEX_BITS) - 1


def move_hex(move: int) -> int:
    """The hex that a move names, or NONE."""
    return (move & (1 << _HEX_BITS) - 1) - 1


def allow_pass(moves: Moves) -> None:
    """Make the moves so far optional. With none, there is nothing to ask."""
    if len(moves) > 0:
        moves.add(PASS)
