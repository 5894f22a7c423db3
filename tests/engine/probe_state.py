"""Settings and a state with a field of every kind, for the probes to work on."""

from enum import IntEnum
from functools import cached_property
from typing import Annotated, Literal

from simbalance.kit import (
    Array,
    Deck,
    GameState,
    Ints,
    Long,
    PerSeat,
    Pile,
    Record,
    Restarts,
    Rows,
    Settings,
    Size,
    Stream,
    setting,
)


class Colour(IntEnum):
    RED = 0
    BLUE = 1
    GREEN = 2


class Card(Settings):
    name: str = setting(..., "Its name")
    cost: int = setting(1, "Its price")
    kind: Literal["tool", "beast"] = setting("tool", "Its kind")


class Rules(Settings):
    rate: float = setting(0.5, "A fraction")
    wrath: bool = setting(True, "A switch")
    finish: Literal["exact", "bounce"] = setting("bounce", "A choice")
    costs: list[int] = setting([1, 7, 3], "A list", low=0, high=9, min_length=3, max_length=3)
    nested: list[list[int]] = setting([[1], [2, 3]], "Lists in a list")
    cards: list[Card] = setting(
        [Card(name="Axe"), Card(name="Red dragon", cost=4, kind="beast")], "A table", max_length=5
    )

    @cached_property
    def dearest(self) -> int:
        return max(self.costs)

    def check(self, players):
        if self.costs[0] > players:
            raise ValueError("the first cost is too high")


class Ship(Record):
    load: int
    cargo: Annotated[Ints, Size(2)]

    def stow(self, amount=2):
        self.load += amount


class State(GameState):
    rules: Rules
    said: Annotated[Pile[float], Size(40)]
    dice: Stream
    weather: Annotated[Stream, Restarts("round")]
    fate: Annotated[Stream, Restarts("game")]
    number: int
    big: Long
    flag: bool
    share: float
    colour: Colour
    phase: Literal["buy", "sell"]
    coins: PerSeat[int]
    cubes: Annotated[PerSeat[Ints], Size(Colour)]
    row: Annotated[Ints, Size(4)]  # 3, 1, 4, 1
    grid: Annotated[Array[Ints], Size(2, 3)]
    pile: Annotated[Pile[int], Size(3)]
    ships: Annotated[Array[Ship], Size(2)]
    deck: Annotated[Deck, Size(Rows("cards"), 2)]
