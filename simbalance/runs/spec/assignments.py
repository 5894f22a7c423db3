"""Applying `KEY=VALUE` changes to a game's settings or a strategy's parameters."""

import copy
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from pydantic import ValidationError

from simbalance.engine.model.settings import Settings, bare
from simbalance.errors import InputError, suggest
from simbalance.runs.loading.modules import shown
from simbalance.runs.spec.parsing import parse_list, typed
from simbalance.runs.tables.names import find_row
from simbalance.runs.tables.rows import reads_text
from simbalance.runs.text import read_text


@dataclass(frozen=True)
class Change:
    """`where` is the file and line that it came from, and `home` the folder of its paths."""

    key: str
    value: Any
    where: str = ""
    home: Path = Path()

    def error(self, message: str) -> InputError:
        return InputError(f"{self.where}: {message}" if self.where else message)


def applied(
    model: type[Settings], changes: Iterable[Change], owner: str, hint: str = ""
) -> Settings:
    """The defaults with the changes made in order. `owner` and `hint` go into errors."""
    values = {
        name: _plain(field.get_default(call_default_factory=True, validated_data={}))
        for name, field in model.model_fields.items()
        if not field.is_required()
    }
    last: dict[str, Change] = {}
    for change in changes:
        path = change.key.split(".")
        try:
            last[_field(model, path[0], owner, hint)] = change
            values = _set(values, model, path, change.value, change.home, owner)
        except InputError as error:
            raise change.error(str(error)) from None
    try:
        return model.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
        blamed = last.get(str(first["loc"][0])) if first["loc"] else None
        raise (blamed or Change("", None)).error(f"{owner}: {explain(first)}") from None


def value_at(settings: Settings, key: str) -> Any:
    """The value that a dotted key stands for, as plain data."""
    value: Any = settings.model_dump(mode="json")
    path = key.split(".")
    while path:
        if isinstance(value, list):
            index, path = find_row(value, path, key)
            value = value[index]
        else:
            value = next(item for name, item in value.items() if _same(name, path[0]))
            path = path[1:]
    return value


def read_default(path: Path, model: type[Settings], name: str) -> Any:
    """The value of a setting whose default is a `TableFile`."""
    return _read(Path(shown(path)), bare(model.model_fields[name].annotation), name)


def explain(error: Mapping[str, Any]) -> str:
    """One of pydantic's errors, in the user's terms."""
    key = ".".join(str(part + 1 if isinstance(part, int) else part) for part in error["loc"])
    given, context = error.get("input"), error.get("ctx", {})
    kind = error["type"]
    if kind == "value_error":
        cause = str(context["error"]).rstrip(".")
        return f"{key}: {cause}." if key else f"{cause}."
    if kind == "missing":
        return f"{key} must be given."
    if kind == "extra_forbidden":
        return f'there is no "{key}". Check its spelling.'
    if kind == "literal_error":
        choices = context["expected"].replace(" or ", ", ").replace("'", "").split(", ")
        return f'{key} cannot be "{typed(given)}". {suggest(typed(given), choices)}'
    if kind in ("too_short", "too_long"):
        limit = context.get("min_length", context.get("max_length"))
        most = "least" if kind == "too_short" else "most"
        return f"{key} takes at {most} {limit} items, not {len(given or ())}."
    wanted = {"int": "a whole number", "float": "a number", "bool": "true or false"}
    wanted |= {"finite": "a number", "string": "text", "list": "a list", "dict": "a table"}
    if expected := wanted.get(kind.partition("_")[0]):
        return f'{key} must be {expected}, not "{typed(given)[:60]}".'
    return f'{key} cannot be "{typed(given)[:60]}": {error["msg"][0].lower()}{error["msg"][1:]}.'


def _same(name: object, given: str) -> bool:
    return str(name).casefold() == given.strip().casefold().replace("-", "_")


def _field(model: type[Settings], given: str, owner: str, hint: str = "") -> str:
    for name in model.model_fields:
        if _same(name, given):
            return name
    what = "parameter" if owner.startswith("strategy") else "setting"
    nearest = suggest(given, model.model_fields)
    raise InputError(f'{owner} has no {what} "{given}". {nearest} {hint}'.strip())


def _plain(value: Any) -> Any:
    if isinstance(value, Settings):
        return value.model_dump()
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value.tolist() if hasattr(value, "tolist") else copy.deepcopy(value)


def _is_model(hint: Any) -> bool:
    return isinstance(hint, type) and issubclass(hint, Settings)


def _is_single(value: Any) -> bool:
    return isinstance(value, str | int | float) and not str(value).strip().startswith("@")


def _set(current: Any, hint: Any, path: list[str], value: Any, home: Path, name: str) -> Any:
    """`current`, of type `hint`, with `value` put in at `path`."""
    plain = bare(hint)
    if not path:
        if (
            isinstance(value, Mapping)
            and current
            and (get_origin(plain) is list or _is_model(plain))
        ):
            for key, item in value.items():
                current = _set(current, hint, str(key).split("."), item, home, name)
            return current
        return _converted(_plain(value), hint, home, name)
    head, rest = path[0].strip(), path[1:]
    if _is_model(plain):
        field = _field(plain, head, name)
        inner = plain.model_fields[field].annotation
        current = dict(current or {})
        return current | {field: _set(current.get(field), inner, rest, value, home, field)}
    if get_origin(plain) is list:
        items = list(current if isinstance(current, list) else [current] if current else [])
        index, rest = find_row(items, path, name)
        inside = ".".join([name, *path[: len(path) - len(rest)]])
        row = get_args(plain)[0]
        if not rest and _is_model(row) and _is_single(value) and not reads_text(row):
            raise InputError(
                f"{inside} is a row, with the columns {', '.join(items[index])}. "
                f"Name one, as in {inside}.{list(items[index])[-1]}=VALUE."
            )
        items[index] = _set(items[index], row, rest, value, home, inside)
        return items
    if get_origin(plain) is dict:
        entries = dict(current or {})
        key = next((each for each in entries if _same(each, head)), head)
        return entries | {key: _set(entries.get(key), get_args(plain)[1], rest, value, home, name)}
    raise InputError(f'{name} is a single value, with no "{head}" inside it.')


def _converted(value: Any, hint: Any, home: Path, name: str) -> Any:
    """Turn typed text into the shape that `hint` expects. pydantic converts the single values."""
    plain = bare(hint)
    if isinstance(value, Path):
        value = f"@{value}"
    if isinstance(value, str):
        value = value.strip()
        if value.startswith("@"):
            return _read(home / Path(value[1:]).expanduser(), plain, name)
        choices = get_args(plain) if get_origin(plain) is Literal else ()
        if value.casefold() == "none" and type(None) in get_args(hint) and "none" not in choices:
            return None
        if get_origin(plain) is list:
            value = parse_list(value)
    if get_origin(plain) is list and isinstance(value, list):
        row = bare(get_args(plain)[0])
        if _is_model(row) and any(isinstance(item, str) for item in value):
            raise InputError(
                f"{name} is a table. Give a file, as in {name}=@{name}.csv, with the columns "
                f"{', '.join(row.model_fields)}; or change one cell, as in "
                f"{name}.1.{list(row.model_fields)[-1]}=VALUE."
            )
        return [_converted(item, get_args(plain)[0], home, name) for item in value]
    if _is_model(plain) and isinstance(value, Mapping):
        return {_field(plain, str(key), name): item for key, item in value.items()}
    return value


def _read(path: Path, hint: Any, name: str) -> Any:
    # Imported late, as most commands read no table.
    from simbalance.runs.tables.reading import read_table
    from simbalance.runs.tables.structured import SUFFIXES, parse

    if get_origin(hint) is list and _is_model(row := bare(get_args(hint)[0])):
        return read_table(path, row, name)
    if path.suffix.casefold() in SUFFIXES:
        return parse(path, read_text(path))
    raise InputError(f"{path}: this setting is not a table. Type its value, or give a .json file.")
