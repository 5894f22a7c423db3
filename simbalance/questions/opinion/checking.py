"""A finding, asked again of the games of another kind of player."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from simbalance.questions.topics import lead
from simbalance.questions.topics.fairness import SLIGHT, shares
from simbalance.questions.topics.shifts import Shift, change_findings
from simbalance.reporting.finding import Finding, Holds, Position, Scope, Topic
from simbalance.reporting.reducers import against, holds_across
from simbalance.stats.estimates import Estimate, Measurement
from simbalance.stats.intervals import Z95
from simbalance.stats.keys import key_of

# A plain value is much the same if it is within so many points, or this part of itself.
NEAR_SHARE, NEAR_PART = 0.05, 0.1
# Fewer games are played, so "no effect" is borne out by an interval within this many margins.
LOOSER = 3


@dataclass(frozen=True)
class Opinion:
    """The run's set-ups, as one kind of player plays them."""

    kind: str
    cells: Sequence[Measurement]
    shifts: Sequence[Shift]

    def at(self, scope: Scope) -> Measurement | None:
        for measured in self.cells:
            if (measured.cell.variant, measured.cell.players) == (scope.variant, scope.players):
                return measured
        return None


@dataclass(frozen=True)
class Echo:
    """What one kind of player makes of one finding."""

    kind: str
    own: Finding
    other: Finding
    holds: Holds
    """`EVERYONE` if it agrees."""


def echo(finding: Finding, own: Sequence[Measurement], opinion: Opinion) -> Echo | None:
    """None if those players' games have no such figure."""
    if finding.metric is None or finding.effect is None:
        return None
    if finding.topic == Topic.CHANGE or (finding.topic == Topic.GOAL and finding.position.is_off):
        other = _change(finding, opinion)
    elif (measured := opinion.at(finding.scope)) is None:
        return None
    elif finding.topic == Topic.GOAL:
        return _goal(finding, measured, opinion.kind)
    elif finding.reference is None:
        return _value(finding, own, measured, opinion.kind)
    elif finding.metric == lead.METRIC:
        other = _settled(lead.lead(measured), 2 * lead.NOTABLE)
    else:
        other = _share(finding, measured)
    return Echo(opinion.kind, finding, other, holds_across([finding, other])) if other else None


def _change(finding: Finding, opinion: Opinion) -> Finding | None:
    assert finding.metric
    for shift in opinion.shifts:
        same = (shift.name, shift.scope.players) == (finding.subject, finding.scope.players)
        if same and (change := shift.differences.get(finding.metric)):
            other = change_findings([shift], finding.metric)[shift]
            if finding.topic == Topic.GOAL:  # any gain counts towards a goal, however small
                return replace(other, position=against(change, 0.0, 0.0))
            return _settled(other, LOOSER * change.margin)
    return None


def _goal(finding: Finding, measured: Measurement, kind: str) -> Echo | None:
    """Of a goal that is met. That a search missed one says nothing of what others could reach."""
    if not (finding.bounds and finding.effect and finding.metric and finding.metric in measured):
        return None
    (least, most), own, other = finding.bounds, finding.effect, measured[finding.metric]
    if own.low < least or own.high > most:
        return None
    holds = Holds.UNCHECKED
    if other.high < least or other.low > most:
        holds = Holds.DEPENDS
    elif least <= other.low and other.high <= most and not other.capped:
        holds = Holds.EVERYONE
    return Echo(kind, finding, replace(finding, effect=other, reference=None), holds)


def _share(finding: Finding, measured: Measurement) -> Finding | None:
    key = key_of(str(finding.metric))
    if finding.topic != Topic.FAIRNESS or not key.group:
        return None
    is_side = any(side.metric == finding.metric for side in measured.cell.sides)
    members = shares(measured, "side") if is_side else shares(measured, key.group, key.quantity)
    return _settled(next((m for m in members if m.metric == finding.metric), None), SLIGHT)


def _settled(other: Finding | None, reach: float) -> Finding | None:
    """An open finding counts as level if its whole interval is near its reference."""
    if other and other.position == Position.OPEN and max(map(abs, other.deviation)) <= reach:
        return replace(other, position=Position.LEVEL)
    return other


def _value(
    finding: Finding, own: Sequence[Measurement], measured: Measurement, kind: str
) -> Echo | None:
    """A figure that is judged against nothing holds if other players give much the same."""
    metric = str(finding.metric)
    ours = next((m for m in own if Scope.of(m.cell) == finding.scope), None)
    is_fitted = measured.cell.game.fit is not None and key_of(metric).quantity == "minutes"
    is_refitted = is_fitted and metric in measured
    is_length = finding.topic == Topic.LENGTH and key_of(metric).statistic in ("p50", "p95", "p99")
    if is_length and not is_refitted:
        metric = f"turns.{key_of(metric).statistic}"  # the pace is the same for all
    if ours is None or metric not in ours or metric not in measured:
        return None
    first, second = ours[metric], measured[metric]
    if is_refitted:
        first, second = _by_luck_alone(first), _by_luck_alone(second)
    near, gap = _near(first), abs(second.value - first.value)
    holds = Holds.UNCHECKED
    if gap > near and (second.low > first.high or second.high < first.low):
        # Other players' turns are no reason to doubt minutes that people were timed at.
        holds = Holds.UNCHECKED if is_fitted and not is_refitted else Holds.DEPENDS
    elif gap <= near and max(first.value - second.low, second.high - first.value) <= 2 * near:
        holds = Holds.EVERYONE
    told = replace(finding, metric=metric, effect=ours[metric])
    return Echo(kind, told, replace(told, effect=measured[metric]), holds)


def _by_luck_alone(estimate: Estimate) -> Estimate:
    """Without the doubt about the pace, which is shared by all that rests on the same plays."""
    reach = Z95 * estimate.se
    return replace(estimate, low=estimate.value - reach, high=estimate.value + reach)


def _near(estimate: Estimate) -> float:
    if estimate.share:
        # A rare thing is not much the same if it becomes several times as common.
        return min(NEAR_SHARE, max(0.01, min(estimate.value, 1 - estimate.value)))
    step = 0.0 if estimate.key.statistic == "mean" else estimate.step
    return max(NEAR_PART * abs(estimate.value), NEAR_PART * estimate.sd, step)
