"""The finalists of a search, judged on luck that the search never saw."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from simbalance.questions.tune.goals import Candidate, Goal, preferred
from simbalance.stats.comparisons import Comparison, compare
from simbalance.stats.estimates import Estimate, Measurement
from simbalance.stats.intervals import Z95, bonferroni
from simbalance.stats.metrics import summary_metrics
from simbalance.stats.records import Record, finite
from simbalance.stats.rows import CellRows

# All the finalists are played, and then the best two again.
LOOKS = 2


@dataclass(frozen=True)
class Entry:
    """One combination of values, as the search left it."""

    values: dict[str, Any]
    changed: list[str]
    distance: float
    games: int = 0
    estimates: Sequence[float | None] = ()
    """For each goal."""


@dataclass(frozen=True)
class Search:
    """All that a report needs of a search, as plain data."""

    goals: list[Goal]
    ranges: dict[str, list[Any]]
    """The two ends of each varied key that is a number."""
    combinations: int
    tried: list[Entry]
    refused: list[str]
    """Why each combination that the game refused could not be played."""
    entries: list[Entry]
    """Those that were played on fresh seeds. The first is the present rules."""
    present_competes: bool
    """Whether the present rules are a finalist, and not only there to compare with."""
    games: int

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @staticmethod
    def from_json(data: Mapping[str, Any]) -> "Search":
        lists = {key: [Entry(**each) for each in data[key]] for key in ("tried", "entries")}
        return Search(**{**data, **lists, "goals": [Goal(**each) for each in data["goals"]]})


def read_goals(goals: Sequence[Goal], tables: Sequence[Measurement], z: float) -> list[Estimate]:
    return [tables[goal.table].estimate(goal.metric, z) for goal in goals]


def goal_metrics(goals: Sequence[Goal], table: int) -> list[str]:
    return [goal.metric for goal in goals if goal.table == table]


class Finals:
    """`cells` has each entry's tables in turn. The intervals of the goals all hold together."""

    def __init__(self, search: Search, cells: Sequence[CellRows]) -> None:
        self.search, goals = search, search.goals
        size = len(cells) // len(search.entries)
        z = bonferroni(Z95, LOOKS * len(search.entries) * len(goals))
        self.tables: dict[Candidate, list[Measurement]] = {}
        for index, entry in enumerate(search.entries):
            tables = [
                Measurement(cell, [*goal_metrics(goals, table), *summary_metrics(cell)])
                for table, cell in enumerate(cells[index * size : (index + 1) * size])
            ]
            games = sum(each.cell.games for each in tables)
            found = read_goals(goals, tables, z)
            candidate = Candidate(entry.values, entry.changed, entry.distance, goals, found, games)
            self.tables[candidate] = tables
        self.present, *others = self.tables
        self.finalists = [self.present, *others] if search.present_competes else others
        self.best = preferred(self.finalists, proven=True)

    @property
    def present_is_better(self) -> bool:
        """Whether the present rules lie outside the ranges, and beat the best within them."""
        chosen = preferred([self.present, self.best])
        return chosen is self.present and not self.search.present_competes

    @property
    def games(self) -> int:
        return self.search.games + sum(candidate.games for candidate in self.tables)

    @cached_property
    def comparisons(self) -> list[Comparison]:
        """The best against the present rules, at each table."""
        if self.best is self.present:
            return []
        return compare(list(zip(self.tables[self.best], self.tables[self.present], strict=True)))

    @property
    def ties(self) -> list[Candidate]:
        """The other finalists that the games do not show to serve the goals less well."""
        if self.best.verdict == "missed":
            return []

        def level(other: Candidate) -> bool:
            for goal, own, best in zip(
                other.goals, other.estimates, self.best.estimates, strict=True
            ):
                if goal.sense and (own.low > best.high or own.high < best.low):
                    return False
            return not other.miss

        return [one for one in self.finalists if one is not self.best and level(one)]

    def records(self) -> dict[str, Any]:
        def cell(candidate: Candidate, goal: Goal) -> Record:
            rows = self.tables[candidate][goal.table].cell
            return {"variant": rows.variant, "players": rows.players, "lineup": rows.lineup}

        goals = [
            cell(candidate, goal)
            | {"best": candidate is self.best, "games": candidate.games, "metric": goal.metric}
            | {"estimate": finite(one.value), "low": finite(one.low), "high": finite(one.high)}
            | {"min": goal.low, "max": goal.high, "verdict": goal.verdict(one)}
            for candidate in sorted(self.tables, key=lambda each: each is not self.best)
            for goal, one in zip(candidate.goals, candidate.estimates, strict=True)
        ]
        return {
            "best": dict(self.best.values),
            "verdict": self.best.verdict,
            "games": self.games,
            "goals": goals,
            "candidates": [asdict(entry) for entry in self.search.tried],
        }
