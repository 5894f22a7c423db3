"""Playing a range of blocks, and what comes of it: columns of numbers, or a located fault."""

import traceback
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from simbalance.engine.libraries import PACKAGE, is_library_file
from simbalance.engine.model.state import GameState
from simbalance.engine.native.machine import NativeFault
from simbalance.engine.play import loop
from simbalance.engine.play.job import GameInt
from simbalance.engine.play.playthrough import Playthrough
from simbalance.engine.play.program import CALLBACK_ERRORS, GameProgram, IllegalMove
from simbalance.engine.play.table import Sitting, Table

_OWN_CODE = tuple(str(Path(PACKAGE) / folder) for folder in ("engine", "kit", "runs", "questions"))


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


def is_users(file: str) -> bool:
    """Whether a file holds a game or a strategy, rather than the engine or a library."""
    return not file.startswith(_OWN_CODE) and not is_library_file(file)


def locate(error: BaseException, table: Table | None = None) -> tuple[str, str]:
    """The user's line nearest to `error`, and the error in words."""
    frames = traceback.extract_tb(error.__traceback__)
    places = [(each.filename, each.lineno, each.name) for each in frames if is_users(each.filename)]
    culprit = None
    if "strategy" in vars(error) and (isinstance(error, IllegalMove) or not places):
        culprit = vars(error)["strategy"]
    elif table and not places:
        hooks = table.program.game.layout.hooks
        culprit = hooks["legal_moves" if frames and frames[-1].name == "list_moves" else "apply"]
    if code := getattr(culprit, "__code__", None):
        places.append((code.co_filename, code.co_firstlineno, code.co_name))
    place = "{}, line {}, in {}".format(*places[-1]) if places else ""
    plain = isinstance(error, IllegalMove | NativeFault)
    return place, str(error) if plain else f"{type(error).__name__}: {error}".rstrip(": ")
