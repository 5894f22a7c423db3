"""How each kind of chart is drawn. Heights follow from the text, so that none of it overlaps."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from simbalance.reporting import words
from simbalance.reporting.canvas import LINE_INCHES, Canvas
from simbalance.reporting.charts import Distribution, Mark, Reference
from simbalance.reporting.document import RED

GREY = "#666666"
DASHES = ("--", ":", "-.", "-")
NAME_INCHES = 2.1
MOST_BINS = 50
T = TypeVar("T")


def dots(
    canvas: Canvas,
    marks: Sequence[Mark],
    axis: str,
    references: Sequence[Reference],
    bars: bool,
    changes: bool,
    values: bool,
) -> None:
    share = all(mark.value.share for mark in marks)
    scale = 100 if share else 1
    order = list(_grouped(marks, lambda mark: mark.series))
    # A value goes over its dot if no other is in the way, and otherwise after its interval.
    is_over = values and not bars and len({(m.panel, m.row) for m in marks}) == len(marks)
    # Each mark has a lane of its own. Places are in inches from the top of the panel.
    lanes: list[tuple[Mark, float]] = []
    ticks: dict[str, dict[float, str]] = {}
    bottoms: dict[str, list[float]] = {}
    for panel, here in _grouped(marks, lambda mark: mark.panel).items():
        top = 0.0
        for row, in_row in _grouped(here, lambda mark: mark.row).items():
            label = canvas.text(row, NAME_INCHES)
            height = LINE_INCHES * max(len(in_row) + 0.8 * is_over, label.count("\n") + 1) + 0.14
            middle, top = top + height / 2 + (0.07 if is_over else 0), top + height
            ticks.setdefault(panel, {})[middle] = label
            bottoms.setdefault(panel, []).append(top)
            for lane, mark in enumerate(sorted(in_row, key=lambda mark: order.index(mark.series))):
                lanes.append((mark, middle + LINE_INCHES * (lane - (len(in_row) - 1) / 2)))
    heights = {panel: rows[-1] for panel, rows in bottoms.items()}
    panels = canvas.panels(heights)
    is_named = len(order) == 1 or all(mark.series == mark.row for mark in marks)
    for mark, y in lanes:
        drawn = _dot(panels[mark.panel], mark.value, y, scale, canvas.style(mark.series), bars)
        if mark.series and not is_named:
            canvas.legend.setdefault(mark.series, drawn)
        if values:
            text = words.signed(mark.value) if changes else words.plain(mark.value)
            end = max(_ends(mark.value)[1], 0 if bars else -math.inf)
            at = scale * (mark.value.value if is_over else end), y
            _write(panels[mark.panel], text.removesuffix(" points"), at, is_over)
    for panel, axes in panels.items():
        axes.set_yticks(list(ticks[panel]), list(ticks[panel].values()))
        axes.set_ylim(heights[panel], 0)
        axes.tick_params(axis="y", length=0)
        axes.spines["left"].set_visible(False)
        for y in bottoms[panel][:-1]:
            axes.axhline(y, color="#e8e8e8", linewidth=0.8, zorder=0)
        axes.grid(axis="x")
        _number(axes.xaxis, percent=share and not changes)
    _uprights(canvas, panels, references, scale)
    _share_x(canvas, panels, f"{axis} (percentage points)" if share and changes else axis)
    low, high = axes.get_xlim()
    from_zero = bars and all(_ends(mark.value)[0] >= 0 for mark in marks)
    before, after = (0.06, 0.06) if is_over else (0, 0.2 if values else 0)
    axes.set_xlim(0 if from_zero else low - before * (high - low), high + after * (high - low))


def _dot(
    axes: Axes, value: words.Ranged, y: float, scale: int, style: dict[str, Any], bar: bool
) -> Any:
    """With its interval, in which an end that the data cannot bound is an arrowhead."""
    colour = rcParams["text.color"] if bar else style["color"]
    low, high = (scale * end for end in _ends(value))
    axes.plot([low, high], [y, y], color=colour, linewidth=1.6)
    for end, head, x in ((value.low, 4, low), (value.high, 5, high)):  # matplotlib's carets
        if math.isinf(end):
            axes.plot(x, y, marker=head + 4, markersize=10, color=colour)
    if bar:
        return axes.barh(y, scale * value.value, 0.85 * LINE_INCHES, color=style["color"])
    return axes.plot(scale * value.value, y, linestyle="", zorder=3, **style)[0]


def lines(
    canvas: Canvas,
    marks: Sequence[Mark],
    x_axis: str,
    y_axis: str,
    guides: Sequence[Mark],
    uprights: Sequence[Reference],
) -> None:
    share = all(mark.value.share for mark in marks)
    scale = 100 if share else 1
    names = {mark.series for mark in marks}
    by_panel = _grouped(marks, lambda mark: mark.panel)
    # Small panels side by side have no room for labels, and with one line each they need none.
    columns = 2 if len(names) == 1 and len(by_panel) > 1 else 1
    labels = {mark.series: canvas.text(mark.series, 1.6) for mark in [*marks, *guides]}
    heights = {}
    for panel, here in by_panel.items():
        shown = {mark.series for mark in [*here, *guides] if mark.panel == panel}
        room = sum(_label_inches(labels[series]) for series in shown) if columns == 1 else 0
        heights[panel] = max(room + 0.1, 2.4 if len(by_panel) == 1 else 1.6)
    panels = canvas.panels(heights, columns)
    ends: dict[str, list[tuple[float, float, str, str]]] = {panel: [] for panel in panels}
    for is_guide, given in enumerate([marks, [mark for mark in guides if mark.panel in panels]]):
        for (panel, series), line in _grouped(given, lambda m: (m.panel, m.series)).items():
            line.sort(key=lambda mark: mark.x)
            x, y = [mark.x for mark in line], [scale * mark.value.value for mark in line]
            style = canvas.style(series) if series in names else {"color": GREY}
            if is_guide or len(x) > 15:
                style["marker"] = ""
            (drawn,) = panels[panel].plot(x, y, linestyle=":" if is_guide else "-", **style)
            low, high = scale * np.array([_ends(mark.value) for mark in line]).T
            panels[panel].fill_between(x, low, high, color=style["color"], alpha=0.18, linewidth=0)
            if not series or (is_guide and series in names):
                continue
            if columns == 1:
                ends[panel].append((y[-1], x[-1], labels[series], style["color"]))
            elif is_guide:
                canvas.legend.setdefault(series, drawn)
    _uprights(canvas, panels, uprights, 1)
    _share_x(canvas, panels, x_axis, columns)
    _share_y(canvas, panels, y_axis, columns, percent=share)
    for panel, axes in panels.items():
        axes.grid()
        _number(axes.xaxis, whole=all(float(mark.x).is_integer() for mark in marks))
        _label_lines(axes, ends[panel], heights[panel])


def _label_lines(axes: Axes, ends: list[tuple[float, float, str, str]], inches: float) -> None:
    """Name each line at its right end, with the names pushed apart as far as they need."""
    bottom, top = axes.get_ylim()
    ends = sorted(ends)
    halves = [_label_inches(label) / inches / 2 for _, _, label, _ in ends]
    places, floor, ceiling = [], 0.0, 1.0
    for (y, *_), half in zip(ends, halves, strict=True):
        places.append(max((y - bottom) / (top - bottom), floor + half))
        floor = places[-1] + half
    for (y, x, label, colour), half, place in reversed([*zip(ends, halves, places, strict=True)]):
        place = min(place, ceiling - half)
        ceiling = place - half
        thread = {"arrowstyle": "-", "color": colour, "linewidth": 0.5, "relpos": (0, 0.5)}
        at: dict[str, Any] = {"xytext": (1.04, place), "textcoords": "axes fraction"}
        axes.annotate(label, (x, y), color=colour, va="center", arrowprops=thread, **at)


def scatter(
    canvas: Canvas, marks: Sequence[Mark], x_axis: str, y_axis: str, guide: Sequence[Mark]
) -> None:
    labels = [canvas.text(mark.row, 1.3) for mark in marks]
    inches = max(3.2, sum(_label_inches(label) for label in labels if label) + 0.1)
    panels = canvas.panels({"": inches})
    axes, by_x = panels[""], _grouped(range(len(marks)), lambda index: marks[index].x)
    room = 0.5 * min(np.diff(sorted(by_x)), default=1.0)
    ends = []
    for x, indexes in by_x.items():
        indexes.sort(key=lambda index: marks[index].value.value)
        for place, index in enumerate(indexes):
            mark, style = marks[index], canvas.style(marks[index].series)
            at, y = x + room * ((place + 0.5) / len(indexes) - 0.5), 100 * mark.value.value
            axes.plot([at, at], 100 * np.array(_ends(mark.value)), color=style["color"], lw=1)
            (drawn,) = axes.plot(at, y, linestyle="", markersize=5, zorder=3, **style)
            canvas.legend.setdefault(mark.series, drawn)
            if labels[index]:
                ends.append((y, at, labels[index], style["color"]))
    if guide:
        points = sorted((mark.x, 100 * mark.value.value) for mark in guide)
        (drawn,) = axes.plot(*zip(*points, strict=True), linestyle=":", color=GREY)
        canvas.legend[guide[0].series] = drawn
    axes.axhline(0, color="#bbbbbb", linewidth=0.8, zorder=0)
    _share_x(canvas, panels, x_axis)
    _share_y(canvas, panels, f"{y_axis} (percentage points)", 1, percent=False)
    _number(axes.xaxis, whole=all(float(x).is_integer() for x in by_x))
    if len(by_x) <= 10 and room >= 0.04 * (max(by_x) - min(by_x)):
        axes.set_xticks(sorted(by_x))
    _label_lines(axes, ends, inches)


def histograms(
    canvas: Canvas,
    distributions: Sequence[Distribution],
    axis: str,
    of: str,
    references: Sequence[Reference],
) -> None:
    height = 2.2 if len(distributions) == 1 else 1.0
    panels = canvas.panels({shown.panel: height for shown in distributions})
    edges = _bins(distributions)
    for shown in distributions:
        axes, counts = panels[shown.panel], shown.histogram.counts
        shares = 100 * np.histogram(shown.values, edges, weights=counts)[0] / counts.sum()
        axes.stairs(shares, edges, color=canvas.style("")["color"], fill=True, alpha=0.6)
        axes.update_datalim([(x, 0) for x in shown.dots])
        _number(axes.xaxis, whole=edges[1] - edges[0] >= 1)
        axes.grid(axis="y")
    _uprights(canvas, panels, references, 1)
    _share_x(canvas, panels, axis)
    _share_y(canvas, panels, f"Share of {of}", 1, percent=True)
    for shown in distributions:
        if shown.dots:
            _real_plays(canvas, panels[shown.panel], shown.dots, edges[1] - edges[0])


def _real_plays(canvas: Canvas, axes: Axes, values: Sequence[float], width: float) -> None:
    """Along the foot of the panel. Those that would hide each other are piled up."""
    piles = _grouped(values, lambda value: round(value / width)).values()
    step = min(0.1, 0.8 / max(map(len, piles)))
    places = [(x, 0.12 + step * level) for pile in piles for level, x in enumerate(pile)]
    style: dict[str, Any] = {"color": RED, "markeredgecolor": "white", "markersize": 7}
    x, y = zip(*places, strict=True)
    (drawn,) = axes.plot(x, y, "o", transform=axes.get_xaxis_transform(), zorder=3, **style)
    canvas.legend.setdefault("A real play", drawn)


def _bins(distributions: Sequence[Distribution]) -> NDArray[np.float64]:
    """Edges that put equally many possible values in each bin, without a long thin tail."""
    values = np.unique(np.concatenate([shown.values for shown in distributions]))
    bulk = max(
        np.quantile(shown.values, 0.998, weights=shown.histogram.counts, method="inverted_cdf")
        for shown in distributions
    )
    if len(values) > 20 and values[-1] - values[0] > 1.15 * (bulk - values[0]) > 0:
        values = values[values <= bulk]
    step = float(np.diff(values).min()) if len(values) > 1 else 1.0
    span = values[-1] - values[0] + step
    width = step * math.ceil(span / step / MOST_BINS)
    edges: NDArray[np.float64] = (
        values[0] - step / 2 + width * np.arange(math.ceil(span / width) + 1)
    )
    return edges


def _uprights(
    canvas: Canvas, panels: dict[str, Axes], references: Sequence[Reference], scale: int
) -> None:
    names = list(dict.fromkeys(line.label for line in references if line.to is None))
    for reference in references:
        for panel, axes in panels.items():
            if reference.panel not in (None, panel):
                continue
            if reference.to is None:
                dashes = DASHES[names.index(reference.label) % len(DASHES)]
                drawn: Any = axes.axvline(scale * reference.value, color=GREY, ls=dashes, lw=1.2)
            else:
                ends = scale * reference.value, scale * reference.to
                drawn = axes.axvspan(*ends, color="#e3e3e3", linewidth=0, zorder=0)
            canvas.legend.setdefault(reference.label, drawn)


def _share_x(canvas: Canvas, panels: dict[str, Axes], label: str, columns: int = 1) -> None:
    first, *others = panels.values()
    for axes in others:
        axes.sharex(first)
    for axes in panels.values():
        axes.use_sticky_edges = False
        axes.autoscale(axis="x")
    for axes in [first, *others][-columns:]:
        axes.set_xlabel(canvas.text(label, 3.4 if columns == 1 else 2.3, is_name=False))


def _share_y(
    canvas: Canvas, panels: dict[str, Axes], label: str, columns: int, percent: bool
) -> None:
    first, *others = panels.values()
    for axes in others:
        axes.sharey(first)
    first.autoscale(axis="y")
    _number(first.yaxis, percent=percent)
    for axes in [first, *others][::columns]:
        axes.set_ylabel(canvas.text(label, 1.5 if others else 2.2, is_name=False))


def _number(axis: Axis, *, percent: bool = False, whole: bool = False) -> None:
    def written(value: float, _: float) -> str:
        if percent and not 0 <= round(value, 6) <= 100:
            return ""
        return f"{round(value, 9) + 0:,.10g}{'%' if percent else ''}".replace("-", "−")

    axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10], integer=whole, min_n_ticks=1))
    axis.set_major_formatter(written)


def _write(axes: Axes, text: str, at: tuple[float, float], is_over: bool) -> None:
    place: dict[str, Any] = {"xytext": (7, 0), "va": "center"}
    if is_over:
        place = {"xytext": (0, 6), "ha": "center"}
    backing = {"facecolor": axes.get_facecolor(), "linewidth": 0, "pad": 0.4}
    axes.annotate(text, at, textcoords="offset points", size=10, bbox=backing, **place)


def _ends(value: words.Ranged) -> tuple[float, float]:
    low, high = (end if math.isfinite(end) else value.value for end in (value.low, value.high))
    return low, high


def _label_inches(label: str) -> float:
    return LINE_INCHES * (label.count("\n") + 1) + 0.04


def _grouped(items: Iterable[T], key: Callable[[T], Any]) -> dict[Any, list[T]]:
    groups: dict[Any, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups
