"""Text for figures: which font can draw it, and where its lines must break."""

import re
import textwrap
from functools import cache

from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

from simbalance.reporting.words import unbroken

USUAL_FONT = "DejaVu Sans"
POINTS_PER_INCH = 72


@cache
def font_for(letter: str) -> FT2Font | None:
    """The usual font if it has the letter, or else the first on this machine that does."""
    usual = font_manager.get_font(font_manager.findfont(USUAL_FONT))
    if usual.get_char_index(ord(letter)):
        return usual
    # Plain faces have the shortest names. matplotlib's own list misses newly installed fonts.
    for path in sorted(font_manager.findSystemFonts(), key=lambda path: (len(path), path)):
        try:
            font = FT2Font(path)
            if font.scalable and font.get_char_index(ord(letter)) and "LastResort" not in path:
                font_manager.fontManager.addfont(path)
                return font
        except (OSError, RuntimeError):
            continue
    return None


def wrapped(text: str, inches: float, size: float) -> str:
    """In lines that fit that width, in type of `size` points."""
    text = unbroken(re.sub(r",(?=[\w.]+=)", ", ", text))
    lines = [text]
    for letters in range(len(text), 0, -1):
        if max(width(line, size) for line in lines) <= inches:
            break
        wrapper = textwrap.TextWrapper(letters)
        if any(len(word) > letters for word in text.split(" ")):
            wrapper.wordsep_re = re.compile(r"( +|(?<=[_-]))")  # long_names break between words
        lines = wrapper.wrap(text) or [""]
    return "\n".join(lines)


def width(line: str, size: float) -> float:
    """In inches."""
    return sum(map(_ems, line)) * size / POINTS_PER_INCH


@cache
def _ems(letter: str) -> float:
    font = font_for(letter)
    if font is None:
        return 1
    font.set_size(100, POINTS_PER_INCH)
    return float(font.load_char(ord(letter)).linearHoriAdvance) / 2**16 / 100
