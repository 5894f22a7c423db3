"""What the compiler knows of a value before it runs."""

import ast
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import Any

import numpy as np

from simbalance.engine.model.layout import Layout, Struct
from simbalance.engine.model.records import Pile


class Unsupported(Exception):
    """The code does something that is not known to give CPython's result.

    If it is `forbidden`, it must not run interpreted either.
    """

    def __init__(self, cause: str, forbidden: bool = False) -> None:
        super().__init__(cause)
        self.cause, self.forbidden = cause, forbidden
        self.node: ast.AST | None = None


class Kind:
    """`llvm` is how it is held, and `words` what a user would call it."""

    @property
    def llvm(self) -> str:
        return "i8"

    @property
    def words(self) -> str:
        return "nothing"

    @property
    def parts(self) -> tuple["Kind", ...]:
        return ()


@dataclass(frozen=True)
class Mark(Kind):
    name: str

    @property
    def words(self) -> str:
        return self.name


NONE = Mark("None")
NEVER = Mark("nothing")  # the item of a list that stays empty; the result of what always raises
UNSET = Mark("a variable without a value")
UNKNOWN = Mark("the result of a line that did not compile")


@dataclass(frozen=True)
class Broken(Kind):
    """A variable that cannot be read, which matters only if somebody reads it."""

    cause: str


@dataclass(frozen=True)
class Stale(Kind):
    """A variable that these loops were assumed not to carry from one turn to the next."""

    loops: frozenset[tuple[object, str]]  # each with the variable's name


class Form(Enum):
    TRUTH = auto()
    WHOLE = auto()
    REAL = auto()
    MIXED = auto()  # a double, and whether it stands for a whole number


@dataclass(frozen=True)
class Stored:
    """As a class of number: a field's value, which is of `cls` if it can be, or else an int."""

    cls: type


def is_real(cls: object) -> bool:
    return cls in (float, np.float64, np.float32)


def is_numpy(cls: object) -> bool:
    return isinstance(cls, type) and issubclass(cls, np.generic)


@dataclass(frozen=True)
class Number(Kind):
    """`classes` are those that it may have in CPython, which decide how it behaves."""

    classes: frozenset[Any]

    @cached_property
    def form(self) -> Form:
        if self.classes <= {bool, np.bool_}:
            return Form.TRUTH
        reals = [is_real(cls) for cls in self.classes]
        return Form.REAL if all(reals) else Form.MIXED if any(reals) else Form.WHOLE

    @cached_property
    def is_whole(self) -> bool:
        return self.form in (Form.TRUTH, Form.WHOLE)

    @cached_property
    def from_numpy(self) -> bool:
        return any(map(is_numpy, self.classes))

    @property
    def llvm(self) -> str:
        return _FORMS[self.form][0]

    @property
    def words(self) -> str:
        return _FORMS[self.form][1]


_FORMS = {
    Form.TRUTH: ("i1", "True or False"),
    Form.WHOLE: ("i64", "a whole number"),
    Form.REAL: ("double", "a number with a fraction"),
    Form.MIXED: ("{double, i1}", "a number"),
}


def number(*classes: Any) -> Number:
    return Number(frozenset(classes))


INT, FLOAT, BOOL = number(int), number(float), number(bool)


def identity(thing: object) -> object:
    return thing if type(thing) is str else id(thing)


@dataclass(frozen=True)
class OneOf(Kind):
    """An index among things known in advance: texts, functions, modules or global objects."""

    options: tuple[Any, ...] = field(compare=False)
    declared: bool = False  # whether it is a field or setting with a `Literal`
    identities: tuple[object, ...] = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "identities", tuple(map(identity, self.options)))

    @property
    def is_text(self) -> bool:
        return all(type(option) is str for option in self.options)

    @property
    def llvm(self) -> str:
        return "i64"

    @property
    def words(self) -> str:
        first = self.options[0]
        if self.is_text:
            return "a text"
        if type(first) is int:
            return "a whole number beyond 64 bits"
        if type(first) in (list, tuple, set, dict):
            return f"a global {type(first).__name__} with items of different kinds"
        return f"`{first.__name__}`" if hasattr(first, "__name__") else f"a {type(first).__name__}"


@dataclass(frozen=True)
class Text(Kind):
    """A text that is not known in advance, held as its `text_number`."""

    @property
    def llvm(self) -> str:
        return "i64"

    @property
    def words(self) -> str:
        return "a `str` setting or field"


TEXT = Text()


@dataclass(frozen=True)
class Maybe(Kind):
    """A flag, and a value if the flag is set. Otherwise it is `missing`: NONE or UNSET."""

    present: Kind
    missing: Mark = NONE

    @property
    def llvm(self) -> str:
        return f"{{i1, {self.present.llvm}}}"

    @property
    def words(self) -> str:
        return f"{self.present.words} or None" if self.missing is NONE else self.present.words

    @property
    def parts(self) -> tuple[Kind, ...]:
        return (self.present,)


@dataclass(frozen=True)
class RecordOf(Kind):
    """The address of a record or, if it is `frozen`, of settings."""

    layout: Struct
    frozen: bool = False

    @property
    def llvm(self) -> str:
        return "ptr"

    @property
    def words(self) -> str:
        return f"a {self.layout.cls.__name__}"


class Row(Kind):
    """Items by position. `python` is the class that it compares as, if that is certain."""

    item: Kind
    python: type | None

    @property
    def parts(self) -> tuple[Kind, ...]:
        return (self.item,)

    @property
    def llvm(self) -> str:
        return "{ptr, i64}"


@dataclass(frozen=True)
class View(Row):
    """An array or a pile, or a list among the settings: an address, and a length or capacity.

    `homes` names the fields that it may be. The slices of a `window` are not copies.
    If it `was_list`, it is the name of a list that has been given to a field.
    """

    cls: type
    layout: Layout  # of an item
    item: Kind
    frozen: bool = False
    homes: frozenset[str] = frozenset()
    python: type | None = list
    window: bool = False
    was_list: bool = False

    @property
    def is_pile(self) -> bool:
        return issubclass(self.cls, Pile)

    @property
    def words(self) -> str:
        if self.frozen:
            return "the tuple of moves" if self.python is tuple else "a list of the settings"
        return "a pile" if self.is_pile else "an array"


@dataclass(frozen=True)
class Table(Row):
    """A global list or tuple. If it is `narrow`, its whole numbers are stored in 32 bits."""

    item: Kind
    python: type | None
    narrow: bool = False

    @property
    def words(self) -> str:
        return f"a global {self.python.__name__ if self.python else 'list'}"


@dataclass(frozen=True)
class Range(Row):
    """Its start, length and step."""

    item: Kind = INT
    python: type | None = range

    @property
    def llvm(self) -> str:
        return "{i64, i64, i64}"

    @property
    def words(self) -> str:
        return "a range"


class Contents:
    """The kind of item in some lists, which widens as more is seen to go into them.

    Lists that may be the same list share their contents. `changed` has the code written again.
    """

    def __init__(self, changed: Callable[[], None]) -> None:
        self.own_item: Kind = NEVER
        self.shared: Contents | None = None
        self.changed = changed

    @property
    def root(self) -> "Contents":
        return self.shared.root if self.shared else self

    @property
    def item(self) -> Kind:
        return self.root.own_item


@dataclass(frozen=True)
class ListOf(Row):
    """The address of a list made during play: its length, its capacity and where its items are."""

    contents: Contents
    python: type | None = list

    @property
    def item(self) -> Kind:  # type: ignore[override]
        return self.contents.item

    @property
    def llvm(self) -> str:
        return "ptr"

    @property
    def words(self) -> str:
        return "a tuple" if self.python is tuple else "a list"


@dataclass(frozen=True)
class Grid(Kind):
    """A numpy array: an address, then the length and the stride of each axis.

    If it is `dense`, the last stride is 1. A `frozen` one is a global.
    """

    dtype: type
    axes: int
    dense: bool = True
    frozen: bool = False

    @property
    def llvm(self) -> str:
        return "{ptr" + ", i64, i64" * self.axes + "}"

    @property
    def words(self) -> str:
        return "a numpy array"


class Group(Kind):
    """Held as its parts, side by side."""

    @property
    def llvm(self) -> str:
        return "{" + ", ".join(part.llvm for part in self.parts) + "}"


@dataclass(frozen=True)
class TupleOf(Group):
    """`python` may be a named tuple, or `list` for a list that is written out and only read."""

    items: tuple[Kind, ...]
    python: type = tuple

    @property
    def parts(self) -> tuple[Kind, ...]:
        return self.items

    @property
    def words(self) -> str:
        return f"a {self.python.__name__} of {len(self.items)}"


@dataclass(frozen=True)
class SetOf(Group):
    """Its members in a row. A global one is in CPython's order, and no other is."""

    members: Row

    @property
    def parts(self) -> tuple[Kind, ...]:
        return (self.members,)

    @property
    def words(self) -> str:
        return "a set"


@dataclass(frozen=True)
class DictOf(Group):
    """A key is looked up by a search, which is quick for the few that a game's table has."""

    keys: Row
    values: Row

    @property
    def parts(self) -> tuple[Kind, ...]:
        return self.keys, self.values

    @property
    def words(self) -> str:
        return "a dict"


@dataclass(frozen=True)
class DictView(Group):
    """`name` is keys, values or items."""

    of: DictOf
    name: str

    @property
    def parts(self) -> tuple[Kind, ...]:
        return (self.of,)

    @property
    def words(self) -> str:
        return f"the {self.name} of a dict"


@dataclass(frozen=True)
class Method(Group):
    receiver: Kind
    name: str

    @property
    def parts(self) -> tuple[Kind, ...]:
        return (self.receiver,)

    @property
    def words(self) -> str:
        return f"the method `{self.name}`"


@dataclass(frozen=True)
class Local(Kind):
    """A lambda or an inner function, within the function that made it."""

    node: ast.Lambda | ast.FunctionDef

    @property
    def words(self) -> str:
        return "a function"


@dataclass(frozen=True)
class Closure(Group):
    """A `Local` on its way down into a call, with the variables that it reads."""

    definition: Any
    captured: tuple[Kind, ...]

    @property
    def parts(self) -> tuple[Kind, ...]:
        return self.captured

    @property
    def words(self) -> str:
        return "a function"


def within(kind: Kind) -> Iterator[Kind]:
    yield kind
    for part in kind.parts:
        yield from within(part)


def holds_list(kind: Kind) -> bool:
    return any(isinstance(part, ListOf) for part in within(kind))


def holds_place(kind: Kind) -> bool:
    """Whether it refers to a record or an array, which may be a copy or scratch space."""
    return any(isinstance(part, RecordOf | View) and not part.frozen for part in within(kind))


def refers(kind: Kind) -> bool:
    """Whether it may refer to memory that was taken during play."""
    return any(
        isinstance(part, ListOf) or (isinstance(part, RecordOf | View | Grid) and not part.frozen)
        for part in within(kind)
    )
