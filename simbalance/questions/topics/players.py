"""Are the players good enough for their games to say anything?"""

from enum import StrEnum


class Player(StrEnum):
    WEAK = "weak"
    SOUND = "sound"
    UNDECIDED = "undecided"
