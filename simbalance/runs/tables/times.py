"""Durations and times of day, as people write them. Each raises ValueError with the cure."""

import re
import unicodedata
from contextlib import suppress
from datetime import date
from typing import NamedTuple

HOUR, DAY = 60, 24 * 60
# A game may go on past noon or midnight, but an end that seems to come first is likelier a slip.
LONGEST_OVERNIGHT = 6 * HOUR

_NUMBER = r"\d+(?:[.,]\d+)?"
_UNITS = {
    r"h|hrs?|hours?|std|stunden?|heures?|horas?": 60.0,
    r"m|mn|mins?|minut(?:es?|en|os?|i)|['’′]": 1.0,
    r"s|se[ck]s?|seconds?|sekunden": 1 / 60,
}
_PARTS = re.compile(
    r"(?:\s*,?\s*(?:and )?)".join(rf"(?:({_NUMBER}) ?(?:{unit})\.?)?" for unit in _UNITS)
)
_HOURS, _MINUTES, _ = (rf"(?:{unit})\.?" for unit in _UNITS)
_ROUGHLY = re.compile(r"(?:[~≈]|about|around|roughly|approx\.?|ca?\.|ca) ?")
_CLOCK = re.compile(
    r"(?:(?P<day>.*\d.*?)(?:,? |(?<=\d)t)(?:at )?)??(?P<hour>\d{1,2})"
    r"(?:(?:[:.]| ?h ?)(?P<minute>\d\d)(?::(?P<second>\d\d)(?:\.\d+)?)?)?"
    r" ?(?:(?P<half>[ap])\.?m\.?|(?P<unit>h|uhr)|z|(?P<zone>[+-]\d\d:?\d\d))?"
)
_FORMS = "Write it as 47, 47 min, 1:05 or 1h05"


def tidy(text: str) -> str:
    """In lower case, with single spaces, and without a leading "about"."""
    text = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    return text[found.end() :] if (found := _ROUGHLY.match(text)) else text


def unit_named(heading: str) -> float | None:
    """The minutes in the unit that a heading such as "Time (hours)" names."""
    words = re.findall(r"[^\W\d_]+", heading.casefold())
    named = {size for unit, size in _UNITS.items() for word in words if re.fullmatch(unit, word)}
    return named.pop() if len(named) == 1 else None


def minutes_in(text: str, heading: str = "") -> float:
    """Of a duration that is more than a bare number."""
    text = tidy(text)
    if found := re.fullmatch(r"(\d+):([0-5]\d)(?::([0-5]\d)(?:\.\d+)?)? ?(.*)", text):
        first, second, third, unit = found.groups()
        if not unit or re.fullmatch(f"{_HOURS}|{_MINUTES}", unit):
            return _with_colons(int(first), int(second), third, unit, heading)
    if found := re.fullmatch(rf"(\d+) ?{_HOURS} ?([0-5]\d)", text):
        return int(found[1]) * HOUR + int(found[2])
    if (found := _PARTS.fullmatch(text)) and any(found.groups()):
        if re.fullmatch(r"\d+[.,](15|30|45)|.*[.,]\d{3}", found[1] or ""):
            whole, rest = re.split("[.,]", found[1])
            raise ValueError(
                f"it could be a fraction, or minutes. Write {whole}h{rest[:2]} for those"
            )
        parts = zip(found.groups("0"), _UNITS.values(), strict=True)
        return sum(float(number.replace(",", ".")) * size for number, size in parts)
    ends = re.split(r" ?(?:[-–—]|\bto\b) ?", text)
    if len(ends) == 2 and all(":" in end for end in ends):
        return minutes_between(*ends)
    raise ValueError(f"it is not a duration. {_FORMS}")


def _with_colons(first: int, second: int, third: str | None, unit: str, heading: str) -> float:
    as_hours, as_minutes = first * HOUR + second + int(third or 0) / 60, first + second / 60
    if unit and not third:
        return as_hours if re.fullmatch(_HOURS, unit) else as_minutes
    if (
        re.search(r"\b(mm?|min):(ss?|sec)\b", heading, re.IGNORECASE)
        and "h:" not in heading.lower()
    ):
        # A spreadsheet takes 47:30 for hours, and adds seconds.
        return as_minutes if not third or (first and third == "00") else as_hours
    if as_hours < LONGEST_OVERNIGHT:
        return as_hours
    if first >= 24 and not third:
        return as_minutes
    raise ValueError(
        f"it could be hours, minutes or a time of day. Write {first}h{second:02} or {first} min"
    )


class _Moment(NamedTuple):
    day: str
    minutes: float
    is_open: bool  # it could be before noon or after
    zone: str


def _moment(text: str) -> _Moment:
    text = re.sub(r"^(\d\d?)([0-5]\d)$", r"\1:\2", tidy(text))
    found = _CLOCK.fullmatch(text)
    if found and (found["minute"] or found["half"] or found["unit"]):
        hour, minute, half = int(found["hour"]), int(found["minute"] or 0), found["half"]
        if minute < HOUR and hour <= (12 if half else 24):
            is_open = not half and 1 <= hour <= 12
            hour = hour % 12 + 12 * (half == "p") if half else hour
            minutes = hour * HOUR + minute + int(found["second"] or 0) / 60
            return _Moment(found["day"] or "", minutes, is_open, found["zone"] or "")
    raise ValueError(f'"{text[:40]}" is not a time of day. Write it as 19:30 or 7:30 pm')


def minutes_between(start: str, end: str) -> float:
    """Of two times of day, with or without their dates."""
    first, last = _moment(start), _moment(end)
    minutes = last.minutes - first.minutes
    cure = "Correct them, or give the minutes instead"
    if first.zone != last.zone:
        raise ValueError(f"the start and the end are in different time zones. {cure}")
    if first.day and last.day and first.day != last.day:
        with suppress(ValueError):
            minutes += DAY * (date.fromisoformat(last.day) - date.fromisoformat(first.day)).days
            return minutes
        if not 0 < minutes + DAY <= LONGEST_OVERNIGHT:
            raise ValueError(f"the start and the end are on different days. {cure}")
        return minutes + DAY
    # "11:30 to 12:15" and "12:30 to 1:15" are on a clock of twelve hours, as is "7:30 to 8:15 pm".
    if minutes > 0 and (first.is_open == last.is_open or minutes < 12 * HOUR):
        return minutes
    minutes %= 12 * HOUR if first.is_open or last.is_open else DAY
    if not 0 < minutes <= LONGEST_OVERNIGHT:
        raise ValueError(f"the end does not follow the start. {cure}")
    return minutes
