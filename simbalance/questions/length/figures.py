"""Figures of how long a game takes."""

from collections.abc import Sequence

import numpy as np

from simbalance.questions.topics import run_findings
from simbalance.questions.topics.figures import WHISKERS, Named, length_histogram, named, ranking
from simbalance.questions.topics.run_findings import minutes
from simbalance.reporting.charts import MOST_SERIES, Mark, Reference, dot_chart, line_chart
from simbalance.reporting.document import Figure
from simbalance.reporting.words import Point, number
from simbalance.stats.estimates import Measurement
from simbalance.stats.intervals import Z95, share_interval

CURVE_POINTS = 240


def _varying(series: Named) -> Named:
    return {n: one for n, one in series.items() if one["turns.min"].value < one["turns.max"].value}


def length_figures(cells: Sequence[Measurement], within: Sequence[float]) -> list[Figure]:
    series = named(cells)
    if len(series) > MOST_SERIES:
        return [*ranking(series, "minutes.p50"), *ranking(series, "minutes.p95")]
    return [*_over_curve(series, within), *_by_cell(series), *length_histogram(series)]


def _by_cell(series: Named) -> list[Figure]:
    if len(series) == 1:
        return []
    spans = {"p05": "Short game (5% are shorter)", "p50": "Median", "p95": "Long game (5% longer)"}
    medians = sorted(one["minutes.p50"].value for one in series.values())
    span = " to ".join(dict.fromkeys(number(each, 2) for each in (medians[0], medians[-1])))
    return [
        dot_chart(
            "minutes",
            f"The median game takes {span} minutes",
            [
                Mark(cell[f"minutes.{key}"], row=name, series=text)
                for name, cell in series.items()
                for key, text in spans.items()
            ],
            axis=_minutes_axis(series),
            note=WHISKERS,
        )
    ]


def _minutes_axis(series: Named) -> str:
    return f"Minutes, {run_findings.pace(next(iter(series.values())))}"


def _over_curve(series: Named, within: Sequence[float]) -> list[Figure]:
    """The share of games that are over by each time. An unfinished game never is."""
    if not _varying(series):
        return []
    start = min(one["minutes.min"].value for one in series.values())
    end = max(one["minutes.p99"].value for one in series.values())
    times = np.linspace(0.9 * start, 1.1 * end, CURVE_POINTS).tolist()
    curves = [
        Mark(_over_by(cell, time), x=time, series=name)
        for name, cell in series.items()
        for time in times
    ]
    slowest = max((one["minutes.p95"] for one in series.values()), key=lambda each: each.value)
    title = f"19 games in 20 are over within {minutes(slowest)}"
    if slowest.capped:
        title = "Many games were not over when they were stopped"
    elif len(series) > 1:
        title = f"Even at the slowest, {title}"
    return [
        line_chart(
            "over-within",
            title,
            curves,
            x_axis=_minutes_axis(series),
            y_axis="Share of games that are over",
            uprights=[
                Reference(limit, "Asked about") for limit in within if times[0] < limit < times[-1]
            ],
            note="Find the time you have, and read off how often it is enough. Shading is the "
            "95% interval.",
        )
    ]


def _over_by(one: Measurement, time: float) -> Point:
    share = one.share_over_within(time * 60 / one.cell.game.seconds_per_turn)
    # Each block counts as a single game, which can only widen the interval.
    se = (share * (1 - share) / one.cell.blocks) ** 0.5
    return Point(share, *share_interval(share, se, one.cell.blocks, Z95), share=True)
