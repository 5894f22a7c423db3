"""The table `openings`: how each game ends after each of its legal first moves."""

from collections.abc import Sequence
from functools import partial
from math import nan

import numpy as np

from simbalance.engine.model.fields import Span, record_layout
from simbalance.engine.model.layout import WORD
from simbalance.engine.model.lookahead import list_moves, play, score
from simbalance.engine.model.moves import AUTO, Moves
from simbalance.engine.model.records import Record, allocate, clone, point_span
from simbalance.engine.model.state import GameState
from simbalance.engine.model.vectors import copy_words, word_address
from simbalance.engine.play.job import Job
from simbalance.engine.play.loop import decide, start_game
from simbalance.engine.play.table import Sitting
from simbalance.runs.spec.cells import Cell
from simbalance.runs.store.chunks import Chunk, Run
from simbalance.runs.store.frames import Labels
from simbalance.runs.store.manifest import TraceRecord
from simbalance.runs.tracing.filling import Filler, Rows, sitting_for
from simbalance.runs.tracing.names import Namer
from simbalance.runs.tracing.steps import Routines, compiled, either_way, has_ended, result_for

UNFORCED = -1
_ROW = np.dtype(
    [
        *((name, np.int32) for name in ("seat", "place", "move", "name", "usual")),
        *((name, np.float64) for name in ("result", "score")),
    ]
)


class ForcedGame(Record):
    """One game, in which the first choice goes to the legal move at `index`."""

    index: int  # if `UNFORCED`, the strategy chooses, and its choice is noted here
    legal: int  # 0 if the game never offers a choice
    move: int
    seat: int
    position: Span[int]  # the state at that choice
    result: float
    score: float
    decisions: int
    winners: int


TRIAL = record_layout(ForcedGame)


def play_opening(job: Job, blank: GameState, trial: ForcedGame, game: int) -> None:
    """It is compiled."""
    state, moves = clone(blank), Moves()
    start_game(job, state, game)
    steps = trial.legal = trial.seat = trial.decisions = 0
    while not has_ended(job, state, steps):
        list_moves(state, moves)
        opens = trial.legal == 0 and len(moves) > 1
        forced = opens and trial.index != UNFORCED
        move = moves[trial.index] if forced else decide(job, state, moves)
        if opens:
            trial.index, trial.legal = moves.index(move), len(moves)
            trial.move, trial.seat = move, state.seat
            words = word_address(state._words, 0)
            copy_words(word_address(trial.position, 0), words, len(state._words))
        play(state, move)
        steps += 1
        trial.decisions += move != AUTO
    trial.result, trial.winners = result_for(state, trial.seat), state._winners
    trial.score = score(state, trial.seat) if job.has_score and state.over else nan


class Opener:
    """One thread's tools for trying the openings of a sitting's games."""

    def __init__(self, sitting: Sitting) -> None:
        self._sitting, self.namer = sitting, Namer(sitting)
        self._trial: ForcedGame = allocate(TRIAL)
        self._position = np.zeros((1, sitting.table.program.game.layout.size // WORD), np.int32)
        point_span(self._trial, "position", self._position)

    def tries(
        self, game: int, routines: Routines
    ) -> tuple[list[tuple[float, ...]], tuple[int, int]]:
        """A row for each opening, and how the game ends if none is forced."""
        trial, sitting = self._trial, self._sitting

        def row(index: int) -> tuple[float, ...]:
            trial.index = index
            routines.get(play_opening, play_opening)(sitting.job, sitting.blank, trial, game)
            if not trial.legal:
                return ()
            (name,) = self.namer.numbers([trial.move], self._position)
            who = trial.seat, sitting.places[game, trial.seat]
            return *who, trial.move, name, index == UNFORCED, trial.result, trial.score

        own = row(UNFORCED)
        chosen, ending = trial.index, (trial.decisions, trial.winners)
        return [own if index == chosen else row(index) for index in range(trial.legal)], ending


def keep_openings(run: Run, cells: Sequence[Cell], jobs: int | None) -> None:
    """Of all the stored games, also where this command asks for fewer."""
    with Filler(run, "openings", cells, jobs) as filler:
        routines = [
            filler.prepare(partial(compiled, "the openings", (play_opening,), (TRIAL,), table))
            for table in map(filler.table, range(len(cells)))
        ]
        earlier = [filler.earlier(index) for index in range(len(cells))]
        games = [
            max(played, record.games if record else 0)
            for played, record in zip(filler.games_played, earlier, strict=True)
        ]
        records = [TraceRecord(has_luck=bool(cell.game.game.streams)) for cell in cells]
        filler.fill(records, games, lambda span: _rows(filler, routines[span.cell], span))


def _rows(filler: Filler, routines: Routines, span: Chunk) -> Rows:
    table = filler.table(span.cell)
    sitting, numbers = sitting_for(table, filler.cells[span.cell], span)
    opener = Opener(sitting)
    games = [
        either_way(partial(opener.tries, game), routines, sitting, game)
        for game in filler.each(numbers)
    ]
    filler.require_same(span, [ending for _, ending in games])
    rows = np.array([row for own, _ in games for row in own], _ROW)
    columns = {
        "seat": rows["seat"] + 1,
        "strategy": Labels(rows["place"].copy(), [entrant.label for entrant in table.lineup]),
        "move": rows["move"],
        "name": Labels(rows["name"].copy(), list(opener.namer.names)),
        **{name: rows[name] for name in ("usual", "result", "score")},
    }
    return Rows([len(own) for own, _ in games], columns)
