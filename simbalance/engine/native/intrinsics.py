"""The compiled twins of the engine's primitives."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, errors, imputils, types
from numba.extending import intrinsic, lower_builtin, models, register_model

from simbalance.engine.model import bits, moves, records, strategy, streams
from simbalance.engine.model.layout import FLOAT, INT, PILE_HEADER, Scalar
from simbalance.engine.native.types import (
    BYTES,
    I8,
    I32,
    I64,
    PILE_LENGTH,
    ArrayType,
    RecordType,
    at,
    load,
    make_array,
    parts,
    tagged,
    type_of,
)
from simbalance.engine.play import job

# By the identity of the Python function that each replaces.
TWINS: dict[int, Any] = {}
# Those whose result lies on the stack of the function that calls them.
ON_STACK: list[Any] = []
_INT = types.int64
Codegen = Callable[[Any, Any, Any, Any], Any]


def _twin(original: object, on_stack: bool = False) -> Callable[[Callable[..., Any]], None]:
    def register(definition: Callable[..., Any]) -> None:
        TWINS[id(original)] = intrinsic(prefer_literal=True)(definition)
        if on_stack:
            ON_STACK.append(TWINS[id(original)])

    return register


def _whole(*arguments: Any) -> None:
    if not all(isinstance(each, types.Integer | types.Boolean) for each in arguments):
        raise errors.TypingError("this takes whole numbers")


def _on_stack(builder: Any, size: int) -> Any:
    with builder.goto_entry_block():
        space = builder.alloca(ir.ArrayType(I8, max(size, 1)))
        space.align = 64
    return builder.bitcast(space, BYTES)


def _copy(builder: Any, target: Any, source: Any, size: int) -> None:
    """States of the usual size are copied inline: the C library is slow to start on them."""
    lines = size // 64 if size <= 4096 else 0
    for line in range(lines):
        ends = [at(builder, each, 64 * line, ir.VectorType(I64, 8)) for each in (source, target)]
        builder.store(builder.load(ends[0], align=8), ends[1], align=8)
    rest = (at(builder, each, 64 * lines) for each in (target, source))
    cgutils.raw_memcpy(builder, *rest, I64(size - 64 * lines), 1)


@_twin(bits.mix)
def _mix(typing: Any, key: Any, counter: Any) -> tuple[Any, Codegen]:
    def codegen(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        z = builder.add(args[0], builder.mul(builder.add(args[1], I64(1)), I64(bits.GOLDEN)))
        for shift, factor in ((30, bits.MIX_1), (27, bits.MIX_2), (31, 1)):
            z = builder.mul(builder.xor(z, builder.lshr(z, I64(shift))), I64(factor))
        return z

    return _INT(_INT, _INT), codegen


@_twin(bits.scale)
def _scale(typing: Any, random: Any, limit: Any) -> tuple[Any, Codegen]:
    def codegen(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        wide = ir.IntType(128)
        product = builder.mul(*(builder.zext(each, wide) for each in args))
        return builder.trunc(builder.lshr(product, wide(64)), I64)

    _whole(limit)
    return _INT(_INT, _INT), codegen


@_twin(bits.fraction)
def _fraction(typing: Any, random: Any) -> tuple[Any, Codegen]:
    def codegen(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        top = builder.sitofp(builder.lshr(args[0], I64(11)), ir.DoubleType())
        return builder.fmul(top, ir.DoubleType()(2.0**-53))

    return types.float64(_INT), codegen


@_twin(bits.count_bits)
def _count_bits(typing: Any, members: Any) -> tuple[Any, Codegen]:
    _whole(members)
    return _INT(_INT), lambda context, builder, sig, args: builder.ctpop(args[0])


@_twin(bits.lowest_bit)
def _lowest_bit(typing: Any, members: Any) -> tuple[Any, Codegen]:
    _whole(members)
    return _INT(_INT), lambda context, builder, sig, args: builder.cttz(args[0], cgutils.false_bit)


class _BitIterator(types.SimpleIteratorType):
    """Its value is the address of the members that are still to come."""

    def __init__(self) -> None:
        super().__init__("each_bit", _INT)


register_model(_BitIterator)(models.OpaqueModel)


@_twin(bits.each_bit)
def _each_bit(typing: Any, members: Any) -> tuple[Any, Codegen]:
    def codegen(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        return builder.bitcast(cgutils.alloca_once_value(builder, args[0]), BYTES)

    _whole(members)
    return _BitIterator()(_INT), codegen


@lower_builtin("iternext", _BitIterator)
@imputils.iternext_impl(imputils.RefType.UNTRACKED)
def _next_bit(context: Any, builder: Any, sig: Any, args: Any, result: Any) -> None:
    slot = at(builder, args[0], 0, I64)
    members = builder.load(slot)
    result.set_valid(builder.icmp_signed("!=", members, I64(0)))
    result.yield_(builder.cttz(members, cgutils.false_bit))
    builder.store(builder.and_(members, builder.sub(members, I64(1))), slot)


@_twin(streams.announce)
def _announce(typing: Any, source: Any, verb: Any, result: Any) -> tuple[Any, Codegen]:
    return types.none(source, verb, result), lambda context, *_: context.get_dummy_value()


@_twin(records.capacity)
def _capacity(typing: Any, pile: Any) -> tuple[Any, Codegen]:
    return _INT(pile), lambda context, builder, sig, args: builder.extract_value(args[0], 1)


@_twin(records.resize)
def _resize(typing: Any, pile: Any, length: Any) -> tuple[Any, Codegen]:
    def codegen(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        header = at(builder, builder.extract_value(args[0], 0), -PILE_HEADER, I64)
        tagged(builder, builder.store(args[1], header), PILE_LENGTH)
        return context.get_dummy_value()

    return types.none(pile, _INT), codegen


@_twin(records.copy_record)
def _copy_record(typing: Any, target: Any, source: Any) -> tuple[Any, Codegen]:
    def codegen(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        _copy(builder, args[0], args[1], target.layout.size)
        return context.get_dummy_value()

    if target != source or target.readonly:
        raise errors.TypingError("copy_from takes a record of the same kind")
    return types.none(target, source), codegen


@_twin(records.clone, on_stack=True)
def _clone(typing: Any, record: Any) -> tuple[Any, Codegen]:
    def codegen(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        copy = _on_stack(builder, record.layout.size)
        _copy(builder, copy, args[0], record.layout.size)
        return copy

    if not isinstance(record, RecordType):
        raise errors.TypingError("clone takes a state or a record")
    return record(record), codegen


def _scratch(original: object, item: Scalar) -> None:
    @_twin(original, on_stack=True)
    def _zeros(typing: Any, length: Any) -> tuple[Any, Codegen]:
        def codegen(context: Any, builder: Any, sig: Any, args: Any) -> Any:
            items = _on_stack(builder, length.literal_value * item.size)
            cgutils.memset(builder, items, I64(length.literal_value * item.size), 0)
            return make_array(builder, items, I64(length.literal_value))

        if not isinstance(length, types.IntegerLiteral) or not 0 <= length.literal_value <= 8192:
            raise errors.TypingError("a scratch array's length must be a constant, up to 8,192")
        return ArrayType(records.Array, item)(length), codegen


_scratch(records.scratch_ints, INT)
_scratch(records.scratch_floats, FLOAT)


@_twin(moves.Moves, on_stack=True)
def _moves(typing: Any) -> tuple[Any, Codegen]:
    def codegen(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        space = _on_stack(builder, moves.MOVES.size)
        builder.store(I64(0), at(builder, space, 0, I64))
        return load(builder, moves.MOVES, space)

    return type_of(moves.MOVES)(), codegen


def _player_field(builder: Any, player: Any, name: str) -> Any:
    field = strategy.ANY_PLAYER.fields[name]
    return load(builder, field.layout, at(builder, player, field.offset))


@_twin(strategy.player_at)
def _player_at(typing: Any, address: Any) -> tuple[Any, Codegen]:
    player = RecordType(strategy.ANY_PLAYER)
    return player(_INT), lambda context, builder, sig, args: builder.inttoptr(args[0], BYTES)


@_twin(strategy.forget)
def _forget(typing: Any, player: Any) -> tuple[Any, Codegen]:
    def codegen(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        memory = at(builder, args[0], strategy.ANY_PLAYER.size)
        cgutils.memset(builder, memory, _player_field(builder, args[0], "_memory_size"), 0)
        return context.get_dummy_value()

    return types.none(player), codegen


@_twin(strategy.ask)
def _ask(typing: Any, player: Any, state: Any, legal: Any) -> tuple[Any, Codegen]:
    def codegen(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        convention = context.call_conv
        argument_types = (state, ArrayType(records.Array, INT, readonly=True), player)
        function_type = convention.get_function_type(_INT, argument_types)
        entry = _player_field(builder, args[0], "_entry")
        function = builder.inttoptr(entry, function_type.as_pointer())
        items, length = parts(builder, legal, args[2])
        move = cgutils.alloca_once(builder, I64)
        error = cgutils.alloca_once(builder, function_type.args[1].pointee)
        status = builder.call(function, [move, error, args[1], items, length, args[0]])
        with cgutils.if_unlikely(builder, builder.icmp_signed("!=", status, I32(0))):
            convention.return_exc(builder)
        return builder.load(move)

    return _INT(player, state, legal), codegen


@_twin(job.is_stopped)
def _is_stopped(typing: Any, record: Any) -> tuple[Any, Codegen]:
    def codegen(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        flag = at(builder, args[0], job.JOB.fields["stop"].offset, I32)
        return builder.icmp_signed("!=", builder.load_atomic(flag, "monotonic", 4), I32(0))

    return types.boolean(record), codegen


@_twin(job.set_current)
def _set_current(typing: Any, record: Any, game: Any) -> tuple[Any, Codegen]:
    def codegen(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        slot = at(builder, args[0], job.JOB.fields["current"].offset, I32)
        builder.store_atomic(builder.trunc(args[1], I32), slot, "monotonic", 4)
        return context.get_dummy_value()

    return types.none(record, _INT), codegen
