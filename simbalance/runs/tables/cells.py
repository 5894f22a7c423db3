"""What a spreadsheet's cell means, in whichever country it was typed."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, get_args, get_origin

from simbalance.engine.model.settings import bare

# Spreadsheets save true and false in their own language. Pydantic knows yes, no, 1 and 0.
_TRUE = {"x", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar", "ja", "oui", "sí"}
_FALSE = {"falsch", "faux", "falso", "onwaar", "nein", "nee", "non"}
_NUMBER = {
    mark: re.compile(
        rf"[+-]?(?=[{mark}]?\d)(\d*|[1-9]\d{{0,2}}([{groups} '’]\d{{3}})+)"
        rf"([{mark}]\d*)?(e[+-]?\d{{1,2}})?",
        re.IGNORECASE | re.ASCII,
    )
    for mark, groups in ((".", ","), (",", "."))
}


def _readings(cell: str) -> dict[str, Decimal]:
    """The number in `cell`, for each decimal mark under which it is one."""
    text = unicodedata.normalize("NFKC", cell).replace("−", "-").replace("–", "-")
    text, scale = (text[:-1].rstrip(), 100) if text.endswith("%") else (text, 1)
    return {
        mark: Decimal(re.sub(rf"[^\de+\-{mark}]", "", text.lower()).replace(mark, ".")) / scale
        for mark, pattern in _NUMBER.items()
        if pattern.fullmatch(text)
    }


@dataclass(frozen=True)
class CellReader:
    """`mark` is the file's decimal mark, if its numbers show it."""

    mark: str | None
    semicolons: bool

    @classmethod
    def for_file(cls, numbers: Iterable[str], delimiter: str) -> "CellReader":
        marks = {mark for each in map(_readings, numbers) if len(each) == 1 for mark in each}
        return cls(marks.pop() if len(marks) == 1 else None, delimiter == ";")

    def read(self, cell: str, hint: Any) -> Any:
        """A value for pydantic to validate as `hint`. Raises ValueError with the cure."""
        hint = bare(hint)
        if hint in (int, float):
            return self._number(cell, hint)
        if hint is bool:
            word = cell.casefold()
            return word in _TRUE if word in _TRUE | _FALSE else cell
        if get_origin(hint) is list:
            item = bare(get_args(hint)[0])
            return [self.read(each, item) for each in self._items(cell, item)]
        return cell

    def _items(self, cell: str, item: Any) -> list[str]:
        if item is float and (self.semicolons or self.mark == "," or ";" in cell):
            separators = r",?\s+|[;|]"
        else:
            separators = r"[\s,;|]" if item in (int, float) else r"[,;|\n]"
        return [each.strip() for each in re.split(separators, cell.strip("[]")) if each.strip()]

    def _number(self, cell: str, kind: type) -> int | float:
        readings = _readings(cell)
        if not readings:
            raise ValueError("it is not a number. Write digits alone")
        mark = self.mark if self.mark in readings else None
        if len(set(readings.values())) == 1:
            mark = next(iter(readings))
        elif not mark and not self.semicolons and ("," if kind is int else ".") in cell:
            mark = "."  # 1,500 as a whole number, or 1.500 as a fraction
        if not mark:
            small, large = sorted(readings.values())
            padded = f" or {cell}0" if kind is float and cell[-1].isdigit() else ""
            raise ValueError(
                f"it could mean {small.normalize():f} or {large}. Write {large}{padded}"
            )
        number = readings[mark]
        if kind is float:
            return float(number)
        if cell.endswith("%") or number != int(number):
            raise ValueError("it is not a whole number. Write digits alone")
        return int(number)
