"""Checking today's code against a baseline: first for identical games, then by statistics."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from simbalance.errors import BaselineError
from simbalance.questions.common.rows import cell_rows
from simbalance.questions.gate.baseline_file import (
    Baseline,
    StoredCell,
    baseline_path,
    read_baseline,
    renew_command,
)
from simbalance.questions.gate.digests import digest
from simbalance.questions.gate.judging import CellChecks, baseline_blocks, decide, gate_z, widened
from simbalance.questions.gate.outcomes import CellOutcome, Outcome
from simbalance.questions.gate.setups import CODE_DIGESTS_BY, changes, paired, setup_of
from simbalance.questions.gate.watching import Watch, gate_of, tolerance_of, watches
from simbalance.runs.spec.cells import Cell
from simbalance.runs.spec.experiment import Experiment
from simbalance.runs.spec.plan import Planner
from simbalance.runs.store.manifest import record_of
from simbalance.runs.workers.runner import Runner, open_runner
from simbalance.stats.estimates import Estimate, estimate
from simbalance.stats.metrics import matching, parse
from simbalance.stats.rows import CellRows


def check_file(experiment: Experiment, file: Path, chosen: Path | None, *, replay: bool) -> Outcome:
    """Without `replay`, the baseline's own games are not tried first."""
    path, renew = baseline_path(file, chosen), renew_command(file, chosen)
    cells = Planner(experiment).cells()
    baseline = read_baseline(path, renew)
    setups = [setup_of(record_of(cell), experiment.seconds_per_turn) for cell in cells]
    stored = paired(baseline, setups, str(path), renew)

    same_luck = [replace(cell, seed=baseline.seed) for cell in cells]
    with open_runner(same_luck, experiment, stored=False) as runner:
        rows = cell_rows(runner.play([1] * len(cells)))
        watched = watches(experiment, rows, [cell.undefined for cell in stored])
        for each in zip(rows, watched, stored, strict=True):
            if fault := _unmatched(experiment, *each):
                raise BaselineError(f"{path} {fault}. If that is intended, renew it: `{renew}`.")
        z = gate_z(sum(map(len, watched)))
        found = [
            _checks(experiment, baseline, z, *each)
            for each in zip(rows, watched, stored, strict=True)
        ]
        same = _identical_games(runner, stored) if replay else [0] * len(cells)
    for index, (old, new) in enumerate(zip(stored, setups, strict=True)):
        # The same games take other minutes at another pace.
        timed = any(name.startswith("minutes.") for name in watched[index].metrics)
        if timed and old.seconds_per_turn != new.seconds_per_turn:
            same[index] = 0
        if same[index]:
            checks = [replace(c, now=c.before, identical=True) for c in found[index].checks]
            found[index] = replace(found[index], checks=checks)

    changed = changes(baseline, stored, setups, gate_of(experiment))
    outcome = Outcome(
        file=str(file),
        baseline=str(path),
        seed=experiment.seed,
        cells=[
            CellOutcome(rows=cell, found=checks, identical_games=games)
            for cell, checks, games in zip(
                rows, _play_afresh(experiment, cells, found, z), same, strict=True
            )
        ],
        changes=changed,
        notes=_notes(baseline, changed) if replay and not all(same) else [],
        baseline_games_needed=_games_lacking(watched, stored, found),
        what_if=_is_what_if(experiment),
        renew=renew,
    )
    for cell, check in outcome.checks if outcome.verdict != "drift" else ():
        if cell.found.blocks >= cell.found.baseline_blocks and check.now and not check.now.defined:
            raise BaselineError(
                f"{file} watches {check.metric}, but no game gives it a value now. "
                f"If that is intended, stop watching it, and renew the baseline: `{renew}`."
            )
    return outcome


def _is_what_if(experiment: Experiment) -> bool:
    """Whether a flag changes what the file plays."""
    keys = {"players", "strategies", "lineups", "fixed_seats", "max_rounds", "seconds_per_turn"}
    stated: list[tuple[str, ...]] = [(key,) for key in keys & experiment.model_fields_set]
    stated += [("settings", key) for key in experiment.settings]
    return not all(experiment.where(*key) for key in stated)


def _unmatched(experiment: Experiment, rows: CellRows, watch: Watch, stored: StoredCell) -> str:
    patterns = [*gate_of(experiment), *(limit.metric for limit in experiment.limits)]
    for name in (name for pattern in patterns for name in matching(pattern, stored.metrics)):
        if parse(rows, name) is None:
            return f"watches {name}, which has gone from {rows.game.name}"
    for name in watch.drifting:
        if name not in stored.metrics:
            return f"has no estimate of {name}, which is watched now"
    return ""


def _checks(
    experiment: Experiment,
    baseline: Baseline,
    z: float,
    rows: CellRows,
    watch: Watch,
    stored: StoredCell,
) -> CellChecks:
    before = watch.estimates(stored)
    tolerances = {
        name: tolerance_of(experiment, metric, before[name])
        for name, metric in watch.drifting.items()
    }
    # Limits that were added since make more checks, and each must then be surer.
    before = {name: widened(one, round(z, 4) / baseline.z) for name, one in before.items()}
    return CellChecks(
        checks=watch.checks(before, tolerances),
        baseline_blocks=stored.blocks,
        block_size=rows.block_size,
    )


def _identical_games(runner: Runner, stored: Sequence[StoredCell]) -> list[int]:
    """For each cell, the games that were replayed to the same digests; 0 if any differed."""
    left = {index: list(cell.digests) for index, cell in enumerate(stored)}
    same = [0] * len(stored)
    while left:
        due = {index: digests.pop(0) for index, digests in left.items()}
        blocks = [due[index].blocks if index in due else 0 for index in range(len(stored))]
        rows = cell_rows(runner.play(blocks))
        for index, expected in due.items():
            equal = digest(rows[index], stored[index].digest_columns) == expected.sha256
            same[index] = rows[index].games if equal else 0
        left = {index: digests for index, digests in left.items() if digests and same[index]}
    return same


def _play_afresh(
    experiment: Experiment, cells: Sequence[Cell], found: Sequence[CellChecks], z: float
) -> list[CellChecks]:
    """On blocks that the baseline never used: reused luck can make the two errors add up."""
    fresh = [
        replace(cell, first_block=checks.baseline_blocks)
        for cell, checks in zip(cells, found, strict=True)
    ]
    with open_runner(fresh, experiment, stored=False) as runner:

        def look(blocks: Mapping[int, int]) -> dict[int, dict[str, Estimate]]:
            rows = cell_rows(runner.play([blocks.get(index, 0) for index in range(len(cells))]))
            return {
                index: estimate(rows[index], [check.metric for check in found[index].checks], z=z)
                for index in blocks
            }

        return decide(found, look, experiment.budget)


def _notes(baseline: Baseline, changed: Sequence[str]) -> list[str]:
    """On games that differ from the baseline's."""
    if baseline.code_digests_by == CODE_DIGESTS_BY:
        unseen = (
            "The games differ from the baseline's, but no setting or code does: look for a "
            "library that changed, or a file that is read during play."
        )
        return [] if changed else [unseen]
    return [
        f"The code may have changed too: the baseline was made with {baseline.code_digests_by}, "
        f"whose digests of code cannot be compared with those of {CODE_DIGESTS_BY}."
    ]


def _games_lacking(
    watched: Sequence[Watch], stored: Sequence[StoredCell], found: Sequence[CellChecks]
) -> int:
    """The games for a cell that today's tolerances need of the baseline, if it has fewer."""
    most = 0
    for watch, old, cell in zip(watched, stored, found, strict=True):
        before = watch.estimates(old)
        for one in cell.checks:
            if one.tolerance:
                need = baseline_blocks(before[one.metric], one.statistic, one.tolerance, old.blocks)
                most = max(most, need * old.block_size * (need > old.blocks))
    return most
