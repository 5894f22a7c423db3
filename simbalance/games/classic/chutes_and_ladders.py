"""Chutes and Ladders: a race to square 100 in which nobody decides anything."""

from functools import cached_property
from typing import Annotated, Literal

from simbalance.kit import Counter, Game, GameState, PerSeat, Settings, Stream, setting

GOAL = 100
# The Milton Bradley board.
LADDERS = {1: 38, 4: 14, 9: 31, 21: 42, 28: 84, 36: 44, 51: 67, 71: 91, 80: 100}
CHUTES = {16: 6, 47: 26, 49: 11, 56: 53, 62: 19, 64: 60, 87: 24, 93: 73, 95: 75, 98: 78}


class Jump(Settings):
    start: int = setting(..., "The square that is landed on", low=1, high=GOAL - 1)
    end: int = setting(..., "The square that it leads to", low=0, high=GOAL)


class Rules(Settings):
    jumps: list[Jump] = setting(
        [Jump(start=start, end=end) for start, end in (LADDERS | CHUTES).items()],
        "The ladders and the chutes; a turn takes one at most",
    )
    finish: Literal["exact", "overshoot", "bounce"] = setting(
        "exact", "A throw past 100 is wasted (exact), wins (overshoot) or counts back (bounce)"
    )

    @cached_property
    def leads_to(self) -> list[int]:
        """For each square, where a pawn that lands on it comes to rest."""
        ends = {jump.start: jump.end for jump in self.jumps}
        return [ends.get(square, square) for square in range(GOAL + 1)]

    def check(self, players: int) -> None:
        starts = [jump.start for jump in self.jumps]
        for square in starts:
            if starts.count(square) > 1:
                raise ValueError(f"two jumps start on square {square}; remove one")


class State(GameState):
    rules: Rules
    dice: Stream
    square: PerSeat[int]  # 0 is off the board
    ladders: Annotated[PerSeat[int], Counter("Ladders climbed")]
    chutes: Annotated[PerSeat[int], Counter("Chutes slid down")]


def apply(state: State, move: int) -> None:
    reached = state.square[state.seat] + state.dice.roll()
    if reached <= GOAL:
        land(state, reached)
    elif state.rules.finish == "overshoot":
        land(state, GOAL)
    elif state.rules.finish == "bounce":
        land(state, GOAL - (reached - GOAL))
    state.next_turn()


def land(state: State, square: int) -> None:
    seat, end = state.seat, state.rules.leads_to[square]
    state.square[seat] = end
    state.ladders[seat] += end > square
    state.chutes[seat] += end < square
    if end == GOAL:
        state.win(seat)


def standing(state: State, seat: int) -> int:
    return state.square[seat]


GAME = Game(
    name="chutes_and_ladders",
    title="Chutes and Ladders",
    summary="A race of pure luck",
    state=State,
    players=(1, 2, 3, 4),
    usual_players=2,
    apply=apply,
    standing=standing,
    move_name=lambda state, move: "throw",
    show=lambda state: f"squares {state.square}",
    variants=({"finish": "overshoot"}, {"finish": "bounce"}),
    seconds_per_turn=10,
    pace_basis="a guess: a child throws and counts",
)
