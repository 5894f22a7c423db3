"""Reading a table of settings, such as a deck of cards, from a designer's file.

file → sheets of cells → the header → cards apart from headings and totals → valid rows
"""

import copy
import re
from functools import lru_cache
from pathlib import Path
from typing import Any

from simbalance.engine.model.settings import LONGEST, Settings
from simbalance.errors import InputError, suggest
from simbalance.runs.notices import notice_once
from simbalance.runs.tables.delimited import delimited_sheets
from simbalance.runs.tables.header import (
    Columns,
    Header,
    Vocabulary,
    check_missing,
    check_stray_keys,
    find_header,
    key_of,
    match_columns,
)
from simbalance.runs.tables.rows import RowReader
from simbalance.runs.tables.sheet import MOST_ROWS, Row, Sheet, is_blank, quoted, text_of, too_long
from simbalance.runs.tables.sorting import Sort, Sorter, is_comment, lead_of
from simbalance.runs.tables.structured import SUFFIXES, parse, structured_sheets
from simbalance.runs.tables.workbooks import workbook_sheets
from simbalance.runs.text import WORKBOOKS, decode, read_bytes

Rows = list[dict[str, Any]]
_ROWS_NAMED = 12


def read_table(path: Path, row: type[Settings], setting: str = "") -> Rows:
    """The valid rows of a file, whose columns are the fields of `row`. See `docs/tables.md`.

    `path` may end in `#Sheet`. A sheet that is named after the `setting` is preferred. A notice
    says what was read, and what was not.
    """
    path, sheet_name = _file_and_sheet(path)
    return copy.deepcopy(_read_once(path, read_bytes(path), sheet_name, row, setting))


def find_table(path: Path, wanted: Vocabulary, name: str) -> tuple[Header | None, list[str]]:
    """The header of any other kind of table (None for an empty list), and remarks on the file."""
    path, sheet_name = _file_and_sheet(path)
    return _find(path, read_bytes(path), sheet_name, wanted, name)


def _file_and_sheet(path: Path) -> tuple[Path, str]:
    named = re.fullmatch(r"(.+?\.\w+)#(.+)", str(path))
    return (Path(named[1]), named[2]) if named and not path.exists() else (path, "")


@lru_cache(maxsize=32)
def _read_once(
    path: Path, content: bytes, sheet_name: str, row: type[Settings], setting: str
) -> Rows:
    """Every cell of an experiment asks for the table, and one notice is enough."""
    wanted = Vocabulary(row)
    header, remarks = _find(path, content, sheet_name, wanted, setting)
    if header is None:
        return []
    table, about_rows = _read_sheet(header, wanted)
    summary = f"{header.sheet.place}: read {_size(table, wanted)}."
    notice_once("\n  ".join([summary, *about_rows, *remarks]))
    return table


def _find(
    path: Path, content: bytes, sheet_name: str, wanted: Vocabulary, setting: str
) -> tuple[Header | None, list[str]]:
    remarks = []
    if content.startswith(WORKBOOKS):
        sheets = workbook_sheets(str(path), content)
    else:
        text, guessed = decode(content, path)
        if guessed:
            remarks.append(_code_page_remark(text))
        if path.suffix.casefold() not in SUFFIXES:
            sheets = delimited_sheets(str(path), text)
        elif (data := parse(path, text, table=True)) == []:
            return None, remarks
        else:
            sheets = structured_sheets(str(path), data, wanted)
    header = _choose(path, sheets, sheet_name, wanted, setting)
    others = [quoted(sheet.name) for sheet in sheets if sheet.name != header.sheet.name]
    if others and not sheet_name:
        remarks.append(f"Sheets not read: {some(others)}. Pick one with {path.name}#NAME.")
    return header, remarks


def _code_page_remark(text: str) -> str:
    foreign = re.search(r"[^\x00-\x7f][^\s,;|\"]*", text)
    start = foreign.start() if foreign else 0
    before = re.split(r"[\s,;|\"]", text[max(start - 20, 0) : start])[-1]
    return (
        "It is not in UTF-8, so its encoding was taken to be Windows-1252 (Western European). "
        f"If {quoted(before + (foreign[0] if foreign else ''))} is garbled, save it as CSV UTF-8."
    )


def _choose(
    path: Path, sheets: list[Sheet], sheet_name: str, wanted: Vocabulary, setting: str
) -> Header:
    """The header of the sheet that was named, or else of the one that has the game's columns."""
    if sheet_name:
        names = [sheet.name for sheet in sheets if sheet.name]
        sheets = [sheet for sheet in sheets if sheet.name == sheet_name] or [
            sheet for sheet in sheets if sheet.name.strip().casefold() == sheet_name.casefold()
        ]
        if not sheets:
            raise InputError(f'{path} has no sheet "{sheet_name}". {suggest(sheet_name, names)}')
    headers = [find_header(sheet, wanted) for sheet in sheets]
    found = [header for header in headers if any(header.score)]
    if not found:
        if headers and (failure := headers[0].failure):
            raise failure
        raise InputError(f"{path} has no row that names the columns. Add one: {wanted.listed}.")
    if found[0].sheet.delimiter:
        return max(found, key=lambda head: (head.score, len(head.row.cells), not head.failure))
    for failure in (header.failure for header in headers if header.failure):
        raise failure  # that sheet may be the one that was meant
    found = [header for header in found if not header.sheet.hidden] or found
    most = max(header.score[1] for header in found)
    best = [header for header in found if header.score[1] == most]
    best = [header for header in best if key_of(header.sheet.name) == key_of(setting)] or best
    if len(best) > 1:
        raise InputError(
            f"{path} has the game's columns in several sheets: "
            f"{some([quoted(header.sheet.name) for header in best])}. "
            f"Name one, as in {best[0].sheet.place}."
        )
    return best[0]


def _read_sheet(header: Header, wanted: Vocabulary) -> tuple[Rows, list[str]]:
    """The table, and what the notice should say of its rows and columns."""
    sheet = header.sheet
    columns = match_columns(header, wanted)
    body, notes = _body(header, columns)
    if _is_transposed(header, body, wanted):
        raise InputError(
            f"{sheet.place} has a column for each card. Transpose it, so that each has a row."
        )
    check_missing(header, wanted, columns, body)
    if sheet.records:
        check_stray_keys(header, columns, body)
    sorts = Sorter(body, columns, wanted, RowReader(sheet, body, columns, wanted).is_valid).sorts()

    def those(*kinds: Sort) -> list[Row]:
        return [row for row, sort in zip(body, sorts, strict=True) if sort in kinds]

    cards = those(Sort.CARD, Sort.DOUBTFUL)
    if len(cards) > LONGEST:
        raise too_long(sheet.place)
    if not cards:
        raise InputError(f"{sheet.place} has no rows below the names of its columns. Add some.")
    reader = RowReader(sheet, cards, columns, wanted)
    table = [reader.read(row, position) for position, row in enumerate(cards, 1)]

    notes = sorted(notes + those(Sort.HEADING), key=lambda row: row.number)
    remarks = [
        f"{what}: {some([f'row {row.number} {quoted(lead_of(row))}' for row in rows])}."
        for what, rows in (
            ("Passed over as headings or notes", notes),
            ("Passed over as totals", those(Sort.TOTAL)),
            ("Read as cards, but perhaps headings, notes or totals", those(Sort.DOUBTFUL)),
        )
        if rows
    ]
    if unnamed := [f"row {row.number}" for row in cards if reader.lacks_name(row)]:
        which = "every row" if len(unnamed) == len(cards) else some(unnamed)
        remarks.append(f'Without a name, and so called "card" and a number: {which}.')
    if marks := [mark for row in cards for mark in reader.placeholders(row)]:
        shown = " or ".join(map(quoted, dict.fromkeys(marks)))
        remarks.append(f"The default holds for {counted(len(marks), 'cell')} with {shown}.")
    return table, remarks + columns.remarks


def _body(header: Header, columns: Columns) -> tuple[list[Row], list[Row]]:
    """The rows below the header, as wide as it is; and the titles and comments."""
    sheet, width = header.sheet, len(columns.headings)
    body, notes, filled = [], [], 0
    for row in sheet.rows():
        if row.number == header.row.number or _repeats(row, columns):
            continue
        if row.number < header.row.number or (is_comment(row) and not sheet.records):
            notes.append(row)
        elif all(map(is_blank, row.cells[width:])):
            body.append(Row(row.number, row.cells[:width] + [""] * (width - len(row.cells))))
            filled += not all(is_blank(body[-1].cells[at]) for at in columns.places.values())
        else:
            cure = f"Put quotation marks round a cell that holds {sheet.delimiter!r}."
            raise InputError(
                f"{sheet.place}, row {row.number} has more cells than there are columns. "
                f"{cure if sheet.delimiter else 'Name the last ones.'}"
            )
        if filled > MOST_ROWS or len(body) + len(notes) > 5 * MOST_ROWS:
            raise too_long(sheet.place)
    return body, notes


def _is_transposed(header: Header, body: list[Row], wanted: Vocabulary) -> bool:
    """Whether the fields are named down the first column, and not along the header."""
    first_column = [row.cells[0] for row in (header.row, *body)]
    named = wanted.score(first_column)[0]
    return header.score[0] == 1 < named and named > len(body) / 2 and len(header.row.cells) > 1


def _repeats(row: Row, columns: Columns) -> bool:
    """Whether a row is the header once more, as at the top of each page or section."""
    return len(row.cells) == len(columns.headings) and all(
        text_of(row.cells[at]) == columns.headings[at] for at in columns.places.values()
    )


def _size(table: Rows, wanted: Vocabulary) -> str:
    if not wanted.count_field:
        return counted(len(table), "row")
    cards = sum(row[wanted.count_field] or 0 for row in table)
    return f"{counted(len(table), 'kind')}, {counted(cards, 'card')} in all"


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def some(items: list[str]) -> str:
    more = f" and {len(items) - _ROWS_NAMED:,} more" if len(items) > _ROWS_NAMED else ""
    return ", ".join(items[:_ROWS_NAMED]) + more
