"""What `baseline` and `check` found for one experiment file, as findings and as flat records."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from simbalance.errors import SimbalanceError
from simbalance.questions.gate.judging import (
    CellChecks,
    Kind,
    MetricCheck,
    Verdict,
    budget_needed,
    gravest,
)
from simbalance.questions.gate.setups import CODE_DIGESTS_BY
from simbalance.questions.gate.yardsticks import Base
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


class Move(StrEnum):
    """What a branch that renewed its baseline did to a metric."""

    ACCEPTED = "accepted"
    MOVED = "moved"  # but the gate does not pass
    SAME = "same"  # on identical games
    UNDECIDED = "undecided"  # no further than luck could move it


@dataclass(frozen=True, kw_only=True)
class Anchoring:
    ref: str
    changes: list[str]
    lacking: list[str]
    """The metrics and set-ups that cannot be held to it."""
    too_small: bool


@dataclass(frozen=True, kw_only=True, eq=False)
class DriftFinding(Finding):
    """One check. Its subject is the metric's name, with the cell's if there are several."""

    effect: Point
    """The difference or, for a limit, the metric itself."""
    check: MetricCheck
    cell: CellChecks
    rows: CellRows
    where: str
    against: str | None
    """The git ref that it is measured from."""

    @property
    def gravity(self) -> tuple[int, float]:
        """For sorting, the worst first."""
        check = self.check
        moved = abs(check.value) / check.tolerance if check.tolerance else math.inf
        return check.verdict.rank, 0 if math.isnan(moved) else -round(moved, 9)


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
    misfits: Sequence[str] = ()
    """Sentences on the learned players that have not learned these rules."""
    games_differ: bool = False
    """Whether the baseline's games were replayed, and came out otherwise."""
    code_digests_by: str = CODE_DIGESTS_BY
    baseline_games_needed: int
    """If the baseline is too small for its tolerances: the games that a cell needs."""
    what_if: bool = False
    """Whether settings were given beside the file, which a new baseline would not have."""
    renew: str
    """The command that writes the baseline."""
    base: Base | None = None
    gate_changed: bool = False
    """Whether the branch has changed the tolerances, the limits or the anchor."""
    moves: Sequence[Sequence[MetricCheck]] = ()
    """If the branch renewed the baseline: each cell's metrics against the base's."""
    anchoring: Anchoring | None = None

    @cached_property
    def findings(self) -> list[DriftFinding]:
        """Those that the verdict rests on."""
        return self._findings([cell.checks for cell in self.cells])

    @cached_property
    def branch(self) -> list[DriftFinding]:
        """What a branch that renewed the baseline has changed."""
        return self._findings(self.moves) if self.moves else []

    def of_kind(self, *kinds: Kind) -> list[DriftFinding]:
        return [finding for finding in self.findings if finding.check.kind in kinds]

    @property
    def accepted(self) -> bool:
        return any(finding.verdict is Move.ACCEPTED for finding in self.branch)

    def _verdict_of(self, check: MetricCheck) -> Verdict | Move:
        if check.kind is not Kind.BRANCH:
            return check.verdict
        if check.moved:
            return Move.ACCEPTED if self.verdict is Verdict.PASS else Move.MOVED
        return Move.SAME if check.identical else Move.UNDECIDED

    def _ref_of(self, kind: Kind) -> str | None:
        if kind is Kind.ANCHOR and self.anchoring:
            return self.anchoring.ref
        if self.base and kind is (Kind.BRANCH if self.base.renewed else Kind.DRIFT):
            return self.base.ref
        return None

    def _findings(self, checks: Sequence[Sequence[MetricCheck]]) -> list[DriftFinding]:
        names, places = cell_names(self.rows), Places(map(Scope.of, self.rows))
        return [
            DriftFinding(
                topic=Topic.DRIFT,
                about=topic_of(check.metric, rows.game),
                verdict=self._verdict_of(check),
                subject=f"{check.metric} ({name})" if len(names) > 1 else check.metric,
                metric=check.metric,
                effect=Point(check.value, *check.interval, check.share),
                reference=check.tolerance or min(check.limit, key=lambda e: abs(e - check.value)),
                scope=Scope.of(rows),
                check=check,
                cell=cell,
                rows=rows,
                where=places.name(Scope.of(rows), counted=True),
                against=self._ref_of(check.kind),
            )
            for name, rows, cell, own in zip(names, self.rows, self.cells, checks, strict=True)
            for check in own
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
        facts["against"] = self.base.ref if self.base else None
        facts["renewed"] = self.base.renewed if self.base else None
        facts["anchor"] = self.anchoring.ref if self.anchoring else None
        return {"file": self.file, "verdict": self.verdict.value, **facts}

    def checks(self) -> Iterator[Record]:
        """`low` and `high` bound what is judged: the difference or, for a limit, the metric."""
        for finding in (*self.branch, *self.findings):
            check = finding.check
            stopped = self.verdict is Verdict.DRIFT or check.kind is Kind.BRANCH
            yield {
                "file": self.file,
                **cell_record(finding.rows),
                "metric": check.metric,
                "kind": check.kind.value,
                "against": finding.against,
                "baseline": finite(check.before.value) if check.before else None,
                "now": finite(check.now.value) if check.now else None,
                "difference": None if check.tolerance is None else finite(check.value),
                "low": finite(check.interval[0]),
                "high": finite(check.interval[1]),
                "tolerance": check.tolerance,
                "min": finite(check.limit[0]),
                "max": finite(check.limit[1]),
                "verdict": str(finding.verdict),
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
