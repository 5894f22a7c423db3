"""numpy's arrays: making them, their items, and views of their parts."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from simbalance.engine.native.library import plain
from simbalance.engine.native.values import heap
from simbalance.engine.native.values.code import Code, Value
from simbalance.engine.native.values.constants import DTYPES
from simbalance.engine.native.values.conversions import numeric, position
from simbalance.engine.native.values.kinds import INT, NONE, Grid, Unsupported, number
from simbalance.engine.native.values.numbers import guarded_sum, to_numpy

# An index along one axis: a number, or a slice's start, stop and step.
Index = Value | list[Value]


def from_end(code: Code, index: str, size: str) -> str:
    if index.isdigit():
        return index
    negative = code.op(f"icmp slt i64 {index}, 0")
    return code.select(negative, "i64", code.op(f"add i64 {index}, {size}"), index)


def slice_places(code: Code, size: str, bounds: list[Value]) -> Value:
    """The range of positions that a slice takes from a row of this size."""
    return code.invoke(plain.slice_places, Value(INT, size), *bounds)


def shape(code: Code, grid: Value) -> list[str]:
    assert isinstance(grid.kind, Grid)
    return [code.member(grid, 1 + 2 * axis) for axis in range(grid.kind.axes)]


def _strides(code: Code, grid: Value) -> list[str]:
    assert isinstance(grid.kind, Grid)
    strides = [code.member(grid, 2 + 2 * axis) for axis in range(grid.kind.axes)]
    return [*strides[:-1], "1"] if grid.kind.dense else strides


def _grid(code: Code, kind: Grid, address: str, axes: Sequence[tuple[str, str]]) -> Value:
    numbers = (f"i64 {part}" for axis in axes for part in axis)
    return code.pack(replace(kind, axes=len(axes)), [f"ptr {address}", *numbers])


def zeros(code: Code, dtype: type, lengths: Sequence[str]) -> Value:
    axes, count = [], "1"
    for size in reversed(lengths):
        code.fail_if(code.op(f"icmp slt i64 {size}, 0"))
        axes.append((size, count))
        count = guarded_sum(code, "mul", count, size)
    item_size = np.dtype(dtype).itemsize
    address = heap.take(code, count, item_size)
    heap.zero(code, address, code.op(f"mul i64 {count}, {item_size}"))
    return _grid(code, Grid(dtype, len(axes)), address, axes[::-1])


def load(code: Code, dtype: type, address: str) -> Value:
    kind, llvm = number(dtype), DTYPES[dtype]
    stored = code.load(llvm, address, f"{llvm} of numpy")
    if dtype is np.bool_:
        return Value(kind, code.op(f"icmp ne i8 {stored}, 0"))
    if llvm == kind.llvm:
        return Value(kind, stored)
    widen = "fpext" if llvm == "float" else "sext" if np.dtype(dtype).kind == "i" else "zext"
    return Value(kind, code.op(f"{widen} {llvm} {stored} to {kind.llvm}"))


def store(code: Code, dtype: type, address: str, value: Value) -> None:
    value, llvm = to_numpy(code, value, dtype), DTYPES[dtype]
    stored = value.ir
    if llvm != value.kind.llvm:
        narrow = "zext" if dtype is np.bool_ else "fptrunc" if llvm == "float" else "trunc"
        stored = code.op(f"{narrow} {value.typed} to {llvm}")
    code.store(f"{llvm} {stored}", address, f"{llvm} of numpy")


def _step(code: Code, kind: Grid, address: str, index: str, stride: str) -> str:
    return code.at(address, code.op(f"mul nsw i64 {index}, {stride}"), DTYPES[kind.dtype])


def along_first_axis(code: Code, grid: Value, index: str) -> Value:
    assert isinstance(grid.kind, Grid)
    (_, stride), *rest = zip(shape(code, grid), _strides(code, grid), strict=True)
    address = _step(code, grid.kind, code.member(grid, 0), index, stride)
    return _grid(code, grid.kind, address, rest) if rest else load(code, grid.kind.dtype, address)


def located(code: Code, grid: Value, indexes: Sequence[Index]) -> tuple[str, Value | None]:
    """The address of the part, and a view of it unless it is a single item."""
    kind = grid.kind
    assert isinstance(kind, Grid)
    if len(indexes) > kind.axes:
        raise Unsupported(f"this array has {kind.axes} axes, but gets {len(indexes)} indexes")
    axes = list(zip(shape(code, grid), _strides(code, grid), strict=True))
    address, kept = code.member(grid, 0), []
    for index, (size, stride) in zip(indexes, axes, strict=False):
        if isinstance(index, list):
            places = slice_places(code, size, index)
            start, count, step = (code.member(places, part) for part in range(3))
            plain_step = index[2].kind is NONE
            kept.append((count, stride if plain_step else code.op(f"mul i64 {stride}, {step}")))
        else:
            start = from_end(code, whole_index(code, index), size)
            if code.checked:
                code.fail_if(code.op(f"icmp uge i64 {start}, {size}"))
        address = _step(code, kind, address, start, stride)
    kept += axes[len(indexes) :]
    if not kept:
        return address, None
    return address, _grid(code, replace(kind, dense=kept[-1][1] == "1"), address, kept)


def whole_index(code: Code, index: Value) -> str:
    index, kind = numeric(code, index)
    if any(getattr(cls, "cls", cls) is bool for cls in kind.classes):
        raise Unsupported("numpy takes True and False as a mask, not as an index; use int()")
    return position(code, index)
