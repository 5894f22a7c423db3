"""Checking today's code against a baseline: first for identical games, then by statistics."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from simbalance.errors import BaselineError
from simbalance.questions.common.columns import check_expressions
from simbalance.questions.gate.baseline_file import (
    Baseline,
    StoredCell,
    baseline_path,
    renew_command,
)
from simbalance.questions.gate.cards import cells_with_lots, gate_rows, has_metric, measured
from simbalance.questions.gate.changes import data_files, seed_change
from simbalance.questions.gate.digests import digest
from simbalance.questions.gate.earlier import Earlier, Today
from simbalance.questions.gate.judging import CellChecks, Verdict, decide
from simbalance.questions.gate.outcomes import Outcome
from simbalance.questions.gate.players import gate_cells, misfits
from simbalance.questions.gate.setups import counterparts, paired, setup_of
from simbalance.questions.gate.watching import Watch, games_lacking, gate_of, watches, z_of
from simbalance.questions.gate.yardsticks import yardsticks
from simbalance.reporting.words import count
from simbalance.runs.spec.cells import Cell
from simbalance.runs.spec.experiment import Experiment
from simbalance.runs.store.manifest import record_of
from simbalance.runs.workers.runner import Runner, open_runner
from simbalance.stats.estimates import Estimate
from simbalance.stats.metrics import matching
from simbalance.stats.rows import CellRows


def check_file(
    experiment: Experiment, file: Path, chosen: Path | None, *, replay: bool, bisect: bool = False
) -> Outcome:
    """Without `replay`, the baseline's own games are not tried first."""
    renew = renew_command(file, chosen)
    cells = gate_cells(experiment)
    check_expressions(cells, experiment)
    held = yardsticks(experiment, file, chosen, bisect)
    baseline = held.baseline
    with_lots = cells_with_lots(cells, experiment, baseline)
    has_lots = any(cell.lot_share for cell in baseline.cells)
    cells = [*cells, *with_lots] if has_lots else cells
    setups = [setup_of(record_of(cell), experiment) for cell in cells]
    stored = paired(baseline, setups, held.name, renew)

    same_luck = [replace(cell, seed=baseline.seed) for cell in cells]
    with open_runner(same_luck, experiment, stored=False) as runner:
        rows = gate_rows(runner, [1] * len(cells))
        undefined = [cell.undefined for cell in stored]
        watched = watches(experiment, rows, undefined, baseline)
        if bisect and held.base and gate_of(watched) != baseline.gate:
            # Or a commit that widened its tolerances would pass for good.
            watched = watches(experiment.replace(gate=baseline.gate), rows, undefined, baseline)
        faults = [fault for faults in map(_set_aside, rows, watched, stored) for fault in faults]
        identical = _identical_games(runner, stored) if replay else {}
    if with_lots and not has_lots:
        faults.append("has no estimate of the cards' worth, which is watched now")
    for index, (watch, old, new) in enumerate(zip(watched, stored, setups, strict=True)):
        # The same games take other minutes at another pace.
        timed = any(name.startswith("minutes.") for name in watch.metrics)
        if timed and old.pace != new.pace:
            identical.pop(index, None)

    files = [data_files(experiment, cell) for cell in cells]
    today = Today(setups, files, watched, stored)
    anchor = Earlier.anchor(held.anchor, today) if held.anchor else None
    base = Earlier.base(held.base, today) if held.base and held.base.renewed else None
    z = z_of(watched, anchor.further_checks(identical) if anchor else 0)
    found = []
    for index, (watch, old) in enumerate(zip(watched, stored, strict=True)):
        checks = watch.checks(old, watch.estimates(old, round(z, 4) / baseline.z), {})
        if index in identical:
            checks = checks.replayed(identical[index])
        if anchor:
            checks = replace(checks, checks=[*checks.checks, *anchor.checks(index, checks, z)])
        found.append(checks)
    used = [baseline, *(earlier.baseline for earlier in (anchor, base) if earlier)]
    found = _play_afresh(experiment, _on_new_luck(cells, stored, used), found, z)

    since = held.base.baseline if held.base else baseline
    changed = [*today.changes_since(since), *(held.base.changes if held.base else ())]
    changed += seed_change(since, baseline)
    outcome = Outcome(
        file=str(file),
        baseline=str(baseline_path(file, chosen)),
        seed=experiment.seed,
        rows=rows,
        cells=found,
        changes=changed,
        unmatched=faults,
        misfits=misfits(cells),
        games_differ=(replay and len(identical) < len(cells)) or bool(base and base.games_differ),
        code_digests_by=since.code_digests_by,
        baseline_games_needed=games_lacking(watched, stored),
        what_if=_is_what_if(experiment),
        renew=renew,
        base=held.base,
        gate_changed=bool(held.base and (held.base.changes or since.gate != gate_of(watched))),
        moves=[base.checks(index, checks, z) for index, checks in enumerate(found)] if base else (),
        anchoring=anchor.anchoring() if anchor else None,
    )
    if outcome.verdict is not Verdict.DRIFT:
        _require_every_metric(outcome)
    return outcome


def _require_every_metric(outcome: Outcome) -> None:
    """Short of a drift, a gate with a metric that it could not check has no verdict."""
    if outcome.unmatched:
        others = f"The verdict on {count(len(outcome.findings), 'other check')}: {outcome.verdict}."
        raise BaselineError(
            f"{outcome.baseline} {outcome.unmatched[0]}. If that is intended, renew it: "
            f"`{outcome.renew}`. {others if outcome.findings else ''}".strip()
        )
    for finding in outcome.findings:
        now, played = finding.check.now, finding.cell.blocks >= finding.cell.baseline_blocks
        if played and now and not now.defined:
            raise BaselineError(
                f"{outcome.file} watches {finding.metric}, but no game gives it a value now. If "
                f"that is intended, stop watching it, and renew the baseline: `{outcome.renew}`."
            )


def _is_what_if(experiment: Experiment) -> bool:
    """Whether a flag changes what the file plays."""
    keys = {"players", "strategies", "lineups", "fixed_seats", "max_rounds", "seconds_per_turn"}
    stated: list[tuple[str, ...]] = [(key,) for key in keys & experiment.model_fields_set]
    stated += [("settings", key) for key in experiment.settings]
    stated += [("columns", key) for key in experiment.columns]
    return not all(experiment.where(*key) for key in stated)


def _set_aside(rows: CellRows, watch: Watch, stored: StoredCell) -> Iterator[str]:
    """Stop watching what cannot be compared, so that the rest can be. It says what that is."""
    for pattern in (*watch.gate, *(limit.metric for limit in watch.experiment.limits)):
        for name in matching(pattern, stored.metrics):
            if not has_metric(rows, name):
                yield f"watches {name}, which has gone from {rows.game.name}"
    for name in [name for name in watch.drifting if name not in stored.metrics]:
        del watch.drifting[name]
        yield f"has no estimate of {name}, which is watched now"


def _identical_games(runner: Runner, stored: Sequence[StoredCell]) -> dict[int, int]:
    """The games replayed of each cell whose digests all came out the same, by its index."""
    same = dict.fromkeys(range(len(stored)), 0)
    for step in range(max(len(cell.digests) for cell in stored)):
        due = {at: stored[at].digests[step] for at in same if step < len(stored[at].digests)}
        blocks = [due[index].blocks if index in due else 0 for index in range(len(stored))]
        rows = gate_rows(runner, blocks)
        for index, expected in due.items():
            same[index] = rows[index].games
            if digest(rows[index], stored[index].digest_columns) != expected.sha256:
                del same[index]
    return same


def _on_new_luck(
    cells: Sequence[Cell], stored: Sequence[StoredCell], baselines: Sequence[Baseline]
) -> list[Cell]:
    """On blocks that no baseline used: reused luck can make the two errors add up."""
    used = [counterparts(baseline.cells, stored, any_lineup=True) for baseline in baselines]
    return [
        replace(cell, first_block=max(old.blocks for old in olds if old))
        for cell, *olds in zip(cells, *used, strict=True)
    ]


def _play_afresh(
    experiment: Experiment, cells: Sequence[Cell], found: Sequence[CellChecks], z: float
) -> list[CellChecks]:
    with open_runner(cells, experiment, stored=False) as runner:

        def look(blocks: Mapping[int, int]) -> dict[int, dict[str, Estimate]]:
            rows = gate_rows(runner, [blocks.get(index, 0) for index in range(len(cells))])
            now = {}
            for index in blocks:
                read = measured(rows[index], [check.metric for check in found[index].checks])
                now[index] = {name: read.estimate(name, z) for name in read.metrics}
            return now

        return decide(found, look, experiment.budget)
