"""Expressions, other than calls and attributes."""

import ast
import builtins
import operator
from collections.abc import Callable
from enum import Enum
from functools import partial
from typing import Any

from simbalance.engine.native.library import arrays, operators, plain
from simbalance.engine.native.library.builtin import new_dict, new_set
from simbalance.engine.native.syntax.iteration import Given, Items, pack_tuple
from simbalance.engine.native.syntax.scope import Path, Scope
from simbalance.engine.native.syntax.source import Comprehension, makes_calls
from simbalance.engine.native.values import comparisons, grids, heap, records, rows
from simbalance.engine.native.values.code import NOTHING, Unreachable, Value
from simbalance.engine.native.values.constants import constant
from simbalance.engine.native.values.conversions import present
from simbalance.engine.native.values.kinds import (
    DictOf,
    Grid,
    Local,
    OneOf,
    TupleOf,
    Unsupported,
)

OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.MatMult: operator.matmul,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Invert: operator.invert,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_REFUSED = {
    ast.JoinedStr: "an f-string does not compile, except in `raise` and `assert`",
    ast.GeneratorExp: "this generator does not compile; put square brackets round it",
    ast.Yield: "`yield` does not compile; return a list",
    ast.YieldFrom: "`yield` does not compile; return a list",
    ast.Starred: "`*` does not compile here; pass the items one by one",
}


def expression(scope: Scope, node: ast.expr, borrowed: bool) -> Value:
    match node:
        case Given():
            return node.given
        case ast.Constant():
            return constant(scope.module, node.value)
        case ast.Name(name):
            return scope.read(name) if name in scope.local_names else _global(scope, name)
        case ast.NamedExpr(target, value):
            scope.assign(target, result := scope.evaluate(value))
            return result
        case ast.BinOp(left, sign, right):
            first, second = scope.evaluate(left), scope.evaluate(right)
            return operators.binary(scope, OPERATORS[type(sign)], first, second)
        case ast.UnaryOp(ast.Not(), operand):
            return comparisons.negation(scope, scope.evaluate(operand, borrowed=True))
        case ast.UnaryOp(sign, operand):
            return operators.unary(scope, OPERATORS[type(sign)], scope.evaluate(operand))
        case ast.BoolOp():
            return _first_that_settles(scope, node)
        case ast.Compare():
            return _compare(scope, node)
        case ast.IfExp(condition, then, otherwise):
            name, (yes, no) = scope.temporary("either"), test(scope, condition)
            ends = scope.follow(yes, lambda: _keep(scope, name, then))
            scope.meet(ends + scope.follow(no, lambda: _keep(scope, name, otherwise)))
            return scope.take(name)
        case ast.Subscript(container, index):
            row = scope.evaluate(container)
            return subscript(scope, row, index_of(scope, index), spelling_of(index), borrowed)
        case ast.Lambda():
            return Value(Local(node))
        case ast.Tuple() | ast.List() | ast.Set() | ast.Dict():
            return _display(scope, node, borrowed)
        case ast.ListComp() | ast.SetComp() | ast.DictComp():
            return _comprehension(scope, node)
    raise Unsupported(_REFUSED.get(type(node), "this kind of expression does not compile"))


def _global(scope: Scope, name: str) -> Value:
    owner = scope.definition.owner
    cells = dict(zip(owner.__code__.co_freevars, owner.__closure__ or (), strict=True))
    try:
        if name in cells:
            return constant(scope.module, cells[name].cell_contents)
        known = owner.__globals__ if name in owner.__globals__ else vars(builtins)
        thing = known[name]
    except (KeyError, ValueError):
        raise Unsupported(f"`{name}` is not defined") from None
    return constant(scope.module, thing)


def _keep(scope: Scope, name: str, node: ast.expr) -> None:
    value = scope.evaluate(node)
    scope.names[name] = value


def test(scope: Scope, node: ast.expr) -> tuple[list[Path], list[Path]]:
    """The ways on if the condition holds, and if it does not."""
    match node:
        case ast.UnaryOp(ast.Not(), operand):
            no, yes = test(scope, operand)
            return yes, no
        case ast.BoolOp(sign, operands):
            undecided, decided = [scope.here()], []
            for operand in operands:
                if undecided:
                    scope.meet(undecided)
                    yes, no = test(scope, operand)
                    undecided, settled = (yes, no) if isinstance(sign, ast.And) else (no, yes)
                    decided += settled
            return (undecided, decided) if isinstance(sign, ast.And) else (decided, undecided)
    held = len(scope.held)
    try:
        return scope.split(scope.evaluate(node, borrowed=True))
    except Unreachable:
        return [], []
    finally:
        del scope.held[held:]


def _chain(scope: Scope, steps: list[Callable[[], Value]], stop_at: bool) -> Value:
    """The first result whose truth is `stop_at`, or else the last."""
    name, ends = scope.temporary("chain"), list[Path]()
    try:
        for step in steps[:-1]:
            scope.names[name] = result = step()
            yes, no = scope.split(result)
            ends += yes if stop_at else no
            scope.meet(no if stop_at else yes)
        result = steps[-1]()
        scope.names[name] = result
        ends.append(scope.here())
    except Unreachable:
        pass
    scope.meet(ends)
    return scope.take(name)


def _first_that_settles(scope: Scope, node: ast.BoolOp) -> Value:
    steps = [partial(scope.evaluate, operand) for operand in node.values]
    return _chain(scope, list(steps), stop_at=isinstance(node.op, ast.Or))


def _compare(scope: Scope, node: ast.Compare) -> Value:
    signs = node.ops
    only_read = len(signs) == 1 and not isinstance(signs[0], ast.Is | ast.IsNot)
    operands = [(node.left, scope.evaluate(node.left, only_read and not makes_calls(node)))]

    def step(sign: ast.cmpop, right_node: ast.expr) -> Value:
        left_node, left = operands[-1]
        if isinstance(right_node, ast.Set) and isinstance(sign, ast.In | ast.NotIn) and only_read:
            right = pack_tuple(scope, map(scope.evaluate, right_node.elts))
            comparisons.require_hashable(TupleOf((left.kind, right.kind)))
        else:
            right = scope.evaluate(right_node, only_read)
        operands.append((right_node, right))
        if isinstance(sign, ast.Eq | ast.NotEq):
            _catch_misspelling(left, right_node)
            _catch_misspelling(right, left_node)
        return _comparison(scope, sign, left, right)

    pairs = zip(signs, node.comparators, strict=True)
    return _chain(scope, [partial(step, *pair) for pair in pairs], stop_at=False)


def _catch_misspelling(choice: Value, other: ast.expr) -> None:
    if not isinstance(choice.kind, OneOf) or not choice.kind.declared:
        return
    text = other.value if isinstance(other, ast.Constant) else None
    if isinstance(text, str) and text not in choice.kind.options:
        raise records.not_a_choice(text, choice.kind.options)


def _comparison(scope: Scope, sign: ast.cmpop, left: Value, right: Value) -> Value:
    if isinstance(sign, ast.In | ast.NotIn):
        result = comparisons.contains(scope, right, left)
    elif isinstance(sign, ast.Is | ast.IsNot):
        result = comparisons.identical(scope, left, right)
    else:
        return operators.binary(scope, OPERATORS[type(sign)], left, right)
    return (
        comparisons.negation(scope, result) if isinstance(sign, ast.NotIn | ast.IsNot) else result
    )


def spelling_of(index: ast.expr) -> rows.Spelling:
    parts = [part for part in ast.walk(index) if isinstance(part, ast.expr)]
    if all(isinstance(part, ast.Constant | ast.UnaryOp | ast.BinOp) for part in parts):
        return rows.Spelling.CONSTANT
    branches = any(isinstance(part, ast.IfExp | ast.BoolOp) for part in parts)
    return rows.Spelling.EITHER if branches else rows.Spelling.WORKED_OUT


Subscripts = Value | list[Value] | tuple[grids.Index, ...]


def index_of(scope: Scope, node: ast.expr) -> Subscripts:
    """An index, the bounds of a slice, or several of those if any is a slice."""

    def single(part: ast.expr) -> grids.Index:
        if not isinstance(part, ast.Slice):
            return scope.evaluate(part)
        bounds = (part.lower, part.upper, part.step)
        return [scope.evaluate(bound) if bound else NOTHING for bound in bounds]

    if isinstance(node, ast.Tuple) and any(isinstance(part, ast.Slice) for part in node.elts):
        return tuple(map(single, node.elts))
    return single(node)


def along_axes(scope: Scope, index: Subscripts) -> tuple[grids.Index, ...]:
    if isinstance(index, Value) and isinstance(index.kind, TupleOf) and index.kind.python is tuple:
        return scope.parts(index)
    return index if isinstance(index, tuple) else (index,)


def require_single(index: Subscripts) -> Value:
    if isinstance(index, list):
        raise Unsupported("only reading a slice compiles; set one item at a time")
    if isinstance(index, tuple) or isinstance(index.kind, TupleOf):
        raise Unsupported("write x[a][b] rather than x[a, b]")
    return index


def subscript(
    scope: Scope,
    container: Value,
    index: Subscripts,
    spelling: rows.Spelling,
    borrowed: bool = False,
) -> Value:
    container = present(scope, container)
    if isinstance(container.kind, Grid):
        return arrays.get_part(scope, container, along_axes(scope, index))
    if isinstance(index, list):
        return rows.get_slice(scope, container, index, borrowed)
    if isinstance(index, Value):
        known = container.constant
        if index.is_constant and type(known) in (dict, list, tuple, str):
            try:
                return constant(scope.module, known[index.constant])
            except (LookupError, TypeError):
                scope.fail()
        if isinstance(container.kind, DictOf):
            comparisons.require_hashable(index.kind)
            return scope.invoke(plain.value_for, *scope.parts(container), index)
        if isinstance(known, type) and issubclass(known, Enum):
            return comparisons.tabulated(scope, operator.getitem, container, index)
    return rows.get_item(scope, container, require_single(index), spelling)


def unpacked(scope: Scope, nodes: list[ast.expr]) -> list[Value]:
    """The values of a call's arguments or a tuple's items, where `*` spreads a tuple."""
    values: list[Value] = []
    for node in nodes:
        if not isinstance(node, ast.Starred):
            values.append(scope.evaluate(node))
        elif isinstance((spread := scope.evaluate(node.value)).kind, TupleOf):
            values += scope.parts(spread)
        else:
            raise Unsupported(f"`*` on {spread.kind.words} does not compile here")
    return values


def _display(
    scope: Scope, node: ast.Tuple | ast.List | ast.Set | ast.Dict, borrowed: bool
) -> Value:
    if isinstance(node, ast.Dict):
        mapping = new_dict(scope)
        for key, value in zip(node.keys, node.values, strict=True):
            if key is None:
                raise Unsupported("`**` does not compile; set the keys one by one")
            operators.put(scope, mapping, scope.evaluate(key), scope.evaluate(value))
        return mapping
    if isinstance(node, ast.Tuple):
        return pack_tuple(scope, unpacked(scope, node.elts))
    if isinstance(node, ast.Set):
        members = new_set(scope)
        for member in unpacked(scope, node.elts):
            operators.add_member(scope, members, member)
        return members
    if borrowed and not any(isinstance(item, ast.Starred) for item in node.elts):
        return pack_tuple(scope, map(scope.evaluate, node.elts), list)
    scope.held.append(items := heap.new_list(scope))
    for item in node.elts:
        if isinstance(item, ast.Starred):
            Items(scope, item.value, only_read=True).for_each(partial(heap.append, scope, items))
        else:
            heap.append(scope, items, scope.evaluate(item))
    return items


def _comprehension(scope: Scope, node: Comprehension) -> Value:
    source = Items(scope, node, isinstance(node, ast.SetComp), only_read=True, inline=True)
    if isinstance(node, ast.DictComp):
        result = new_dict(scope)
        source.for_each(lambda pair: operators.put(scope, result, *scope.parts(pair)))
    elif isinstance(node, ast.SetComp):
        result = new_set(scope)
        source.for_each(partial(operators.add_member, scope, result))
    else:
        scope.held.append(result := heap.new_list(scope))
        source.for_each(partial(heap.append, scope, result))
    return result
