"""What is compiled in one go, and what comes of it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from simbalance.engine.model.layout import Layout, Scalar
from simbalance.errors import InputError, RunError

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
    """Entries to compile. `provided` are functions that another unit has compiled already.

    A `draft` is hardly optimised: it gives the same results, sooner in a short run.
    Under its `name`, if it has one, its functions are kept for the build after an edit.
    """

    key: str
    entries: tuple[Entry, ...]
    checked: bool
    provided: Mapping[Callable[..., Any], Entry] = field(default_factory=dict)
    replaced: frozenset[str] = frozenset()  # by those, as `ObjectCode` lists them
    draft: bool = False
    name: str = ""


@dataclass(frozen=True)
class Assembly:
    """A unit as LLVM is given it. `texts` and `replaced` are as in `ObjectCode`."""

    text: str
    texts: list[str]
    replaced: list[str]
    keepsake: bytes
    """What the next build of a unit of that name can start from."""


@dataclass(frozen=True)
class ObjectCode:
    data: bytes
    texts: list[str]  # those that it may store in a field
    replaced: list[str]  # the piles and arrays that it may give new contents by `=`


@dataclass(frozen=True, order=True)
class Problem:
    """Why a line does not compile, and the cure. What is `forbidden` may not be interpreted."""

    file: str
    line: int
    cause: str
    forbidden: bool = False


class NotCompilable(Exception):
    """The code must run interpreted, because of the line given and any `others`."""

    def __init__(self, file: str, line: int, cause: str, others: Iterable[Problem] = ()) -> None:
        self.problems = [Problem(file, line, cause), *others]
        super().__init__(file, line, cause, self.problems[1:])
        self.file, self.line, self.cause = file, line, cause

    @classmethod
    def of(cls, problems: Iterable[Problem]) -> Exception:
        """An `InputError` if any of them is forbidden."""
        first, *others = ordered = sorted(set(problems))
        if forbidden := [problem for problem in ordered if problem.forbidden]:
            return InputError("\n".join(f"{p.file}, line {p.line}: {p.cause}." for p in forbidden))
        return cls(first.file, first.line, first.cause, others)

    def __str__(self) -> str:
        return "\n".join(f"{p.file}, line {p.line}: {p.cause}" for p in self.problems)


class CompilerError(RunError):
    """Something went wrong inside the compiler, which is no fault of the user's code."""

    @classmethod
    def of(cls, error: Exception) -> "CompilerError":
        return cls(
            f"simbalance's compiler failed ({type(error).__name__}: {error}). That is a fault of "
            "simbalance, not of your code: please report it, with the game or strategy and what "
            "SIMBALANCE_TRACEBACK=1 shows."
        )


def inlined(always: bool) -> Callable[[F], F]:
    """Overrule the optimiser: compile a function into its callers always, or never."""

    def mark(function: F) -> F:
        vars(function)["inlined"] = always
        return function

    return mark
