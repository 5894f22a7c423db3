"""Estimates of named metrics for one cell, each with an interval computed over blocks."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from simbalance.stats import intervals
from simbalance.stats.histogram import Histogram
from simbalance.stats.intervals import UNBOUNDED, Z95, Floats, Interval, bonferroni
from simbalance.stats.keys import Key, key_of
from simbalance.stats.metrics import Metric, Source, reported_metrics, resolve
from simbalance.stats.pace import Fitted, TableTimes
from simbalance.stats.rows import CellRows
from simbalance.stats.tally import Tally, Window, dots, read_windows, tally_windows

# With fewer blocks than this, how alike a block's values are cannot be judged: assume the worst.
FEWEST_BLOCKS_FOR_DESIGN_EFFECT = 30
_GAMES_FOR_DESIGN_EFFECT = 100_000


@dataclass(frozen=True, kw_only=True)
class Estimate:
    """One metric's value and interval. An end that the data cannot bound is infinite."""

    metric: str
    value: float
    """NaN where no game defines the metric."""
    low: float
    high: float
    se: float
    """The standard error. For quantiles and the seat spread, the half-width over z.

    For minutes that rest on real plays, just the part that more simulated games would shrink.
    """
    sd: float
    """The standard deviation of a single game or seat, in the metric's unit."""
    share: bool
    """Whether the metric is a share between 0 and 1."""
    step: float
    """How far apart the values of the data lie: 1 for counts, 0 if they are continuous."""
    blocks: int
    """The blocks that the estimate rests on."""
    capped: bool = False
    """Unfinished games enter at the cap, so this is a lower bound of the uncapped figure."""

    @property
    def key(self) -> Key:
        return key_of(self.metric)

    @property
    def defined(self) -> bool:
        return not math.isnan(self.value)

    @property
    def half_width(self) -> float:
        return (self.high - self.low) / 2


def estimate(
    cell: CellRows, metrics: Iterable[str] | None = None, *, z: float | None = None
) -> dict[str, Estimate]:
    """Estimate metrics, given by name or pattern; by default, all that a run reports.

    Without `z` the intervals are 95%, and simultaneous over the seats, over the strategies and
    over the roles. With `z`, each is at exactly that z. A metric that no game defines is left
    out, unless it was asked for by its exact name. For a range of blocks pass `cell.part(a, b)`.
    """
    names = None if metrics is None else list(metrics)
    measured = Measurement(cell, names)
    found = {name: measured.estimate(name, z) for name in measured.metrics}
    return {name: value for name, value in found.items() if value.defined or name in (names or ())}


class Measurement:
    """One cell's rows, read and boiled down, from which intervals at any z can be had."""

    def __init__(self, cell: CellRows, metrics: Iterable[str] | None = None) -> None:
        resolved = resolve(cell, reported_metrics(cell) if metrics is None else metrics)
        self._take(cell, resolved, _tally(cell, resolved.values()))

    @classmethod
    def of_tallies(
        cls,
        cell: CellRows,
        metrics: dict[str, Metric],
        tallies: dict[Source, Tally],
        influences: dict[str, Floats],
    ) -> Self:
        """For a cell that was tallied together with others."""
        measured = cls.__new__(cls)
        measured._take(cell, metrics, tallies)
        measured._influences[0, cell.blocks] = influences
        return measured

    def _take(
        self, cell: CellRows, metrics: dict[str, Metric], tallies: dict[Source, Tally]
    ) -> None:
        self.cell, self.metrics, self._tallies = cell, metrics, tallies
        self._design_effects = self._measure_design_effects()
        self._influences: dict[tuple[int, int], dict[str, Floats]] = {}
        self._table_times: dict[Source, TableTimes] = {}
        self._usual: dict[str, Estimate | None] = {}
        self._fitted: dict[str, Fitted | None] = {}

    @cached_property
    def estimates(self) -> Mapping[str, Estimate]:
        """Every metric that some game defines, with its 95% interval."""
        return {name: self[name] for name in self.metrics if name in self}

    def get(self, name: str) -> Estimate | None:
        """One of the `estimates`, without working out the others."""
        if name not in self._usual and name in self.metrics:
            found = self.estimate(name)
            self._usual[name] = found if found.defined else None
        return self._usual.get(name)

    @property
    def tallies(self) -> Iterable[Tally]:
        return self._tallies.values()

    def __getitem__(self, name: str) -> Estimate:
        if found := self.get(name):
            return found
        raise KeyError(name)

    def __contains__(self, name: str) -> bool:
        return self.get(name) is not None

    def histogram(self, name: str) -> Histogram:
        """The counts behind a quantile metric. The metric's `scale` gives them its unit."""
        histogram = self._tallies[self.metrics[name].source].histogram
        assert histogram is not None, f"{name} is not a quantile"
        return histogram

    def share_over_within(self, minutes: float) -> tuple[float, Interval]:
        """The share of games that finished within that time, without another reading."""
        metric, blocks = self.metrics["minutes.p50"], self.cell.blocks
        if metric.statistic == "fitted":
            found = self._fitted_within(metric, minutes)
            low, high = found.interval(Z95)
            return found.value, (max(low, 0.0), min(high, 1.0))
        assert metric.capped is not None
        over = 0
        for sign, source in ((1, metric.source), (-1, metric.capped)):
            histogram = self._tallies[source].histogram
            assert histogram is not None
            over += sign * histogram.count_up_to(minutes / metric.scale)
        share = over / self.cell.games
        # Each block counts as a single game, which can only widen the interval.
        error = math.sqrt(share * (1 - share) / blocks)
        return share, intervals.share_interval(share, error, blocks, Z95)

    def fitted(self, name: str) -> Fitted | None:
        """A metric of minutes that rest on real plays. Those have no least and no most."""
        if name not in self._fitted:
            metric, found = self.metrics[name], None
            times, statistic = self._times(metric.source, metric.scale), key_of(name).statistic
            if metric.limit is not None:
                found = self._fitted_within(metric, metric.limit)
            elif metric.q:
                found = times.quantile(metric.q)
            elif statistic in ("mean", "sd"):
                found = times.mean if statistic == "mean" else times.sd
            self._fitted[name] = found
        return self._fitted[name]

    def _times(self, source: Source, scale: float) -> TableTimes:
        if source not in self._table_times:
            fit, tally = self.cell.game.fit, self._tallies[source]
            assert fit is not None and tally.histogram is not None
            work, counts = scale * tally.histogram.values, tally.histogram.counts
            self._table_times[source] = TableTimes(
                fit, self.cell.players, work, counts, tally.blocks
            )
        return self._table_times[source]

    def _fitted_within(self, metric: Metric, minutes: float) -> Fitted:
        """An unfinished game is never over."""
        assert metric.capped is not None
        found = self._times(metric.source, metric.scale).within(minutes)
        if stopped := self._tallies[metric.capped].count / self._tallies[metric.source].count:
            less = self._times(metric.capped, metric.scale).within(minutes)
            draws = np.maximum(found.draws - stopped * less.draws, 0)
            return replace(found, value=float(draws.mean()), draws=draws)
        return found

    def _fitted_estimate(self, blank: Estimate, z: float) -> Estimate:
        metric, found = self.metrics[blank.metric], self.fitted(blank.metric)
        if found is None:
            return blank
        assert metric.capped is not None
        low, high = found.interval(z)
        sd = self._times(metric.source, metric.scale).sd.value
        capped = self._tallies[metric.capped].count > 0
        if metric.share:
            high, sd = min(high, 1.0), math.sqrt(max(found.value * (1 - found.value), 0))
        if capped and (metric.share or metric.q):
            # It is, if some of the games that were stopped would count as over by then.
            time = high if metric.limit is None else metric.limit
            capped = self._times(metric.capped, metric.scale).within(time).value > 0.01
        return replace(
            blank,
            value=found.value,
            low=max(low, 0.0),
            high=high,
            se=found.error,
            sd=sd,
            step=0.0,
            capped=capped,
        )

    def game_id(self, name: str) -> int:
        """The first game in which the value of a whole column's `.min` or `.max` occurred."""
        metric, cell = self.metrics[name], self.cell
        tally, table = self._tallies[metric.source], metric.source.table
        place = tally.least_at if metric.statistic == "min" else tally.most_at
        block, row = divmod(place, cell.rows_in_a_block(table))
        if cell.rowless:
            game = block * cell.block_size + row // (cell.players if table == "seats" else 1)
            return int(cell.read(table, 0, 1, ["game_id"]).item(0, 0)) + game * cell.rowless.id_step
        return int(cell.read(table, block, block + 1, ["game_id"])["game_id"][row])

    def estimate(self, name: str, z: float | None = None) -> Estimate:
        metric = self.metrics[name]
        tally = self._tallies[metric.source]
        z = bonferroni(Z95, metric.family) if z is None else z
        if not tally.count:
            return self._blank(metric)
        if metric.statistic == "fitted":
            return self._fitted_estimate(self._blank(metric), z)
        value, (low, high), se = self._statistic(metric, tally, z)
        step = float(tally.whole_numbers)
        if metric.statistic == "quantile":
            step = self.histogram(name).step_at(value) or step
        if tally.least >= 0:
            low = max(low, 0.0)
        weighted = metric.source.weights is not None
        sd = tally.mean_se * math.sqrt(self.cell.games) if weighted else math.sqrt(tally.variance)
        return Estimate(
            metric=name,
            value=value * metric.scale,
            low=low * metric.scale,
            high=high * metric.scale,
            se=se * metric.scale,
            sd=sd * metric.scale,
            share=metric.share,
            step=step * metric.scale,
            blocks=tally.blocks,
            capped=self._reaches_cap(metric, high),
        )

    def _blank(self, metric: Metric) -> Estimate:
        tally = self._tallies[metric.source]
        return Estimate(
            metric=metric.name,
            value=math.nan,
            low=-math.inf,
            high=math.inf,
            se=math.inf,
            sd=math.nan,
            share=metric.share,
            step=float(tally.whole_numbers),
            blocks=tally.blocks,
        )

    def influences(self, names: Sequence[str], start: int, stop: int) -> dict[str, Floats]:
        """For each mean or sd, how much each of those blocks adds to its error."""
        known = self._influences.setdefault((start, stop), {}) if self.cell.is_small else {}
        sources = {name: self.metrics[name].source for name in names if name not in known}
        for source, window in read_windows(self.cell, sources.values(), [(start, stop)]):
            for name in sources:
                if sources[name] == source:
                    (known[name],) = influence(self.metrics[name], window, [self._tallies[source]])
        return {name: known[name] for name in names}

    def _statistic(self, metric: Metric, tally: Tally, z: float) -> tuple[float, Interval, float]:
        """The value, its interval and its standard error, before scaling."""
        match metric.statistic:
            case "mean":
                everywhere = self._tallies[metric.unconditional] if metric.unconditional else None
                return _mean(tally, z, everywhere)
            case "sd":
                return _sd(tally, z)
            case "min":
                return tally.least, (-math.inf, tally.least), math.inf
            case "max":
                return tally.most, (tally.most, math.inf), math.inf
            case "quantile":
                value, (low, high) = self._quantile(metric, tally, z)
            case "spread":
                value, (low, high) = _spread([self._tallies[gap] for gap in metric.sources], z)
        return value, (low, high), (high - low) / (2 * z)

    def _quantile(self, metric: Metric, tally: Tally, z: float) -> tuple[float, Interval]:
        histogram = self.histogram(metric.name)
        # At worst a block's values are all alike, and the block counts as one.
        effect = self._design_effects.get(metric.name, tally.count / tally.blocks)
        ranks = intervals.quantile_ranks(histogram.total, metric.q, effect, z)
        low, high = (histogram.at_rank(rank) for rank in ranks)
        ends = low - histogram.rounding(low), high + histogram.rounding(high)
        return histogram.quantile(metric.q), ends

    def _reaches_cap(self, metric: Metric, high: float) -> bool:
        if metric.capped is None or not self._tallies[metric.capped].count:
            return False
        if metric.statistic in ("quantile", "min"):
            return high >= self._tallies[metric.capped].least
        return True

    def _measure_design_effects(self) -> dict[str, float]:
        """A second pass, for quantiles of columns that have several values to a block.

        The first games tell them well enough. Without an effect, the worst is assumed.
        """
        clustered = {
            name: metric
            for name, metric in self.metrics.items()
            if metric.statistic == "quantile"
            and FEWEST_BLOCKS_FOR_DESIGN_EFFECT
            <= (t := self._tallies[metric.source]).blocks
            < t.count
        }
        first = min(self.cell.sample().blocks, _GAMES_FOR_DESIGN_EFFECT // self.cell.block_size)
        if clustered and first < self.cell.blocks:
            sample = replace(self.cell.part(0, first), kept=self.cell.kept)
            return Measurement(sample, clustered)._design_effects
        cuts: dict[str, float] = {}
        for name, metric in clustered.items():
            histogram = self.histogram(name)
            if len(histogram.values) > 1:
                # Every value is at or below the largest, which would show no variance.
                cuts[name] = min(histogram.quantile(metric.q), float(histogram.values[-2]))
        shares = {
            name: self.histogram(name).count_up_to(cut) / self.histogram(name).total
            for name, cut in cuts.items()
        }
        squares = dict.fromkeys(cuts, 0.0)
        sources = [self.metrics[name].source for name in cuts]
        for source, window in read_windows(self.cell, sources, self.cell.windows()):
            names = [name for name in cuts if self.metrics[name].source == source]
            values = self.histogram(names[0]).rounded(window.filled.astype(np.float64))
            for name in names:
                below = window.sums((values <= cuts[name]) & window.counted)
                excess = below - shares[name] * window.counts
                squares[name] += float(dots(excess, excess))
        return {
            name: squares[name] / (self.histogram(name).total * share * (1 - share))
            for name, share in shares.items()
        }


def influence(metric: Metric, window: Window, tallies: Sequence[Tally]) -> Floats:
    """How much each block adds to the error of a mean or an sd: a row for each tally's part."""
    known = [(t.mean, t.variance, t.count) if t.count else (0, 0, math.inf) for t in tallies]
    means, variances, counts = np.array(known, np.float64).T[:, :, None]
    in_block = window.counts.reshape(len(tallies), -1)
    if metric.statistic == "mean":
        excess = window.sums(window.minus(np.zeros(len(tallies)))) - means * in_block
    else:
        excess = window.sums(window.minus(means[:, 0]) ** 2) - variances * in_block
        excess /= np.where(variances > 0, 2 * np.sqrt(variances), np.inf)
    influences: Floats = excess * (metric.scale / counts)
    return influences


def blank_tallies(metrics: Collection[Metric]) -> dict[Source, Tally]:
    sources = [source for metric in metrics for source in metric.sources]
    sources += [metric.capped for metric in metrics if metric.capped]
    sources += [metric.unconditional for metric in metrics if metric.unconditional]
    asked = {(metric.source, metric.statistic) for metric in metrics}
    asked |= {(metric.capped, metric.statistic) for metric in metrics if metric.capped}
    counted = {source for source, statistic in asked if statistic in ("quantile", "fitted")}
    return {
        source: Tally(source, histogram=source in counted, squares=(source, "sd") in asked)
        for source in dict.fromkeys(sources)
    }


def _tally(cell: CellRows, metrics: Collection[Metric]) -> dict[Source, Tally]:
    """Rows are read only for what was not kept."""
    tallies, spans = blank_tallies(metrics), list(cell.sample().windows())
    kept = {
        (span, source): cell.kept and cell.kept.find(cell, blank, span)
        for span in spans
        for source, blank in tallies.items()
    }
    lacking = [place for place, found in kept.items() if not found]
    blanks = [tallies[source] for source in dict.fromkeys(source for _, source in lacking)]
    read = tally_windows(cell, blanks, (span for span, _ in lacking))
    for (span, source), found in kept.items():
        tallies[source].merge(found or read[span][source])
    if cell.rowless:
        for tally in tallies.values():
            cell.rowless.add_to(tally, cell)
    return tallies


def _mean(tally: Tally, z: float, everywhere: Tally | None) -> tuple[float, Interval, float]:
    mean, se = tally.mean, tally.mean_se
    if tally.source.share:
        return mean, intervals.share_interval(mean, se, tally.blocks, z), se
    step = tally.step
    if everywhere:
        step = intervals.unseen_step(step, math.sqrt(everywhere.variance))
    return mean, intervals.mean_interval(mean, se, tally.blocks, z, step, tally.mean_skew), se


def _sd(tally: Tally, z: float) -> tuple[float, Interval, float]:
    """From the interval of the variance, which is the mean of the squared deviations."""
    if tally.count < 2:
        return 0.0, (0.0, math.inf), math.inf
    variance = tally.variance * tally.count / (tally.count - 1)
    sd = math.sqrt(variance)
    step = tally.step
    low, high = intervals.mean_interval(variance, tally.variance_se, tally.blocks, z, step)
    if (low, high) == UNBOUNDED or not sd:
        return sd, (0.0, math.sqrt(high)), 0.0 if tally.blocks > 1 else math.inf
    # A variance is skewed to the right, so its interval is made symmetric on the log scale.
    stretch = math.exp(min(50.0, (high - variance) / (2 * variance)))
    return sd, (sd / stretch, sd * stretch), tally.variance_se / (2 * sd)


def _spread(gaps: list[Tally], z: float) -> tuple[float, Interval]:
    """The largest gap between two seats, from simultaneous intervals for all the gaps."""
    gap_z = bonferroni(z, len(gaps))
    ends = [
        intervals.share_difference_interval(abs(gap.mean), gap.mean_se, gap.blocks, gap_z)
        for gap in gaps
    ]
    low, high = max(0.0, *(low for low, _ in ends)), max(high for _, high in ends)
    return max(abs(gap.mean) for gap in gaps), (low, high)
