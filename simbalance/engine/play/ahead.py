"""Optimising games and their strategies side by side, ahead of loading them one by one."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

from simbalance.engine.model.game import Game
from simbalance.engine.model.strategy import Strategy, pick_at_random
from simbalance.engine.native.cache import assembly_for, is_cached, optimise_side_by_side
from simbalance.engine.native.unit import Assembly, NotCompilable
from simbalance.engine.play.program import Notify, game_unit, not_plain, strategy_unit


def optimise_ahead(
    tables: Iterable[tuple[Game[Any], Sequence[Strategy]]], cores: int, notify: Notify
) -> None:
    """It only fills the cache. What does not compile is left for the loading to tell of."""
    assemblies: dict[str, Assembly] = {}
    for game, strategies in tables if cores > 1 else ():
        unit = game_unit(game, strategies, may_draft=False)
        if is_cached(unit.key) or not_plain(game.layout.hooks.values()):
            continue
        with suppress(NotCompilable):
            if unit.key not in assemblies:
                assemblies[unit.key] = assembly_for(unit)
                notify(f"Optimising {game.title} (only the first time)")
            replaced = frozenset(assemblies[unit.key].replaced)
            for strategy in strategies:
                if strategy.function is not pick_at_random and not not_plain([strategy.function]):
                    own = strategy_unit(strategy, game, unit.key, replaced, may_draft=False)
                    assemblies[own.key] = assemblies.get(own.key) or assembly_for(own)
    optimise_side_by_side(list(assemblies.values()), cores)
