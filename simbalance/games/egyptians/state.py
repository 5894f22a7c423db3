"""The state of a game of Egyptians."""

from enum import IntEnum
from typing import Annotated

from simbalance.games.egyptians.components import (
    MOST_PHARAOH_CARDS,
    MOST_QUESTION_CARDS,
    TYPES,
    Card,
)
from simbalance.games.egyptians.settings import Rules
from simbalance.kit import Counter, Deck, GameState, Ints, PerSeat, Record, Rows, Size, Stream

ALL_TYPES = (1 << TYPES) - 1


class Step(IntEnum):
    """What happens next. Each rule returns the step that follows it."""

    # Play stops here, though nobody has a choice.
    TURN = 0  # a turn begins
    SETTLE = 1  # both stakes are on the table
    # Somebody decides.
    SIX = 2  # throw again?
    START_CARD = 3  # an adult: take the card for passing Start?
    ANSWER = 4  # a child: try the question?
    GRADE = 5  # the asker: which question?
    BARTER = 6  # with whom, and for how many cards?
    BATTLE = 7
    CONSENT = 8  # the opponent: go along with it?
    STAKE = 9  # either side: which card to give up next?
    ENTOMB = 10
    RAID = 11
    PUT_UNDER = 12
    # These pass within one call of `apply`.
    THROW = 13
    PAY_START = 14
    SQUARE = 15
    RA = 16
    END = 17


class Stage(IntEnum):
    COLLECTING = 0
    HOMING = 1  # the set is complete, and the camel is on its way to Start
    WAITING = 2  # on Start, throwing for the 1


class Cards(Record):
    """A hand, a pyramid or a stake. A strategy sees only the `size` of a rival's."""

    size: int
    copies: Annotated[Ints, Size(Card)]
    types: int  # a bit for each type among them

    def add(self, card: int) -> None:
        self.size += 1
        self.identify(card)

    def remove(self, card: int) -> None:
        self.size -= 1
        self.copies[card] -= 1
        self.types ^= (self.copies[card] == 0) << card

    def take_blind(self, stream: Stream) -> int:
        """Remove a card, each as likely."""
        card = stream.weighted(self.copies)
        self.remove(card)
        return card

    def take_all(self, other: "Cards") -> None:
        """Move every card of `other` here."""
        for card in range(TYPES):
            self.copies[card] += other.copies[card]
        self.size += other.size
        self.types |= other.types
        other.clear()

    def clear(self) -> None:
        self.size = 0
        self.hide()

    def hide(self) -> None:
        """Forget which cards these are, but not how many."""
        self.copies.fill(0)
        self.types = 0

    def identify(self, card: int) -> None:
        """Settle that one of the hidden cards is `card`."""
        self.copies[card] += 1
        self.types |= 1 << card


class State(GameState):
    rules: Rules
    dice: Stream
    pharaoh_shuffle: Stream
    question_shuffle: Stream
    answers: Stream
    blind: Stream  # cards that are picked unseen

    pharaoh_deck: Annotated[Deck, Size(Card, MOST_PHARAOH_CARDS)]
    question_deck: Annotated[Deck, Size(Rows("question_deck"), MOST_QUESTION_CARDS)]

    position: PerSeat[int]  # Start is 0
    hand: PerSeat[Cards]
    pyramid: PerSeat[Cards]
    complete: PerSeat[bool]  # all six types are entombed, which everyone can tell
    turns_to_miss: PerSeat[int]
    paid_on_leaving: PerSeat[bool]  # on Start, with that pass still to be paid
    unpaid_passes: PerSeat[int]  # one for each time that the camel went back over Start

    # The turn
    step: int  # a `Step`
    after_move: int  # the step that follows once the cards for passing Start are drawn
    cards_due: int
    throws: int
    sixes: int
    effects: int

    # A barter or a battle
    is_battle: bool
    opponent: int
    stake_size: int
    stake: PerSeat[Cards]

    # In a strategy's copy: see `hidden.py`
    cards_hidden: bool
    viewer: int
    unseen: Annotated[Ints, Size(Card)]  # the cards that the viewer cannot see, wherever they are

    rounds: Annotated[Ints, Size(Stage), Counter("Rounds, by the leader's stage")]
    deck_resets: Annotated[int, Counter("Times that all hands went back into the Pharaoh deck")]
    sets_reopened: Annotated[int, Counter("Complete sets that a raid broke up")]
    turns: Annotated[PerSeat[Ints], Size(Stage), Counter("Turns, by the player's stage")]
    laps: Annotated[PerSeat[int], Counter("Laps completed")]
    barters: Annotated[PerSeat[int], Counter("Barters begun and not refused")]
    battles: Annotated[PerSeat[int], Counter("Battles begun and not refused")]
    raids: Annotated[PerSeat[int], Counter("Tombs raided")]
    questions_asked: Annotated[PerSeat[int], Counter("Questions put to the player")]
    questions_answered: Annotated[PerSeat[int], Counter("Questions answered rightly")]
