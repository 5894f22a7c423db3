"""Going through items: what a `for` can loop over, and comprehensions."""

import ast
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from types import ModuleType

from simbalance.engine.model.bits import each_bit
from simbalance.engine.native.library.registry import apply
from simbalance.engine.native.syntax.scope import Scope
from simbalance.engine.native.syntax.source import Comprehension, assigned_names, makes_calls
from simbalance.engine.native.values import rows
from simbalance.engine.native.values.code import Code, Value
from simbalance.engine.native.values.conversions import position, present, whole
from simbalance.engine.native.values.kinds import (
    BOOL,
    INT,
    DictOf,
    DictView,
    ListOf,
    Number,
    SetOf,
    TupleOf,
    Unsupported,
)
from simbalance.engine.native.values.numbers import guarded_sum

NO_ORDER = "the order of a set's members is not known to compiled code; put sorted() round the set"


class Given(ast.expr):
    """In the place of an expression: its value, which is known already."""

    def __init__(self, value: Value) -> None:
        super().__init__()
        self.given = value


@dataclass
class Cursor:
    """`advance` gives the next item, or leaves the loop. A set made in play is not `in_order`."""

    advance: Callable[[], Value]
    in_order: bool = True


def pack_tuple(code: Code, items: Iterable[Value], python: type = tuple) -> Value:
    items = tuple(items)
    return code.group(TupleOf(tuple(item.kind for item in items), python), items)


def cursor_over(scope: Scope, node: ast.expr, borrowed: bool = False) -> Cursor:
    if isinstance(node, ast.GeneratorExp):
        raise Unsupported("this generator does not compile; put square brackets round it")
    if isinstance(node, ast.Call) and (maker := _MAKERS.get(id(_named(scope, node.func)))):
        keywords = {str(keyword.arg): keyword.value for keyword in node.keywords}
        return apply(maker, scope, *node.args, **keywords)
    if isinstance(node, ast.Subscript) and _is_fixed(scope, node.value):
        borrowed = True  # a slice of what cannot change needs no copy
    value = present(scope, scope.evaluate(node, borrowed or isinstance(node, ast.List)))
    if isinstance(value.kind, DictOf):
        return _over_dict(scope, value, "keys")
    if isinstance(value.kind, DictView):
        return _over_dict(scope, scope.parts(value)[0], value.kind.name)
    if isinstance(value.kind, SetOf):
        members = scope.parts(value)[0]
        return Cursor(_over_row(scope, members).advance, not isinstance(members.kind, ListOf))
    return _over_row(scope, rows.as_row(scope, value))


def _named(scope: Scope, node: ast.expr) -> object:
    """The global, or the member of a global module, that the node names."""
    if isinstance(node, ast.Attribute):
        owner = _named(scope, node.value)
        return getattr(owner, node.attr, None) if isinstance(owner, ModuleType) else None
    if isinstance(node, ast.Name) and node.id not in scope.local_names:
        return scope.evaluate(node).constant
    return None


def _is_fixed(scope: Scope, node: ast.expr) -> bool:
    """Whether it is sure to be a global list, or part of one."""
    while isinstance(node, ast.Subscript):
        node = node.value
    return isinstance(node, ast.Name) and type(_named(scope, node)) in (list, tuple)


def _counter(scope: Scope, start: str) -> str:
    address = scope.stack("i64")
    scope.store(f"i64 {start}", address)
    return address


def _step(scope: Scope, counter: str, length: Callable[[], str], by: int = 1) -> str:
    """The length is read at every turn, so that a loop sees a pile or a list change."""
    index = scope.load("i64", counter)
    order = "slt" if by > 0 else "ult"
    scope.stop_unless(Value(BOOL, scope.op(f"icmp {order} i64 {index}, {length()}")))
    scope.store(f"i64 {scope.op(f'add nsw i64 {index}, {by}')}", counter)
    return index


def _over_row(scope: Scope, row: Value, backwards: bool = False) -> Cursor:
    def length() -> str:
        return rows.length(scope, row).ir

    counter = _counter(scope, scope.op(f"sub nsw i64 {length()}, 1") if backwards else "0")
    by = -1 if backwards else 1
    return Cursor(lambda: rows.item_at(scope, row, _step(scope, counter, length, by)))


def _over_dict(scope: Scope, mapping: Value, name: str) -> Cursor:
    keys, values = scope.parts(mapping)
    size, counter = rows.length(scope, keys).ir, _counter(scope, "0")

    def advance() -> Value:
        scope.fail_if(scope.op(f"icmp ne i64 {size}, {rows.length(scope, keys).ir}"))
        index = _step(scope, counter, lambda: size)
        if name == "items":
            return pack_tuple(scope, (rows.item_at(scope, row, index) for row in (keys, values)))
        return rows.item_at(scope, keys if name == "keys" else values, index)

    return Cursor(advance)


def ordered_cursor(scope: Scope, node: ast.expr, borrowed: bool = False) -> Cursor:
    cursor = cursor_over(scope, node, borrowed)
    if not cursor.in_order:
        raise Unsupported(NO_ORDER)
    return cursor


def _enumerate(scope: Scope, iterable: ast.expr, start: ast.expr | None = None) -> Cursor:
    inner = ordered_cursor(scope, iterable)
    counter = _counter(scope, position(scope, scope.evaluate(start)) if start else "0")

    def advance() -> Value:
        item, number = inner.advance(), scope.load("i64", counter)
        following = guarded_sum(scope, "add", number, "1") if start else None
        scope.store(f"i64 {following or scope.op(f'add nsw i64 {number}, 1')}", counter)
        return pack_tuple(scope, [Value(INT, number), item])

    return Cursor(advance)


def _zip(
    scope: Scope, first: ast.expr, *others: ast.expr, strict: ast.expr | None = None
) -> Cursor:
    nodes = [first, *others]
    if strict is None or (isinstance(strict, ast.Constant) and not strict.value):
        cursors = [ordered_cursor(scope, node) for node in nodes]
        return Cursor(lambda: pack_tuple(scope, [cursor.advance() for cursor in cursors]))
    zipped = [rows.as_row(scope, scope.evaluate(node)) for node in nodes]
    scope.evaluate(strict)
    inner = _zip(scope, *map(Given, zipped))

    def advance() -> Value:
        lengths = [rows.length(scope, row).ir for row in zipped]
        for other in lengths[1:]:
            uneven = scope.op(f"icmp ne i64 {lengths[0]}, {other}")
            scope.give_up_if(uneven, "a strict zip gets rows of different lengths")
        return inner.advance()

    return Cursor(advance)


def _reversed(scope: Scope, sequence: ast.expr, /) -> Cursor:
    return _over_row(scope, rows.as_row(scope, scope.evaluate(sequence)), backwards=True)


def _map(scope: Scope, function: ast.expr, first: ast.expr, /, *others: ast.expr) -> Cursor:
    work = scope.evaluate(function)
    cursors = [ordered_cursor(scope, node) for node in (first, *others)]
    return Cursor(lambda: scope.invoke(work, *[cursor.advance() for cursor in cursors]))


def _each_bit(scope: Scope, members: ast.expr) -> Cursor:
    left = _counter(scope, whole(scope, scope.evaluate(members)))

    def advance() -> Value:
        bits = scope.load("i64", left)
        scope.stop_unless(Value(INT, bits))
        scope.store(f"i64 {scope.op(f'and i64 {bits}, ' + scope.op(f'sub i64 {bits}, 1'))}", left)
        return Value(INT, scope.external("llvm.cttz.i64", "i64", f"i64 {bits}", "i1 false"))

    return Cursor(advance)


_MAKERS: dict[int, Callable[..., Cursor]] = {
    id(enumerate): _enumerate,
    id(zip): _zip,
    id(reversed): _reversed,
    id(map): _map,
    id(each_bit): _each_bit,
}


def is_lazy(scope: Scope, node: ast.expr) -> bool:
    """Whether it gives its items one at a time, and so is no value to compiled code."""
    is_maker = isinstance(node, ast.Call) and only_in_loops(_named(scope, node.func))
    return is_maker or isinstance(node, ast.GeneratorExp)


def only_in_loops(function: object) -> bool:
    return id(function) in _MAKERS


class Items:
    """The items of a row or a comprehension. As in Python, the first row is evaluated at once.

    With `any_order`, the result must not depend on the order of whole numbers.
    If the items are `only_read`, nothing else runs until the last of them has been taken.
    """

    def __init__(
        self,
        scope: Scope,
        node: ast.expr,
        any_order: bool = False,
        only_read: bool = False,
        inline: bool = False,
    ) -> None:
        self.scope, self.any_order = scope, any_order
        self.node = node if inline or isinstance(node, ast.GeneratorExp) else None
        if self.node is None:
            self.first = cursor_over(scope, node, only_read)
        else:
            assert isinstance(node, Comprehension)
            source = node.generators[0].iter
            rest = [part for part in ast.iter_child_nodes(node) if part is not node.generators[0]]
            quiet = not makes_calls(*rest, *node.generators[0].ifs)
            self.any_order &= quiet
            self.first = cursor_over(scope, source, only_read and quiet)
        if not self.first.in_order and not self.any_order:
            raise Unsupported(NO_ORDER)

    def for_each(self, use: Callable[[Value], object], changing: Iterable[str] = ()) -> None:
        """`changing` names the variables that `use` sets."""
        scope, node = self.scope, self.node
        if node is None:
            scope.meet(scope.loop(changing, lambda: use(self.first.advance())).finished)
            return
        assert isinstance(node, Comprehension)
        assigned = {*changing, *assigned_names([node])}

        def level(depth: int) -> None:
            if depth == len(node.generators):
                use(self._element(node))
                return
            clause = node.generators[depth]
            cursor = ordered_cursor(scope, clause.iter) if depth else self.first

            def turn() -> None:
                scope.assign(clause.target, cursor.advance())
                for condition in clause.ifs:
                    wanted, unwanted = scope.split(scope.evaluate(condition))
                    scope.loops[-1].continues += unwanted
                    scope.meet(wanted)
                level(depth + 1)

            scope.meet(scope.loop(assigned, turn).finished)

        level(0)

    def _element(self, node: Comprehension) -> Value:
        if isinstance(node, ast.DictComp):
            return pack_tuple(self.scope, map(self.scope.evaluate, (node.key, node.value)))
        element = self.scope.evaluate(node.elt)
        is_whole = isinstance(element.kind, Number) and element.kind.is_whole
        if not self.first.in_order and not is_whole:
            raise Unsupported(NO_ORDER)
        return element
