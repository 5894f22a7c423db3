"""From strategies as they are typed to strategies with checked parameters."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from simbalance.engine.model.game import Game
from simbalance.engine.model.settings import Settings
from simbalance.engine.play.program import GameProgram, Notify, strategy_program
from simbalance.engine.play.table import Entrant
from simbalance.errors import InputError, suggest
from simbalance.runs.loading.catalog import (
    GENERAL_PARAMETERS,
    FoundGame,
    FoundStrategy,
    find_strategy,
    is_strategy_file,
)
from simbalance.runs.spec.assignments import Change, applied
from simbalance.runs.spec.parsing import parse_strategy

StrategyLike = str | Path | Callable[..., Any]


@dataclass(frozen=True, eq=False)
class Contender:
    """A strategy with its parameters, under its label. `name` is what the user asked for."""

    label: str
    name: str
    found: FoundStrategy
    parameters: dict[str, Any] = field(default_factory=dict)
    mistakes: float = 0.0
    never: str | None = None
    always: str | None = None
    adviser: "Contender | None" = None

    @property
    def checked(self) -> Settings:
        return self.found.strategy.parameters.model_validate(self.parameters)

    def entrant(self, program: GameProgram, notify: Notify) -> Entrant:
        return Entrant(
            self.label,
            strategy_program(self.found.strategy, program, notify),
            self.checked,
            self.mistakes,
            self.never,
            self.always,
            self.adviser.entrant(program, notify) if self.adviser else None,
        )

    def under(self, game: Game[Any], rules: Settings) -> "Contender":
        """With its restrictions checked against the options that these rules have."""
        never, always = (
            typed and _option_named(typed, game.options_for(rules), game.name)
            for typed in (self.never, self.always)
        )
        unchanged = (never, always) == (self.never, self.always)
        return self if unchanged else replace(self, never=never, always=always)

    def value_of(self, parameter: str) -> Any:
        key = parameter.casefold()
        return getattr(self, key) if key in GENERAL_PARAMETERS else self.parameters.get(key)


def label_of(strategy: StrategyLike) -> str:
    if callable(strategy):
        return str(getattr(strategy, "__name__", type(strategy).__name__)).strip("<>")
    return parse_strategy(str(strategy)).label


class Contenders:
    """Makes the contenders of one game, loading each strategy's file once."""

    def __init__(self, game: FoundGame) -> None:
        self.game = game
        self._found: dict[object, FoundStrategy] = {}

    def make(
        self, strategy: StrategyLike, changes: Sequence[Change] = (), home: Path = Path()
    ) -> Contender:
        """`changes` are to its parameters. A path in `strategy` is relative to `home`."""
        if callable(strategy):
            return self._checked(label_of(strategy), label_of(strategy), strategy, changes, home)
        text = parse_strategy(str(strategy))
        own = [Change(key, value, home=home) for key, value in text.parameters.items()]
        name = text.name if is_strategy_file(text.name) else text.name.casefold()
        what = home / Path(name).expanduser() if is_strategy_file(name) else name
        return self._checked(text.label, name, what, [*own, *changes], home)

    def of_file(
        self, label: str, path: Path, parameters: Mapping[str, Any] | None = None
    ) -> Contender:
        """For a path that nobody typed, and that may hold any character."""
        changes = [Change(key, value) for key, value in (parameters or {}).items()]
        return self._checked(label, str(path), path, changes, Path())

    def _checked(
        self, label: str, name: str, what: StrategyLike, changes: Sequence[Change], home: Path
    ) -> Contender:
        if (what, home) not in self._found:
            self._found[what, home] = find_strategy(what, self.game, home)
        found = self._found[what, home]
        general = {each.key.casefold(): each for each in changes}
        parameters = applied(
            found.strategy.parameters,
            [each for each in changes if each.key.casefold() not in GENERAL_PARAMETERS],
            f"strategy {name}",
            f"Every strategy also takes {', '.join(GENERAL_PARAMETERS)}.",
        )
        consults = found.strategy.consults_default
        adviser = None
        if consults and (wanted := consults(parameters)):
            if name == "default":
                raise InputError("`default` cannot consult itself. Remove its consults_default.")
            adviser = self.make("default", home=home)
            if wanted == "if_own" and adviser.found.strategy.name != "default":
                adviser = None
        return Contender(
            label,
            name,
            found,
            parameters.model_dump(mode="json"),
            _share(general["mistakes"]) if "mistakes" in general else 0.0,
            self._option(general.get("never")),
            self._option(general.get("always")),
            adviser,
        )

    def _option(self, change: Change | None) -> str | None:
        if change is None:
            return None
        game = self.game.game
        if not isinstance(game.options, Sequence):
            return str(change.value)  # they follow the settings: see `Contender.under`
        try:
            return _option_named(str(change.value), game.options, game.name)
        except InputError as error:
            raise change.error(str(error)) from None


def _option_named(typed: str, options: Sequence[str], game: str) -> str:
    found = [option for option in options if option.casefold() == typed.casefold()]
    if not found:
        raise InputError(f'{game} has no option "{typed}". {suggest(typed, options)}')
    return typed if typed in found else found[0]


def _share(change: Change) -> float:
    try:
        share = float(change.value)
    except (TypeError, ValueError):
        share = -1.0
    if not 0 <= share <= 1:
        raise change.error(f'mistakes is a share from 0 to 1, such as 0.1, not "{change.value}".')
    return share
