"""`mcts` against OpenSpiel's C++ MCTSBot, and a user's strategy against the same one shipped."""

import math
import os
import shutil
import statistics
import tempfile
import time
from pathlib import Path
from typing import Any

from benchmarks import ours
from benchmarks.timing import Work, one_core, race
from simbalance.engine.play.playthrough import Playthrough
from simbalance.engine.play.table import Table
from simbalance.runs.loading.catalog import SHIPPED_STRATEGIES
from simbalance.runs.spec.experiment import make_experiment
from simbalance.runs.spec.plan import Planner

ITERATIONS = 1_000
MATCH_GAMES = 1_000
TIMED_GAMES = 4


def our_table() -> Table:
    options = {"strategies": f"mcts:iterations={ITERATIONS},playout=random"}
    table = Planner(make_experiment("connect_four", options)).cells()[0].table()
    assert table.compiled
    return table


def their_bot(table: Table) -> tuple[Any, Any]:
    """One random playout and no solver. Their rewards span twice as much, from −1 to 1."""
    import pyspiel

    game = pyspiel.load_game("connect_four")
    exploration = 2 * table.lineup[0].parameters.model_dump()["exploration"]
    evaluator = pyspiel.RandomRolloutEvaluator(1, 0)
    return game, pyspiel.MCTSBot(game, evaluator, exploration, ITERATIONS, 1_000, False, 0, False)


def match(table: Table, games: int) -> tuple[list[float], list[list[int]]]:
    """Our score in each game, with the colours alternating, and each game's moves."""
    game, bot = their_bot(table)
    scores, records = [], []
    for number in range(games):
        mine: Playthrough[Any] = Playthrough(table, number)
        theirs, seat = game.new_initial_state(), number % 2
        while not mine.ended:
            move = mine.choose() if mine.state.seat == seat else bot.step(theirs)
            mine.play(move)
            theirs.apply_action(move)
        assert theirs.is_terminal()
        scores.append((theirs.returns()[seat] + 1) / 2)
        records.append(theirs.history())
    return scores, records


def searches(table: Table, records: list[list[int]]) -> tuple[Work, Work]:
    """Both search the same positions: each one of these games that offers a choice."""
    game, bot = their_bot(table)

    def our_work() -> float:
        simulations = 0
        for record in records:
            mine: Playthrough[Any] = Playthrough(table)
            for move in record:
                if len(mine.moves()) > 1:
                    mine.choose()
                    simulations += ITERATIONS
                mine.play(move)
        return simulations

    def their_work() -> float:
        simulations = 0
        for record in records:
            theirs = game.new_initial_state()
            for move in record:
                if len(theirs.legal_actions()) > 1:
                    simulations += bot.mcts_search(theirs).explore_count
                theirs.apply_action(move)
        return simulations

    return our_work, their_work


def own_file() -> None:
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copytree(SHIPPED_STRATEGIES / "imhotep", Path(folder, "mine"))
        race(
            "Games of Imhotep by a user's copy of default",
            ours.loop("imhotep", 4_000, str(copy / "default.py")),
            {
                "the shipped default, also with bounds checks": ours.loop(
                    "imhotep", 4_000, "default"
                )
            },
            clock=time.process_time,
        )


def main() -> None:
    table = our_table()
    with one_core():
        scores, records = match(table, MATCH_GAMES)
        margin = 1.96 * statistics.stdev(scores) / math.sqrt(len(scores))
        print(
            f"Connect Four at {ITERATIONS:,} iterations each: mcts scores "
            f"{statistics.mean(scores):.1%} ± {margin:.1%} in {len(scores):,} games against MCTSBot"
        )
        our_work, their_work = searches(table, records[:TIMED_GAMES])
        race(
            "Simulations of Connect Four by mcts",
            our_work,
            {"OpenSpiel MCTSBot": their_work},
            clock=time.process_time,
        )
        os.environ["SIMBALANCE_CHECKED"] = "1"
        own_file()


if __name__ == "__main__":
    main()
