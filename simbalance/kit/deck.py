"""A deck of cards that has no order for a strategy to peek at."""

from typing import Annotated, TypeAlias

from simbalance.engine.model.fields import Given, Ints, Size
from simbalance.engine.model.records import Pile, Record
from simbalance.engine.model.streams import Stream, announce

Cards: TypeAlias = Pile[int]
"""Cards in an order: a hand, a market, a trick. Declare it as `Annotated[Cards, Size(most)]`."""


class Deck(Record):
    """Cards by kind, each kind a number from 0. A card is picked only when it is drawn.

    Declare it as `Annotated[Deck, Size(kinds)]`, or as `Size(kinds, n)` if up to n cards can
    be put underneath. `Annotated[PerSeat[Deck], Size(kinds)]` gives each player their own.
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

    def deal(self, pile: Cards, cards: int, stream: Stream) -> None:
        """Draw that many cards onto the end of a pile, or as many as there are."""
        for _ in range(cards):
            if not self.can_draw():
                break
            pile.append(self.draw(stream))

    def refill(self, pile: Cards, size: int, stream: Stream) -> None:
        """Draw until a hand or a market holds `size` cards, or none is left."""
        self.deal(pile, size - len(pile), stream)

    def discard_all(self, pile: Cards) -> None:
        """Empty a pile onto the discards."""
        for card in pile:
            self.discards[card] += 1
        pile.clear()

    def count(self, card: int) -> int:
        """The copies of a card in the deck and its discards."""
        return self.unseen[card] + self.discards[card] + self.underneath.count(card)

    def put_underneath(self, card: int) -> None:
        self.underneath.append(card)
        self.size += 1

    def reshuffle(self) -> None:
        """Shuffle the discards, and the cards underneath, in with the rest."""
        for card in self.underneath:
            self.unseen[card] += 1
        self.underneath.clear()
        for card in range(len(self.discards)):
            if self.discards[card]:
                self.add(card, self.discards[card])
                self.discards[card] = 0
