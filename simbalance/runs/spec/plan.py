"""From an experiment to its cells. All bad input is found here, before anything is played."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from simbalance.engine.model.columns import counters_of
from simbalance.engine.model.settings import Settings, pack
from simbalance.errors import InputError, suggest
from simbalance.runs.loading.catalog import FoundGame, find_game, is_code_file
from simbalance.runs.spec.assignments import Change, applied, value_at
from simbalance.runs.spec.cells import Cell
from simbalance.runs.spec.experiment import Experiment, lineup_name
from simbalance.runs.spec.experiment_file import normal_key
from simbalance.runs.spec.lineups import Contender, Contenders, StrategyLike, label_of
from simbalance.runs.spec.parsing import MOST_CELLS, parse_values, typed
from simbalance.runs.trained import trained_alike

_STRATEGY = "strategy."


class Planner:
    """`cells()` gives the experiment's own; a study can also make any others with `cell`."""

    def __init__(self, experiment: Experiment) -> None:
        self.experiment = experiment
        self._contenders: dict[object, Contenders] = {}
        shared = [experiment.change(k, v, "settings", k) for k, v in experiment.settings.items()]
        self._shared = sorted(_wholes_first(shared), key=lambda change: not change.where)
        self.game = self._game(self._shared).game

    @property
    def players(self) -> list[int]:
        return list(dict.fromkeys(self.experiment.players)) or [self.game.game.usual_players]

    @property
    def lineups(self) -> dict[str, list[StrategyLike]]:
        strategies = self.experiment.strategies or ["default"]
        return self.experiment.lineups or {lineup_name(strategies): strategies}

    def cells(self) -> list[Cell]:
        """Every variant, with every combination of the varied keys, player count and line-up."""
        cells = [
            self.cell(players, strategies, changes, variant=variant, lineup=lineup, varied=varied)
            for variant, changes, varied in self.variants()
            for players in self.players
            for lineup, strategies in self.lineups.items()
        ]
        seen: set[object] = set()
        for cell in cells:
            if (key := (cell.variant, cell.players, cell.lineup)) in seen:
                raise InputError(f'The variant "{cell.variant}" comes twice. Keep one.')
            seen.add(key)
        return trained_alike(cells)

    def variants(self) -> Iterator[tuple[str, list[Change], list[str]]]:
        """Each variant's name, its changes, and the keys that are varied."""
        experiment = self.experiment
        grid = {}
        for key, values in experiment.vary.items():
            try:
                grid[key] = parse_values(values)
            except InputError as error:
                raise experiment.error(f"{key}: {error}", "vary", key) from None
            if not grid[key]:
                raise experiment.error(f"Give {key} some values to vary, as in A,B.", "vary", key)
        named = experiment.variants or {"base": {}}
        for name, settings in named.items():
            keys = [normal_key(key) for key in (*settings, *grid)]
            for key in (key for key in grid if keys.count(normal_key(key)) > 1):
                raise experiment.error(
                    f'{key} is varied, and set once more in the variant "{name}". Keep one.',
                    "vary",
                    key,
                )
        size = math.prod(map(len, [named, self.players, self.lineups, *grid.values()]))
        if size > MOST_CELLS:
            raise InputError(
                f"That makes {size:,} cells; the limit is {MOST_CELLS:,}. "
                "Vary fewer settings, or let `simbalance tune` search them."
            )
        for name, settings in named.items():
            own = [experiment.change(k, v, "variants", name, k) for k, v in settings.items()]
            for values in itertools.product(*grid.values()):
                pairs = list(zip(grid, values, strict=True))
                parts = [name] if experiment.variants or not grid else []
                parts += [f"{key}={typed(value)}" for key, value in pairs]
                varied = [experiment.change(key, value, "vary", key) for key, value in pairs]
                yield ",".join(parts), [*own, *varied], list(grid)

    def cell(
        self,
        players: int,
        strategies: Sequence[StrategyLike],
        changes: Sequence[Change] = (),
        *,
        variant: str = "base",
        lineup: str = "",
        varied: Sequence[str] = (),
    ) -> Cell:
        """`changes` come on top of the experiment's settings. The last strategy fills the seats."""
        experiment = self.experiment
        ordered = (*self._shared, *_wholes_first(changes))
        every = [flat for change in ordered for flat in _unnested(change)]
        makers = self._game(every)
        found, game = makers.game, makers.game.game
        if players not in game.players:
            counts = ", ".join(map(str, game.players))
            nearest = min(game.players, key=lambda count: abs(count - players))
            raise experiment.error(
                f"{game.name} is not for {players} players, but for {counts}. Try {nearest}.",
                "players",
            )
        rules = self._rules(found, players, [each for each in every if _is_rule(each.key)])
        contenders = self._lineup(makers, players, strategies, every)
        contenders = tuple(contender.under(game, rules) for contender in contenders)
        cell = Cell(
            game=found,
            settings=rules.model_dump(mode="json"),
            contenders=contenders,
            variant=variant,
            lineup=lineup or lineup_name(list(strategies)),
            varied={key: _varied_value(key, rules, every, contenders) for key in varied},
            seed=experiment.seed,
            fixed_seats=experiment.fixed_seats,
            max_rounds=experiment.max_rounds,
            checkpoints=experiment.checkpoints,
        )
        game.roles_in_play(rules, players)
        return cell

    def _game(self, changes: Sequence[Change]) -> Contenders:
        chosen = self.experiment.change("game", self.experiment.game, "game")
        chosen = next((each for each in reversed(changes) if _is_game(each.key)), chosen)
        what = chosen.value
        if isinstance(what, str | Path) and is_code_file(what):
            what = chosen.home / Path(what).expanduser()
        key = what if isinstance(what, str | Path) else id(what)
        if key not in self._contenders:
            try:
                found = find_game(what)
                _ = found.code
            except InputError as error:
                raise chosen.error(str(error)) from error.__cause__
            self._contenders[key] = Contenders(found)
        return self._contenders[key]

    def _rules(self, found: FoundGame, players: int, changes: list[Change]) -> Settings:
        game = found.game
        for change in changes:
            key = change.key.casefold()
            if key in Experiment.model_fields and key not in game.settings.model_fields:
                raise change.error(
                    f"{key} is not one of the game's settings. Use --{key.replace('_', '-')}, "
                    "or in a file put it above the first [table]."
                )
        hint = f"`{found.describe_command}` lists them all."
        rules = applied(game.settings, changes, game.name, hint)
        try:
            rules.check(players)
            pack(rules)
            counters_of(game.layout, rules)
        except ValueError as error:
            blamed = changes[-1] if changes else Change("", None)
            raise blamed.error(f"{game.name}: {str(error).rstrip('.')}.") from None
        return rules

    def _lineup(
        self,
        makers: Contenders,
        players: int,
        strategies: Sequence[StrategyLike],
        changes: list[Change],
    ) -> tuple[Contender, ...]:
        experiment = self.experiment
        key = "lineups" if experiment.lineups else "strategies"
        if not 1 <= len(strategies) <= players:
            raise experiment.error(
                f"{len(strategies)} strategies do not fit a table of {players}. Give at most one "
                "for each seat, or use `simbalance tournament`.",
                key,
            )
        everyone = [*strategies, *itertools.chain(*self.lineups.values())]
        labels = {label_of(each): each for each in everyone}
        for strategy in strategies:
            label = label_of(strategy)
            if any(label_of(other) == label and other != strategy for other in strategies):
                raise experiment.error(
                    f'Two different strategies are labelled "{label}". Name one, as in '
                    "LABEL=NAME; a function's label is its __name__, which you can set.",
                    key,
                )
        own: dict[str, list[Change]] = {label: [] for label in labels}
        for change in changes:
            if change.key.casefold().startswith(_STRATEGY):
                label, parameter = _split_strategy_key(change, list(labels))
                own[label].append(replace(change, key=parameter))
        try:
            made = [makers.make(s, own[label_of(s)], experiment.home(key)) for s in strategies]
        except InputError as error:
            named = experiment.file and str(error).startswith(str(experiment.file))
            raise (error if named else experiment.error(str(error), key)) from error.__cause__
        return (*made, *[made[-1]] * (players - len(made)))


def _is_game(key: str) -> bool:
    return key.casefold() == "game"


def _is_rule(key: str) -> bool:
    return not _is_game(key) and not key.casefold().startswith(_STRATEGY)


def _wholes_first(changes: Sequence[Change]) -> list[Change]:
    """So that a whole list does not undo a change to one of its items."""
    return sorted(changes, key=lambda change: change.key.count("."))


def _unnested(change: Change) -> Iterator[Change]:
    """TOML reads `strategy.hold.at = 25` as tables within tables."""
    if isinstance(change.value, Mapping) and f"{change.key.casefold()}.".startswith(_STRATEGY):
        for key, value in change.value.items():
            yield from _unnested(replace(change, key=f"{change.key}.{key}", value=value))
    else:
        yield change


def _split_strategy_key(change: Change, labels: list[str]) -> tuple[str, str]:
    rest = change.key[len(_STRATEGY) :]
    for label in sorted(labels, key=len, reverse=True):
        if rest.startswith(f"{label}."):
            return label, rest[len(label) + 1 :]
    label = rest.rpartition(".")[0] or rest
    raise change.error(
        f'{change.key}: no strategy here is labelled "{label}". {suggest(label, labels)} '
        "The form is strategy.LABEL.PARAMETER."
    )


def _varied_value(
    key: str, rules: Settings, changes: list[Change], contenders: tuple[Contender, ...]
) -> Any:
    """The checked value where there is one, so that "4" becomes a number."""
    given = next(each.value for each in reversed(changes) if each.key == key)
    if _is_rule(key):
        from_file = isinstance(given, str) and given.startswith("@")
        try:
            return given if from_file else value_at(rules, key)
        except InputError:  # the row that the key names has been renamed
            return given
    for contender in contenders:
        if key.casefold().startswith(prefix := f"{_STRATEGY}{contender.label}.".casefold()):
            value = contender.value_of(key[len(prefix) :])
            return given if value is None else value
    return given
