"""The game contract: the facts and the plain functions that make up a game."""

import inspect
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import Any, Generic, TypeVar, get_type_hints

from simbalance.engine.model.columns import counters_of, row_labels
from simbalance.engine.model.fields import Rows
from simbalance.engine.model.layout import Struct
from simbalance.engine.model.lookahead import lead
from simbalance.engine.model.moves import AUTO, Moves
from simbalance.engine.model.piles import HiddenPiles, own_imagine, visible
from simbalance.engine.model.seating import Seating
from simbalance.engine.model.settings import Settings
from simbalance.engine.model.state import MAX_PLAYERS, STREAM, GameState, state_layout
from simbalance.engine.model.streams import Stream
from simbalance.errors import InputError, suggest

S = TypeVar("S", bound=GameState)
_GUESSED_SECONDS, _NO_PACE = 20.0, "a guess, as the game states no pace"


@dataclass(frozen=True, kw_only=True)
class Roles:
    """The different parts that players take, such as gods or age groups.

    `in_play(settings, players)` lists the roles of one table (by default, all of `names`). If it
    lists more than there are seats, they are sampled evenly. Roles move through the seats,
    unless they are `pinned` to them in the order listed.
    """

    names: Sequence[str]
    in_play: Callable[[Any, int], Sequence[str]] | None = None
    pinned: bool = False


@dataclass(frozen=True, kw_only=True, eq=False)
class Game(Generic[S]):
    """A game. Only the first four fields are needed; `docs/game-contract.md` explains them all."""

    name: str
    state: type[S]
    players: Sequence[int]
    apply: Callable[[S, int], None]

    # Compiled with the loop.
    setup: Callable[[S], None] | None = None
    legal_moves: Callable[[S, Moves], None] | None = None
    score: Callable[[S, int], float] | None = None
    standing: Callable[[S, int], float] | None = None
    tiebreak: Callable[[S, int], float] | None = None
    evaluate: Callable[[S, int], float] | None = None
    team: Callable[[S, int], int] | None = None
    imagine: Callable[[S, int, Stream], None] | None = None
    is_secret: Callable[[S], bool] | None = None
    mid_action: Callable[[S], bool] | None = None
    uses_option: Callable[[S, int, int], bool] | None = None
    clues: Callable[[S, int], Sequence[float]] | None = None

    # Always interpreted, so any Python will do.
    move_name: Callable[[S, int], str] | None = None
    show: Callable[[S], str] | None = None
    visible: Callable[[S, int], object] | None = None
    invariants: Callable[[S], None] | None = None

    title: str = ""
    summary: str = ""
    version: int = 1
    caveat: str | Callable[[Any], str] = ""
    usual_players: int = 0
    roles: Roles | None = None
    cooperative: bool = False
    score_name: str = "score"
    score_matters: bool = True
    options: Sequence[str] | Rows | Callable[[Any], Sequence[str]] = ()
    variants: Sequence[dict[str, Any]] = ()
    games: int = 100_000
    seconds_per_turn: float = 0.0
    seconds_per_decision: float = 0.0
    setup_minutes: float = 0.0
    pace_basis: str = ""

    settings: type[Settings] = field(init=False)
    layout: Struct = field(init=False)

    def __post_init__(self) -> None:
        counts = (self.players,) if isinstance(self.players, int) else tuple(self.players)
        if not counts or not all(1 <= count <= MAX_PLAYERS for count in counts):
            raise InputError(f"`players` lists the player counts, each from 1 to {MAX_PLAYERS}.")
        if not (isinstance(self.state, type) and issubclass(self.state, GameState)):
            raise InputError("`state` must be a class that extends GameState.")
        if bool(self.options) != bool(self.uses_option):
            raise InputError("`options` and `uses_option` go together: give both or neither.")
        if not (isinstance(self.score_name, str) and self.score_name.strip()):
            raise InputError('`score_name` says what the score counts, such as "health left".')
        settings = get_type_hints(self.state).get("rules", Settings)
        if not (isinstance(settings, type) and issubclass(settings, Settings)):
            raise InputError("The state's field `rules` must be a class that extends Settings.")
        functions: dict[str, Callable[..., Any]] = {}
        for name in ("seconds_per_turn", "seconds_per_decision", "setup_minutes"):
            time = getattr(self, name) or 0
            if not (isinstance(time, Real) and 0 <= float(time) < math.inf):
                raise InputError(f"`{name}` must be a number that is not below 0, not {time!r}.")
        has_pace = self.seconds_per_turn or self.seconds_per_decision
        pace = "the game's own figure" if has_pace else _NO_PACE
        derived = {
            "seconds_per_turn": self.seconds_per_turn if has_pace else _GUESSED_SECONDS,
            "pace_basis": self.pace_basis or pace,
            "players": counts,
            "title": self.title or self.name.replace("_", " ").capitalize(),
            "usual_players": self.usual_players or max(counts),
            "settings": settings,
            "layout": state_layout(self.state, settings, max(counts), functions),
        }
        for name, value in derived.items():
            object.__setattr__(self, name, value)
        if self.usual_players not in counts:
            raise InputError("`usual_players` must be one of `players`.")
        if isinstance(self.options, Rows) and self.options.table not in settings.model_fields:
            known = suggest(self.options.table, settings.model_fields)
            raise InputError(f'options=Rows("{self.options.table}") names no setting. {known}')
        counters_of(self.layout, None)
        if hidden := HiddenPiles(self.layout):
            object.__setattr__(self, "imagine", hidden.imagine(own_imagine(self.imagine)))
            object.__setattr__(self, "visible", self.visible or visible)
        functions.update(self._functions())

    def _functions(self) -> dict[str, Callable[..., Any]]:
        score = self.score or (_total_points if self.has_score else _nothing_for_seat)
        defaults: dict[str, Callable[..., Any]] = {
            "setup": _nothing,
            "legal_moves": _no_choice,
            "apply": _nothing_for_seat,
            "score": score,
            "standing": score,
            "tiebreak": _nothing_for_seat,
            "evaluate": lead,
            "team": _nothing_for_seat if self.cooperative else _own_seat,
            "imagine": _nothing_hidden,
            "is_secret": _nothing,
            "mid_action": _nothing,
            "uses_option": _nothing_hidden,
            "clues": _no_clues,
        }
        functions = {name: getattr(self, name) or default for name, default in defaults.items()}
        for name, function in functions.items():
            expected = _ARGUMENTS.get(name, ("state", "seat"))
            try:
                inspect.signature(function).bind(*expected)
            except TypeError:
                arguments = ", ".join(expected)
                raise InputError(f"`{name}` must be a function of ({arguments}).") from None
        return functions

    @property
    def has_score(self) -> bool:
        points = self.layout.fields.get("points")
        return bool(self.score) or any(
            column.name.startswith("points_") and column.per_seat and points
            for column in counters_of(self.layout, None)
        )

    @property
    def has_standings(self) -> bool:
        return self.has_score or self.standing is not None

    @property
    def whole_scores(self) -> bool:
        """Whether scores are stored as whole numbers."""
        return self.score is None or inspect.signature(self.score).return_annotation in (int, "int")

    @property
    def streams(self) -> tuple[str, ...]:
        """The names of the sources of chance, in the order of `GameState._streams`."""
        return tuple(name for name, each in self.layout.fields.items() if each.layout is STREAM)

    def options_for(self, settings: Settings) -> tuple[str, ...]:
        """The names of the options, which may follow a table of the settings."""
        if isinstance(self.options, Rows):
            return tuple(row_labels(getattr(settings, self.options.table)))
        return tuple(self.options(settings) if callable(self.options) else self.options)

    def roles_in_play(self, settings: Settings, players: int) -> tuple[str, ...]:
        if self.roles is None:
            return ()
        chosen = self.roles.in_play
        names = tuple(chosen(settings, players) if chosen else self.roles.names)
        if len(names) < players or not set(names) <= set(self.roles.names):
            raise InputError(
                f"{self.name} needs a role from {list(self.roles.names)} for each of {players} "
                f"seats, but has {list(names)}."
            )
        return names[:players] if self.roles.pinned else names

    def seating(self, settings: Settings, strategies: tuple[str, ...], fixed: bool) -> Seating:
        roles = self.roles_in_play(settings, len(strategies))
        return Seating(strategies, roles, fixed, bool(self.roles and self.roles.pinned))

    def caveat_for(self, settings: Settings) -> str:
        return self.caveat if isinstance(self.caveat, str) else self.caveat(settings)

    def name_of(self, state: S, move: int) -> str:
        """The readable name of a move that is legal now."""
        if self.move_name and (move != AUTO or self.legal_moves is None):
            return self.move_name(state, move)
        return "(no choice)" if move == AUTO else f"move {move}"


_ARGUMENTS = {
    "setup": ("state",),
    "legal_moves": ("state", "moves"),
    "apply": ("state", "move"),
    "imagine": ("state", "seat", "rng"),
    "is_secret": ("state",),
    "mid_action": ("state",),
    "uses_option": ("state", "move", "option"),
}


def _nothing(state: GameState) -> bool:
    return False


def _nothing_for_seat(state: GameState, seat: int) -> int:
    return 0


def _nothing_hidden(state: GameState, seat: int, other: object) -> bool:
    return False


def _no_clues(state: GameState, seat: int) -> tuple[int]:
    return (0,)


def _own_seat(state: GameState, seat: int) -> int:
    return seat


def _no_choice(state: GameState, moves: Moves) -> None:
    moves.add(AUTO)


def _total_points(state: Any, seat: int) -> int:
    total = 0
    for points in state.points[seat]:
        total += points
    return total
