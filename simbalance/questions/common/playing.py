"""Playing cells for as long as the experiment asks: so many games, or to a precision."""

from simbalance.questions.common.rows import cell_rows
from simbalance.runs.store.chunks import Run
from simbalance.runs.workers.runner import Runner
from simbalance.stats.precision import FIRST_BLOCKS, blocks_for_precision


def play_enough(runner: Runner) -> Run:
    precision = runner.experiment.precision
    if precision is None:
        return runner.play(runner.blocks_for())
    blocks = [FIRST_BLOCKS] * len(runner.cells)
    while True:
        run = runner.play(blocks)
        blocks = [blocks_for_precision(rows, precision) for rows in cell_rows(run)]
        if blocks == run.blocks:
            return run
