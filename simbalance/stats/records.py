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
    """An unbounded end is None, since JSON has no infinity."""
    return [
        estimate_record(measured.cell, one)
        for measured in cells
        for one in measured.estimates.values()
    ]


def estimate_record(cell: CellRows, one: Estimate) -> Record:
    return {**cell_record(cell), **number_record(one)}


def difference_records(comparisons: Iterable[Comparison]) -> list[Record]:
    """The largest in practical terms come first."""
    found = [(each, change) for each in comparisons for change in each.differences.values()]
    found.sort(key=lambda pair: -pair[1].size)
    return [
        {
            **cell_record(each.variant.cell),
            "against": each.against.cell.variant,
            **judged_record(change),
        }
        for each, change in found
    ]


def setting_text(value: object) -> str:
    """A setting's value as it would be typed."""
    if isinstance(value, list | tuple):
        return f"[{','.join(map(setting_text, value))}]"
    return str(value).lower() if isinstance(value, bool) else str(value)


def cell_record(cell: CellRows) -> Record:
    return {"variant": cell.variant, "players": cell.players, "lineup": cell.lineup}


def number_record(one: Estimate | Difference) -> Record:
    return {
        "metric": one.metric,
        "estimate": finite(one.value),
        "low": finite(one.low),
        "high": finite(one.high),
        "capped": one.capped,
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
