"""Compiling each function once for each set of kinds that it is called with."""

import ast
import inspect
import re
from collections import defaultdict
from contextlib import suppress
from functools import cache, partial
from types import FunctionType
from typing import Any

from simbalance.engine.libraries import is_engine_file, is_shipped_file
from simbalance.engine.native import places
from simbalance.engine.native.library import attributes, builtin, maths, primitives, vectors  # noqa: F401
from simbalance.engine.native.syntax import assignments, calls, expressions, statements
from simbalance.engine.native.syntax.compiled import Compiled
from simbalance.engine.native.syntax.reuse import Earlier
from simbalance.engine.native.syntax.scope import Hints, Scope, Unknown
from simbalance.engine.native.syntax.source import (
    Definition,
    assigned_names,
    definition_of,
    first_yield,
)
from simbalance.engine.native.syntax.statements import RESULT
from simbalance.engine.native.unit import Entry, Problem, Unit
from simbalance.engine.native.values import heap
from simbalance.engine.native.values.code import NOTHING, Module, Unreachable, Value, short_digest
from simbalance.engine.native.values.kinds import (
    NEVER,
    NONE,
    UNKNOWN,
    Broken,
    Closure,
    Contents,
    Kind,
    ListOf,
    Local,
    Unsupported,
    holds_list,
    holds_place,
    refers,
    within,
)

Key = tuple[Definition, tuple[Kind, ...], bool]  # the last is whether it is checked
_MOST_ATTEMPTS = 60
_DEEPEST_CALL = 60
_MOST_ON_STACK = 1 << 17  # bytes, for one copy or scratch array


class Build:
    """The functions of one unit."""

    def __init__(self, unit: Unit, earlier: Earlier) -> None:
        self.unit, self.module, self._earlier = unit, Module(earlier.shared), earlier
        self.definition_of = cache(definition_of)
        self.signature_of = cache(partial(inspect.signature, follow_wrapped=False))
        self._done: dict[Key, Compiled] = {}
        self._hints: defaultdict[Key, Hints] = defaultdict(Hints)
        self._open: dict[Key, Function] = {}

    def compiled(self, definition: Definition, kinds: tuple[Kind, ...], checked: bool) -> Compiled:
        """A user's function is always checked, and so is all that it calls."""
        checked = checked or not is_shipped_file(definition.owner.__code__.co_filename)
        key = (definition, kinds, checked)
        if key in self._open or len(self._open) > _DEEPEST_CALL:
            raise Unsupported(f"{definition.name} calls itself, which does not compile; use a loop")
        if key not in self._done:
            try:
                compiled = self._found_or_written(key)
            finally:
                self._open.pop(key, None)
            self._done[key] = compiled
        return self._done[key]

    def _found_or_written(self, key: Key) -> Compiled:
        definition, kinds, checked = key
        is_inner = definition != self.definition_of(definition.owner)
        lasting = "" if is_inner else self._earlier.key_of(definition.owner, kinds, checked)
        if found := self._earlier.find(lasting):
            return found
        compiled = self._settled(key)
        # One that only hands on a user's result must be written again, to know whom to blame.
        if compiled.result is NONE or not is_engine_file(definition.owner.__code__.co_filename):
            compiled.key = lasting
        return compiled

    def _settled(self, key: Key) -> Compiled:
        for _ in range(_MOST_ATTEMPTS):
            function = self._open[key] = Function(self, key[0], self._hints[key], key[2])
            compiled = function.write(key[1])
            if function.is_settled:
                return compiled
        raise Unsupported(f"a variable of {key[0].name} keeps changing its kind; keep to one")

    def lists_changed(self) -> None:
        """Some lists hold more than was thought, so all that may see them is written again."""
        for function in self._open.values():
            function.is_settled = False
        self._done = {
            key: compiled
            for key, compiled in self._done.items()
            if not any(map(holds_list, (*key[1], compiled.result)))
        }


class Function(Scope):
    """One attempt at writing a function."""

    def __init__(self, build: Build, definition: Definition, hints: Hints, checked: bool) -> None:
        file = definition.owner.__code__.co_filename
        guarded = checked and not places.has_trusted_sums(file)
        super().__init__(build.module, definition, hints, checked, guarded)
        self.build, self.is_users = build, not is_engine_file(file)
        self.outcome = Compiled()
        self.makes_copies = False
        self.listed: set[Contents] = set()

    def write(self, kinds: tuple[Kind, ...]) -> Compiled:
        definition = self.definition
        names = [*definition.parameters, *definition.captured]
        self.names = {name: Value(kinds[n], f"%a{n}") for n, name in enumerate(names)}
        self.local_names = {*names, *assigned_names(definition.body)}
        with suppress(Unreachable):
            self._refuse_generator()
            statements.run(self, definition.body)
            self.names = {RESULT: NOTHING}
            self.returns.append(self.here())
        self.outcome.takes_memory = self.allocates
        result = self._finish(kinds)
        self.keeps_places |= holds_place(result) or any(holds_place(c.item) for c in self.listed)
        if self.makes_copies and self.keeps_places and not self.hints.copies_escape:
            self.hints.copies_escape, self.is_settled = True, False
        outcome = self.outcome
        outcome.result, outcome.replaced = result, frozenset(self.replaced)
        outcome.texts = frozenset(self.texts)
        outcome.allocates, outcome.gives_up = self.allocates, self.gives_up
        if self.is_settled:
            self.lay_blame()
            outcome.symbol, outcome.text = self._symbol_and_text(kinds)
        return outcome

    def _refuse_generator(self) -> None:
        """Calling a generator does not run it, even if its `yield` is never reached."""
        if node := first_yield(self.definition.node):
            with self.despite_problems(lambda: ()):
                self.evaluate(node)
            self.names = {RESULT: Value(UNKNOWN)}
            self.returns.append(self.here())
            raise Unreachable

    def _finish(self, kinds: tuple[Kind, ...]) -> Kind:
        if not self.returns:
            return NEVER
        self.meet(self.returns)
        result = self.names[RESULT]
        if isinstance(result.kind, Broken):
            name = self.definition.name
            self.problems.append(Unsupported(f"{name} returns {result.kind.cause}; keep to one"))
            return UNKNOWN
        if any(isinstance(part, Local | Closure) for part in within(result.kind)):
            self.problems.append(Unsupported("a function made here cannot be returned"))
            return UNKNOWN
        self.store(result.typed, "%result")
        if self.allocates and not refers(result.kind) and not any(map(holds_list, kinds)):
            self.entry.lines.append("%mark = call ptr @heap_mark(ptr %context)")
            self.do("call void @heap_release(ptr %context, ptr %mark)")
            self.allocates = False
        self.do("ret i32 0")
        return result.kind

    def lay_blame(self) -> None:
        """The engine's own trouble lies with the function whose result it got, or its caller."""
        outcome = self.outcome
        for problem in self.problems:
            if self.is_users:
                line = getattr(problem.node, "lineno", self.definition.node.lineno)
                outcome.problems.append(_problem(self.definition, line, problem))
            elif culprit := outcome.last_of_user:
                wrong = Unsupported(f"the result of {culprit.name} cannot be used: {problem.cause}")
                outcome.problems.append(_problem(culprit, culprit.node.lineno, wrong))
            else:
                outcome.complaint = outcome.complaint or problem

    def _symbol_and_text(self, kinds: tuple[Kind, ...]) -> tuple[str, str]:
        owner = self.definition.owner
        always = getattr(owner, "inlined", None) if owner.__name__ == self.definition.name else None
        attribute = {None: "", True: "alwaysinline", False: "noinline"}[always]
        parameters = "".join(f", {kind.llvm} %a{n}" for n, kind in enumerate(kinds))
        head = f"(ptr noalias %result, ptr noalias %context{parameters}) nounwind {attribute}"
        rest = f"{head} {{\n{self.text()}\n}}"
        symbol = f"{re.sub(r'[^A-Za-z0-9_]', '_', self.definition.name)}.{short_digest(rest)}"
        return symbol, f"define internal i32 @{symbol}{rest}"

    # What `Code` and `Scope` leave open.

    def evaluate(self, node: ast.expr, borrowed: bool = False) -> Value:
        outer, held = self.node, len(self.held)
        if hasattr(node, "lineno"):
            self.node = node
        try:
            if isinstance(node, ast.Call):
                value = calls.call_expression(self, node)
            elif isinstance(node, ast.Attribute):
                value = attributes.get_attribute(self, self.evaluate(node.value), node.attr)
            else:
                value = expressions.expression(self, node, borrowed)
        except Unsupported as problem:
            problem.node = problem.node or self.node
            raise
        finally:
            self.node = outer
            del self.held[held:]
        if refers(value.kind):
            self.held.append(value)
            self.listed |= {
                part.contents for part in within(value.kind) if isinstance(part, ListOf)
            }
        return value

    def assign(self, target: ast.expr, value: Value) -> None:
        assignments.assign_all(self, [(target, value)])

    def invoke(self, function: Any, *arguments: Value) -> Value:
        if isinstance(function, Value):
            return calls.call_value(self, function, list(arguments), {})
        return calls.call_constant(self, function, list(arguments), {})

    def contents(self, role: str = "") -> Contents:
        key = (self.node, role, len(self.loops))
        if key not in self.hints.contents:
            self.hints.contents[key] = Contents(self.build.lists_changed)
        self.listed.add(self.hints.contents[key])
        return self.hints.contents[key]

    def place(self) -> str:
        if not self.is_users:
            return ""
        return places.name_of(self.definition.owner.__code__, getattr(self.node, "lineno", 0))

    def temporary_memory(self, size: int) -> str:
        self.makes_copies = True
        if self.hints.copies_escape or size > _MOST_ON_STACK:
            return heap.take(self, "1", size)
        return self.stack(f"[{max(size, 1)} x i8]", align=64)

    def call(self, function: Any, arguments: list[Value], keywords: dict[str, Value]) -> Value:
        """`function` is a Python function, or the value of a `Closure`."""
        captured: tuple[Value, ...] = ()
        if isinstance(function, Value):
            assert isinstance(function.kind, Closure)
            definition, captured = function.kind.definition, self.parts(function)
            signature = calls.signature_from_source(definition)
            values = calls.bound(self, signature, definition.name, arguments, keywords)
        else:
            signature = self.build.signature_of(function)
            values = calls.bound(self, signature, function.__name__, arguments, keywords)
            if entry := self.build.unit.provided.get(function):
                return self._call_provided(entry, values)
            definition = self._definition_of(function)
        values += captured
        kinds = tuple(value.kind for value in values)
        if any(isinstance(part, Local) for kind in kinds for part in within(kind)):
            raise Unsupported("a function made here can only be passed on by itself")
        callee = self.build.compiled(definition, kinds, self.checked)
        return self._call_compiled(definition, callee, values)

    def _definition_of(self, function: FunctionType) -> Definition:
        try:
            return self.build.definition_of(function)
        except Unsupported as problem:
            code = function.__code__
            self.outcome.problems.append(
                Problem(code.co_filename, code.co_firstlineno, problem.cause)
            )
            raise Unknown from None

    def _call_compiled(
        self, definition: Definition, callee: Compiled, values: list[Value]
    ) -> Value:
        is_users = not is_engine_file(definition.owner.__code__.co_filename)
        self.outcome.callees.append(callee)
        last_of_user = definition if is_users else callee.last_of_user
        self.outcome.last_of_user = last_of_user or self.outcome.last_of_user
        if callee.complaint:
            raise Unsupported(callee.complaint.cause, callee.complaint.forbidden)
        if callee.result is UNKNOWN:
            raise Unknown
        self.allocates |= callee.allocates
        typed = [value.typed for value in values]
        result = self.call_code(f"@{callee.symbol}", callee.result, typed, callee.gives_up)
        self.note_replaced(callee.replaced)
        if callee.result is NEVER:
            self.fail()
        return result

    def _call_provided(self, entry: Entry, values: list[Value]) -> Value:
        typed, result = primitives.passed_to(self, entry, values)
        kinds = ", ".join(["ptr", "ptr", *(part.partition(" ")[0] for part in typed)])
        self.module.declare(entry.symbol, f"declare i32 @{entry.symbol}({kinds}) nounwind")
        value = self.call_code(f"@{entry.symbol}", result, typed, gives_up=False)
        self.note_replaced(self.build.unit.replaced)
        return value


def _problem(definition: Definition, line: int, problem: Unsupported) -> Problem:
    return Problem(definition.owner.__code__.co_filename, line, problem.cause, problem.forbidden)
