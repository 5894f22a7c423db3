"""Arithmetic on rows of `WIDTH` numbers, from which a learned player's network is built.

All are primitives, with twins in `native.library.vectors` that use the processor's vector
instructions. They take bare addresses and check nothing, so they are no part of the kit.

What a player needs works on whole numbers of 16 bits. In the rows that are summed, `ROW_ONE` stands
for 1.0, and elsewhere `ONE` does. The floats that training uses have 32 bits.
"""

import ctypes
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simbalance.engine.model.layout import WORD, Struct
from simbalance.engine.model.records import Array, address_of, view_at

WIDTH = 128
LINEAR_UNITS = 8  # the first of a row pass their sum on as it is; the others square it if positive
ONE_BITS = 12
ONE = 1 << ONE_BITS
ROW_SHIFT = 2  # so that sums reach four times as far as a unit reads them, before they wrap round
ROW_ONE = ONE >> ROW_SHIFT
# With these limits, a unit times its weight fits in 32 bits, and so does a row of such terms.
LARGEST_SUM, LARGEST_OUTPUT_WEIGHT, TERM_SHIFT = 8 * ONE - 1, 2 * ONE - 1, 7
OUTPUT_ONE = ONE * ONE >> TERM_SHIFT
BLOCK = 32  # the words that `differences` compares at once
WEIGHT_ROW, FLOAT_ROW = 2 * WIDTH, 4 * WIDTH  # in bytes
# Adam's decay rates, and the term that keeps it from dividing by zero (Kingma and Ba, 2015).
MOMENTUM, SQUARES_MOMENTUM, EPSILON = 0.9, 0.998, 1e-6

_IS_LINEAR = np.arange(WIDTH) < LINEAR_UNITS
_single = np.float32


def _at(address: int, dtype: type, length: int = WIDTH) -> NDArray[Any]:
    size = length * np.dtype(dtype).itemsize
    return np.frombuffer(memoryview((ctypes.c_char * size).from_address(address)), dtype)


def record_at(layout: Struct, address: int) -> Any:
    """The record at `address`. Compiled, `layout` must be a constant."""
    return view_at(layout, address)


def word_address(words: Array[int], index: int) -> int:
    return address_of(words) + WORD * index


def copy_words(target: int, source: int, count: int) -> None:
    ctypes.memmove(target, source, WORD * count)


def clear_words(target: int, count: int) -> None:
    ctypes.memset(target, 0, WORD * count)


def differences(first: int, second: int) -> int:
    """A bit for each of the next `BLOCK` words that is not the same in both places."""
    differs = _at(first, np.int32, BLOCK) != _at(second, np.int32, BLOCK)
    return int.from_bytes(np.packbits(differs, bitorder="little").tobytes(), "little")


def exchange_row(sums: int, old: int, new: int) -> None:
    """Take one row of weights out of the sums, and put another in."""
    _at(sums, np.int16)[:] += _at(new, np.int16) - _at(old, np.int16)


def _clamped(sums: int) -> NDArray[np.int32]:
    least = np.where(_IS_LINEAR, -LARGEST_SUM, 0).astype(np.int32)
    widened = _at(sums, np.int16).astype(np.int32) << ROW_SHIFT
    clamped: NDArray[np.int32] = np.clip(widened, least, LARGEST_SUM)
    return clamped


def output(sums: int, weights: int) -> int:
    """The weighted sum of the units, in which `OUTPUT_ONE` stands for 1.0."""
    inputs = _clamped(sums)
    units = np.where(_IS_LINEAR, inputs, inputs * inputs >> ONE_BITS)
    return int((units * _at(weights, np.int16) >> TERM_SHIFT).sum(dtype=np.int32))


# The rest is for training.


def propagate(sums: int, weights: int, error: float, to_sums: int, to_weights: int) -> None:
    """Add `error` times the gradient of `output`, by its sums and by its weights, to two rows."""
    inputs = _clamped(sums).astype(_single) * _single(1 / ONE)
    slopes = np.where(_IS_LINEAR, _single(1), inputs + inputs)
    _at(to_sums, _single)[:] += slopes * _at(weights, np.int16) * _single(error / ONE)
    _at(to_weights, _single)[:] += np.where(_IS_LINEAR, inputs, inputs * inputs) * _single(error)


def add_scaled(target: int, source: int, factor: float) -> None:
    _at(target, _single)[:] += _at(source, _single) * _single(factor)


def descend(parameters: int, gradient: int, rate: float, kept: float) -> None:
    """One step of Adam. `parameters` are three rows: the values, and the gradient's two moments.

    `kept` is the part of each value that weight decay leaves.
    """
    values, mean, squares = _at(parameters, _single, 3 * WIDTH).reshape(3, WIDTH)
    # The tiny term keeps an idle row's moments from becoming denormal numbers, which are slow.
    slope = _at(gradient, _single) + _single(EPSILON**2)
    mean[:] = mean * _single(MOMENTUM) + slope * _single(1 - MOMENTUM)
    squares[:] = squares * _single(SQUARES_MOMENTUM) + slope * slope * _single(1 - SQUARES_MOMENTUM)
    step = mean * _single(rate) / (np.sqrt(squares) + _single(EPSILON))
    values[:] = values * _single(kept) - step


def round_row(weights: int, source: int, one: int, largest: int) -> None:
    """Store a row of floats as weights, of which none is further from 0 than `largest`."""
    scaled = np.rint(_at(source, _single) * _single(one))
    _at(weights, np.int16)[:] = np.clip(scaled, -largest, largest)
