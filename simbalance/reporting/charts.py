"""The kinds of chart that reports share. Each takes tidy data, and gives a `Figure`.

    dot_chart(
        "wins", "Seat 1 has an edge", [Mark(share, row="Seat 1", series="B", panel="4 players")],
        axis="Share of games won", references=[Reference(0.25, "Fair", panel="4 players")],
    )

Rows, series and panels come in the order of the marks. A series keeps its colour throughout a
document, so name it after its variant and put the player count in the panel. Shares are given from
0 to 1 and drawn as percentages. Nothing is drawn until the figure is called.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypedDict, Unpack

import numpy as np
from numpy.typing import NDArray

from simbalance.reporting import words
from simbalance.reporting.document import Figure
from simbalance.reporting.finding import Topic
from simbalance.stats.histogram import Histogram

if TYPE_CHECKING:
    from simbalance.reporting.canvas import Canvas

MOST_SERIES = 6
"""More can be drawn, but are hard to tell apart: give them rows instead."""
MOST_TOLD = 12


@dataclass(frozen=True)
class Mark:
    """A value with its interval: in a `row` of a dot chart, or at an `x` of a line chart."""

    value: words.Ranged
    row: str = ""
    x: float = 0
    series: str = ""
    panel: str = ""


@dataclass(frozen=True)
class Reference:
    """A dashed line such as the fair share, or with `to` a shaded band."""

    value: float
    label: str
    to: float | None = None
    panel: str | None = None
    """None is every panel."""


@dataclass(frozen=True)
class Distribution:
    """How often each value occurred. `unit` is what one step of the histogram is on the axis."""

    histogram: Histogram
    panel: str = ""
    unit: float = 1
    dots: Sequence[float] = ()
    """Real plays, to draw over it."""

    @property
    def values(self) -> NDArray[np.float64]:
        return self.unit * self.histogram.values


class Caption(TypedDict, total=False):
    """What any chart may be given: see `Figure`."""

    note: str
    topic: Topic | None
    metrics: Sequence[str]
    colours: Mapping[str, str]


def exactly(value: float) -> words.Point:
    """A value without an interval, for a guide."""
    return words.Point(value, value, value)


def dot_chart(
    name: str,
    title: str,
    marks: Sequence[Mark],
    *,
    axis: str,
    references: Sequence[Reference] = (),
    bars: bool = False,
    changes: bool = False,
    values: bool = True,
    **caption: Unpack[Caption],
) -> Figure:
    """A dot (or a bar from 0) for each mark, with its interval and, if `values`, its value.

    `changes` says that the marks are differences, so that shares are in percentage points.
    """
    say = words.change if changes else words.amount
    told = [f"{_place(mark, mark.row)}: {say(mark.value)}" for mark in marks]

    def plot(canvas: "Canvas") -> None:
        from simbalance.reporting.drawing import dots

        dots(canvas, marks, axis, references, bars, changes, values)

    return Figure(
        name=name,
        title=title,
        alt=_alt(title, axis, told),
        plot=plot,
        series=[mark.series for mark in marks],
        **caption,
    )


def line_chart(
    name: str,
    title: str,
    marks: Sequence[Mark],
    *,
    x_axis: str,
    y_axis: str,
    guides: Sequence[Mark] = (),
    uprights: Sequence[Reference] = (),
    **caption: Unpack[Caption],
) -> Figure:
    """A labelled line for each series, inside its shaded interval.

    `guides` make dotted lines to judge by: in grey and labelled with their `series`, or in the
    colour of the marks' series of that name. `uprights` stand at values of x.
    """
    sample = marks[:: max(1, len(marks) // MOST_TOLD)]
    told = [f"{_place(m, f'at {words.number(m.x)}')}: {words.amount(m.value)}" for m in sample]

    def plot(canvas: "Canvas") -> None:
        from simbalance.reporting.drawing import lines

        lines(canvas, marks, x_axis, y_axis, guides, uprights)

    return Figure(
        name=name,
        title=title,
        alt=_alt(title, f"{y_axis}, against: {x_axis}", told),
        plot=plot,
        series=[mark.series for mark in marks],
        **caption,
    )


def scatter_chart(
    name: str,
    title: str,
    marks: Sequence[Mark],
    *,
    x_axis: str,
    y_axis: str,
    guide: Sequence[Mark] = (),
    **caption: Unpack[Caption],
) -> Figure:
    """A dot for each change in a share, at its `x`, and labelled with its `row` if it has one.

    `guide` makes a dotted line to judge by, under the name of its `series`.
    """
    telling = [mark for mark in marks if mark.row] or marks
    told = [f"{_place(m, m.row)} at {words.number(m.x)}: {words.change(m.value)}" for m in telling]

    def plot(canvas: "Canvas") -> None:
        from simbalance.reporting.drawing import scatter

        scatter(canvas, marks, x_axis, y_axis, guide)

    return Figure(
        name=name,
        title=title,
        alt=_alt(title, f"{y_axis}, against: {x_axis}", told),
        plot=plot,
        series=[mark.series for mark in marks],
        **caption,
    )


def histogram_chart(
    name: str,
    title: str,
    distributions: Sequence[Distribution],
    *,
    axis: str,
    of: str = "games",
    references: Sequence[Reference] = (),
    **caption: Unpack[Caption],
) -> Figure:
    """A panel for each distribution."""
    told = []
    for shown in distributions:
        least, most = (words.number(shown.values[end]) for end in (0, -1))
        told.append(f"{shown.panel}: from {least} to {most}")
        if shown.dots:
            told[-1] += (
                f", with real plays at {words.listed(map(words.number, sorted(shown.dots)))}"
            )

    def plot(canvas: "Canvas") -> None:
        from simbalance.reporting.drawing import histograms

        histograms(canvas, distributions, axis, of, references)

    return Figure(
        name=name,
        title=title,
        alt=_alt(title, f"Histogram. {axis}", told),
        plot=plot,
        **caption,
    )


def _place(mark: Mark, within: str) -> str:
    return ", ".join(dict.fromkeys(filter(None, [mark.panel, mark.series, within])))


def _alt(title: str, axis: str, told: Sequence[str]) -> str:
    more = f"; and {len(told) - MOST_TOLD} more" if len(told) > MOST_TOLD else ""
    return f"{title}. {axis}. {'; '.join(told[:MOST_TOLD])}{more}."
