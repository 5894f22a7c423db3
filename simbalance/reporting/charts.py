"""The kinds of chart that reports share. Each call gives a `Figure` with its alt text."""

import math
import re
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from simbalance.reporting import words
from simbalance.reporting.document import Figure
from simbalance.reporting.words import Ranged

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis

# Okabe and Ito's colour-blind-safe palette. Markers and dashes also tell series apart in print.
PALETTE = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
MARKERS = "osD^vPX"
DASHES = ("-", "--", "-.", ":")
GREY = "#555555"
MOST_SERIES = 6
MOST_FILLED = 3
MOST_BINS = 60
LABEL_LETTERS = 28

Series = Mapping[str, Sequence[Ranged | None]]
"""For each name in the legend, a point for each row or x; None where it has none."""


@dataclass(frozen=True)
class Distribution:
    """How often each value occurred; `values` rise."""

    values: NDArray[np.float64]
    counts: NDArray[np.int64]


def dot_chart(
    name: str,
    title: str,
    rows: Sequence[str],
    series: Series,
    *,
    axis: str,
    reference: tuple[float, str] | None = None,
    band: tuple[float, float, str] | None = None,
    bars: bool = False,
    changes: bool = False,
    values: bool = True,
    styles: Mapping[str, int] | None = None,
    note: str = "",
) -> Figure:
    """A row for each label, with a dot (or a bar from 0) and an interval for each series.

    `reference` is a dashed line such as the fair share, and `band` a shaded range, each with its
    name. `changes` says that the points are differences, so shares are in percentage points.
    `values` writes each value by its point, where there is room. `styles` gives a series its
    place in the palette, for colours that mean something.
    """
    labels = [shorten(row) for row in rows]
    share = _is_share(series)
    scale = 100 if share else 1
    crowd = max(
        sum(points[row] is not None for points in series.values()) for row in range(len(rows))
    )
    lanes = len(series) if crowd > 1 else 1

    def plot(axes: "Axes") -> None:
        legend: dict[str, Any] = {}
        lane = 0.8 / lanes if bars else 0.6 / lanes
        for index, (label, points) in enumerate(series.items()):
            offset = (index - (lanes - 1) / 2) * lane if lanes > 1 else 0
            drawn = [(row + offset, one) for row, one in enumerate(points) if one is not None]
            y, x = [row for row, _ in drawn], [scale * one.value for _, one in drawn]
            style = _style((styles or {}).get(label, index))
            if bars:
                legend[label] = axes.barh(y, x, height=lane * 0.9, color=style["color"])
            else:
                legend[label] = axes.plot(x, y, linestyle="", zorder=3, **style)[0]
            for row, one in drawn:
                _whisker(axes, row, one, scale, "black" if bars else style["color"])
        if len(series) == 1:
            legend.clear()
        if band:
            legend[band[2]] = axes.axvspan(
                scale * band[0], scale * band[1], color="#dddddd", linewidth=0, zorder=0
            )
        if reference:
            legend[reference[1]] = axes.axvline(scale * reference[0], color=GREY, linestyle="--")
        axes.use_sticky_edges = bars
        if values and lanes == 1 and len(rows) <= 12:
            _write_values(axes, series, scale, bars, changes)
        axes.set_yticks(range(len(rows)), labels, fontsize=11 if len(rows) <= 12 else 9)
        axes.set_ylim(len(rows) - 0.4, -0.7)
        axes.tick_params(axis="y", length=0)
        axes.grid(axis="x")
        axes.locator_params(axis="x", nbins=5)
        _label(axes.xaxis, f"{axis}\n(percentage points)" if share and changes else axis)
        if share and not changes:
            _as_percent(axes.xaxis)
        _legend(axes, legend)

    lines = max(label.count("\n") + 1 for label in labels)
    row_height = max(0.14 * lanes + 0.1, 0.17 * lines + 0.08, 0.42 if len(rows) <= 12 else 0)
    return Figure(
        name=name,
        title=title,
        alt=_alt(title, axis, rows, series, changes),
        plot=plot,
        height=1.3 + row_height * len(rows) + 0.1 * len(series),
        note=note,
    )


def line_chart(
    name: str,
    title: str,
    x: Sequence[float],
    series: Series,
    *,
    x_axis: str,
    y_axis: str,
    references: Mapping[str, Sequence[float]] | None = None,
    marks: Sequence[float] = (),
    log_x: bool = False,
    note: str = "",
) -> Figure:
    """A line for each series inside its shaded interval. `references` are dotted lines.

    `marks` are upright lines at those values of x.
    """
    share = _is_share(series)
    scale = 100 if share else 1

    def plot(axes: "Axes") -> None:
        legend: dict[str, Any] = {}
        for index, (label, points) in enumerate(series.items()):
            drawn = [(at, one) for at, one in zip(x, points, strict=True) if one is not None]
            at, style = [at for at, _ in drawn], _style(index)
            low, value, high = (
                [scale * getattr(one, part) for _, one in drawn]
                for part in ("low", "value", "high")
            )
            if len(at) > 15:
                style |= {"marker": "", "linestyle": DASHES[index % len(DASHES)]}
            legend[label] = axes.plot(at, value, **style)[0]
            axes.fill_between(at, low, high, color=style["color"], alpha=0.2, linewidth=0)
        if len(series) == 1 and not references:
            legend.clear()
        for index, (label, values) in enumerate((references or {}).items()):
            colour = _style(index)["color"] if len(references or {}) > 1 else GREY
            legend[label] = axes.plot(x, np.multiply(values, scale), ":", color=colour)[0]
        for mark in marks:
            legend["Asked about"] = axes.axvline(mark, color=GREY, linewidth=1)
        if log_x:
            axes.set_xscale("log")
            axes.minorticks_off()
        if len(x) <= 12 or log_x:
            axes.set_xticks(x, [words.number(at) for at in x])
        axes.grid()
        _label(axes.xaxis, x_axis)
        _label(axes.yaxis, y_axis)
        if share:
            _as_percent(axes.yaxis)
        _legend(axes, legend)

    every = max(1, len(x) // 8)
    places = [f"at {words.number(at)}" for at in x[::every]]
    sampled = {label: points[::every] for label, points in series.items()}
    alt = _alt(title, f"{y_axis}, against: {x_axis}", places, sampled, changes=False)
    return Figure(name=name, title=title, alt=alt, plot=plot, height=3.7, note=note)


def histogram_chart(
    name: str,
    title: str,
    series: Mapping[str, Distribution],
    *,
    axis: str,
    of: str = "games",
    marks: Mapping[str, float] | None = None,
    note: str = "",
) -> Figure:
    """Bars for one distribution, outlines for several. `marks` are named upright lines."""
    edges, cut = _bins(list(series.values()))

    def plot(axes: "Axes") -> None:
        legend: dict[str, Any] = {}
        for index, (label, each) in enumerate(series.items()):
            shares = 100 * np.histogram(each.values, edges, weights=each.counts)[0]
            shares, colour = shares / each.counts.sum(), _style(index)["color"]
            if len(series) == 1:
                axes.bar((edges[1:] + edges[:-1]) / 2, shares, np.diff(edges) * 0.9, color=colour)
            else:
                if len(series) <= MOST_FILLED:
                    axes.stairs(shares, edges, color=colour, fill=True, alpha=0.1)
                dashes = DASHES[index % len(DASHES)]
                legend[label] = axes.stairs(shares, edges, color=colour, lw=1.8, linestyle=dashes)
        for index, (label, at) in enumerate((marks or {}).items()):
            legend[label] = axes.axvline(at, color="black", linestyle=DASHES[1 + 2 * index % 3])
        if edges[1] - edges[0] >= 1:
            axes.locator_params(axis="x", integer=True, min_n_ticks=1)
        axes.grid(axis="y")
        _label(axes.xaxis, axis)
        _label(axes.yaxis, f"Share of {of}")
        _as_percent(axes.yaxis)
        _legend(axes, legend)

    ranges = "; ".join(
        f"{label}: from {words.number(each.values[0])} to {words.number(each.values[-1])}"
        for label, each in series.items()
    )
    if cut:
        note = f"{note} The highest values, at most 1 in 500, lie off the right edge.".strip()
    alt = f"{title}. Histogram. {axis}. {ranges}."
    return Figure(name=name, title=title, alt=alt, plot=plot, note=note)


def shorten(text: str, width: int = LABEL_LETTERS) -> str:
    """A label that leaves room for the plot. Where names are long, their ends tell them apart."""
    if len(text) > 3 * width:
        text = f"{text[:width]}…{text[-width:]}"
    return "\n".join(textwrap.wrap(words.unbroken(re.sub(r",(?=\w+=)", ", ", text)), width))


def _bins(distributions: list[Distribution]) -> tuple[NDArray[np.float64], bool]:
    """Edges that put equally many possible values in each bin, and whether a tail is left off."""
    values = np.unique(np.concatenate([each.values for each in distributions]))
    bulk = max(
        each.values[np.searchsorted(np.cumsum(each.counts), 0.998 * each.counts.sum())]
        for each in distributions
    )
    cut = len(values) > 20 and values[-1] - values[0] > 1.15 * (bulk - values[0]) > 0
    values = values[values <= bulk] if cut else values
    step = float(np.diff(values).min()) if len(values) > 1 else 1.0
    span = values[-1] - values[0] + step
    width = step * math.ceil(span / step / MOST_BINS)
    return values[0] - step / 2 + width * np.arange(math.ceil(span / width) + 1), bool(cut)


def _style(index: int) -> dict[str, Any]:
    return {"color": PALETTE[index % len(PALETTE)], "marker": MARKERS[index % len(MARKERS)]}


def _is_share(series: Series) -> bool:
    return all(one.share for points in series.values() for one in points if one is not None)


def _whisker(axes: "Axes", y: float, one: Ranged, scale: float, colour: str) -> None:
    """An interval; an end that the data cannot bound is an arrow."""
    ends = [scale * (end if math.isfinite(end) else one.value) for end in (one.low, one.high)]
    axes.plot(ends, [y, y], color=colour, marker="|", markersize=8, linewidth=1.5)
    for end, way in ((one.low, -1), (one.high, 1)):
        if math.isinf(end):
            arrow = {"arrowstyle": "<-", "color": colour}
            at = scale * one.value, y
            axes.annotate("", at, (24 * way, 0), textcoords="offset points", arrowprops=arrow)


def _write_values(axes: "Axes", series: Series, scale: float, bars: bool, changes: bool) -> None:
    axes.margins(x=0.15)
    for points in series.values():
        for row, one in enumerate(points):
            if one is None:
                continue
            text = words.signed(one).removesuffix(" points") if changes else words.plain(one)
            place: dict[str, Any] = {
                "xy": (scale * one.value, row),
                "xytext": (0, 7),
                "ha": "center",
            }
            if bars:
                end = max(0, one.high if math.isfinite(one.high) else one.value)
                place = {"xy": (scale * end, row), "xytext": (5, 0), "va": "center"}
            backing = {"facecolor": "white", "linewidth": 0, "pad": 0.5, "alpha": 0.8}
            axes.annotate(text, textcoords="offset points", fontsize=9.5, bbox=backing, **place)


def _label(axis: "Axis", text: str) -> None:
    width = 46 if axis is axis.axes.xaxis else 24
    axis.set_label_text("\n".join(textwrap.fill(line, width) for line in text.split("\n")))


def _as_percent(axis: "Axis") -> None:
    axis.set_major_formatter(lambda value, _: f"{round(value, 6):g}%")


def _legend(axes: "Axes", entries: Mapping[str, Any]) -> None:
    if not entries:
        return
    labels = [shorten(label, 60) for label in entries]
    longest = max(len(line) for label in labels for line in label.split("\n"))
    columns = max(1, min(len(labels), 72 // (longest + 7)))
    legend = axes.figure.legend(
        list(entries.values()), ["-"] * len(labels), loc="outside lower center", ncols=columns
    )
    # Set afterwards, since matplotlib may hide a label that starts with an underscore.
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set_text(label)


def _alt(title: str, axis: str, rows: Sequence[str], series: Series, changes: bool) -> str:
    say = words.change if changes else words.amount
    values = [
        f"{row}{f', {label}' if len(series) > 1 else ''}: {say(one)}"
        for label, points in series.items()
        for row, one in zip(rows, points, strict=True)
        if one is not None
    ]
    more = f"; and {len(values) - 12} more" if len(values) > 12 else ""
    return f"{title}. {axis}. {'; '.join(values[:12])}{more}."
