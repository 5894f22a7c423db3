"""What a spreadsheet's cell means, in whichever country it was typed."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Any, Literal, get_args, get_origin

from simbalance.engine.model.settings import bare
from simbalance.runs.tables.sheet import text_of

# Spreadsheets save true and false in their own language. Pydantic knows yes, no, 1 and 0.
_TRUE = {"x", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar", "ja", "oui", "sí"}
_FALSE = {"falsch", "faux", "falso", "onwaar", "nein", "nee", "non"}
_PLACEHOLDER = re.compile(r"[-‐‑‒–—−]{1,3}|n/?a|n\.a\.|none|null|nan", re.IGNORECASE)
NOT_CALCULATED = "=(formula)"
_BROKEN_FORMULA = re.compile(r"#(REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!|N/A|SPILL!|ERROR!)|Err:\d+")
_MONEY = re.compile(r"([+-]?)[$¢£¤¥₠-₿] ?(.+)|(.+?) ?[$¢£¤¥₠-₿]")
_NUMBER = {
    mark: re.compile(
        rf"[+-]?(?=[{mark}]?\d)(\d*|[1-9]\d{{0,2}}([{groups} '’]\d{{3}})+)"
        rf"([{mark}]\d*)?(e[+-]?\d{{1,2}})?",
        re.IGNORECASE | re.ASCII,
    )
    for mark, groups in ((".", ","), (",", "."))
}


def is_placeholder(cell: Any, hint: Any) -> bool:
    """Whether `cell` says that there is no value. To text, or as a choice, it is a value."""
    if not isinstance(cell, str) or hint is str or not _PLACEHOLDER.fullmatch(cell.strip()):
        return False
    if get_origin(hint) is list and bare(get_args(hint)[0]) is not str:
        return is_placeholder(cell, bare(get_args(hint)[0]))
    choices = get_args(hint) if get_origin(hint) is Literal else ()
    return cell.strip().casefold() not in [str(choice).casefold() for choice in choices]


def fault_in(cell: Any) -> str:
    """What is wrong with a cell whose formula gave no value; empty for any other."""
    if cell == NOT_CALCULATED:
        return "it has not been calculated. Open the workbook in a spreadsheet, and save it"
    if isinstance(cell, str) and _BROKEN_FORMULA.fullmatch(cell):
        return "its formula has failed. Mend it, or type the value"
    return ""


def number_in(cell: Any) -> float | None:
    """The number that a cell most likely holds: good enough to judge a row or a column by."""
    if isinstance(cell, int | float) and not isinstance(cell, bool) and abs(cell) < 1e100:
        return float(cell)
    readings = _readings(cell, True) if isinstance(cell, str) else {}
    return next(map(float, readings.values()), None)


@lru_cache(maxsize=4096)
def _readings(cell: str, as_money: bool) -> dict[str, Decimal]:
    """The number in `cell`, for each decimal mark under which it is one."""
    if len(cell) > 100:
        return {}
    text = unicodedata.normalize("NFKC", cell).strip().replace("−", "-").replace("–", "-")
    if as_money and (money := _MONEY.fullmatch(text)):
        text = "".join(money.groups(""))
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
    def for_file(cls, numbers: Iterable[Any], delimiter: str) -> "CellReader":
        readings = (_readings(cell, True) for cell in numbers if isinstance(cell, str))
        marks = {mark for found in readings if len(found) == 1 for mark in found}
        return cls(marks.pop() if len(marks) == 1 else None, delimiter == ";")

    def read(self, cell: Any, hint: Any, *, leniently: bool = False) -> Any:
        """A value for pydantic to validate as `hint`. Raises ValueError with the cure.

        Read `leniently`, a number may have a currency sign.
        """
        hint = bare(hint)
        if isinstance(cell, list) and get_origin(hint) is list:
            return [self.read(item, get_args(hint)[0], leniently=leniently) for item in cell]
        if isinstance(cell, list | dict) or (hint is str and isinstance(cell, str)):
            return cell
        text = text_of(cell)
        if hint in (int, float):
            if type(cell) not in (int, float):
                return self._number(text, hint, leniently)
            if hint is int and cell % 1:
                raise ValueError("it is not a whole number")
            return cell
        if hint is bool:
            word = text.casefold()
            return word in _TRUE if word in _TRUE | _FALSE else text
        if get_origin(hint) is list:
            item = bare(get_args(hint)[0])
            parts = self._items(text, item) if isinstance(cell, str) else [cell]
            return [self.read(part, item, leniently=leniently) for part in parts]
        return text

    def _items(self, cell: str, item: Any) -> list[str]:
        if item is float and (self.semicolons or self.mark == "," or ";" in cell):
            separators = r",?\s+|[;|]"
        else:
            separators = r"[\s,;|]" if item in (int, float) else r"[,;|\n]"
        return [part.strip() for part in re.split(separators, cell.strip("[]")) if part.strip()]

    def _number(self, cell: str, kind: type, as_money: bool) -> int | float:
        readings = _readings(cell, as_money)
        if not readings:
            raise ValueError(
                "it is not a number. Write digits alone, or give the game a validator that reads it"
            )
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
