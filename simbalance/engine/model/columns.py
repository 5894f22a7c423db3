"""The columns of a game's rows: those that every game has, and its own counters."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from simbalance.engine.model.fields import Counter
from simbalance.engine.model.layout import BOOL, INT, WORD, Layout, Sequence, Struct
from simbalance.engine.model.settings import Settings
from simbalance.errors import InputError

OUTCOMES = ("sole", "shared", "none", "unfinished")
CONVERSION_PERCENTS = (10, 25, 50, 75, 90)

GAME_COLUMNS = {
    "outcome": "sole, shared, none (nobody won) or unfinished (stopped at the cap)",
    "rounds": "Rounds played, the last partial one included",
    "turns": "Turns played, by all seats together",
    "decisions": "Choices made, even with a single legal move",
    "margin": "The gap in score between the two seats or teams that stand best",
    "tiebreak": "1 if a tie for the best standing was broken",
    "choices": "Decisions with two or more legal moves",
    "options": "Legal moves, summed over those choices",
    "lead_changes": "How often the sole leader at the end of a round was a new one",
    "winner_behind": "The share of rounds after which the sole winner trailed",
    "max_deficit": "The most that the sole winner trailed by after a round",
    "lock_in": "How far through the game the sole winner took the lead for good",
    **{
        f"leader_won_{percent}": f"The win share of the sole leader {percent}% of the way through"
        for percent in CONVERSION_PERCENTS
    },
    "last_won_50": "The win share of whoever was alone in last place halfway through",
}
SEAT_COLUMNS = {
    "seat": "The seat, from 1",
    "strategy": "The strategy that played it",
    "win_share": "1 for a sole winner, 1/k for each of k joint winners, or else 0",
    "rank": "1 for the winners; the others follow by standing",
    "score": "The final score",
}
_TAKEN = {*GAME_COLUMNS, *SEAT_COLUMNS, "variant", "players", "lineup", "game_id", "block"}
_TAKEN |= {"role", "minutes", "win", "seat_spread"}


@dataclass(frozen=True)
class CounterColumn:
    """A counter's column. Its value lies at `word + seat * stride` among the state's words."""

    name: str
    description: str
    per_seat: bool
    word: int
    stride: int
    yes_or_no: bool


def counters_of(state: Struct, settings: Settings | None) -> list[CounterColumn]:
    """The game's own columns, points first. Without `settings`, tables count as having no rows."""
    columns = []
    for name, field in sorted(state.fields.items(), key=lambda item: item[0] != "points"):
        for note in field.notes:
            if isinstance(note, Counter):
                layout, stride = field.layout, 0
                if isinstance(layout, Sequence) and layout.length == "seats":
                    stride, layout = layout.item.size // WORD, layout.item
                for labels, offset, kind in _cells(layout, name, settings):
                    described = f"{note.description}: {', '.join(labels)}" if labels else None
                    columns.append(
                        CounterColumn(
                            "_".join((name, *map(slug, labels))),
                            described or note.description,
                            stride > 0,
                            (field.offset + offset) // WORD,
                            stride,
                            kind == BOOL,
                        )
                    )
    seen = set(_TAKEN)
    for column in columns:
        if column.name in seen or column.name.startswith("setting_"):
            raise InputError(
                f'A counter makes the column "{column.name}", but that name is taken. '
                "Rename the field, or the row of the table that it counts."
            )
        seen.add(column.name)
    return columns


def position_labels(layout: Sequence, settings: object) -> list[str]:
    """What each position of an array stands for: an enum's member, a table's row, or a number."""
    if not layout.table:
        return list(layout.labels) or [str(index + 1) for index in range(layout.capacity)]
    rows = getattr(settings, layout.table, ())
    if len(rows) > layout.capacity:
        raise InputError(
            f'"{layout.table}" has {len(rows)} rows, but the game has room for {layout.capacity}. '
            "Raise that setting's max_length."
        )
    return row_labels(rows)


def row_labels(rows: Iterable[object]) -> list[str]:
    """A label for each row of a table, no two of which make the same column.

    It is the row's first text, or else its number. A second "Hut" becomes "Hut (2)". Where the
    first text repeats, as a card's type would, a column `name` takes its place.
    """
    rows = list(rows)
    labels = [_first_text(row) or str(number) for number, row in enumerate(rows, 1)]
    if len(set(map(slug, labels))) < len(labels):
        labels = [row_name(row) or str(number) for number, row in enumerate(rows, 1)]
    taken = set(map(slug, labels))
    seen: dict[str, int] = {}
    distinct = []
    for label in labels:
        key = slug(label)
        seen[key] = seen.get(key, 0) + 1
        if seen[key] > 1:
            while slug(f"{label} ({seen[key]})") in taken:
                seen[key] += 1
            label = f"{label} ({seen[key]})"
            taken.add(slug(label))
        distinct.append(label)
    return distinct


def row_name(row: object) -> str:
    """What a row is called: its column `name`, or else its first text. It may repeat."""
    name = _values(row).get("name")
    return name if isinstance(name, str) else _first_text(row)


def _first_text(row: object) -> str:
    return next((value for value in _values(row).values() if isinstance(value, str)), "")


def _values(row: object) -> Mapping[str, object]:
    if isinstance(row, Mapping):
        return row
    return vars(row) if hasattr(row, "__dict__") else {"": row}


def _cells(
    layout: Layout, name: str, settings: Settings | None
) -> Iterator[tuple[tuple[str, ...], int, Layout]]:
    if layout in (INT, BOOL):
        yield (), 0, layout
    elif isinstance(layout, Sequence) and layout.length == "fixed":
        for index, label in enumerate(position_labels(layout, settings)):
            for labels, offset, kind in _cells(layout.item, name, settings):
                yield (label, *labels), index * layout.item.size + offset, kind
    else:
        raise InputError(f'The counter "{name}" must be an int, a bool, or an array of them.')


def slug(label: str) -> str:
    """`label` as a part of a column's name."""
    return re.sub(r"[\W_]+", "_", label.casefold()).strip("_")
