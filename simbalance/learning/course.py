"""What is settled before training starts: whether the game can be learned, from what, how long."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from simbalance.engine.model.records import Record
from simbalance.engine.model.settings import Settings
from simbalance.engine.model.strategy import Strategy, pick_at_random
from simbalance.engine.model.streams import stream_key
from simbalance.engine.native.machine import NativeFault
from simbalance.engine.play.blame import locate
from simbalance.engine.play.chunk import Fault
from simbalance.engine.play.program import Notify, strategy_program
from simbalance.engine.play.routines import Routine, compile_routines
from simbalance.engine.play.table import Entrant, Sitting, Table
from simbalance.learning.inputs import Inputs, choose_inputs
from simbalance.learning.lessons import LESSON, take_lesson
from simbalance.learning.meanings import meanings
from simbalance.learning.optimiser import OPTIMISER, improve, write_weights
from simbalance.learning.player import WORLDS
from simbalance.learning.survey import MOST_STEPS, NOTES, Survey, survey, watch

ROUTINES = (watch, take_lesson, improve, write_weights)
_FIRST_LOOK, _SURVEY_GAMES = 20, 200
_LEAST_STEPS = 200
# The default budget is so much work, counted as in `Course.work`, within so many games.
_USUAL_WORK, _FEWEST_GAMES, _MOST_GAMES = 2e11, 2_000, 200_000
_RANDOM = Strategy("random", "choose", pick_at_random)


class Unlearnable(Exception):
    """Why there is nothing to learn, and the cure, in words that follow the game's name."""


@dataclass(frozen=True)
class Teaching:
    """How the strategy at the table takes part. It is always what progress is measured against."""

    shows: bool
    """Whether the first games are its own."""
    advises: bool
    """Whether it is the game's `default`, which the finished player can go on asking."""


class Course:
    """Making one surveys the game. Every seat of the `table` holds the teacher."""

    def __init__(self, table: Table, teaching: Teaching, notify: Notify) -> None:
        self.table, self.teaching, self.notify = table, teaching, notify
        if refusal := table.program.refusal:
            raise Unlearnable(
                f"does not compile, and would take days to learn. Mend this first:\n{refusal}"
            )
        records = (NOTES, LESSON, OPTIMISER)
        self.routines = compile_routines("the learner", ROUTINES, records, table.program, notify)
        tables = [self._at_random(table.players), self.table_for("survey", *table.lineup)]
        if not self._survey(tables, _FIRST_LOOK).lengths:
            raise Unlearnable(
                f"never ended: not one of {len(tables) * _FIRST_LOOK} games was over within "
                f"{table.max_rounds:,} rounds and {MOST_STEPS:,} moves. Check how it ends, raise "
                "--max-rounds, or name a teacher that can end it with -s."
            )
        self.survey = self._survey(tables, _SURVEY_GAMES)
        if not self.survey.options:
            raise Unlearnable(
                "never offers a choice of moves, so there is nothing to learn. `simbalance run` "
                "gives the same answer whoever plays."
            )

    def table_for(self, purpose: str, *lineup: Entrant) -> Table:
        """With luck that no other purpose meets, nor any run on the same seed."""
        seed = stream_key(self.table.seed, f"training: {purpose}") % 2**63
        return replace(self.table, lineup=lineup, seed=seed, fixed_seats=False, checkpoints=False)

    def play(self, routine: Routine, sitting: Sitting, record: Record, game: int) -> None:
        """Where compiled code fails, the interpreter either finds the fault or plays the game."""
        try:
            self.routines[routine](sitting.job, sitting.blank, record, game)
        except NativeFault:
            try:
                routine(sitting.job, sitting.blank, record, game)
            except Exception as error:
                block, seating = divmod(game, sitting.block_size)
                place, cause = locate(error, sitting.table)
                raise Fault(sitting.start + block, seating, place, cause) from error

    @cached_property
    def inputs(self) -> Inputs:
        return choose_inputs(self.survey, meanings(self.survey, self._other_survey()))

    @property
    def most_steps(self) -> int:
        return min(max(2 * max(self.survey.lengths), _LEAST_STEPS), MOST_STEPS)

    @property
    def by_score(self) -> bool:
        """Whether there is no winning or losing, but only a score to raise."""
        return self.survey.by_standing and not self.survey.facts.contested

    @cached_property
    def work(self) -> float:
        """A measure of what one game of training takes, which does not depend on the machine."""
        seen = self.survey
        sights = float(np.mean(seen.lengths)) * self.table.players
        looks = seen.options + (WORLDS - 1) * seen.uncertain_options + 2 * sights
        return looks * (seen.facts.size + 400) + 100.0 * int(self.inputs.first_rows[-1])

    @property
    def usual_games(self) -> int:
        games = min(max(_USUAL_WORK / self.work, _FEWEST_GAMES), _MOST_GAMES)
        return int(float(f"{games:.2g}"))

    def _at_random(self, players: int) -> Table:
        entrant = Entrant("random", strategy_program(_RANDOM, self.table.program), Settings())
        return self.table_for("survey", *[entrant] * players)

    def _survey(self, tables: list[Table], games: int) -> Survey:
        return survey(tables, games, partial(self.play, watch))

    def _other_survey(self) -> Survey | None:
        """At the nearest other player count that these settings allow."""
        players = self.table.players
        counts = [count for count in self.table.program.game.players if count not in (1, players)]
        for count in sorted(counts, key=lambda count: abs(count - players)):
            with suppress(ValueError, Fault):
                self.table.settings.check(count)
                return self._survey([self._at_random(count)], _SURVEY_GAMES)
        return None
