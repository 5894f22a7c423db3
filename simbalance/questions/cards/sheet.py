"""The table of cards as a spreadsheet: the designer's own columns, and then what was found."""

import csv
import io
import re
import zlib
from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Any

from simbalance.errors import RunError
from simbalance.questions.common.exports import FORMULA, NUMBER
from simbalance.questions.common.lots import Card
from simbalance.runs.notices import notice
from simbalance.stats.records import Record

SHEET = "cards.csv"
# It tells the sheet as it was written from one that the designer has worked on since.
_CHECKSUM = ".cards.crc"
_HEADINGS = {
    "verdict": "Verdict",
    "fair_price": "Fair price",
    "fair_price_is": "Fair price is",
    "worth": "Worth (points of winning)",
    "low": "Worth at least",
    "high": "Worth at most",
    "par": "Its peers' worth",
    "offered": "Offered to (% of players)",
    "taken": "Taken by (% of players)",
    "pick_rate": "Picked (% of offers)",
    "win_when_taken": "Wins when taken (%)",
}
_AS_THEY_ARE = ("verdict", "fair_price", "fair_price_is")


def sheet_in(folder: Path) -> Path:
    return folder / SHEET


def write_sheet(
    path: Path, cards: Sequence[Card], settings: Mapping[str, Any], records: Sequence[Record]
) -> None:
    """An earlier sheet that has been edited is kept under another name."""
    text = io.StringIO()
    rows = _rows(cards, settings, records)
    csv.writer(text).writerows([map(_cell, row) for row in rows])
    # Excel reads UTF-8 only after a byte-order mark.
    content = text.getvalue().encode(
        "ascii" if text.getvalue().isascii() else "utf-8-sig", "replace"
    )
    checksum = path.with_name(_CHECKSUM)
    try:
        if path.exists() and not (checksum.exists() and checksum.read_bytes() == _crc(path)):
            names = (path.with_stem(f"{path.stem}-edited-{number}") for number in count(1))
            kept = path.rename(next(name for name in names if not name.exists()))
            notice(f"{path} had been edited, and is kept as {kept.name}.")
        path.write_bytes(content)
        checksum.write_bytes(_crc(path))
    except OSError as error:
        raise RunError(
            f"Cannot write {path} ({error.strerror}). If it is open in a spreadsheet, close it. "
            "The games are kept: run the same command again."
        ) from None
    notice(f"The table of cards is in {path}.")


def _crc(path: Path) -> bytes:
    return b"%08x" % zlib.crc32(path.read_bytes())


def _rows(
    cards: Sequence[Card], settings: Mapping[str, Any], records: Sequence[Record]
) -> list[list[Any]]:
    """If the cards are the rows of one table, it can be read back as that table."""
    table = settings.get(cards[0].table, [])
    places = [(card.table, card.row) for card in cards]
    by_row = dict(zip(places, records, strict=True))
    keys = [key for key in _HEADINGS if key in records[0]]
    if len(by_row) == len(cards) and all(card.table == cards[0].table != "" for card in cards):
        pairs = [(own, by_row.get((cards[0].table, row), {})) for row, own in enumerate(table, 1)]
    else:
        first = [key for key in ("name", "price") if key in records[0]]
        pairs = [({key: record[key] for key in first}, record) for record in records]
    rows = [[*pairs[0][0], *(_HEADINGS[key] for key in keys)]]
    for own, record in pairs:
        rows.append([*own.values(), *(_shown(key, record.get(key)) for key in keys)])
    return rows


def _shown(key: str, value: Any) -> Any:
    return value if value is None or key in _AS_THEY_ARE else round(100 * value, 1) + 0.0


def _cell(value: Any) -> str:
    if isinstance(value, list):
        value = ", ".join(map(str, value))
    text = "" if value is None else str(value)
    is_formula = isinstance(value, str) and re.match(FORMULA, text) and not re.match(NUMBER, text)
    return f"'{text}" if is_formula else text
