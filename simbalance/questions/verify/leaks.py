"""Finding a hidden field that `imagine` redraws at some points of a game, but not at others.

A twin is a state that has taken another way for one step (other luck, another move, or an imagined
world), and has had the game's own moves since. Where the seat to decide cannot tell the twin from
the game, a sound `imagine` gives the same worlds from both. So it must be able to change each
field in which they differ.
"""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from simbalance.engine.model import lookahead
from simbalance.engine.model.moves import Moves
from simbalance.engine.model.records import clone, raw
from simbalance.engine.model.state import GameState
from simbalance.engine.model.streams import Stream
from simbalance.engine.play.playthrough import Playthrough
from simbalance.questions.verify.checks import Log
from simbalance.questions.verify.states import after, listed, unlike

_DECISIONS = 4  # for which a twin is kept
_WORLDS = 20  # from one of the two states, a sound `imagine` changes a field in half of them
_PLAYOUTS, _MOST_MOVES = 4, 100


@dataclass
class _Twin:
    state: GameState
    decisions: int = 0


class Twins:
    """The twins of one game. A twin that the rules cannot play on is dropped."""

    def __init__(self, play: Playthrough[Any], log: Log, rng: Stream) -> None:
        self._play, self._log, self._rng = play, log, rng
        self._twins: list[_Twin] = []
        self._wanted = bool(play.game.visible and play.game.imagine)

    def add(self, state: GameState) -> None:
        if self._wanted:
            self._twins.append(_Twin(clone(state)))

    def step(self, moves: list[int], move: int, branch: bool) -> None:
        """Compare the twins with the game, and make its next move. `branch` adds new twins."""
        if not self._wanted or "varies" in self._log.faults:
            return
        if len(moves) > 1:
            self._compare()
        state, following = self._play.state, []
        for twin in self._twins:
            with suppress(Exception):
                if twin.decisions < _DECISIONS and self._follows(twin.state, state.seat, move):
                    following.append(twin)
        self._twins = following
        if branch:
            with suppress(Exception):  # the checks of this position tell of any error
                self._branch(state, moves, move)

    def _follows(self, state: GameState, seat: int, move: int) -> bool:
        if state.over or state.seat != seat or move not in self._legal(state):
            return False
        self._play.table.program.call(lookahead.play)(state, move)
        return True

    def _legal(self, state: GameState) -> list[int]:
        moves = Moves()
        self._play.table.program.call(lookahead.list_moves)(state, moves)
        return list(moves)

    def _branch(self, state: GameState, moves: list[int], move: int) -> None:
        luckier = clone(state)
        for stream in luckier._streams:
            stream._key = self._rng._bits()
        self.add(after(luckier, move))
        self.add(after(state, moves[self._rng._below(len(moves))]))
        for seat in {state.seat, self._rng._below(state.players)}:
            world = self._imagined(state, seat)
            if self._follows(world, state.seat, move):
                self.add(world)

    def _imagined(self, state: GameState, seat: int) -> GameState:
        world = clone(state)
        self._play.table.program.call(lookahead.imagine)(world, seat, self._rng)
        return world

    def _compare(self) -> None:
        state, visible = self._play.state, self._play.game.visible
        assert visible
        twins = [twin for twin in self._twins if not twin.state.over]
        seen = visible(clone(state), state.seat) if twins else None
        for twin in twins:
            twin.decisions += 1
            with suppress(Exception):
                alike = twin.state.seat == state.seat and visible(twin.state, state.seat) == seen
                leaks = self._never_redrawn(state, twin.state) if alike else set()
                if leaks and self._matter(state, twin.state, leaks):
                    self._log.fail(
                        "varies",
                        f"seat {state.seat + 1} can peek at {listed(leaks)}, which `visible` hides "
                        "and `imagine` does not redraw at this point of the game. Redraw it here "
                        "too, or add it to what is visible",
                    )

    def _never_redrawn(self, state: GameState, twin: GameState) -> set[str]:
        hidden = unlike(state, twin)
        for origin in (state, twin) * _WORLDS:
            if hidden:
                hidden -= unlike(origin, self._imagined(origin, state.seat))
        return hidden

    def _matter(self, state: GameState, twin: GameState, names: set[str]) -> bool:
        """Whether the rules go on to read these fields. One that is merely stale tells nothing."""
        for _ in range(_PLAYOUTS):
            plain, mixed = clone(state), clone(state)
            for field in (state._layout.fields[name] for name in names):
                part = slice(field.offset, field.offset + field.layout.size)
                raw(mixed)[part] = raw(twin)[part]
            for _ in range(_MOST_MOVES):
                if plain.over or not unlike(plain, mixed):
                    break
                moves = self._legal(plain)
                if moves != self._legal(mixed):
                    return True
                move = moves[self._rng._below(len(moves))]
                for world in (plain, mixed):
                    self._play.table.program.call(lookahead.play)(world, move)
                if unlike(plain, mixed) - names or _result(plain) != _result(mixed):
                    return True
        return False


def _result(state: GameState) -> tuple[object, ...]:
    scores = [lookahead.score(state, seat) for seat in range(state.players) if state.over]
    return state.seat, state._winners, state._eliminated, repr(scores)
