"""Are the players good enough for their games to say anything?"""

from enum import StrEnum


class Skill(StrEnum):
    WEAK = "weak"
    SOUND = "sound"
    UNDECIDED = "undecided"
