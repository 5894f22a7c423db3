"""What there is to know about a game before playing it, as plain data."""

from typing import Any, Literal, get_args, get_origin

from simbalance.engine.model.columns import GAME_COLUMNS, SEAT_COLUMNS, counters_of
from simbalance.engine.model.settings import LARGEST, Settings, bare
from simbalance.learning.player import TRAINED
from simbalance.runs.loading.catalog import (
    UNTRAINED,
    FoundGame,
    find_strategy,
    is_shipped,
    strategy_files,
    strategy_summaries,
)


def summary_of(found: FoundGame) -> dict[str, Any]:
    game = found.game
    return {
        "name": game.name,
        "title": game.title,
        "summary": game.summary,
        "players": list(game.players),
    }


def description_of(found: FoundGame) -> dict[str, Any]:
    game = found.game
    rules = game.settings()
    counters = counters_of(game.layout, rules)
    roles = {"role": "The role that the seat played"} if game.roles else {}
    return summary_of(found) | {
        "version": game.version,
        "caveat": game.caveat_for(rules),
        "usual_players": game.usual_players,
        "games": game.games,
        "seconds_per_turn": game.seconds_per_turn,
        "seconds_per_decision": game.seconds_per_decision,
        "setup_minutes": game.setup_minutes,
        "pace_basis": game.pace_basis,
        "roles": list(game.roles.names) if game.roles else [],
        "options": list(game.options_for(rules)),
        "settings": settings_of(game.settings),
        "strategies": _strategies(found),
        "columns": {
            "games": GAME_COLUMNS | {c.name: c.description for c in counters if not c.per_seat},
            "seats": SEAT_COLUMNS | roles | {c.name: c.description for c in counters if c.per_seat},
        },
    }


def _strategies(found: FoundGame) -> list[dict[str, Any]]:
    """A user's other files may be for other games, so only the shipped ones and `default` run."""
    summaries = strategy_summaries(found)
    default = find_strategy("default", found).strategy
    own = default.name == "default"
    summaries["default"] = default.summary if own else f"The same as {default.name}."
    described = []
    for name, summary in sorted(summaries.items(), key=lambda item: item[0] != "default"):
        loadable = name == "default" or is_shipped(strategy_files(found)[name])
        model = find_strategy(name, found).strategy.parameters if loadable else Settings
        described.append({"name": name, "summary": summary, "parameters": settings_of(model)})
    if TRAINED not in summaries and found.game.legal_moves:
        trained = UNTRAINED.strategy
        parameters = settings_of(trained.parameters)
        described.append({"name": TRAINED, "summary": trained.summary, "parameters": parameters})
    return described


def settings_of(model: type[Settings]) -> list[dict[str, Any]]:
    defaults = model().model_dump(mode="json")
    return [
        {
            "name": name,
            "default": defaults[name],
            "takes": _takes(field.annotation, model, name),
            "description": field.description or "",
        }
        for name, field in model.model_fields.items()
    ]


def _takes(hint: Any, model: type[Settings], name: str) -> str:
    hint = bare(hint)
    if get_origin(hint) is Literal:
        return " | ".join(map(str, get_args(hint)))
    if get_origin(hint) is list:
        item = bare(get_args(hint)[0])
        if isinstance(item, type) and issubclass(item, Settings):
            return f"a table of {', '.join(item.model_fields)}"
        return f"a list of {_takes(item, model, name)}"
    if isinstance(hint, type) and issubclass(hint, Settings):
        return f"{name}.KEY, for {', '.join(hint.model_fields)}"
    if hint in (int, float):
        bounds = model.bounds(name)
        if bounds.high == LARGEST:
            return "numbers" if bounds.low == -LARGEST else f"{bounds.low:,} or more"
        return f"{bounds.low:,} to {bounds.high:,}"
    return "true | false" if hint is bool else "text" if hint is str else "a .json or .toml file"
