"""The drift gate's decision: when a metric is shown inside its tolerance, or outside it.

Nothing here plays a game: `decide` asks for estimates. `docs/drift-gate.md` has the error rates.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

from simbalance.stats.estimates import Estimate
from simbalance.stats.intervals import UNBOUNDED, Z95, Interval, bonferroni
from simbalance.stats.metrics import Statistic
from simbalance.stats.tally import ROUNDING

LOOKS = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 1)
"""The parts of the budget after which a verdict may be given."""
BUDGET_IN_BASELINES = 4
FEWEST_BASELINE_BLOCKS = 10_000
# So far out in the tails, intervals from fewer blocks than this cannot be trusted.
FEWEST_BLOCKS = 100
# The errors of these are not bell-shaped, so they cannot be added in squares.
_LUMPY: tuple[Statistic, ...] = ("quantile", "spread")
# Ends are included, whatever a subtraction did to their last bits.
_SLACK = 1e-9
# An estimate that calls for more than this many times the games may well lie on the edge itself.
_MOST_GROWTH = 50


class Verdict(StrEnum):
    """The gravest first. Only a whole file can be an error."""

    ERROR = "error"
    DRIFT = "drift"
    INCONCLUSIVE = "inconclusive"
    PASS = "pass"

    @property
    def rank(self) -> int:
        return list(Verdict).index(self)


class Kind(StrEnum):
    """What a check holds a metric to."""

    DRIFT = "drift"
    LIMIT = "limit"
    ANCHOR = "anchor"
    BRANCH = "branch"  # the base of a branch that renewed its baseline: shown, but not judged


def gravest(verdicts: Iterable[Verdict]) -> Verdict:
    return min(verdicts, key=lambda verdict: verdict.rank, default=Verdict.PASS)


def gate_z(checks: int) -> float:
    """The z at which the intervals of all checks, at all looks, hold together 95% of the time."""
    return bonferroni(Z95, len(LOOKS) * checks)


def widened(stored: Estimate, ratio: float) -> Estimate:
    """A stored interval at a z that is `ratio` times its own. At worst, width goes with z²."""
    factor = max(1.0, ratio) ** 2
    below, above = stored.value - stored.low, stored.high - stored.value
    return replace(stored, low=stored.value - factor * below, high=stored.value + factor * above)


def baseline_blocks(stored: Estimate, statistic: Statistic, tolerance: float, played: int) -> int:
    """The blocks that a baseline needs, judged from an estimate on `played` of them.

    Every later check inherits the baseline's error, so that must be a tenth of the tolerance.
    """
    if statistic in _LUMPY:
        excess = (stored.high - stored.low) / (tolerance / 2) - _SLACK
        # Such an interval shrinks by jumps, so its width says little about how many it will take.
        growth = min(excess**2, 4.0)
    else:
        # An event that moves the mean by the tolerance must come up in about 100 blocks.
        step = 1.0 if stored.share else stored.step
        events = max(100 * step / tolerance, 10 * FEWEST_BLOCKS)
        growth = max(
            (10 * stored.se / tolerance) ** 2 if stored.blocks > 1 else 0, events / stored.blocks
        )
    return max(FEWEST_BASELINE_BLOCKS, math.ceil(played * growth - _SLACK))


def difference_interval(before: Estimate, now: Estimate, *, add_ends: bool) -> Interval:
    """Newcombe's (1998) rule for independent samples, or the ends' sums, which hold for any."""
    combine = (lambda a, b: a + b) if add_ends else math.hypot
    difference = now.value - before.value
    return (
        difference - combine(now.value - now.low, before.high - before.value),
        difference + combine(now.high - now.value, before.value - before.low),
    )


def _is_exact(stored: Estimate) -> bool:
    """Early baselines took a constant fraction as exact. So does a check, while it is constant."""
    return (
        not stored.share and not stored.step and stored.half_width <= ROUNDING * abs(stored.value)
    )


@dataclass(frozen=True, kw_only=True)
class MetricCheck:
    """One metric of one cell, held to a tolerance about the baseline or to a fixed limit."""

    metric: str
    kind: Kind = Kind.DRIFT
    statistic: Statistic = "mean"
    share: bool
    tolerance: float | None = None
    limit: Interval = UNBOUNDED
    """It applies where there is no tolerance."""
    before: Estimate | None
    """A limit needs no baseline."""
    now: Estimate | None = None
    identical: bool = False
    """The games are the baseline's own, so `now` is `before`."""
    recorded: bool = False
    """`now` comes from a later baseline, which may share its luck with `before`."""

    @property
    def allowed(self) -> Interval:
        return self.limit if self.tolerance is None else (-self.tolerance, self.tolerance)

    @property
    def value(self) -> float:
        """What must lie in the allowed range: the difference, or for a limit the metric itself."""
        now = self.now.value if self.now else math.nan
        return now - self.before.value if self.before and self.tolerance is not None else now

    @cached_property
    def interval(self) -> Interval:
        before, now = self.before, self.now
        if self.identical and self.tolerance is not None:
            return 0.0, 0.0
        if now is None or now.blocks < FEWEST_BLOCKS:
            return UNBOUNDED
        if before and _is_exact(before) and now.se <= ROUNDING * abs(now.value):
            now = replace(now, low=now.value, high=now.value)
        if self.tolerance is None or before is None:
            # Unfinished games would have gone on, so a length may truly be any amount greater.
            return now.low, math.inf if now.capped else now.high
        return difference_interval(before, now, add_ends=self.recorded or self.statistic in _LUMPY)

    @cached_property
    def verdict(self) -> Verdict:
        (low, high), (least, most) = self.interval, self.allowed
        least, most = least - _SLACK * abs(least), most + _SLACK * abs(most)
        if least <= low and high <= most:
            return Verdict.PASS
        return Verdict.DRIFT if low > most or high < least else Verdict.INCONCLUSIVE

    @property
    def moved(self) -> bool:
        """Whether the difference is more than luck could make."""
        return not self.interval[0] <= 0 <= self.interval[1]

    def since(self, before: Estimate, tolerance: float, kind: Kind, same: bool) -> "MetricCheck":
        """This check, held to an earlier baseline. `same` is whether that has this one's games."""
        return replace(
            self,
            kind=kind,
            before=before,
            tolerance=tolerance,
            identical=self.identical and same,
            recorded=self.identical and not same,
        )

    @property
    def hidden_by_cap(self) -> bool:
        """Whether unfinished games keep a limit from ever being shown to hold."""
        capped = self.now is not None and self.now.capped
        return capped and self.tolerance is None and self.value <= self.limit[1] < math.inf

    def growth_needed(self) -> float | None:
        """How many times the games would settle it, if the estimate stays. None if none would."""
        if self.now is None or self.hidden_by_cap or not self.now.half_width < math.inf:
            return None
        room = min(abs(edge - self.value) for edge in self.allowed)
        inherited = self.before.half_width if self.before and self.tolerance is not None else 0.0
        if room <= 1.05 * inherited:
            return None
        left = room - inherited if self.statistic in _LUMPY else math.sqrt(room**2 - inherited**2)
        # The estimate will move too: twice the bare need gives it a fair chance.
        growth = 2 * max(1.0, (self.now.half_width / left) ** 2)
        return growth if growth <= _MOST_GROWTH else None


@dataclass(frozen=True, kw_only=True)
class CellChecks:
    """A cell's checks, and the fresh blocks that they rest on."""

    checks: Sequence[MetricCheck]
    baseline_blocks: int
    block_size: int = 1
    blocks: int = 0
    identical_games: int = 0
    """How many were replayed and found the same; 0 if any differed."""

    @property
    def verdict(self) -> Verdict:
        return gravest(check.verdict for check in self.checks)

    @property
    def games(self) -> int:
        return self.blocks * self.block_size

    @property
    def baseline_games(self) -> int:
        return self.baseline_blocks * self.block_size

    def replayed(self, games: int) -> "CellChecks":
        """After so many of the baseline's own games came out the same."""
        checks = [replace(check, now=check.before, identical=True) for check in self.checks]
        return replace(self, checks=checks, identical_games=games)

    def seen(self, blocks: int, estimates: Mapping[str, Estimate]) -> "CellChecks":
        """After a look. What identical games have settled stays settled."""
        checks = [
            check
            if (check.identical or check.recorded) and check.verdict is Verdict.PASS
            else replace(check, now=estimates[check.metric], identical=False, recorded=False)
            for check in self.checks
        ]
        return replace(self, checks=checks, blocks=blocks)

    def games_needed(self, check: MetricCheck) -> int | None:
        """Roughly the games of this cell that would settle an inconclusive check, if any would."""
        if check.verdict is not Verdict.INCONCLUSIVE or check.hidden_by_cap:
            return None
        usual = BUDGET_IN_BASELINES * self.baseline_games
        if self.games < usual:  # the estimate is still too rough to plan by
            return usual
        growth = check.growth_needed()
        return None if growth is None else math.ceil(self.games * growth)


Look = Callable[[Mapping[int, int]], Mapping[int, Mapping[str, Estimate]]]
"""Given the blocks to have of some cells, by index: their estimates, at `gate_z`."""


def decide(cells: Sequence[CellChecks], look: Look, budget: int | None = None) -> list[CellChecks]:
    """Look until one check shows drift, all pass, or `budget` games in all have been played.

    The cells that are not settled yet share the budget as they shared the baseline.
    """
    cells = list(cells)
    sharing = sum(cell.baseline_games for cell in cells if cell.verdict is not Verdict.PASS)
    in_baselines = budget / sharing if budget and sharing else BUDGET_IN_BASELINES
    for part in LOOKS:
        if any(cell.verdict is Verdict.DRIFT for cell in cells):
            break
        wanted = {
            index: blocks
            for index, cell in enumerate(cells)
            if cell.verdict is not Verdict.PASS
            and (blocks := int(part * in_baselines * cell.baseline_blocks + 1e-6)) > cell.blocks
        }
        for index, estimates in look(wanted).items() if wanted else ():
            cells[index] = cells[index].seen(wanted[index], estimates)
    return cells


def budget_needed(cells: Sequence[CellChecks]) -> int | None:
    """The budget that gives each inconclusive check its games. None if one cannot be settled."""
    most = 0.0
    for cell in cells:
        for check in cell.checks:
            if check.verdict is Verdict.INCONCLUSIVE:
                if (games := cell.games_needed(check)) is None:
                    return None
                most = max(most, games / cell.baseline_games)
    sharing = [cell for cell in cells if cell.blocks or cell.verdict is not Verdict.PASS]
    return math.ceil(most * sum(cell.baseline_games for cell in sharing))
