"""A user's strategy plays the same games however it is given, and wherever it runs."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import simbalance
from simbalance import InputError, RunError
from tests.strategies.tables import run
from tests.strategies.test_fair_play import assert_same

PARAMETERS = """
from simbalance.kit import Settings, setting

class Parameters(Settings):
    at: int = setting(20, "When to hold", low=1, high=50)

def enough(state, me):
    return min(me.params.at, state.rules.target - state.banked[me.seat])
"""
CHOOSE = """
def choose(state, moves, me):
    return int(state.turn_total >= enough(state, me))
"""
SCORE_MOVE = """
def score_move(state, move, me):
    return state.turn_total + 0.5 if move else enough(state, me)
"""
PLAIN_PYTHON = """
import os, pathlib

def choose(state, moves, me):
    if state.turn == 1:
        pathlib.Path(__file__).with_name(f"process-{os.getpid()}").touch()
    return {False: 0, True: 1}[state.turn_total >= enough(state, me)]
"""
OPTIONS = {"games": 40, "fixed_seats": True}


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def like_hold(strategy, at=20, **options):
    mine = run("pig", "mine", strategy, "hold:at=25", **OPTIONS, **options)
    assert_same(mine, run("pig", "hold", f"hold:at={at}", "hold:at=25", **OPTIONS))


@pytest.mark.parametrize("function", [CHOOSE, SCORE_MOVE])
def test_a_file_is_compiled_and_takes_parameters(function, capsys):
    Path("mine.py").write_text(PARAMETERS + function)
    like_hold("mine.py:at=12", at=12)
    assert "interpreted" not in capsys.readouterr().err


@pytest.mark.parametrize("folder", ["strategies", "strategies/pig"])
def test_a_name_is_found_in_the_strategies_folder_with_its_helpers(folder):
    Path(folder).mkdir(parents=True)
    Path(folder, "_shared.py").write_text(PARAMETERS)
    Path(folder, "mine.py").write_text("from ._shared import Parameters, enough\n" + CHOOSE)
    like_hold("mine:at=12", at=12)


def test_an_edit_is_picked_up():
    for at in (10, 30):
        Path("mine.py").write_text(PARAMETERS.replace("(20,", f"({at},") + CHOOSE)
        assert_same(
            run("pig", f"mine{at}", "mine.py", **OPTIONS),
            run("pig", f"hold{at}", f"hold:at={at}", **OPTIONS),
        )


def test_a_function_may_use_the_variables_around_it():
    at = 12

    def mine(state, moves, me):
        return int(state.turn_total >= min(at, 100 - state.banked[me.seat]))

    like_hold(mine, at=12)


def test_plain_python_runs_on_worker_processes_with_a_notice(capsys):
    Path("mine.py").write_text(PARAMETERS + PLAIN_PYTHON)
    like_hold("mine.py", jobs=2)
    assert "So strategy mine.py runs interpreted" in capsys.readouterr().err
    processes = {path.name for path in Path().glob("process-*")}
    assert processes and f"process-{os.getpid()}" not in processes


def test_a_failure_on_a_worker_process_names_the_line():
    Path("mine.py").write_text("def choose(state, moves, me):\n    return {'a': 1}[str(state)]\n")
    with pytest.raises(RunError, match=r"mine\.py, line 2.*KeyError"):
        run("pig", "mine", "mine.py", games=10, jobs=2)


def test_a_script_without_a_main_guard_sends_its_function_to_the_workers():
    Path("script.py").write_text(
        f"""
import simbalance

print("started")
AT = "12 + 0"  # `eval` does not compile

def mine(state, moves, me):
    return int(state.turn_total >= min(eval(AT, {{}}), 100 - state.banked[me.seat]))

simbalance.run("pig", strategies=[mine], jobs=2, out="mine", report=False, **{OPTIONS})
"""
    )
    done = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True)
    assert done.stdout == "started\n", done.stderr
    assert_same(simbalance.load("mine"), run("pig", "hold", "hold:at=12", **OPTIONS))


@pytest.mark.parametrize(
    "opening", ["import random", "import numpy\nrandom = numpy.random.default_rng()"]
)
def test_pythons_own_chance_repeats_with_the_seed(opening):
    Path("mine.py").write_text(
        f"{opening}\ndef choose(state, moves, me):\n    return random.choice(moves)\n"
    )
    first, second = (run("pig", folder, "mine.py", games=5) for folder in "ab")
    assert_same(first, second)


def test_memory_lasts_for_one_game():
    Path("mine.py").write_text(
        """
from simbalance.kit import Record

class Memory(Record):
    asked: int

def choose(state, moves, me):
    me.memory.asked += 1
    return 0 if me.memory.asked <= 3 else 1
"""
    )
    result = run("pig", "mine", "mine.py", games=2000, players=1, max_rounds=10)
    # Three throws a game, of which one in six is a 1. The margin is 4 standard errors.
    assert result.seats["busts"].mean() == pytest.approx(0.5, abs=0.06)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("def score_move(state, move, me):\n    return float('nan')\n", "not a number"),
        ("def score_move(state, move, me):\n    pass\n", "a score"),
        ("def score_position(state, me):\n    return 'good'\n", "'good'"),
        ("def choose(state, moves, me):\n    pass\n", "chose None"),
        ("def choose(state, moves, me):\n    return 0.5\n", r"chose 0\.5"),
        ("def choose(state, moves, me):\n    raise SystemExit\n", "SystemExit"),
    ],
)
def test_a_bad_answer_is_blamed_on_the_strategy(text, message):
    Path("mine.py").write_text(text)
    with pytest.raises(RunError, match=rf"mine\.py, line \d.*{message}"):
        run("pig", "mine", "mine.py", games=10)


@pytest.mark.parametrize(
    ("text", "typed", "message"),
    [
        (PARAMETERS + CHOOSE, "mine.py:at=51", "nearest valid value is 50"),
        (PARAMETERS + CHOOSE, "mine.py:ta=5", '"ta"'),
        (PARAMETERS, "mine.py", "exactly one of"),
        (PARAMETERS + CHOOSE + SCORE_MOVE, "mine.py", "exactly one of"),
        ("def choose(state):\n    return 0\n", "mine.py", r"\(state, moves, me\)"),
        ("def choose(:\n", "mine.py", "line 1"),
        (PARAMETERS + CHOOSE, "mine", r"mine\.py"),
    ],
)
def test_a_wrong_file_is_explained(text, typed, message):
    Path("mine.py").write_text(text)
    with pytest.raises(InputError, match=message):
        run("pig", "mine", typed, games=10)
