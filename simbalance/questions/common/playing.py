"""Playing cells for as long as the experiment asks: so many games, or to a precision."""

from collections.abc import Callable, Sequence

from simbalance.questions.common.rows import cell_rows
from simbalance.runs.store.chunks import Run
from simbalance.runs.workers.runner import Runner
from simbalance.stats.precision import FIRST_BLOCKS, blocks_for_precision


def play_enough(runner: Runner, play: Callable[[Sequence[int]], Run] | None = None) -> Run:
    """`play` takes the place of the runner's own."""
    precision, play = runner.experiment.precision, play or runner.play
    if precision is None:
        return play(runner.blocks_for())
    blocks = [FIRST_BLOCKS] * len(runner.cells)
    while True:
        cells = cell_rows(run := play(blocks))
        blocks = [blocks_for_precision(rows, precision) for rows in cells]
        if blocks == [rows.blocks for rows in cells]:
            return run
