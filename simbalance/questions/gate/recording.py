"""Playing a baseline: enough games for every tolerance to be decidable."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from simbalance.errors import BaselineError
from simbalance.questions.common.rows import cell_rows
from simbalance.questions.gate.baseline_file import (
    Baseline,
    Digest,
    Setup,
    StoredCell,
    StoredEstimate,
    baseline_path,
    read_baseline,
    renew_command,
    write_baseline,
)
from simbalance.questions.gate.digests import digest, digest_columns
from simbalance.questions.gate.judging import (
    FEWEST_BASELINE_BLOCKS,
    FEWEST_BLOCKS,
    CellChecks,
    baseline_blocks,
    gate_z,
)
from simbalance.questions.gate.outcomes import CellOutcome, Outcome, Renewal
from simbalance.questions.gate.setups import CODE_DIGESTS_BY, changes, paired, setup_of
from simbalance.questions.gate.watching import Watch, gate_of, tolerance_of, watches
from simbalance.runs.notices import notice
from simbalance.runs.spec.experiment import Experiment
from simbalance.runs.spec.plan import Planner
from simbalance.runs.workers.runner import Runner, open_runner
from simbalance.stats.estimates import Estimate, Measurement
from simbalance.stats.rows import CellRows

# A check holds up to four times as many in memory, so more than this must be asked for.
MOST_GAMES_UNASKED = 5_000_000
_SECONDS_WORTH_A_NOTICE = 30


@dataclass(frozen=True)
class _Measured:
    rows: CellRows
    watch: Watch
    metrics: dict[str, StoredEstimate]
    undefined: list[str]

    def estimate(self, name: str) -> Estimate:
        return self.metrics[name].restored(name, self.watch.metrics[name].share, self.rows.blocks)

    def neediest(self) -> tuple[int, str]:
        """The blocks that the tolerances need, and the metric that needs them."""
        needs = [
            (baseline_blocks(self.estimate(name), metric.statistic, margin, self.rows.blocks), name)
            for name, metric in self.watch.drifting.items()
            if (margin := self.metrics[name].tolerance)
        ]
        return max(needs, default=(FEWEST_BASELINE_BLOCKS, ""))


def record(
    experiment: Experiment, file: Path, chosen: Path | None, *, exactly: bool
) -> tuple[Outcome, Renewal]:
    """Play and write the baseline. Its `games` are the least to play, unless `exactly`."""
    with open_runner(Planner(experiment).cells(), experiment, stored=False) as runner:
        measured = _play(runner, exactly)
    setups = [setup_of(cell, experiment.seconds_per_turn) for cell in runner.run.cells]
    new = Baseline(
        seed=experiment.seed,
        z=_z([cell.watch for cell in measured]),
        code_digests_by=CODE_DIGESTS_BY,
        gate=gate_of(experiment),
        cells=[_stored(setup, cell) for setup, cell in zip(setups, measured, strict=True)],
    )
    path, renew = baseline_path(file, chosen), renew_command(file, chosen)
    before: Sequence[StoredCell | None] = [None] * len(setups)
    changed: list[str] = []
    try:
        old = read_baseline(path, renew)
        before = stored = paired(old, setups, str(path), renew)
        changed = changes(old, stored, setups, new.gate)
        changed += [f"seed from {old.seed} to {new.seed}"] * (old.seed != new.seed)
        renewal: Renewal = "unchanged" if _same(old, new) else "renewed"
    except BaselineError:
        renewal = "replaced" if path.exists() else "new"
    if renewal != "unchanged":
        write_baseline(path, new)
    short = [
        needed * cell.rows.block_size
        for cell in measured
        if (needed := cell.neediest()[0]) > cell.rows.blocks
    ]
    outcome = Outcome(
        file=str(file),
        baseline=str(path),
        seed=experiment.seed,
        cells=[_moved(was, cell) for was, cell in zip(before, measured, strict=True)],
        changes=changed,
        baseline_games_needed=max(short, default=0),
        renew=renew,
    )
    return outcome, renewal


def _play(runner: Runner, exactly: bool) -> list[_Measured]:
    experiment = runner.experiment
    watches(experiment, cell_rows(runner.play([1] * len(runner.cells))))  # misspellings show now
    blocks = runner.blocks_for(experiment.games or 1)
    if not exactly:
        blocks = [max(count, FEWEST_BASELINE_BLOCKS) for count in blocks]
    runner.play([min(count, FEWEST_BLOCKS) for count in blocks])
    while True:
        _announce(runner, blocks)
        measured = _measure(experiment, cell_rows(runner.play(blocks)))
        wanted = blocks if exactly else [_next_blocks(experiment, cell) for cell in measured]
        if wanted == blocks:
            return measured
        blocks = wanted


def _announce(runner: Runner, blocks: Sequence[int]) -> None:
    more = [count - played for count, played in zip(blocks, runner.run.blocks, strict=True)]
    if (seconds := runner.seconds_for(more)) > _SECONDS_WORTH_A_NOTICE:
        games = sum(n * cell.block_size for n, cell in zip(blocks, runner.run.cells, strict=True))
        notice(f"The baseline needs {games:,} games or more: about {seconds / 60:.1f} minutes.")


def _next_blocks(experiment: Experiment, cell: _Measured) -> int:
    needed, metric = cell.neediest()
    if needed <= cell.rows.blocks:
        return cell.rows.blocks
    # Two significant figures, so that a small change of rules leaves the count alone.
    unit = 10 ** (len(str(needed)) - 2)
    needed = math.ceil(needed / unit) * unit
    if (games := needed * cell.rows.block_size) > max(MOST_GAMES_UNASKED, 2 * cell.rows.games):
        raise experiment.error(
            f"To decide {metric} at ±{cell.metrics[metric].tolerance:.3g} the baseline needs "
            f"about {games:,} games. Twice the tolerance needs about a quarter of that. "
            f"To play them all, add games = {games:_} at the top of the file.",
            "gate",
        )
    return int(needed)


def _z(watched: Sequence[Watch]) -> float:
    return round(gate_z(sum(map(len, watched))), 4)


def _measure(experiment: Experiment, cells: Sequence[CellRows]) -> list[_Measured]:
    read = [
        Measurement(rows, watch.metrics)
        for rows, watch in zip(cells, watches(experiment, cells), strict=True)
    ]
    undefined = [[name for name in one.metrics if name not in one] for one in read]
    watched = watches(experiment, cells, undefined)
    z = _z(watched)
    found = []
    for one, watch, missing in zip(read, watched, undefined, strict=True):
        kept = {n: StoredEstimate.of(one.estimate(n, z), one.cell.blocks) for n in watch.metrics}
        found.append(cell := _Measured(one.cell, watch, kept, missing))
        for name, metric in watch.drifting.items():
            kept[name].tolerance = tolerance_of(experiment, metric, cell.estimate(name))
    return found


def _stored(setup: Setup, cell: _Measured) -> StoredCell:
    rows, columns = cell.rows, digest_columns(cell.watch.metrics.values())
    first = min(FEWEST_BLOCKS, rows.blocks)
    counts = sorted({first, max(first, rows.blocks // 10)})
    return StoredCell(
        **dict(setup),
        block_size=rows.block_size,
        blocks=rows.blocks,
        digest_columns=columns,
        digests=[Digest(blocks=n, sha256=digest(rows.part(0, n), columns) or "") for n in counts],
        undefined=cell.undefined,
        metrics=cell.metrics,
    )


def _same(old: Baseline, new: Baseline) -> bool:
    """Another Python gives other digests of the same code, which is no cause to touch the file."""
    if old.code_digests_by == new.code_digests_by:
        return old == new
    code = {"code_digests_by": True, "cells": {"__all__": {"code"}}}
    return old.model_dump(exclude=code) == new.model_dump(exclude=code)  # type: ignore[arg-type]


def _moved(was: StoredCell | None, cell: _Measured) -> CellOutcome:
    tolerances = {name: one.tolerance for name, one in cell.metrics.items() if one.tolerance}
    before = cell.watch.estimates(was) if was else {}
    checks = [
        replace(check, now=cell.estimate(check.metric))
        for check in cell.watch.checks(before, tolerances)
    ]
    rows = cell.rows
    found = CellChecks(checks=checks, baseline_blocks=rows.blocks, block_size=rows.block_size)
    return CellOutcome(rows=rows, found=found)
