"""What `baseline` and `check` found for one experiment file, and the same as flat records."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from simbalance.errors import SimbalanceError
from simbalance.questions.gate.judging import CellChecks, Check, Verdict, budget_needed, verdict_of
from simbalance.stats.estimates import Estimate
from simbalance.stats.records import Record, cell_record, estimate_record, finite
from simbalance.stats.rows import CellRows

Renewal = Literal["new", "unchanged", "renewed", "replaced"]
"""What became of the file. One that was replaced could not be compared."""


@dataclass(frozen=True, kw_only=True)
class CellOutcome:
    rows: CellRows
    """For its names and its game."""
    found: CellChecks
    identical_games: int = 0
    """How many were replayed and found the same; 0 if any differed."""


@dataclass(frozen=True, kw_only=True)
class Outcome:
    file: str
    baseline: str
    seed: int
    cells: Sequence[CellOutcome]
    changes: Sequence[str]
    """What is not as it was in the baseline, in phrases."""
    notes: Sequence[str] = ()
    """Sentences."""
    baseline_games_needed: int = 0
    """If the baseline is too small for its tolerances: the games that a cell needs."""
    what_if: bool = False
    """Whether settings were given beside the file, which a new baseline would not have."""
    renew: str
    """The command that writes the baseline."""

    @property
    def checks(self) -> Iterator[tuple[CellOutcome, Check]]:
        return ((cell, check) for cell in self.cells for check in cell.found.checks)

    @property
    def verdict(self) -> Verdict:
        return verdict_of(check for _, check in self.checks)

    @property
    def games(self) -> int:
        """Those played on fresh luck."""
        return sum(cell.found.games for cell in self.cells)

    @property
    def identical_games(self) -> int:
        return sum(cell.identical_games for cell in self.cells)

    @property
    def baseline_games(self) -> int:
        return sum(cell.found.baseline_games for cell in self.cells)

    @property
    def games_needed(self) -> int | None:
        """The budget that is likely to settle an inconclusive gate, where any can."""
        undecided = self.verdict == "inconclusive"
        return budget_needed([cell.found for cell in self.cells]) if undecided else None


@dataclass(frozen=True)
class Failure:
    """A file that could not be checked."""

    file: str
    error: SimbalanceError
    verdict: Literal["error"] = "error"


def file_record(one: Outcome | Failure) -> Record:
    if isinstance(one, Failure):
        return {"file": one.file, "verdict": one.verdict, "error": str(one.error)}
    return {
        "file": one.file,
        "verdict": one.verdict,
        "baseline": one.baseline,
        "seed": one.seed,
        "games": one.games,
        "identical_games": one.identical_games,
        "games_needed": one.games_needed,
        "changes": list(one.changes),
    }


def check_records(outcome: Outcome) -> list[Record]:
    """`low` and `high` bound what is judged: the difference or, for a limit, the metric."""
    return [
        {
            "file": outcome.file,
            **cell_record(cell.rows),
            "metric": check.metric,
            "kind": "limit" if check.tolerance is None else "drift",
            "baseline": _value(check.before),
            "now": _value(check.now),
            "difference": None if check.tolerance is None else finite(check.value),
            "low": finite(check.interval[0]),
            "high": finite(check.interval[1]),
            "tolerance": check.tolerance,
            "min": finite(check.limit[0]),
            "max": finite(check.limit[1]),
            "verdict": check.verdict,
            "identical": check.identical,
            "games": cell.found.games,
            "games_needed": cell.found.games_needed(check) if outcome.verdict != "drift" else None,
        }
        for cell, check in outcome.checks
    ]


def current_estimates(outcome: Outcome) -> list[Record]:
    """Today's estimate of each metric, with its interval at the gate's z."""
    found = {(cell.rows, check.metric): check.now for cell, check in outcome.checks}
    return [estimate_record(rows, one) for (rows, _), one in found.items() if one and one.defined]


def _value(one: Estimate | None) -> float | None:
    return finite(one.value) if one else None
