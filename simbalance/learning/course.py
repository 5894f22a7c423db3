"""What is settled before training starts: whether the game can be learned, from what, how long."""

from collections.abc import Sequence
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
from simbalance.learning.curriculum import Curriculum
from simbalance.learning.inheritance import widened
from simbalance.learning.inputs import Inputs, choose_inputs
from simbalance.learning.lessons import LESSON, take_lesson
from simbalance.learning.meanings import meanings
from simbalance.learning.network import WORLDS, Weights
from simbalance.learning.optimiser import OPTIMISER, improve, write_weights
from simbalance.learning.player_file import PlayerFile
from simbalance.learning.survey import MOST_STEPS, NOTES, Survey, survey, watch

ROUTINES = (watch, take_lesson, improve, write_weights)
_FIRST_LOOK, _SURVEY_GAMES = 20, 200
_LEAST_STEPS = 200
# The default budget is so much work, counted as in `Course.work`, within so many games.
_USUAL_WORK, FEWEST_GAMES, MOST_GAMES = 2e11, 2_000, 200_000
_RANDOM = Strategy("random", "choose", pick_at_random)


class Unlearnable(Exception):
    """Why there is nothing to learn, and the cure, in words that follow the game's name."""


@dataclass(frozen=True)
class Teaching:
    """Who helps the learner. Progress is measured against the strategy at the table."""

    shows: bool = False
    """Whether the first games are played by the strategy at the table."""
    adviser: Entrant | None = None
    """The game's `default`, which the finished player can go on asking."""
    parent: PlayerFile | None = None
    """A player whose network the learner starts from."""


class Course:
    """Making one surveys the game. There is a table for each variant, and the teacher fills it."""

    def __init__(
        self, tables: Sequence[Table], curriculum: Curriculum, teaching: Teaching, notify: Notify
    ) -> None:
        self.tables, self.table = tables, tables[0]
        self.curriculum, self.teaching, self.notify = curriculum, teaching, notify
        self.dials = [curriculum.levels(table.settings) for table in tables]
        table = self.table
        if refusal := table.program.refusal:
            raise Unlearnable(
                f"does not compile, and would take days to learn. Mend this first:\n{refusal}"
            )
        records = (NOTES, LESSON, OPTIMISER)
        self.routines = compile_routines("the learner", ROUTINES, records, table.program, notify)
        lineups = [self._at_random(table.players), table.lineup]
        if not self._survey(lineups, _FIRST_LOOK).lengths:
            raise Unlearnable(
                "never ended: not one of its first games was over within "
                f"{table.max_rounds:,} rounds and {MOST_STEPS:,} moves. Check how it ends, raise "
                "--max-rounds, or name a teacher that can end it with -s."
            )
        self.survey = self._survey(lineups, _SURVEY_GAMES)
        if not self.survey.options:
            raise Unlearnable(
                "never offers a choice of moves, so there is nothing to learn. `simbalance run` "
                "gives the same answer whoever plays."
            )

    def table_for(self, purpose: str, variant: int, lineup: Sequence[Entrant]) -> Table:
        """With luck that no other purpose or variant meets, nor any run on the same seed."""
        earlier = self.teaching.parent.header.games if self.teaching.parent else 0
        seed = stream_key(self.table.seed, f"training: {purpose} {variant} {earlier}") % 2**63
        table = replace(self.tables[variant], fixed_seats=False, checkpoints=False)
        return replace(table, lineup=tuple(lineup), seed=seed)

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
        return self.inherited.inputs if self.inherited else self._surveyed_inputs()

    @cached_property
    def inherited(self) -> Weights | None:
        if self.teaching.parent is None:
            return None
        network = self.teaching.parent.network(self.table.program.game)
        return widened(network.weights, self._surveyed_inputs())

    def _surveyed_inputs(self) -> Inputs:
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
        games = min(max(_USUAL_WORK / self.work, FEWEST_GAMES), MOST_GAMES)
        return int(float(f"{games:.2g}"))

    @cached_property
    def is_small(self) -> bool:
        return self.usual_games >= MOST_GAMES / 2

    def _at_random(self, players: int) -> tuple[Entrant, ...]:
        entrant = Entrant("random", strategy_program(_RANDOM, self.table.program), Settings())
        return (entrant,) * players

    def _survey(self, lineups: Sequence[Sequence[Entrant]], games: int) -> Survey:
        """So many games of each line-up, shared among the variants."""
        tables = [
            (self.table_for("survey", variant, lineup), dials)
            for lineup in lineups
            for variant, dials in enumerate(self.dials)
        ]
        return survey(tables, -(-games // len(self.tables)), partial(self.play, watch))

    def _other_survey(self) -> Survey | None:
        """At the nearest other player count that these settings allow."""
        players = self.table.players
        counts = [count for count in self.table.program.game.players if count not in (1, players)]
        for count in sorted(counts, key=lambda count: abs(count - players)):
            with suppress(ValueError, Fault):
                for table in self.tables:
                    table.settings.check(count)
                return self._survey([self._at_random(count)], _SURVEY_GAMES)
        return None
