"""Estimates and differences as flat records, for JSON and for data frames."""

import math
from collections.abc import Iterable
from typing import Any

from simbalance.stats.comparisons import Comparison
from simbalance.stats.differences import Difference
from simbalance.stats.estimates import Estimate, Measurement
from simbalance.stats.rows import CellRows

Record = dict[str, Any]


def estimate_records(cells: Iterable[Measurement]) -> list[Record]:
    """An unbounded end is None, since JSON has no infinity. A sweep's carry its settings."""
    cells = list(cells)
    keys = dict.fromkeys(key for measured in cells for key in measured.cell.settings)
    columns = {
        f"setting_{key}": _one_type([measured.cell.settings.get(key) for measured in cells])
        for key in keys
    }
    return [
        estimate_record(measured.cell, estimate)
        | {name: values[index] for name, values in columns.items()}
        for index, measured in enumerate(cells)
        for estimate in measured.estimates.values()
    ]


def _one_type(values: list[Any]) -> list[Any]:
    """As the stored rows have them, so that the two can be joined."""
    kinds = {type(value) for value in values}
    if kinds == {int, float}:
        return [float(value) for value in values]
    return values if kinds in ({int}, {float}, {bool}) else list(map(setting_text, values))


def estimate_record(cell: CellRows, estimate: Estimate) -> Record:
    return cell_record(cell) | number_record(estimate)


def difference_records(comparisons: Iterable[Comparison]) -> list[Record]:
    """The largest in practical terms come first."""
    found = [
        (comparison, change)
        for comparison in comparisons
        for change in comparison.differences.values()
    ]
    found.sort(key=lambda pair: -pair[1].size)
    return [
        cell_record(comparison.variant.cell)
        | {"against": comparison.names[1]}
        | judged_record(change)
        for comparison, change in found
    ]


def setting_text(value: object) -> str:
    """A setting's value as it would be typed."""
    if isinstance(value, list | tuple):
        return f"[{','.join(map(setting_text, value))}]"
    return str(value).lower() if isinstance(value, bool) else str(value)


def cell_record(cell: CellRows) -> Record:
    return {"variant": cell.variant, "players": cell.players, "lineup": cell.lineup}


def number_record(found: Estimate | Difference) -> Record:
    return {
        "metric": found.metric,
        "estimate": finite(found.value),
        "low": finite(found.low),
        "high": finite(found.high),
        "capped": found.capped,
    }


def judged_record(change: Difference) -> Record:
    return {
        **number_record(change),
        "verdict": change.verdict,
        "margin": change.margin,
        "size": finite(change.size),
        "games_needed": change.games_needed,
        "gain": None if change.gain is None else finite(change.gain),
    }


def finite(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None
