"""The few ways in which estimates become findings: against a reference, as a trend, everywhere."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from enum import StrEnum
from itertools import combinations, pairwise

from simbalance.reporting.finding import Finding, Holds, Position
from simbalance.reporting.words import Ranged


class Trend(StrEnum):
    RISES = "rises"
    FALLS = "falls"
    DIFFERS = "differs"
    """The values differ, but in no one direction."""
    SAME = "same"
    UNDECIDED = "undecided"


def against(effect: Ranged, reference: float, margin: float) -> Position:
    """Above or below only if the interval says so, and the distance is enough to matter."""
    if effect.low > reference and effect.value > reference + margin:
        return Position.ABOVE
    if effect.high < reference and effect.value < reference - margin:
        return Position.BELOW
    if abs(effect.value - reference) <= margin and effect.high - effect.low <= 2 * margin:
        return Position.LEVEL
    return Position.OPEN


def exceeds(first: Ranged, second: Ranged, margin: float = 0.0) -> bool:
    return first.low > second.high and first.value - second.value > margin


def trend(points: Sequence[Ranged], margin: float) -> Trend:
    """Of values in the order of whatever was varied. No step may be shown to go the other way."""
    for sign, direction in ((1, Trend.RISES), (-1, Trend.FALLS)):
        rising = points[::sign]
        steady = not any(exceeds(before, after) for before, after in pairwise(rising))
        if steady and exceeds(rising[-1], rising[0], margin):
            return direction
    return contrast(points, margin)


def contrast(points: Sequence[Ranged], margin: float) -> Trend:
    """Of values in no order."""
    least, *_, most = sorted(points, key=lambda point: point.value)
    if exceeds(most, least, margin):
        return Trend.DIFFERS
    if all(against(point, least.value, margin) == Position.LEVEL for point in points):
        return Trend.SAME
    return Trend.UNDECIDED


def holds_across(findings: Sequence[Finding]) -> Holds:
    """Whether one quantity, measured with several line-ups, tells the same story with each.

    It depends on who plays only if two stories differ and their intervals are apart as well: the
    stories alone can differ just because one value lies near the margin.
    """
    decided = [finding for finding in findings if finding.position != Position.OPEN]
    if len(decided) == len(findings) > 1 and len({finding.position for finding in decided}) == 1:
        return Holds.EVERYONE
    for first, second in combinations(findings, 2):
        (low, high), (other_low, other_high) = first.deviation, second.deviation
        differ = first.position != second.position
        telling = first.position.is_off or second.position.is_off
        if differ and telling and (high < other_low or other_high < low):
            return Holds.DEPENDS
    return Holds.UNCHECKED


def with_holds(findings: Sequence[Finding]) -> list[Finding]:
    """Each finding checked against those on the same metric that differ only in the line-up."""

    def key(finding: Finding) -> object:
        return finding.metric, finding.scope.variant, finding.scope.players

    groups: dict[object, list[Finding]] = defaultdict(list)
    for finding in findings:
        groups[key(finding)].append(finding)
    return [replace(finding, holds=holds_across(groups[key(finding)])) for finding in findings]


def holds_for_all(parts: Iterable[Holds]) -> Holds:
    """Of a finding that rests on all of these."""
    found = set(parts)
    if Holds.DEPENDS in found:
        return Holds.DEPENDS
    return Holds.EVERYONE if found == {Holds.EVERYONE} else Holds.UNCHECKED
