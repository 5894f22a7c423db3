"""One game, played a step at a time: for replays, checks and tests."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from simbalance.engine.model import lookahead
from simbalance.engine.model.columns import position_labels
from simbalance.engine.model.game import Game
from simbalance.engine.model.layout import Sequence
from simbalance.engine.model.moves import Moves
from simbalance.engine.model.narration import Event, hearing
from simbalance.engine.model.records import Record, clone, raw
from simbalance.engine.model.state import GameState
from simbalance.engine.model.strategy import Strategy, pick_at_random
from simbalance.engine.model.streams import listening
from simbalance.engine.native.machine import DISAGREES, GaveUp, NativeFault
from simbalance.engine.play import loop
from simbalance.engine.play.program import game_program, strategy_program
from simbalance.engine.play.table import Entrant, Sitting, Table

S = TypeVar("S", bound=GameState)
_RANDOM = Strategy("random", "choose", pick_at_random)


@dataclass(frozen=True)
class Draw:
    """A throw or a draw: the field that made it, what it did, and what came up."""

    source: str
    verb: str
    result: object
    label: str

    def __str__(self) -> str:
        return f"{self.source} {self.verb} {self.label}"


@dataclass(frozen=True)
class Bookmark:
    """A moment of a playthrough: the state, and what each strategy remembers."""

    steps: int
    memory: tuple[bytes, ...]


class Playthrough(Generic[S]):
    """Game number `seating` of `block`, just as the loop plays it.

    With `narrate`, the rules run interpreted, while the strategies keep their speed. `happened`
    then lists the chance of the last step and the events that the rules told, in their order.
    """

    def __init__(self, table: Table, block: int = 0, seating: int = 0, narrate: bool = False):
        self.table, self.game = table, table.program.game
        self.happened: list[Draw | Event] = []
        self.steps = 0
        self._narrate, self._index = narrate, seating
        self._sitting = Sitting(table, block, block + 1)
        self._moves = Moves()
        self.state: S = clone(self._sitting.blank)  # type: ignore[assignment]
        self._rules(loop.start_game, self._sitting.job, self.state, seating)

    @classmethod
    def of(
        cls,
        game: Game[S],
        players: int | None = None,
        *,
        seed: int = 0,
        block: int = 0,
        compiled: bool = False,
        **settings: Any,
    ) -> "Playthrough[S]":
        """A game between random players. Set its state as you like, and play your own moves."""
        program = game_program(replace(game) if compiled else game, compiled)
        if program.refusal:
            raise program.refusal
        rules = game.settings(**settings)
        rules.check(players or game.usual_players)
        entrant = Entrant("random", strategy_program(_RANDOM, program), _RANDOM.parameters())
        table = Table(program, rules, (entrant,) * (players or game.usual_players), seed)
        return cls(table, block, narrate=not compiled)

    @property
    def strategies(self) -> list[str]:
        """The label of the strategy in each seat."""
        return [self.table.lineup[place].label for place in self._sitting.places[self._index]]

    @property
    def draws(self) -> list[Draw]:
        """The throws and draws of the last step."""
        return [draw for draw in self.happened if isinstance(draw, Draw)]

    @property
    def events(self) -> list[str]:
        """What the rules told of the last step."""
        return [event.text for event in self.happened if isinstance(event, Event)]

    @property
    def ended(self) -> bool:
        """Whether the game is over or has met the cap."""
        state, job = self.state, self._sitting.job
        return state.over or state.round > job.max_rounds or self.steps >= job.max_steps

    def moves(self) -> list[int]:
        self.call(lookahead.list_moves, self.state, self._moves)
        return list(self._moves)

    def names(self) -> dict[str, int]:
        """The legal moves by their readable names."""
        return {self.game.name_of(self.state, move): move for move in self.moves()}

    def choose(self) -> int:
        """What the strategy in the deciding seat plays."""
        self.call(lookahead.list_moves, self.state, self._moves)
        move: int = self.call(loop.decide, self._sitting.job, self.state, self._moves)
        return move

    def play(self, move: int | str) -> None:
        """Make a move, given by its number or its name."""
        legal = self.names() if isinstance(move, str) else {each: each for each in self.moves()}
        if move not in legal:
            raise ValueError(f"{move!r} is not among the legal moves {list(legal)}")
        self.steps += 1
        self._rules(lookahead.play, self.state, legal[move])  # type: ignore[index]

    def step(self) -> int:
        """Let the strategy move, and return its move."""
        move = self.choose()
        self.steps += 1
        self._rules(lookahead.play, self.state, move)
        return move

    def bookmark(self) -> Bookmark:
        """This moment, to `go_back` to."""
        return Bookmark(self.steps, tuple(bytes(raw(record)) for record in self._records()))

    def go_back(self, bookmark: Bookmark) -> None:
        """Return to a moment of this playthrough. The same moves then meet the same luck."""
        self.steps, self.happened = bookmark.steps, []
        for record, content in zip(self._records(), bookmark.memory, strict=True):
            raw(record)[:] = content

    def _records(self) -> list[Record]:
        return [self.state, *self._sitting.players]

    def call(self, function: Callable[..., Any], *arguments: object) -> Any:
        """Run an engine function. If it fails compiled, it runs interpreted, to raise the error."""
        native = self.table.program.call(function)
        if native is function:
            return function(*arguments)
        records = [each for each in arguments if isinstance(each, GameState)]
        if function is loop.decide:
            records += self._sitting.players  # type: ignore[arg-type]
        saved = [bytes(raw(each)) for each in records]
        try:
            return native(*arguments)
        except NativeFault as fault:
            gave_up = isinstance(fault, GaveUp)
            for record, content in zip(records, saved, strict=True):
                raw(record)[:] = content
        result = function(*arguments)
        if not gave_up:
            raise NativeFault(DISAGREES)
        return result

    def _rules(self, function: Callable[..., Any], *arguments: object) -> None:
        self.happened = []
        if self._narrate:
            with listening(self._note), hearing(self.happened.append):
                function(*arguments)
        else:
            self.call(function, *arguments)

    def _note(self, source: Record, verb: str, result: object) -> None:
        label = {"True": "yes", "False": "no"}.get(str(result), str(result))
        if verb == "shuffles":
            label = getattr(result, "_name", "") or "a list"
        cards = source._layout.fields.get("unseen")
        if cards and isinstance(cards.layout, Sequence) and isinstance(result, int):
            named = cards.layout.labels or cards.layout.table
            names = position_labels(cards.layout, self.table.settings) if named else []
            label = names[result] if result < len(names) else label
        self.happened.append(Draw(source._name, verb, result, label))
