"""The table `moves`: a row for each decision of a run's first games."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simbalance.engine.model.moves import AUTO
from simbalance.engine.play.table import Table
from simbalance.runs.spec.cells import Cell
from simbalance.runs.store.chunks import Chunk, Run
from simbalance.runs.store.frames import Labels
from simbalance.runs.store.manifest import JudgeRecord, TraceRecord
from simbalance.runs.tracing import calibration, forks, judging
from simbalance.runs.tracing.filling import Filler, Rows, sitting_for
from simbalance.runs.tracing.judge import Bench, Judge, judge_at_hand
from simbalance.runs.tracing.names import Namer
from simbalance.runs.tracing.steps import (
    STRETCH,
    Fact,
    Follower,
    Routines,
    compiled,
    either_way,
    follow,
)

Columns = dict[str, NDArray[Any]]
DECIMALS = 4


@dataclass(frozen=True)
class Tracer:
    """Plays a cell's games again, and notes each step."""

    table: Table
    routines: Routines
    judge: Judge | None = None

    @classmethod
    def of(cls, table: Table, judge: Judge | None = None) -> "Tracer":
        routines = compiled("the list of moves", (follow,), (STRETCH,), table)
        return cls(table, routines | (judge.routines if judge else {}), judge)


class Notebook:
    """One thread's tools for tracing the games of a sitting."""

    def __init__(self, tracer: Tracer, follower: Follower) -> None:
        self._routines, self.follower = tracer.routines, follower
        self.namer = Namer(follower.sitting)
        self._bench = Bench(tracer.judge, follower) if tracer.judge else None

    def steps(self, game: int) -> Columns:
        """Every step, those without a decision too. `last` has the chances after them all."""
        return either_way(partial(self._steps, game), self._routines, self.follower.sitting, game)

    def _steps(self, game: int, routines: Routines) -> Columns:
        follower, bench = self.follower, self._bench
        parts: list[Columns] = []
        if bench:
            bench.begin(game)
        for rows in follower.stretches(game, routines):
            facts = follower.facts[:rows].copy()
            names = self.namer.numbers(facts[:, Fact.MOVE].tolist(), follower.positions)
            part: Columns = {"facts": facts, "name": np.array(names, np.int32)}
            part["standing"] = follower.standings[:rows].copy()
            if bench:
                bench.run(judging.judge, routines)
                for name in ("chances", "luck", "stakes", "regrets"):
                    part[name] = getattr(bench, name)[:rows].copy()
            parts.append(part)
        found = _joined(parts)
        if bench:
            found["last"] = bench.chances[rows : rows + 1].copy()
        return found


def _joined(parts: Sequence[Columns]) -> Columns:
    if len(parts) == 1:
        return parts[0]
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def keep_moves(run: Run, cells: Sequence[Cell], games: Sequence[int], jobs: int | None) -> None:
    """Give the run the moves of so many games in each cell, or of all that it has."""
    with Filler(run, "moves", cells, jobs) as filler:
        games = [min(pair) for pair in zip(games, filler.games_played, strict=True)]
        tracers, records = {}, []
        for index, cell in enumerate(cells):
            record = TraceRecord(has_luck=bool(cell.game.game.streams))
            if games[index]:
                tracers[index], record.judge = _tracer(filler, index)
            if record.judge and record.has_luck and tracers[index].table.compiled:
                _measure_luck(filler, index, games[index], record)
            records.append(record)
        seats = max((t.table.players for t in tracers.values() if t.judge), default=0)

        def rows(span: Chunk) -> Rows:
            return _rows(tracers[span.cell], filler, span, seats)

        filler.fill(records, games, rows)


def _tracer(filler: Filler, index: int) -> tuple[Tracer, JudgeRecord | None]:
    table, contender = filler.table(index), judge_at_hand(filler.cells[index])
    if contender is None or not table.program.compiled:
        return filler.prepare(partial(Tracer.of, table)), None
    judge = filler.prepare(partial(Judge.of, contender, table))
    tracer = filler.prepare(partial(Tracer.of, table, judge))
    code, known = contender.found.code, filler.earlier(index)
    games = min(calibration.MOST_GAMES, filler.games_played[index])
    fit = known.judge.fit if known and known.judge and known.judge.code == code else None
    if not (fit and fit.games >= games and calibration.fits(fit, table)):
        sample = calibration.Sample(table, judge, games, filler.usual_steps(index))
        fit = sample.fit(filler.play_aside(index, games, partial(sample.play, tracer.routines)))
    record = JudgeRecord(name=contender.label, code=code, fit=fit)
    return replace(tracer, judge=replace(judge, calibration=fit)), record


def _measure_luck(filler: Filler, index: int, games: int, record: TraceRecord) -> None:
    record.forks, known = forks.forks_for(filler.table(index), games), filler.earlier(index)
    if known and known.forks == record.forks:
        record.luck = known.luck
    elif record.forks:
        record.luck = forks.luck_by_forks(filler, index, record.forks)


def _rows(tracer: Tracer, filler: Filler, span: Chunk, judged_seats: int) -> Rows:
    """`judged_seats` is the most of any cell that has a judge, since all share their columns."""
    sitting, numbers = sitting_for(tracer.table, filler.cells[span.cell], span)
    notebook = Notebook(tracer, Follower(sitting))
    games, endings = [], []
    for game in filler.each(numbers):
        games.append(_decisions(notebook.steps(game)))
        endings.append((len(games[-1]["facts"]), notebook.follower.state._winners))
    filler.require_same(span, endings)

    steps, counts = _joined(games), [count for count, _ in endings]
    facts = {fact.name.lower(): steps["facts"][:, fact].copy() for fact in Fact}
    seats = facts["seat"]
    places = sitting.places[np.repeat(numbers, counts), seats]
    columns: dict[str, NDArray[Any] | Labels] = {
        **{name: facts[name] for name in ("step", "round", "turn")},
        "seat": seats + 1,
        "strategy": Labels(places, [entrant.label for entrant in tracer.table.lineup]),
        "move": facts["move"],
        "name": Labels(steps["name"], list(notebook.namer.names)),
        "legal": facts["legal"],
        "standing": steps["standing"],
    }
    if judged_seats:
        columns |= _verdict_columns(steps, seats, judged_seats)
    return Rows(counts, columns)


def _decisions(steps: Columns) -> Columns:
    """The luck of a step without a decision goes to the decision before it."""
    steps.pop("last", None)
    decided = steps["facts"][:, Fact.MOVE] != AUTO
    if decided.all():
        return steps
    kept = {name: values[decided] for name, values in steps.items()}
    if "luck" in steps and decided.any():
        kept["luck"] = np.add.reduceat(steps["luck"], np.flatnonzero(decided))
    return kept


def _verdict_columns(steps: Columns, seats: NDArray[np.int32], most_seats: int) -> Columns:
    nothing = np.full(len(seats), np.nan)
    columns = dict.fromkeys(["win_chance", "regret", "stakes"], nothing)
    for name in ("chance", "luck"):
        columns |= {f"{name}_{seat + 1}": nothing for seat in range(most_seats)}
    if "chances" in steps:
        columns["win_chance"] = steps["chances"][np.arange(len(seats)), seats]
        columns |= {"regret": steps["regrets"], "stakes": steps["stakes"]}
        for seat in range(steps["chances"].shape[1]):
            columns[f"chance_{seat + 1}"] = steps["chances"][:, seat]
            columns[f"luck_{seat + 1}"] = steps["luck"][:, seat]
    # Adding 0 turns -0 into 0.
    return {name: values.round(DECIMALS) + 0.0 for name, values in columns.items()}
