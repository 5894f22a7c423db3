"""Following a game at full speed, and keeping the position before each step."""

from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum
from math import nan
from typing import TypeVar

import numpy as np

from simbalance.engine.model.bits import count_bits
from simbalance.engine.model.fields import Long, Span, record_layout
from simbalance.engine.model.layout import WORD, Struct
from simbalance.engine.model.lookahead import list_moves, play, standing, winning_teams
from simbalance.engine.model.moves import Moves
from simbalance.engine.model.records import Record, allocate, clone, point_span
from simbalance.engine.model.state import GameState
from simbalance.engine.model.vectors import copy_words, word_address
from simbalance.engine.native.machine import NativeFault
from simbalance.engine.play.blame import locate
from simbalance.engine.play.chunk import Fault
from simbalance.engine.play.job import Job
from simbalance.engine.play.loop import decide, start_game
from simbalance.engine.play.routines import Routine, compile_routines
from simbalance.engine.play.table import Sitting, Table
from simbalance.runs.notices import notice

T = TypeVar("T")
Routines = dict[Routine, Routine]
ROOM = 512  # steps


class Fact(IntEnum):
    STEP = 0
    ROUND = 1
    TURN = 2
    SEAT = 3
    MOVE = 4
    LEGAL = 5


FACTS = len(Fact)


class Stretch(Record):
    """Up to `ROOM` steps of a game, one after another."""

    taken: Long  # steps since the game began
    rows: int
    ended: bool
    positions: Span[int]  # the state before each step, and after the last
    facts: Span[int]
    standings: Span[float]  # of the seat that decides


STRETCH = record_layout(Stretch)


class Follower:
    """Plays the games of a sitting. Its arrays hold the stretch that was played last."""

    def __init__(self, sitting: Sitting) -> None:
        self.sitting, self.state = sitting, clone(sitting.blank)
        self.stretch: Stretch = allocate(STRETCH)
        words = sitting.table.program.game.layout.size // WORD
        self.positions = np.zeros((ROOM + 1, words), np.int32)
        self.facts = np.zeros((ROOM, FACTS), np.int32)
        self.standings = np.zeros(ROOM)
        point_span(self.stretch, "positions", self.positions)
        point_span(self.stretch, "facts", self.facts)
        point_span(self.stretch, "standings", self.standings)

    def stretches(self, game: int, routines: Routines) -> Iterator[int]:
        """Play the sitting's game of that number. Yields how many steps each stretch has."""
        self.state.copy_from(self.sitting.blank)
        self.stretch.taken, self.stretch.ended = 0, False
        while not self.stretch.ended:
            routines.get(follow, follow)(self.sitting.job, self.state, self.stretch, game)
            yield self.stretch.rows


def compiled(
    name: str, functions: Sequence[Routine], records: Sequence[Struct], table: Table
) -> Routines:
    """Empty if the rules run interpreted."""
    if not table.program.compiled:
        return {}
    return compile_routines(name, functions, records, table.program, notice)


def either_way(work: Callable[[Routines], T], routines: Routines, sitting: Sitting, game: int) -> T:
    """Where compiled code fails, the interpreter either finds the fault or plays the game."""
    try:
        try:
            return work(routines)
        except NativeFault:
            return work({})
    except (Exception, SystemExit) as error:
        block, seating = divmod(game, sitting.block_size)
        raise Fault(sitting.start + block, seating, *locate(error, sitting.table)) from error


# What follows is compiled.


def has_ended(job: Job, state: GameState, steps: int) -> bool:
    return state.over or state.round > job.max_rounds or steps >= job.max_steps


def result_for(state: GameState, seat: int) -> float:
    """1 if the seat's team has won alone, and else its `win_share`."""
    if not state.has_won(seat):
        return 0.0
    return 1.0 if winning_teams(state) == 1 else 1 / count_bits(state._winners)


def follow(job: Job, state: GameState, stretch: Stretch, game: int) -> None:
    if stretch.taken == 0:
        start_game(job, state, game)
    moves, row = Moves(), 0
    _keep_position(stretch, row, state)
    while row < ROOM and not has_ended(job, state, stretch.taken):
        list_moves(state, moves)
        move = decide(job, state, moves)
        stretch.taken += 1
        first = row * FACTS
        stretch.facts[first + Fact.STEP] = stretch.taken
        stretch.facts[first + Fact.ROUND] = state.round
        stretch.facts[first + Fact.TURN] = state.turn
        stretch.facts[first + Fact.SEAT] = state.seat
        stretch.facts[first + Fact.MOVE] = move
        stretch.facts[first + Fact.LEGAL] = len(moves)
        stretch.standings[row] = standing(state, state.seat) if job.has_standings else nan
        play(state, move)
        row += 1
        _keep_position(stretch, row, state)
    stretch.rows, stretch.ended = row, has_ended(job, state, stretch.taken)


def _keep_position(stretch: Stretch, row: int, state: GameState) -> None:
    words = len(state._words)
    copy_words(word_address(stretch.positions, row * words), word_address(state._words, 0), words)


def load_position(stretch: Stretch, row: int, state: GameState) -> None:
    words = len(state._words)
    copy_words(word_address(state._words, 0), word_address(stretch.positions, row * words), words)
