"""What `state.hand = cards` means to interpreted code.

In CPython the two would then be one list, but a field holds its items itself. So they are kept
alike until the game's function returns. By then the field must be the list's only owner.
"""

import gc
import sys
import threading
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from types import FrameType
from typing import Any

from simbalance.engine.model.callers import asks_identity_of


class SharedList(Exception):
    """A field is still one list with something else. `place` is the line that made it so."""

    def __init__(self, message: str, place: tuple[str, int, str]) -> None:
        super().__init__(message)
        self.place = place


@dataclass(eq=False)
class Link:
    """`field` is an `Array`, and `source` the list or the `Array` that it was given."""

    field: Any
    source: Any
    place: tuple[str, int, str]
    agreed: list[Any]

    def pull(self) -> None:
        """Take over what was done to the source."""
        source = self.source
        if isinstance(source, list):
            items = list(source)
        else:  # a loop over it would pull its own source again for each item
            items = [source._item(index) for index in range(len(source))]
        if items != self.agreed:
            self.field._link = None
            self.field._overwrite(items)
            self.field._link, self.agreed = self, items

    def push(self) -> None:
        """Hand on what was done to the field."""
        self.field._link = None
        self.agreed = list(self.field)
        self.field._link = self
        if onward := getattr(self.source, "_link", None):  # once, and not for each item
            self.source._link = None
            self.source[:] = self.agreed
            onward.push()
        else:
            self.source[:] = self.agreed

    @property
    def origin(self) -> Any:
        link = getattr(self.source, "_link", None)
        return link.origin if link else self.source


class _Step(threading.local):
    def __init__(self) -> None:
        self.links: list[Link] = []
        self.depth = 0


_STEP = _Step()


def link(field: Any, source: Any, frame: FrameType) -> None:
    """Outside a step, as when a test sets up a position, the items are just copied."""
    if _STEP.depth:
        place = (frame.f_code.co_filename, frame.f_lineno, frame.f_code.co_name)
        if asks_identity_of(source, frame):
            raise SharedList(
                "a field holds a copy of the list that it is given, so `is` on that list would "
                "not give Python's answer. Use ==, or put [:] after the list",
                place,
            )
        field._link = Link(field, source, place, list(source))
        _STEP.links.append(field._link)


def catch_up() -> None:
    """Before the state's memory is read as a whole."""
    for open_link in _STEP.links:
        try:
            open_link.pull()
        except (ArithmeticError, IndexError, TypeError, ValueError) as error:
            # The function that changed the list may have returned, so no traceback leads there.
            message = f"the list that this line gives to a field no longer fits it: {error}"
            raise SharedList(message, open_link.place) from error


def as_a_step(function: Callable[..., Any], *arguments: object) -> Any:
    """Call one of the functions of a game or a strategy."""
    step = _STEP
    earlier = len(step.links)
    step.depth += 1
    try:
        result = function(*arguments)
        if len(step.links) > earlier:
            catch_up()
            _require_sole_owners(step.links[earlier:])
        return result
    finally:
        step.depth -= 1
        while len(step.links) > earlier:
            step.links.pop().field._link = None


def _require_sole_owners(links: list[Link]) -> None:
    owners: dict[tuple[int, int], object] = {}
    for made in links:
        for array in _chain(made):
            key = (id(made.origin), array._memory.address)
            if array._name and owners.setdefault(key, array) is not array:
                raise SharedList(
                    f"{made.field._name or array._name} is left as one list with another field, "
                    "which a state cannot hold. Put [:] after the source to copy it",
                    made.place,
                )
    holders = Counter(id(made.source) for made in _STEP.links)
    for made in links:
        if isinstance(made.source, list) and _is_held_elsewhere(made, holders[id(made.source)]):
            raise SharedList(
                "this list outlives the move, as a global or a setting does, and would change "
                "with the field. Put list() round it to copy it",
                made.place,
            )


def _chain(made: Link) -> list[Any]:
    """The arrays that are one list with the link's field."""
    if isinstance(made.source, list):
        return [made.field]
    onward = made.source._link
    return [made.field, *(_chain(onward) if onward else [made.source])]


def _is_held_elsewhere(made: Link, links: int) -> bool:
    alone = Link(None, [], made.place, [])

    def others() -> int:
        return sys.getrefcount(made.source) - sys.getrefcount(alone.source) - (links - 1)

    if others() > 0:
        gc.collect()  # an inner function may hold it in a cycle
    return others() > 0
