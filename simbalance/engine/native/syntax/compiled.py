"""A function as it was compiled for one set of kinds, and what its callers need to know."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from simbalance.engine.native.syntax.scope import Home
from simbalance.engine.native.syntax.source import Definition
from simbalance.engine.native.unit import Problem
from simbalance.engine.native.values.kinds import UNKNOWN, Kind, Unsupported


@dataclass(eq=False)
class Compiled:
    """The `symbol` holds a digest of the `text`, so it means the same in every unit."""

    symbol: str = ""
    text: str = ""
    key: str = ""  # by which a later build may find it
    result: Kind = UNKNOWN
    takes_memory: bool = False
    allocates: bool = False  # whether it leaves memory for a caller to free
    gives_up: bool = False
    replaced: frozenset[Home] = frozenset()
    texts: frozenset[str] = frozenset()  # those that it may store by their `text_number`
    callees: list["Compiled"] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    # For the engine's own functions: what is wrong with the arguments, and whom they last called.
    complaint: Unsupported | None = None
    last_of_user: Definition | None = None

    def reachable(self, seen: set["Compiled"]) -> Iterator["Compiled"]:
        if self not in seen:
            seen.add(self)
            yield self
            for callee in self.callees:
                yield from callee.reachable(seen)
