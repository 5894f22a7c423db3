"""The sheets of an .xlsx or .ods workbook, read by calamine."""

import datetime
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from functools import cache, partial
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from simbalance.errors import InputError
from simbalance.runs.tables.cells import NOT_CALCULATED
from simbalance.runs.tables.sheet import Row, Sheet, is_blank

LARGEST_UNPACKED = 20_000_000  # bytes; 1,000 rows of 60 columns take about 2 MB
_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError)
# calamine fills in the whole rectangle up to the last value, which can take gigabytes.
_FAR_CELL = re.compile(rb'<c r="([A-Z]+\d{6,})"[^<>/]*+><(?:v|is|f)\b')

# calamine gives a broken formula as an empty cell, which would silently take the default.
# These make text of it: an error in .xlsx, one in .ods (in two steps), and a formula that has no
# result yet.
_REVEALED = (
    (re.compile(rb' t="e"(?=[^<>]*>)'), b' t="str"'),
    (re.compile(rb' office:string-value=""(?=[^<>]*value-type="error")'), b""),
    (re.compile(rb' calcext:value-type="error"'), b""),
    (
        re.compile(
            rb'<c (r="\w+")(?![^<>]*t="str")[^<>]*+>'
            rb"<f\b[^<>]*?(?:/>|>[^<]*+</f>)(?:<v ?/>|<v></v>)?</c>"
        ),
        rb'<c \1 t="str"><v>' + NOT_CALCULATED.encode() + b"</v></c>",
    ),
)


def workbook_sheets(place: str, content: bytes) -> list[Sheet]:
    try:
        book = CalamineWorkbook.from_filelike(_repacked(place, content))
    except _DAMAGE:
        raise InputError(
            f"{place} is damaged, locked, or not an .xlsx or .ods workbook. "
            "Save it as CSV, .xlsx or .ods, without a password."
        ) from None
    load = cache(book.get_sheet_by_name)

    def rows(name: str) -> Iterator[Row]:
        try:
            return _rows(load(name))
        except CalamineError as error:
            raise InputError(f"{place}#{name} cannot be read ({error}). Save it as CSV.") from None

    return [
        Sheet(
            f"{place}#{sheet.name}",
            partial(rows, sheet.name),
            name=sheet.name,
            hidden=sheet.visible != SheetVisibleEnum.Visible,
        )
        for sheet in book.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet
    ]


def _repacked(place: str, content: bytes) -> io.BytesIO:
    """The workbook without its pictures, and with its broken formulas as text."""
    repacked = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(repacked, "w") as target:
        parts = {
            part.filename: part
            for part in source.infolist()
            if part.filename.endswith((".xml", ".rels", "mimetype"))
        }
        if sum(part.file_size for part in parts.values()) > LARGEST_UNPACKED:
            raise InputError(
                f"{place} unpacks to more than the limit of {LARGEST_UNPACKED // 10**6} MB, far "
                "more rows than a table may have. Save the table's sheet by itself."
            )
        for name, part in parts.items():
            xml = source.read(part)
            if far := _FAR_CELL.search(xml):
                raise InputError(
                    f"{place} has a value in cell {far[1].decode()}, far more rows down than a "
                    "table may have. Delete those rows, or save the table's sheet by itself."
                )
            for pattern, replacement in _REVEALED:
                xml = pattern.sub(replacement, xml)
            target.writestr(name, xml)
    repacked.seek(0)
    return repacked


def _rows(sheet: CalamineSheet) -> Iterator[Row]:
    if sheet.start is None:
        return
    # A cell that is merged downwards holds for each of its rows.
    merged: dict[int, list[int]] = {}
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        for index in range(top + 1, min(bottom, sheet.total_height) + 1):
            merged.setdefault(index, []).append(left - sheet.start[1])
    above: list[Any] = []
    for index, values in enumerate(sheet.iter_rows()):
        cells = [_as_shown(value) for value in values] if set(values) != {""} else values
        blank = set(cells) == {""} or all(map(is_blank, cells))
        for column in merged.get(index, ()):
            if 0 <= column < min(len(cells), len(above)):
                cells[column] = above[column]
        above = cells
        if not blank:
            yield Row(index + 1, cells)


def _as_shown(value: Any) -> Any:
    if isinstance(value, float):
        rounded = float(f"{value:.15g}")  # a formula's 2.9999999999999996 is shown as 3
        return int(rounded) if rounded.is_integer() else rounded
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return str(value)
    return value.strip() if isinstance(value, str) else value
