"""Playing a range of blocks, and what comes of it: columns of numbers, or a located fault."""

from dataclasses import dataclass, replace
from types import FunctionType

import numpy as np
from numpy.typing import NDArray

from simbalance.engine.model.state import GameState
from simbalance.engine.native import places
from simbalance.engine.native.machine import DISAGREES, GaveUp, NativeFault
from simbalance.engine.native.unit import Problem
from simbalance.engine.play import loop
from simbalance.engine.play.blame import locate
from simbalance.engine.play.job import GameInt
from simbalance.engine.play.playthrough import Playthrough
from simbalance.engine.play.program import CALLBACK_ERRORS, GameProgram, functions_of
from simbalance.engine.play.table import Sitting, Table
from simbalance.engine.play.watch import Watch
from simbalance.errors import InputError


class Stopped(Exception):
    """Somebody set the job's `stop`."""


@dataclass
class Fault(Exception):
    """An error in a game or strategy, in game number `seating` of `block`."""

    block: int
    seating: int
    place: str
    cause: str

    def __reduce__(self) -> tuple[type, tuple[int, int, str, str]]:
        return Fault, (self.block, self.seating, self.place, self.cause)


def play_chunk(sitting: Sitting) -> NDArray[np.float64]:
    """Fill the sitting's columns. Returns the standings at each checkpoint, if they are kept."""
    job, kept, played = sitting.job, [np.empty(0)], 0
    watch = None if sitting.table.compiled else Watch(_functions(sitting.table))
    CALLBACK_ERRORS.last = None
    while played < sitting.games:
        try:
            played = _play_on(sitting, played)
        except (Exception, SystemExit) as error:
            block, seating = divmod(job.current, sitting.block_size)
            raised = CALLBACK_ERRORS.last or error
            if isinstance(raised, KeyboardInterrupt):
                raise raised from None
            if isinstance(raised, NativeFault):
                raised = _find_again(sitting.table, sitting.start + block, seating)
            raise Fault(sitting.start + block, seating, *locate(raised, sitting.table)) from raised
        if job.stop:
            raise Stopped
        kept.append(sitting.standings[: job.standings_used].copy())
        job.standings_used = 0
        sitting.empty_offers()
    if watch and (change := watch.first_change()):
        raise InputError(
            f"{change.file}, line {change.line}: `{change.name}` changes during play, and would "
            "carry over from one game to the next. Keep what changes in the state, or in a "
            "strategy's Memory; functools.cache may keep results."
        )
    _count_truths_once(sitting)
    return np.concatenate(kept)


def _play_on(sitting: Sitting, first: int) -> int:
    """Returns where it stopped. A game that compiled code gives up on is played interpreted."""
    job, table = sitting.job, sitting.table
    try:
        stopped_at: int = table.program.call(loop.play_games)(job, sitting.blank, first)
    except GaveUp as fault:
        job.games = job.current + 1
        try:
            stopped_at = loop.play_games(job, sitting.blank, job.current)
        finally:
            job.games = sitting.games
        sitting.gave_up = sitting.gave_up or _problem(fault, table)
    return stopped_at


def _functions(table: Table) -> list[FunctionType]:
    return functions_of(table.program.game, *(each.program.strategy for each in table.entrants))


def _problem(fault: GaveUp, table: Table) -> Problem:
    rules = table.program.game.layout.hooks["apply"]
    code = getattr(rules, "__code__", loop.play_games.__code__)
    place = places.find(fault.place, _functions(table)) or (code.co_filename, code.co_firstlineno)
    return Problem(*place, fault.cause)


def _count_truths_once(sitting: Sitting) -> None:
    """A `bool` field may hold any whole number, but its column says yes or no."""
    for columns, counters in (
        (sitting.game_ints, sitting.game_counters),
        (sitting.seat_ints, sitting.seat_counters),
    ):
        for column, counter in zip(columns[len(columns) - len(counters) :], counters, strict=True):
            if counter.yes_or_no:
                column[:] = column != 0


def rounds_played(sitting: Sitting) -> NDArray[np.int32]:
    rounds: NDArray[np.int32] = sitting.game_ints[GameInt.ROUNDS, : sitting.games]
    return rounds


def _find_again(table: Table, block: int, seating: int) -> BaseException:
    """The Python error behind a compiled fault."""
    try:
        game: Playthrough[GameState] = Playthrough(table, block, seating)
        while not game.ended:
            game.step()
        # The fault lies in the scoring or the counting, which only the whole loop does.
        play_interpreted(table, block, seating)
    except (Exception, SystemExit) as error:
        return error
    return NativeFault(DISAGREES)


def play_interpreted(table: Table, block: int, seating: int) -> None:
    """Put one game through the whole loop in Python, for the sake of the error that it raises."""
    sitting = Sitting(replace(table, program=GameProgram(table.program.game)), block, block + 1)
    sitting.job.games = seating + 1
    loop.play_games(sitting.job, sitting.blank, seating)
