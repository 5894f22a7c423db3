"""Figures of how long a game takes."""

from collections.abc import Sequence

import numpy as np

from simbalance.questions.topics.asking import within_metric
from simbalance.questions.topics.figures import lengths, minutes_axis
from simbalance.questions.topics.length import Length, about, length
from simbalance.questions.topics.plotting import Layout
from simbalance.reporting import words
from simbalance.reporting.charts import Reference, line_chart
from simbalance.reporting.document import Figure
from simbalance.reporting.finding import Topic
from simbalance.stats.estimates import Measurement

CURVE_POINTS = 120


def length_figures(cells: Sequence[Measurement], within: Sequence[float]) -> list[Figure]:
    return [*lengths(cells), *_over_curve(cells, within)]


def _over_curve(cells: Sequence[Measurement], within: Sequence[float]) -> list[Figure]:
    """The share of games that are over by each time. An unfinished game never is."""
    layout = Layout(cells)
    if layout.is_crowded or all(length(measured).verdict == Length.FIXED for measured in cells):
        return []
    start = min(_start(measured) for measured in cells)
    end = max(measured["minutes.p99"].value for measured in cells)
    times = np.linspace(0.9 * start, 1.1 * end, CURVE_POINTS).tolist()
    slowest = max((measured["minutes.p95"] for measured in cells), key=lambda long: long.value)
    title = f"19 games in 20 finish within {about(slowest)}"
    if slowest.capped:
        title = "Many games were not over when they were stopped"
    elif len(cells) > 1:
        title = f"Even in the longest set-up, {title}"
    limits = [limit for limit in within if times[0] < limit < times[-1]]
    figure = line_chart(
        "over-within",
        title,
        [layout.mark(m.cell, _over_by(m, time), x=time) for m in cells for time in times],
        x_axis=minutes_axis(cells),
        y_axis="Games that are over",
        uprights=[Reference(limit, words.count(limit, "minute")) for limit in limits],
        note="Find the time you have, and read off how often it is enough.",
        topic=Topic.LENGTH,
        metrics=[within_metric(limit) for limit in within],
    )
    return [figure]


def _start(measured: Measurement) -> float:
    if "minutes.min" in measured:
        return measured["minutes.min"].value
    return measured["minutes.p05"].low


def _over_by(measured: Measurement, time: float) -> words.Point:
    share, interval = measured.share_over_within(time)
    return words.Point(share, *interval, share=True)
