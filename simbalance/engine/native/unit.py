"""What is compiled in one go, and what comes of it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from simbalance.engine.model.layout import Layout, Scalar

F = TypeVar("F", bound=Callable[..., Any])


@dataclass(frozen=True)
class Entry:
    """A function that other code can call. A `span` among the arguments is read-only."""

    symbol: str
    function: Callable[..., Any]
    arguments: tuple[Layout, ...]
    result: Scalar | None


@dataclass(frozen=True)
class Unit:
    """Entries to compile. `provided` are functions that another unit has compiled already."""

    key: str
    entries: tuple[Entry, ...]
    checked: bool
    provided: Mapping[Callable[..., Any], Entry] = field(default_factory=dict)


@dataclass(frozen=True)
class ObjectCode:
    data: bytes
    needs_numba: bool  # whether it calls numba's run-time library, to allocate for example
    portable: bool = True  # false if it holds addresses, which are good in this process alone


class NotCompilable(Exception):
    """The code must run interpreted, because of the line given."""

    def __init__(self, file: str, line: int, cause: str) -> None:
        super().__init__(file, line, cause)
        self.file, self.line, self.cause = file, line, cause


def inlined(always: bool) -> Callable[[F], F]:
    """Overrule the optimiser: compile a function into its callers always, or never."""

    def mark(function: F) -> F:
        vars(function)["inlined"] = always
        return function

    return mark
