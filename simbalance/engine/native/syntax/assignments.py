"""Assignment, and above all giving a pile or an array new contents.

A field holds its items itself, so `state.hand = cards` copies them, where CPython would share one
list. The two agree as long as neither the old pile nor `cards` is used again; `note_replaced` sees
to that.
"""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations

from simbalance.engine.model.layout import Scalar, Sequence
from simbalance.engine.native.library import arrays, operators, plain
from simbalance.engine.native.library.attributes import get_attribute, no_such_field
from simbalance.engine.native.syntax import expressions
from simbalance.engine.native.syntax.expressions import Subscripts
from simbalance.engine.native.syntax.scope import Home, Scope
from simbalance.engine.native.syntax.source import makes_calls
from simbalance.engine.native.values import records, rows
from simbalance.engine.native.values.code import Value
from simbalance.engine.native.values.conversions import present
from simbalance.engine.native.values.kinds import (
    DictOf,
    Grid,
    ListOf,
    OneOf,
    RecordOf,
    TupleOf,
    Unsupported,
    View,
)

_SHARED = "two fields would be one and the same list; put [:] after the source to copy it"


@dataclass
class Place:
    """An attribute or an item, whose owner and index have been evaluated."""

    scope: Scope
    owner: Value
    key: str | Subscripts
    spelling: rows.Spelling = rows.Spelling.WORKED_OUT

    @classmethod
    def of(cls, scope: Scope, target: ast.expr) -> "Place":
        if not isinstance(target, ast.Attribute | ast.Subscript):
            raise Unsupported("`*` does not compile here; use slices")
        owner = present(scope, scope.evaluate(target.value))
        if isinstance(target, ast.Attribute):
            return cls(scope, owner, target.attr)
        index = expressions.index_of(scope, target.slice)
        return cls(scope, owner, index, expressions.spelling_of(target.slice))

    @property
    def holds_a_row(self) -> bool:
        """Whether it is one of the state's piles or arrays."""
        kind = self.owner.kind
        if isinstance(kind, RecordOf) and isinstance(self.key, str):
            field = kind.layout.fields.get(self.key)
            return not kind.frozen and field is not None and isinstance(field.layout, Sequence)
        is_item = isinstance(self.key, Value) and isinstance(kind, View) and not kind.frozen
        return is_item and isinstance(kind.parts[0], View)

    def get(self) -> Value:
        if isinstance(self.key, str):
            return get_attribute(self.scope, self.owner, self.key)
        return expressions.subscript(self.scope, self.owner, self.key, self.spelling)

    def set(self, value: Value) -> None:
        scope, owner, key = self.scope, self.owner, self.key
        if isinstance(owner.kind, OneOf) and not owner.kind.is_text:
            raise Unsupported(rows.CHANGES_A_GLOBAL, forbidden=True)
        if isinstance(key, str):
            if not isinstance(owner.kind, RecordOf):
                raise Unsupported(f"`.{key}` of {owner.kind.words} cannot be set")
            if key not in owner.kind.layout.fields:
                raise no_such_field(owner.kind, key)
            records.set_field(scope, owner, key, value)
        elif isinstance(owner.kind, Grid):
            arrays.set_part(scope, owner, expressions.along_axes(scope, key), value)
        elif isinstance(owner.kind, DictOf) and isinstance(key, Value):
            operators.put(scope, owner, key, value)
        else:
            rows.require_changeable(owner.kind)
            if isinstance(key, list) and all(bound.constant is None for bound in key):
                _refill(scope, owner, rows.copied(scope, rows.as_row(scope, value)))
            else:
                index = expressions.require_single(key)
                rows.set_item(scope, owner, index, value, self.spelling)


def _refill(scope: Scope, row: Value, items: Value) -> None:
    fixed = isinstance(row.kind, View) and not row.kind.is_pile
    scope.invoke(plain.overwrite if fixed else plain.refill, row, items)


def _is_field(value: Value) -> bool:
    return isinstance(value.kind, View) and not value.kind.frozen


def _flattened(scope: Scope, target: ast.expr, value: Value) -> Iterator[tuple[ast.expr, Value]]:
    if not isinstance(target, ast.Tuple | ast.List):
        yield target, value
        return
    if any(isinstance(part, ast.Starred) for part in target.elts):
        raise Unsupported("`*` does not compile here; use slices")
    row, count = rows.as_row(scope, value), len(target.elts)
    if isinstance(row.kind, TupleOf):
        items = list(scope.parts(row))
        if len(items) != count:
            raise Unsupported(f"there are {count} names for {len(items)} values")
    else:
        scope.fail_if(scope.op(f"icmp ne i64 {rows.length(scope, row).ir}, {count}"))
        items = [rows.item_at(scope, row, str(index)) for index in range(count)]
    for part, item in zip(target.elts, items, strict=True):
        yield from _flattened(scope, part, item)


def assign_all(scope: Scope, assignments: list[tuple[ast.expr, Value]]) -> list[Value]:
    """Assign as one statement does. Returns the piles and arrays that got new contents."""
    pairs = [pair for target, value in assignments for pair in _flattened(scope, target, value)]
    # A pile may be overwritten before it is read, as in a swap.
    saved = {
        index: rows.copied(scope, value, role=f"saved {index}")
        for index, (target, value) in enumerate(pairs)
        if _is_field(value) and not isinstance(target, ast.Name)
    }
    moves: list[tuple[Value, Value]] = []
    homes: set[Home] = set()
    for index, (target, value) in enumerate(pairs):
        if isinstance(target, ast.Name):
            scope.names[target.id] = value
            continue
        held = len(scope.held)
        place = Place.of(scope, target)
        if place.holds_a_row:
            value, row = present(scope, value), place.get()
            homes |= _homes(row, value)
            _refill(scope, row, saved.get(index, value))
            moves.append((row, value))
        else:
            place.set(value)
        del scope.held[held:]
        scope.note_replaced(homes)
    scope.note_replaced(homes)
    _require_no_sharing(scope, moves)
    return [row for row, _ in moves]


def _homes(row: Value, source: Value) -> set[Home]:
    assert isinstance(row.kind, View)
    kind = source.kind
    if not isinstance(row.kind.layout, Scalar):
        raise Unsupported("an array of arrays or records is changed one item at a time")
    if isinstance(kind, ListOf) and kind.python is list:
        return {*row.kind.homes, kind.contents}
    if not _is_field(source) and rows.python_class(kind) not in (tuple, range):
        raise Unsupported(f"this field cannot be {kind.words} itself; put list() round it")
    return {*row.kind.homes}


def _require_no_sharing(scope: Scope, moves: list[tuple[Value, Value]]) -> None:
    """A pile may move to another field only if its own field gets something else."""
    kinds = [source.kind for _, source in moves]
    lists = [kind.contents.root for kind in kinds if isinstance(kind, ListOf)]
    if len(lists) != len(set(lists)):
        raise Unsupported(_SHARED)
    moved = [(row, source) for row, source in moves if _is_field(source)]

    def same(first: Value, second: Value) -> str:
        return scope.op(f"icmp eq ptr {scope.member(first, 0)}, {scope.member(second, 0)}")

    for _, source in moved:
        homes = source.kind.homes  # type: ignore[attr-defined]
        rivals = [row for row, _ in moves if homes & row.kind.homes]  # type: ignore[attr-defined]
        if not rivals or len(moves) == 1:
            raise Unsupported(_SHARED)
        vacated = "false"
        for row in rivals:
            vacated = scope.op(f"or i1 {vacated}, {same(row, source)}")
        scope.give_up_if(scope.negate(vacated), _SHARED)
    for (row, source), (other_row, other_source) in combinations(moved, 2):
        twice = scope.op(f"icmp ugt i1 {same(source, other_source)}, {same(row, other_row)}")
        scope.give_up_if(twice, _SHARED)


def assign(scope: Scope, statement: ast.Assign, following: ast.stmt | None) -> bool:
    """Returns whether the following statement was done too, as in `a = b` and then `b = []`."""
    held = len(scope.held)
    value = scope.evaluate(statement.value)
    assignments = [(target, value) for target in statement.targets]
    together = _is_field(value) and _vacates(statement, following)
    if together:
        assert isinstance(following, ast.Assign)
        assignments.append((following.targets[0], scope.evaluate(following.value)))
    del scope.held[held:]
    refilled = assign_all(scope, assignments)
    source, unpacks = statement.value, isinstance(statement.targets[0], ast.Tuple | ast.List)
    is_list = isinstance(value.kind, ListOf) and value.kind.python is list
    if len(refilled) == 1 and is_list and isinstance(source, ast.Name) and not unpacks:
        [field] = refilled  # from here on, that name means the field
        assert isinstance(field.kind, View)
        scope.names[source.id] = Value(replace(field.kind, was_list=True), field.ir)
    return together


def _vacates(statement: ast.Assign, following: ast.stmt | None) -> bool:
    if not isinstance(following, ast.Assign) or len(following.targets) != 1:
        return False
    if any(isinstance(target, ast.Name) for target in statement.targets):
        return False
    source, fresh = statement.value, following.value
    constants = isinstance(fresh, ast.List) and all(isinstance(e, ast.Constant) for e in fresh.elts)
    is_same = ast.unparse(following.targets[0]) == ast.unparse(source) and not makes_calls(source)
    return is_same and (constants or isinstance(fresh, ast.Name))


def augment(scope: Scope, statement: ast.AugAssign) -> None:
    """As in `x += y`, which changes a list, a pile or a numpy array in place."""
    target, operation = statement.target, expressions.OPERATORS[type(statement.op)]
    place = None if isinstance(target, ast.Name) else Place.of(scope, target)
    before = place.get() if place else scope.evaluate(target)
    scope.held.append(before)
    after = operators.in_place(scope, operation, before, scope.evaluate(statement.value))
    if place is None:
        scope.assign(target, after)
    elif not place.holds_a_row:
        place.set(after)
