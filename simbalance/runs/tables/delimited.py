"""CSV and its kin. Python's `csv` does not tell which cells were quoted, and so keep spaces."""

import re
from collections.abc import Iterator
from functools import partial

from simbalance.errors import InputError
from simbalance.runs.tables.sheet import MOST_COLUMNS, Row, Sheet

_DELIMITERS = ",;\t|"
_INVISIBLE = re.compile("[\u200b\u2060\ufeff]")


def delimited_sheets(place: str, text: str) -> list[Sheet]:
    """The ways to read `text`, one for each delimiter."""
    text = _INVISIBLE.sub("", text)
    return [
        Sheet(place, partial(_rows, place, text, delimiter), delimiter=delimiter)
        for delimiter in _DELIMITERS
    ]


def _rows(place: str, text: str, delimiter: str) -> Iterator[Row]:
    # An open quotation mark must not swallow rows unnoticed. But programs that write tabs often
    # quote nothing, so there a cell may simply begin with one.
    plain_start = "" if delimiter == "\t" else '(?!")'
    cell_pattern = re.compile(
        rf' *+(?:"((?:[^"]++|"")*+)" *+|{plain_start}([^{delimiter}\n]*+))([{delimiter}\n]|\Z)'
    )
    blank_lines = re.compile(rf"(?:[ {delimiter}]*+\n)*+")
    position, number = 0, 0
    while position < len(text):
        if skipped := blank_lines.match(text, position):
            number += skipped[0].count("\n")
            position = skipped.end()
        number += 1
        cells: list[str] = []
        ending = delimiter
        while ending == delimiter:
            found = cell_pattern.match(text, position)
            if not found:
                raise InputError(
                    f'{place}, row {number}: a quotation mark (") is out of place. '
                    "Close it, or save the file from a spreadsheet."
                )
            if len(cells) == MOST_COLUMNS:
                raise InputError(
                    f"{place}, row {number} has more than {MOST_COLUMNS:,} cells. "
                    "Put each card on a line of its own."
                )
            in_quotes, plain, ending = found.groups()
            cells.append(plain.strip() if in_quotes is None else in_quotes.replace('""', '"'))
            position = found.end()
        if any(map(str.strip, cells)):
            yield Row(number, cells)
