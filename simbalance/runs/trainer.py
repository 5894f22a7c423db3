"""Training a player for a cell's rules, with a progress bar, and so that Ctrl-C loses little."""

import json
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import replace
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
from simbalance.learning.curriculum import Curriculum
from simbalance.learning.player_file import PlayerFile
from simbalance.learning.training import Training
from simbalance.runs.loading.catalog import SHIPPED_STRATEGIES
from simbalance.runs.loading.modules import shown
from simbalance.runs.notices import notice, progress_bar
from simbalance.runs.spec.cells import Cell
from simbalance.runs.spec.lineups import Contenders
from simbalance.runs.store.manifest import identity, record_of
from simbalance.runs.trained import player_of
from simbalance.runs.workers.runner import interruptibly, notice_refusals

SECONDS_BETWEEN_SAVES = 3.0


def recipe_of(cells: Sequence[Cell], games: int | None) -> str:
    """A digest of all that decides what `train_player` makes."""
    unnamed = {"variant": "", "varied": {}, "lineup": ""}
    records = [record_of(cell).model_copy(update=unnamed) for cell in cells]
    sources = [path.read_text("utf-8") for path in sorted(Path(learning.__path__[0]).glob("*.py"))]
    parts = json.dumps([identity(records), games, sources])
    return blake2b(parts.encode(), digest_size=16).hexdigest()


def train_player(cells: Sequence[Cell], games: int | None, jobs: int | None) -> PlayerFile:
    """One player for all the cells, which are variants with the teacher in every seat.

    By default, the games suit the game's size.
    """
    name, recipe = cells[0].game.game.name, recipe_of(cells, games)
    saved = cache_folder() / "players" / f"{recipe}.unfinished"
    threads = jobs or joblib.cpu_count()
    pool = ThreadPoolExecutor(threads)
    try:
        course = interruptibly(partial(course_for, cells))
        usual_games = interruptibly(partial(_usual_games, cells[0], course))
        games = games or usual_games
        training = interruptibly(partial(Training, course, games, pool, threads))
        with suppress(Exception), saved.open("rb") as file:  # if it is damaged, start afresh
            training.resume(file)
            notice(f"Going on from {training.games:,} games of training.")
        _see_through(training, games, saved)
        player = interruptibly(partial(training.finish, recipe, usual_games))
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


def train_on_cluster(
    trainings: Sequence[tuple[Sequence[Cell], int | None]], scheduler: str
) -> Iterator[tuple[int, PlayerFile]]:
    """Each player as it is done, with its place among the arguments for `train_player`.

    A training takes one worker and all its threads, since its steps are too short to travel.
    """
    from simbalance.runs.workers.cluster import ClusterWorkers

    try:
        with closing(ClusterWorkers(scheduler)) as cluster:
            calls = (partial(_train_on_worker, n, *own) for n, own in enumerate(trainings))
            for place, content in cluster.results(calls):
                yield place, PlayerFile(content)
    except KeyboardInterrupt:
        raise Interrupted("Interrupted. The players that were finished are kept.") from None


def _train_on_worker(place: int, cells: Sequence[Cell], games: int | None) -> tuple[int, bytes]:
    from distributed import get_worker

    return place, train_player(cells, games, get_worker().state.nthreads).content


def course_for(cells: Sequence[Cell]) -> Course:
    """The learner goes on from a teacher that is a learned player, and watches any other.

    `greedy`, which stands in where a game has no heuristic, is no teacher unless it is named.
    Nor is a heuristic that does not compile, which would take hours.
    """
    first, teacher = cells[0], cells[0].contenders[0]
    tables = [cell.table(notify=notice) for cell in cells]
    entrant = tables[0].lineup[0]
    teaching, earlier = Teaching(shows=teacher.name != "default"), None
    if teacher.found.learned and (parent := player_of(first, train=True)):
        adviser = entrant.adviser if parent.content.header.style.trust else None
        teaching = Teaching(adviser=adviser, parent=parent.content)
        earlier = parent.content.header.curriculum
    elif teacher.name == "default" and entrant.program.refusal:
        random = Contenders(first.game).of_file("random", SHIPPED_STRATEGIES / "general/random.py")
        notice("The game's default does not compile, so the player learns without it.")
        return course_for([replace(cell, contenders=(random,) * cell.players) for cell in cells])
    elif teacher.name == teacher.found.strategy.name == "default":
        usual = teacher.checked == teacher.found.strategy.parameters()
        hampered = teacher.mistakes or teacher.never or teacher.always
        teaching = Teaching(shows=True, adviser=entrant if usual and not hampered else None)
    if tables[0].program.compiled:
        notice_refusals(tables[:1])
    curriculum = Curriculum.of([table.settings for table in tables], first.game.shipped, earlier)
    return Course(tables, curriculum, teaching, notice)


def _usual_games(cell: Cell, course: Course) -> int:
    """It is judged under the game's default rules, so that every variant gets as many."""
    if course.teaching.parent:
        return course.teaching.parent.header.usual_games
    with suppress(ValueError, Unlearnable, Fault):
        rules = cell.game.game.settings()
        rules.check(cell.players)
        if len(course.tables) > 1 or rules != cell.rules:
            course = course_for([replace(cell, settings=rules.model_dump(mode="json"))])
    return course.usual_games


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
