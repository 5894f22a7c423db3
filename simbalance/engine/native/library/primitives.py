"""The compiled twins of the engine's primitives."""

from collections.abc import Callable

from simbalance.engine.model import bits, moves, narration, records, strategy, streams
from simbalance.engine.model.layout import FLOAT, INT, Scalar, Sequence
from simbalance.engine.native.library import plain
from simbalance.engine.native.library.registry import twin
from simbalance.engine.native.unit import Entry
from simbalance.engine.native.values import comparisons, heap, kinds, rows
from simbalance.engine.native.values.code import NOTHING, Code, Value, double, integer
from simbalance.engine.native.values.conversions import position, present, real, whole
from simbalance.engine.native.values.kinds import Grid, Kind, RecordOf, Unsupported, View
from simbalance.engine.native.values.records import kind_of, load, view
from simbalance.engine.play import job

_LONGEST_INLINE_COPY = 4096


def _whole_number(ir: str) -> Value:
    return Value(kinds.INT, ir)


@twin(plain.give_up)
def _give_up(code: Code, cause: Value) -> Value:
    code.give_up_if("true", cause.constant)
    code.fail()


twin(plain.matches)(comparisons.matches)


@twin(plain.axes_of)
def _axes_of(code: Code, thing: Value) -> Value:
    return integer(thing.kind.axes if isinstance(thing.kind, Grid) else 0)


@twin(plain.fused)
def _fused(code: Code, *three: Value) -> Value:
    typed = (f"double {real(code, number)}" for number in three)
    return Value(kinds.FLOAT, code.external("llvm.fma.f64", "double", *typed))


@twin(bits.mix)
def _mix(code: Code, key: Value, counter: Value) -> Value:
    step = code.op(f"mul i64 {code.op(f'add i64 {whole(code, counter)}, 1')}, u{bits.GOLDEN:#x}")
    z = code.op(f"add i64 {whole(code, key)}, {step}")
    for shift, factor in ((30, bits.MIX_1), (27, bits.MIX_2), (31, 1)):
        mixed = code.op(f"xor i64 {z}, {code.op(f'lshr i64 {z}, {shift}')}")
        z = code.op(f"mul i64 {mixed}, u{factor:#x}")
    return _whole_number(z)


@twin(bits.scale)
def _scale(code: Code, bits: Value, limit: Value) -> Value:
    a, b = (code.op(f"zext i64 {whole(code, factor)} to i128") for factor in (bits, limit))
    top = code.op(f"lshr i128 {code.op(f'mul i128 {a}, {b}')}, 64")
    return _whole_number(code.op(f"trunc i128 {top} to i64"))


@twin(bits.fraction)
def _fraction(code: Code, bits: Value) -> Value:
    top = code.op(f"sitofp i64 {code.op(f'lshr i64 {whole(code, bits)}, 11')} to double")
    return Value(kinds.FLOAT, code.op(f"fmul double {top}, {double(2.0**-53)}"))


@twin(bits.count_bits)
def _count_bits(code: Code, members: Value) -> Value:
    return _whole_number(code.external("llvm.ctpop.i64", "i64", f"i64 {whole(code, members)}"))


@twin(bits.lowest_bit)
def _lowest_bit(code: Code, members: Value) -> Value:
    typed = f"i64 {whole(code, members)}"
    return _whole_number(code.external("llvm.cttz.i64", "i64", typed, "i1 false"))


@twin(streams.announce)
def _announce(code: Code, source: Value, verb: Value, result: Value) -> Value:
    return NOTHING


@twin(narration.narrate, on_source=True)
def _narrate(code: Code, words: object, *arguments: object, only: object = None) -> Value:
    return NOTHING


@twin(records.capacity)
def _capacity(code: Code, pile: Value) -> Value:
    return _whole_number(code.member(pile, 1))


@twin(records.resize)
def _resize(code: Code, pile: Value, length: Value) -> Value:
    rows.set_length(code, pile, whole(code, length))
    return NOTHING


def _copy(code: Code, target: str, source: str, size: int) -> None:
    """States of the usual size are copied inline: the C library is slow to start on them."""
    inline = size // 64 * 64 if size <= _LONGEST_INLINE_COPY else 0
    for offset in range(0, inline, 64):
        line = code.op(f"load <8 x i64>, ptr {code.at(source, offset)}, align 8")
        code.do(f"store <8 x i64> {line}, ptr {code.at(target, offset)}, align 8")
    ends = (f"ptr {code.at(end, inline)}" for end in (target, source))
    code.external("llvm.memcpy.p0.p0.i64", "void", *ends, f"i64 {size - inline}", "i1 false")


def _record(code: Code, record: Value, use: str) -> tuple[Value, RecordOf]:
    record = present(code, record)
    if not isinstance(record.kind, RecordOf) or record.kind.frozen:
        raise Unsupported(f"{use} takes a state or a record, not {record.kind.words}")
    return record, record.kind


@twin(records.copy_record)
def _copy_record(code: Code, target: Value, source: Value) -> Value:
    source, kind = _record(code, source, "copy_from")
    if kind != target.kind:
        raise Unsupported("copy_from takes a record of the same kind")
    _copy(code, target.ir, source.ir, kind.layout.size)
    return NOTHING


@twin(records.clone)
def _clone(code: Code, record: Value) -> Value:
    record, kind = _record(code, record, "clone")
    copy = code.temporary_memory(kind.layout.size)
    _copy(code, copy, record.ir, kind.layout.size)
    return Value(kind, copy)


def _scratch(item: Scalar) -> Callable[..., Value]:
    def zeros(code: Code, length: Value) -> Value:
        count = position(code, length)
        if length.is_constant and length.constant >= 0:
            address = code.temporary_memory(int(count) * item.size)
        else:
            code.fail_if(code.op(f"icmp slt i64 {count}, 0"))
            address = heap.take(code, count, item.size)
        heap.zero(code, address, code.op(f"mul i64 {count}, {item.size}"))
        return view(code, View(records.Array, item, kind_of(item)), address, count)

    return zeros


twin(records.scratch_ints)(_scratch(INT))
twin(records.scratch_floats)(_scratch(FLOAT))


@twin(moves.Moves)
def _moves(code: Code) -> Value:
    address = code.temporary_memory(moves.MOVES.size)
    code.store("i64 0", address)
    return load(code, moves.MOVES, kind_of(moves.MOVES), address, "")


def _player_field(code: Code, player: Value, name: str) -> str:
    field = strategy.ANY_PLAYER.fields[name]
    return load(code, field.layout, kinds.INT, code.at(player.ir, field.offset), "").ir


@twin(strategy.player_at)
def _player_at(code: Code, address: Value) -> Value:
    return Value(RecordOf(strategy.ANY_PLAYER), code.op(f"inttoptr {address.typed} to ptr"))


@twin(strategy.forget)
def _forget(code: Code, player: Value) -> Value:
    memory = code.at(player.ir, strategy.ANY_PLAYER.size)
    heap.zero(code, memory, _player_field(code, player, "_memory_size"))
    return NOTHING


@twin(strategy.ask)
def _ask(code: Code, player: Value, state: Value, moves: Value) -> Value:
    if not isinstance(moves.kind, View) or moves.kind.layout != INT:
        raise Unsupported(f"this needs the legal moves as they were given, not {moves.kind.words}")
    function = code.op(f"inttoptr i64 {_player_field(code, player, '_entry')} to ptr")
    legal = [f"ptr {code.member(moves, 0)}", rows.length(code, moves).typed]
    return code.call_code(function, kinds.INT, [state.typed, *legal, player.typed], gives_up=False)


@twin(job.is_stopped)
def _is_stopped(code: Code, record: Value) -> Value:
    address = code.at(record.ir, job.JOB.fields["stop"].offset)
    flag = code.op(f"load atomic i32, ptr {address} monotonic, align 4")
    return Value(kinds.BOOL, code.op(f"icmp ne i32 {flag}, 0"))


@twin(job.set_current)
def _set_current(code: Code, record: Value, game: Value) -> Value:
    address = code.at(record.ir, job.JOB.fields["current"].offset)
    number = code.op(f"trunc {game.typed} to i32")
    code.do(f"store atomic i32 {number}, ptr {address} monotonic, align 4")
    return NOTHING


# Calls from one unit into another.


def _result_kind(entry: Entry) -> Kind:
    return kind_of(entry.result, frozen=True) if entry.result else kinds.NONE


def passed_to(code: Code, entry: Entry, values: list[Value]) -> tuple[list[str], Kind]:
    """The words that the entry takes, and the kind of its result."""
    typed = []
    for layout, value in zip(entry.arguments, values, strict=True):
        value = present(code, value)
        if isinstance(layout, Scalar):
            typed.append(f"i64 {whole(code, value)}")
        elif isinstance(layout, Sequence) and getattr(value.kind, "cls", None) is layout.cls:
            typed += [f"ptr {code.member(value, 0)}", f"i64 {code.member(value, 1)}"]
        elif value.kind == kind_of(layout):
            typed.append(value.typed)
        else:
            wanted = kind_of(layout).words
            raise Unsupported(f"{entry.function.__name__} needs {wanted}, not {value.kind.words}")
    return typed, _result_kind(entry)


def result_of(code: Code, entry: Entry, value: Value) -> Value:
    kind = _result_kind(entry)
    if kind == kinds.FLOAT:
        return Value(kind, real(code, value))
    if kind == kinds.BOOL:
        return comparisons.truth(code, value)
    return _whole_number(position(code, value)) if entry.result else NOTHING
