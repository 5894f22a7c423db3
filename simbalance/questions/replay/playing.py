"""Playing one game of a stored run again, and checking it against its row."""

import pdb
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from simbalance.engine.play.chunk import play_interpreted
from simbalance.errors import InputError, Interrupted
from simbalance.questions.common.faults import down_to_users_code, in_words
from simbalance.questions.replay.chances import Curve, curve_of
from simbalance.questions.replay.story import Story
from simbalance.runs.loading.revival import changes_since, revive
from simbalance.runs.notices import notice
from simbalance.runs.spec.lineups import StrategyLike
from simbalance.runs.store.chunks import Run
from simbalance.runs.store.manifest import CellRecord, read_manifest
from simbalance.runs.workers.runner import interruptibly


@dataclass(frozen=True)
class Replayed:
    record: CellRecord
    story: Story
    changed: list[str]  # the game and the strategies whose code is not that of the run
    mismatches: list[str] | None  # None if the folder has no row for the game
    fault: str
    curve: Curve | None


def replay_game(
    folder: Path, game_id: int, game: Any, strategies: Sequence[StrategyLike], debug: bool
) -> Replayed:
    run = Run(read_manifest(folder), folder)
    if not 0 <= game_id < 2**62:
        raise InputError(f"{game_id} is no game's number. Take one from the column game_id.")
    number, index = divmod(game_id, len(run.cells))
    record = run.cells[index]
    block, seating = divmod(number, record.block_size)
    cell = revive(record, folder, game, strategies)
    if seating >= cell.seating.block_size:
        raise InputError("The game's roles have changed since the run. Run it again.")
    # Rules are interpreted anyway, to hear the dice; only thinking is worth compiling for.
    thinks = any(strategy.played_by != "random" for strategy in record.strategies)
    table = interruptibly(lambda: cell.table(thinks and not debug, notice, may_draft=True))
    story = Story(table, record.first_block + block, seating)
    fault = _debug(story) if debug else _tell(story)
    run.find_chunks()
    stored = not any(gap.stop > block for gap in run.missing(index, block + 1))
    mismatches = _mismatches(story, run, index, block, game_id) if stored else None
    traces = run.manifest.traces.get("moves")
    judge, curve = traces[index].judge if traces else None, None
    if (thinks or judge) and not (fault or debug):
        curve = interruptibly(lambda: curve_of(story, cell, judge))
    return Replayed(record, story, changes_since(record, cell), mismatches, fault, curve)


def _tell(story: Story) -> str:
    try:
        interruptibly(story.tell)
    except KeyboardInterrupt:
        raise Interrupted(
            f"Interrupted after {len(story.steps)} steps. With --debug, Ctrl-C shows the line."
        ) from None
    except (Exception, SystemExit) as error:
        return in_words(error, story.table)
    return ""


def _debug(story: Story) -> str:
    try:
        story.tell()
        play_interpreted(story.table, story.block, story.seating)
    except (Exception, SystemExit, KeyboardInterrupt) as error:
        fault = in_words(error, story.table)
        notice(f"{fault}\nIn the debugger, `p state` shows the state, `up` the caller; `q` quits.")
        pdb.post_mortem(down_to_users_code(error.__traceback__) or error.__traceback__)
        return fault
    return ""


def _mismatches(story: Story, run: Run, cell: int, block: int, game_id: int) -> list[str]:
    if not story.row:
        return ["the stored game was played to its end"]
    found = []
    for table, rows in (("games", [story.row]), ("seats", story.seats)):
        stored = run.read(cell, table, block, block + 1).filter(game_id=game_id).to_dicts()
        for then, now in zip(stored, rows, strict=True):
            whose = f" of seat {now['seat']}" if table == "seats" else ""
            found += [
                f"{column}{whose} was {then[column]} and is now {value}"
                for column, value in now.items()
                if then.get(column, value) != value
            ]
    return found
