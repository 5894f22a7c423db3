"""A trained player as the judge of other players' games."""

from dataclasses import dataclass, replace

import numpy as np

from simbalance.engine.model.records import allocate, point_span
from simbalance.engine.model.streams import stream_key
from simbalance.engine.play.routines import Routine
from simbalance.engine.play.table import Sitting, Table
from simbalance.runs.notices import notice
from simbalance.runs.spec.cells import Cell
from simbalance.runs.spec.lineups import Contender
from simbalance.runs.store.manifest import Calibration
from simbalance.runs.tracing.judging import (
    KNOTS,
    SIGNS,
    VERDICTS,
    WEIGHED,
    Me,
    Sign,
    Verdicts,
    judge,
    note_signs,
)
from simbalance.runs.tracing.steps import ROOM, STRETCH, Follower, Routines, compiled
from simbalance.runs.trained import player_of


def judge_at_hand(cell: Cell) -> Contender | None:
    """A learned player from the line-up, or else one that need not be trained first."""
    found = player_of(cell)
    # A game that is played for a score alone has no chance of winning to speak of.
    if found is None or found.content.header.by_score:
        return None
    return Contender(found.strategy.name, found.strategy.name, found)


@dataclass(frozen=True)
class Judge:
    """`table` seats the trained player alone, just so that it has a memory to work in."""

    table: Table
    routines: Routines
    calibration: Calibration | None = None

    @classmethod
    def of(cls, contender: Contender, table: Table) -> "Judge":
        entrant = contender.entrant(table.program, notice)
        player = replace(entrant.program.strategy.layout, cls=Me)  # as the routines name it
        routines = compiled("the judge", (note_signs, judge), (STRETCH, VERDICTS, player), table)
        return cls(replace(table, lineup=(entrant,) * table.players), routines)


class Bench:
    """The memory in which a judge works on one follower's stretches."""

    def __init__(self, judge: Judge, follower: Follower) -> None:
        self._follower, self._calibration = follower, judge.calibration
        self._sitting = Sitting(judge.table, 0, 0)
        self._verdicts: Verdicts = allocate(VERDICTS)
        players = judge.table.players
        self.signs = np.zeros((ROOM + 1, players, SIGNS))
        self.chances, self.luck = np.zeros((ROOM + 1, players)), np.zeros((ROOM, players))
        self.stakes, self.regrets = np.zeros(ROOM), np.zeros(ROOM)
        self.weights = np.zeros((players, KNOTS, WEIGHED))
        for name in ("signs", "chances", "luck", "stakes", "regrets", "weights"):
            point_span(self._verdicts, name, getattr(self, name))

    def begin(self, game: int) -> None:
        """Make ready to judge the game of that number in the follower's sitting."""
        fit, sitting, verdicts = self._calibration, self._follower.sitting, self._verdicts
        assert fit
        number = sitting.start * sitting.block_size + game
        verdicts.key = stream_key(sitting.table.seed, f"judging game {number}")
        verdicts.usual_turns, verdicts.total = fit.turns, fit.total
        verdicts.power, verdicts.boldness = fit.power, fit.boldness
        self.weights[:] = fit.weights
        for seat, place in enumerate(sitting.places[game]):
            own = fit.strategies[sitting.table.lineup[place].label]
            self.weights[seat, :, Sign.CONSTANT] += np.add(fit.seats[seat], own)

    def run(self, routine: Routine, routines: Routines) -> None:
        me, blank = self._sitting.players[-1], self._follower.sitting.blank
        routines.get(routine, routine)(self._follower.stretch, self._verdicts, me, blank)
