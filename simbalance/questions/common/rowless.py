"""`--no-rows`: keep the rows of a sample of games, and only tallies of the rest."""

from collections.abc import Callable, Sequence

from simbalance.errors import InputError
from simbalance.questions.common.playing import play_enough
from simbalance.questions.common.rows import cell_rows, stored_tallies
from simbalance.runs.notices import notice
from simbalance.runs.spec.cells import Cell
from simbalance.runs.spec.experiment import Experiment
from simbalance.runs.store.chunks import Run
from simbalance.runs.workers.runner import Runner
from simbalance.stats.estimates import Measurement
from simbalance.stats.rowless import Tallier
from simbalance.stats.rows import CellRows

SAMPLE_GAMES = 10_000


def check_rowless(cells: Sequence[Cell], experiment: Experiment) -> None:
    if len({(cell.variant, cell.lineup) for cell in cells}) > 1:
        raise experiment.error(
            "Variants and line-ups are compared game by game, which needs all the rows. Leave out "
            "--no-rows, or run each by itself.",
            "rows",
        )


def play_rowless(measure: Callable[[CellRows], Measurement], runner: Runner) -> Run:
    """`measure` says what the answer will ask of a cell, which is all that is tallied."""
    run, samples = runner.run, runner.blocks_for(SAMPLE_GAMES)

    def play(blocks: Sequence[int]) -> Run:
        runner.play(list(map(min, blocks, samples)))
        cells = [cell.sample() for cell in cell_rows(run)]
        talliers = [Tallier(cell, measure(cell).tallies) for cell in cells]
        for index, tallier in enumerate(talliers):
            if not stored_tallies(run, index).has(tallier.names):
                raise InputError(
                    f"{run.folder} holds tallies of other metrics, and no rows to work these out "
                    "from. Choose another --out, or replace it with --overwrite."
                )
        return runner.tally(blocks, talliers)

    play_enough(runner, play)
    asked = runner.blocks_for()
    if runner.experiment.precision is None and any(map(int.__gt__, run.tallied, asked)):
        notice(f"Tallies cannot be cut short, so this answer is of all the games in {run.folder}.")
    return run
