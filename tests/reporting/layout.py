"""Lays a figure out as saving it would, and says what a reader would trip over."""

import warnings
from itertools import combinations
from unittest.mock import patch

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text

LEAST_WIDTH, LEAST_HEIGHT = 1.5, 0.25  # inches


def drawn_texts(drawn):
    """Each text that is really drawn, with its box. An axis keeps ticks that it never draws."""
    boxes, draw = {}, Text.draw

    def record(text, renderer):
        if text.get_visible() and text.get_text().strip():
            boxes[text] = Text.get_window_extent(text, renderer)
        draw(text, renderer)

    FigureCanvasAgg(drawn)
    with patch.object(Text, "draw", record):
        drawn.draw_without_rendering()
    return boxes


def faults(drawn):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        boxes = {text: box.padded(-0.5) for text, box in drawn_texts(drawn).items()}
    found = [f"warning: {warning.message}" for warning in caught]
    for text, box in boxes.items():
        if not (drawn.bbox.contains(*box.min) and drawn.bbox.contains(*box.max)):
            found.append(f"clipped: {text.get_text()!r}")
    for first, second in combinations(boxes, 2):
        if boxes[first].overlaps(boxes[second]):
            found.append(f"overlap: {first.get_text()!r} and {second.get_text()!r}")
    for axes in [panel for host in drawn.axes for panel in host.child_axes or [host]]:
        width, height = axes.get_window_extent().size / drawn.dpi
        if width < LEAST_WIDTH or height < LEAST_HEIGHT:
            found.append(f"collapsed: {width:.2f} by {height:.2f} inches")
    return found
