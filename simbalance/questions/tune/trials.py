"""Playing candidates in memory, all on the same luck, and keeping count of the games."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace

from simbalance.errors import InputError
from simbalance.questions.common.rows import cell_rows
from simbalance.questions.tune.candidates import Candidate, goal_metrics, read_goals
from simbalance.questions.tune.goals import Goal
from simbalance.questions.tune.space import Combination, Space
from simbalance.runs.spec.cells import Cell
from simbalance.runs.spec.parsing import typed
from simbalance.runs.spec.plan import Planner
from simbalance.runs.workers.runner import Runner, open_runner
from simbalance.stats.estimates import Measurement
from simbalance.stats.intervals import Z95, bonferroni
from simbalance.stats.rows import CellRows

RUNGS = 3
"""How often a search gives its promising points more games."""


def tables_of(planner: Planner, values: dict[str, object]) -> list[Cell]:
    """A cell for each player count and line-up, with these values for the varied keys."""
    experiment = planner.experiment
    name, own = next(iter((experiment.variants or {"base": {}}).items()))
    changes = [experiment.change(key, own[key], "variants", name, key) for key in own]
    changes += [experiment.change(key, value, "vary", key) for key, value in values.items()]
    variant = ",".join(f"{key}={typed(value)}" for key, value in values.items()) or name
    cells = [
        planner.cell(players, strategies, changes, variant=variant, lineup=lineup, varied=[*values])
        for players in planner.players
        for lineup, strategies in planner.lineups.items()
    ]
    # `trained` has to learn the other candidates' rules, so it gets as much practice at all.
    rules_vary = any(not key.casefold().startswith("strategy.") for key in experiment.vary)
    return [replace(cell, train_on=rules_vary) for cell in cells]


class Trials:
    """`found` has the latest estimates of each point that was played.

    A point is `ruled_out` once it is shown to miss a goal, allowing for every goal and look.
    """

    def __init__(
        self, planner: Planner, space: Space, goals: Sequence[Goal], stack: ExitStack
    ) -> None:
        self._planner, self._space, self._goals, self._stack = planner, space, goals, stack
        self._runners: list[tuple[Runner, dict[Combination, range]]] = []
        self.found: dict[Combination, Candidate] = {}
        self.refused: dict[Combination, InputError] = {}
        self.ruled_out: set[Combination] = set()

    @property
    def games(self) -> int:
        return sum(candidate.games for candidate in self.found.values())

    @property
    def tried(self) -> list[Combination]:
        return [*self.found, *self.refused]

    def play(self, points: Sequence[Combination], games: int) -> None:
        """Bring each point up to that many games over all its tables, but never past them."""
        self._open([point for point in points if point not in self.tried])
        for runner, places in self._runners:
            wanted = {point: places[point] for point in points if point in places}
            blocks = list(runner.run.blocks)
            for indexes in wanted.values():
                for index in indexes:
                    share = games // len(indexes) // runner.run.cells[index].block_size
                    blocks[index] = max(blocks[index], share, 1)
            rows = cell_rows(runner.play(blocks)) if wanted else []
            for point, indexes in wanted.items():
                self._note(point, [rows[index] for index in indexes])

    def _note(self, point: Combination, cells: Sequence[CellRows]) -> None:
        goals, space = self._goals, self._space
        tables = [Measurement(cell, goal_metrics(goals, table)) for table, cell in enumerate(cells)]
        self.found[point] = found = Candidate(
            values=dict(cells[0].settings),
            changed=space.changed(point),
            distance=space.distance(point),
            goals=goals,
            estimates=read_goals(goals, tables, Z95),
            games=sum(cell.games for cell in cells),
        )
        strict = bonferroni(Z95, (1 + RUNGS) * len(goals))
        if replace(found, estimates=read_goals(goals, tables, strict)).ruled_out:
            self.ruled_out.add(point)

    def _open(self, points: Sequence[Combination]) -> None:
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
            self._runners.append((self._stack.enter_context(opening), places))
