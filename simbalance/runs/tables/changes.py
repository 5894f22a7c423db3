"""What differs between two versions of the settings' tables, row by row and by name."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from simbalance.engine.model.columns import row_labels
from simbalance.runs.spec.parsing import typed


@dataclass(frozen=True)
class RowChange:
    """`before` is None for a new row, and `after` for one that is gone."""

    table: str
    name: str
    before: Mapping[str, Any] | None
    after: Mapping[str, Any] | None
    row_before: int
    row_after: int
    """From 1; 0 where there is none."""

    @property
    def cells(self) -> dict[str, tuple[Any, Any]]:
        """The columns that differ, each with its two values."""
        if self.before is None or self.after is None:
            return {}
        columns = {**self.before, **self.after}
        values = {key: (self.before.get(key), self.after.get(key)) for key in columns}
        return {key: (old, new) for key, (old, new) in values.items() if old != new}

    @property
    def told(self) -> str:
        """Such as "cost 3 to 7"."""
        if self.before is None or self.after is None:
            return "new" if self.before is None else "removed"
        return ", ".join(
            f"{column.replace('_', ' ')} {_shown(old)} to {_shown(new)}"
            for column, (old, new) in self.cells.items()
        )

    @property
    def assignments(self) -> list[str]:
        """As --set would say it, where it can."""
        row = f"{self.table}.{self.name}"
        if not self.cells:
            return [f"{row} ({self.told})"]
        return [f"{row}.{column}={typed(new)}" for column, (_, new) in self.cells.items()]


def is_table(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(row, dict) for row in value)


def row_changes(before: Mapping[str, Any], after: Mapping[str, Any]) -> Iterator[RowChange]:
    """Between two sets of settings, as plain data. A row that only moves has not changed."""
    for table, rows in before.items():
        if rows != after.get(table) and is_table(rows) and is_table(after.get(table)):
            old, new = _by_name(rows), _by_name(after[table])
            for name in old | new:
                (was_at, was), (now_at, now) = old.get(name, (0, None)), new.get(name, (0, None))
                if was != now:
                    yield RowChange(table, name, was, now, was_at, now_at)


def assignments(before: Mapping[str, Any], after: Mapping[str, Any], table: str) -> list[str]:
    """How one table changes, as in `cards.Hut.cost=3`. It is empty if the setting is no table."""
    changes = row_changes({table: before.get(table)}, after)
    return [text for change in changes for text in change.assignments]


def _by_name(rows: Sequence[Mapping[str, Any]]) -> dict[str, tuple[int, Mapping[str, Any] | None]]:
    return dict(zip(row_labels(rows), enumerate(rows, 1), strict=True))


def _shown(value: Any) -> str:
    return typed(value) or '""'
