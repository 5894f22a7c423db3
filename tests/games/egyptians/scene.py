"""A position laid out by hand, played interpreted with dice that show what the test says."""

from simbalance.games.egyptians import GAME, Card, Step
from simbalance.kit import AUTO, Playthrough

SOLDIER, PRIEST, ARTISAN, SUPPLIES, ENTERTAINMENT, BLESSING = Card
FULL_SET = tuple(Card)


class OutOfDice(Exception):
    """The rules threw more dice than the test supplied."""


def board(length=40, **squares):
    """Oases, but for `squares` (as in Q=3 or R=(2, 4)) and a Pyramid on the last square."""
    letters = ["S", *"O" * (length - 2), "P"]
    for letter, numbers in squares.items():
        for number in numbers if isinstance(numbers, tuple) else (numbers,):
            letters[number] = letter
    return "".join(letters)


def only(card, amount=1):
    """A Question/Action deck of one card."""
    return [{"card": card, "amount": amount}]


def listed(cards):
    return [card for card in Card for _ in range(cards.copies[card])]


class Scene:
    """Hands start empty, and it is the first seat's turn."""

    def __init__(self, players=2, seed=0, **settings):
        settings = {"board": board(), "opening_hand": 0, **settings}
        self.game = Playthrough.of(GAME, players, seed=seed, **settings)
        self.state = self.game.state
        self.dice = []
        vars(self.state.dice)["roll"] = self._roll

    def _roll(self):
        if not self.dice:
            raise OutOfDice
        return self.dice.pop(0)

    def put(self, seat, at=None, hand=(), pyramid=()):
        """Place a camel, and move cards from the Pharaoh deck to a hand and a pyramid."""
        state = self.state
        if at is not None:
            state.position[seat] = at
        for place, cards in ((state.hand[seat], hand), (state.pyramid[seat], pyramid)):
            for card in cards:
                state.pharaoh_deck.add(card, -1)
                place.add(card)
        state.complete[seat] = set(self.pyramid(seat)) == set(Card)
        return self

    def turn(self, *dice, seat=0):
        """Begin a turn for `seat`, and play up to its first choice."""
        assert self.state.step == Step.TURN
        self.state.start_turn(seat)
        return self.play(AUTO, *dice)

    def play(self, move, *dice):
        """Make a move, which must throw just these dice, and play up to the next choice."""
        self.dice = list(dice)
        self.game.play(move)
        if self.state.step == Step.SETTLE:
            self.game.play(AUTO)
        assert not self.dice, f"{self.dice} were not thrown"
        GAME.invariants(self.state)
        return self

    @property
    def choices(self):
        """The names of the legal moves; none once the turn is over."""
        return [] if self.state.over or self.state.step == Step.TURN else list(self.game.names())

    @property
    def at(self):
        return self.state.position[0]

    def hand(self, seat=0):
        return listed(self.state.hand[seat])

    def pyramid(self, seat=0):
        return listed(self.state.pyramid[seat])
