"""What `baseline` and `check` found for one experiment file, as findings and as flat records."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from simbalance.errors import SimbalanceError
from simbalance.questions.gate.judging import (
    CellChecks,
    MetricCheck,
    Verdict,
    budget_needed,
    gravest,
)
from simbalance.questions.gate.setups import CODE_DIGESTS_BY
from simbalance.reporting.finding import Finding, Scope, Topic
from simbalance.reporting.labels import topic_of
from simbalance.reporting.places import Places
from simbalance.reporting.words import Point, cell_names
from simbalance.stats.records import Record, cell_record, estimate_record, finite
from simbalance.stats.rows import CellRows


class Renewal(StrEnum):
    """What became of a baseline, or of one of its estimates."""

    NEW = "new"
    UNCHANGED = "unchanged"
    RENEWED = "renewed"
    REPLACED = "replaced"  # the old one could not be compared
    MOVED = "moved"  # an estimate, by more than its tolerance


@dataclass(frozen=True, kw_only=True, eq=False)
class DriftFinding(Finding):
    """One check. Its subject is the metric's name, with the cell's if there are several."""

    effect: Point
    """The difference or, for a limit, the metric itself."""
    check: MetricCheck
    cell: CellChecks
    rows: CellRows
    where: str

    @property
    def gravity(self) -> tuple[int, float]:
        """For sorting, the worst first."""
        check = self.check
        moved = abs(check.value) / check.tolerance if check.tolerance else math.inf
        return check.verdict.rank, 0 if math.isnan(moved) else -moved


@dataclass(frozen=True, kw_only=True)
class Outcome:
    file: str
    baseline: str
    seed: int
    rows: Sequence[CellRows]
    cells: Sequence[CellChecks]
    changes: list[str]
    """What is not as it was in the baseline, in phrases."""
    unmatched: Sequence[str] = ()
    """Phrases on the baseline, for the metrics that could not be compared with it."""
    games_differ: bool = False
    """Whether the baseline's games were replayed, and came out otherwise."""
    code_digests_by: str = CODE_DIGESTS_BY
    baseline_games_needed: int
    """If the baseline is too small for its tolerances: the games that a cell needs."""
    what_if: bool = False
    """Whether settings were given beside the file, which a new baseline would not have."""
    renew: str
    """The command that writes the baseline."""

    @cached_property
    def findings(self) -> list[DriftFinding]:
        names, places = cell_names(self.rows), Places(map(Scope.of, self.rows))
        return [
            DriftFinding(
                topic=Topic.DRIFT,
                about=topic_of(check.metric, rows.game),
                verdict=check.verdict,
                subject=f"{check.metric} ({name})" if len(names) > 1 else check.metric,
                metric=check.metric,
                effect=Point(check.value, *check.interval, check.share),
                reference=check.tolerance or min(check.limit, key=lambda e: abs(e - check.value)),
                scope=Scope.of(rows),
                check=check,
                cell=cell,
                rows=rows,
                where=places.name(Scope.of(rows), counted=True),
            )
            for name, rows, cell in zip(names, self.rows, self.cells, strict=True)
            for check in cell.checks
        ]

    @property
    def worst_first(self) -> list[DriftFinding]:
        return sorted(self.findings, key=lambda finding: finding.gravity)

    @property
    def verdict(self) -> Verdict:
        return gravest(cell.verdict for cell in self.cells)

    @property
    def exit_code(self) -> int:
        return {Verdict.PASS: 0, Verdict.DRIFT: 1, Verdict.INCONCLUSIVE: 3}[self.verdict]

    @property
    def games(self) -> int:
        """Those played on fresh luck."""
        return sum(cell.games for cell in self.cells)

    @property
    def identical_games(self) -> int:
        return sum(cell.identical_games for cell in self.cells)

    @property
    def baseline_games(self) -> int:
        return sum(cell.baseline_games for cell in self.cells)

    @property
    def games_needed(self) -> int | None:
        """The budget that is likely to settle an inconclusive gate, where any can."""
        return budget_needed(self.cells) if self.verdict is Verdict.INCONCLUSIVE else None

    def record(self) -> Record:
        keys = ("baseline", "seed", "games", "identical_games", "games_needed", "changes")
        facts = {key: getattr(self, key) for key in keys}
        return {"file": self.file, "verdict": self.verdict.value, **facts}

    def checks(self) -> Iterator[Record]:
        """`low` and `high` bound what is judged: the difference or, for a limit, the metric."""
        stopped = self.verdict is Verdict.DRIFT
        for finding in self.findings:
            check = finding.check
            yield {
                "file": self.file,
                **cell_record(finding.rows),
                "metric": check.metric,
                "kind": "limit" if check.tolerance is None else "drift",
                "baseline": finite(check.before.value) if check.before else None,
                "now": finite(check.now.value) if check.now else None,
                "difference": None if check.tolerance is None else finite(check.value),
                "low": finite(check.interval[0]),
                "high": finite(check.interval[1]),
                "tolerance": check.tolerance,
                "min": finite(check.limit[0]),
                "max": finite(check.limit[1]),
                "verdict": check.verdict.value,
                "identical": check.identical,
                "games": finding.cell.games,
                "games_needed": None if stopped else finding.cell.games_needed(check),
            }

    def estimates(self, **more: str) -> list[Record]:
        """Today's estimate of each metric, with its interval at the gate's z."""
        found = {(finding.rows, finding.metric): finding.check.now for finding in self.findings}
        known = [(rows, now) for (rows, _), now in found.items() if now and now.defined]
        return [more | estimate_record(rows, now) for rows, now in known]


@dataclass(frozen=True)
class Failure:
    """A file that could not be checked."""

    file: str
    error: SimbalanceError
    verdict = Verdict.ERROR

    @property
    def exit_code(self) -> int:
        return self.error.exit_code

    def record(self) -> Record:
        return {"file": self.file, "verdict": self.verdict.value, "error": str(self.error)}
