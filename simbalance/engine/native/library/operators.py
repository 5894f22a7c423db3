"""Which operation a sign stands for, by the kinds of its operands."""

import operator
from functools import partial

from simbalance.engine.native.library import arrays, plain
from simbalance.engine.native.library.registry import ON_VALUES, Twin
from simbalance.engine.native.syntax.iteration import Given, Items, pack_tuple
from simbalance.engine.native.syntax.scope import Scope
from simbalance.engine.native.values import comparisons, heap, numbers, rows
from simbalance.engine.native.values.code import FALSE, TRUE, Code, Value
from simbalance.engine.native.values.conversions import position, present
from simbalance.engine.native.values.kinds import (
    INT,
    Grid,
    Number,
    OneOf,
    Row,
    SetOf,
    Table,
    TupleOf,
    Unsupported,
    View,
)
from simbalance.engine.native.values.numbers import Operator

_ORDERINGS = (operator.lt, operator.le, operator.gt, operator.ge)
_SIGNS = {
    operator.add: "+",
    operator.sub: "-",
    operator.mul: "*",
    operator.truediv: "/",
    operator.floordiv: "//",
    operator.mod: "%",
    operator.pow: "**",
    operator.lshift: "<<",
    operator.rshift: ">>",
    operator.and_: "&",
    operator.or_: "|",
    operator.xor: "^",
    operator.matmul: "@",
}


def binary(code: Code, operation: Operator, left: Value, right: Value) -> Value:
    if isinstance(left.kind, Grid) or isinstance(right.kind, Grid):
        return arrays.elementwise(code, operation, left, right)
    if operation is operator.eq:
        return comparisons.equal(code, left, right)
    if operation is operator.ne:
        same = comparisons.equal(code, left, right)
        different = comparisons.negation(code, same)
        return different if different.is_constant else Value(same.kind, different.ir)
    left, right = present(code, left), present(code, right)
    first, second = left.kind, right.kind
    if isinstance(first, SetOf) and isinstance(second, SetOf):
        return _on_sets(code, operation, code.parts(left)[0], code.parts(right)[0])
    if operation in _ORDERINGS:
        return comparisons.ordered(code, operation, left, right)
    if isinstance(first, Number) and isinstance(second, Number):
        if operation is not operator.matmul:
            return numbers.arithmetic(code, operation, left, right)
    elif folded := numbers.folded(code, operation, left, right):
        return folded
    elif operation is operator.add and _are_texts(left, right):
        return comparisons.tabulated(code, operation, left, right)
    elif operation is operator.add and rows.python_class(first) in (list, tuple):
        if rows.python_class(first) is rows.python_class(second):
            return _joined(code, left, right)
    elif operation is operator.mul:
        row, times = (right, left) if isinstance(first, Number) else (left, right)
        counts = isinstance(times.kind, Number) and not times.kind.from_numpy
        if counts and rows.python_class(row.kind) in (list, tuple):
            return _repeated(code, row, times)
    raise Unsupported(f"`{_SIGNS[operation]}` on {first.words} and {second.words} does not compile")


def _are_texts(*values: Value) -> bool:
    return all(isinstance(value.kind, OneOf) and value.kind.is_text for value in values)


def _like(row: Value, result: Value) -> Value:
    return rows.as_tuple(result) if rows.python_class(row.kind) is tuple else result


def _joined(code: Code, left: Value, right: Value) -> Value:
    if isinstance(left.kind, TupleOf) and isinstance(right.kind, TupleOf):
        return pack_tuple(code, code.parts(left) + code.parts(right))
    return _like(left, rows.copied(code, left, right))


def _repeated(code: Code, row: Value, times: Value) -> Value:
    result = heap.new_list(code, "repeated")
    code.invoke(plain.repeat, result, row, Value(INT, position(code, times)))
    return _like(row, result)


def _on_sets(code: Code, operation: Operator, first: Value, second: Value) -> Value:
    if operation in (operator.le, operator.ge):
        pair = (first, second) if operation is operator.le else (second, first)
        return code.invoke(plain.is_subset, *pair)
    if operation not in (operator.and_, operator.or_, operator.sub):
        raise Unsupported("of the signs for sets, only & | - == <= and >= compile")
    if operation is operator.or_:
        result, first, second = rows.copied(code, first), second, first
    else:
        result = heap.new_list(code, "members")
    wanted = TRUE if operation is operator.and_ else FALSE
    code.invoke(plain.add_members, result, first, second, wanted)
    return code.group(SetOf(result.kind), [result])  # type: ignore[arg-type]


def unary(code: Code, operation: Operator, operand: Value) -> Value:
    if isinstance(operand.kind, Grid):
        return arrays.elementwise(code, operation, operand)
    return numbers.unary(code, operation, operand)


def in_place(scope: Scope, operation: Operator, left: Value, right: Value) -> Value:
    left = present(scope, left)
    kind = left.kind
    if isinstance(kind, Grid):
        return arrays.in_place(scope, operation, left, right)
    if isinstance(kind, SetOf) and operation is operator.or_ and isinstance(right.kind, SetOf):
        rows.require_changeable(kind)
        members = scope.parts(left)[0]
        scope.invoke(plain.add_members, members, scope.parts(right)[0], members, FALSE)
        return left
    if not isinstance(kind, SetOf) and (rows.python_class(kind) is not list):
        if isinstance(kind, Table) and kind.python is None:
            raise Unsupported("this is a list at times and a tuple at others; make a new list")
        return binary(scope, operation, left, right)
    rows.require_changeable(kind)
    if operation is not operator.add or isinstance(kind, SetOf):
        raise Unsupported(f"`{_SIGNS[operation]}=` on {kind.words} does not compile; write it out")
    if isinstance(kind, View) and not kind.is_pile:
        raise Unsupported("an array cannot grow; declare it as a Pile")
    extend(scope, left, present(scope, right))
    return left


def extend(scope: Scope, row: Value, items: Value) -> None:
    if isinstance(items.kind, Row | TupleOf):
        scope.invoke(plain.extend, row, items)
    else:
        Items(scope, Given(items)).for_each(partial(scope.invoke, plain.append, row))


def add_member(code: Code, members: Value, member: Value) -> None:
    rows.require_changeable(members.kind)
    comparisons.require_hashable(member.kind)
    code.invoke(plain.add_member, *code.parts(members), member)


def put(code: Code, mapping: Value, key: Value, value: Value) -> None:
    rows.require_changeable(mapping.kind)
    comparisons.require_hashable(key.kind)
    code.invoke(plain.put, *code.parts(mapping), key, value)


def _twin_of_sign(operation: Operator) -> Twin:
    return lambda code, left, right, /: binary(code, operation, left, right)


def _twin_of_prefix(operation: Operator) -> Twin:
    return lambda code, operand, /: unary(code, operation, operand)


for _operation in (*_SIGNS, *_ORDERINGS, operator.eq, operator.ne):
    ON_VALUES[id(_operation)] = _twin_of_sign(_operation)
for _prefix in (operator.neg, operator.pos, operator.invert, abs):
    ON_VALUES[id(_prefix)] = _twin_of_prefix(_prefix)
ON_VALUES[id(pow)] = ON_VALUES[id(operator.pow)]
