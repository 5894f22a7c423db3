"""Playing a baseline: enough games for every tolerance to be decidable."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from simbalance.errors import BaselineError, InputError
from simbalance.questions.common.columns import check_expressions
from simbalance.questions.gate.baseline_file import (
    Baseline,
    Digest,
    StoredCell,
    StoredEstimate,
    baseline_path,
    read_baseline,
    renew_command,
    write_baseline,
)
from simbalance.questions.gate.cards import cells_with_lots, gate_rows, measured
from simbalance.questions.gate.changes import changes, data_files, seed_change
from simbalance.questions.gate.digests import digest, digest_columns
from simbalance.questions.gate.earlier import Earlier, Today
from simbalance.questions.gate.judging import FEWEST_BASELINE_BLOCKS, FEWEST_BLOCKS
from simbalance.questions.gate.outcomes import Outcome, Renewal
from simbalance.questions.gate.players import gate_cells, misfits
from simbalance.questions.gate.setups import CODE_DIGESTS_BY, counterparts, paired, setup_of
from simbalance.questions.gate.watching import Watch, games_lacking, gate_of, watches, z_of
from simbalance.questions.gate.yardsticks import anchor_of
from simbalance.runs.notices import notice
from simbalance.runs.spec.experiment import Experiment
from simbalance.runs.store.chunks import Run
from simbalance.runs.workers.runner import Runner, open_runner
from simbalance.stats.estimates import Estimate
from simbalance.stats.rows import CellRows

# A check holds up to four times as many in memory, so more than this must be asked for.
MOST_GAMES_UNASKED = 5_000_000
_SECONDS_WORTH_A_NOTICE = 30


def record(
    experiment: Experiment, file: Path, chosen: Path | None, *, exactly: bool
) -> tuple[Outcome, Renewal]:
    """Play and write the baseline. Its `games` are the least to play, unless `exactly`."""
    cells = gate_cells(experiment)
    check_expressions(cells, experiment)
    path, renew = baseline_path(file, chosen), renew_command(file, chosen)
    old = None
    with suppress(BaselineError):
        old = read_baseline(path, renew)
    cells += cells_with_lots(cells, experiment, old)
    with open_runner(cells, experiment, stored=False) as runner:
        new, watched, rows = _play(runner, exactly)
    files = [data_files(experiment, cell) for cell in runner.cells]
    before: list[dict[str, Estimate]] = [{} for _ in watched]
    changed: list[str] = []
    renewal = Renewal.REPLACED if path.exists() else Renewal.NEW
    if old and _is_comparable(old, new):
        pairs = zip(watched, counterparts(old.cells, new.cells), strict=True)
        before = [watch.estimates(cell) if cell else {} for watch, cell in pairs]
        changed = changes(old, new.cells, files, new.gate) + seed_change(old, new)
        renewal = Renewal.UNCHANGED if _same(old, new) else Renewal.RENEWED
    if renewal is not Renewal.UNCHANGED:
        write_baseline(path, new)
    found = [
        watch.checks(cell, was, watch.estimates(cell))
        for watch, cell, was in zip(watched, new.cells, before, strict=True)
    ]
    anchor = _anchor(experiment, file, chosen, Today(new.cells, files, watched, new.cells))
    if anchor:
        for index, (watch, cell) in enumerate(zip(watched, new.cells, strict=True)):
            replayed = watch.checks(cell, watch.estimates(cell), {}).replayed(0)
            anchored = anchor.checks(index, replayed, new.z)
            found[index] = replace(found[index], checks=[*found[index].checks, *anchored])
    outcome = Outcome(
        file=str(file),
        baseline=str(path),
        seed=experiment.seed,
        rows=rows,
        cells=found,
        changes=changed,
        misfits=misfits(cells),
        baseline_games_needed=games_lacking(watched, new.cells),
        renew=renew,
        anchoring=anchor.anchoring() if anchor else None,
    )
    return outcome, renewal


def _is_comparable(old: Baseline, new: Baseline) -> bool:
    try:
        paired(old, [cell for cell in new.cells if not cell.lot_share], "", "")
    except BaselineError:
        return False
    return True


def _anchor(
    experiment: Experiment, file: Path, chosen: Path | None, today: Today
) -> Earlier | None:
    """A baseline can be recorded without its anchor, as it must be before the first release."""
    try:
        anchor = anchor_of(experiment, file, chosen)
        return Earlier.anchor(anchor, today) if anchor else None
    except (InputError, BaselineError) as error:
        notice(f"`simbalance check` will fail on the anchor. {error}")
        return None


def _play(runner: Runner, exactly: bool) -> tuple[Baseline, list[Watch], list[CellRows]]:
    experiment = runner.experiment
    watches(experiment, gate_rows(runner, [1] * len(runner.cells)))  # misspellings show now
    blocks = runner.blocks_for(experiment.games or 1)
    if not exactly:
        blocks = [max(count, FEWEST_BASELINE_BLOCKS) for count in blocks]
    runner.play([min(count, FEWEST_BLOCKS) for count in blocks])
    while True:
        _announce(runner, blocks)
        rows = gate_rows(runner, blocks)
        new, watched = _measure(experiment, runner.run, rows)
        wanted = blocks if exactly else list(map(_next_blocks, watched, new.cells))
        if wanted == blocks:
            return new, watched, rows
        blocks = wanted


def _announce(runner: Runner, blocks: Sequence[int]) -> None:
    more = [count - played for count, played in zip(blocks, runner.run.blocks, strict=True)]
    if (seconds := runner.seconds_for(more)) > _SECONDS_WORTH_A_NOTICE:
        games = sum(n * cell.block_size for n, cell in zip(blocks, runner.run.cells, strict=True))
        notice(f"The baseline needs {games:,} games or more: about {seconds / 60:.1f} minutes.")


def _next_blocks(watch: Watch, cell: StoredCell) -> int:
    needed, metric = watch.neediest(cell)
    if needed <= cell.blocks:
        return cell.blocks
    # Two significant figures, so that a small change of rules leaves the count alone.
    unit = 10 ** (len(str(needed)) - 2)
    needed = math.ceil(needed / unit) * unit
    if (games := needed * cell.block_size) > MOST_GAMES_UNASKED and needed > 2 * cell.blocks:
        raise watch.experiment.error(
            f"To decide {metric} at ±{cell.metrics[metric].tolerance:.3g} the baseline needs "
            f"about {games:,} games. Twice the tolerance needs about a quarter of that. "
            f"To play them all, add games = {games:_} at the top of the file.",
            "gate",
        )
    return int(needed)


def _measure(
    experiment: Experiment, run: Run, rows: Sequence[CellRows]
) -> tuple[Baseline, list[Watch]]:
    read = list(map(measured, rows, [watch.metrics for watch in watches(experiment, rows)]))
    undefined = [[name for name in cell.metrics if name not in cell] for cell in read]
    watched = watches(experiment, rows, undefined)
    z, cells = round(z_of(watched), 4), []
    for played, found, watch, missing in zip(run.cells, read, watched, undefined, strict=True):
        cell, columns = found.cell, digest_columns(watch.metrics.values())
        first = min(FEWEST_BLOCKS, cell.blocks)
        counts = sorted({first, max(first, cell.blocks // 10)})
        stored = StoredCell(
            **dict(setup_of(played, experiment)),
            block_size=cell.block_size,
            blocks=cell.blocks,
            digest_columns=columns,
            digests=[
                Digest(blocks=n, sha256=digest(cell.part(0, n), columns) or "") for n in counts
            ],
            undefined=missing,
            metrics={
                n: StoredEstimate.of(found.estimate(n, z), cell.blocks) for n in watch.metrics
            },
        )
        for name, tolerance in watch.tolerances(stored).items():
            stored.metrics[name].tolerance = tolerance
        cells.append(stored)
    seed, gate = experiment.seed, gate_of(watched)
    return Baseline(
        seed=seed, z=z, code_digests_by=CODE_DIGESTS_BY, gate=gate, cells=cells
    ), watched


def _same(old: Baseline, new: Baseline) -> bool:
    """Another Python gives other digests of the same code, which is no cause to touch the file."""
    if old.code_digests_by == new.code_digests_by:
        return old == new
    code = {"code_digests_by": True, "cells": {"__all__": {"code"}}}
    return old.model_dump(exclude=code) == new.model_dump(exclude=code)  # type: ignore[arg-type]
