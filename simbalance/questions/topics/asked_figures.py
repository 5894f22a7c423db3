"""Figures of the metrics that the user asked for by name."""

from collections.abc import Sequence

from simbalance.questions.topics.figures import MOST_ROWS, WHISKERS, Named, named, ranking
from simbalance.reporting import words
from simbalance.reporting.charts import MOST_SERIES, Mark, dot_chart
from simbalance.reporting.document import Figure
from simbalance.reporting.labels import label
from simbalance.stats.estimates import Measurement

MOST_METRICS_TOLD = 6


def asked_figures(cells: Sequence[Measurement], groups: Sequence[Sequence[str]]) -> list[Figure]:
    """`groups` has the metrics that fit each pattern."""
    game, figures = cells[0].cell.game, []
    for place, group in enumerate(groups, 1):
        figures += _figures(
            named(cells), {name: label(name, game) for name in group}, f"asked-{place}"
        )
    return figures


def _figures(series: Named, asked: dict[str, str], name: str) -> list[Figure]:
    shown = [metric for metric in asked if any(metric in one for one in series.values())]
    units = {one[metric].share for one in series.values() for metric in shown if metric in one}
    if len(shown) < 2 or len(series) > MOST_SERIES or len(units) > 1:
        return [
            figure
            for metric in shown[:MOST_METRICS_TOLD]
            for figure in ranking(series, metric, f"{name}-{metric}")
        ]
    shown = shown[:MOST_ROWS]
    points = [
        Mark(one[metric], row=words.capital(asked[metric]), series=cell)
        for metric in shown
        for cell, one in series.items()
        if metric in one
    ]
    tops = dict.fromkeys(
        asked[max(own, key=lambda metric: one[metric].value)]
        for one in series.values()
        if (own := [metric for metric in shown if metric in one])
    )
    return [
        dot_chart(
            name,
            f"Highest: the {' or the '.join(list(tops)[:3])}",
            points,
            axis="Share" if True in units else "Value",
            bars=True,
            note=WHISKERS,
        )
    ]
