"""Finding a table's row by its name or its number, as in `cards.Hut.cost`."""

import unicodedata
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from simbalance.engine.model.columns import row_labels, row_name, slug
from simbalance.errors import InputError, suggest


def _caseless(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


# From the strictest, so that "Strike+" and "Strike" stay apart.
_SPELLINGS: tuple[Callable[[str], str], ...] = (
    str.strip,
    _caseless,
    lambda name: slug(_caseless(name)),
)


def find_row(items: Sequence[Any], path: list[str], table: str) -> tuple[int, list[str]]:
    """The index of the item that the parts of a dotted key begin with, and the parts left over.

    A number is a position, from 1. A name may hold dots, and may stand in quotation marks.
    """
    head = path[0].strip()
    if head.isdecimal() and len(head) < 9 and 1 <= int(head) <= len(items):
        return int(head) - 1, path[1:]
    names = [row_name(item) if isinstance(item, Mapping) else "" for item in items]
    if not any(names):
        raise InputError(f'{table} has no item "{head}". Its items count from 1 to {len(items)}.')
    labels = row_labels(items)
    # The last part is a column, unless it is the only one.
    for length in range(max(len(path) - 1, 1), 0, -1):
        given = ".".join(path[:length]).strip()
        found = _matching(given, names) or _matching(given, labels)
        if len(found) == 1:
            return found[0], path[length:]
        if found:
            numbers = ", ".join(str(index + 1) for index in found[:12])
            example = ".".join([table, str(found[0] + 1), *path[length:]])
            raise InputError(
                f'{table} has {len(found)} rows called "{given}", with the numbers {numbers}. '
                f"Pick one by its number, as in {example}."
            )
    given = ".".join(path[:-1]).strip() or head
    raise InputError(
        f'{table} has no row "{given}". {suggest(given, filter(None, names))} '
        f"Its rows also count from 1 to {len(items)}."
    )


def _matching(given: str, names: list[str]) -> list[int]:
    for spell in _SPELLINGS:
        wanted = spell(given)
        found = [index for index, name in enumerate(names) if wanted and spell(name) == wanted]
        if found:
            return found
    return []
