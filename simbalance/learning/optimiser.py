"""The network's parameters, and the step of Adam that follows a batch of lessons.

For a count, a level's row of weights is the sum of a step for each level up to it and a slope times
the count. So what is learned at one level carries over to its neighbours. A name or a seat has a
row of its own for each level. The rows of an input are centred on their mean in the survey.
"""

import math

import numpy as np

from simbalance.engine.model.fields import Long, Span, record_layout
from simbalance.engine.model.records import Record, address_of, allocate, point_span, scratch_ints
from simbalance.engine.model.vectors import (
    FLOAT_ROW,
    LARGEST_OUTPUT_WEIGHT,
    LARGEST_SUM,
    ONE,
    ROW_ONE,
    SQUARES_MOMENTUM,
    WEIGHT_ROW,
    WIDTH,
    add_scaled,
    clear_words,
    descend,
    record_at,
    round_row,
    word_address,
)
from simbalance.learning.inputs import MOST_LEVELS, Column, Inputs, Scale
from simbalance.learning.lessons import LESSON, Desk, Lesson
from simbalance.learning.network import OUTPUTS, Weights, aligned_zeros
from simbalance.learning.survey import Survey

_RATE, _WEIGHT_DECAY = 8e-4, 0.01
_FIRST_SPREAD, _FIRST_OUTPUT_SPREAD = 0.012, 0.05
# Those are for so many inputs. With fewer, each must move further to have the same effect.
_USUAL_INPUTS, _MOST_BOOST = 300, 4.0
_MANY_INPUTS = 500  # past this, their noise adds up, so each moves less
_SLOPE_SCALE, _FULL_STEPS = 2.0, 4
_PARAMETER = 3 * FLOAT_ROW  # its values, and Adam's two moments


class Optimiser(Record):
    rate: float
    kept: float
    lessons: Span[Long]
    first_rows: Span[int]
    step_scales: Span[float]  # for each input; 0 unless it is a count
    counts: Span[float]  # for each row, its level as the slope takes it
    shares: Span[float]  # for each row, how often it is in use
    # The addresses of parameters: one for each row, a slope for each input, and the outputs.
    row_parameters: Long
    slopes: Long
    output_parameters: Long
    rows: Long
    outputs: Long


OPTIMISER = record_layout(Optimiser)


class Parameters:
    """An `Optimiser` record and all that it points to. `values` is all that training changes."""

    def __init__(self, inputs: Inputs, survey: Survey, seed: int) -> None:
        rows, count = int(inputs.first_rows[-1]), len(inputs.table)
        self.weights = Weights(
            inputs,
            aligned_zeros((rows, WIDTH), np.int16),
            aligned_zeros((OUTPUTS, WIDTH), np.int16),
        )
        self._boost = min(max(math.sqrt(_USUAL_INPUTS / count), 1.0), _MOST_BOOST)
        self._boost *= min(_MANY_INPUTS / count, 1.0)
        self.values = aligned_zeros((rows + count + OUTPUTS, 3, WIDTH), np.float32)
        bits = np.random.PCG64(seed).random_raw((len(self.values), WIDTH))
        noise = (bits / 2.0**64 - 0.5) * math.sqrt(12)
        self.values[:, 0] = noise * _FIRST_SPREAD * self._boost
        self.values[-OUTPUTS:, 0] = noise[-OUTPUTS:] * _FIRST_OUTPUT_SPREAD

        self.record: Optimiser = allocate(OPTIMISER)
        self.record.row_parameters = self.values.ctypes.data
        self.record.slopes = self.record.row_parameters + rows * _PARAMETER
        self.record.output_parameters = self.record.slopes + count * _PARAMETER
        self.record.rows = self.weights.rows.ctypes.data
        self.record.outputs = self.weights.outputs.ctypes.data
        self._spans = _encoding(inputs, survey)
        for name, items in self._spans.items():
            point_span(self.record, name, items)

    def inherit(self, parent: Weights) -> None:
        """Start from these weights, which must have the same inputs."""
        first_rows, shares = self._spans["first_rows"], self._spans["shares"]
        values = self.values[:, 0]
        values[:] = 0
        values[: first_rows[-1]] = parent.rows / ROW_ONE
        values[-OUTPUTS:] = parent.outputs / ONE
        values[1] += (values[: first_rows[-1]] * shares[:, None]).sum(axis=0)  # as centring takes
        for number, step_scale in enumerate(self._spans["step_scales"]):
            if step_scale:
                own = values[first_rows[number] : first_rows[number + 1]]
                own[:] = np.diff(own, axis=0, prepend=own[:1]) / step_scale

    def learn_from(self, desks: list[Desk]) -> None:
        self._lessons = np.array([address_of(desk.lesson) for desk in desks], np.int64)
        point_span(self.record, "lessons", self._lessons)

    def set_pace(self, step: int, share: float) -> None:
        """For the step of that number from 0, at a share of the full rate."""
        rate = _RATE * self._boost * share
        # Adam's correction of the squares. Leaving out that of the mean makes for a gentle start.
        self.record.rate = rate * math.sqrt(1 - SQUARES_MOMENTUM ** (step + 1))
        self.record.kept = 1 - rate * _WEIGHT_DECAY


def _encoding(inputs: Inputs, survey: Survey) -> dict[str, np.ndarray]:
    first_rows, levels = inputs.first_rows, inputs.table[:, Column.LEVELS]
    uses = np.zeros(first_rows[-1])
    for viewer in range(survey.facts.players):
        rows = inputs.levels(survey.after, viewer) + first_rows[:-1]
        uses += np.bincount(rows.ravel(), minlength=len(uses))
    shares, counts = uses / uses[1], np.zeros(len(uses))
    for first, size in zip(first_rows[:-1], levels, strict=True):
        own = shares[first : first + size]
        deviations = np.arange(size) - math.fsum(own * np.arange(size))
        spread = max(math.sqrt(math.fsum(own * deviations**2)), 1.0, size / 16)
        counts[first : first + size] = _SLOPE_SCALE * deviations / spread
    shares[1] = 0  # the bias is not centred
    is_count = inputs.table[:, Column.SCALE] == Scale.COUNT
    return {
        "first_rows": first_rows,
        "step_scales": np.where(is_count, np.minimum(np.sqrt(_FULL_STEPS / levels), 1), 0.0),
        "counts": counts,
        "shares": shares,
    }


# What follows is compiled. Each input is dealt with by itself, and always in the same order, so
# the result does not depend on how the inputs are shared out among threads.


def improve(optimiser: Optimiser, start: int, stop: int) -> None:
    """Take a step for those inputs, and with the first for the outputs too."""
    space = scratch_ints((MOST_LEVELS + 2) * WIDTH)
    table = word_address(space, 0)
    for number in range(start, stop):
        _gather_gradients(optimiser, number, table)
        _descend(optimiser, number, table)
        _write_rows(optimiser, number, table)
    if start == 0:
        for row in range(OUTPUTS):
            clear_words(table, WIDTH)
            for address in optimiser.lessons:
                add_scaled(table, record_at(LESSON, address).output_gradients + row * FLOAT_ROW, 1)
            parameter = optimiser.output_parameters + row * _PARAMETER
            descend(parameter, table, optimiser.rate, optimiser.kept)
        _write_outputs(optimiser)


def write_weights(optimiser: Optimiser) -> None:
    """Make the weights from the parameters as they stand."""
    space = scratch_ints((MOST_LEVELS + 2) * WIDTH)
    for number in range(len(optimiser.step_scales)):
        _write_rows(optimiser, number, word_address(space, 0))
    _write_outputs(optimiser)


def _gather_gradients(optimiser: Optimiser, number: int, table: int) -> None:
    """Into `table`: the gradient of each of the input's rows, and then of them all together."""
    first = optimiser.first_rows[number]
    levels = optimiser.first_rows[number + 1] - first
    clear_words(table, (levels + 2) * WIDTH)
    for address in optimiser.lessons:
        lesson: Lesson = record_at(LESSON, address)
        index = lesson.latest[number]
        while index:
            exchange = lesson.exchanges[index]
            total = lesson.totals + exchange.sight * FLOAT_ROW
            add_scaled(table + (exchange.new - first) * FLOAT_ROW, total, 1)
            if exchange.old:
                add_scaled(table + (exchange.old - first) * FLOAT_ROW, total, -1)
            else:
                add_scaled(table + levels * FLOAT_ROW, total, 1)
            index = exchange.earlier


def _descend(optimiser: Optimiser, number: int, table: int) -> None:
    """Adam heeds only a gradient's direction, so the scales are left out of it."""
    first, rate, kept = optimiser.first_rows[number], optimiser.rate, optimiser.kept
    levels = optimiser.first_rows[number + 1] - first
    whole, slope = table + levels * FLOAT_ROW, table + (levels + 1) * FLOAT_ROW
    is_count = optimiser.step_scales[number] > 0
    for level in range(levels):
        gradient = table + level * FLOAT_ROW
        add_scaled(gradient, whole, -optimiser.shares[first + level])
        add_scaled(slope, gradient, optimiser.counts[first + level])
    if is_count:
        descend(optimiser.slopes + number * _PARAMETER, slope, rate, kept)
        for level in range(levels - 1, 1, -1):  # a step bears on every level from its own up
            add_scaled(table + (level - 1) * FLOAT_ROW, table + level * FLOAT_ROW, 1)
    for level in range(1 if is_count else 0, levels):
        parameter = optimiser.row_parameters + (first + level) * _PARAMETER
        descend(parameter, table + level * FLOAT_ROW, rate, kept)


def _write_rows(optimiser: Optimiser, number: int, table: int) -> None:
    first, step_scale = optimiser.first_rows[number], optimiser.step_scales[number]
    levels = optimiser.first_rows[number + 1] - first
    mean, climbed = table + levels * FLOAT_ROW, table + (levels + 1) * FLOAT_ROW
    clear_words(table, (levels + 2) * WIDTH)
    for level in range(levels):
        row = table + level * FLOAT_ROW
        parameter = optimiser.row_parameters + (first + level) * _PARAMETER
        if step_scale:
            if level:
                add_scaled(climbed, parameter, step_scale)
            add_scaled(row, climbed, 1)
            add_scaled(row, optimiser.slopes + number * _PARAMETER, optimiser.counts[first + level])
        else:
            add_scaled(row, parameter, 1)
        add_scaled(mean, row, optimiser.shares[first + level])
    for level in range(levels):
        row = table + level * FLOAT_ROW
        add_scaled(row, mean, -1)
        round_row(optimiser.rows + (first + level) * WEIGHT_ROW, row, ROW_ONE, LARGEST_SUM)


def _write_outputs(optimiser: Optimiser) -> None:
    for row in range(OUTPUTS):
        parameter = optimiser.output_parameters + row * _PARAMETER
        round_row(optimiser.outputs + row * WEIGHT_ROW, parameter, ONE, LARGEST_OUTPUT_WEIGHT)
