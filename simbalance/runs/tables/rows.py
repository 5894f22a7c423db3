"""Turning a row's cells into values that the game accepts."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, get_args

from pydantic import BeforeValidator, PlainValidator, ValidationError, WrapValidator

from simbalance.engine.model.settings import Settings
from simbalance.errors import InputError
from simbalance.runs.tables.cells import CellReader, fault_in, is_placeholder
from simbalance.runs.tables.header import Columns, Vocabulary
from simbalance.runs.tables.sheet import ABSENT, Row, Sheet, is_blank, quoted, text_of

_DEFAULT = object()


def reads_text(model: type[Settings], name: str | None = None) -> bool:
    """Whether a validator of the game's own sees a field, or the whole row, as it was typed."""
    declared = model.__pydantic_decorators__
    if any(found.info.mode != "after" for found in declared.model_validators.values()):
        return True
    if name is None:
        return False
    for key, found in declared.field_validators.items():
        own = key not in Settings.__pydantic_decorators__.field_validators
        if own and found.info.mode != "after" and {name, "*"} & set(found.info.fields):
            return True
    field = model.model_fields[name]
    return any(map(_has_validator, [field.annotation, *field.metadata]))


def _has_validator(hint: Any) -> bool:
    if isinstance(hint, BeforeValidator | PlainValidator | WrapValidator):
        return True
    return any(map(_has_validator, get_args(hint)))


class RowReader:
    """Each cell has a few readings, the likeliest first. The game takes the first that it can."""

    def __init__(self, sheet: Sheet, rows: list[Row], columns: Columns, wanted: Vocabulary) -> None:
        self._sheet, self._places, self._wanted = sheet, columns.places, wanted
        self._fields = wanted.model.model_fields
        numeric = [at for name, at in self._places.items() if wanted.kind(name) in (int, float)]
        self._cells = CellReader.for_file(
            (row.cells[at] for row in rows for at in numeric), sheet.delimiter
        )
        self._validated = {name for name in self._places if reads_text(wanted.model, name)}
        # A column in the game's own notation goes to its validator as text, all of it: among
        # costs such as "2W 1B", a plain "3" is in that notation too.
        self._notated = {
            name
            for name in self._validated
            if not all(self._is_plain(row.cells[self._places[name]], name) for row in rows)
        }

    def is_valid(self, row: Row) -> bool:
        try:
            self.read(row, 1)
        except InputError:
            return False
        return True

    def lacks_name(self, row: Row) -> bool:
        """Whether the game needs a name that the row does not give."""
        field = self._fields.get("name")
        if not (field and field.is_required() and field.annotation is str):
            return False
        cell = row.cells[self._places["name"]] if "name" in self._places else ABSENT
        return is_blank(cell) and not (self._sheet.records and cell == "")

    def placeholders(self, row: Row) -> list[str]:
        """The cells such as "-" that stand for no value."""
        return [
            text_of(row.cells[at])
            for name, at in self._places.items()
            if name not in self._validated
            and is_placeholder(row.cells[at], self._wanted.kind(name))
        ]

    def read(self, row: Row, position: int) -> dict[str, Any]:
        """`position` is the row's among the cards. It names one that has no name."""
        cells = {name: row.cells[at] for name, at in self._places.items()}
        if self.lacks_name(row):
            cells["name"] = f"card {position}"
        where = f"{self._sheet.place}, row {row.number}"
        attempts = {
            name: _Attempt(where, name, cell, self._readings(cell, name), name in self._validated)
            for name, cell in cells.items()
        }
        first_problem = ""
        while True:
            values = {name: a.value for name, a in attempts.items() if a.value is not _DEFAULT}
            try:
                accepted = self._wanted.model(**values).model_dump(mode="json")
                break
            except ValidationError as error:
                problems = _problems(error)
            except Exception as error:  # the game's validator did not expect such a cell
                problems = {"": f"the game's validator raised {type(error).__name__}: {error}"}
            if blamed := [name for name in problems if name in attempts]:
                for name in blamed:
                    attempts[name].refuse(problems[name])
                continue
            # No cell is blamed, so try the next reading of any that has one.
            first_problem = first_problem or next(iter(problems.values())).rstrip(".")
            suspects = [attempt for attempt in attempts.values() if attempt.validated]
            if not any(attempt.try_next() for attempt in suspects):
                raise InputError(f"{where}: {first_problem}.")
        if self._validated:
            self._require_readable_again(where, accepted)
        return accepted

    def _require_readable_again(self, where: str, values: dict[str, Any]) -> None:
        """Rows are stored as plain values, and validated anew wherever they are played."""
        try:
            self._wanted.model(**values)
        except Exception:
            raise InputError(
                f"{where}: a validator of {self._wanted.model.__name__} fails on its own result. "
                "Begin it with `if not isinstance(value, str): return value`."
            ) from None

    def _is_plain(self, cell: Any, name: str) -> bool:
        with suppress(ValueError):
            if not is_blank(cell):
                self._cells.read(cell, self._wanted.kind(name))
            return True
        return False

    def _readings(self, cell: Any, name: str) -> Iterator[Any]:
        """Raises ValueError, with the cure, where no more readings can be found."""
        field, kind = self._fields[name], self._wanted.kind(name)
        if fault := fault_in(cell):
            raise ValueError(fault)
        if self._sheet.records and cell is not ABSENT:
            yield cell
        elif name in self._notated and not is_blank(cell):
            yield text_of(cell)
        if not (is_blank(cell) or is_placeholder(cell, kind)):
            yield self._cells.read(cell, kind, leniently=True)
            if name in self._validated:
                yield text_of(cell)
        elif not field.is_required():
            yield _DEFAULT
        elif type(None) in get_args(field.annotation):
            yield None
        else:
            raise ValueError("the game has no default for it. Give a value")


class _Attempt:
    """A cell's present reading, and those still to try."""

    def __init__(
        self, where: str, name: str, cell: Any, readings: Iterator[Any], validated: bool
    ) -> None:
        self._place, self._cell = f'{where}, column "{name}"', cell
        self._readings, self.validated = readings, validated
        self._causes: list[str] = []
        self.value: Any = _DEFAULT
        if not self.try_next():
            raise self._error()

    def try_next(self) -> bool:
        try:
            self.value = next(self._readings)
        except StopIteration:
            return False
        except ValueError as error:
            self._causes.append(str(error))
            return False
        return True

    def refuse(self, cause: str) -> None:
        """Go on to the next reading, or raise the error if there is none."""
        self._causes.append(cause)
        if not self.try_next():
            raise self._error()

    def _error(self) -> InputError:
        if is_blank(self._cell):
            return InputError(f"{self._place}, is empty. Fill it in, or delete the row.")
        # The game's validator knows best what it wants. Otherwise the last reading came nearest.
        cause = self._causes[0 if self.validated else -1].rstrip(".")
        return InputError(f"{self._place}, holds {quoted(self._cell)}: {cause}.")


def _problems(error: ValidationError) -> dict[str, str]:
    """The first complaint about each field. One about the whole row is under ""."""
    problems: dict[str, str] = {}
    for found in error.errors(include_input=False):
        cause = found["msg"].removeprefix("Value error, ").replace("Input should", "it should")
        if found["type"] == "bool_parsing":
            cause = "write yes or no"
        problems.setdefault(str(found["loc"][0]) if found["loc"] else "", cause)
    return problems
