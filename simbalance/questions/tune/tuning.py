"""A whole tuning: the goals, the search, and the finals that go into the results folder."""

import json
from contextlib import ExitStack, suppress
from dataclasses import replace
from hashlib import blake2b
from pathlib import Path

from simbalance.errors import InputError
from simbalance.questions.common.budget import budget_of, duration
from simbalance.questions.common.columns import check_expressions
from simbalance.questions.common.pipeline import details_of
from simbalance.questions.common.rows import cell_rows
from simbalance.questions.tune.candidates import preferred
from simbalance.questions.tune.finalists import Entry, Finals, Search, TuneDetails
from simbalance.questions.tune.goals import Goal, parse_goal
from simbalance.questions.tune.search import require_optuna, search
from simbalance.questions.tune.space import Axis, Space
from simbalance.questions.tune.trials import Trials, tables_of
from simbalance.runs.notices import notice
from simbalance.runs.spec.cells import Cell
from simbalance.runs.spec.plan import Planner
from simbalance.runs.store.chunks import Run
from simbalance.runs.store.folder import default_folder, stored_manifest
from simbalance.runs.store.manifest import MANIFEST, manifest_of, read_manifest
from simbalance.runs.workers.runner import Runner, open_runner
from simbalance.stats.estimates import Measurement
from simbalance.stats.tolerances import SHARE_MARGIN

# Shares of the budget. What is left goes to the best two finalists.
_PILOT, _SEARCH, _FIRST_LOOK = 0.01, 0.39, 0.08
_MOST_PILOT_GAMES = 5_000
_FEWEST_GAMES = 100  # for a candidate at each table
_UNFINISHED = "outcome.unfinished"


class Tuning:
    """Making one checks the input. `find` searches, and `play` plays the finals."""

    def __init__(self, planner: Planner) -> None:
        self._planner, experiment = planner, planner.experiment
        for key, example in (("vary", "--vary KEY=1..5"), ("goals", "--goal rounds.p50=30")):
            if not getattr(experiment, key):
                raise InputError(f"tune needs something like {example}, or a [{key}] table.")
        self._asked = []
        for metric, given in experiment.goals.items():
            try:
                self._asked.append(parse_goal(metric, given))
            except InputError as error:
                raise experiment.error(str(error), "goals", metric) from None
        self.budget = budget_of(planner, "tune")
        self._present = tables_of(planner, {})
        check_expressions(self._present, experiment)
        self._space = Space(experiment, self._present)
        for axis in self._space.axes:
            if axis.present is None:
                tables_of(planner, {axis.key: axis.values[0]})
        widest = max(_FEWEST_GAMES, *(2 * cell.seating.block_size for cell in self._present))
        self._least = widest * len(self._present)
        if self.budget < (least := int(self._least / _PILOT / 5)):
            raise experiment.error(
                f"A budget of {self.budget:,} games is too small to tune with. Give at least "
                f"{least:,}, and far more for a firm answer.",
                "budget",
            )
        require_optuna()
        manifest = manifest_of(self._present)
        axes = [(axis.key, axis.values, self._contents(axis)) for axis in self._space.axes]
        question = [manifest.hash, axes, experiment.goals, experiment.gate, self.budget]
        if experiment.columns:
            question.append(experiment.columns)
        question += [experiment.fitted_pace] if experiment.fitted_pace else []
        text = json.dumps([*question, experiment.seconds_per_turn], default=str)
        self.identity = manifest.hash = blake2b(text.encode(), digest_size=16).hexdigest()
        self.folder: Path = (experiment.out or default_folder(manifest)).expanduser()
        self._stored = None if experiment.overwrite else self._stored_search()
        if self._stored is None:
            # A folder that cannot be used is better refused before the search than after it.
            stored_manifest(self.folder, manifest, experiment.overwrite)

    def _contents(self, axis: Axis) -> list[str]:
        """A value may name a file, whose contents belong to the question too."""
        digests = []
        for value in [] if axis.numeric else axis.values:
            with suppress(InputError):
                digests.append(manifest_of(tables_of(self._planner, {axis.key: value})).hash)
        return digests

    def _stored_search(self) -> Search | None:
        if not (self.folder / MANIFEST).is_file():
            return None
        manifest = read_manifest(self.folder)
        if manifest.details.get("identity") != self.identity:
            return None
        return details_of(Run(manifest, self.folder), TuneDetails).search

    def find(self) -> Search:
        """The search that the folder holds already, or else a new one."""
        if self._stored:
            return self._stored
        goals, spent = self._pilot()
        space, games = self._space, int(self.budget * _SEARCH)
        with ExitStack() as stack:
            trials = Trials(self._planner, space, goals, stack)
            points = search(space, trials, games, self._least, self._planner.experiment.seed)
        finalists = [Entry.of(trials.found[point]) for point in points if space.changed(point)]
        present = Entry(values={axis.key: axis.present for axis in space.axes})
        ranked = sorted(trials.found.values(), key=lambda candidate: candidate.fit)
        return Search(
            goals=goals,
            ranges={a.key: [a.values[0], a.values[-1]] for a in space.axes if a.numeric},
            meanings=self._meanings(),
            combinations=space.size,
            tried=[Entry.of(candidate) for candidate in ranked],
            refused=[str(error) for error in trials.refused.values()],
            entries=[present, *finalists],
            present_competes=not space.changed(space.nearest),
            ruled_out=sum(1 for point in trials.ruled_out - {*points} if space.changed(point)),
            games=spent + trials.games,
        )

    def _meanings(self) -> dict[str, str]:
        fields = self._planner.game.game.settings.model_fields
        described = {name: field.description for name, field in fields.items() if field.description}
        keys = (axis.key for axis in self._space.axes)
        return {key: described[key].rstrip(".") for key in keys if key in described}

    def _pilot(self) -> tuple[list[Goal], int]:
        """Play the present rules a little, to learn each goal's scale and the time it all takes."""
        experiment, cells = self._planner.experiment, self._present
        games = max(min(int(self.budget * _PILOT), _MOST_PILOT_GAMES), self._least) // len(cells)
        with open_runner(cells, experiment, stored=False) as runner:
            rows = cell_rows(runner.play(_blocks(runner, [games] * len(cells))))
            seconds = runner.seconds_for(_blocks(runner, [self.budget // len(cells)] * len(cells)))
        goals: list[Goal] = []
        for table, cell in enumerate(rows):
            for goal in self._asked:
                try:
                    measured = Measurement(cell, [goal.metric])
                    for metric in measured.metrics:
                        goals.append(goal.fitted(measured.estimate(metric), table, experiment.gate))
                except InputError as error:
                    raise experiment.error(str(error), "goals", goal.metric) from None
            # Games that never end would make any seats look fair.
            stalled = Measurement(cell, [_UNFINISHED])[_UNFINISHED]
            if stalled.value < SHARE_MARGIN / 2 and all(g.metric != _UNFINISHED for g in goals):
                guard = Goal(metric=_UNFINISHED, high=SHARE_MARGIN, guard=True)
                goals.append(guard.fitted(stalled, table, {}))
        title = self._planner.game.game.title
        notice(f"Tuning {title} with up to {self.budget:,} games: {duration(seconds)}.")
        return goals, sum(cell.games for cell in rows)

    def cells(self, found: Search) -> list[Cell]:
        """Each entry's tables, on blocks beyond any that the search could have reached."""
        present, *others = found.entries
        cells = [replace(cell, varied=present.values) for cell in self._present]
        for entry in others:
            cells += tables_of(self._planner, entry.values)
        return [replace(cell, first_block=self.budget) for cell in cells]

    def play(self, runner: Runner, found: Search) -> Run:
        """A first look at every entry; the best two then share what is left of the budget."""
        tables = len(self._present)
        first = int(self.budget * _FIRST_LOOK) // tables
        games = [first] * len(runner.cells)
        finals = Finals(found, cell_rows(runner.play(_blocks(runner, games))))
        leaders = [finals.best]
        if others := [other for other in finals.finalists if other is not finals.best]:
            leaders.append(preferred(others))
        more = max(0, self.budget - found.games - sum(games)) // len(leaders) // tables
        totals = [first + more if entry in leaders else first for entry in finals.tables]
        return runner.play(_blocks(runner, [total for total in totals for _ in range(tables)]))


def _blocks(runner: Runner, games: list[int]) -> list[int]:
    """Rounded down, to keep within the budget."""
    cells = runner.run.cells
    return [max(count // cell.block_size, 1) for count, cell in zip(games, cells, strict=True)]
