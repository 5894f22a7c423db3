"""The runner: it plays whatever blocks a run still lacks, and stores each chunk as it ends."""

import threading
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, closing, contextmanager
from functools import cached_property, partial
from itertools import repeat, takewhile
from typing import Any, Protocol, TypeVar

import joblib

from simbalance.engine.native.unit import NotCompilable, Problem
from simbalance.engine.play.ahead import optimise_ahead
from simbalance.engine.play.chunk import Fault
from simbalance.engine.play.sides import Sides, sides_of
from simbalance.engine.play.table import Table
from simbalance.errors import Interrupted, RunError
from simbalance.runs.inputs import stop_if_outdated
from simbalance.runs.loading.modules import shown
from simbalance.runs.notices import notice, progress_bar
from simbalance.runs.spec.cells import Cell
from simbalance.runs.spec.experiment import Experiment
from simbalance.runs.store.chunks import TALLIES, Chunk, Run
from simbalance.runs.store.folder import DerivedFiles, default_folder, require_room, writing
from simbalance.runs.store.frames import headings
from simbalance.runs.store.manifest import manifest_of
from simbalance.runs.trained import train_players
from simbalance.runs.workers.chunking import Chunker
from simbalance.runs.workers.drafts import Drafts
from simbalance.runs.workers.tasks import Done, Tallier, Task
from simbalance.shell import shell_command

T = TypeVar("T")
_NOTICED: set[NotCompilable] = set()


class Workers(Protocol):
    count: int
    stuck: list[tuple[Chunk, int]]

    def perform(self, tasks: Iterator[Task]) -> Generator[Done, None, None]: ...
    def close(self) -> None: ...


class Onlooker(Protocol):
    """It is shown each chunk once that is stored, with its Arrow tables if they are at hand."""

    def see(self, chunk: Chunk, tables: Mapping[str, Any] | None) -> None: ...
    def finish(self) -> None: ...


@contextmanager
def open_runner(
    cells: Sequence[Cell],
    experiment: Experiment,
    *,
    stored: bool = True,
    derived: DerivedFiles | None = None,
    quiet: bool = False,
    **facts: Any,
) -> Iterator["Runner"]:
    """A runner for the experiment's results folder or, unless `stored`, for rows in memory.

    `facts` go into the manifest: `question`, `details`, `command` and `rows`. If `quiet`, no notice
    says that the folder holds games already.
    """
    facts |= {"seconds_per_turn": experiment.seconds_per_turn, "columns": experiment.columns}
    train_players(cells, experiment.jobs, experiment.scheduler)
    manifest = manifest_of(cells, fitted_pace=experiment.fitted_pace, **facts)
    with ExitStack() as stack:
        run = Run(manifest)
        if stored:
            folder = (experiment.out or default_folder(manifest)).expanduser()
            run = stack.enter_context(writing(folder, manifest, experiment.overwrite, derived))
            stored_blocks = zip(run.cells, manifest.tallied or repeat(0), strict=False)
            games = sum(max(cell.blocks, more) * cell.block_size for cell, more in stored_blocks)
            if games and run.is_whole and not quiet:
                notice(f"{folder} holds {games:,} games already; --overwrite plays them afresh.")
        yield Runner(cells, experiment, run, stack)


class Runner:
    def __init__(
        self, cells: Sequence[Cell], experiment: Experiment, run: Run, stack: ExitStack
    ) -> None:
        self.cells, self.experiment, self.run = cells, experiment, run
        self._stack = stack
        self._headings = headings(run.cells)
        self._noticed: set[Problem] = set()
        self._onlooker: Onlooker | None = None
        self._told: set[str] = set()
        self._chunker = Chunker(run.cells)
        self._may_draft, self._drafts = not experiment.scheduler, Drafts([], 1)
        self._sides_unknown = [
            pair for pair in zip(cells, run.cells, strict=True) if pair[1].game.has_teams
        ]
        run.blocks = [0] * len(cells)

    def blocks_for(self, games: int | None = None) -> list[int]:
        """Whole blocks for that many games in each cell; by default, what the experiment asks."""
        games = games or self.experiment.games
        return [
            -(-(games or cell.game.game.games) // record.block_size)
            for cell, record in zip(self.cells, self.run.cells, strict=True)
        ]

    def seconds_for(self, blocks: Sequence[int]) -> float:
        """How long that many blocks of each cell would take, judged by those played so far."""
        total = sum(self._chunker.seconds_for(cell, count) for cell, count in enumerate(blocks))
        return self._drafts.seconds_for(total / self._workers.count) if total else 0.0

    def play(self, blocks: Sequence[int], onlooker: Onlooker | None = None) -> Run:
        """Make the run consist of the first so many blocks of each cell. Call it again for more."""
        run, self._onlooker = self.run, onlooker
        # Gaps in what was stored before are mended too, so that the folder is whole again.
        totals = [max(count, cell.blocks) for count, cell in zip(blocks, run.cells, strict=True)]

        def gaps() -> list[Chunk]:
            return [gap for cell, count in enumerate(totals) for gap in run.missing(cell, count)]

        games = [0] * len(totals)
        for gap in gaps():
            games[gap.cell] += self._games(gap)
        require_room(run, games)
        with self._explaining():
            self._fill(gaps)
            for cell, count in zip(run.cells, totals, strict=True):
                cell.blocks = count
            run.blocks = list(blocks)
            self._note_sides()
            run.save_manifest()
            if onlooker:
                onlooker.finish()
        return run

    def tally(self, blocks: Sequence[int], talliers: Sequence[Tallier]) -> Run:
        """Go on from each cell's rows to at least so many blocks, and keep only their tallies."""
        run = self.run
        assert run.manifest.tallied
        totals = list(map(max, blocks, run.manifest.tallied))
        for chunk in run.traced(TALLIES):
            totals[chunk.cell] = max(totals[chunk.cell], chunk.stop)
        wanted = [cell for cell, count in enumerate(blocks) if count > run.blocks[cell]]
        with self._explaining():
            self._fill(lambda: [g for c in wanted for g in run.untallied(c, totals[c])], talliers)
            run.tallied = [0] * len(totals)
            for cell in wanted:
                run.tallied[cell] = run.manifest.tallied[cell] = totals[cell]
            run.save_manifest()
        return run

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except KeyboardInterrupt:
            raise Interrupted(self._interruption()) from None
        except OSError as error:
            raise RunError(
                f"Cannot write to {self.run.folder} ({error.strerror or error}). Finished games "
                "are kept: make room, and run the same command again to go on."
            ) from error

    def _note_sides(self) -> None:
        """It comes after the games, which can name a fault or an endless loop in the rules."""
        while self._sides_unknown:
            cell, record = self._sides_unknown.pop()
            sides = interruptibly(partial(_sides_of, cell))
            record.teams, record.role_teams = sides.teams, sides.role_teams

    def _games(self, chunk: Chunk) -> int:
        return (chunk.stop - chunk.start) * self.run.cells[chunk.cell].block_size

    def _task(self, chunk: Chunk, talliers: Sequence[Tallier] = ()) -> Task:
        cell, tallier = chunk.cell, talliers[chunk.cell] if talliers else None
        shown = self._onlooker is not None
        return Task(chunk, self.cells[cell], self._headings[cell], self._may_draft, tallier, shown)

    def _fill(self, gaps: Callable[[], list[Chunk]], talliers: Sequence[Tallier] = ()) -> None:
        if not (games := sum(map(self._games, gaps()))):
            return
        workers = self._workers
        self.run.begun = True
        with progress_bar(games) as advance:
            if self._play_gaps(workers, gaps(), talliers, advance):  # left for optimised code
                self._may_draft, self._chunker = False, Chunker(self.run.cells)
                del self._workers
                self._play_gaps(self._workers, gaps(), talliers, advance)

    def _play_gaps(
        self,
        workers: Workers,
        gaps: list[Chunk],
        talliers: Sequence[Tallier],
        advance: Callable[[int], None],
    ) -> int:
        """Returns how many games are left: none, unless the drafts were outgrown."""
        left = sum(map(self._games, gaps))
        chunks = self._chunker.cut(gaps, workers.count, tallied=bool(talliers))
        chunks = takewhile(lambda _: not self._drafts.are_outgrown(left), chunks)
        with closing(workers.perform(self._task(chunk, talliers) for chunk in chunks)) as results:
            for done in results:
                if done.fault:
                    raise self._failure(done.chunk, done.fault) from done.fault.__cause__
                if done.gave_up and done.gave_up not in self._noticed:
                    self._noticed.add(done.gave_up)
                    notice(f"{_at_line(done.gave_up)} Such games run interpreted, far more slowly.")
                self._chunker.note(done.chunk, done.seconds)
                self.run.add(done.chunk, done.contents)
                if self._onlooker:
                    self._onlooker.see(done.chunk, done.tables)
                games = self._games(done.chunk)
                self._drafts.note(games, done.seconds)
                left -= games
                advance(games)
                stop_if_outdated()
        return left

    @cached_property
    def _workers(self) -> Workers:
        workers: Workers
        if self.experiment.scheduler:
            from simbalance.runs.workers.cluster import ClusterWorkers

            workers = ClusterWorkers(self.experiment.scheduler)
        else:
            from simbalance.runs.workers.local import LocalWorkers

            tables = interruptibly(self._tables)
            notice_refusals(tables)
            workers = LocalWorkers(tables, self.experiment.jobs)
            self._drafts = Drafts(tables, workers.count)
            self._stack.callback(self._drafts.save)
        self._stack.callback(workers.close)
        return workers

    def _tables(self) -> list[Table]:
        if not self._may_draft:
            seated = dict.fromkeys((cell.game.game, cell.strategies) for cell in self.cells)
            optimise_ahead(seated, self.experiment.jobs or joblib.cpu_count(), self._tell_once)
        return [cell.table(True, self._tell_once, self._may_draft) for cell in self.cells]

    def _tell_once(self, message: str) -> None:
        if message not in self._told:
            self._told.add(message)
            notice(message)

    def _replay_hint(self, game_id: int, *flags: str) -> str:
        if self.run.folder is None:
            return "`simbalance run` with the same options gives a game that can be replayed."
        words = ["simbalance", "replay", str(self.run.folder), str(game_id), *flags]
        return f"To step through it: {shell_command(words)}"

    def _failure(self, chunk: Chunk, fault: Fault) -> RunError:
        game_id = self._task(chunk).game_id(fault.block, fault.seating)
        cell = self.cells[chunk.cell]
        place = f"{shown(fault.place)}: " if fault.place else ""
        kept = " Finished games are kept." if self.run.folder else ""
        return RunError(
            f"{place}{fault.cause.rstrip('.')}.\nThat was game {game_id} of {cell.game.game.name} "
            f"(seed {cell.seed}, {cell.players} players, {cell.variant}, {cell.lineup}).{kept}\n"
            + self._replay_hint(game_id, "--debug")
        )

    def _interruption(self) -> str:
        lines = ["Interrupted."]
        if self.run.folder and self.run.begun:
            lines[0] += (
                f" Finished games are kept in {self.run.folder}: run the same command again "
                f"{'(without --overwrite) ' if self.experiment.overwrite else ''}to go on."
            )
        for chunk, game in self._workers.stuck[:1] if "_workers" in vars(self) else ():
            task = self._task(chunk)
            game_id = task.game_id(task.cell.first_block + chunk.start, game)
            lines.append(
                f"Game {game_id} was stuck in one move: look for a loop that never ends. "
                + self._replay_hint(game_id, "--debug")
            )
        return "\n".join(lines)


def interruptibly(work: Callable[[], T]) -> T:
    """Python cannot interrupt the compiler's long native calls, but it can stop waiting."""
    outcome: Future[T] = Future()

    def attempt() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    thread = threading.Thread(target=attempt, daemon=True)
    thread.start()
    while thread.is_alive():
        thread.join(0.1)
    return outcome.result()


def _sides_of(cell: Cell) -> Sides:
    return sides_of(cell.table(notify=notice, may_draft=True))


def notice_refusals(tables: Sequence[Table]) -> None:
    for table in tables:
        refused = {table.program.refusal: (table.program.game.name, "about 1,000")}
        for entrant in table.lineup:
            for each in filter(None, (entrant, entrant.adviser)):
                refused[each.program.refusal] = (f"strategy {each.label}", "100 or more")
        for refusal, (what, cost) in refused.items():
            if refusal and refusal not in _NOTICED:
                _NOTICED.add(refusal)
                lines = list(map(_at_line, refusal.problems))
                result = f"So {what} runs interpreted, {cost} times slower."
                notice(("\n" if len(lines) > 1 else " ").join([*lines, result]))


def _at_line(problem: Problem) -> str:
    stop = "" if problem.cause.endswith((".", "?")) else "."
    return f"{shown(problem.file)}, line {problem.line}: {problem.cause}{stop}"
