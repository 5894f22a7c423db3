"""Our side of a benchmark: the loop alone, with rows in memory, or with rows written."""

import tempfile
from collections.abc import Callable

from benchmarks.timing import Work
from simbalance.engine.play.chunk import play_chunk
from simbalance.engine.play.job import GameInt
from simbalance.engine.play.table import Sitting
from simbalance.runs.spec.experiment import make_experiment
from simbalance.runs.spec.plan import Planner
from simbalance.runs.store.frames import headings, tables_of
from simbalance.runs.store.manifest import record_of
from simbalance.runs.workers.runner import open_runner

CHUNK = 20_000


def loop(
    game: str,
    games: int,
    strategy: str = "random",
    *,
    rows: bool = False,
    decisions: bool = False,
    settings: str = "",
) -> Work:
    """The compiled loop, which fills a column of numbers for each figure of each game.

    With `rows`, those are made into the tables that a user reads.
    """
    options = {"strategies": strategy, "settings": settings.split()}
    cell = Planner(make_experiment(game, options)).cells()[0]
    table, heading = cell.table(), headings([record_of(cell)])[0]
    assert table.compiled
    blocks = max(1, games // cell.seating.block_size)

    def work() -> float:
        done = 0
        for start in range(0, blocks, CHUNK):
            sitting = Sitting(table, start, min(start + CHUNK, blocks))
            standings = play_chunk(sitting)
            if rows:
                tables_of(sitting, standings, heading, 0)
            made = int(sitting.game_ints[GameInt.DECISIONS, : sitting.games].sum())
            done += made if decisions else sitting.games
        return done

    return work


def stored(game: str, games: int, jobs: int) -> Callable[[], float]:
    """Random play through the runner, into a results folder."""

    def work() -> float:
        with tempfile.TemporaryDirectory() as folder:
            options = {"strategies": "random", "games": games, "jobs": jobs, "out": folder}
            experiment = make_experiment(game, options)
            with open_runner(Planner(experiment).cells(), experiment) as runner:
                runner.play(runner.blocks_for())
        return games

    return work
