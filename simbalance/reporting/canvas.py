"""The one place that makes matplotlib figures. Import it late: matplotlib is slow to load."""

import io
import math
import re
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

import matplotlib
import matplotlib.figure
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.text import Text

from simbalance.errors import InputError
from simbalance.reporting.document import Figure
from simbalance.reporting.lettering import USUAL_FONT, font_for, width, wrapped
from simbalance.reporting.words import printable

# Narrow, with large type, so that the figure can still be read at the width of a phone.
WIDTH_INCHES = 6.2
TYPE_POINTS = 11
LINE_INCHES = 0.19
LONGEST_NAME = 90
MARKERS = "osD^vPX"
_STYLE: dict[Any, Any] = {
    "font.family": USUAL_FONT,
    "font.size": TYPE_POINTS,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#888888",
    "axes.axisbelow": True,
    "grid.color": "#e8e8e8",
    "figure.facecolor": "white",
}


class _ShownInNotebooks(matplotlib.figure.Figure):
    """A notebook shows plain figures only once pyplot has been set up, which this never needs."""

    def _repr_png_(self) -> bytes:
        return png(self)


class Canvas:
    """What a chart draws on: a new figure, or the axes that a caller gave."""

    def __init__(
        self, figure: Figure, labels: Mapping[str, str], ax: Axes | Sequence[Axes] | None = None
    ) -> None:
        self._figure, self._labels = figure, labels
        self._given: list[Axes] = [] if ax is None else list(np.ravel(np.array(ax, dtype=object)))
        self._panels: list[Axes] = []
        self._fonts: set[str] = set()
        self.legend: dict[str, Artist] = {}
        """What a chart cannot label in place, by name."""
        self.stand_ins: dict[str, str] = {}
        """For text that no font here can draw, what is drawn in its place."""

    def draw(self, title: str | None = None) -> matplotlib.figure.Figure:
        with matplotlib.rc_context({} if self._given else _STYLE):
            self._figure.plot(self)
            title = self._figure.title if title is None else title
            if self._given:
                self._finish_given(title)
            else:
                self._finish_own(title)
            drawn: Any = self._panels[0].figure.figure
            for part in [*self._given] or [drawn]:
                for text in part.findobj(Text):
                    family = [*text.get_fontfamily(), *sorted(self._fonts)]
                    text.set(parse_math=False, usetex=False, fontfamily=family)
        assert isinstance(drawn, matplotlib.figure.Figure)
        return drawn

    def panels(self, heights: Mapping[str, float], columns: int = 1) -> dict[str, Axes]:
        """Axes with common scales for each panel, given its name and its height in inches."""
        if not self._given:
            self._panels = self._grid(list(heights.values()), columns)
        elif len(self._given) == len(heights):
            self._panels = self._given
        elif len(self._given) == 1:
            self._panels = _stacked_within(self._given[0], list(heights.values()))
        else:
            raise InputError(
                f"This figure has {len(heights)} panels. Give one Axes, or one for each panel."
            )
        for name, axes in zip(heights, self._panels, strict=True):
            heading = self.text(name, 2.8 / columns + 0.6)
            axes.set_title(heading, loc="left", fontsize="medium", fontweight="bold", alpha=0.75)
        return dict(zip(heights, self._panels, strict=True))

    def text(self, text: str, inches: float, *, is_name: bool = True) -> str:
        """As it is to be drawn: renamed, harmless, in letters that we have, and wrapped."""
        text = printable(self._renamed(text))
        if is_name and len(text) > LONGEST_NAME:
            text = f"{text[: LONGEST_NAME // 2]}…{text[-LONGEST_NAME // 2 :]}"
        parts = []
        for font, letters in groupby(text, font_for):
            part = "".join(letters)
            if font is None:
                part = self.stand_ins.setdefault(part, f"[{len(self.stand_ins) + 1}]")
            elif font.family_name != USUAL_FONT:
                self._fonts.add(font.family_name)
            parts.append(part)
        return wrapped("".join(parts), inches, TYPE_POINTS)

    def style(self, series: str) -> dict[str, Any]:
        """The series' colour, and a marker that tells it apart in black and white."""
        colour, place = self._figure.style(series)
        return {"color": colour, "marker": MARKERS[place % len(MARKERS)]}

    def _renamed(self, text: str) -> str:
        names = sorted(filter(None, self._labels), key=len, reverse=True)
        if not names:
            return text
        # Whole words only, and not the article that may begin a sentence.
        pattern = rf"(?<![\w=.])(?!^A [a-z])({'|'.join(map(re.escape, names))})(?![\w=]|\.\d)"
        if text in self._labels:
            return str(self._labels[text])
        return re.sub(pattern, lambda found: str(self._labels[found[0]]), text)

    def _grid(self, heights: list[float], columns: int) -> list[Axes]:
        rows = [max(heights[start : start + columns]) for start in range(0, len(heights), columns)]
        drawn = _ShownInNotebooks(figsize=(WIDTH_INCHES, sum(rows)), layout="constrained")
        grid = drawn.add_gridspec(len(rows), columns, height_ratios=rows, hspace=0)
        return [drawn.add_subplot(grid[place]) for place in range(len(heights))]

    def _finish_own(self, title: str) -> None:
        """Add the title and the legend, and make room for them and for the panels' own text."""
        drawn: Any = self._panels[0].figure
        title = self.text(title, 0.77 * WIDTH_INCHES, is_name=False)  # it is larger, and bold
        drawn.suptitle(title, x=0.01, ha="left", fontsize=12, fontweight="bold")
        lines = 1.1 * len(title.splitlines()) + 1
        for axes in self._panels:
            if axes.get_subplotspec().is_first_col():  # type: ignore[union-attr]
                lines += 2 + f"{axes.get_title('left')} ".count("\n")
                lines += bool(axes.get_title("left")) + len(axes.get_xlabel().splitlines())
        if self.legend:
            labels = [self.text(label, WIDTH_INCHES - 1) for label in self.legend]
            widest = max(width(label, TYPE_POINTS) for label in labels)
            columns = max(1, min(len(labels), int(WIDTH_INCHES / (widest + 0.75))))
            self._add_legend(drawn, labels, loc="outside lower center", ncols=columns)
            lines += math.ceil(len(labels) / columns) * 1.3 + "".join(labels).count("\n") + 0.5
        drawn.set_figheight(drawn.get_figheight() + LINE_INCHES * lines)

    def _finish_given(self, title: str) -> None:
        host = self._given[0]
        inches = host.get_window_extent().width / host.figure.dpi
        lines = [self.text(title, 0.85 * inches, is_name=False), host.get_title("left")]
        host.set_title("", loc="left")
        host.set_title("\n".join(filter(None, lines)))
        if self.legend:
            labels = [self.text(label, inches / 2) for label in self.legend]
            self._add_legend(self._panels[-1], labels, loc="upper left", bbox_to_anchor=(1, 1))

    def _add_legend(self, owner: Any, labels: list[str], **place: Any) -> None:
        legend = owner.legend(list(self.legend.values()), ["-"] * len(labels), **place)
        legend.set_frame_on(False)
        # Set afterwards, since matplotlib may hide a label that starts with an underscore.
        for text, label in zip(legend.get_texts(), labels, strict=True):
            text.set_text(label)


def _stacked_within(host: Axes, heights: list[float]) -> list[Axes]:
    """Panels that share out the room of one Axes, each under a gap for its heading."""
    host.set_axis_off()
    gap = min(0.5 * host.figure.dpi / host.get_window_extent().height, 0.6 / len(heights))
    scale = (1 - gap * (len(heights) - 0.4)) / sum(heights)
    panels, bottom = [], 1 + 0.4 * gap
    for height in heights:
        bottom -= gap + scale * height
        panels.append(host.inset_axes((0, bottom, 1, scale * height)))
    return panels


def png(drawn: matplotlib.figure.Figure) -> bytes:
    buffer = io.BytesIO()
    with matplotlib.rc_context(_STYLE):
        drawn.savefig(buffer, format="png", dpi=160, metadata={"Software": "simbalance"})
    return buffer.getvalue()
