"""One game with a person in one seat: their choices, the others' moves, and going back."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from simbalance.engine.model import lookahead
from simbalance.engine.model.moves import AUTO
from simbalance.engine.model.narration import Event
from simbalance.engine.model.state import GameState
from simbalance.engine.play.playthrough import Bookmark, Playthrough
from simbalance.engine.play.table import Table
from simbalance.questions.common.scene import changes
from simbalance.questions.play.sight import Sight


@dataclass(frozen=True)
class _Choice:
    move: int
    before: Bookmark


class Match:
    """The same seed and the same choices give the same game. `seat` counts from 0."""

    def __init__(self, table: Table, seat: int) -> None:
        self.play: Playthrough[GameState] = Playthrough(table, narrate=True)
        self.game, self.state, self.seat = self.play.game, self.play.state, seat
        self._choices: list[_Choice] = []
        self._turn = 0

    @property
    def choices(self) -> list[int]:
        return [choice.move for choice in self._choices]

    @property
    def hides(self) -> bool:
        return bool(self.game.imagine or self.game.visible)

    def sight(self) -> Sight:
        return Sight(self.game, self.state, self.seat)

    def opening(self) -> Iterator[str]:
        return self._heard()

    def until_a_choice(self) -> Iterator[str]:
        """Play on until the person has two moves or more, or the game ends; and tell it."""
        while not self.play.ended:
            moves = self.play.moves()
            if self.state.seat == self.seat and len(moves) > 1:
                return
            yield from self._make(moves[0] if self.state.seat == self.seat else self.play.choose())

    def choose(self, move: int) -> list[str]:
        self._choices.append(_Choice(move, self.play.bookmark()))
        return list(self._make(move))

    def undo(self) -> bool:
        """Go back to the person's last choice, if there was one."""
        if not self._choices:
            return False
        self.play.go_back(self._choices.pop().before)
        self._turn = self.state.turn
        return True

    def heading(self) -> Iterator[str]:
        """Once for each turn."""
        if self._turn != self.state.turn:
            self._turn = self.state.turn
            yield f"\nRound {self.state.round}, turn {self.state.turn}"

    def _make(self, move: int) -> Iterator[str]:
        game, state = self.game, self.state
        yield from self.heading()
        is_own = state.seat == self.seat
        who = f"seat {state.seat + 1}{' (you)' if is_own else ''}"
        is_secret = not is_own and lookahead.is_secret(state)
        if is_secret:
            name = "a secret choice"
        elif is_own and game.imagine and move != AUTO:
            name = self.sight().name(move)
        else:
            name = game.name_of(state, move)
        before = None if game.move_name or is_secret else self.sight().scene()
        # The line comes first, so that a fault in the rules is seen beside its move.
        if move != AUTO or game.move_name is None or game.legal_moves is None:
            yield f"  {who}: {name}"
        self.play.play(move)
        yield from self._heard()
        if before and not self.play.events and (done := changes(before, self.sight().scene())):
            yield f"    {done}"

    def _heard(self) -> Iterator[str]:
        """A bare throw or draw may be a hidden one, so it is told only where nothing is hidden."""
        tells_luck = not self.hides and not self.play.events
        if tells_luck and self.play.draws:
            yield f"    {', '.join(map(str, self.play.draws))}"
        for event in self.play.happened:
            if isinstance(event, Event) and event.only in (None, self.seat):
                yield from (f"    {line}" for line in event.text.splitlines())

    def result(self) -> dict[str, Any]:
        """Seats count from 1. Nothing is given away of a game that is not over."""
        state, seats = self.state, range(self.state.players)
        scored = state.over and self.game.has_score and self.game.score_matters
        return {
            "over": bool(state.over),
            "winners": [seat + 1 for seat in seats if state.over and state.has_won(seat)],
            "scores": [lookahead.score(state, seat) for seat in seats] if scored else None,
        }
