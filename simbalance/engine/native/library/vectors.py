"""The compiled twins of `model.vectors`. LLVM splits each row into the processor's own vectors.

No float is fused or summed in another order, so every processor gives numpy's result.
"""

from collections.abc import Iterable

import numpy as np

from simbalance.engine.model import vectors
from simbalance.engine.model.layout import WORD
from simbalance.engine.model.vectors import BLOCK, FLOAT_ROW, LARGEST_SUM, ONE, WIDTH
from simbalance.engine.native.library.registry import twin
from simbalance.engine.native.values.code import NOTHING, Code, Value, double
from simbalance.engine.native.values.conversions import real, whole
from simbalance.engine.native.values.kinds import INT, RecordOf

_SHORTS, _INTS, _FLOATS, _FLAGS = (f"<{WIDTH} x {item}>" for item in ("i16", "i32", "float", "i1"))
_IS_LINEAR = [unit < vectors.LINEAR_UNITS for unit in range(WIDTH)]


def _constant(item: str, values: Iterable[object]) -> str:
    return f"<{', '.join(f'{item} {value}' for value in values)}>"


def _ints(value: int) -> str:
    return _constant("i32", [value] * WIDTH)


def _floats(value: float) -> str:
    return _constant("float", [double(float(np.float32(value)))] * WIDTH)


def _pointer(code: Code, address: Value, offset: int = 0) -> str:
    return code.at(code.op(f"inttoptr i64 {whole(code, address)} to ptr"), offset)


def _load(code: Code, row: str, address: Value, offset: int = 0) -> str:
    return code.op(f"load {row}, ptr {_pointer(code, address, offset)}, align 2")


def _store(code: Code, row: str, value: str, address: Value, offset: int = 0) -> None:
    code.do(f"store {row} {value}, ptr {_pointer(code, address, offset)}, align 2")


def _weights(code: Code, address: Value) -> str:
    return code.op(f"sext {_SHORTS} {_load(code, _SHORTS, address)} to {_INTS}")


def _spread(code: Code, number: str) -> str:
    """A row in which every float is that double."""
    single = code.op(f"fptrunc double {number} to float")
    first = code.op(f"insertelement {_FLOATS} poison, float {single}, i32 0")
    return code.op(f"shufflevector {_FLOATS} {first}, {_FLOATS} poison, {_INTS} zeroinitializer")


def _times(code: Code, left: str, right: str) -> str:
    return code.op(f"fmul {_FLOATS} {left}, {right}")


def _plus(code: Code, left: str, right: str) -> str:
    return code.op(f"fadd {_FLOATS} {left}, {right}")


def _add_to(code: Code, target: Value, row: str) -> None:
    _store(code, _FLOATS, _plus(code, _load(code, _FLOATS, target), row), target)


def _by_unit(code: Code, row: str, if_linear: str, otherwise: str) -> str:
    flags = _constant("i1", map(int, _IS_LINEAR))
    return code.op(f"select {_FLAGS} {flags}, {row} {if_linear}, {row} {otherwise}")


def _at_least(code: Code, row: str, value: str, least: str) -> str:
    below = code.op(f"{'icmp slt' if row == _INTS else 'fcmp olt'} {row} {value}, {least}")
    return code.op(f"select {_FLAGS} {below}, {row} {least}, {row} {value}")


def _at_most(code: Code, row: str, value: str, most: str) -> str:
    within = code.op(f"{'icmp slt' if row == _INTS else 'fcmp olt'} {row} {value}, {most}")
    return code.op(f"select {_FLAGS} {within}, {row} {value}, {row} {most}")


def _clamped(code: Code, sums: Value) -> str:
    least = _constant("i32", (-LARGEST_SUM if linear else 0 for linear in _IS_LINEAR))
    widened = code.op(f"shl {_INTS} {_weights(code, sums)}, {_ints(vectors.ROW_SHIFT)}")
    raised = _at_least(code, _INTS, widened, least)
    return _at_most(code, _INTS, raised, _ints(LARGEST_SUM))


def _bytes_in(code: Code, words: Value) -> str:
    return f"i64 {code.op(f'mul i64 {whole(code, words)}, {WORD}')}"


@twin(vectors.record_at)
def _record_at(code: Code, layout: Value, address: Value) -> Value:
    return Value(RecordOf(layout.constant), _pointer(code, address))


@twin(vectors.word_address)
def _word_address(code: Code, words: Value, index: Value) -> Value:
    address = code.at(code.member(words, 0), whole(code, index), "i32")
    return Value(INT, code.op(f"ptrtoint ptr {address} to i64"))


@twin(vectors.copy_words)
def _copy_words(code: Code, target: Value, source: Value, count: Value) -> Value:
    ends = (f"ptr {_pointer(code, end)}" for end in (target, source))
    code.external("llvm.memcpy.p0.p0.i64", "void", *ends, _bytes_in(code, count), "i1 false")
    return NOTHING


@twin(vectors.clear_words)
def _clear_words(code: Code, target: Value, count: Value) -> Value:
    start = f"ptr {_pointer(code, target)}"
    code.external("llvm.memset.p0.i64", "void", start, "i8 0", _bytes_in(code, count), "i1 false")
    return NOTHING


@twin(vectors.differences)
def _differences(code: Code, first: Value, second: Value) -> Value:
    block = f"<{BLOCK} x i32>"
    flags = code.op(f"icmp ne {block} {_load(code, block, first)}, {_load(code, block, second)}")
    bits = code.op(f"bitcast <{BLOCK} x i1> {flags} to i{BLOCK}")
    return Value(INT, code.op(f"zext i{BLOCK} {bits} to i64"))


@twin(vectors.exchange_row)
def _exchange_row(code: Code, sums: Value, old: Value, new: Value) -> Value:
    taken, put = _load(code, _SHORTS, old), _load(code, _SHORTS, new)
    change = code.op(f"sub {_SHORTS} {put}, {taken}")
    _store(code, _SHORTS, code.op(f"add {_SHORTS} {_load(code, _SHORTS, sums)}, {change}"), sums)
    return NOTHING


@twin(vectors.output)
def _output(code: Code, sums: Value, weights: Value) -> Value:
    inputs = _clamped(code, sums)
    squares = code.op(f"mul {_INTS} {inputs}, {inputs}")
    squares = code.op(f"ashr {_INTS} {squares}, {_ints(vectors.ONE_BITS)}")
    units = _by_unit(code, _INTS, inputs, squares)
    terms = code.op(f"mul {_INTS} {units}, {_weights(code, weights)}")
    terms = code.op(f"ashr {_INTS} {terms}, {_ints(vectors.TERM_SHIFT)}")
    total = code.external(f"llvm.vector.reduce.add.v{WIDTH}i32", "i32", f"{_INTS} {terms}")
    return Value(INT, code.op(f"sext i32 {total} to i64"))


@twin(vectors.propagate)
def _propagate(
    code: Code, sums: Value, weights: Value, error: Value, to_sums: Value, to_weights: Value
) -> Value:
    inputs = code.op(f"sitofp {_INTS} {_clamped(code, sums)} to {_FLOATS}")
    inputs = _times(code, inputs, _floats(1 / ONE))
    slopes = _by_unit(code, _FLOATS, _floats(1), _plus(code, inputs, inputs))
    slopes = _times(code, slopes, code.op(f"sitofp {_INTS} {_weights(code, weights)} to {_FLOATS}"))
    scaled = code.op(f"fmul double {real(code, error)}, {double(1 / ONE)}")
    _add_to(code, to_sums, _times(code, slopes, _spread(code, scaled)))
    units = _by_unit(code, _FLOATS, inputs, _times(code, inputs, inputs))
    _add_to(code, to_weights, _times(code, units, _spread(code, real(code, error))))
    return NOTHING


@twin(vectors.add_scaled)
def _add_scaled(code: Code, target: Value, source: Value, factor: Value) -> Value:
    factors = _spread(code, real(code, factor))
    _add_to(code, target, _times(code, _load(code, _FLOATS, source), factors))
    return NOTHING


@twin(vectors.descend)
def _descend(code: Code, parameters: Value, gradient: Value, rate: Value, kept: Value) -> Value:
    def moment(row: int, momentum: float, latest: str) -> str:
        old = _times(code, _load(code, _FLOATS, parameters, row * FLOAT_ROW), _floats(momentum))
        new = _plus(code, old, _times(code, latest, _floats(1 - momentum)))
        _store(code, _FLOATS, new, parameters, row * FLOAT_ROW)
        return new

    slope = _plus(code, _load(code, _FLOATS, gradient), _floats(vectors.EPSILON**2))
    mean = moment(1, vectors.MOMENTUM, slope)
    squares = moment(2, vectors.SQUARES_MOMENTUM, _times(code, slope, slope))
    size = code.external(f"llvm.sqrt.v{WIDTH}f32", _FLOATS, f"{_FLOATS} {squares}")
    size = _plus(code, size, _floats(vectors.EPSILON))
    step = code.op(f"fdiv {_FLOATS} {_times(code, mean, _spread(code, real(code, rate)))}, {size}")
    values = _times(code, _load(code, _FLOATS, parameters), _spread(code, real(code, kept)))
    _store(code, _FLOATS, code.op(f"fsub {_FLOATS} {values}, {step}"), parameters)
    return NOTHING


@twin(vectors.round_row)
def _round_row(code: Code, weights: Value, source: Value, one: Value, largest: Value) -> Value:
    most = _spread(code, real(code, largest))
    scaled = _times(code, _load(code, _FLOATS, source), _spread(code, real(code, one)))
    scaled = _at_least(code, _FLOATS, scaled, code.op(f"fneg {_FLOATS} {most}"))
    scaled = _at_most(code, _FLOATS, scaled, most)
    rounded = code.external(f"llvm.rint.v{WIDTH}f32", _FLOATS, f"{_FLOATS} {scaled}")
    _store(code, _SHORTS, code.op(f"fptosi {_FLOATS} {rounded} to {_SHORTS}"), weights)
    return NOTHING
