"""What a designer sees when the code of a game or strategy goes wrong, and how to debug it."""

import re
import shlex
import signal
import subprocess
import sys
import time

import pytest
from typer.testing import CliRunner

import simbalance
from simbalance.cli.main import app
from tests.samples import FLAWED, line_of

COMMAND = [sys.executable, "-m", "simbalance"]
RUN = ["run", str(FLAWED), "-o", "out", "-j", "1", "--no-report"]


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def hint(message):
    """The arguments of the command that the message ends with."""
    return shlex.split(re.search(r"simbalance (replay .*--debug)", message)[1])


@pytest.mark.parametrize(
    ("flaw", "line", "cause"),
    [
        ("raises", "dropped the die", r"in apply: RuntimeError: seat \d dropped the die"),
        ("index", "bid[state.players]", "in apply: IndexError: index 2 is outside bid"),
        ("no_move", "def legal_moves", r"in legal_moves: ValueError: seat \d has no legal move"),
    ],
)
def test_a_fault_in_the_rules_names_the_line_and_a_game_that_replays(flaw, line, cause):
    settings = ["--set", f"flaw={flaw}", "--set", "odds=500"]
    done = CliRunner().invoke(app, [*RUN, "-s", "random", *settings])
    place = f"flawed.py, line {line_of(FLAWED, line)}, {cause}"
    assert done.exit_code == 5
    assert re.search(place, done.stderr)
    assert "Traceback" not in done.output

    again = CliRunner().invoke(app, hint(done.stderr)[:-1])
    assert again.exit_code == 5
    assert re.search(f"(?s)Setup.*The game failed: .*{place}", again.stdout)


def test_finished_games_are_kept_and_the_debugger_opens_on_the_users_line():
    settings = ["--set", "flaw=index", "--set", "odds=400000", "-n", "2M"]
    done = CliRunner().invoke(app, [*RUN, "-s", "random", *settings])
    faulty = int(hint(done.stderr)[2])
    assert 0 < simbalance.load("out").games.height <= faulty

    questions = "p 'struck', state.struck, flaw\nq\n"
    debugged = subprocess.run(
        [*COMMAND, *hint(done.stderr)], input=questions, capture_output=True, text=True, timeout=300
    )
    assert debugged.returncode == 5
    assert "-> state.bid[state.players] = 1" in debugged.stderr
    assert "('struck', True, 'index')" in debugged.stderr


@pytest.mark.parametrize(
    ("body", "line", "cause"),
    [
        ("return 7", 1, r"it chose 7, but the legal moves are \[0, 1\]"),
        ("return moves[2]", 2, "IndexError"),
        ("print(state.seat)", 1, "it chose None"),
    ],
    ids=["illegal", "index", "interpreted"],
)
def test_a_fault_in_a_strategy_names_its_file(tmp_path, body, line, cause):
    (tmp_path / "mine.py").write_text(f"def choose(state, moves, me):\n    {body}\n")
    done = CliRunner().invoke(app, [*RUN, "-s", "mine.py", "-s", "random"])
    assert done.exit_code == 5
    assert re.search(f"mine.py, line {line}, in choose: {cause}", done.stderr)
    assert re.search(cause, CliRunner().invoke(app, hint(done.stderr)[:-1]).stdout)


def test_ctrl_c_ends_a_compiled_loop_that_never_does_and_names_the_game():
    # The command as it is, but for a line that tells the test when play has begun.
    script = (
        "import os, signal\n"
        "from simbalance.cli.main import main\n"
        "from simbalance.runs.workers import tasks\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "play = tasks.play_chunk\n"
        "tasks.play_chunk = lambda sitting: os.write(1, b'playing\\n') and play(sitting)\n"
        "main()\n"
    )
    arguments = [*RUN, "-s", "random", "--set", "flaw=spins"]
    process = subprocess.Popen(
        [sys.executable, "-c", script, *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )
    try:
        assert process.stdout.readline() == "playing\n"
        time.sleep(0.5)
        process.send_signal(signal.SIGINT)
        _, message = process.communicate(timeout=120)
    finally:
        process.kill()
    assert process.returncode == 130
    assert "Game 0 was stuck" in message
    assert hint(message) == ["replay", "out", "0", "--debug"]
