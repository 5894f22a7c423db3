"""What is in the box. The board and the decks were never published: these are assumed."""

import re
from enum import IntEnum
from typing import Any, Literal

from pydantic import field_validator

from simbalance.kit import Settings, setting

MOST_PLAYERS = 4
MOST_SQUARES = 200
MOST_PHARAOH_CARDS = 150
MOST_QUESTION_CARDS = 250


class Card(IntEnum):
    """The types of Pharaoh card."""

    SOLDIER = 0
    PRIEST = 1
    ARTISAN = 2
    SUPPLIES = 3
    ENTERTAINMENT = 4
    RAS_BLESSING = 5


TYPES = len(Card)


class Square(IntEnum):
    START = 0
    QUESTION = 1
    PYRAMID = 2
    BARTER = 3
    BATTLE = 4
    ROLL_AGAIN = 5
    OASIS = 6


SQUARE_LETTERS = "SQPBXRO"
BOARD = "SQOPQBQRPQXQOPQBRQPQXOQPQBRQPXOQ"


class Profile(IntEnum):
    CHILD = 0  # under 8
    JUNIOR = 1  # 8 to 15
    ADULT = 2  # over 15
    EXPERT = 3  # an adult who hears the questions without their options


class Grade(IntEnum):
    EASY = 0
    MEDIUM = 1
    HARD = 2


class _Row(Settings):
    @field_validator("card", mode="before", check_fields=False)
    @classmethod
    def _as_printed(cls, name: Any) -> Any:
        """Accept "Ra's Blessing" for ras_blessing."""
        if not isinstance(name, str):
            return name
        return re.sub(r"[\s-]+", "_", re.sub("['’]", "", name.strip().casefold()))


class PharaohRow(_Row):
    """Some cards of the Pharaoh deck. Rows of one type add up."""

    card: Literal["soldier", "priest", "artisan", "supplies", "entertainment", "ras_blessing"] = (
        setting(..., "The type")
    )
    copies: int = setting(1, "How many there are", low=0, high=MOST_PHARAOH_CARDS)


Action = Literal[
    "question",
    "draw",
    "tomb_raider",
    "forward",
    "back",
    "miss_turn",
    "entomb",
    "put_under",
    "blank",
]


class QuestionRow(_Row):
    """Some like cards of the Question/Action deck."""

    card: Action = setting(..., "What the card does")
    copies: int = setting(1, "How many there are", low=0, high=MOST_QUESTION_CARDS)
    amount: int = setting(
        1, "Squares forward or back, cards to draw or turns to miss", low=1, high=MOST_SQUARES
    )

    @field_validator("amount")
    @classmethod
    def _has_an_amount(cls, amount: int, info: Any) -> int:
        card = info.data.get("card")
        if amount != 1 and card not in (None, "forward", "back", "draw", "miss_turn"):
            raise ValueError(f"a {card} card has no amount: leave it out")
        return amount


QUESTION_DECK = [
    QuestionRow(card="question", copies=42),
    QuestionRow(card="draw", copies=5),
    QuestionRow(card="tomb_raider", copies=3),
    QuestionRow(card="forward", copies=2, amount=3),
    QuestionRow(card="back", copies=2, amount=3),
    QuestionRow(card="miss_turn", copies=2),
    QuestionRow(card="entomb", copies=2),
    QuestionRow(card="put_under", copies=2),
]
