"""Numbers and lists as a designer would say them."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

from simbalance.errors import harmless
from simbalance.stats.rows import CellRows, GameFacts

POINTS = " percentage points"
"""In a sentence, since to a designer plain "points" are a score."""
_NUMERALS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


class Ranged(Protocol):
    """Any value with an interval: an estimate, a difference, or a `Point`."""

    @property
    def value(self) -> float: ...
    @property
    def low(self) -> float: ...
    @property
    def high(self) -> float: ...
    @property
    def share(self) -> bool: ...


@dataclass(frozen=True)
class Point:
    value: float
    low: float
    high: float
    share: bool = False


def amount(point: Ranged, unit: str = "") -> str:
    """Such as "26.1% (25.9 to 26.3)", or "43.2 turns (43.1 to 43.3)". `unit` follows the value."""
    text = f"{plain(point)} {unit}" if unit else plain(point)
    return text if _looks_exact(point) else f"{text} ({interval(point)})"


def rough(
    point: Ranged, reference: float | None = None, *, ranged: bool = True, unit: str = "%"
) -> str:
    """For a sentence: "71%" or, where the interval is wide enough to matter, "57% (51 to 65)".

    It has enough digits to show on which side of `reference` it lies. `unit` is for a share.
    """
    scale = 100 if point.share else 1
    value, low, high = (scale * part for part in (point.value, point.low, point.high))
    decimals = _rough_decimals(value, point.share)
    wide = (high - low) / 2 > (1.5 if point.share else 0.03 * abs(value))
    if reference is not None:
        shown = [value, low, high] if wide else [value]
        decimals = decimals_apart(shown, scale * reference, decimals)
    text = fixed(value, decimals) + (unit if point.share else "")
    ends = fixed(low, decimals), fixed(high, decimals)
    if not ranged or not wide or ends[0] == ends[1]:
        return text
    if math.isinf(low) or math.isinf(high):
        return f"{text} (on too few games)"
    return f"{text} ({ends[0]} to {ends[1]})"


def points(distance: Ranged) -> str:
    """A gap for a sentence, clear of 0 if it is: "3 percentage points (2 to 4)"."""
    return rough(distance, 0.0, unit=POINTS)


def share(value: float) -> str:
    """A share that is known exactly, such as a fair one: "25%", "33%" or "0.4%"."""
    return rough(Point(value, value, value, share=True))


def decimals_apart(values: Iterable[float], reference: float, least: int) -> int:
    """The decimals, from `least` to two more, at which no value looks like the reference."""
    others = [value for value in values if value != reference]
    for decimals in (least, least + 1):
        if all(fixed(value, decimals) != fixed(reference, decimals) for value in others):
            return decimals
    return least + 2


def fixed(value: float, decimals: int) -> str:
    text = f"{value:,.{decimals}f}"
    return text.replace("-", "−") if text.strip("-0.") else text.lstrip("-")


def _rough_decimals(value: float, is_share: bool) -> int:
    """Two significant figures; for a share near 100%, of what it lacks."""
    size = min(abs(value), abs(100 - value)) if is_share else abs(value)
    if size == round(size) or size < 1e-9:
        return 0
    figures = 1 if is_share and (size < 1 or value > 50) else 2
    return max(0, figures - 1 - math.floor(math.log10(size)))


def duration(minutes: float) -> str:
    if minutes < 1.5:
        return count(float(f"{60 * minutes:.2g}"), "second")
    return count(float(f"{minutes:.2g}") if minutes < 10 else round(minutes), "minute")


def durations(shortest: float, longest: float) -> str:
    """Such as "36 to 44 minutes"."""
    first, second = duration(shortest), duration(longest)
    if first == second:
        return f"about {first}"
    same_unit = (shortest < 1.5) == (longest < 1.5)
    return f"{first.split()[0] if same_unit else first} to {second}"


def pace(game: GameFacts) -> str:
    """Such as "20 seconds a turn and 5 minutes to set up"."""
    if game.fit:
        return f"the pace of {count(game.fit.plays, 'real play')}"
    times = (
        (game.seconds_per_turn, "second", "a turn"),
        (game.seconds_per_decision, "second", "a decision"),
        (game.setup_minutes, "minute", "to set up"),
    )
    return listed(f"{count(time, unit)} {what}" for time, unit, what in times if time)


def spelled(whole: int) -> str:
    return _NUMERALS[whole] if whole < len(_NUMERALS) else f"{whole:,}"


def players(how_many: int) -> str:
    return "one player" if how_many == 1 else f"{spelled(how_many)} players"


def plain(point: Ranged, value: float | None = None) -> str:
    """The value alone, or another in the same unit, to the digits that the interval supports."""
    return _digits(point, point.value if value is None else value) + ("%" if point.share else "")


def interval(point: Ranged, *, signed: bool = False) -> str:
    low, high = (_digits(point, end, signed) for end in (point.low, point.high))
    if math.isinf(point.low):
        return "too few games to bound" if math.isinf(point.high) else f"at most {high}"
    return f"at least {low}" if math.isinf(point.high) else f"{low} to {high}"


def change(point: Ranged) -> str:
    """A difference, such as "+1.2 points (+0.9 to +1.5)": a share changes by points."""
    if _looks_exact(point):
        return signed(point)
    return f"{signed(point)} ({interval(point, signed=True)})"


def _looks_exact(point: Ranged) -> bool:
    """An interval too narrow to print is left out, since "0 to 0" would claim certainty."""
    return _digits(point, point.low) == _digits(point, point.high)


def signed(point: Ranged) -> str:
    return _digits(point, point.value, signed=True) + (" points" if point.share else "")


def gap(size: float, share: bool) -> str:
    """A margin or distance: "1 point" for a share, else a bare number."""
    text = number(100 * size if share else size, significant=2)
    return f"{text} point{'' if text == '1' else 's'}" if share else text


def bounds(low: float, high: float, share: bool) -> str:
    """A range that the user gave: "at most 30%", "20 to 40". An open end is infinite."""
    least, most = (f"{number(100 * end, 6)}%" if share else number(end, 6) for end in (low, high))
    if math.isinf(low):
        return f"at most {most}"
    if math.isinf(high):
        return f"at least {least}"
    return least if low == high else f"{least} to {most}"


def number(value: float, significant: int = 3) -> str:
    """With all its whole digits, and decimals up to that many significant figures."""
    if not value or not math.isfinite(value):
        return f"{value:g}"
    decimals = max(0, significant - 1 - math.floor(math.log10(abs(value))))
    text = f"{value:,.{decimals}f}".replace("-", "−")
    return text.rstrip("0").rstrip(".") if decimals else text


def percent(share: float) -> str:
    """A share in passing. Only none is 0% and only all is 100%."""
    if 0.995 <= share < 1:
        return "over 99%"
    return f"{number(100 * share, significant=2)}%"


def roughly(games: int) -> str:
    """Rounded up to two significant figures."""
    unit = 10 ** max(0, len(str(games)) - 2)
    return f"{-(-games // unit) * unit:,}"


def count(value: float, noun: str) -> str:
    return f"{number(value)} {noun}{'' if value == 1 else 's'}"


def listed(items: Iterable[str], most: int = 6) -> str:
    """Such as "a, b and c"; past `most` items, "a, b and 7 more"."""
    parts = list(items)
    if len(parts) > most:
        parts = [*parts[: most - 1], f"{len(parts) - most + 1} more"]
    nested = any(", " in re.sub(r"\(.*?\)|\".*?\"", "", part) for part in parts)
    comma, last = ("; ", "; and ") if nested else (", ", " and ")
    return last.join(filter(None, [comma.join(parts[:-1]), *parts[-1:]]))


def said_once(texts: Iterable[str]) -> str:
    """The texts as one, without any sentence twice."""
    sentences = (part for text in texts for part in re.split(r"(?<=\.) (?=[A-Z])", text))
    return " ".join(filter(None, dict.fromkeys(sentences)))


def quoted(name: str) -> str:
    """A variant's name. One that is an ordinary word would read as part of the sentence."""
    return f'"{name}"' if name.isidentifier() and len(name) > 1 else name


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def cell_names(cells: Sequence[CellRows]) -> list[str]:
    """For each cell, just what sets it apart from the others."""
    parts = [(cell.variant, count(cell.players, "player"), cell.lineup) for cell in cells]
    varying = [place for place in range(3) if len({part[place] for part in parts}) > 1]
    # A line-up that is named after its seats changes with their number, and adds nothing.
    if len({cell.labels for cell in cells}) == 1 and varying[-2:] == [1, 2]:
        varying.pop()
    return [", ".join(part[place] for place in varying or [1]) for part in parts]


def unbroken(text: str) -> str:
    """Keeps a number on the same line as its unit when the text is wrapped."""
    return re.sub(r"(?<=\d) (?=(point|player|minute|round|turn)s?\b)", "\u00a0", text)


def printable(text: str) -> str:
    """On one line, without the control characters that a terminal or a page would act on."""
    decoded = harmless(text).encode("utf-8", "surrogateescape").decode("utf-8", "replace")
    return harmless(decoded).replace("\n", " ")


def _digits(point: Ranged, value: float, signed: bool = False) -> str:
    scale = 100 if point.share else 1
    text = f"{value * scale:{'+' if signed else ''},.{_decimals(point)}f}"
    if not text.strip("+-0."):
        text = text.lstrip("+-")
    return text.replace("-", "−")


def _decimals(point: Ranged) -> int:
    scale = 100 if point.share else 1
    value, half = abs(point.value * scale), (point.high - point.low) * scale / 2
    ends = [end for end in (point.value, point.low, point.high) if math.isfinite(end)]
    if not point.share and all(end == round(end) for end in ends):
        return 0
    supported = -math.floor(math.log10(half)) if 0 < half < math.inf else 1
    decimals = min(max(supported, 0 if value >= 100 and not point.share else 1), 2)
    # Something rare must not be rounded to nothing, nor something common to certainty.
    nearest = min(value, abs(100 - value)) if point.share else value
    if point.share and not nearest and 0 < half < 0.05:
        return -math.floor(math.log10(2 * half))
    if 1e-7 < nearest < 0.1:
        decimals = max(decimals, min(supported, -math.floor(math.log10(nearest)) + 1))
    return decimals
