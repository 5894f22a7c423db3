"""Differences between cells that were played on the same luck, each with a verdict."""

import math
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from simbalance.stats import intervals
from simbalance.stats.estimates import Estimate, Measurement
from simbalance.stats.intervals import Z95, Floats, Interval, bonferroni
from simbalance.stats.keys import Key, key_of
from simbalance.stats.pace import Fitted
from simbalance.stats.rows import WINDOW_GAMES
from simbalance.stats.tally import ROUNDING
from simbalance.stats.tolerances import Tolerances, default_margin, tolerance_for

ChangeVerdict = Literal["differs", "same", "undecided"]
Contrast = Mapping[Measurement, float]
"""A weight for each cell; the weights add up to 0. {b: 1, a: -1} is b minus a."""

_CONTRASTS_AT_ONCE = 16
_FLOATS_AT_ONCE = 16_000_000


class _Error(NamedTuple):
    se: float
    skew: float


@dataclass(frozen=True, kw_only=True)
class Difference:
    """How one metric changes. The interval is corrected for all that was compared with it."""

    metric: str
    value: float
    low: float
    high: float
    before: float
    after: float
    share: bool
    margin: float
    """The largest change that still counts as the same."""
    verdict: ChangeVerdict
    size: float
    """The interval's distance from 0, in margins."""
    capped: bool
    """Unfinished games hide part of this metric, so the true change may lie outside."""
    games_needed: int | None
    """If undecided, roughly the games for each cell that would settle it, where more can."""
    gain: float | None
    """How many times more games the same precision would take without shared luck."""

    @property
    def key(self) -> Key:
        return key_of(self.metric)


def comparable_metrics(
    cells: Iterable[Measurement], among: Collection[str] | None = None, *, means_only: bool = False
) -> list[str]:
    """The metrics that every cell defines, and whose differences can be bounded."""
    first, *others = cells
    statistics = (
        ("mean", "fitted") if means_only else ("mean", "sd", "quantile", "spread", "fitted")
    )
    return [
        name
        for name in first.metrics
        if (among is None or name in among)
        and first.metrics[name].statistic in statistics
        and not (means_only and (first.metrics[name].q or key_of(name).statistic == "sd"))
        and all(name in other for other in (first, *others))
        and not (_is_strategy_share(key_of(name)) and len(first.cell.labels) == 1)
    ]


def _is_strategy_share(key: Key) -> bool:
    return key.is_wins and key.group == "strategy"


def differences(
    contrasts: Sequence[Contrast],
    metrics: Sequence[str] | None = None,
    *,
    tolerances: Tolerances | None = None,
    z: float | None = None,
) -> list[dict[str, Difference]]:
    """Each contrast's difference in each metric that its cells share, or in those named.

    Without `z`, all the intervals of one call hold together with 95% confidence (Bonferroni).
    """
    names = [comparable_metrics(contrast, metrics) for contrast in contrasts]
    if z is None:
        tests = 0
        for contrast, shared in zip(contrasts, names, strict=True):
            known = next(iter(contrast)).metrics
            tests += sum(not known[name].restates for name in shared) or len(shared)
        z = bonferroni(Z95, tests)
    errors: list[dict[str, _Error]] = []
    for first in range(0, len(contrasts), _CONTRASTS_AT_ONCE):
        batch = slice(first, first + _CONTRASTS_AT_ONCE)
        errors += _paired_errors(contrasts[batch], names[batch])
    return [
        {name: _difference(contrast, name, error.get(name), z, tolerances or {}) for name in shared}
        for contrast, shared, error in zip(contrasts, names, errors, strict=True)
    ]


def _paired_errors(
    contrasts: Sequence[Contrast], names: Sequence[list[str]]
) -> list[dict[str, _Error]]:
    """The standard errors of the means and sds, from the differences within each block.

    A block that only some cells have played adds their error alone, so counts may differ.
    """
    cells = list(dict.fromkeys(measured for contrast in contrasts for measured in contrast))
    smooth = [
        [name for name in shared if all(_is_smooth(measured, name) for measured in contrast)]
        for contrast, shared in zip(contrasts, names, strict=True)
    ]
    rows = {name: row for row, name in enumerate(dict.fromkeys(n for s in smooth for n in s))}
    if not rows:
        return [{} for _ in contrasts]
    blocks = max(measured.cell.blocks for measured in cells)
    size = min(
        max(1, WINDOW_GAMES // max(measured.cell.block_size for measured in cells)),
        _FLOATS_AT_ONCE // (len(contrasts) * len(rows)),
    )
    squares, cubes = np.zeros((2, len(contrasts), len(rows)))
    for start in range(0, blocks, size):
        combined = np.zeros((len(contrasts), len(rows), min(size, blocks - start)))
        for measured in cells:
            if start < measured.cell.blocks:
                stop = min(start + size, measured.cell.blocks)
                influence = _influences(measured, rows, start, stop)
                for index, contrast in enumerate(contrasts):
                    if measured in contrast:
                        combined[index, :, : stop - start] += contrast[measured] * influence
        squares += np.einsum("cmb,cmb->cm", combined, combined)
        cubes += np.einsum("cmb,cmb,cmb->cm", combined, combined, combined)

    def error(index: int, row: int) -> _Error:
        se = math.sqrt(squares[index, row])
        return _Error(se, intervals.skewness(float(cubes[index, row]), se))

    return [
        {name: error(index, rows[name]) for name in shared} for index, shared in enumerate(smooth)
    ]


def _is_smooth(measured: Measurement, name: str) -> bool:
    return name in measured and measured.metrics[name].statistic in ("mean", "sd")


def _influences(measured: Measurement, rows: Mapping[str, int], start: int, stop: int) -> Floats:
    influence = np.zeros((len(rows), stop - start))
    names = [name for name in rows if _is_smooth(measured, name)]
    for name, values in measured.influences(names, start, stop).items():
        influence[rows[name]] = values
    return influence


def _difference(
    contrast: Contrast, name: str, error: _Error | None, z: float, tolerances: Tolerances
) -> Difference:
    # Without a paired error (quantiles, the seat spread) the cells' own intervals are combined.
    own_z = bonferroni(z, len(contrast))
    parts = [
        (weight, measured[name] if error else measured.estimate(name, own_z))
        for measured, weight in contrast.items()
    ]
    reach = sum(weight for weight, _ in parts if weight > 0)
    after = math.fsum(weight * part.value for weight, part in parts if weight > 0)
    before = -math.fsum(weight * part.value for weight, part in parts if weight < 0)
    blocks = min(part.blocks for _, part in parts)
    paired_interval = _paired_interval(parts, after - before, z, reach)
    low, high = paired_interval(error, blocks) if error else _unpaired_interval(parts)
    is_fitted = any(measured.metrics[name].statistic == "fitted" for measured in contrast)
    if is_fitted and (paired := _at_one_pace(contrast, name)):
        low, high = paired.interval(z)

    reference = next(part for weight, part in parts if weight < 0)
    margin = tolerance_for(reference, tolerances)
    if margin is None:
        margin = default_margin([part for _, part in parts])
    # A capped length may truly be any amount longer, and its sd anything at all.
    hidden = [weight for weight, part in parts if part.capped]
    if hidden and next(iter(contrast)).metrics[name].statistic == "sd":
        hidden = [-1, 1]
    lowest = -math.inf if any(weight < 0 for weight in hidden) else low
    highest = math.inf if any(weight > 0 for weight in hidden) else high
    verdict = judge(lowest, highest, margin)
    games = min(measured.cell.games for measured in contrast)
    undecided = verdict == "undecided" and not hidden and not is_fitted
    unpaired = sum((weight * part.se) ** 2 for weight, part in parts)
    distance = max(lowest, -highest, 0.0)

    def width_after(times: float) -> float:
        if error is None:
            return (high - low) / math.sqrt(times)
        smaller = _Error(error.se / math.sqrt(times), error.skew / math.sqrt(times))
        ends = paired_interval(smaller, round(blocks * times))
        return ends[1] - ends[0]

    return Difference(
        metric=name,
        value=after - before,
        low=low,
        high=high,
        before=before / reach,
        after=after / reach,
        share=all(part.share for _, part in parts),
        margin=margin,
        verdict=verdict,
        size=distance / margin if margin else (math.inf if distance else 0.0),
        capped=bool(hidden),
        games_needed=_games_needed(games, width_after, margin) if undecided else None,
        gain=unpaired / error.se**2 if error and error.se**2 else None,
    )


def _at_one_pace(contrast: Contrast, name: str) -> Fitted | None:
    """If the cells rest on the same real plays, most of the doubt about the pace cancels."""
    fit = next(iter(contrast)).cell.game.fit
    value, draws, variance = 0.0, np.zeros(1), 0.0
    for measured, weight in contrast.items():
        found = measured.fitted(name) if fit and measured.cell.game.fit == fit else None
        if found is None:
            return None
        value, draws = value + weight * found.value, draws + weight * found.draws
        variance += (weight * found.error) ** 2
    return Fitted(value, draws, math.sqrt(variance))


def _unpaired_interval(parts: list[tuple[float, Estimate]]) -> Interval:
    return (
        sum(weight * (part.low if weight > 0 else part.high) for weight, part in parts),
        sum(weight * (part.high if weight > 0 else part.low) for weight, part in parts),
    )


def _paired_interval(
    parts: list[tuple[float, Estimate]], value: float, z: float, reach: float
) -> Callable[[_Error, int], Interval]:
    """As a function of the error and the blocks, so that more games can be foreseen."""
    share = all(part.share for _, part in parts)
    usual_step = reach * max(part.step for _, part in parts)
    sd = max(part.sd for _, part in parts)

    def interval(error: _Error, blocks: int) -> Interval:
        if share:
            return intervals.share_difference_interval(value, error.se, blocks, z, reach)
        step = usual_step
        if not step and error.se * math.sqrt(blocks) <= ROUNDING * sd:
            step = reach * (sd or 1.0)  # every pair differed alike, which need not go on for ever
        return intervals.mean_interval(value, error.se, blocks, z, step, error.skew)

    return interval


def judge(low: float, high: float, margin: float) -> ChangeVerdict:
    """The same if the interval lies within the margin, even when it excludes 0."""
    if -margin <= low and high <= margin:
        return "same"
    return "differs" if low > 0 or high < 0 else "undecided"


def _games_needed(games: int, width_after: Callable[[float], float], margin: float) -> int | None:
    """An interval no wider than the margin either excludes 0 or lies within the margin."""
    if math.isinf(width_after(1)) or not margin:
        return None
    # Part of the width shrinks with the games, and part only with their root.
    few, enough = 1.0, max(1.0, (width_after(1) / margin) ** 2)
    while enough > 1.01 * few:
        times = math.sqrt(few * enough)
        few, enough = (times, enough) if width_after(times) > margin else (few, times)
    return math.ceil(games * enough)
