"""Python's built-in functions."""

import ast
import operator
from collections.abc import Callable
from functools import partial

import numpy as np

from simbalance.engine.native.library import operators, plain
from simbalance.engine.native.library.registry import twin
from simbalance.engine.native.syntax.iteration import Items, pack_tuple
from simbalance.engine.native.syntax.scope import Path, Scope
from simbalance.engine.native.syntax.source import makes_calls
from simbalance.engine.native.values import comparisons, heap, numbers, rows
from simbalance.engine.native.values.code import FALSE, NOTHING, Unreachable, Value, integer
from simbalance.engine.native.values.constants import constant
from simbalance.engine.native.values.conversions import (
    convert,
    numeric,
    opened,
    position,
    present,
    real,
)
from simbalance.engine.native.values.joining import join
from simbalance.engine.native.values.kinds import (
    BOOL,
    FLOAT,
    INT,
    NONE,
    Broken,
    DictOf,
    Form,
    Maybe,
    Number,
    OneOf,
    SetOf,
    Stored,
    Unsupported,
    is_numpy,
    is_real,
)

_PLAIN_NUMBERS = {int, bool, float, Stored(bool)}


@twin(len, on_source=True)
def _len(scope: Scope, items: ast.expr, /) -> Value:
    value = scope.evaluate(items, borrowed=True)
    if isinstance(value.kind, OneOf) and value.kind.is_text:
        return comparisons.tabulated(scope, len, value)
    return rows.length(scope, value)


@twin(range)
def _range(
    scope: Scope, first: Value, stop: Value | None = None, step: Value | None = None, /
) -> Value:
    start, end = (first, stop) if stop else (integer(0), first)
    return rows.make_range(scope, position(scope, start), position(scope, end), step or integer(1))


@twin(operator.index)
def _index(scope: Scope, number: Value, /) -> Value:
    return Value(INT, position(scope, number))


@twin(bool)
def _bool(scope: Scope, value: Value = FALSE, /) -> Value:
    return comparisons.truth(scope, value)


@twin(int)
def _int(scope: Scope, value: Value = FALSE, /) -> Value:
    if isinstance(value.kind, OneOf) and value.kind.is_text:
        return comparisons.tabulated(scope, int, value)
    return numbers.to_whole(scope, value)


@twin(float)
def _float(scope: Scope, value: Value = FALSE, /) -> Value:
    if isinstance(value.kind, OneOf):
        return comparisons.tabulated(scope, float, value)
    if value.is_constant and isinstance(value.kind, Number):
        return constant(scope.module, float(value.constant))
    return Value(FLOAT, real(scope, value))


@twin(ord)
def _ord(scope: Scope, letter: Value, /) -> Value:
    return comparisons.tabulated(scope, ord, letter)


@twin(divmod)
def _divmod(scope: Scope, a: Value, b: Value, /) -> Value:
    both = (operator.floordiv, operator.mod)
    return pack_tuple(scope, [numbers.arithmetic(scope, operation, a, b) for operation in both])


@twin(round)
def _round(scope: Scope, number: Value, ndigits: Value = NOTHING) -> Value:
    number, kind = numeric(scope, number)
    if np.bool_ in kind.classes or (kind.from_numpy and ndigits.kind is not NONE):
        raise Unsupported("numpy rounds its numbers in its own way; put float() round this one")
    if ndigits.kind is NONE:
        return numbers.to_whole(scope, number, "rint")
    if not isinstance(ndigits.kind, Number):
        raise Unsupported(f"the digits of round() are {ndigits.kind.words}")
    return scope.invoke(plain.round_any, number, Value(INT, position(scope, ndigits)))


@twin(isinstance, on_source=True)
def _isinstance(scope: Scope, node: ast.expr, wanted: ast.expr, /) -> Value:
    value = scope.evaluate(node)
    options = wanted.elts if isinstance(wanted, ast.Tuple) else [wanted]
    classes = tuple(scope.evaluate(option).constant for option in options)
    if not all(isinstance(cls, type) for cls in classes):
        raise Unsupported("isinstance compiles with a class, or a tuple of classes")
    return _is_instance(scope, value, classes)


def _is_instance(scope: Scope, value: Value, classes: tuple[type, ...]) -> Value:
    kind = value.kind
    if isinstance(kind, Maybe) and not isinstance(None, classes):
        flag, inner = opened(scope, value)
        return Value(BOOL, scope.op(f"and i1 {flag}, {_is_instance(scope, inner, classes).ir}"))
    if kind is NONE or isinstance(kind, OneOf):
        return comparisons.tabulated(scope, lambda thing: isinstance(thing, classes), value)
    if isinstance(kind, Number):
        answers: dict[bool, set[bool]] = {False: set(), True: set()}  # by whether it is real
        for cls in kind.classes:
            for option in (cls.cls, int) if isinstance(cls, Stored) else (cls,):
                answers[is_real(option)].add(issubclass(option, classes))
        if len(either := answers[False] | answers[True]) == 1:
            return comparisons.known(*either)
        if kind.form is Form.MIXED and len(answers[False]) == len(answers[True]) == 1:
            is_whole = scope.member(value, 1)
            return Value(BOOL, is_whole if True in answers[False] else scope.negate(is_whole))
    raise Unsupported(f"isinstance on {kind.words} does not compile here")


# What goes through items.


@twin(sum, on_source=True)
def _sum(scope: Scope, iterable: ast.expr, /, start: ast.expr | None = None) -> Value:
    items = Items(scope, iterable, any_order=True, only_read=not (start and makes_calls(start)))
    total, error = scope.temporary("sum"), scope.temporary("error")
    first = scope.evaluate(start) if start else integer(0)
    scope.names[total], scope.names[error] = numeric(scope, first)[0], constant(scope.module, 0.0)
    compensated = []

    def add(item: Value) -> None:
        (so_far, kind), (item, other) = numeric(scope, scope.read(total)), numeric(scope, item)
        if not items.first.in_order and not (kind.is_whole and other.is_whole):
            raise Unsupported(
                "a sum of fractions depends on their order; put sorted() round the set"
            )
        classes = kind.classes | other.classes
        all_numpy = all(map(is_numpy, other.classes))
        if not plain.SUM_COMPENSATES or float not in classes or all_numpy:
            scope.names[total] = numbers.arithmetic(scope, operator.add, so_far, item)
            return
        if not classes <= _PLAIN_NUMBERS:
            raise Unsupported("this sum mixes fractions with enums or numpy's numbers; use float()")
        step = scope.invoke(plain.add_with_error, so_far, scope.read(error), item)
        scope.names[total], scope.names[error] = scope.parts(step)
        compensated.append(True)

    items.for_each(add, [total, error])
    result, correction = scope.take(total), scope.take(error)
    return scope.invoke(plain.corrected, result, correction) if compensated else result


def _first_of(scope: Scope, items: Items, stop: Callable[[Value], list[Path]], name: str) -> Value:
    """`name` holds the answer, unless `stop` sets it on a way out of the loop."""
    ways_out: list[Path] = []

    def use(item: Value) -> None:
        ways_out.extend(stop(item))
        raise Unreachable

    ends = scope.follow([scope.here()], lambda: items.for_each(use))
    scope.meet(ends + ways_out)
    return scope.take(name)


def _any_or_all(settles: bool, scope: Scope, iterable: ast.expr, /) -> Value:
    direct = not isinstance(iterable, ast.GeneratorExp)
    items, name = Items(scope, iterable, direct, only_read=True), scope.temporary("answer")

    def stop(item: Value) -> list[Path]:
        yes, no = scope.split(item)
        settled, onward = (yes, no) if settles else (no, yes)
        scope.loops[-1].continues += onward
        for path in settled:
            path.names[name] = comparisons.known(settles)
        return settled

    scope.names[name] = comparisons.known(not settles)
    return _first_of(scope, items, stop, name)


twin(any, on_source=True)(partial(_any_or_all, True))
twin(all, on_source=True)(partial(_any_or_all, False))


@twin(next, on_source=True)
def _next(scope: Scope, generator: ast.expr, default: ast.expr | None = None, /) -> Value:
    if not isinstance(generator, ast.GeneratorExp):
        raise Unsupported("`next` compiles only with a generator written inside it")
    items, name = Items(scope, generator), scope.temporary("next")
    if default:
        fallback = scope.evaluate(default)
        scope.names[name] = fallback

    def stop(item: Value) -> list[Path]:
        return [Path(scope.block, {**scope.names, name: item})]

    return _first_of(scope, items, stop, name)


def _extreme(
    beats: numbers.Operator,
    scope: Scope,
    first: ast.expr,
    /,
    *others: ast.expr,
    key: ast.expr | None = None,
    default: ast.expr | None = None,
) -> Value:
    if others and default:
        raise Unsupported("`default` goes with one list, not with several values")
    if others and not key:
        best, *rest = [scope.evaluate(node) for node in (first, *others)]
        for rival in rest:
            best = _better(scope, comparisons.ordered(scope, beats, rival, best), rival, best)
        return best
    source = ast.Tuple([first, *others]) if others else first
    quiet = not key and not (default and makes_calls(default))
    items, name = Items(scope, source, any_order=not key, only_read=quiet), scope.temporary("best")
    measure = scope.evaluate(key) if key else NOTHING
    fallback = scope.evaluate(default) if default else None
    scope.names[name] = NOTHING

    def consider(item: Value) -> None:
        worth = item if measure.kind is NONE else scope.invoke(measure, item)
        rival, best = pack_tuple(scope, [worth, item]), scope.read(name)
        if best.kind is not NONE:
            found, best = opened(scope, best)

            def wins() -> str:
                return comparisons.ordered(scope, beats, worth, scope.parts(best)[0]).ir

            won = scope.only_if(found, "i1", wins, "true")
            rival = _better(scope, Value(BOOL, won), rival, best)
        scope.names[name] = rival

    items.for_each(consider, [name])
    return _winner(scope, scope.take(name), fallback)


def _winner(scope: Scope, best: Value, fallback: Value | None) -> Value:
    if fallback is None:
        return scope.parts(present(scope, best))[1]
    if best.kind is NONE:
        return fallback
    found, pair = opened(scope, best)
    return _better(scope, Value(BOOL, found), scope.parts(pair)[1], fallback)


def _better(scope: Scope, wins: Value, rival: Value, best: Value) -> Value:
    if wins.is_constant:
        return rival if wins.constant else best
    kind = join(best.kind, rival.kind)
    if isinstance(kind, Broken):
        raise Unsupported(f"the result is {kind.cause}; keep to one kind")
    rival, best = convert(scope, rival, kind), convert(scope, best, kind)
    return Value(kind, scope.select(wins.ir, kind.llvm, rival.ir, best.ir))


twin(min, on_source=True)(partial(_extreme, operator.lt))
twin(max, on_source=True)(partial(_extreme, operator.gt))


def _listed(scope: Scope, items: Items | None, role: str) -> Value:
    scope.held.append(result := heap.new_list(scope, role))
    if items:
        items.for_each(partial(heap.append, scope, result))
    return result


@twin(list, on_source=True)
def _list(scope: Scope, iterable: ast.expr | None = None, /) -> Value:
    return _listed(scope, Items(scope, iterable, only_read=True) if iterable else None, "list")


@twin(tuple, on_source=True)
def _tuple(scope: Scope, iterable: ast.expr | None = None, /) -> Value:
    return rows.as_tuple(_list(scope, iterable))


@twin(sorted, on_source=True)
def _sorted(
    scope: Scope,
    iterable: ast.expr,
    /,
    *,
    key: ast.expr | None = None,
    reverse: ast.expr | None = None,
) -> Value:
    given = {name: node for name, node in (("key", key), ("reverse", reverse)) if node}
    items = Items(scope, iterable, any_order=not key, only_read=not makes_calls(*given.values()))
    keywords = {name: scope.evaluate(node) for name, node in given.items()}
    result = _listed(scope, items, "sorted")
    scope.call(plain.sort, [result], keywords)
    return result


def new_set(scope: Scope) -> Value:
    members = _listed(scope, None, "members")
    return scope.group(SetOf(members.kind), [members])  # type: ignore[arg-type]


def new_dict(scope: Scope) -> Value:
    keys, values = _listed(scope, None, "keys"), _listed(scope, None, "values")
    return scope.group(DictOf(keys.kind, values.kind), [keys, values])  # type: ignore[arg-type]


@twin(set, on_source=True)
def _set(scope: Scope, iterable: ast.expr | None = None, /) -> Value:
    items = Items(scope, iterable, any_order=True, only_read=True) if iterable else None
    members = new_set(scope)
    if items:
        items.for_each(partial(operators.add_member, scope, members))
    return members


@twin(dict)
def copy_of_dict(scope: Scope, other: Value | None = None, /) -> Value:
    if other and not isinstance(other.kind, DictOf):
        raise Unsupported(f"dict() of {other.kind.words} does not compile; use a comprehension")
    mapping = new_dict(scope)
    if other:
        for own, theirs in zip(scope.parts(mapping), scope.parts(other), strict=True):
            scope.invoke(plain.extend, own, theirs)
    return mapping
