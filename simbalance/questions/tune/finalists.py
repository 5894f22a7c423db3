"""What a search leaves in its folder, and its finalists, measured on luck that it never saw."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from typing import Any, Self

from pydantic import BaseModel

from simbalance.questions.topics.asking import Asked
from simbalance.questions.tune.candidates import Candidate, goal_metrics, preferred, read_goals
from simbalance.questions.tune.goals import Goal, Standing
from simbalance.stats.comparisons import Comparison, compare
from simbalance.stats.estimates import Measurement
from simbalance.stats.intervals import Z95, bonferroni
from simbalance.stats.metrics import summary_metrics
from simbalance.stats.records import cell_record, difference_records, estimate_records, finite
from simbalance.stats.rows import CellRows

_LOOKS = 2  # all the finalists are played, and then the best two again


class Entry(BaseModel):
    """A candidate as the search left it, with a rough estimate for each goal."""

    values: dict[str, Any]
    changed: list[str] = []
    distance: float = 0.0
    games: int = 0
    estimates: list[float | None] = []

    @classmethod
    def of(cls, candidate: Candidate) -> Self:
        rough = [finite(found.value) for found in candidate.estimates]
        return cls.model_validate(vars(candidate) | {"estimates": rough})


class Search(BaseModel):
    goals: list[Goal]
    ranges: dict[str, list[Any]]
    """The two ends of each varied key that is a number."""
    meanings: dict[str, str] = {}
    """The game's own description of each varied setting."""
    combinations: int
    tried: list[Entry]
    refused: list[str]
    """Why each combination that the game refused could not be played."""
    ruled_out: int = 0
    """How many combinations, besides the entries, were shown to miss a goal."""
    entries: list[Entry]
    """Those that were played on fresh seeds. The first is the present rules."""
    present_competes: bool
    """Whether the present rules are a finalist, and not only there to compare with."""
    games: int


class TuneDetails(Asked):
    identity: str
    search: Search
    written: bool


class Finals:
    """`cells` has each entry's tables in turn. The intervals of the goals all hold together."""

    def __init__(self, search: Search, cells: Sequence[CellRows]) -> None:
        self.search, goals = search, search.goals
        size = len(cells) // len(search.entries)
        z = bonferroni(Z95, _LOOKS * len(search.entries) * len(goals))
        self.tables: dict[Candidate, list[Measurement]] = {}
        for index, entry in enumerate(search.entries):
            own = cells[index * size : (index + 1) * size]
            tables = [
                Measurement(cell, [*goal_metrics(goals, table), *summary_metrics(cell)])
                for table, cell in enumerate(own)
            ]
            candidate = Candidate(
                **entry.model_dump(include={"values", "changed", "distance"}),
                goals=goals,
                estimates=read_goals(goals, tables, z),
                games=sum(cell.games for cell in own),
            )
            self.tables[candidate] = tables
        self.present, *others = self.tables
        self.finalists = [self.present, *others] if search.present_competes else others
        proven = [finalist for finalist in self.finalists if finalist.standing is Standing.MET]
        self.best = preferred(proven or self.finalists)
        self.cells = [measured.cell for measured in self.tables[self.best]]
        """The best's, one for each table."""

    @property
    def ranked(self) -> list[Candidate]:
        """The best first, and the present rules last."""
        return list(dict.fromkeys([self.best, *list(self.tables)[1:], self.present]))

    @cached_property
    def comparisons(self) -> list[Comparison]:
        """The best against the present rules, at each table."""
        if self.best is self.present:
            return []
        return compare(list(zip(self.tables[self.best], self.tables[self.present], strict=True)))

    def records(self) -> dict[str, Any]:
        goals = [
            cell_record(self.tables[candidate][goal.table].cell)
            | {"best": candidate is self.best, "games": candidate.games, "metric": goal.metric}
            | {"estimate": finite(now.value), "low": finite(now.low), "high": finite(now.high)}
            | {"min": goal.low, "max": goal.high, "verdict": goal.standing(now).value}
            for candidate in dict.fromkeys([self.best, *self.tables])
            for goal, now in candidate.readings
        ]
        return {
            "best": dict(self.best.values),
            "verdict": self.best.standing.value,
            "games": self.search.games + sum(candidate.games for candidate in self.tables),
            "goals": goals,
            "candidates": [entry.model_dump() for entry in self.search.tried],
            "estimates": estimate_records(chain(*self.tables.values())),
            "differences": difference_records(self.comparisons),
        }
