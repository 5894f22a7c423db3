"""A small Yacht for two: five dice, one reroll, six boxes.

Throw five dice, throw any of them once more, and enter the result in an empty box, for nothing if
it does not fit. When all the boxes are filled the most points win."""

from enum import IntEnum
from typing import Annotated

from simbalance import kit
from simbalance.kit import Counter, Ints, Moves, PerSeat, Size, setting

DICE = 5
ENTER = 1 << DICE  # ENTER + box fills a box; a lower move is the set of dice to throw again


class Box(IntEnum):
    FIVES = 0
    SIXES = 1
    FULL_HOUSE = 2
    FOUR_ALIKE = 3
    STRAIGHT = 4
    CHOICE = 5


class Rules(kit.Settings):
    full_house: int = setting(25, "Points for three of one face and two of another", low=0)
    straight: int = setting(30, "Points for five faces in a row", low=0)


class State(kit.GameState):
    rules: Rules
    cup: kit.Stream
    dice: Annotated[Ints, Size(DICE)]  # lowest first
    rerolled: bool
    filled: Annotated[PerSeat[Ints], Size(Box)]
    points: Annotated[PerSeat[Ints], Size(Box), Counter("Points in each box")]


def throw(state: State, which: int) -> None:
    for die in kit.each_bit(which):
        state.dice[die] = state.cup.roll()
    state.dice.copy_from(sorted(state.dice))


def setup(state: State) -> None:
    throw(state, ENTER - 1)


def worth(state: State, box: int) -> int:
    a, b, c, d, e = state.dice
    if box == Box.FIVES or box == Box.SIXES:
        return (5 + box) * state.dice.count(5 + box)
    if box == Box.FULL_HOUSE:
        return state.rules.full_house if a == b != d == e and (c == b or c == d) else 0
    if box == Box.FOUR_ALIKE:
        return sum(state.dice) if a == d or b == e else 0
    if box == Box.STRAIGHT:
        return state.rules.straight if a < b < c < d < e == a + 4 else 0
    return sum(state.dice)


def legal_moves(state: State, moves: Moves) -> None:
    for box in range(len(Box)):
        if not state.filled[state.seat][box]:
            moves.add(ENTER + box)
    if not state.rerolled:
        twins = sum(1 << die for die in range(1, DICE) if state.dice[die] == state.dice[die - 1])
        for which in range(1, ENTER):
            if (which & twins) >> 1 & ~which == 0:  # of equal dice, the first are thrown
                moves.add(which)


def apply(state: State, move: int) -> None:
    state.rerolled = move < ENTER
    if state.rerolled:
        throw(state, move)
        return
    state.filled[state.seat][move - ENTER] = 1
    state.points[state.seat][move - ENTER] = worth(state, move - ENTER)
    state.next_turn()
    if state.round > len(Box):
        state.finish()
    else:
        throw(state, ENTER - 1)


def move_name(state: State, move: int) -> str:
    if move >= ENTER:
        return f"enter {Box(move - ENTER).name.lower().replace('_', ' ')}"
    return "reroll " + " ".join(str(state.dice[die]) for die in range(DICE) if move >> die & 1)


GAME = kit.Game(
    name="dice_yacht",
    title="Small Yacht",
    state=State,
    players=(2,),
    setup=setup,
    legal_moves=legal_moves,
    apply=apply,
    move_name=move_name,
)
