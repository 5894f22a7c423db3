"""Playing candidates in memory, all on the same luck, and keeping count of the games."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace

from simbalance.errors import InputError
from simbalance.questions.common.rows import cell_rows
from simbalance.questions.tune.finalists import Entry, goal_metrics, read_goals
from simbalance.questions.tune.goals import Candidate, Goal
from simbalance.questions.tune.space import Point, Space
from simbalance.runs.spec.assignments import Change
from simbalance.runs.spec.cells import Cell
from simbalance.runs.spec.parsing import typed
from simbalance.runs.spec.plan import Planner
from simbalance.runs.workers.runner import Runner, open_runner
from simbalance.stats.estimates import Measurement
from simbalance.stats.intervals import Z95
from simbalance.stats.records import finite


def tables_of(planner: Planner, values: dict[str, object]) -> list[Cell]:
    """A cell for each player count and line-up, with these values for the varied keys."""
    experiment = planner.experiment
    name, own = next(iter((experiment.variants or {"base": {}}).items()))
    changes: list[Change] = [experiment.change(k, v, "variants", name, k) for k, v in own.items()]
    changes += [experiment.change(key, value, "vary", key) for key, value in values.items()]
    variant = ",".join(f"{key}={typed(value)}" for key, value in values.items()) or name
    return [
        planner.cell(players, strategies, changes, variant=variant, lineup=lineup, varied=[*values])
        for players in planner.players
        for lineup, strategies in planner.lineups.items()
    ]


class Trials:
    """`found` has the latest estimates of each point that was played."""

    def __init__(
        self, planner: Planner, space: Space, goals: Sequence[Goal], stack: ExitStack
    ) -> None:
        self._planner, self._space, self._goals, self._stack = planner, space, goals, stack
        self._places: dict[Point, tuple[Runner, range]] = {}
        self.found: dict[Point, Candidate] = {}
        self.refused: dict[Point, InputError] = {}

    @property
    def games(self) -> int:
        return sum(candidate.games for candidate in self.found.values())

    @property
    def tried(self) -> list[Point]:
        return [*self.found, *self.refused]

    def play(self, points: Sequence[Point], games: int) -> None:
        """Bring each point up to that many games over all its tables, but never past them."""
        self._open([point for point in points if point not in self._places])
        points = [point for point in points if point in self._places]
        for runner in dict.fromkeys(self._places[point][0] for point in points):
            own = {p: self._places[p][1] for p in points if self._places[p][0] is runner}
            blocks = list(runner.run.blocks)
            for indexes in own.values():
                for index in indexes:
                    wanted = games // len(indexes) // runner.run.cells[index].block_size
                    blocks[index] = max(blocks[index], wanted, 1)
            rows = cell_rows(runner.play(blocks))
            for point, indexes in own.items():
                tables = [
                    Measurement(rows[index], goal_metrics(self._goals, table))
                    for table, index in enumerate(indexes)
                ]
                self.found[point] = Candidate(
                    runner.cells[indexes[0]].varied,
                    self._space.changed(point),
                    self._space.distance(point),
                    self._goals,
                    read_goals(self._goals, tables, Z95),
                    sum(rows[index].games for index in indexes),
                )

    def _open(self, points: Sequence[Point]) -> None:
        cells: list[Cell] = []
        places = {}
        for point in points:
            try:
                tables = tables_of(self._planner, self._space.values(point))
            except InputError as error:
                self.refused[point] = error
                continue
            places[point] = range(len(cells), len(cells) + len(tables))
            cells += [replace(cell, checkpoints=False) for cell in tables]
        if cells:
            opening = open_runner(cells, self._planner.experiment, stored=False)
            runner = self._stack.enter_context(opening)
            self._places |= {point: (runner, indexes) for point, indexes in places.items()}


def entry_of(candidate: Candidate) -> Entry:
    estimates = [finite(one.value) for one in candidate.estimates]
    values, changed = dict(candidate.values), list(candidate.changed)
    return Entry(values, changed, candidate.distance, candidate.games, estimates)
