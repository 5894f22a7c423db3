"""What every format is read into: numbered rows of cells."""

import reprlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from simbalance.engine.model.settings import LONGEST
from simbalance.errors import InputError

# Reading stops here. It leaves room for headings and notes among a full table's rows.
MOST_ROWS = 3 * LONGEST
MOST_COLUMNS = 16_384  # as in a spreadsheet
ABSENT = object()  # in place of a key that a record leaves out


class Row(NamedTuple):
    """`number` counts as a spreadsheet does. A cell is text, or a value of the format's own."""

    number: int
    cells: list[Any]


@dataclass(frozen=True)
class Sheet:
    """`rows` yields those that are not blank, as they are asked for. `place` goes into messages."""

    place: str
    rows: Callable[[], Iterator[Row]]
    name: str = ""
    hidden: bool = False
    delimiter: str = ""
    records: bool = False  # the first row holds keys, and the cells were written for a program


def is_blank(cell: Any) -> bool:
    return cell is None or cell is ABSENT or (isinstance(cell, str) and not cell.strip())


def text_of(cell: Any) -> str:
    if is_blank(cell):
        return ""
    if isinstance(cell, bool):
        return str(cell).upper()
    return reprlib.repr(cell) if isinstance(cell, list | dict) else str(cell).strip()


def quoted(cell: Any) -> str:
    """A cell for a message: short, and on one line."""
    text = " ".join(text_of(cell)[:200].split())
    return f'"{text}"' if len(text) <= 40 else f'"{text[:37]}..."'


def too_long(place: object) -> InputError:
    return InputError(
        f"{place} has more than {LONGEST:,} rows, the limit for a table. "
        "Give each kind of card one row, with a column for its copies."
    )
