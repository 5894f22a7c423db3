"""numba's types for records, arrays and choices, and how they are read and written.

They are bare pointers into the memory that `layout` describes. numba's own records and arrays
count references and carry shapes and strides, which costs much time to compile and some to run.
"""

import operator
from collections.abc import Callable
from contextvars import ContextVar
from types import FunctionType
from typing import Any

from llvmlite import ir
from numba.core import cgutils, errors, imputils, types
from numba.core.typing import signature
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_global
from numba.extending import (
    infer_getattr,
    lower_builtin,
    lower_cast,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
)

from simbalance.engine.model.layout import (
    ANY_WORD,
    PILE_HEADER,
    Layout,
    Pointer,
    Scalar,
    Sequence,
    Struct,
)
from simbalance.engine.model.records import Array, Pile, Record
from simbalance.errors import suggest

I8, I32, I64, F64 = ir.IntType(8), ir.IntType(32), ir.IntType(64), ir.DoubleType()
BYTES = I8.as_pointer()
PILE_LENGTH = "length of a pile"
_STORED = {"int": I32, "bool": I32, "long": I64, "float": F64}
_LOADED = {"int": types.int64, "bool": types.boolean, "long": types.int64, "float": types.float64}

# Set for each build: gives the type of a function as a method of a receiver of the given type.
METHOD_TYPE: ContextVar[Callable[[FunctionType, Any], Any]] = ContextVar("method type")


class RecordType(types.Type):
    def __init__(self, layout: Struct, readonly: bool = False) -> None:
        self.layout, self.readonly, self.cls = layout, readonly, layout.cls
        super().__init__(layout.cls.__name__)

    def region(self, field: str) -> str:
        return f"{self.cls.__name__}.{field}"

    @property
    def key(self) -> object:
        return self.layout, self.readonly


class ArrayType(types.IterableType):
    """Read-only arrays stand for lists and tuples, so they alone count from the end as well."""

    def __init__(self, cls: type, item: Layout, readonly: bool = False) -> None:
        self.cls, self.item, self.readonly = cls, item, readonly
        self.is_pile = issubclass(cls, Pile)
        self.item_type = type_of(item, readonly)
        kind = item.kind if isinstance(item, Scalar) else "array"
        self.region = "" if item == ANY_WORD else f"{kind} of a {'list' if readonly else 'state'}"
        super().__init__(f"{'list' if readonly else cls.__name__}[{self.item_type}]")

    @property
    def key(self) -> object:
        return self.cls, self.item, self.readonly

    @property
    def iterator_type(self) -> Any:
        return ArrayIterator(self)


class ArrayIterator(types.SimpleIteratorType):
    def __init__(self, array: ArrayType) -> None:
        self.array = array
        super().__init__(f"iter({array})", array.item_type)

    @property
    def key(self) -> object:
        return self.array


class ChoiceType(types.Type):
    def __init__(self, choices: tuple[str, ...]) -> None:
        self.choices = choices
        super().__init__(f"Literal{list(choices)}")


def type_of(layout: Layout, readonly: bool = False) -> Any:
    if isinstance(layout, Scalar):
        return ChoiceType(layout.choices) if layout.choices else _LOADED[layout.kind]
    if isinstance(layout, Pointer):
        return RecordType(layout.target, readonly=True)
    if isinstance(layout, Struct):
        return RecordType(layout, readonly)
    return ArrayType(layout.cls, layout.item, readonly)


@register_model(RecordType)
class _RecordModel(models.OpaqueModel):
    pass


@register_model(ChoiceType)
class _ChoiceModel(models.PrimitiveModel):
    def __init__(self, manager: Any, fe_type: Any) -> None:
        super().__init__(manager, fe_type, I64)


@register_model(ArrayType)
class _ArrayModel(models.StructModel):
    def __init__(self, manager: Any, fe_type: Any) -> None:
        # `size` is a pile's capacity, or any other array's length.
        super().__init__(manager, fe_type, [("items", types.voidptr), ("size", types.int64)])


@register_model(ArrayIterator)
class _IteratorModel(models.StructModel):
    def __init__(self, manager: Any, fe_type: Any) -> None:
        members = [
            ("items", types.voidptr),
            ("length", types.int64),
            ("index", types.EphemeralPointer(types.int64)),
        ]
        super().__init__(manager, fe_type, members)


def at(builder: Any, pointer: Any, offset: Any, kind: Any = I8) -> Any:
    offset = I64(offset) if isinstance(offset, int) else offset
    return builder.bitcast(builder.gep(pointer, [offset], source_etype=I8), kind.as_pointer())


def make_array(builder: Any, items: Any, size: Any) -> Any:
    return cgutils.make_anonymous_struct(builder, [items, size])


def parts(builder: Any, array_type: ArrayType, array: Any) -> tuple[Any, Any]:
    """The address of an array's items, and their number."""
    items = builder.extract_value(array, 0)
    if array_type.is_pile:
        return items, _load(builder, at(builder, items, -PILE_HEADER, I64), PILE_LENGTH)
    return items, builder.extract_value(array, 1)


def fail_if(context: Any, builder: Any, condition: Any) -> None:
    with cgutils.if_unlikely(builder, condition):
        context.call_conv.return_exc(builder)


def tagged(builder: Any, access: Any, region: str) -> Any:
    """Tell LLVM that a load or store never overlaps one in another region.

    Fields then stay in registers while arrays are written. An empty region overlaps all.
    """
    if region:
        add = builder.module.add_metadata
        node = add([region, add(["simbalance"]), I64(0)])
        access.set_metadata("tbaa", add([node, node, I64(0)]))
    return access


def _load(builder: Any, pointer: Any, region: str) -> Any:
    return tagged(builder, builder.load(pointer), region)


def load(builder: Any, layout: Layout, pointer: Any, region: str = "") -> Any:
    if isinstance(layout, Struct):
        return pointer
    if isinstance(layout, Pointer):
        return _load(builder, at(builder, pointer, 0, BYTES), region)
    if isinstance(layout, Sequence):
        if layout.length == "span":
            distance, length = (
                _load(builder, at(builder, pointer, n, I64), region) for n in (0, 8)
            )
            # Through an integer, as the items need not lie in the same object as the span.
            items = builder.add(builder.ptrtoint(pointer, I64), distance)
            return make_array(builder, builder.inttoptr(items, BYTES), length)
        skip = PILE_HEADER if layout.length == "pile" else 0
        return make_array(builder, at(builder, pointer, skip), I64(layout.capacity))
    value = _load(builder, at(builder, pointer, 0, _STORED[layout.kind]), region)
    if layout.kind == "bool":
        return builder.icmp_signed("!=", value, I32(0))
    return builder.sext(value, I64) if layout.kind == "int" else value


def store(
    context: Any, builder: Any, layout: Scalar, pointer: Any, value: Any, region: str
) -> None:
    if layout.choices:
        fail_if(context, builder, builder.icmp_signed("<", value, I64(0)))
    if layout.kind == "bool":
        value = builder.zext(value, I32)
    elif layout.kind == "int":
        whole, value = value, builder.trunc(value, I32)
        if context.enable_boundscheck:
            fail_if(context, builder, builder.icmp_signed("!=", builder.sext(value, I64), whole))
    tagged(builder, builder.store(value, at(builder, pointer, 0, _STORED[layout.kind])), region)


def can_store(layout: Layout, value: Any) -> bool:
    """Whether interpreted code would store a value of this type in the same way."""
    if not isinstance(layout, Scalar):
        return False
    if layout.choices:
        return isinstance(value, types.UnicodeType | types.StringLiteral) or value == type_of(
            layout
        )
    whole = isinstance(value, types.Integer | types.Boolean)
    return whole or (isinstance(value, types.Float) and layout.kind in ("float", "bool"))


def _method(receiver: Any, name: str) -> Any:
    function = getattr(receiver.cls, name, None)
    if isinstance(function, FunctionType) and issubclass(receiver.cls, Record | Array):
        return METHOD_TYPE.get()(function, receiver)
    return None


@infer_getattr
class _RecordAttributes(AttributeTemplate):
    key = RecordType

    def generic_resolve(self, record: RecordType, name: str) -> Any:
        if name in record.layout.fields:
            return type_of(record.layout.fields[name].layout, record.readonly)
        return _method(record, name)


@infer_getattr
class _ArrayAttributes(AttributeTemplate):
    key = ArrayType

    def generic_resolve(self, array: ArrayType, name: str) -> Any:
        return _method(array, name)


@lower_getattr_generic(RecordType)
def _get_field(context: Any, builder: Any, record: RecordType, pointer: Any, name: str) -> Any:
    fields = record.layout.fields
    layout = fields[name].layout
    value = load(builder, layout, at(builder, pointer, fields[name].offset), record.region(name))
    if isinstance(layout, Sequence) and layout.length == "seats":
        value = builder.insert_value(
            value, _get_field(context, builder, record, pointer, "players"), 1
        )
    if name == "players" and record.layout.hooks:
        # Knowing the most seats lets the optimiser unroll loops over them, not vectorise them.
        seats = fields["role"].layout
        assert isinstance(seats, Sequence)
        most = I64(seats.capacity)
        value = builder.select(builder.icmp_unsigned("<", value, most), value, most)
    return value


@lower_setattr_generic(RecordType)
def _set_field(context: Any, builder: Any, sig: Any, args: Any, name: str) -> None:
    field = sig.args[0].layout.fields[name]
    pointer = at(builder, args[0], field.offset)
    store(context, builder, field.layout, pointer, args[1], sig.args[0].region(name))


def _is_index(index: Any) -> bool:
    return isinstance(index, types.Integer | types.Boolean)


@infer_global(operator.getitem)
class _GetItem(AbstractTemplate):
    def generic(self, args: Any, kws: Any) -> Any:
        array, index = args
        if isinstance(array, ArrayType) and _is_index(index):
            return signature(array.item_type, array, types.int64)
        if isinstance(array, ArrayType) and isinstance(index, types.SliceType):
            part = ArrayType(Array, array.item, array.readonly)
            return None if index.has_step else signature(part, array, types.slice2_type)
        return None


@infer_global(operator.setitem)
class _SetItem(AbstractTemplate):
    def generic(self, args: Any, kws: Any) -> Any:
        array, index, value = args
        writable = isinstance(array, ArrayType) and not array.readonly and _is_index(index)
        if writable and can_store(array.item, value):
            return signature(types.none, array, types.int64, array.item_type)
        return None


@infer_global(len)
class _Length(AbstractTemplate):
    def generic(self, args: Any, kws: Any) -> Any:
        return signature(types.int64, *args) if isinstance(args[0], ArrayType) else None


def _from_end(builder: Any, index: Any, length: Any) -> Any:
    negative = builder.icmp_signed("<", index, I64(0))
    return builder.select(negative, builder.add(index, length), index)


def _item(context: Any, builder: Any, array_type: ArrayType, array: Any, index: Any) -> Any:
    items, length = parts(builder, array_type, array)
    if array_type.readonly:
        index = _from_end(builder, index, length)
    if context.enable_boundscheck:
        fail_if(context, builder, builder.icmp_unsigned(">=", index, length))
    return at(builder, items, builder.mul(index, I64(array_type.item.size), flags=["nsw"]))


@lower_builtin(operator.getitem, ArrayType, types.Integer)
def _get_item(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    array = sig.args[0]
    return load(builder, array.item, _item(context, builder, array, *args), array.region)


@lower_builtin(operator.getitem, ArrayType, types.SliceType)
def _get_slice(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    items, length = parts(builder, sig.args[0], args[0])

    def clamp(value: Any, low: Any) -> Any:
        value = _from_end(builder, value, length)
        value = builder.select(builder.icmp_signed("<", value, low), low, value)
        return builder.select(builder.icmp_signed(">", value, length), length, value)

    start = clamp(builder.extract_value(args[1], 0), I64(0))
    stop = clamp(builder.extract_value(args[1], 1), start)
    first = at(builder, items, builder.mul(start, I64(sig.args[0].item.size)))
    return make_array(builder, first, builder.sub(stop, start))


@lower_builtin(operator.setitem, ArrayType, types.Integer, types.Any)
def _set_item(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    pointer = _item(context, builder, sig.args[0], args[0], args[1])
    store(context, builder, sig.args[0].item, pointer, args[2], sig.args[0].region)
    return context.get_dummy_value()


@lower_builtin(len, ArrayType)
def _length(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return parts(builder, sig.args[0], args[0])[1]


@lower_builtin("getiter", ArrayType)
def _iterate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    index = cgutils.alloca_once_value(builder, I64(0))
    return cgutils.make_anonymous_struct(builder, [*parts(builder, sig.args[0], args[0]), index])


@lower_builtin("iternext", ArrayIterator)
@imputils.iternext_impl(imputils.RefType.UNTRACKED)
def _next_item(context: Any, builder: Any, sig: Any, args: Any, result: Any) -> None:
    items, length, counter = (builder.extract_value(args[0], n) for n in range(3))
    item, index = sig.args[0].array.item, builder.load(counter)
    valid = builder.icmp_signed("<", index, length)
    result.set_valid(valid)
    with builder.if_then(valid):
        pointer = at(builder, items, builder.mul(index, I64(item.size)))
        result.yield_(load(builder, item, pointer, sig.args[0].array.region))
        builder.store(builder.add(index, I64(1), flags=["nsw"]), counter)


@lower_cast(ArrayType, types.Boolean)
def _truth(context: Any, builder: Any, source: ArrayType, target: Any, array: Any) -> Any:
    return builder.icmp_signed(">", parts(builder, source, array)[1], I64(0))


@lower_cast(types.StringLiteral, ChoiceType)
def _choice_of_literal(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    text = source.literal_value
    if text not in target.choices:
        raise errors.TypingError(f'"{text}" is not a choice here. {suggest(text, target.choices)}')
    return I64(target.choices.index(text))


@lower_cast(types.UnicodeType, ChoiceType)
def _choice_of_text(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    choices = target.choices

    def find(text: str) -> int:
        for index in range(len(choices)):
            if choices[index] == text:
                return index
        return -1

    return context.compile_internal(builder, find, types.int64(source), [value])


def _compare_choices(comparison: Callable[..., Any], sign: str) -> None:
    @infer_global(comparison)
    class _Compare(AbstractTemplate):
        prefer_literal = True

        def generic(self, args: Any, kws: Any) -> Any:
            choice = next((each for each in args if isinstance(each, ChoiceType)), None)
            if choice and all(can_store(Scalar("int", choice.choices), each) for each in args):
                return signature(types.boolean, choice, choice)
            return None

    @lower_builtin(comparison, ChoiceType, ChoiceType)
    def _lower(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        return builder.icmp_signed(sign, *args)


_compare_choices(operator.eq, "==")
_compare_choices(operator.ne, "!=")
