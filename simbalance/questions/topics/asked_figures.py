"""Figures of the metrics that the user asked for by name."""

from collections.abc import Sequence

from simbalance.questions.topics.change_figures import retitled
from simbalance.questions.topics.measure import family_of
from simbalance.questions.topics.plotting import by_setup, ranking
from simbalance.questions.topics.shifts import Shift
from simbalance.reporting import words
from simbalance.reporting.document import Figure
from simbalance.reporting.finding import Topic
from simbalance.stats.estimates import Measurement

MOST_DRAWN = 3
_WINS = (Topic.FAIRNESS, Topic.STRATEGY)


def asked_figures(
    cells: Sequence[Measurement],
    groups: Sequence[Sequence[str]],
    shifts: Sequence[Shift],
    drawn: Sequence[Figure],
) -> list[Figure]:
    """Those of `groups`, the metrics that fit each pattern, and then `drawn`. None comes twice."""
    shown = {metric for figure in drawn if figure.topic in _WINS for metric in figure.metrics}
    figures = []
    for place, group in enumerate(groups, 1):
        if not shown.intersection(group) or (shifts and len(group) == 1):
            figures += _figures(cells, group, f"asked-{place}")
    asked = {metric for figure in figures for metric in figure.metrics}
    others = [figure for figure in drawn if not figure.metrics or set(figure.metrics) - asked]
    return [*retitled(figures, shifts), *others]


def _figures(cells: Sequence[Measurement], metrics: Sequence[str], name: str) -> list[Figure]:
    found = {metric: family_of(metric, cells[0].cell.game) for metric in metrics}
    families = {family[0] if family else None for family in found.values()}
    if len(metrics) > 1 and len(families) == 1 and (family := families.pop()):
        rows = {metric: member[1] for metric, member in found.items() if member}
        is_share = all(m[metric].share for m in cells for metric in metrics if metric in m)
        family = words.capital(family.strip('"'))
        if figures := ranking(cells, rows, name, family, "Share" if is_share else "Mean"):
            return figures
    figures = []
    for metric in metrics[:MOST_DRAWN]:
        figures += by_setup(cells, metric, f"{name}-{metric}")
    return figures
