"""The variables of a function as its code is written, and how they meet after branches and loops.

Kinds only widen. If a loop turns out to need a wider kind than it began with, that is noted in the
`Hints`, and the function is written again.
"""

import ast
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

from simbalance.engine.native.syntax.source import Definition, as_written
from simbalance.engine.native.values.code import Block, Code, Module, Unreachable, Value
from simbalance.engine.native.values.comparisons import truth
from simbalance.engine.native.values.conversions import convert, opened
from simbalance.engine.native.values.joining import join
from simbalance.engine.native.values.kinds import (
    NEVER,
    UNKNOWN,
    UNSET,
    Broken,
    Contents,
    Kind,
    ListOf,
    Maybe,
    Stale,
    Unsupported,
    View,
    holds_list,
    holds_place,
    refers,
    within,
)

# A field that is given a new list, or the lists that may have been given to one.
Home = str | Contents
_REPLACED = (
    "a pile that was replaced while this still refers to it; "
    "take a copy with [:], or fill the pile with .copy_from(items)"
)


class Unknown(Exception):
    """The value rests on a line that did not compile, or on a kind that is not yet settled."""


@dataclass
class Hints:
    """What earlier attempts at a function have found out."""

    carried: dict[object, dict[str, Kind]] = field(default_factory=dict)  # for each loop
    contents: dict[object, Contents] = field(default_factory=dict)
    copies_escape: bool = False  # whether copies and scratch space must outlive the stack's


@dataclass
class Path:
    """An open end of the code, with the variables as they are there."""

    block: Block
    names: dict[str, Value]


@dataclass
class Loop:
    finished: list[Path] = field(default_factory=list)
    breaks: list[Path] = field(default_factory=list)
    continues: list[Path] = field(default_factory=list)


def is_readable(kind: Kind) -> bool:
    return not (kind is UNSET or kind is UNKNOWN or isinstance(kind, Broken | Stale))


_UNSET = Value(UNSET)


class Scope(Code):
    def __init__(
        self, module: Module, definition: Definition, hints: Hints, checked: bool, guarded: bool
    ) -> None:
        super().__init__(module, definition.node, checked, guarded)
        self.definition, self.hints = definition, hints
        self.names: dict[str, Value] = {}
        self.local_names: set[str] = set()
        self.held: list[Value] = []  # results that an unfinished expression or loop will use
        self.loops: list[Loop] = []
        self.returns: list[Path] = []
        self.replaced: set[Home] = set()
        self.is_settled = True
        self.keeps_places = False  # whether a record or an array outlives the turn that names it
        self.problems: list[Unsupported] = []

    def evaluate(self, node: ast.expr, borrowed: bool = False) -> Value:
        """A `borrowed` value is read at once and then dropped, so a slice needs no copy."""
        raise NotImplementedError

    def call(self, function: Any, arguments: list[Value], keywords: dict[str, Value]) -> Value:
        raise NotImplementedError

    def assign(self, target: ast.expr, value: Value) -> None:
        raise NotImplementedError

    def temporary(self, role: str) -> str:
        """A name for a variable of the compiler's own."""
        return f"{role} {id(self.node)} {len(self.loops)}"

    # Variables.

    def peek(self, name: str) -> Value:
        """A variable as it is, even if it may be unset."""
        value = self.names.get(name, _UNSET)
        if self._wake(value.kind) or value.kind is UNKNOWN:
            raise Unknown
        if isinstance(value.kind, Broken):
            shown = "this" if " " in name else f"`{as_written(name)}`"
            cure = "" if value.kind.cause == _REPLACED else "; keep to one kind"
            raise Unsupported(f"{shown} is {value.kind.cause}{cure}")
        return value

    def read(self, name: str) -> Value:
        value = self.peek(name)
        if value.kind is UNSET:
            self.fail()
        if isinstance(value.kind, Maybe) and value.kind.missing is UNSET:
            is_set, value = opened(self, value)
            self.fail_if(self.negate(is_set))
        return value

    def take(self, name: str) -> Value:
        """Read a temporary variable for the last time."""
        value = self.read(name)
        del self.names[name]
        return value

    def _wake(self, kind: Kind) -> bool:
        """A stale variable is needed after all, so its loops must carry it."""
        if not isinstance(kind, Stale):
            return False
        for loop, name in kind.loops:
            self.hints.carried[loop].setdefault(name, NEVER)
        self.is_settled = False
        return True

    def note_replaced(self, homes: Iterable[Home]) -> None:
        """In CPython, what referred to these before is no longer what the field refers to."""
        homes = set(homes)
        if not homes:
            return
        self.replaced |= homes
        roots = {home.root for home in homes if isinstance(home, Contents)}

        def is_touched(value: Value) -> bool:
            return any(
                (isinstance(part, View) and not part.homes.isdisjoint(homes))
                or (isinstance(part, ListOf) and part.contents.root in roots)
                for part in within(value.kind)
            )

        for name, value in self.names.items():
            if is_touched(value):
                self.names[name] = Value(Broken(_REPLACED))
        if any(map(is_touched, self.held)):
            raise Unsupported(
                "this replaces a pile that a loop or an expression is still using; "
                "use a copy there, made with [:]"
            )

    # Branches.

    def here(self) -> Path:
        return Path(self.block, dict(self.names))

    def split(self, condition: Value) -> tuple[list[Path], list[Path]]:
        """The ways on if it is true, and if it is false."""
        condition = truth(self, condition)
        if condition.is_constant:
            return ([self.here()], []) if condition.constant else ([], [self.here()])
        then, otherwise = self.fork(condition.ir)
        return [Path(then, dict(self.names))], [Path(otherwise, dict(self.names))]

    def follow(self, paths: list[Path], work: Callable[[], object]) -> list[Path]:
        """Go on from where the paths meet. Returns the way out, if there is one."""
        try:
            self.meet(paths)
            work()
        except Unreachable:
            return []
        return [self.here()]

    def when(self, condition: Value, work: Callable[[], object]) -> None:
        then, otherwise = self.split(condition)
        self.meet(self.follow(then, work) + otherwise)

    def meet(self, paths: list[Path]) -> None:
        if not paths:
            raise Unreachable
        if len(paths) == 1:
            self.block, self.names = paths[0].block, dict(paths[0].names)
            return
        meeting, names = self.new_block(), {}
        differing: dict[str, tuple[Kind, list[str]]] = {}
        for name in dict.fromkeys(name for path in paths for name in path.names):
            values = [path.names.get(name, _UNSET) for path in paths]
            if all(value is values[0] for value in values):
                names[name] = values[0]
            elif is_readable(kind := reduce(join, (value.kind for value in values))):
                differing[name] = kind, []
            else:
                names[name] = Value(kind)
        for path in paths:
            self._arrive(path, meeting, differing)
        self.block, self.names = meeting, names
        for name, (kind, incoming) in differing.items():
            names[name] = Value(kind, self.op(f"phi {kind.llvm} {', '.join(incoming)}"))

    def _arrive(self, path: Path, block: Block, phis: dict[str, tuple[Kind, list[str]]]) -> None:
        self.block = path.block
        values = [convert(self, path.names.get(name, _UNSET), phis[name][0]) for name in phis]
        for value, (_, incoming) in zip(values, phis.values(), strict=True):
            incoming.append(f"[{value.ir}, %{self.block.label}]")
        self.jump(block)

    # Loops.

    def stop_unless(self, condition: Value) -> None:
        onward, finished = self.split(condition)
        self.loops[-1].finished += finished
        self.meet(onward)

    def loop(self, assigned: Iterable[str], turn: Callable[[], object]) -> Loop:
        """Repeat the code that `turn` writes. The caller goes on from the loop's ways out."""
        key = (self.node, len(self.loops))
        hints = self.hints.carried.setdefault(key, {})
        carried = self._enter(key, sorted({*assigned, *hints}))
        header, loop = self.new_block(), Loop()
        self._arrive(self.here(), header, carried)
        before, allocated_before = self.block, self.allocates
        registers = {name: self.register() for name in carried}
        self.names |= {name: Value(carried[name][0], registers[name]) for name in carried}
        at_header, held = dict(self.names), list(self.held)
        self.allocates = False
        self.loops.append(loop)
        try:
            again = self.follow([Path(header, at_header)], turn) + loop.continues
        finally:
            self.loops.pop()
        kinds = [kind for kind, _ in carried.values()]
        self.keeps_places |= any(map(holds_place, kinds))
        lists = any(holds_list(value.kind) for value in (*at_header.values(), *held))
        mark = self.register()
        frees = self.allocates and not lists and not any(map(refers, kinds))
        if frees:
            before.lines.insert(-1, f"{mark} = call ptr @heap_mark(ptr %context)")
        self.allocates |= allocated_before
        for path in again:
            if frees:
                path.block.lines.append(f"call void @heap_release(ptr %context, ptr {mark})")
            if self._fits(path, at_header, carried, hints):
                self._arrive(path, header, carried)
        header.lines[:0] = [
            f"{registers[name]} = phi {kind.llvm} {', '.join(incoming)}"
            for name, (kind, incoming) in carried.items()
        ]
        return loop

    def _enter(self, key: object, names: list[str]) -> dict[str, tuple[Kind, list[str]]]:
        """The variables that go from one turn to the next. Others are stale until they are set."""
        hints, carried = self.hints.carried[key], {}
        for name in names:
            kind = self.names.get(name, _UNSET).kind
            if name not in hints and (not is_readable(kind) or refers(kind)):
                earlier = kind.loops if isinstance(kind, Stale) else frozenset()
                self.names[name] = Value(Stale(earlier | {(key, name)}))
                continue
            self._wake(kind)
            kind = join(kind, hints.get(name, NEVER))
            if is_readable(kind):
                carried[name] = (kind, list[str]())
            else:
                self.names[name] = Value(kind)
        return carried

    def _fits(
        self,
        path: Path,
        at_header: dict[str, Value],
        carried: Iterable[str],
        hints: dict[str, Kind],
    ) -> bool:
        """Whether the variables at the end of a turn are of the kinds that the turn began with."""
        fits = True
        for name in dict.fromkeys([*at_header, *path.names]):
            first, last = at_header.get(name, _UNSET), path.names.get(name, _UNSET)
            if first is last or first.kind is UNKNOWN or isinstance(first.kind, Broken | Stale):
                continue
            if last.kind is UNKNOWN or self._wake(last.kind):
                fits = False
                continue
            wider = join(first.kind, last.kind)
            if wider != first.kind or (name not in carried and wider is not UNSET):
                hints[name] = wider
                fits = self.is_settled = False
        return fits

    # Problems.

    @contextmanager
    def despite_problems(self, assigned: Callable[[], Iterable[str]]) -> Iterator[None]:
        """Note a problem and go on, so that all are reported at once."""
        names, held = dict(self.names), len(self.held)
        try:
            yield
        except (Unsupported, Unknown) as problem:
            if isinstance(problem, Unsupported):
                problem.node = problem.node or self.node
                self.problems.append(problem)
            self.block = self.new_block()
            self.names = names | dict.fromkeys(assigned(), Value(UNKNOWN))
            del self.held[held:]
