"""Finding the row that names the columns, and which column holds which of the game's fields."""

import re
import unicodedata
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import lru_cache
from itertools import islice
from typing import Any, Literal, get_origin

from pydantic import TypeAdapter

from simbalance.engine.model.settings import Settings, bare
from simbalance.errors import InputError
from simbalance.runs.tables.cells import CellReader, number_in
from simbalance.runs.tables.sheet import ABSENT, Row, Sheet, is_blank, quoted, text_of

_ROWS_SEARCHED = 200
_COUNT = re.compile(
    r"((no|num|number)_(of_)?(cards|copies))|((cards?|deck)_)?"
    r"(copies|count|qty|quantity|anzahl|quantité|cantidad|quantità|quantidade|aantal)(_in_deck)?"
)
_PERHAPS_COUNT = re.compile(
    r"(.*_)?(copies|count|qty|quantity|in_deck)(_.*)?|amount|number|num|no|nb|n|x|cards|freq(uency)?"
)
# The headings in each group mean the same. One is read for another that the sheet lacks.
_ALIKE = (
    _COUNT,
    re.compile("cost|price"),
    re.compile("points|pts|vps?|victory_points"),
    re.compile(r"name|title|card|(card|common|english)_?(name|title)"),
)


@lru_cache(maxsize=4096)
def key_of(text: str) -> str:
    """`text` without its case or its punctuation."""
    return re.sub(r"[\W_]+", "_", unicodedata.normalize("NFKC", text[:200]).casefold()).strip("_")


class Vocabulary:
    """The columns that a table's row declares."""

    def __init__(self, model: type[Settings]) -> None:
        self.model = model
        self.listed = ", ".join(model.model_fields)
        self._fields = {key_of(name): name for name in model.model_fields}
        self._joined = {key.replace("_", ""): name for key, name in self._fields.items()}
        counts = (name for key, name in self._fields.items() if _COUNT.fullmatch(key))
        self.count_field = next((name for name in counts if self.kind(name) is int), None)

    def kind(self, name: str) -> Any:
        return bare(self.model.model_fields[name].annotation)

    def is_compound(self, name: str) -> bool:
        kind = self.kind(name)
        return kind not in (int, float, bool, str) and get_origin(kind) is not Literal

    def field_for(self, heading: object, *, or_alike: bool = False) -> str | None:
        """The field that a heading names: "Cost (gold)" is `cost_gold`, or else `cost`."""
        keys = _keys(text_of(heading)[:200])
        for key in keys:
            if name := self._fields.get(key) or self._joined.get(key):
                return name
        for group in _ALIKE if or_alike else ():
            if group.fullmatch(keys[-1]):
                alike = [name for key, name in self._fields.items() if group.fullmatch(key)]
                return alike[0] if len(alike) == 1 else None
        return None

    def is_complete(self, named: int) -> bool:
        """Whether no row could name more fields than that."""
        return named == len(self.model.model_fields)

    def score(self, cells: list[Any]) -> tuple[int, int]:
        """How many fields the cells name: in so many words, and in any."""
        texts = [cell for cell in cells if isinstance(cell, str) and cell]
        exact = {self.field_for(text) for text in texts}
        alike = {self.field_for(text, or_alike=True) for text in texts}
        return len(exact - {None}), len(alike - {None})


@lru_cache(maxsize=4096)
def _keys(heading: str) -> tuple[str, str]:
    return key_of(heading), key_of(re.sub(r"[(\[].*[)\]]$", "", heading))


@dataclass(frozen=True)
class Header:
    """The row that names most of the fields. `failure` is why the search ended early."""

    sheet: Sheet
    row: Row
    score: tuple[int, int]
    failure: InputError | None


def find_header(sheet: Sheet, wanted: Vocabulary) -> Header:
    best, score, failure = Row(0, []), (0, 0), None
    try:
        for row in islice(sheet.rows(), 1 if sheet.records else _ROWS_SEARCHED):
            if (found := wanted.score(row.cells)) > score:
                best, score = row, found
            if wanted.is_complete(score[0]):
                break
    except InputError as error:
        failure = error
    return Header(sheet, best, score, failure)


@dataclass
class Columns:
    """`places` has the position of each field that the sheet gives. `remarks` go in the notice."""

    headings: list[str]
    places: dict[str, int]
    remarks: list[str] = field(default_factory=list)

    @property
    def spare(self) -> list[int]:
        """The positions of the columns that have a heading and are not read."""
        used = set(self.places.values())
        return [index for index, text in enumerate(self.headings) if text and index not in used]


def match_columns(header: Header, wanted: Vocabulary) -> Columns:
    columns = Columns(list(map(text_of, header.row.cells)), {})
    for index, heading in enumerate(columns.headings):
        name = wanted.field_for(heading)
        if name and columns.places.setdefault(name, index) != index:
            raise InputError(f'{_where(header)}: two columns are called "{name}". Rename one.')
    for name, declared in wanted.model.model_fields.items():
        if name in columns.places:
            continue
        alike = [
            index
            for index in columns.spare
            if wanted.field_for(columns.headings[index], or_alike=True) == name
        ]
        if wanted.kind(name) is str and not declared.is_required():
            alike = [index for index in alike if key_of(name) in key_of(columns.headings[index])]
        if len(alike) == 1:
            columns.places[name] = alike[0]
            columns.remarks.append(f"The column {quoted(columns.headings[alike[0]])} gave {name}.")
    return columns


def check_missing(header: Header, wanted: Vocabulary, columns: Columns, rows: list[Row]) -> None:
    """A missing column gives every row the default, so it must not be there in disguise."""
    spare = {_keys(columns.headings[index])[-1]: index for index in columns.spare}
    cells = {
        index: [row.cells[index] for row in rows if not is_blank(row.cells[index])]
        for index in columns.spare
    }
    counts = [
        index for index in columns.spare if _looks_like_count(columns.headings[index], cells[index])
    ]
    defaulted = []
    for name, declared in wanted.model.model_fields.items():
        if name in columns.places:
            continue
        key, lacks = key_of(name), f'{_where(header)}: there is no column "{name}"'
        near = get_close_matches(key, spare, cutoff=0.75)
        near += [other for other in spare if f"_{key}_" in f"_{other}_"]
        if near:
            raise InputError(
                f"{lacks}, but there is {quoted(columns.headings[spare[near[0]]])}. "
                f'Rename it, or add a column "{name}".'
            )
        if name == "name" and wanted.kind(name) is str:
            continue
        if declared.is_required():
            raise InputError(f"{lacks}. The game's columns are: {wanted.listed}.")
        fitting = counts
        if name != wanted.count_field:
            kind = wanted.kind(name)
            fitting = [i for i in columns.spare if i not in counts and _fits(cells[i], kind)]
        if len(fitting) == 1:
            raise InputError(
                f"{lacks}, but {quoted(columns.headings[fitting[0]])} could be meant. Rename it; "
                f'or add a column "{name}", whose empty cells take the default.'
            )
        defaulted.append(name)
    if defaulted:
        columns.remarks.append(f"No column gives {', '.join(defaulted)}, so the default holds.")
    _remark_on_spare(columns, wanted, {index: cells[index] for index in counts})


def check_stray_keys(header: Header, columns: Columns, rows: list[Row]) -> None:
    """Each record spells its own keys, so one of them may have a slip where the others have not."""
    spare = {key_of(columns.headings[index]): index for index in columns.spare}
    for name, place in columns.places.items():
        for near in get_close_matches(key_of(name), spare, cutoff=0.75):
            having = [row for row in rows if row.cells[spare[near]] is not ABSENT]
            if having and all(row.cells[place] is ABSENT for row in having):
                raise InputError(
                    f'{header.sheet.place}, row {having[0].number} has no "{name}", but it has '
                    f"{quoted(columns.headings[spare[near]])}. Rename that."
                )


def _remark_on_spare(columns: Columns, wanted: Vocabulary, counts: dict[int, list[Any]]) -> None:
    for index, cells in counts.items():
        total = sum(number_in(cell) or 0 for cell in cells)
        instead = "each row is one card"
        if wanted.count_field:
            instead = f"the game counts by {wanted.count_field}"
        columns.remarks.append(
            f"The column {quoted(columns.headings[index])} looks like a count, of {total:,.0f} in "
            f"all, but is not read: {instead}."
        )
    if unread := [
        quoted(columns.headings[index]) for index in columns.spare if index not in counts
    ]:
        more = f" and {len(unread) - 6} more" if len(unread) > 6 else ""
        columns.remarks.append(f"Columns not read: {', '.join(unread[:6])}{more}.")


def _where(header: Header) -> str:
    place = header.sheet.place
    return place if header.sheet.records else f"{place}, row {header.row.number}"


def _looks_like_count(heading: str, cells: list[Any]) -> bool:
    key = _keys(heading)[-1]
    numbers = [number for number in map(number_in, cells) if number is not None]
    if not numbers or not all(number >= 0 and number.is_integer() for number in numbers):
        return False
    if _COUNT.fullmatch(key):
        return True
    return bool(heading == "#" or _PERHAPS_COUNT.fullmatch(key)) and not _is_numbering(cells)


def _is_numbering(cells: list[Any]) -> bool:
    numbers = list(map(number_in, cells))
    return len(numbers) > 2 and any(
        numbers == list(range(first, first + len(numbers))) for first in (0, 1)
    )


def _fits(cells: list[Any], kind: Any) -> bool:
    if kind is str or not cells or _is_numbering(cells):
        return False
    reader, adapter = CellReader(".", semicolons=False), TypeAdapter(kind)
    try:
        for cell in cells:
            adapter.validate_python(reader.read(text_of(cell).casefold(), kind, leniently=True))
    except ValueError:
        return False
    return True
