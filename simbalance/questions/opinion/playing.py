"""Playing the second opinion into a folder of its own, inside the run's, and reading it back."""

from collections.abc import Sequence
from contextlib import suppress

from simbalance.errors import InputError, SimbalanceError
from simbalance.questions.common.folders import SECOND_OPINION
from simbalance.questions.common.rows import cell_rows
from simbalance.questions.opinion.effort import SAMPLE_BLOCKS, Work
from simbalance.questions.opinion.planning import Consultation, consultations
from simbalance.runs.notices import notice
from simbalance.runs.store.chunks import Run, load_run
from simbalance.runs.store.manifest import manifest_of, read_manifest
from simbalance.runs.trained import at_hand
from simbalance.runs.workers.runner import Runner, interruptibly, open_runner


def play_second_opinion(runner: Runner) -> None:
    """Other players may meet a fault that the run's own did not. That never fails the run."""
    rows = [cell.sample() for cell in cell_rows(runner.run)]
    if not any(cell.has_choices for cell in rows):
        return
    compiled = interruptibly(lambda: runner.cells[0].table(notify=notice, may_draft=True).compiled)
    planned = consultations(runner.cells, rows, compiled, at_hand)
    try:
        if planned:
            _play(planned, runner)
    except SimbalanceError as error:
        notice(f"There is no second opinion, since other players could not finish. {error}")


def _play(planned: Sequence[Consultation], main: Runner) -> None:
    assert main.run.folder
    folder, cells = (
        main.run.folder / SECOND_OPINION,
        [consultation.cell for consultation in planned],
    )
    same = False
    with suppress(InputError):
        same = read_manifest(folder).hash == manifest_of(cells).hash
    experiment = main.experiment.replace(
        out=folder, overwrite=main.experiment.overwrite or not same
    )
    with open_runner(cells, experiment, quiet=True) as runner:
        # Other players' games may be far longer, so a few of them settle how many are played.
        sizes = [cell.block_size for cell in runner.run.cells]
        sample = [max(1, SAMPLE_BLOCKS // size) for size in sizes]
        blocks = []
        for consultation, rows in zip(planned, cell_rows(runner.play(sample)), strict=True):
            blocks.append(max(rows.blocks, consultation.games(Work.of(rows)) // rows.block_size))
        runner.play(blocks)
    main.run.manifest.details["second_opinion"] = blocks
    main.run.save_manifest()


def stored_second_opinion(run: Run, blocks: Sequence[int]) -> Run | None:
    """None if there was none. A run whose second opinion is gone or damaged still opens."""
    if not blocks or run.folder is None:
        return None
    folder = run.folder / SECOND_OPINION
    with suppress(InputError):
        other = load_run(folder)
        if len(blocks) == len(other.blocks) and all(map(int.__le__, blocks, other.blocks)):
            other.blocks = list(blocks)
            other.manifest.seconds_per_turn = run.manifest.seconds_per_turn
            other.manifest.fitted_pace = run.manifest.fitted_pace
            other.manifest.columns = run.manifest.columns
            return other
    notice(f"{folder} is gone or damaged, so there is no second opinion. Run the command again.")
    return None
