"""Global lists and tuples of numbers, as read-only tables in the compiled code."""

from hashlib import blake2b
from typing import Any

from llvmlite import ir
from numba.core.imputils import lower_constant

from simbalance.engine.model.layout import BOOL, FLOAT, INT, LONG, Layout, Sequence
from simbalance.engine.model.records import Array
from simbalance.engine.model.settings import serialise
from simbalance.engine.native.types import BYTES, I8, I64, ArrayType, at, make_array


class Table:
    def __init__(self, layout: Sequence, values: Any) -> None:
        self.length = len(values)
        self.data = serialise(layout, values)[layout.size :]
        self.symbol = f"table.{blake2b(self.data, digest_size=12).hexdigest()}"
        self._numba_type_ = ArrayType(Array, layout.item, readonly=True)


def table_of(values: list[Any] | tuple[Any, ...]) -> Table | None:
    """`values` as a table, if they are numbers or equally deep lists of numbers."""
    item = _item_layout(list(values))
    return Table(Sequence(Array, item, "span"), values) if item else None


def _item_layout(items: list[Any]) -> Layout | None:
    if not items:
        return None
    if all(type(item) in (list, tuple) for item in items):
        inner = _item_layout([value for item in items for value in item])
        return Sequence(Array, inner, "span") if inner else None
    if all(isinstance(item, bool) for item in items):
        return BOOL
    if all(isinstance(item, int) and abs(item) < 2**63 for item in items):
        return INT if all(abs(item) < 2**31 for item in items) else LONG
    return FLOAT if all(isinstance(item, int | float) for item in items) else None


@lower_constant(ArrayType)
def _lower_table(context: Any, builder: Any, kind: ArrayType, table: Table) -> Any:
    data = builder.module.globals.get(table.symbol)
    if data is None:
        content = ir.Constant(ir.ArrayType(I8, len(table.data)), bytearray(table.data))
        data = ir.GlobalVariable(builder.module, content.type, table.symbol)
        data.linkage, data.global_constant, data.initializer = "linkonce_odr", True, content
        data.align = 32
    return make_array(builder, at(builder, builder.bitcast(data, BYTES), 0), I64(table.length))
