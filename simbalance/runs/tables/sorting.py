"""Telling a sheet's cards from its headings, notes and totals.

A row is passed over only on good evidence. One that merely looks odd stays a card, and is
called doubtful. The reader's notice names the rows of both sorts.
"""

import re
from collections import defaultdict
from collections.abc import Callable
from enum import Enum
from itertools import pairwise
from math import isclose

from simbalance.runs.tables.cells import number_in
from simbalance.runs.tables.header import Columns, Vocabulary, key_of
from simbalance.runs.tables.sheet import ABSENT, Row, is_blank, text_of

_TOTAL = re.compile(
    r"(sub)?total(s|e|es|i)?|sum|suma|somma|somme|(zwischen|gesamt)?summe|(ins)?gesamt|totaal"
    r"|razem|итого|всего|合計|合计"
)
_AVERAGE = re.compile("average|avg|mean|median")  # only by itself, unlike "Mean Dog"
_WITH_TOTAL = re.compile("grand|sub|all|of|in|the|number|count|cards?|copies|deck|cost|général")
_COMMENT = re.compile(r"#+\s+\D|//")
_ORNAMENT = re.compile(r"(#(?!\d)|//|--|==|\*\*|__).*|.*:|\[.*\]|[\W_]{3,}", re.DOTALL)


class Sort(Enum):
    CARD = "card"
    DOUBTFUL = "doubtful"
    HEADING = "heading or note"
    TOTAL = "total"


def is_comment(row: Row) -> bool:
    return bool(row.cells and _COMMENT.match(text_of(row.cells[0])))


def lead_of(row: Row) -> str:
    """The first thing that a row says."""
    return next(filter(None, map(text_of, row.cells)), "")


class Sorter:
    """`is_valid` says whether the game would take a row as a card."""

    def __init__(
        self, rows: list[Row], columns: Columns, wanted: Vocabulary, is_valid: Callable[[Row], bool]
    ) -> None:
        self._rows, self._is_valid = rows, is_valid
        self._read = set(columns.places.values())
        self._texts = {at for name, at in columns.places.items() if wanted.kind(name) is str}
        self._filled = [
            {index for index, cell in enumerate(row.cells) if not is_blank(cell)} for row in rows
        ]
        self._label = self._label_column(columns)
        self._full = [
            index
            for index, row in enumerate(rows)
            if len(self._filled[index]) > 1 and not total_words(row)[0]
        ]
        # The columns that no ordinary row leaves empty.
        ordinary = [self._filled[index] for index in self._full if self._is_ordinary(index)]
        self._always = set.intersection(*ordinary) - {self._label} if ordinary else set()
        spaced = len(rows) > 2 and all(b.number > a.number + 1 for a, b in pairwise(rows))
        self._opens = [True] + [not spaced and b.number > a.number + 1 for a, b in pairwise(rows)]
        self._has_sections = self._find_sections()

    def sorts(self) -> list[Sort]:
        sorts = []
        whole, section = _Sums(), _Sums()
        for index, row in enumerate(self._rows):
            sort = self._as_total(index, whole, section) or self._as_heading(index)
            if sort in (Sort.CARD, Sort.DOUBTFUL):
                whole.add(row, labelled=self._label in self._filled[index])
                section.add(row, labelled=True)
            else:
                section = _Sums()
            sorts.append(sort)
        return sorts

    def _label_column(self, columns: Columns) -> int | None:
        """Where a card's name would stand, whether or not the game reads it."""
        if "name" in columns.places:
            return columns.places["name"]
        for index in range(len(columns.headings)):
            cells = [row.cells[index] for row in self._rows]
            words = sum(not is_blank(cell) and number_in(cell) is None for cell in cells)
            if words > len(cells) / 2:
                return index
        return None if 0 in self._read else 0

    def _is_ordinary(self, index: int) -> bool:
        filled = self._filled[index]
        return bool(filled & self._read - {self._label}) and self._label in {*filled, None}

    def _leads_cards(self, index: int) -> bool:
        """Whether a row has a single cell, and the next has more."""
        below = self._filled[index + 1 : index + 2]
        return len(self._filled[index]) == 1 and bool(below) and len(below[0]) > 1

    def _find_sections(self) -> bool:
        leading = [index for index in range(len(self._rows)) if self._leads_cards(index)]
        if sum(self._opens[index] for index in leading) > 1:
            return True
        return len(leading) > 1 and leading[0] == 0 and len(self._always) > 1

    def _as_total(self, index: int, whole: "_Sums", section: "_Sums") -> Sort | None:
        row, filled = self._rows[index], self._filled[index]
        mentioned, plain = total_words(row)
        unnamed = self._label is not None and self._label not in filled and whole.all_labelled
        last = index == len(self._rows) - 1
        if not (mentioned or unnamed or last):
            return None
        numbers = {at: number for at in filled if (number := number_in(row.cells[at]))}
        adding = sum(whole.make(at, n) or section.make(at, n) for at, n in numbers.items())
        adds_up = adding == len(numbers) > 0 and whole.rows > 1
        ends_block = last or self._opens[index + 1]
        has_gap = bool(self._always - filled)
        if plain and (adding or has_gap or not self._is_valid(row)):
            return Sort.TOTAL
        # "Homes total" is more likely a total than "Total War" is.
        likely = (adds_up and ends_block) or _TOTAL.fullmatch(
            key_of(lead_of(row)).rpartition("_")[2]
        )
        if (
            mentioned
            and likely
            and ABSENT not in row.cells
            and (adding > 1 or (adding and has_gap))
        ):
            return Sort.TOTAL
        if unnamed and ends_block and (adds_up or (adding and has_gap and whole.rows > 1)):
            return Sort.TOTAL
        if plain or (mentioned and adding) or (last and adds_up and (has_gap or adding > 1)):
            return Sort.DOUBTFUL
        return None

    def _as_heading(self, index: int) -> Sort:
        row, filled = self._rows[index], self._filled[index]
        if not filled:
            return Sort.CARD
        if not filled & self._read and self._label is not None and self._label not in filled:
            return Sort.HEADING  # a remark in the margin
        if len(filled) == 1:
            return self._as_lone_cell(index)
        if lead_of(row).startswith("#") and not lead_of(row)[1:2].isdigit():
            marked = sum(lead_of(other).startswith("#") for other in self._rows[:20])
            if marked <= min(len(self._rows), 20) / 2:
                return Sort.DOUBTFUL
        if filled & self._read - {self._label} or not self._always & self._read:
            return Sort.CARD
        # A name with a remark, where the other rows have values.
        return Sort.HEADING if self._opens[index] and not self._is_valid(row) else Sort.DOUBTFUL

    def _as_lone_cell(self, index: int) -> Sort:
        row, [column] = self._rows[index], self._filled[index]
        text, valid = lead_of(row), self._is_valid(row)
        is_value = column in self._read - self._texts and valid
        if is_value or (column in self._read and number_in(text) is not None):
            return Sort.CARD
        if valid and ABSENT in row.cells:  # a record that leaves out what it does not need
            return Sort.DOUBTFUL if self._always else Sort.CARD
        if _ORNAMENT.fullmatch(text):
            return Sort.HEADING if self._full else Sort.DOUBTFUL
        if not self._full:
            return Sort.CARD
        if index > self._full[-1]:
            apart = any(self._opens[self._full[-1] + 1 : index + 1])
            is_prose = ":" in text or len(text.split()) > 4
            unused_number = number_in(text) is not None
            if unused_number or (apart and (is_prose or not valid)):
                return Sort.HEADING
        elif not valid:
            if self._opens[index] or len(self._filled[0]) == 1:
                return Sort.HEADING
        elif self._leads_cards(index):
            in_style = self._opens[index] or not any(self._opens[1:])
            after_gap = index > 0 and self._opens[index] and len(self._always) > 1
            if (self._has_sections and in_style) or after_gap:
                return Sort.HEADING
        return Sort.DOUBTFUL


def total_words(row: Row) -> tuple[bool, bool]:
    """Whether the row's first text speaks of a total, and whether of nothing else."""
    texts = (cell for cell in row.cells if isinstance(cell, str) and number_in(cell) is None)
    words = key_of(next(filter(str.strip, texts), "")).split("_")
    if len(words) == 1 and _AVERAGE.fullmatch(words[0]):
        return True, True
    others = [word for word in words if not _TOTAL.fullmatch(word)]
    mentioned = len(others) < len(words)
    return mentioned, mentioned and all(map(_WITH_TOTAL.fullmatch, others))


class _Sums:
    """The sum of each column over some rows."""

    def __init__(self) -> None:
        self.rows = 0
        self.all_labelled = True
        self._sums: dict[int, float] = defaultdict(float)

    def add(self, row: Row, labelled: bool) -> None:
        self.rows += 1
        self.all_labelled &= labelled
        for index, cell in enumerate(row.cells):
            self._sums[index] += number_in(cell) or 0

    def make(self, column: int, number: float) -> bool:
        return isclose(self._sums[column], number)
