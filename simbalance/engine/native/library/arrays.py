"""The part of numpy that compiles. A result's type is found by asking numpy, with samples."""

import ast
import operator
import warnings
from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from simbalance.engine.native.library import plain, plain_arrays
from simbalance.engine.native.library.registry import ON_VALUES, Twin, twin
from simbalance.engine.native.syntax.iteration import pack_tuple
from simbalance.engine.native.syntax.scope import Scope
from simbalance.engine.native.values import grids, numbers, rows
from simbalance.engine.native.values.code import NOTHING, Code, Value, integer
from simbalance.engine.native.values.constants import DTYPES, constant
from simbalance.engine.native.values.conversions import numeric, position, present, real
from simbalance.engine.native.values.kinds import (
    INT,
    NEVER,
    NONE,
    Grid,
    Kind,
    Number,
    Row,
    TupleOf,
    Unsupported,
    number,
)

METHODS: dict[str, Twin] = {}


def _dtype(code: Code, given: Value | None, default: type) -> type:
    if given is None or given.kind is NONE:
        return default
    try:
        dtype: type = np.dtype(given.constant).type if given.is_constant else object
    except TypeError:
        dtype = object
    if dtype not in DTYPES:
        raise Unsupported("this dtype does not compile; use np.int64, np.float64 or np.bool_")
    return dtype


def _samples(kind: Kind) -> list[Any]:
    if isinstance(kind, Grid):
        return [np.ones(1, kind.dtype)]
    if not isinstance(kind, Number):
        raise Unsupported(f"numpy gets {kind.words} here; put np.array() round it")
    return numbers.samples_of(kind)


def _result_dtype(work: Callable[..., Any], *operands: Kind) -> type:
    try:
        with warnings.catch_warnings(action="ignore"):
            results = [work(*row) for row in product(*map(_samples, operands))]
    except TypeError:
        raise Unsupported("numpy cannot do this with these types of number") from None
    dtype, *others = {np.asarray(result).dtype.type for result in results}
    if others or dtype not in DTYPES:
        raise Unsupported("the dtype of this result is not certain; give one, or use float()")
    return dtype


def _shaped_like(code: Code, dtype: type, *operands: Value) -> Value:
    widest = max(operands, key=lambda operand: getattr(operand.kind, "axes", 0))
    return grids.zeros(code, dtype, grids.shape(code, widest))


def elementwise(
    code: Code, operation: Callable[..., Any], *operands: Value, on_items: Any = None
) -> Value:
    if operation is operator.matmul:
        return _dot(code, *operands)
    dtype = _result_dtype(operation, *(operand.kind for operand in operands))
    if operation is operator.pow and np.dtype(dtype).kind == "f":
        raise Unsupported("numpy's powers of fractions differ in the last digit; use a loop")
    work = constant(code.module, on_items or operation)
    if not any(isinstance(operand.kind, Grid) for operand in operands):
        return numbers.to_numpy(code, code.invoke(work, *operands), dtype)
    result = _shaped_like(code, dtype, *operands)
    fill = plain_arrays.fill_from_one if len(operands) == 1 else plain_arrays.fill_from_two
    code.invoke(fill, result, work, *operands)
    return result


def _assign_all(code: Code, array: Value, value: Value) -> None:
    value = present(code, value)
    if isinstance(value.kind, Row | TupleOf | Grid):  # a copy, since the two may overlap
        value = _array(code, value)
        if value.kind.axes > array.kind.axes:  # type: ignore[attr-defined]
            raise Unsupported("this has more axes than the array that it goes into")
    code.invoke(
        plain_arrays.fill_from_one, array, constant(code.module, plain_arrays.itself), value
    )


def in_place(code: Code, operation: Callable[..., Any], array: Value, other: Value) -> Value:
    rows.require_changeable(array.kind)
    result = elementwise(code, operation, array, other)
    assert isinstance(array.kind, Grid)
    if not isinstance(result.kind, Grid) or result.kind.dtype is not array.kind.dtype:
        raise Unsupported("the result has another dtype than the array that it goes into")
    _assign_all(code, array, result)
    return array


def _mask_or_places(array: Value, indexes: tuple[grids.Index, ...]) -> Grid | None:
    first = indexes[0] if len(indexes) == 1 else None
    if not isinstance(first, Value) or not isinstance(first.kind, Grid):
        return None
    if first.kind.axes > 1 or _grid(array).axes > 1 or np.dtype(first.kind.dtype).kind == "f":
        raise Unsupported("an array compiles as an index only on one axis")
    return first.kind


def get_part(code: Code, array: Value, indexes: tuple[grids.Index, ...]) -> Value:
    if chosen := _mask_or_places(array, indexes):
        pick = plain_arrays.masked if chosen.dtype is np.bool_ else plain_arrays.picked
        return code.invoke(pick, array, indexes[0])  # type: ignore[arg-type]
    address, part = grids.located(code, array, indexes)
    return part or grids.load(code, _grid(array).dtype, address)


def set_part(code: Code, array: Value, indexes: tuple[grids.Index, ...], value: Value) -> None:
    rows.require_changeable(array.kind)
    if chosen := _mask_or_places(array, indexes):
        if chosen.dtype is not np.bool_:
            raise Unsupported("setting several places at once does not compile; use a loop")
        code.invoke(plain_arrays.set_masked, array, indexes[0], numeric(code, value)[0])  # type: ignore[arg-type]
        return
    address, part = grids.located(code, array, indexes)
    if part:
        _assign_all(code, part, value)
    else:
        grids.store(code, _grid(array).dtype, address, value)


def _grid(array: Value) -> Grid:
    assert isinstance(array.kind, Grid)
    return array.kind


def attribute(code: Code, array: Value, name: str) -> Value | None:
    kind, lengths = _grid(array), [Value(INT, size) for size in grids.shape(code, array)]
    if name == "size":
        size = lengths[0].ir
        for length in lengths[1:]:
            size = code.op(f"mul nsw i64 {size}, {length.ir}")
        return Value(INT, size)
    if name == "shape":
        return pack_tuple(code, lengths)
    known = {"ndim": kind.axes, "dtype": np.dtype(kind.dtype)}
    return constant(code.module, known[name]) if name in known else None


# Making arrays.


def _lengths(code: Code, shape: Value) -> list[str]:
    parts = code.parts(shape) if isinstance(shape.kind, TupleOf) else (shape,)
    if not parts:
        raise Unsupported("an array without axes does not compile")
    return [grids.whole_index(code, part) for part in parts]


@twin(np.zeros, np.empty)
def _zeros(code: Code, shape: Value, dtype: Value | None = None) -> Value:
    return grids.zeros(code, _dtype(code, dtype, np.float64), _lengths(code, shape))


@twin(np.full)
def _full(code: Code, shape: Value, fill_value: Value, dtype: Value | None = None) -> Value:
    fill_value, kind = numeric(code, fill_value)
    own = _dtype(code, dtype, np.float64) if dtype else _result_dtype(np.array, kind)
    result = grids.zeros(code, own, _lengths(code, shape))
    _assign_all(code, result, fill_value)
    return result


@twin(np.ones)
def _ones(code: Code, shape: Value, dtype: Value | None = None) -> Value:
    return _full(code, shape, integer(1), dtype or NOTHING)


@twin(np.zeros_like, np.empty_like)
def _zeros_like(code: Code, a: Value, dtype: Value | None = None) -> Value:
    a = _as_array(code, a)
    return _shaped_like(code, _dtype(code, dtype, _grid(a).dtype), a)


def _depth_and_items(kind: Kind) -> tuple[int, list[Kind]]:
    """How deep the rows nest, and the kinds that are sure to be among the numbers at the bottom."""
    if isinstance(kind, Grid):
        return kind.axes, [number(kind.dtype)]
    if isinstance(kind, Number) or kind is NEVER:
        return 0, [kind] if kind is not NEVER else []
    inner = [_depth_and_items(part) for part in kind.parts] or [(0, [])]
    if not isinstance(kind, Row | TupleOf) or len({depth for depth, _ in inner}) > 1:
        raise Unsupported(f"{kind.words} cannot go into a numpy array here")
    return inner[0][0] + 1, list(dict.fromkeys(item for _, items in inner for item in items))


def _array(code: Code, source: Value, dtype: Value | None = None) -> Value:
    source = rows.as_row(code, source)
    if isinstance(source.kind, Grid):
        result = _shaped_like(code, _dtype(code, dtype, source.kind.dtype), source)
    else:
        depth, items = _depth_and_items(source.kind)
        inferred = dtype is None or dtype.kind is NONE
        own = _result_dtype(lambda *row: np.array(row), *items) if inferred else None
        lengths, first = [], source
        for level in range(depth):
            lengths.append(rows.length(code, first).ir)
            if inferred or level + 1 < depth:
                empty = code.op(f"icmp eq i64 {lengths[-1]}, 0")
                code.give_up_if(empty, "an empty list goes into a numpy array; give a dtype")
            if level + 1 < depth:
                first = rows.item_at(code, first, "0")
        result = grids.zeros(code, own or _dtype(code, dtype, np.float64), lengths)
    code.invoke(plain_arrays.fill_from_rows, result, source)
    return result


@twin(np.array, on_source=True)
def _array_of_source(scope: Scope, source: ast.expr, /, dtype: ast.expr | None = None) -> Value:
    return _array(scope, scope.evaluate(source, True), scope.evaluate(dtype) if dtype else None)


@twin(np.asarray)
def _as_array(code: Code, a: Value, dtype: Value | None = None) -> Value:
    a = present(code, a)
    if isinstance(a.kind, Grid) and _dtype(code, dtype, a.kind.dtype) is a.kind.dtype:
        return a
    return _array(code, a, dtype)


@twin(np.arange)
def _arange(code: Code, /, *bounds: Value, dtype: Value | None = None) -> Value:
    if any(numeric(code, bound)[1].classes - {int, np.int64} for bound in bounds):
        raise Unsupported("np.arange compiles for plain whole numbers; use int()")
    own = constant(code.module, _dtype(code, dtype, np.int64))
    return _array(code, code.invoke(range, *bounds), own)


@twin(np.copy)
def _copy(code: Code, a: Value, /) -> Value:
    return _array(code, a)


def _astype(code: Code, array: Value, dtype: Value) -> Value:
    return _array(code, array, dtype)


def _fill(code: Code, array: Value, value: Value, /) -> Value:
    _assign_all(code, array, numeric(code, value)[0])
    return NOTHING


def _flatten(code: Code, array: Value, /) -> Value:
    return _array(code, code.invoke(plain_arrays.flat, array))


def _as_scalar(dtype: type, code: Code, value: Value, /) -> Value:
    return numbers.to_numpy(code, value, dtype)


for _type in DTYPES:
    twin(_type)(partial(_as_scalar, _type))


# Item by item.


def _on_a_real(name: str, code: Code, x: Value, /) -> Value:
    """Those functions whose result is exact, and so the same by whatever way it is found."""
    if isinstance(x.kind, Grid):
        return elementwise(code, getattr(np, name), x)
    dtype = _result_dtype(getattr(np, name), numeric(code, x)[1])
    if np.dtype(dtype).kind != "f":
        return numbers.to_numpy(code, x, dtype)
    result = code.external(f"llvm.{name}.f64", "double", f"double {real(code, x)}")
    return numbers.to_numpy(code, Value(number(np.float64), result), dtype)


def _on_items(function: Any, on_items: Any, code: Code, /, *operands: Value) -> Value:
    if len(operands) != function.nin:
        raise Unsupported("this call does not compile with these arguments")
    listed = (_as_array(code, o) if isinstance(o.kind, Row | TupleOf) else o for o in operands)
    return elementwise(code, function, *listed, on_items=on_items)


for _name in ("sqrt", "floor", "ceil", "rint"):
    twin(getattr(np, _name))(partial(_on_a_real, _name))
twin(np.abs)(partial(_on_items, np.abs, abs))
twin(np.minimum)(partial(_on_items, np.minimum, plain_arrays.smaller))
twin(np.maximum)(partial(_on_items, np.maximum, plain_arrays.larger))


@twin(np.clip)
def _clip(code: Code, a: Value, low: Value, high: Value, /) -> Value:
    return code.invoke(np.minimum, code.invoke(np.maximum, a, low), high)


@twin(np.where)
def _where(code: Code, condition: Value, /, *options: Value) -> Value:
    condition = _as_array(code, condition)
    if not options:
        return pack_tuple(code, [code.invoke(plain_arrays.flatnonzero, _vector(code, condition))])
    if len(options) != 2:
        raise Unsupported("np.where takes a condition, and two values or none")
    dtype = _result_dtype(np.where, condition.kind, *(option.kind for option in options))
    result = _shaped_like(code, dtype, condition, *options)
    code.invoke(plain_arrays.fill_by_choice, result, condition, *options)
    return result


# On whole arrays.


def _vector(code: Code, a: Value, kinds: str = "biuf") -> Value:
    a = _as_array(code, a)
    if _grid(a).axes > 1:
        raise Unsupported("this compiles for an array with one axis; loop over the rows")
    return _of_types(a, kinds)


def _of_types(array: Value, kinds: str) -> Value:
    dtype = np.dtype(_grid(array).dtype)
    if dtype.kind not in kinds or dtype == np.float32:
        raise Unsupported(f"this does not compile for an array of {dtype}; use a loop")
    return array


def _sum(code: Code, a: Value, /) -> Value:
    a = _as_array(code, a)
    if _grid(a).dtype is np.float64:
        return code.invoke(plain_arrays.sum_of_reals, _vector(code, a))
    return code.invoke(plain_arrays.sum_of_wholes, _of_types(a, "bi"))


def _prod(code: Code, a: Value, /) -> Value:
    return code.invoke(plain_arrays.product, _of_types(_as_array(code, a), "bi"))


def _dot(code: Code, a: Value, b: Value, /) -> Value:
    a, b = _vector(code, a, "i"), _vector(code, b, "i")
    total = code.invoke(plain_arrays.dot, a, b)
    return numbers.to_numpy(code, total, _result_dtype(np.dot, a.kind, b.kind))


def _cumsum(code: Code, a: Value, /) -> Value:
    a = _vector(code, a)
    result = _shaped_like(code, _result_dtype(np.cumsum, a.kind), a)
    code.invoke(plain_arrays.fill_cumulative, result, a)
    return result


def _argsort(code: Code, a: Value, /, *, kind: Value = NOTHING) -> Value:
    if kind.constant not in ("stable", "mergesort"):
        raise Unsupported('the order of ties is not known here; add kind="stable"')
    return code.invoke(plain_arrays.stable_argsort, _vector(code, a))


@twin(np.bincount)
def _bincount(code: Code, x: Value, /, *, minlength: Value | None = None) -> Value:
    least = Value(INT, position(code, minlength)) if minlength else integer(0)
    return code.invoke(plain_arrays.bincount, _vector(code, x, "iu"), least)


def _on_any_array(function: Callable[..., Any], code: Code, a: Value, /) -> Value:
    return code.invoke(function, _as_array(code, a))


def _on_a_vector(function: Callable[..., Any], code: Code, a: Value, /) -> Value:
    return code.invoke(function, _vector(code, a))


METHODS |= {
    "sum": _sum,
    "prod": _prod,
    "dot": _dot,
    "cumsum": _cumsum,
    "argsort": _argsort,
    "clip": _clip,
    "copy": _copy,
    "mean": partial(_on_any_array, plain_arrays.mean),
    "max": partial(_on_any_array, plain_arrays.largest),
    "min": partial(_on_any_array, plain_arrays.smallest),
    "argmax": partial(_on_any_array, plain_arrays.argmax),
    "argmin": partial(_on_any_array, plain_arrays.argmin),
    "any": partial(_on_any_array, plain_arrays.any_of),
    "all": partial(_on_any_array, plain_arrays.all_of),
}
ON_VALUES.update({id(getattr(np, name)): method for name, method in METHODS.items()})
METHODS |= {
    "astype": _astype,
    "fill": _fill,
    "flatten": _flatten,
    "sort": partial(_on_a_vector, plain.sort),
}
twin(np.sort)(partial(_on_a_vector, plain_arrays.sorted_copy))
twin(np.unique)(partial(_on_any_array, plain_arrays.unique))
twin(np.count_nonzero)(partial(_on_any_array, plain_arrays.count_nonzero))
twin(np.flatnonzero)(partial(_on_any_array, plain_arrays.flatnonzero))
