"""From `[gate]` and `[[limits]]` to the metrics of each cell. Nothing is silently unwatched."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from simbalance.errors import InputError
from simbalance.questions.gate.baseline_file import Baseline, StoredCell, significant
from simbalance.questions.gate.cards import RowsWithLots, is_for, resolve
from simbalance.questions.gate.judging import (
    FEWEST_BASELINE_BLOCKS,
    CellChecks,
    Kind,
    MetricCheck,
    baseline_blocks,
    gate_z,
    widened,
)
from simbalance.runs.spec.experiment import Experiment, Limit
from simbalance.stats.estimates import Estimate
from simbalance.stats.intervals import UNBOUNDED, Interval
from simbalance.stats.metrics import Metric
from simbalance.stats.rows import CellRows
from simbalance.stats.tolerances import SHARE_MARGIN, check_tolerance, most_specific

Gate = dict[str, float | str]
_ANY_GAME: Gate = {"turns.mean": "2%", "outcome.unfinished": SHARE_MARGIN}
_BY_WIN_SHARE: Gate = {"win.*": SHARE_MARGIN} | _ANY_GAME


@dataclass
class Watch:
    """What is checked in one cell."""

    experiment: Experiment
    gate: Gate
    drifting: dict[str, Metric] = field(default_factory=dict)
    limits: list[tuple[Metric, Interval]] = field(default_factory=list)

    @property
    def metrics(self) -> dict[str, Metric]:
        return self.drifting | {metric.name: metric for metric, _ in self.limits}

    def estimates(self, stored: StoredCell, z_ratio: float | None = None) -> dict[str, Estimate]:
        """Those of these metrics that a baseline holds.

        More checks than the baseline foresaw must each be surer, which `z_ratio` allows for.
        """
        found = {
            name: stored.metrics[name].restored(name, metric.share, stored.blocks)
            for name, metric in self.metrics.items()
            if name in stored.metrics
        }
        return {name: widened(was, z_ratio) for name, was in found.items()} if z_ratio else found

    def tolerances(self, stored: StoredCell) -> dict[str, float]:
        found = self.estimates(stored)
        return {
            name: _tolerance(self.experiment, self.gate, metric, found[name])
            for name, metric in self.drifting.items()
        }

    def neediest(self, stored: StoredCell) -> tuple[int, str]:
        """The blocks that the tolerances need of a baseline, and the metric that needs them."""
        found, needs = self.estimates(stored), []
        for name, tolerance in self.tolerances(stored).items():
            statistic = self.drifting[name].statistic
            needs.append((baseline_blocks(found[name], statistic, tolerance, stored.blocks), name))
        return max(needs, default=(FEWEST_BASELINE_BLOCKS, ""))

    def checks(
        self, stored: StoredCell, before: Mapping[str, Estimate], now: Mapping[str, Estimate]
    ) -> CellChecks:
        tolerances = self.tolerances(stored)
        held: list[tuple[Metric, float | None, Interval]] = [
            *((metric, tolerances[name], UNBOUNDED) for name, metric in self.drifting.items()),
            *((metric, None, limit) for metric, limit in self.limits),
        ]
        checks = [
            MetricCheck(
                metric=metric.name,
                kind=Kind.LIMIT if tolerance is None else Kind.DRIFT,
                statistic=metric.statistic,
                share=metric.share,
                tolerance=tolerance,
                limit=limit,
                before=before.get(metric.name),
                now=now.get(metric.name),
            )
            for metric, tolerance, limit in held
        ]
        return CellChecks(
            checks=checks, baseline_blocks=stored.blocks, block_size=stored.block_size
        )

    def within(self, earlier: StoredCell) -> "Watch":
        """The metrics that an earlier baseline has too, where their tolerances mean something."""
        found, drifting = self.estimates(earlier), {}
        for name, metric in self.drifting.items():
            with suppress(KeyError, InputError):
                _tolerance(self.experiment, self.gate, metric, found[name])
                drifting[name] = metric
        return Watch(self.experiment, self.gate, drifting)


def z_of(watched: Sequence[Watch], more: int = 0) -> float:
    return gate_z(more + sum(len(watch.drifting) + len(watch.limits) for watch in watched))


def games_lacking(watched: Sequence[Watch], stored: Sequence[StoredCell]) -> int:
    """The games for a cell that the tolerances need of a baseline. 0 if it has enough."""
    needs = [(watch.neediest(cell)[0], cell) for watch, cell in zip(watched, stored, strict=True)]
    return max((need * cell.block_size for need, cell in needs if need > cell.blocks), default=0)


def gate_of(watched: Sequence[Watch]) -> Gate:
    return {pattern: size for watch in watched for pattern, size in watch.gate.items()}


def _usual_gate(cell: CellRows) -> Gate:
    """Where players win together, their split win shares would hide a change."""
    if not cell.contested:
        return {"outcome.sole": SHARE_MARGIN} | _ANY_GAME
    if not cell.sides:
        return _BY_WIN_SHARE
    wins = [side.metric for side in cell.sides]
    if cell.sides[0].group == "role":
        wins.append("won.seat.*")
    if len(cell.labels) > 1:
        wins.append("win.strategy.*")
    return dict.fromkeys(wins, SHARE_MARGIN) | _ANY_GAME


def watches(
    experiment: Experiment,
    cells: Sequence[CellRows],
    undefined: Sequence[Collection[str]] = (),
    baseline: Baseline | None = None,
) -> list[Watch]:
    """`undefined` names, for each cell, the metrics that its games give no value.

    Without a [gate] table, a `baseline` that watched win shares goes on watching them.
    """
    found = [Watch(experiment, experiment.gate or _usual_gate(cell)) for cell in cells]
    if baseline and not experiment.gate and baseline.gate != gate_of(found):
        found = [Watch(experiment, _BY_WIN_SHARE) for _ in cells]
    left_out = undefined or [()] * len(cells)
    for pattern, tolerance in gate_of(found).items():
        watching = {index: cell for index, cell in enumerate(cells) if pattern in found[index].gate}
        try:
            check_tolerance(pattern, tolerance, "", share=False)
            for index, metric in _matches(pattern, watching, left_out):
                found[index].drifting[metric.name] = metric
        except InputError as error:
            raise experiment.error(str(error), "gate", pattern) from None
    for number, limit in enumerate(experiment.limits):
        try:
            for index, metric in _matches(limit.metric, _limited(limit, cells), left_out):
                found[index].limits.append((metric, _bounds(limit, metric, cells[index])))
        except InputError as error:
            raise experiment.error(str(error), "limits", str(number)) from None
    return found


def _matches(
    pattern: str, cells: Mapping[int, CellRows], left_out: Sequence[Collection[str]]
) -> list[tuple[int, Metric]]:
    """A pattern need not fit every cell: only some have a fourth seat."""
    found: list[tuple[int, Metric]] = []
    errors = []
    for index, cell in cells.items():
        if not is_for(cell, pattern):
            continue
        try:
            found += [(index, metric) for metric in _telling(cell, resolve(cell, pattern))]
        except InputError as error:
            errors.append(error)
    if not found and not errors:
        return []  # the cards' worth, which the baseline has no games for
    if not found:
        raise errors[0]
    bounded = [pair for pair in found if pair[1].statistic not in ("min", "max")]
    if not bounded:
        column = found[0][1].name.partition(".")[0]
        raise InputError(
            f"{found[0][1].name} is an extreme, which moves with the number of games. "
            f"Watch a percentile, such as {column}.p01 or {column}.p99."
        )
    defined = [(index, metric) for index, metric in bounded if metric.name not in left_out[index]]
    if not defined:
        raise InputError(f'No game gives a value for "{pattern}". Watch another metric.')
    return defined


def _telling(cell: CellRows, metrics: Mapping[str, Metric]) -> Iterator[Metric]:
    """A strategy in every seat wins its share by definition, so `win.*` passes over it."""
    alone = f"win.strategy.{cell.labels[0]}" if len(cell.labels) == 1 < len(metrics) else None
    return (metric for name, metric in metrics.items() if name != alone)


def _limited(limit: Limit, cells: Sequence[CellRows]) -> dict[int, CellRows]:
    chosen = dict(enumerate(cells))
    for key in ("variant", "players", "lineup"):
        if (wanted := getattr(limit, key)) is not None:
            present = dict.fromkeys(str(getattr(cell, key)) for cell in chosen.values())
            chosen = {i: cell for i, cell in chosen.items() if getattr(cell, key) == wanted}
            if not chosen:
                raise InputError(
                    f"This limit is for {key} = {wanted}, which is not played. "
                    f"Choose from: {', '.join(present)}."
                )
    return chosen


def _bounds(limit: Limit, metric: Metric, cell: CellRows) -> Interval:
    low = -math.inf if limit.min is None else limit.min
    high = math.inf if limit.max is None else limit.max
    if limit.min is None and limit.max is None:
        raise InputError(f'The limit on "{limit.metric}" needs a min, a max or both.')
    if low > high:
        raise InputError(f'The limit on "{limit.metric}" has its min above its max. Swap them.')
    if isinstance(cell, RowsWithLots):
        if not all(end is None or -1 < end < 1 for end in (limit.min, limit.max)):
            raise InputError(f"{metric.name} lies between -1 and 1. For 5 points, write 0.05.")
        return low, high
    if metric.share and not all(end is None or 0 <= end <= 1 for end in (limit.min, limit.max)):
        raise InputError(f"{metric.name} is a share between 0 and 1. For 30%, write 0.30.")
    if metric.share and (high == 0 or low == 1):
        raise InputError(
            f"No number of games can show that {metric.name} is exactly {int(low == 1)}. "
            f"Leave some room, as in {'min = 0.999' if low == 1 else 'max = 0.001'}."
        )
    return low, high


def _tolerance(experiment: Experiment, gate: Gate, metric: Metric, baseline: Estimate) -> float:
    """In the metric's own unit. One that no number of games could decide is refused."""
    name = metric.name
    pattern = most_specific(name, gate)
    assert pattern is not None, "only a pattern makes a metric watched"
    try:
        amount, relative = check_tolerance(pattern, gate[pattern], name, metric.share)
        tolerance = amount * abs(baseline.value) if relative else amount
        if relative and baseline.low <= 0 <= baseline.high:
            raise InputError(
                f'{name} may be 0, so "{gate[pattern]}" of it is no tolerance. Give an amount.'
            )
        if metric.share and tolerance >= 1:
            raise InputError(
                f"{name} is a share, so it cannot move by {tolerance:g}. One point is 0.01."
            )
        if metric.statistic == "quantile" and tolerance < 2 * baseline.step * (1 - 1e-9):
            raise InputError(
                f"{name} moves in steps of {baseline.step:.3g}, so ±{tolerance:.3g} could never "
                f"pass. Allow two steps or more, or watch {name.partition('.')[0]}.mean."
            )
    except InputError as error:
        raise experiment.error(str(error), "gate", pattern) from None
    return significant(tolerance, 12)
