"""Figures of a comparison: the changes that matter, and then the variants side by side."""

from collections.abc import Sequence

from simbalance.questions.topics.change_figures import (
    change_figure,
    metric_change,
    moved_metrics,
    retitled,
)
from simbalance.questions.topics.figures import run_figures
from simbalance.questions.topics.plotting import by_setup
from simbalance.questions.topics.shifts import Shift
from simbalance.reporting.document import Figure
from simbalance.reporting.finding import Topic
from simbalance.reporting.labels import is_points, source_name
from simbalance.stats.estimates import Measurement
from simbalance.stats.keys import key_of


def compare_figures(cells: Sequence[Measurement], shifts: Sequence[Shift]) -> list[Figure]:
    changes = [figure for m in moved_metrics(shifts) for figure in _changes(cells, shifts, m)]
    told = {figure.topic for figure in changes}
    for figure in run_figures(cells):
        if figure.topic not in told:
            changes += retitled([figure], shifts)
        elif figure.topic != Topic.SCORE:
            changes.append(figure)
    return changes


def _changes(cells: Sequence[Measurement], shifts: Sequence[Shift], metric: str) -> list[Figure]:
    """Empty where the variants side by side say it better."""
    if key_of(metric).group == "strategy":
        metrics = [c.metric for s in shifts for c in s.subjects.get((Topic.STRATEGY, ""), [])]
        rows = {name: key_of(name).member for name in metrics}
        return change_figure(shifts, rows, "win-changes", "share of games won")
    if key_of(metric).quantity in ("seat_spread", "side_spread"):
        return retitled(by_setup(cells, metric, f"change-{metric}"), shifts)
    if metric == "score.mean" and len(shifts) == 1:
        changes = sorted(shifts[0].subjects[Topic.SCORE, ""], key=lambda change: -change.value)
        sources = [change.metric for change in changes if is_points(change.key.quantity)]
        rows = {metric: "in all", **{source: source_name(source) for source in sources}}
        return change_figure(shifts, rows, f"change-{metric}", shifts[0].label(metric))
    return metric_change(shifts, metric) if metric == "score.mean" else []
