"""Playing a range of blocks, and what comes of it: columns of numbers, or a located fault."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from simbalance.engine.model.state import GameState
from simbalance.engine.native.machine import NativeFault
from simbalance.engine.play import loop
from simbalance.engine.play.blame import locate
from simbalance.engine.play.job import GameInt
from simbalance.engine.play.playthrough import Playthrough
from simbalance.engine.play.program import CALLBACK_ERRORS, GameProgram
from simbalance.engine.play.table import Sitting, Table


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
    play_games = sitting.table.program.call(loop.play_games)
    CALLBACK_ERRORS.last = None
    while played < sitting.games:
        try:
            played = play_games(job, sitting.blank, played)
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
    return np.concatenate(kept)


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
    except Exception as error:
        return error
    return NativeFault("the compiled code failed where the interpreted code does not")


def play_interpreted(table: Table, block: int, seating: int) -> None:
    """Put one game through the whole loop in Python, for the sake of the error that it raises."""
    sitting = Sitting(replace(table, program=GameProgram(table.program.game)), block, block + 1)
    sitting.job.games = seating + 1
    loop.play_games(sitting.job, sitting.blank, seating)
