"""Comparing states, and playing on copies of them."""

from collections.abc import Iterable

from simbalance.engine.model import lookahead
from simbalance.engine.model.records import clone, raw
from simbalance.engine.model.state import STREAM, GameState

_PUBLIC = {"seat", "active", "round", "turn"}


def differences(first: GameState, second: GameState, luck: bool = True) -> list[str]:
    """The fields in which two states differ; without `luck`, streams are left out."""
    first_bytes, second_bytes = raw(first), raw(second)
    names = []
    for name, field in first._layout.fields.items():
        part = slice(field.offset, field.offset + field.layout.size)
        counts = name[0] != "_" or name in ("_winners", "_eliminated")
        if (
            counts
            and (luck or field.layout is not STREAM)
            and first_bytes[part] != second_bytes[part]
        ):
            names.append(name.lstrip("_"))
    return names


def unlike(first: GameState, second: GameState) -> set[str]:
    """The fields that a game could hide and that differ, leaving out the ends of shrunken piles."""
    return {
        name
        for name in set(differences(first, second, luck=False)) - _PUBLIC
        if repr(getattr(first, name, "")) != repr(getattr(second, name, ""))
    }


def after(state: GameState, move: int) -> GameState:
    future = clone(state)
    lookahead.play(future, move)
    return future


def listed(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in sorted(names))
