"""The small languages of the command line: counts, lists, settings, strategies and ranges."""

import re
import shlex
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from typing import Any

from simbalance.errors import InputError

MOST_GAMES = 10_000_000_000
MOST_CELLS = 1_024
_NUMBER = r"[-+]?(?:\d+(?:\.\d+)?|\.\d+)"
_SUFFIXES = {"": 1, "k": 1_000, "m": 1_000_000, "b": 1_000_000_000}


def parse_count(value: object) -> int:
    """`1M`, `250k`, `1e6`, `1_000_000` or `1,000,000`."""
    text = str(value).strip().casefold()
    if re.fullmatch(r"[1-9]\d{0,2}(\.\d{3})+", text) and isinstance(value, str):
        raise InputError(f'"{value}" could mean two numbers. Write {text.replace(".", "")}.')
    if re.fullmatch(r"\d{1,3}([,' \u00a0\u202f]\d{3})+\s*[kmb]?", text):
        text = re.sub(r"[^\dkmb]", "", text)
    found = re.fullmatch(rf"({_NUMBER}(?:e\+?\d{{1,2}})?)\s*([kmb]?)", text.replace("_", ""))
    if not found or len(text) > 40:
        raise InputError(f'"{value}" is not a number of games. Write it like 5000, 250k or 1M.')
    count = Decimal(found[1]) * _SUFFIXES[found[2]]
    if count != count.to_integral_value():
        raise InputError(f"{value} is not a whole number of games. Try {max(round(count), 1)}.")
    if not 1 <= count <= MOST_GAMES:
        raise InputError(f"{value} is outside the range of 1 to {MOST_GAMES:,} games.")
    return int(count)


def split_list(text: str) -> list[str]:
    """Split at the commas that lie outside brackets."""
    parts, depth, start = [], 0, 0
    for index, character in enumerate(text):
        depth += (character == "[") - (character == "]")
        if depth < 0:
            break
        if character == "," and depth == 0:
            parts.append(text[start:index].strip())
            start = index + 1
    if depth:
        raise InputError(f'The brackets in "{text}" do not match.')
    return [*parts, text[start:].strip()] if text.strip() else []


def parse_list(text: str) -> list[str]:
    """`3,3,4` or `[3,3,4]`."""
    parts = split_list(text)
    if len(parts) == 1 and parts[0].startswith("[") and parts[0].endswith("]"):
        return split_list(parts[0][1:-1])
    return parts


def parse_assignment(
    text: str, example: str = "KEY=VALUE", last_equals: bool = False
) -> tuple[str, str]:
    """With `last_equals` the key may hold a `=`, as a metric's condition does."""
    parts = text.rpartition("=") if last_equals else text.partition("=")
    key, equals, value = (part.strip() for part in parts)
    if not (key and equals) or key.endswith(("<", ">", "!")):
        raise InputError(f'"{text}" should look like {example}.')
    return key, value


def parse_assignments(text: str) -> dict[str, str]:
    """`a=1,b=[2,3]`. A part without `=` goes on with the list before it: `b=2,3`."""
    values: dict[str, str] = {}
    key = ""
    for part in split_list(text):
        if key and part and "=" not in part:
            values[key] += f",{part}"
            continue
        key, value = parse_assignment(part)
        if key in values:
            raise InputError(f'"{text}" gives {key} twice. Keep one.')
        values[key] = value
    return values


@dataclass(frozen=True)
class StrategyText:
    """`LABEL=NAME:key=value,key=value`, taken apart."""

    label: str
    name: str
    parameters: dict[str, str]


def parse_strategy(text: str) -> StrategyText:
    text = text.strip()
    found = re.fullmatch(
        r"(?:(?P<label>[^=:]+)=)?(?P<name>[^=]*?\.(?:py|npz)|[^=:]+)(?::(?P<parameters>.*))?",
        text,
        re.IGNORECASE | re.DOTALL,
    )
    if not found or not found["name"].strip() or not (found["label"] or text).strip():
        raise InputError(f'"{text}" should look like NAME, FILE.py or LABEL=NAME:key=value.')
    parameters = parse_assignments(found["parameters"] or "")
    return StrategyText((found["label"] or text).strip(), found["name"].strip(), parameters)


def parse_lineup(text: str) -> list[str]:
    """Strategies apart by spaces. Quotes keep a path with spaces together."""
    words = shlex.shlex(text, posix=True)
    words.whitespace_split, words.escape, words.commenters = True, "", ""
    try:
        return list(words)
    except ValueError:
        raise InputError(f"The quotes in the line-up {text} do not match.") from None


@dataclass(frozen=True)
class Range:
    """`LO..HI[:STEP]`, ends included. Whole numbers step by 1 unless told otherwise."""

    low: Decimal
    high: Decimal
    step: Decimal | None
    whole: bool

    def values(self) -> list[int | float]:
        if self.step is None:
            raise InputError(f"{self.low}..{self.high} needs a step, as in 0.1..0.5:0.1.")
        count = int((self.high - self.low) / self.step) + 1
        if count > MOST_CELLS:
            raise InputError(
                f"{self.low}..{self.high} has {count:,} values; the limit is {MOST_CELLS:,}. "
                "Give a larger step, as in 0..5000:500."
            )
        kind = int if self.whole else float
        return [kind(self.low + index * self.step) for index in range(count)]


def parse_range(text: object) -> Range | None:
    """None if `text` is not written as a range."""
    found = re.fullmatch(
        rf"\s*({_NUMBER})\s*\.\.\s*({_NUMBER})\s*(?::\s*({_NUMBER})\s*)?", str(text)
    )
    if not found:
        return None
    try:
        low, high = Decimal(found[1]), Decimal(found[2])
        whole = not any("." in (part or "") for part in found.groups())
        step = Decimal(found[3]) if found[3] else Decimal(1) if whole else None
    except InvalidOperation:
        return None
    if high < low:
        raise InputError(f"The range {text} is empty. Did you mean {high}..{low}?")
    if step is not None and step <= 0:
        raise InputError(f"The step of {text} must be above 0.")
    return Range(low, high, step, whole)


def parse_values(values: object) -> list[Any]:
    """What a varied key takes: `A,B`, `4..6`, a mix of the two, or a list."""
    if isinstance(values, str):
        values = split_list(values)
    elif hasattr(values, "tolist"):
        values = values.tolist()
    found: list[Any] = []
    for value in values if isinstance(values, list | tuple | range) else [values]:
        span = parse_range(value) if isinstance(value, str) else None
        found += span.values() if span else [value]
    return found


def typed(value: object) -> str:
    """A setting's value as it would be typed."""
    if isinstance(value, list | tuple):
        return f"[{','.join(map(typed, value))}]"
    return str(value).lower() if isinstance(value, bool) or value is None else str(value)
