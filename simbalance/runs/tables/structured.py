"""JSON, YAML and TOML, and the shapes that a table takes in them."""

import json
import math
import tomllib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

import yaml

from simbalance.errors import InputError
from simbalance.runs.tables.header import Vocabulary, key_of
from simbalance.runs.tables.sheet import (
    ABSENT,
    MOST_COLUMNS,
    MOST_ROWS,
    Row,
    Sheet,
    is_blank,
    quoted,
    too_long,
)

SUFFIXES = (".json", ".yaml", ".yml", ".toml")
_DEEPEST = 50
_SafeLoader: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


class _TextLoader(_SafeLoader):  # type: ignore[misc]
    """Leaves single values as text, since YAML would read a card "No" as false, and 010 as 8."""

    yaml_implicit_resolvers: ClassVar[dict[str, Any]] = {
        first: [(tag, pattern) for tag, pattern in resolvers if tag.endswith(("null", "merge"))]
        for first, resolvers in _SafeLoader.yaml_implicit_resolvers.items()
    }

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        _unique([(key.value, None) for key, _ in node.value if isinstance(key, yaml.ScalarNode)])
        return super().construct_mapping(node, deep)


def parse(path: Path, text: str, *, table: bool = False) -> Any:
    """The data in a file. A `table` is refused if it is too long or would lose a row."""
    suffix = path.suffix.casefold()
    # TOML is slow to parse, so its punctuation has to show that it is too long.
    if table and suffix == ".toml" and text.count("=") + text.count(",") > 40 * MOST_ROWS:
        raise too_long(path)
    try:
        if suffix == ".json":
            return json.loads(text, object_pairs_hook=_unique if table else None)
        if suffix == ".toml":
            return tomllib.loads(text)
        _check_yaml_size(path, text)
        return yaml.load(text, _TextLoader)
    except InputError:
        raise
    except (ValueError, RecursionError, yaml.YAMLError) as error:
        cause = " ".join(str(error).replace('in "<unicode string>",', "at").split())
        raise InputError(f"{path} cannot be read: {cause}.") from None


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        seen = set()
        for key, _ in pairs:
            if key in seen:
                raise ValueError(f"{quoted(key)} is given twice in one place. Rename one")
            seen.add(key)
    return mapping


def _check_yaml_size(path: Path, text: str) -> None:
    """Loading a long file takes many seconds, and its first part shows that it is too long."""
    items = [0]  # so far, in each list or mapping that is open
    for event in yaml.parse(text, _TextLoader):
        if isinstance(event, yaml.CollectionEndEvent):
            items.pop()
        else:
            items[-1] += 1
        if items[-1] > MOST_ROWS:
            raise too_long(path)
        if isinstance(event, yaml.CollectionStartEvent):
            items.append(0)
        if len(items) > _DEEPEST:
            raise ValueError("it is nested too deeply")


def structured_sheets(place: str, data: Any, wanted: Vocabulary) -> list[Sheet]:
    """The table that `data` is, or else those that it holds under its keys."""
    if sheet := _sheet(place, "", data, wanted):
        return [sheet]
    members = data.items() if isinstance(data, dict) else ()
    inner = [_sheet(f"{place}#{name}", str(name), value, wanted) for name, value in members]
    if not any(inner):
        raise InputError(
            f"{place} holds no table. Give a list of rows, each with the keys {wanted.listed}; "
            "or one list for each of those keys."
        )
    return [sheet for sheet in inner if sheet]


def _sheet(place: str, name: str, data: Any, wanted: Vocabulary) -> Sheet | None:
    def of_records(records: Callable[[], list[Any]]) -> Sheet:
        return Sheet(place, lambda: _record_rows(place, records()), name, records=True)

    if isinstance(data, list) and data and all(isinstance(row, list) for row in data):
        return Sheet(place, partial(_grid_rows, data), name)
    if isinstance(data, list) and any(isinstance(row, dict) for row in data):
        return of_records(lambda: data)
    if not isinstance(data, dict) or not data:
        return None
    if isinstance(data.get("columns"), list) and _holds(data.get("data"), list):
        return Sheet(place, partial(_grid_rows, [data["columns"], *data["data"]]), name)
    if all(isinstance(value, dict) for value in data.values()) and any(
        _is_record(value, wanted) for value in data.values()
    ):
        return of_records(partial(_keyed, data, wanted))
    if _is_record(data, wanted):
        others = (value for key, value in data.items() if not wanted.field_for(key))
        holds_table = any(_holds(value, dict) for value in others)
        return None if holds_table else of_records(lambda: [data])
    columns = [value for key, value in data.items() if wanted.field_for(key, or_alike=True)]
    if columns and not any(_holds(column, dict) for column in columns):
        return of_records(partial(_by_columns, place, data))
    return None


def _holds(value: Any, kind: type) -> bool:
    items = list(value.values()) if isinstance(value, dict) else value
    return isinstance(items, list) and bool(items) and all(isinstance(i, kind) for i in items)


def _is_record(data: dict[Any, Any], wanted: Vocabulary) -> bool:
    """Whether the keys that the game knows each hold one cell, and not a whole column."""
    known = [(wanted.field_for(key, or_alike=True), value) for key, value in data.items()]
    cells = [
        not isinstance(value, list | dict) or wanted.is_compound(field)
        for field, value in known
        if field
    ]
    return bool(cells) and all(cells)


def _keyed(data: dict[Any, dict[Any, Any]], wanted: Vocabulary) -> list[Any]:
    """Rows under their names, or under numbers that mean nothing."""
    records = list(data.values())
    headings = {key for record in records[:MOST_ROWS] for key in record}
    named = any(wanted.field_for(key, or_alike=True) == "name" for key in headings)
    if named or all(str(key).isdecimal() for key in data):
        return records
    return [{"name": name} | record for name, record in data.items()]


def _by_columns(place: str, data: dict[Any, Any]) -> list[Any]:
    columns = {key: cells for key, cells in data.items() if isinstance(cells, list | dict)}
    if max(map(len, columns.values()), default=0) > MOST_ROWS:
        raise too_long(place)
    lengths = {len(cells): key for key, cells in columns.items() if isinstance(cells, list)}
    if len(lengths) > 1:
        (first, first_key), (second, second_key), *_ = lengths.items()
        raise InputError(
            f"{place}: the column {quoted(first_key)} has {first} cells, but {quoted(second_key)} "
            f"has {second}. Write null for an empty one."
        )
    records: dict[str, dict[Any, Any]] = {}
    for key, cells in columns.items():
        for index, cell in cells.items() if isinstance(cells, dict) else enumerate(cells):
            records.setdefault(str(index), {})[key] = cell
    for_all = {key: cell for key, cell in data.items() if key not in columns}
    return [for_all | record for record in records.values()]


def _record_rows(place: str, records: list[Any]) -> Iterator[Row]:
    """The keys as row 0, and then the records from 1."""
    if len(records) > MOST_ROWS:
        raise too_long(place)
    headings: dict[str, str] = {}
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict) and not is_blank(record):
            raise InputError(
                f"{place}, row {number} is {quoted(record)}, with no keys. Write it as the others."
            )
        own: dict[str, str] = {}
        for key in map(str, record or ()):
            if own.setdefault(key_of(key) or key, key) != key:
                raise InputError(f"{place}, row {number} gives {quoted(key)} twice. Keep one.")
        headings |= own
        if len(headings) > MOST_COLUMNS:
            raise InputError(f"{place} has more than {MOST_COLUMNS:,} different keys.")
    yield Row(0, list(headings.values()))
    for number, record in enumerate(records, 1):
        cells = {key_of(str(key)) or str(key): _known(cell) for key, cell in (record or {}).items()}
        if record == {} or not all(map(is_blank, cells.values())):
            yield Row(number, [cells.get(key, ABSENT) for key in headings])


def _grid_rows(rows: list[list[Any]]) -> Iterator[Row]:
    for number, cells in enumerate(rows, 1):
        if not all(map(is_blank, cells)):
            yield Row(number, list(map(_known, cells)))


def _known(cell: Any) -> Any:
    """Data frames write NaN for an empty cell."""
    return None if isinstance(cell, float) and math.isnan(cell) else cell
