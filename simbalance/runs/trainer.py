"""Training a player for a cell's rules, with a progress bar, and so that Ctrl-C loses little."""

import json
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from hashlib import blake2b
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4

import joblib

from simbalance import learning
from simbalance.engine.native.cache import cache_folder
from simbalance.engine.play.chunk import Fault
from simbalance.errors import InputError, Interrupted, RunError
from simbalance.learning.course import Course, Teaching, Unlearnable
from simbalance.learning.player_file import PlayerFile
from simbalance.learning.training import Training
from simbalance.runs.loading.modules import shown
from simbalance.runs.notices import notice, progress_bar
from simbalance.runs.spec.cells import Cell
from simbalance.runs.store.manifest import identity, record_of
from simbalance.runs.workers.runner import interruptibly, notice_refusals

SECONDS_BETWEEN_SAVES = 3.0


def recipe_of(cell: Cell, games: int | None) -> str:
    """A digest of all that decides what `train_player` makes."""
    record = record_of(cell).model_copy(update={"variant": "", "varied": {}, "lineup": ""})
    sources = [path.read_text("utf-8") for path in sorted(Path(learning.__path__[0]).glob("*.py"))]
    parts = json.dumps([identity([record]), games, sources])
    return blake2b(parts.encode(), digest_size=16).hexdigest()


def train_player(cell: Cell, games: int | None, jobs: int | None) -> PlayerFile:
    """Every seat of the cell holds the teacher. By default, the games suit the game's size."""
    name, recipe = cell.game.game.name, recipe_of(cell, games)
    saved = cache_folder() / "players" / f"{recipe}.unfinished"
    threads = jobs or joblib.cpu_count()
    pool = ThreadPoolExecutor(threads)
    try:
        course = interruptibly(partial(_course, cell))
        games = games or course.usual_games
        training = interruptibly(partial(Training, course, games, pool, threads))
        with suppress(Exception), saved.open("rb") as file:  # if it is damaged, start afresh
            training.resume(file)
            notice(f"Going on from {training.games:,} games of training.")
        _see_through(training, games, saved)
        player = interruptibly(partial(training.finish, recipe))
    except Unlearnable as problem:
        raise InputError(f"{name} {problem}") from None
    except Fault as fault:
        place = f"{shown(fault.place)}: " if fault.place else ""
        raise RunError(
            f"{place}{fault.cause.rstrip('.')}.\nThat was while training on {name}. "
            "`simbalance verify` looks for such faults, and gives games that can be replayed."
        ) from fault.__cause__
    except KeyboardInterrupt:
        kept = " The training is kept: run the same command again to go on."
        raise Interrupted(f"Interrupted.{kept if saved.exists() else ''}") from None
    finally:
        pool.shutdown(wait=False)
    with suppress(OSError):
        saved.unlink()
    return player


def _course(cell: Cell) -> Course:
    """`greedy`, which stands in where a game has no heuristic, is no teacher unless it is named."""
    teacher = cell.contenders[0]
    is_default = teacher.name == "default"
    is_heuristic = is_default and teacher.found.strategy.name == "default"
    usual = is_heuristic and teacher.checked == teacher.found.strategy.parameters()
    hampered = teacher.mistakes or teacher.never or teacher.always
    teaching = Teaching(shows=is_heuristic or not is_default, advises=usual and not hampered)
    table = cell.table(notify=notice)
    if table.program.compiled:
        notice_refusals([table])
    return Course(table, teaching, notice)


def _see_through(training: Training, games: int, saved: Path) -> None:
    last_save = time.monotonic()
    with progress_bar(games - training.games) as advance:
        while not training.done:
            before = training.games
            interruptibly(training.advance)
            if training.done or time.monotonic() - last_save >= SECONDS_BETWEEN_SAVES:
                with suppress(OSError):  # without a cache, there is no going on
                    write_whole(saved, training.save)
                last_save = time.monotonic()
            advance(training.games - before)


def write_whole(path: Path, write: Callable[[BinaryIO], object]) -> None:
    """The file is replaced at once, or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid4().hex}.part")
    try:
        with draft.open("wb") as file:
            write(file)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
