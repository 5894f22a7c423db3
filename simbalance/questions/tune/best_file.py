"""The result of a tuning as an experiment file, which `simbalance run` plays from any folder."""

import re
from collections.abc import Mapping
from itertools import chain
from pathlib import Path
from typing import Any

import tomlkit

from simbalance.runs.loading.catalog import is_code_file
from simbalance.runs.spec.lineups import StrategyLike
from simbalance.runs.spec.parsing import parse_strategy
from simbalance.runs.spec.plan import Planner

BEST = "best.toml"
_KEPT = {"fixed_seats", "max_rounds", "seconds_per_turn", "columns"}


def can_be_written(planner: Planner) -> bool:
    """A game or a strategy that is an object of a script has no name to write."""
    parts = chain([planner.experiment.game], *planner.lineups.values())
    return all(isinstance(part, str | Path) for part in parts)


def best_file(planner: Planner, best: Mapping[str, Any]) -> str:
    experiment = planner.experiment
    content: dict[str, Any] = {
        "game": planner.game.file or planner.game.game.name,
        "players": planner.players[0] if len(planner.players) == 1 else planner.players,
    }
    content |= experiment.model_dump(include=_KEPT, exclude_unset=True, exclude_none=True)
    renamed: dict[str, str] = {}
    lineups = {
        name: [_strategy(planner, strategy, renamed) for strategy in strategies]
        for name, strategies in planner.lineups.items()
    }
    if experiment.lineups:
        content["lineups"] = lineups
    else:
        (content["strategies"],) = lineups.values()
    sources: list[tuple[tuple[str, ...], Any]] = [(("settings",), experiment.settings)]
    sources += [(("variants", name), own) for name, own in experiment.variants.items()]
    settings: dict[str, Any] = {}
    for where, values in [*sources, (("vary",), best)]:
        for key, value in values.items():
            name = key
            for old, new in renamed.items():
                name = name.replace(f"strategy.{old}.", f"strategy.{new}.")
            settings.pop(name, None)  # settings apply in order, and the later must win
            settings[name] = _anywhere(key, value, experiment.home(*where, key))
        if where == ("settings",):
            played = dict(settings)
    tables = {"settings": settings}
    if experiment.playtests:
        # The plays were not of the tuned rules, so those must be a variant of the ones played.
        sheet = experiment.home("playtests") / experiment.playtests.expanduser()
        content["playtests"] = str(sheet.resolve())
        tuned = {key: value for key, value in settings.items() if played.get(key) != value}
        tables = {"settings": played, "variants": {"best": tuned}}
    heading = "# The settings that `simbalance tune` found. `simbalance run` plays this file.\n"
    return heading + tomlkit.dumps(content | tables)


def _strategy(planner: Planner, strategy: StrategyLike, renamed: dict[str, str]) -> str:
    """A user's strategy is named by its whole path, under the label that it had."""
    text = parse_strategy(str(strategy))
    found = planner.cell(planner.players[0], [strategy]).contenders[0].found
    if not found.file or found.file == planner.game.file:
        return str(strategy)
    renamed[text.label] = label = re.sub("[=:]", "_", text.label)
    parameters = ",".join(f"{key}={value}" for key, value in text.parameters.items())
    return f"{label}={found.file}:{parameters}" if parameters else f"{label}={found.file}"


def _anywhere(key: str, value: Any, home: Path) -> Any:
    """The value as TOML can hold it, with any path in it made whole."""
    if isinstance(value, Mapping):
        return {str(name): _anywhere("", item, home) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_anywhere("", item, home) for item in value]
    if hasattr(value, "tolist"):
        return _anywhere("", value.tolist(), home)
    if hasattr(value, "model_dump"):
        return _anywhere("", value.model_dump(mode="json"), home)
    if key.casefold() == "game" and is_code_file(value):
        return str((home / Path(value).expanduser()).resolve())
    if isinstance(value, Path) or (isinstance(value, str) and value.startswith("@")):
        return f"@{(home / Path(str(value).removeprefix('@')).expanduser()).resolve()}"
    return "none" if value is None else value
