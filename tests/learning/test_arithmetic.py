"""The network's sums and gradients, against plain numpy on the same numbers."""

import struct
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from simbalance.engine.model import vectors
from simbalance.engine.model.fields import record_layout
from simbalance.engine.model.records import allocate, clone, scratch_ints
from simbalance.engine.model.vectors import ONE, OUTPUT_ONE, ROW_ONE, WIDTH
from simbalance.engine.play.playthrough import Playthrough
from simbalance.engine.play.table import Sitting
from simbalance.learning import facts, network
from simbalance.learning.lessons import Desk, take_lesson
from simbalance.learning.optimiser import Parameters, improve, write_weights
from simbalance.learning.training import Training
from simbalance.runs.loading.catalog import find_game, find_strategy
from simbalance.runs.spec.experiment import make_experiment
from simbalance.runs.spec.plan import Planner
from simbalance.runs.trainer import course_for
from tests.learning.conftest import RIDDLE

STYLE = network.Style(usual_margin=0, margin_spread=10, margin_weight=1, win_weight=1, variety=0)


@pytest.fixture(scope="module")
def course():
    cell = Planner(make_experiment("pig", {"settings": {"target": 12}, "players": 3})).cells()[0]
    return course_for([cell])


def plain_output(sums, weights):
    units = np.maximum(sums, 0) ** 2
    units[: vectors.LINEAR_UNITS] = sums[: vectors.LINEAR_UNITS]
    return units @ weights


def test_the_output_and_its_gradient():
    rng = np.random.default_rng(0)
    sums = rng.integers(-2 * ROW_ONE, 2 * ROW_ONE, WIDTH).astype(np.int16)
    weights = rng.integers(-ONE, ONE, WIDTH).astype(np.int16)
    point = [sums / ROW_ONE, weights / ONE]
    found = vectors.output(sums.ctypes.data, weights.ctypes.data) / OUTPUT_ONE
    assert found == pytest.approx(plain_output(*point), abs=0.01)

    gradients = np.zeros((2, WIDTH), np.float32)
    addresses = (row.ctypes.data for row in gradients)
    vectors.propagate(sums.ctypes.data, weights.ctypes.data, 0.5, *addresses)
    for which, unit in np.ndindex(2, WIDTH):
        moved = [part.copy() for part in point]
        moved[which][unit] += 1e-7
        slope = (plain_output(*moved) - plain_output(*point)) / 1e-7
        assert gradients[which, unit] == pytest.approx(slope / 2, abs=1e-4)


def test_the_largest_output_does_not_overflow():
    sums = np.full(WIDTH, 2**15 - 1, np.int16)
    weights = np.full(WIDTH, vectors.LARGEST_OUTPUT_WEIGHT, np.int16)
    found = vectors.output(sums.ctypes.data, weights.ctypes.data) / OUTPUT_ONE
    assert found == pytest.approx(plain_output(np.full(WIDTH, 8.0), np.full(WIDTH, 2.0)), rel=1e-3)


@pytest.mark.parametrize("number", [0.0, 1.0, -2.5, 0.01, 1e-30, 1000.25])
def test_a_float_is_read_in_fixed_point(number):
    _, upper = struct.unpack("<ii", struct.pack("<d", number))
    assert facts._fixed_point(upper) == int(number * facts.FRACTION)


def test_a_pile_shows_nothing_past_its_end_and_is_counted():
    game = find_game(RIDDLE.with_name("liars_dice.py")).game
    listing, reading = facts.Facts(game, 2), allocate(record_layout(facts.Reading))
    listing.write_into(reading)
    state, row = allocate(game.layout), scratch_ints(listing.size)
    state.players = 2
    state.cups[1].extend([5, 2, 5, 6])
    state.cups[1].pop()
    facts.read_facts(reading, state, row, 0)
    read = {(fact.field, *fact.indexes): row[fact.place] for fact in listing.listed}
    assert [read["cups", 1, place] for place in range(5)] == [5, 2, 5, facts.EMPTY, facts.EMPTY]
    assert [read["cups(count)", 1, face] for face in range(1, 7)] == [0, 1, 0, 0, 2, 0]
    assert [read["(lead)", seat] for seat in (0, 1)] == [-3 * facts.FRACTION, 3 * facts.FRACTION]


def test_mended_sums_are_those_of_the_rows_in_use(pig):
    loaded = find_strategy(pig[0], find_game("pig")).strategy.data
    inputs, memory = loaded.weights.inputs, scratch_ints(loaded.memory_needed)
    game = Playthrough(Planner(make_experiment("pig", {})).cells()[0].table())
    for _ in range(40):
        game.step()
        for viewer in (0, 1):
            sums = vectors._at(network.look(loaded.record, game.state, viewer, memory), np.int16)
            seen = np.array([list(memory)[: loaded.facts.size]], np.int32)
            rows = inputs.levels(seen, viewer)[0] + inputs.first_rows[:-1]
            assert (sums == loaded.weights.rows[rows].sum(axis=0)).all()


def test_a_position_looks_the_same_from_each_seat_when_turned(course):
    """But for the one input that tells where the viewer sits."""
    reading = allocate(record_layout(facts.Reading))
    course.survey.facts.write_into(reading)
    state, views = course.table.blank_state(), []
    for viewer in range(3):
        turned, row = clone(state), scratch_ints(reading.size)
        turned.seat = turned.active = (viewer + 1) % 3
        for place, points in enumerate((9, 0, 4)):
            turned.banked[(viewer + place) % 3] = points
        facts.read_facts(reading, turned, row, 0)
        views.append(course.inputs.levels(np.array([list(row)], np.int32), viewer)[0])
    assert np.flatnonzero(np.ptp(views, axis=0)).tolist() == [1]


def test_a_step_of_training_is_the_same_compiled_and_interpreted(course):
    def step(routines):
        parameters = Parameters(course.inputs, course.survey, 1)
        loaded = network.LoadedNetwork(course.survey.facts, parameters.weights, STYLE)
        desk, sitting = Desk(loaded, course.most_steps, False), Sitting(course.table, 0, 1)
        parameters.learn_from([desk])
        parameters.set_pace(0, 1.0)
        routines[write_weights](parameters.record)
        before = parameters.weights.rows.copy()
        routines[take_lesson](sitting.job, sitting.blank, desk.lesson, 0)
        routines[improve](parameters.record, 0, len(course.inputs.table))
        assert (parameters.values[:, 1] != 0).any() and before.any()
        return parameters.values.tobytes(), parameters.weights.rows.tobytes()

    assert step(course.routines) == step({routine: routine for routine in course.routines})


def test_any_number_of_threads_learns_the_same_file(course, monkeypatch):
    monkeypatch.setattr("simbalance.learning.training._WORK_FOR_A_THREAD", 1)
    contents = []
    for threads in (1, 3):
        with ThreadPoolExecutor(threads) as pool:
            training = Training(course, 200, pool, threads)
            assert training._threads == threads
            while not training.done:
                training.advance()
            contents.append(training.finish("", 0).content)
    assert contents[0] == contents[1]
