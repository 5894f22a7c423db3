"""Reading a table of settings, such as a deck of cards, from a spreadsheet's CSV file."""

import csv
import io
import re
import unicodedata
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from simbalance.engine.model.settings import Settings, bare
from simbalance.errors import InputError
from simbalance.runs.tables.cells import CellReader
from simbalance.runs.text import read_text

_DELIMITERS = ",;\t|"
_TOTALS = {"total", "totals", "grand_total", "sum", "summe", "gesamt"}
_INVISIBLE = re.compile("[\u200b\u2060\ufeff]")


@dataclass(frozen=True)
class _Sheet:
    """The cells, if split at `delimiter`. `header` indexes the row that names the columns."""

    delimiter: str
    rows: list[list[str]]
    header: int
    matches: int
    broken: bool  # the row after the last could not be read


def read_table(path: Path, row: type[Settings]) -> list[dict[str, Any]]:
    """The valid rows of a CSV file, whose columns are the fields of `row`.

    Rows above the header, blank rows and other columns are passed over. A blank cell takes
    its column's default. Messages number the rows as a spreadsheet does.
    """
    text = read_text(path)
    sheets = [_split(text, delimiter, row) for delimiter in _DELIMITERS]
    sheet = max(sheets, key=lambda each: (each.matches, _header_width(each), not each.broken))
    if sheet.broken:
        raise InputError(
            f'{path}, row {len(sheet.rows) + 1}: a quotation mark (") is out of place. '
            "Close it, or save the file from a spreadsheet."
        )
    places = _column_places(path, sheet, row)
    body = _body(path, sheet, places)
    numeric = [name for name in places if bare(row.model_fields[name].annotation) in (int, float)]
    reader = CellReader.for_file(
        (cells[name] for cells in body.values() for name in numeric), sheet.delimiter
    )
    table = [_row(f"{path}, row {number}", cells, row, reader) for number, cells in body.items()]
    if len(table) > 2 and _is_total(table, numeric):
        raise InputError(f"{path}, row {max(body)} adds up the rows above it. Delete that row.")
    return table


def _key(text: str) -> str:
    """`text` without its case or its punctuation."""
    return re.sub(r"[\W_]+", "_", unicodedata.normalize("NFKC", text).casefold()).strip("_")


def _keys(headings: list[str], wanted: set[str]) -> list[str]:
    """The headings as keys. "Cost (gold)" is `cost_gold` if that is wanted, or else `cost`."""
    return [
        _key(each if _key(each) in wanted else re.sub(r"[(\[].*[)\]]$", "", each))
        for each in headings
    ]


def _split(text: str, delimiter: str, row: type[Settings]) -> _Sheet:
    # The reader is strict, as an open quotation mark would otherwise swallow rows unnoticed.
    # Spaces after a closing mark are harmless, and would trip it.
    text = re.sub(rf'" +(?=[{delimiter}]|$)', '"', text, flags=re.MULTILINE)
    lines = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    rows, broken = [], False
    try:
        for cells in lines:
            rows.append([_INVISIBLE.sub("", cell).strip() for cell in cells])
    except csv.Error:
        broken = True
    wanted = set(map(_key, row.model_fields))
    matches = [len(wanted.intersection(_keys(cells, wanted))) for cells in rows] or [0]
    return _Sheet(delimiter, rows, matches.index(max(matches)), max(matches), broken)


def _header_width(sheet: _Sheet) -> int:
    return len(sheet.rows[sheet.header]) if sheet.matches else 0


def _column_places(path: Path, sheet: _Sheet, row: type[Settings]) -> dict[str, int]:
    listed = ", ".join(row.model_fields)
    if not sheet.matches:
        raise InputError(f"{path} has no row that names the columns. Add one: {listed}.")
    headings = sheet.rows[sheet.header]
    wanted = set(map(_key, row.model_fields))
    keys = _keys(headings, wanted)
    others = {key: each for key, each in zip(keys, headings, strict=True) if key not in wanted}
    where = f"{path}, row {sheet.header + 1}"
    places = {}
    for name, field in row.model_fields.items():
        key = _key(name)
        if keys.count(key) > 1:
            raise InputError(f'{where}: two columns are called "{name}". Rename one.')
        if key in keys:
            places[name] = keys.index(key)
            continue
        # A misspelt column would silently give every row the default.
        near = get_close_matches(key, others, cutoff=0.75)
        near += [other for other in others if f"_{key}_" in f"_{other}_"]
        if near:
            raise InputError(
                f'{where}: there is no column "{name}", but there is "{others[near[0]]}". '
                f'Rename it, or add a column "{name}".'
            )
        if field.is_required():
            raise InputError(f'{where}: there is no column "{name}". The columns are: {listed}.')
        _require_no_stand_in(where, sheet, name, bare(field.annotation), list(others.values()))
    return places


def _require_no_stand_in(
    where: str, sheet: _Sheet, name: str, kind: Any, others: list[str]
) -> None:
    """A column that is left out may be there under another name, such as "qty" for "copies"."""
    headings, rows = sheet.rows[sheet.header], sheet.rows[sheet.header + 1 :]
    reader = CellReader(".", sheet.delimiter == ";")

    def fits(cell: str) -> bool:
        try:
            TypeAdapter(kind).validate_python(reader.read(cell.casefold(), kind))
        except ValueError:
            return False
        return True

    for other in filter(None, others if kind is not str else ()):
        place = headings.index(other)
        cells = {cell for row in rows for cell in row[place : place + 1] if cell and cell != other}
        if cells and all(map(fits, cells)):
            raise InputError(
                f'{where}: there is no column "{name}", but "{other}" could be meant. Rename it; '
                f'or add a column "{name}", whose empty cells take the default.'
            )


def _body(path: Path, sheet: _Sheet, places: dict[str, int]) -> dict[int, dict[str, str]]:
    """The cells of each row that holds something, by the row's number."""
    headings = sheet.rows[sheet.header]
    body = {}
    for number, cells in enumerate(sheet.rows[sheet.header + 1 :], start=sheet.header + 2):
        if any(cells[len(headings) :]):
            raise InputError(
                f"{path}, row {number} has more cells than there are columns. "
                f"Put quotation marks round a cell that holds {sheet.delimiter!r}."
            )
        padded = cells + [""] * len(headings)
        named = {name: padded[place] for name, place in places.items()}
        if any(named.values()) and cells != headings:
            body[number] = named
    if not body:
        raise InputError(f"{path} has no rows below the names of its columns. Add some.")
    return body


def _row(
    where: str, cells: dict[str, str], row: type[Settings], reader: CellReader
) -> dict[str, Any]:
    def bad_cell(name: str, cause: str) -> InputError:
        return InputError(f'{where}, column "{name}", holds "{cells[name][:40]}": {cause}.')

    values = {}
    for name, cell in cells.items():
        field = row.model_fields[name]
        if not cell and field.is_required():
            raise InputError(f'{where}, column "{name}", is empty. Fill it in, or delete the row.')
        try:
            if cell:
                values[name] = reader.read(cell, field.annotation)
        except ValueError as error:
            raise bad_cell(name, str(error)) from None
    try:
        return row(**values).model_dump(mode="json")
    except ValidationError as error:
        first = error.errors()[0]
        cause = first["msg"].removeprefix("Value error, ").replace("Input should", "it should")
        if first["type"] == "bool_parsing":
            cause = "write yes or no"
        if first["loc"] and first["loc"][0] in cells:
            raise bad_cell(str(first["loc"][0]), cause) from None
        raise InputError(f"{where}: {cause}.") from None


def _is_total(table: list[dict[str, Any]], numeric: list[str]) -> bool:
    *rows, last = table
    labelled = any(isinstance(value, str) and _key(value) in _TOTALS for value in last.values())
    return labelled and any(
        last[name] and abs(sum(each[name] or 0 for each in rows) - last[name]) < 1e-6
        for name in numeric
    )
