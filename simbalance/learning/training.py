"""The training itself: batches of games, each followed by one step of the optimiser.

What is learned depends on the seed and the number of games alone. A batch's games are played with
the same weights, whichever thread plays them, and their gradients are added in a fixed order.
"""

import json
import math
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from typing import BinaryIO, TypeVar

import numpy as np
from numpy.typing import NDArray

from simbalance.engine.model.moves import MAX_MOVES
from simbalance.engine.play.chunk import play_chunk
from simbalance.engine.play.program import game_code, strategy_program
from simbalance.engine.play.table import Entrant, Sitting, Table
from simbalance.learning import player
from simbalance.learning.company import TASTE, Company, alone, with_guests
from simbalance.learning.course import Course
from simbalance.learning.facts import layout_digest
from simbalance.learning.lessons import Desk, take_lesson
from simbalance.learning.network import WORLDS, LoadedNetwork, Style
from simbalance.learning.optimiser import Parameters, improve, write_weights
from simbalance.learning.player_file import Header, PlayerFile, Progress
from simbalance.learning.survey import game_in

T = TypeVar("T")

BATCH = 8
STAGES = 8  # the points of the learning curve
_TEACHERS_SHARE = 0.2  # of the games
_RATE_FOR_HEIRS = 0.3  # a learner that has a parent starts at this share of the full rate
_EXPLORING, _EXPLORING_AS_TEACHER, _EXPLORING_WITHOUT_LUCK = 0.02, 0.05, 0.1
_VARIETY, _VARIETY_WITHOUT_LUCK = 0.002, 0.03
_FIRST_TRUST, _LAST_TRUST = 0.1, 0.02
# Moves differ far less in the chance of winning than in points. So a learner that goes by that
# chance keeps only a share of this trust, once it wins nearly its fair share without advice.
_TRUST_BY_WINS, _NEARLY_FAIR = 0.25, 0.8
_DARING = 0.1
_TRUSTS = (0.0, 0.005, 0.02, 0.05, 0.1, 0.2)
# Where points do not decide the game, the margin only shows the way until wins are understood.
_FIRST_MARGIN_WEIGHT, _LAST_MARGIN_WEIGHT = 0.5, 0.01
# Games set aside, as a share of those of the training: for each stage, and for each trust.
_SHARE_FOR_CURVE, _SHARE_FOR_TRUST, _FEWEST_BLOCKS = 0.01, 0.03, 50
_MORE_IF_SMALL = 5  # where the trusts differ by little, and games cost little
# In a small game there is time to average over more worlds, which a throw of many dice needs.
_WORLDS, _SHARE_FOR_WORLDS = (WORLDS, 4 * WORLDS, 16 * WORLDS), 0.015
_SHORTLIST = 4  # in a large game. In Imhotep B, 2 costs a point of wins, and 0 nearly three
_WORK_AT_ONCE, _WORK_FOR_A_THREAD = 5e8, 1e6


class Training:
    """Call `advance` until it is `done`, and then `finish`. `pool` has `threads` - 1 or more.

    Of several variants, each batch is played under the next.
    """

    def __init__(self, course: Course, games: int, pool: Executor, threads: int) -> None:
        self.course, self.steps = course, -(-games // BATCH)
        self.step = 0
        self.curve: list[Progress] = []
        # Handing over a batch of tiny games takes longer than playing it. A teacher in Python may
        # seed `random`, which threads share.
        worthwhile = math.ceil(BATCH * course.work / _WORK_FOR_A_THREAD)
        self._pool, self._threads = pool, min(threads, BATCH, worthwhile)
        if not course.table.compiled:
            self._threads = 1

        survey, table = course.survey, course.table
        self._parameters = Parameters(course.inputs, survey, table.seed)
        if course.inherited:
            self._parameters.inherit(course.inherited)
        course.routines[write_weights](self._parameters.record)
        weights, style = self._parameters.weights, self._style(0.0)
        self._networks = [LoadedNetwork(survey.facts, weights, style, own) for own in course.dials]
        self._learners = [self._learner(network) for network in self._networks]
        taught = course.teaching.shows or course.teaching.parent
        has_guests = survey.facts.contested and table.compiled and not taught
        self._twins = [replace(network) for network in self._networks] if has_guests else []
        secrets = bool(survey.redrawn[:, [fact.place for fact in survey.facts.listed]].any())
        self._desks = [Desk(self._networks[0], course.most_steps, secrets) for _ in range(BATCH)]
        self._parameters.learn_from(self._desks)

    def _learner(self, network: LoadedNetwork) -> Entrant:
        course, adviser = self.course, self.course.teaching.adviser
        strategy = player.learned_strategy(player.TRAINED, network, adviser is not None)
        program = strategy_program(strategy, course.table.program, course.notify)
        return Entrant("the learner", program, player.Parameters(), adviser=adviser)

    @property
    def games(self) -> int:
        """Those that have been learned from."""
        return self.step * BATCH

    @property
    def done(self) -> bool:
        return self.step == self.steps

    def advance(self) -> None:
        """Take a few steps: about as many as fit in a fraction of a second."""
        course = self.course
        shown = int(self.steps * _TEACHERS_SHARE) if course.teaching.shows else 0
        stage_ends = {-(-self.steps * stage // STAGES) for stage in range(1, STAGES + 1)}
        most = self.step + math.ceil(_WORK_AT_ONCE / (BATCH * course.work)) * len(course.tables)
        stop = min(end for end in (*stage_ends, shown, most) if end > self.step)
        if self.step < shown:
            teachers = [[alone(table.lineup[0], table.players)] for table in course.tables]
            self._learn(teachers, _EXPLORING_AS_TEACHER, stop)
        else:
            exploring = _EXPLORING if self._has_luck else _EXPLORING_WITHOUT_LUCK
            self._learn(self._companies(), exploring, stop)
        if stop in stage_ends:
            unadvised = self._style(stop / self.steps).model_copy(update={"trust": 0.0})
            self.curve.append(self._progress(self._try_out("curve", unadvised, _SHARE_FOR_CURVE)))

    def _companies(self) -> list[list[Company]]:
        players = self.course.table.players
        if not self._twins:
            return [[alone(learner, players)] for learner in self._learners]
        seated = zip(self._learners, self._twins, self.course.tables, strict=True)
        return [
            with_guests(learner, self._learner(twin), table.lineup[0], players)
            for learner, twin, table in seated
        ]

    def finish(self, recipe: str, usual_games: int) -> PlayerFile:
        course, table, parent = self.course, self.course.table, self.course.teaching.parent
        header = Header(
            game=table.program.game.name,
            version=table.program.game.version,
            layout=layout_digest(course.survey.facts),
            players=table.players,
            style=self._final_style(),
            recipe=recipe,
            curriculum=course.curriculum,
            code=game_code(table.program.game),
            games=self.games + (parent.header.games if parent else 0),
            usual_games=usual_games,
            yardstick=table.lineup[0].label,
            teacher=table.lineup[0].label if course.teaching.shows else None,
            by_score=course.by_score,
            curve=self.curve,
        )
        return PlayerFile.of(header, self._parameters.weights)

    def save(self, file: BinaryIO) -> None:
        curve = json.dumps([progress.model_dump() for progress in self.curve])
        np.savez(file, values=self._parameters.values, step=self.step, curve=curve)

    def resume(self, file: BinaryIO) -> None:
        """Go on from what `save` wrote. If that is damaged, nothing changes."""
        with np.load(file, allow_pickle=False) as saved:
            curve = [Progress.model_validate(fields) for fields in json.loads(str(saved["curve"]))]
            step, values = int(saved["step"]), saved["values"]
        self._parameters.values[:] = values
        self.step, self.curve = step, curve
        self.course.routines[write_weights](self._parameters.record)

    @property
    def _has_luck(self) -> bool:
        return bool(self.course.table.program.game.streams)

    def _best_result(self) -> float:
        """Its share of the wins so far, without advice, among teachers. 0 if it has no rivals."""
        results = [progress.result for progress in self.curve]
        return max(results, default=0.0) if self.course.survey.facts.contested else 0.0

    def _style(self, done: float) -> Style:
        """How the learner plays when that share of the training is done."""
        survey, teaching = self.course.survey, self.course.teaching
        if teaching.parent:
            trust = min(teaching.parent.header.style.trust, _LAST_TRUST) if teaching.adviser else 0
            return teaching.parent.header.style.model_copy(update={"trust": trust})
        margin_weight, win_weight = 1.0, 0.5
        holds_its_own = self._best_result() >= _NEARLY_FAIR / survey.facts.players
        trust = _FIRST_TRUST + done * (_LAST_TRUST - _FIRST_TRUST)
        if not survey.by_standing:
            fall = (_LAST_MARGIN_WEIGHT / _FIRST_MARGIN_WEIGHT) ** min(2 * done, 1)
            margin_weight, win_weight = _FIRST_MARGIN_WEIGHT * fall, 1.0
            if holds_its_own:
                trust *= _TRUST_BY_WINS
        # One that is lost without advice would open every game as its teacher does.
        follows = survey.facts.contested and teaching.adviser and self.curve and not holds_its_own
        return Style(
            daring=_DARING if follows else 0.0,
            opening=survey.opening if follows else 0,
            usual_margin=float(survey.margins.mean()),
            margin_spread=float(survey.margins.std()) or 1.0,
            margin_weight=margin_weight,
            win_weight=win_weight,
            variety=_VARIETY if self._has_luck else _VARIETY_WITHOUT_LUCK,
            trust=trust if teaching.adviser else 0.0,
            shortlist=MAX_MOVES if self.course.is_small else _SHORTLIST,
        )

    def _final_style(self) -> Style:
        """With the least trust in the teacher, and the fewest worlds, that do as well as any."""
        course, style = self.course, self._style(1.0)
        if course.teaching.adviser:
            styles = [style.model_copy(update={"trust": trust}) for trust in _TRUSTS]
            if parent := course.teaching.parent:  # which stands, unless it is shown to be worse
                styles.insert(0, parent.header.style)
            share, rival = _SHARE_FOR_TRUST, None
            # What beats the teacher by most need not be best against good play.
            if course.is_small and self._best_result() > 1 / course.table.players:
                share, rival = _MORE_IF_SMALL * share, styles[0]
            style = self._first_good("trust", styles, share, rival)
        if course.survey.uncertain_options and course.is_small and not course.teaching.parent:
            styles = [style.model_copy(update={"worlds": worlds}) for worlds in _WORLDS]
            style = self._first_good("worlds", styles, _SHARE_FOR_WORLDS)
        return style

    def _first_good(
        self, purpose: str, styles: list[Style], share: float, rival: Style | None = None
    ) -> Style:
        """The first that does within a standard error of the best."""
        results = [self._try_out(purpose, style, share, rival) for style in styles]
        best = max(results, key=np.mean)
        return next(
            style
            for style, own in zip(styles, results, strict=True)
            if np.mean(best - own) <= _standard_error(best - own)
        )

    def _learn(self, companies: list[list[Company]], exploring: float, stop: int) -> None:
        """Each variant has its companies, which take its batches by turns."""
        course, first = self.course, self.step
        tables = [
            [course.table_for("lessons", variant, company.lineup) for company in own]
            for variant, own in enumerate(companies)
        ]
        # A variant's blocks are counted over its own batches.
        start, end = (BATCH * (step // len(tables)) for step in (first, stop + len(tables)))
        sittings = [
            [[Sitting(table, start, end) for table in own] for own in tables]
            for _ in range(self._threads)
        ]
        rate = _RATE_FOR_HEIRS if course.teaching.parent else 1.0
        rows = course.inputs.first_rows
        shares = np.searchsorted(rows, np.linspace(rows[0], rows[-1], self._threads + 1)).tolist()
        for desk in self._desks:
            desk.lesson.exploring = exploring

        def play(waiting: list[int], thread: int) -> None:
            batch, variant = divmod(self.step, len(tables))
            turn = batch % len(companies[variant])
            sitting = sittings[thread][variant][turn]
            while (place := _take(waiting)) is not None:
                lesson = self._desks[place].lesson
                lesson.network = self._networks[variant].address
                lesson.learners = companies[variant][turn].learners
                game = game_in(sitting, batch * BATCH + place - start)
                course.play(take_lesson, sitting, lesson, game)

        def descend(thread: int) -> None:
            course.routines[improve](self._parameters.record, *shares[thread : thread + 2])

        while self.step < stop:
            done = self.step / self.steps
            style = self._style(done)
            if not course.is_small:  # it gains more from further games than from surer moves
                style = style.model_copy(update={"shortlist": 0})
            self._networks[self.step % len(tables)].adopt(style)
            if self._twins:
                self._twins[self.step % len(tables)].adopt(
                    style.model_copy(update={"taste": TASTE})
                )
            self._on_threads(partial(play, list(range(BATCH))))
            self._parameters.set_pace(self.step, rate * (1 - done))
            self._on_threads(descend)
            self.step += 1

    def _on_threads(self, work: Callable[[int], T]) -> list[T]:
        others = [self._pool.submit(work, thread) for thread in range(1, self._threads)]
        return [work(0), *(other.result() for other in others)]

    def _try_out(
        self, purpose: str, style: Style, share: float, rival: Style | None = None
    ) -> NDArray[np.float64]:
        """Its mean result in each of some blocks. Any rivals are teachers, or itself as `rival`."""
        course, parts = self.course, []
        for variant, learner in enumerate(self._learners):
            lineup = [learner] * course.table.players
            if rival:
                twin = self._learner(replace(self._networks[variant], style=rival))
                lineup[1:] = [replace(twin, label="its twin")] * (len(lineup) - 1)
            elif course.survey.facts.contested:
                lineup[1:] = course.tables[variant].lineup[1:]
            table = course.table_for(purpose, variant, lineup)
            blocks = max(int(share * self.steps * BATCH / table.seating.block_size), _FEWEST_BLOCKS)
            self._networks[variant].adopt(style)
            parts += self._on_threads(
                partial(self._results, table, -(-blocks // len(course.tables)))
            )
        return np.concatenate(parts)

    def _results(self, table: Table, blocks: int, thread: int) -> NDArray[np.float64]:
        start, stop = (blocks * end // self._threads for end in (thread, thread + 1))
        if start == stop:
            return np.empty(0)
        sitting = Sitting(table, start, stop)
        play_chunk(sitting)
        shares, scores = np.nan_to_num(sitting.seat_floats[:, : sitting.games * table.players])
        if self.course.survey.facts.contested:
            results = shares[sitting.places.ravel() == 0]
        else:
            results = scores if self.course.by_score else (shares > 0).astype(float)
        means: NDArray[np.float64] = results.reshape(stop - start, -1).mean(axis=1)
        return means

    def _progress(self, results: NDArray[np.float64]) -> Progress:
        mean, se = float(results.mean()), _standard_error(results)
        return Progress(games=self.games, result=mean, se=se, blocks=len(results))


def _take(waiting: list[int]) -> int | None:
    """Threads may do this side by side."""
    try:
        return waiting.pop()
    except IndexError:
        return None


def _standard_error(values: NDArray[np.float64]) -> float:
    return float(values.std(ddof=1) / math.sqrt(len(values)))
