"""Playing a game's cells under every check."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from simbalance.engine.model import lookahead
from simbalance.engine.model.columns import OUTCOMES
from simbalance.engine.model.records import clone
from simbalance.engine.model.settings import Settings
from simbalance.engine.model.state import GameState
from simbalance.engine.model.strategy import Player, Strategy
from simbalance.engine.play import agreement
from simbalance.engine.play.chunk import Fault, play_chunk
from simbalance.engine.play.job import GameInt
from simbalance.engine.play.playthrough import Playthrough
from simbalance.engine.play.program import GameProgram, strategy_program
from simbalance.engine.play.table import Entrant, Sitting, Table
from simbalance.errors import InputError, Interrupted
from simbalance.questions.verify.checks import Check, Log
from simbalance.questions.verify.leaks import Twins
from simbalance.questions.verify.positions import Inspector, check_names
from simbalance.questions.verify.repeating import digest_of, digests_in_new_process
from simbalance.questions.verify.states import differences
from simbalance.questions.verify.strategies import StrategyChecks, users_default
from simbalance.runs.loading.modules import shown
from simbalance.runs.notices import notice
from simbalance.runs.spec.cells import Cell
from simbalance.runs.spec.experiment import Experiment
from simbalance.runs.spec.lineups import Contender
from simbalance.runs.spec.parsing import typed
from simbalance.runs.spec.plan import Planner
from simbalance.runs.workers.runner import interruptibly

GAMES = 10  # followed move by move, in each cell
_BULK = 100  # compiled games for each of those; only their rows are checked
_POSITIONS = 25  # of each followed game, on average, that get the slow checks
_MOST_MOVES = 5_000  # at which following an endless game stops
_MEDDLED_MOVES = 20
_SEEDS = 30


@dataclass(frozen=True)
class Verification:
    title: str
    checks: list[Check]
    warnings: list[str]
    cells: int
    followed: int  # games, in all
    played: int


def verify_game(experiment: Experiment) -> Verification:
    cells = cells_to_check(experiment)
    suite = _Suite(cells, experiment.games or GAMES, users_default(experiment, cells[0]))
    try:
        return interruptibly(suite.run)
    except KeyboardInterrupt:
        raise Interrupted(
            f"Interrupted ({suite.log.where or 'while compiling'}). If it seemed stuck, "
            "`simbalance run` with -s random names the game that loops when you press Ctrl-C."
        ) from None


def cells_to_check(experiment: Experiment) -> list[Cell]:
    """Every player count in every variant that the game lists, unless some are given."""
    planner = Planner(experiment.replace(strategies=experiment.strategies or ["random"]))
    game = planner.game.game
    if not (experiment.settings or experiment.variants):
        names = [",".join(f"{k}={typed(v)}" for k, v in keys.items()) for keys in game.variants]
        variants = dict(zip(["base", *names], [{}, *game.variants], strict=True))
        planner.experiment = planner.experiment.replace(variants=variants)
    cells = []
    for variant, changes, _ in planner.variants():
        refusals, counts = [], experiment.players or game.players
        for players in counts:
            try:
                cells += [
                    planner.cell(players, strategies, changes, variant=variant, lineup=lineup)
                    for lineup, strategies in planner.lineups.items()
                ]
            except InputError as refusal:  # a variant need not suit every player count
                if players not in game.players:
                    raise
                refusals.append(refusal)
        if len(refusals) == len(counts) and not (cells and experiment.players):
            raise refusals[0]
    return cells


class _Suite:
    def __init__(self, cells: Sequence[Cell], games: int, default: Contender | None) -> None:
        self.cells, self.games, self.game = cells, games, cells[0].game.game
        self.log = Log()
        self.inspector = Inspector(self.game, self.log)
        self.strategies = StrategyChecks(self.log, games, len(cells), default)
        self.played = 0

    def run(self) -> Verification:
        log, digests = self.log, {}
        for cell in self.cells:
            table = log.table = cell.untried_table(notify=notice)
            self._at(cell)
            with log.catching("plays"):
                moves = self._in_bulk(cell, table)
                digests[cell] = digest_of(table)
            if "plays" in log.faults:
                break
            with log.catching("plays"):
                for number in range(self.games):
                    self._follow(cell, table, number, _POSITIONS / moves)
                self._at(cell)
                self._meddle(cell, table)
                self._other_seeds(table)
                self.strategies.check(cell, table)
        self._new_process(digests)
        self.inspector.conclude()
        self.strategies.conclude()
        self._note_skips(table)
        followed = len(digests) * self.games
        return Verification(
            self.game.title, log.checks(), log.warnings, len(self.cells), followed, self.played
        )

    def _at(self, cell: Cell, *more: str) -> None:
        players = f"{cell.players} player{'s' * (cell.players > 1)}"
        self.log.where = ", ".join([players, *[cell.variant] * (cell.variant != "base"), *more])

    def _in_bulk(self, cell: Cell, table: Table) -> float:
        """Check the rows of many games. Returns roughly how many moves one takes."""
        log, size = self.log, table.seating.block_size
        sitting = Sitting(table, 0, -(-self.games * (_BULK if table.compiled else 1) // size))
        try:
            play_chunk(sitting)
        except Fault as fault:
            self._at(cell, f"game {fault.block * size + fault.seating}")
            raise fault.__cause__ or fault from None
        games = sitting.games
        self.played += games

        def require(check: str, holds: Any, cause: str) -> None:
            if len(wrong := np.flatnonzero(~holds.reshape(games, -1).all(axis=1))):
                self._at(cell, f"game {wrong[0]}")
                log.fail(check, f"in {len(wrong):,} of {games:,} games, {cause}")

        outcomes = np.array(OUTCOMES)[sitting.game_ints[GameInt.OUTCOME, :games]]
        require(
            "ends",
            outcomes != "unfinished",
            f"play was still going on at the cap of {table.max_rounds:,} rounds. If only random "
            "players take so long, try -s default or --max-rounds",
        )
        shares, scores = sitting.seat_floats[:, : games * table.players].reshape(2, games, -1)
        require(
            "shares",
            np.isclose(shares.sum(axis=1), np.isin(outcomes, ("sole", "shared"))),
            "the win shares do not fit the outcome. After a win, leave `over` and the teams alone",
        )
        counted = sitting.seat_ints[1:, : games * table.players].reshape(-1, *scores.shape)
        sources = [column.name.startswith("points_") for column in sitting.seat_counters]
        if any(sources):
            adds_up = np.isclose(counted[sources].sum(axis=0), scores).all(axis=1)
            require(
                "points",
                adds_up | (outcomes == "unfinished"),
                "a seat's `points` do not add up to its score. Give every source its entry",
            )
        else:
            log.skipped["points"] = "the game has no `points` counter"
        return float(sitting.game_ints[[GameInt.TURNS, GameInt.DECISIONS], :games].max(0).mean())

    def _follow(self, cell: Cell, table: Table, block: int, share: float) -> None:
        """Check the cheap things after every move, and the rest at a share of the positions."""
        game, log, inspector = self.game, self.log, self.inspector
        size = table.seating.block_size
        name = f"game {block * size + block % size}"
        self._at(cell, name, "setup")
        play: Playthrough[GameState] = Playthrough(table, block, block % size)
        state = play.state
        with inspector.noting_shuffles():
            interpreted = replace(table, program=GameProgram(game))
            Playthrough(interpreted, block, block % size)
        if table.program.compiled:
            with inspector.agreeing(table.program):
                agreement.start_both_ways(Sitting(table, block, block + 1), block % size)
        other_deal: GameState = Playthrough(table, block + 1, block % size).state
        inspector.tell_apart(state, other_deal)
        twins = Twins(play, log, inspector.rng)
        twins.add(other_deal)
        while True:
            if game.invariants:
                with log.catching("invariants"):
                    game.invariants(state)
            if play.ended or play.steps >= _MOST_MOVES:
                break
            self._at(cell, name, f"move {play.steps + 1}")
            moves = play.moves()
            check_names(log, game, state, moves)
            move = play.choose()
            if inspected := inspector.rng.uniform() < share:
                inspector.before_move(play, move)
            twins.step(moves, move, branch=inspected)
            play.play(move)
        inspector.looking(state)
        if table.program.compiled and "looking" not in log.faults:
            with inspector.agreeing(table.program):
                agreement.ask_both_ways(table, state, None, inspector.rng)
        results = {(lookahead.team(state, s), state.has_won(s)) for s in range(state.players)}
        log.require(
            "shares",
            len(dict(results)) == len(results),
            "only part of a team has won. Do not change the teams after the win",
        )

    def _meddle(self, cell: Cell, table: Table) -> None:
        """Make the same moves at a table whose strategies look ahead before each of them."""
        plain: Playthrough[GameState] = Playthrough(table)
        moves = [plain.step() for _ in range(_MEDDLED_MOVES) if not plain.ended]
        quiet = cell.table(compiled=False)
        meddler = Entrant("meddler", strategy_program(_MEDDLER, quiet.program), Settings())
        lineup = tuple(replace(meddler, label=entrant.label) for entrant in quiet.lineup)
        with self.log.catching("dice"):
            meddled: Playthrough[GameState] = Playthrough(replace(quiet, lineup=lineup))
            for move in moves:
                meddled.choose()
                meddled.play(move)
            self.log.require(
                "dice",
                not differences(plain.state, meddled.state),
                "the same moves led elsewhere after a strategy had looked ahead. "
                "Take all chance from a Stream in the state",
            )

    def _other_seeds(self, table: Table) -> None:
        def ending(seed: int) -> GameState:
            play: Playthrough[GameState] = Playthrough(replace(table, seed=seed))
            while not play.ended and play.steps < _MOST_MOVES:
                play.step()
            return play.state

        first = ending(table.seed)
        others = (ending(table.seed + step) for step in range(1, _SEEDS))
        self.log.require(
            "seeds",
            any(differences(first, other, luck=False) for other in others),
            f"{_SEEDS} seeds all ended alike, so neither chance nor choice matters. "
            "Draw from the state's own Stream",
        )

    def _new_process(self, digests: dict[Cell, str]) -> None:
        if not digests:
            return
        self.log.where = "in a new process"
        self.log.table = None
        with self.log.catching("repeats"):
            again = digests_in_new_process(list(digests))
            for (cell, digest), other in zip(digests.items(), again, strict=True):
                self._at(cell)
                self.log.require(
                    "repeats",
                    digest == other,
                    "the same seed gave other games. Look for the clock, hash(), the order of a "
                    "set, or a global that changes",
                )

    def _note_skips(self, table: Table) -> None:
        skipped = self.log.skipped
        if not self.game.invariants:
            skipped["invariants"] = "the game has no `invariants`"
        if refusal := table.program.refusal:
            lines = (f"{shown(at.file)}, line {at.line}: {at.cause}" for at in refusal.problems)
            skipped["compiled"] = f"the game runs interpreted: {'; '.join(lines)}"
            self.log.warnings.append(f"It is slow, as {skipped['compiled'].rstrip('.')}.")


def _look_ahead(state: GameState, moves: Sequence[int], me: Player[Any]) -> int:
    lookahead.play_at_random(clone(state), me.rng, 2)
    return moves[0]


_MEDDLER = Strategy("meddler", "choose", _look_ahead)
