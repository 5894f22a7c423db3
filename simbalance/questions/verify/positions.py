"""Checks of one position, made on copies of it."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from simbalance.engine.model import lookahead
from simbalance.engine.model.game import Game
from simbalance.engine.model.moves import AUTO, Moves
from simbalance.engine.model.records import allocate, clone
from simbalance.engine.model.state import STREAM, GameState
from simbalance.engine.model.streams import Stream, listening
from simbalance.engine.play import agreement
from simbalance.engine.play.agreement import Disagreement
from simbalance.engine.play.crosscheck import remember
from simbalance.engine.play.playthrough import Playthrough
from simbalance.engine.play.program import GameProgram
from simbalance.questions.verify.checks import RUNS_INTERPRETED, Log
from simbalance.questions.verify.states import after, differences, listed, unlike

_FOR_A_SEAT = ("score", "standing", "tiebreak", "evaluate", "team", "visible")
_FOR_THE_TABLE = ("is_secret", "mid_action")
_WORLDS = 10  # how often imagining may fail to vary a hidden field, at each position


def _legal(state: GameState) -> list[int]:
    moves = Moves()
    lookahead.list_moves(state, moves)
    return list(moves)


def check_names(log: Log, game: Game[Any], state: GameState, moves: list[int]) -> None:
    if len(set(moves)) < len(moves):
        twice = Counter(moves).most_common(1)[0][0]
        log.fail("names", f"legal_moves adds move {twice} twice, so random play favours it")
    if min(moves) < 0 and moves != [AUTO]:
        log.fail("names", "moves count from 0, and AUTO must be the only move when it is added")
    name, count = Counter(game.name_of(state, move) for move in set(moves)).most_common(1)[0]
    log.require("names", count == 1, f'move_name calls {count} legal moves "{name}"')


@dataclass
class Inspector:
    """`hidden` and `varied` gather, over all positions, the fields that some seat could not
    see and those that imagining changed."""

    game: Game[Any]
    log: Log
    hidden: dict[str, str] = field(default_factory=dict)  # with where each was seen
    varied: set[str] = field(default_factory=set)
    shuffled: set[str] = field(default_factory=set)
    rng: Stream = field(default_factory=lambda: allocate(STREAM))

    def before_move(self, play: Playthrough[Any], move: int) -> None:
        state, log = clone(play.state), self.log
        moves = _legal(state)
        same = _legal(state) == moves
        no_luck = lookahead.luck_used(state) == lookahead.luck_used(play.state)
        log.require("looking", same and no_luck, "legal_moves draws on chance or on a global")
        self.looking(state)

        with self.noting_shuffles():
            future = after(state, move)
        if changed := differences(future, after(state, move)):
            log.fail(
                "copies",
                f"one move on two copies gave different {listed(changed)}. "
                "Keep all that changes in the state, not in a global",
            )
        if self.game.imagine:
            with log.catching("keeps"):
                self._imagine(state, moves)
        if self.game.visible:
            self._find_hidden(state, future, move, moves)
        program = play.table.program
        if program.compiled and "looking" not in log.faults:
            with self.agreeing(program):
                agreement.moves_both_ways(program, clone(state))
                agreement.ask_both_ways(play.table, state, move, self.rng)
                agreement.play_both_ways(program, clone(state), move)

    @contextmanager
    def noting_shuffles(self) -> Iterator[None]:
        def note(source: object, verb: str, items: object) -> None:
            if verb == "shuffles":
                self.shuffled.add(getattr(items, "_name", "").partition("[")[0])

        with listening(note):
            yield

    def looking(self, state: GameState) -> None:
        """Functions that answer a question must leave the state as it is."""
        for name in (*_FOR_A_SEAT, *_FOR_THE_TABLE, "show", "invariants"):
            function: Callable[..., object] | None = getattr(self.game, name)
            if not function or (state.over and name in _FOR_THE_TABLE):
                continue
            copy = clone(state)
            with self.log.catching("invariants" if name == "invariants" else "plays"):
                function(copy, *[state.turn % state.players] * (name in _FOR_A_SEAT))
            if changed := differences(state, copy):
                self.log.fail("looking", f"{name} changes {listed(changed)}")

    def _world(self, state: GameState, seat: int) -> GameState:
        world = clone(state)
        lookahead.imagine(world, seat, self.rng)
        self.varied.update(differences(state, world, luck=False))
        return world

    def _imagine(self, state: GameState, moves: list[int]) -> None:
        game = self.game
        for seat in {state.seat, self.rng._below(state.players)}:
            world = self._world(state, seat)
            if game.visible and game.visible(world, seat) != game.visible(state, seat):
                changed = listed(differences(state, world, luck=False))
                self.log.fail("keeps", f"imagine changes what seat {seat + 1} sees in {changed}")
            if seat == state.seat and _legal(world) != moves:
                self.log.fail("keeps", f"imagine changes the legal moves of seat {seat + 1}")
            if game.invariants:
                game.invariants(world)

    def _find_hidden(
        self, state: GameState, future: GameState, move: int, moves: list[int]
    ) -> None:
        """Compare the future with those that other luck or another move would bring."""
        luckier = clone(state)
        for stream in luckier._streams:
            stream._key = self.rng._bits()
        self.tell_apart(future, after(luckier, move))
        self.tell_apart(future, after(state, moves[self.rng._below(len(moves))]))

    def tell_apart(self, first: GameState, second: GameState) -> None:
        """Where two states look the same to a seat, all that differs is hidden from it."""
        visible = self.game.visible
        if not visible or first.over or second.over:
            return
        if not (unknown := unlike(first, second) - self.varied):
            return
        for seat in range(first.players):
            if visible(first, seat) == visible(second, seat):
                self.hidden = dict.fromkeys(unknown, self.log.where) | self.hidden
                with self.log.catching("keeps"):
                    for _ in range(_WORLDS):
                        self._world(first, seat)

    @contextmanager
    def agreeing(self, program: GameProgram) -> Iterator[None]:
        """Count a difference from Python as a fault, and keep later runs from that code."""
        with self.log.catching("compiled"):
            try:
                yield
            except Disagreement as found:
                remember(program.key, found)
                self.log.fail("compiled", f"{found}. {RUNS_INTERPRETED}")

    def conclude(self) -> None:
        """Judge whether imagining varies what is hidden, once all positions have been seen."""
        game, log = self.game, self.log
        if leaks := self.hidden.keys() - self.varied:
            log.where = self.hidden[min(leaks)]
            log.faults.pop("varies", None)  # never to redraw it is the plainer fault
            log.fail(
                "varies",
                f"strategies can peek at {listed(leaks)}, which `visible` hides and `imagine` "
                "never redraws. Redraw it, or add it to what is visible",
            )
        log.where = ""
        if open_piles := self.shuffled & game.layout.fields.keys() - self.varied:
            log.warnings.append(
                f"Strategies can read the shuffled order of {listed(open_piles)}. Unless that "
                "lies face up, make it a Deck, or shuffle it again in `imagine`."
            )
        if (game.imagine or game.is_secret) and not self.varied:
            log.fail(
                "varies",
                "imagine never changed anything. Redraw what is hidden with its `rng`, or list "
                "a variant that hides something",
            )
        if not game.imagine:
            log.skipped["keeps"] = "nothing is hidden"
            if not game.visible:
                log.skipped["varies"] = "nothing is hidden"
        elif not game.visible:
            log.skipped["keeps"] = "only the legal moves were compared; give the game `visible`"
