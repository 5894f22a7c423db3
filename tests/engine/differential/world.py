"""What the tested programs work on: a state, its twin of plain objects, globals and helpers."""

import math
import random
from dataclasses import dataclass
from enum import Enum, IntEnum
from types import SimpleNamespace
from typing import Annotated, Literal, NamedTuple

import numpy as np

from simbalance.kit import (
    Array,
    Game,
    GameState,
    Ints,
    Long,
    PerSeat,
    Pile,
    Playthrough,
    Record,
    Settings,
    Size,
    setting,
)


class Colour(IntEnum):
    RED = 0
    BLUE = 1
    GREEN = 2


class Season(Enum):
    WET = "wet"
    DRY = "dry"


class Step(NamedTuple):
    across: int
    down: float


@dataclass(frozen=True)
class Tool:
    name: str
    price: int

    def doubled(self):
        return 2 * self.price


class Card(Settings):
    name: str = setting(..., "Its name")
    cost: int = setting(1, "Its price")
    kind: Literal["sell", "rest", "buy"] = setting("buy", "What it lets one do")


class Rules(Settings):
    rate: float = setting(0.35, "A fraction")
    wrath: bool = setting(True, "A switch")
    motto: str = setting("sell", "A text")
    blank: str = setting("", "An empty text")
    costs: list[int] = setting([1, 2, 3], "A list")
    cards: list[Card] = setting(
        [Card(name="Axe"), Card(name="Ox", cost=4, kind="sell"), Card(name="Axe")], "A table"
    )


class Unit(Record):
    hp: int
    bag: Annotated[Pile[int], Size(12)]


class State(GameState):
    rules: Rules
    said: Annotated[Pile[float], Size(200)]
    n: int
    big: Long
    share: float
    flag: bool
    colour: Colour
    phase: Literal["buy", "sell", "rest"]
    word: str
    coins: PerSeat[int]
    row: Annotated[Ints, Size(4)]
    hand: Annotated[Pile[int], Size(40)]
    other: Annotated[Pile[int], Size(40)]
    piles: Annotated[Array[Pile[int]], Size(2, 40)]
    units: Annotated[Array[Unit], Size(3)]


GAME = Game(name="world", state=State, players=(3,), apply=lambda state, move: None)
PLAYERS = 3
PRIZES = [9, 5, 2, 0, -3]
WEIGHTS = [1, 0.5, 2, 0.1]
LINKS = [[1], [0, 2], [], [3, 1, 2]]
PAIRS = ((1, 0.5), (2, 1.5), (0, 2.0))
SAFE = {1, 2, 3, 17, 8}
HEIGHTS = {2: 3, 3: 5, 0: -1}
PRICES = {"sell": 0.5, "buy": 2, "rest": 0}
TOOLS = [Tool("saw", 3), Tool("awl", 1), Tool("net", 4)]
STEPS = [Step(1, 0.5), Step(-2, 3.0)]
SMALL = np.array([100, 27, -128, 5], np.int8)
BYTES = np.array([200, 3, 0, 99], np.uint8)
BOARD = np.array([[1, 2, 3], [4, 5, 6]])
SINGLES = np.array([0.1, 2.5, 1e-3, 7], np.float32)


def halve(number):
    return number // 2 if number % 2 == 0 else number / 2


def first_over(items, least):
    for item in items:
        if item > least:
            return item
    return None


def push(items, item, times=1):
    for _ in range(times):
        items.append(item)


def evens(items):
    return [item for item in items if item % 2 == 0]


def applied(function, value):
    return function(function(value))


def weakest(s):
    return min(s.units, key=lambda unit: unit.hp)


def recycle(s):
    s.hand = s.other
    s.other = []
    return len(s.hand)


class PlainUnit:
    def __init__(self, hp, bag):
        self.hp, self.bag = hp, bag


def plain_state(seed):
    """A position of plain objects and lists, with no part of the engine in it."""
    dice = random.Random(seed)

    def numbers(count):
        return [dice.randint(-3, 9) for _ in range(count)]

    return SimpleNamespace(
        rules=Rules(),
        players=PLAYERS,
        said=[],
        n=dice.choice([5, 2, -7, 1, 3, 0]),
        big=dice.choice([2**40 + 3, 12, -(2**33), 2**62 + 1]),
        share=dice.choice([0.5, -2.25, 2.675, 0.1, 7.0]),
        flag=dice.random() < 0.5,
        colour=dice.choice(list(Colour)),
        phase=dice.choice(["buy", "sell", "rest"]),
        word=dice.choice(["", "Ox"]),
        coins=numbers(PLAYERS),
        row=numbers(4),
        hand=numbers(dice.randint(4, 7)),
        other=numbers(dice.choice([0, 4, 5, 5])),
        piles=[numbers(4), numbers(5)],
        units=[PlainUnit(dice.randint(0, 3), numbers(4)) for _ in range(3)],
    )


SINGLE_FIELDS = ("n", "big", "share", "flag", "colour", "phase", "word")
ROW_FIELDS = ("said", "coins", "row", "hand", "other")


def real_state(seed):
    """The same position, in the engine's memory."""
    plain, state = plain_state(seed), Playthrough.of(GAME).state
    for name in SINGLE_FIELDS:
        setattr(state, name, getattr(plain, name))
    for name in ROW_FIELDS:
        getattr(state, name).copy_from(getattr(plain, name))
    for pile, items in zip(state.piles, plain.piles, strict=True):
        pile.copy_from(items)
    for unit, twin in zip(state.units, plain.units, strict=True):
        unit.hp = twin.hp
        unit.bag.copy_from(twin.bag)
    return state


def contents(state):
    """All that a program can leave behind, for either kind of state."""
    found = {name: getattr(state, name) for name in SINGLE_FIELDS}
    found |= {name: list(getattr(state, name)) for name in ROW_FIELDS}
    found["said"] = [_comparable(number) for number in state.said]
    found["share"] = _comparable(state.share)
    found["piles"] = [list(pile) for pile in state.piles]
    found["units"] = [(unit.hp, list(unit.bag)) for unit in state.units]
    return found


def _comparable(number):
    return "NaN" if math.isnan(number) else float(number)
