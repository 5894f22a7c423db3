"""A deck of cards that has no order for a strategy to peek at."""

from typing import Annotated

from simbalance.engine.model.fields import Given, Ints, Size
from simbalance.engine.model.records import Pile, Record
from simbalance.engine.model.streams import Stream, announce


class Deck(Record):
    """Cards by kind, each kind a number from 0. A card is picked only when it is drawn.

    Declare it as `Annotated[Deck, Size(kinds)]`, or as `Size(kinds, n)` if up to n cards can
    be put underneath.
    """

    size: int  # cards to draw, those underneath included
    unseen: Annotated[Ints, Size(Given(0))]
    discards: Annotated[Ints, Size(Given(0))]
    underneath: Annotated[Pile[int], Size(Given(1))]  # in the order in which they will be drawn

    def add(self, card: int, copies: int = 1) -> None:
        """Shuffle cards in among the unseen ones."""
        self.unseen[card] += copies
        self.size += copies
        if self.unseen[card] < 0:
            raise ValueError(f"the deck would hold {self.unseen[card]} copies of card {card}")

    def draw(self, stream: Stream) -> int:
        """Take the top card. If there is none, the discards are first shuffled into a new deck."""
        if self.size == 0:
            self.reshuffle()
        if self.size == 0:
            raise IndexError("the deck and its discards are empty: check can_draw() first")
        unseen = self.size - len(self.underneath)
        if unseen:
            card = stream._pick(self.unseen, unseen)
            self.unseen[card] -= 1
        else:
            card = self.underneath.take(0)
        self.size -= 1
        announce(self, "gives", card)
        return card

    def can_draw(self) -> bool:
        """Whether the deck or its discards hold a card."""
        return self.size > 0 or sum(self.discards) > 0

    def discard(self, card: int) -> None:
        self.discards[card] += 1

    def put_underneath(self, card: int) -> None:
        self.underneath.append(card)
        self.size += 1

    def reshuffle(self) -> None:
        """Shuffle the discards, and the cards underneath, in with the rest."""
        for card in self.underneath:
            self.unseen[card] += 1
        self.underneath.clear()
        for card in range(len(self.discards)):
            self.add(card, self.discards[card])
            self.discards[card] = 0
