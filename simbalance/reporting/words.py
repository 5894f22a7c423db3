"""Numbers and lists as a designer would say them."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

from simbalance.stats.rows import CellRows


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


def amount(one: Ranged, unit: str = "") -> str:
    """Such as "26.1% (25.9 to 26.3)", or "43.2 turns (43.1 to 43.3)". `unit` follows the value."""
    return f"{plain(one)}{f' {unit}' if unit else ''} ({interval(one)})"


def plain(one: Ranged, value: float | None = None) -> str:
    """The value alone, or another in the same unit, to the digits that the interval supports."""
    return _digits(one, one.value if value is None else value) + ("%" if one.share else "")


def interval(one: Ranged, *, signed: bool = False) -> str:
    low, high = (_digits(one, end, signed) for end in (one.low, one.high))
    if math.isinf(one.low):
        return "too few games to bound" if math.isinf(one.high) else f"at most {high}"
    return f"at least {low}" if math.isinf(one.high) else f"{low} to {high}"


def change(one: Ranged) -> str:
    """A difference, such as "+1.2 points (+0.9 to +1.5)": a share changes by points."""
    return f"{signed(one)} ({interval(one, signed=True)})"


def signed(one: Ranged) -> str:
    return _digits(one, one.value, signed=True) + (" points" if one.share else "")


def gap(size: float, share: bool) -> str:
    """A margin or distance: "1 point" for a share, else a bare number."""
    text = number(100 * size if share else size, significant=2)
    return f"{text} point{'' if text == '1' else 's'}" if share else text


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
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]", " ", text)


def _digits(one: Ranged, value: float, signed: bool = False) -> str:
    scale = 100 if one.share else 1
    text = f"{value * scale:{'+' if signed else ''},.{_decimals(one)}f}"
    if not text.strip("+-0."):
        text = text.lstrip("+-")
    return text.replace("-", "−")


def _decimals(one: Ranged) -> int:
    scale = 100 if one.share else 1
    value, half = abs(one.value * scale), (one.high - one.low) * scale / 2
    ends = [end for end in (one.value, one.low, one.high) if math.isfinite(end)]
    if not one.share and all(end == round(end) for end in ends):
        return 0
    supported = -math.floor(math.log10(half)) if 0 < half < math.inf else 1
    decimals = min(max(supported, 0 if value >= 100 and not one.share else 1), 2)
    # Something rare must not be rounded to nothing, nor something common to certainty.
    nearest = min(value, abs(100 - value)) if one.share else value
    if one.share and not nearest and 0 < half < 0.05:
        return -math.floor(math.log10(2 * half))
    if 1e-7 < nearest < 0.1:
        decimals = max(decimals, min(supported, -math.floor(math.log10(nearest)) + 1))
    return decimals
