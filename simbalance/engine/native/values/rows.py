"""Whatever has items by position: arrays, piles, lists, tuples, ranges and global tables."""

from dataclasses import replace
from enum import Enum, EnumType, auto
from functools import reduce

from simbalance.engine.model.layout import PILE_HEADER
from simbalance.engine.model.records import Array
from simbalance.engine.native.library import plain
from simbalance.engine.native.values import grids, heap, records
from simbalance.engine.native.values.code import Code, Value, integer
from simbalance.engine.native.values.constants import constant
from simbalance.engine.native.values.conversions import convert, position, present
from simbalance.engine.native.values.joining import join
from simbalance.engine.native.values.kinds import (
    INT,
    NEVER,
    NONE,
    Broken,
    DictOf,
    DictView,
    Grid,
    Kind,
    ListOf,
    OneOf,
    Range,
    Row,
    SetOf,
    Table,
    TupleOf,
    Unsupported,
    View,
)
from simbalance.engine.native.values.numbers import guarded_sum

CHANGES_A_GLOBAL = (
    "this changes a global, which would carry over from one game to the next. "
    "Keep what changes in the state, or work on a copy"
)


class Spelling(Enum):
    """How an index is written. A state's arrays count from the end only for a constant."""

    CONSTANT = auto()
    WORKED_OUT = auto()
    EITHER = auto()  # as `a if c else -1`, which the interpreter may take for a constant


def as_row(code: Code, value: Value) -> Value:
    """An enum's class and a constant text are rows too, of their members and their letters."""
    value = present(code, value)
    if isinstance(value.kind, OneOf) and value.is_constant:
        thing = value.constant
        if type(thing) is str or isinstance(thing, EnumType):
            value = constant(code.module, list(thing))
    if not isinstance(value.kind, Row | TupleOf | Grid):
        raise Unsupported(f"this needs a list or the like, but gets {value.kind.words}")
    return value


def python_class(kind: Kind) -> type | None:
    """Which of list, tuple and range it compares as, if that is certain."""
    if isinstance(kind, TupleOf):
        return tuple if issubclass(kind.python, tuple) else list
    return kind.python if isinstance(kind, Row) else None


def length(code: Code, row: Value) -> Value:
    row = present(code, row)
    if isinstance(row.kind, SetOf | DictOf | DictView):
        return length(code, code.parts(row)[0])
    row = as_row(code, row)
    if row.is_constant:
        return integer(len(row.constant))
    match row.kind:
        case TupleOf(items):
            return integer(len(items))
        case ListOf():
            return Value(INT, code.load("i64", row.ir, heap.LENGTH))
        case View(is_pile=True):
            header = code.at(code.member(row, 0), -PILE_HEADER)
            return Value(INT, code.load("i64", header, records.PILE_LENGTH))
    return Value(INT, code.member(row, 1))


def set_length(code: Code, row: Value, new_length: str) -> None:
    """Of a pile, or of a list that gets no longer."""
    if isinstance(row.kind, ListOf):
        code.store(f"i64 {new_length}", row.ir, heap.LENGTH)
    else:
        header = code.at(code.member(row, 0), -PILE_HEADER)
        code.store(f"i64 {new_length}", header, records.PILE_LENGTH)


def _address(code: Code, row: Value, index: str) -> str:
    if isinstance(row.kind, View):
        offset = code.op(f"mul nsw i64 {index}, {row.kind.layout.size}")
        return code.at(code.member(row, 0), offset)
    assert isinstance(row.kind, Table)
    return code.at(code.member(row, 0), index, "i32" if row.kind.narrow else row.kind.item.llvm)


def item_at(code: Code, row: Value, index: str) -> Value:
    """The index is known to be within the row."""
    kind = row.kind
    if isinstance(kind, TupleOf):
        return _item_of_tuple(code, row, index)
    if isinstance(kind, Grid):
        return grids.along_first_axis(code, row, index)
    assert isinstance(kind, Row)
    if kind.item is NEVER:
        code.fail()
    if isinstance(kind, Range):
        offset = code.op(f"mul nsw i64 {index}, {code.member(row, 2)}")
        return Value(INT, code.op(f"add nsw i64 {code.member(row, 0)}, {offset}"))
    if isinstance(kind, ListOf):
        address = heap.item_address(code, row, index)
        return Value(kind.item, code.load(kind.item.llvm, address, heap.ITEM))
    address = _address(code, row, index)
    if isinstance(kind, View):
        return records.load(code, kind.layout, kind.item, address, records.item_region(kind))
    assert isinstance(kind, Table)
    if kind.narrow:
        return Value(kind.item, code.op(f"sext i32 {code.load('i32', address, 'table')} to i64"))
    return Value(kind.item, code.load(kind.item.llvm, address, "table"))


def _item_of_tuple(code: Code, row: Value, index: str) -> Value:
    kind = reduce(join, (NEVER, *row.kind.parts))
    if kind is NEVER:
        code.fail()
    if isinstance(kind, Broken):
        raise Unsupported(f"the item is {kind.cause}; unpack the tuple into names")
    first, *others = (convert(code, part, kind).ir for part in code.parts(row))
    for place, other in enumerate(others, 1):
        first = code.select(code.op(f"icmp eq i64 {index}, {place}"), kind.llvm, other, first)
    return Value(kind, first)


def _checked_index(code: Code, row: Value, index: Value, spelling: Spelling) -> str:
    place, size = position(code, index), length(code, row).ir
    strict = isinstance(row.kind, View) and not row.kind.frozen and not row.kind.was_list
    if spelling is Spelling.CONSTANT or not strict:
        place = grids.from_end(code, place, size)
    if code.checked:
        outside = code.op(f"icmp uge i64 {place}, {size}")
        if strict and spelling is Spelling.EITHER:
            code.give_up_if(outside, "an index below 0 is picked here; write x[-1] by itself")
        else:
            code.fail_if(outside)
    return place


def get_item(code: Code, row: Value, index: Value, spelling: Spelling) -> Value:
    row = as_row(code, row)
    if index.is_constant and isinstance(index.constant, int):
        known = code.parts(row) if isinstance(row.kind, TupleOf) else None
        if known is not None and -len(known) <= index.constant < len(known):
            return known[index.constant]
        if row.is_constant and -len(row.constant) <= index.constant < len(row.constant):
            return constant(code.module, row.constant[index.constant])
    return item_at(code, row, _checked_index(code, row, index, spelling))


def require_changeable(kind: Kind) -> None:
    if isinstance(kind, SetOf | DictOf):
        if python_class(kind.parts[0]) is frozenset:
            raise Unsupported("a frozenset cannot be changed; make a set of it with set()")
        if isinstance(kind.parts[0], Table):
            raise Unsupported(CHANGES_A_GLOBAL, forbidden=True)
    elif isinstance(kind, Grid):
        if kind.frozen:
            raise Unsupported(CHANGES_A_GLOBAL, forbidden=True)
    elif isinstance(kind, Table) and kind.python is list:
        raise Unsupported(CHANGES_A_GLOBAL, forbidden=True)
    elif isinstance(kind, View) and kind.frozen and kind.python is list:
        raise Unsupported(records.SETTINGS_ARE_FIXED)
    elif not isinstance(kind, View | ListOf) or kind.python is not list:
        raise Unsupported(f"{kind.words} cannot be changed; make a list of it with list()")


def set_item(code: Code, row: Value, index: Value, item: Value, spelling: Spelling) -> None:
    require_changeable(row.kind)
    place = _checked_index(code, row, index, spelling)
    if isinstance(row.kind, View):
        address = _address(code, row, place)
        records.store(code, row.kind.layout, address, item, records.item_region(row.kind))
    else:
        item = heap.admitted(code, row, item)
        code.store(item.typed, heap.item_address(code, row, place), heap.ITEM)


def make_range(code: Code, start: str, stop: str, step: Value) -> Value:
    stride = position(code, step)
    span = guarded_sum(code, "sub", stop, start)
    if stride != "1":
        code.fail_if(code.op(f"icmp eq i64 {stride}, 0"))
        backwards = code.op(f"icmp slt i64 {stride}, 0")
        span = code.select(backwards, "i64", guarded_sum(code, "sub", "0", span), span)
        size = code.external("llvm.abs.i64", "i64", f"i64 {stride}", "i1 false")
        steps = code.op(f"udiv i64 {code.op(f'sub i64 {span}, 1')}, {size}")
        some = code.op(f"icmp sgt i64 {span}, 0")
        span = code.select(some, "i64", code.op(f"add i64 {steps}, 1"), "0")
    count = code.external("llvm.smax.i64", "i64", f"i64 {span}", "i64 0")
    return code.pack(Range(), [f"i64 {start}", f"i64 {count}", f"i64 {stride}"])


def get_slice(code: Code, row: Value, bounds: list[Value], borrowed: bool) -> Value:
    """A copy. If it is `borrowed`, it is read at once and dropped, so the items can stay put."""
    cut = _constant_slice(bounds)
    if cut and type(row.constant) in (str, tuple):
        return constant(code.module, row.constant[cut])
    row = present(code, row)
    kind, python = row.kind, python_class(row.kind)
    if cut and isinstance(kind, TupleOf) and python is tuple:
        items = code.parts(row)[cut]
        return code.group(TupleOf(tuple(item.kind for item in items)), items)
    if python not in (list, tuple):
        raise Unsupported(f"a slice of {kind.words} does not compile")
    places = grids.slice_places(code, length(code, row).ir, bounds)
    stays = borrowed or python is tuple or (isinstance(kind, View) and kind.window)
    if isinstance(kind, View | Table) and stays and bounds[2].kind is NONE:
        first = _address(code, row, code.member(places, 0))
        part = replace(kind, cls=Array) if isinstance(kind, View) else kind
        return records.view(code, part, first, code.member(places, 1))
    copy = heap.new_list(code, "slice")
    code.invoke(plain.gather, copy, row, places)
    return as_tuple(copy) if python is tuple else copy


def _constant_slice(bounds: list[Value]) -> slice | None:
    known = [bound.constant for bound in bounds]
    if all(bound is None or isinstance(bound, int) for bound in known) and known[2] != 0:
        return slice(*known)
    return None


def copied(code: Code, *rows: Value, role: str = "copy") -> Value:
    """A new list with the items of all the rows."""
    result = heap.new_list(code, role)
    for row in rows:
        code.invoke(plain.extend, result, row)
    return result


def as_tuple(items: Value) -> Value:
    """A list that nobody else holds, from now on as a tuple."""
    assert isinstance(items.kind, ListOf)
    return Value(ListOf(items.kind.contents, tuple), items.ir)
