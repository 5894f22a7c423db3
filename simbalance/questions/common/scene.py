"""A position in words, made from the state's declarations, for a game that has no `show`."""

from collections.abc import Mapping
from enum import Enum
from functools import partial
from typing import Any, NamedTuple

from simbalance.engine.model.columns import position_labels
from simbalance.engine.model.fields import Rows
from simbalance.engine.model.game import Game
from simbalance.engine.model.layout import Layout, Scalar, Sequence, Struct
from simbalance.engine.model.piles import SeenBy
from simbalance.engine.model.state import GameState

_MOST_CHANGES = 4
_LONGEST_CHANGE = 30


class Subject(NamedTuple):
    """A field of the state: one seat's, counting from 1, or the whole table's if `seat` is 0."""

    seat: int
    name: str


Scene = Mapping[Subject, str]


def scene_of(game: Game[Any], state: GameState) -> Scene:
    """Each of the game's own fields in words."""
    left_out = {"rules", *GameState.__annotations__, *game.streams}
    rules, scene = getattr(state, "rules", None), {}
    cards = game.options_for(rules) if rules and isinstance(game.options, Rows) else ()
    for name, field in game.layout.fields.items():
        if name in left_out:
            continue
        value, layout = getattr(state, name), field.layout
        # A pile that says who sees it holds cards, which are rows of the table of options.
        holds_cards = any(isinstance(note, SeenBy) for note in field.notes)
        tell = partial(_cards, cards) if cards and holds_cards else _in_words
        if isinstance(layout, Sequence) and layout.length == "seats":
            for seat, own in enumerate(value, start=1):
                scene[Subject(seat, _spaced(name))] = tell(own, layout.item, rules)
        else:
            scene[Subject(0, _spaced(name))] = tell(value, layout, rules)
    return scene


def scene_text(scene: Scene) -> str:
    """A line for each thing on the table, and one for each seat."""
    lines = [
        f"{name[:1].upper()}{name[1:]}: {text}" for (seat, name), text in scene.items() if not seat
    ]
    for seat in sorted({subject.seat for subject in scene} - {0}):
        own = (f"{subject.name} {text}" for subject, text in scene.items() if subject.seat == seat)
        lines.append(f"Seat {seat}: {'; '.join(own)}")
    return "\n".join(lines)


def changes(before: Scene, after: Scene) -> str:
    """What a move did, such as "coins of seat 1 from 3 to 5": for one that has no name."""
    told = []
    # What happens to the players says more of a move than what happens on the table.
    for subject, new in sorted(after.items(), key=lambda item: not item[0].seat):
        old = before[subject]
        name = f"{subject.name} of seat {subject.seat}" if subject.seat else subject.name
        if old != new:
            is_short = len(old) + len(new) <= _LONGEST_CHANGE
            told.append(f"{name} from {old} to {new}" if is_short else f"{name} changes")
    if len(told) > _MOST_CHANGES:
        told[_MOST_CHANGES:] = [f"and {len(told) - _MOST_CHANGES} more"]
    return ", ".join(told)


def _spaced(name: str) -> str:
    return name.strip("_").replace("_", " ")


def _in_words(value: Any, layout: Layout, rules: object) -> str:
    if isinstance(layout, Sequence):
        return _items(value, layout, rules)
    if isinstance(layout, Struct):
        return _record(value, layout, rules)
    if isinstance(value, Enum):
        return _spaced(value.name.lower())
    if isinstance(layout, Scalar) and layout.kind == "bool":
        return "yes" if value else "no"
    return f"{value:.4g}" if isinstance(value, float) else str(value)


def _cards(names: tuple[str, ...], pile: Any, layout: Layout, rules: object) -> str:
    if not all(isinstance(card, int) and 0 <= card < len(names) for card in pile):
        return _in_words(pile, layout, rules)
    return ", ".join(names[card] for card in pile) or "none"


def _record(record: Any, layout: Struct, rules: object) -> str:
    if {"size", "unseen", "discards"} <= layout.fields.keys():  # a deck
        return f"{record.size} to draw, {sum(record.discards)} discarded"
    parts = (
        f"{_spaced(name)} {_in_words(getattr(record, name), field.layout, rules)}"
        for name, field in layout.fields.items()
        if not name.startswith("_")
    )
    return f"({', '.join(parts)})"


def _items(items: Any, layout: Sequence, rules: object) -> str:
    texts = [_in_words(item, layout.item, rules) for item in items]
    if layout.length == "fixed" and (layout.labels or layout.table):
        # Things that are counted by kind: those of which there are none go unsaid.
        named = zip(map(_spaced, position_labels(layout, rules)), texts, strict=False)
        texts = [f"{name} {text}" for name, text in named if text not in ("0", "no", "none")]
        return ", ".join(texts) or "none"
    return (" " if isinstance(layout.item, Scalar) else " / ").join(texts) or "none"
