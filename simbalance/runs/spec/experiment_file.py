"""Reading an experiment file, and remembering the line of each key."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from simbalance.errors import InputError
from simbalance.runs.text import read_text

Places = dict[tuple[str, ...], int]
_KEY = r"""(?:[\w*-]+|"[^"\n]*"|'[^'\n]*')"""
_DOTTED = rf"{_KEY}(?:\s*\.\s*{_KEY})*"
# In these tables a dotted key is one name, such as a metric's, and not a table within a table.
_FLAT = ("gate", "goals", "vary")


def normal_key(key: str) -> str:
    return re.sub(r"[-\s]+", "_", key.strip().casefold())


def read_experiment_file(path: Path, aliases: Mapping[str, str]) -> tuple[dict[str, Any], Places]:
    text = read_text(path).replace("\u00a0", " ")
    try:
        parsed = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(_syntax_message(path, text, str(error))) from None

    def top(key: str) -> str:
        return aliases.get(normal_key(key), normal_key(key))

    places: Places = {}
    for parts, line in _keys(text):
        name, rest = top(parts[0]), parts[1:]
        if name in _FLAT and rest:
            rest = (".".join(rest),)
        elif name == "limits":
            rest = tuple(map(normal_key, rest))
        for length in range(len(rest) + 1):
            places.setdefault((name, *rest[:length]), line)
    values: dict[str, Any] = {}
    for key, value in parsed.items():
        name = top(key)
        if name in values:
            raise InputError(f'{path}, line {places[(name,)]}: "{name}" is given twice. Keep one.')
        if name in _FLAT and isinstance(value, dict):
            value = dict(_flattened(value))
        if name == "limits":
            value = [_normal_keys(each) for each in (value if isinstance(value, list) else [value])]
        values[name] = value.strip() if isinstance(value, str) else value
        for inner in _inner_keys(name, value):
            places.setdefault(inner, places.get(inner[:-1], 1))
    return values, places


def _normal_keys(table: Any) -> Any:
    return {normal_key(k): v for k, v in table.items()} if isinstance(table, dict) else table


def _inner_keys(name: str, value: Any) -> Iterator[tuple[str, ...]]:
    """The keys within a table, so that those of an inline table have a line too."""
    yield (name,)
    if name == "variants" and not isinstance(value, dict):
        yield from ((name, str(item)) for item in (value if isinstance(value, list) else [value]))
    for key, inner in value.items() if isinstance(value, dict) else ():
        yield name, key
        yield from ((name, key, each) for each in (inner if isinstance(inner, dict) else ()))


def _flattened(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _keys(text: str) -> Iterator[tuple[tuple[str, ...], int]]:
    """Each key's whole path, and its line. tomllib keeps no positions."""
    table: tuple[str, ...] = ()
    repeats: dict[tuple[str, ...], int] = {}

    def parts(dotted: str) -> tuple[str, ...]:
        return tuple(part.strip("\"'") for part in re.findall(_KEY, dotted))

    for number, line in enumerate(text.split("\n"), 1):
        if header := re.fullmatch(rf"\s*(\[\[?)\s*({_DOTTED})\s*\]\]?\s*(#.*)?", line):
            table = parts(header[2])
            if header[1] == "[[":
                repeats[table] = repeats.get(table, -1) + 1
                table = (*table, str(repeats[table]))
            yield table, number
        elif pair := re.match(rf"\s*({_DOTTED})\s*=", line):
            yield (*table, *parts(pair[1])), number


def _syntax_message(path: Path, text: str, error: str) -> str:
    lines = text.rstrip("\n").split("\n")
    position = re.search(r" \(at (?:line (\d+).*|end of document)\)", error)
    number = min(int(position[1]), len(lines)) if position and position[1] else len(lines)
    line = lines[number - 1].strip()
    cause = error[: position.start()] if position else error
    cures = (
        (r"[“”‘’„]", 'Use straight quotes (") in place of curly ones.'),
        (r'"[^"]*\\', "In a path, use / or put it in 'single quotes'."),
        (r"=\s*(True|False|TRUE|FALSE)\b", "Write true and false in lower case."),
        (r"=\s*\d+,\d", 'Write a list as [2, 3], a fraction as 0.5 and a large number as "1M".'),
        (r"^[^=\"']*[*\x80-\U0010ffff][^=]*(=|\]$)", 'Put quotes around the name, as in "win.*".'),
        (r"=\s*[^\s\"'\[{]*[^\s\d\"'\[{._]", 'Text needs quotes, as in games = "1M".'),
    )
    cure = next((cure for pattern, cure in cures if re.search(pattern, line)), "")
    if "overwrite" in cause or "twice" in cause:
        cause, cure = "this is given twice", "Keep one."
    cure = cure or "Each line is key = value, or a [table]."
    return f"{path}, line {number}: cannot read `{line[:80]}` ({cause.lower()}). {cure}"
