"""The one place that makes matplotlib figures. Import it late: matplotlib is slow to load."""

import io
import textwrap
import warnings
from typing import Any

import matplotlib
import matplotlib.figure
from matplotlib.text import Text

from simbalance.reporting.document import Figure
from simbalance.reporting.words import printable, unbroken

# Narrow, with large type, so that the figure can still be read at the width of a phone.
WIDTH_INCHES = 6.6
DOTS_PER_INCH = 150
TITLE_LETTERS = 60

_STYLE: dict[Any, Any] = {
    "font.size": 11,
    "text.parse_math": False,
    "text.usetex": False,
    "axes.formatter.useoffset": False,
    "axes.formatter.limits": (-6, 9),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#777777",
    "axes.axisbelow": True,
    "grid.color": "#e4e4e4",
    "legend.frameon": False,
    "legend.fontsize": 10,
    "figure.facecolor": "white",
}


class _ShownInNotebooks(matplotlib.figure.Figure):
    """A notebook shows plain figures only once pyplot has been set up, which this never needs."""

    def _repr_png_(self) -> bytes:
        return png(self)


def draw(figure: Figure) -> matplotlib.figure.Figure:
    title = textwrap.wrap(unbroken(figure.title), TITLE_LETTERS, max_lines=4, placeholder="…")
    with matplotlib.rc_context(_STYLE):
        size = WIDTH_INCHES, figure.height + 0.25 * len(title)
        drawn = _ShownInNotebooks(figsize=size, layout="constrained")
        drawn.suptitle("\n".join(title), x=0.01, ha="left", fontsize=12, fontweight="bold")
        figure.plot(drawn.add_subplot())
        for text in drawn.findobj(Text):
            text.set_text("\n".join(map(printable, text.get_text().split("\n"))))
    return drawn


def png(drawn: matplotlib.figure.Figure) -> bytes:
    buffer = io.BytesIO()
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        # A letter that the font lacks is drawn as a box; the alt text still has it.
        warnings.filterwarnings("ignore", message="Glyph .* missing|Matplotlib currently does not")
        drawn.savefig(buffer, format="png", dpi=DOTS_PER_INCH, metadata={"Software": "simbalance"})
    return buffer.getvalue()
