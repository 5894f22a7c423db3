"""Judging the metrics that the user asked for by name. They come first in an answer."""

from collections.abc import Sequence

from simbalance.questions.topics.fairness import fairness_claims, groups_of
from simbalance.questions.topics.measure import family_of, measure_claims, ranking_claims
from simbalance.questions.topics.shift_claims import subject_claims
from simbalance.questions.topics.shifts import Shift
from simbalance.reporting.finding import Claim, Scope
from simbalance.reporting.places import Places
from simbalance.stats.estimates import Measurement
from simbalance.stats.keys import key_of
from simbalance.stats.metrics import matching

MOST_METRICS_TOLD = 3
_SPREADS = {"seat_spread": "seat", "side_spread": "side"}


def asked_metrics(cells: Sequence[Measurement], patterns: Sequence[str]) -> list[list[str]]:
    """The measured metrics that fit each pattern."""
    known = dict.fromkeys(metric for measured in cells for metric in measured.metrics)
    groups = [matching(pattern, known) for pattern in dict.fromkeys(patterns)]
    return [metrics for metrics in groups if metrics]


def asked_claims(
    cells: Sequence[Measurement], shifts: Sequence[Shift], patterns: Sequence[str]
) -> list[Claim]:
    """A contrast where there are variants; else against fair, a ranking, or a trend."""
    places = Places(Scope.of(measured.cell) for measured in cells)
    claims = []
    for metrics in asked_metrics(cells, patterns):
        candidates = {
            shift: [shift.differences[metric] for metric in metrics if metric in shift.differences]
            for shift in shifts
        }
        candidates = {shift: changes for shift, changes in candidates.items() if changes}
        if candidates:
            claims += subject_claims(shifts, candidates, places)
        claims += _against_fair(cells, metrics) or ([] if candidates else _values(cells, metrics))
    return claims


def _against_fair(cells: Sequence[Measurement], metrics: Sequence[str]) -> list[Claim]:
    """Where teams win together, asking of the seats is asking of the sides."""
    asked: dict[tuple[str, str], None] = {}
    for key in map(key_of, metrics):
        if key.condition:
            return []
        if key.name in _SPREADS:
            asked[_SPREADS[key.name], "win"] = None
        elif key.quantity == "win" or (key.quantity == "won" and key.group in ("seat", "role")):
            asked[key.group, key.quantity] = None
        else:
            return []
    only = [metric for metric in metrics if metric not in _SPREADS]
    claims = []
    for group, quantity in asked:
        if any(group in groups_of(measured.cell) for measured in cells) or group == "strategy":
            claims += fairness_claims(cells, group, quantity, only)
        else:
            claims += fairness_claims(cells, "side")
    return claims


def _values(cells: Sequence[Measurement], metrics: Sequence[str]) -> list[Claim]:
    families = [family_of(metric, cells[0].cell.game) for metric in metrics]
    one_family = all(families) and len({family[0] for family in families if family}) == 1
    if one_family and (ranking := ranking_claims(cells, metrics)):
        return ranking
    told = metrics[:MOST_METRICS_TOLD]
    return [claim for metric in told for claim in measure_claims(cells, metric)]
