"""Variants set against each other, and whether a change holds whoever plays."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

from simbalance.stats.differences import Difference, differences
from simbalance.stats.estimates import Measurement
from simbalance.stats.tolerances import Tolerances

Agreement = Literal["holds", "depends", "unsettled"]


@dataclass(frozen=True)
class Comparison:
    """One variant minus another, at the same player count and line-up."""

    variant: Measurement
    against: Measurement
    differences: Mapping[str, Difference]


def tables(cells: Iterable[Measurement]) -> list[list[Measurement]]:
    """The cells grouped by who sits at the table: player count and line-up."""
    groups: dict[tuple[int, str], list[Measurement]] = {}
    for measured in cells:
        groups.setdefault((measured.cell.players, measured.cell.lineup), []).append(measured)
    return list(groups.values())


def against_first(cells: Iterable[Measurement]) -> list[tuple[Measurement, Measurement]]:
    """Each variant paired with the first, at each table."""
    return [(variant, first) for first, *others in tables(cells) for variant in others]


def compare(
    pairs: Sequence[tuple[Measurement, Measurement]], tolerances: Tolerances | None = None
) -> list[Comparison]:
    """Compare each (variant, against) pair, with one correction over them all."""
    contrasts = [{variant: 1.0, against: -1.0} for variant, against in pairs]
    found = differences(contrasts, tolerances=tolerances)
    return [Comparison(*pair, each) for pair, each in zip(pairs, found, strict=True)]


def agreement(changes: Sequence[Difference]) -> Agreement:
    """Whether one change, measured at several tables, tells the same story at each.

    It depends on the table only if two of them disagree and their intervals are apart as well:
    verdicts alone can differ just because one lies near the margin.
    """
    stories = [_story(change) for change in changes]
    if len(set(stories)) == 1 and stories[0] != "undecided":
        return "holds"
    for (a, first), (b, second) in combinations(zip(changes, stories, strict=True), 2):
        apart = a.high < b.low or b.high < a.low
        if apart and first != second and not (a.capped or b.capped):
            return "depends"
    return "unsettled"


def _story(change: Difference) -> str:
    if change.verdict != "differs":
        return change.verdict
    return "rises" if change.value > 0 else "falls"
