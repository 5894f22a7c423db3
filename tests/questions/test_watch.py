"""`--watch`. Each test makes its next edit as soon as it is told the last answer."""

import json
import os
import signal
import sys
from pathlib import Path

import pytest

import simbalance
from simbalance import InputError
from simbalance.questions.watch import telling
from simbalance.runs.workers.runner import Runner
from tests.processes import finish, start
from tests.questions.gate.files import head_start, recorded, write
from tests.questions.gate.test_error_rates import reaches

GAME = """
from simbalance.kit import Game, GameState, Stream
from odds import SIDES

class State(GameState):
    luck: Stream

def legal_moves(state, moves):
    moves.add(0)

def apply(state, move):
    if state.luck.roll(SIDES) == 1:
        state.everybody_wins()
    else:
        state.nobody_wins()

GAME = Game(name="die", state=State, players=(1,), legal_moves=legal_moves, apply=apply)
"""


class Enough(BaseException):
    pass


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(name, text):
    """As an editor does, by renaming."""
    Path("saving").write_text(text, "utf-8")
    Path("saving").replace(name)


def watched(function, target, edits, **options):
    """The first answer, and the answer or the error after each edit."""
    told, waiting = [], list(edits)

    def tell(answer):
        told.append(answer if isinstance(answer, Exception) else answer.to_json())
        if not waiting:
            raise Enough
        waiting.pop(0)()

    with telling(tell), pytest.raises(Enough):
        function(target, watch=True, **options)
    return told


def of(metric, records):
    return next(record for record in records if record["metric"] == metric)


def test_a_helper_is_watched_and_a_broken_save_waits_for_the_next():
    save("die.py", GAME)
    save("odds.py", "SIDES = 2")
    edits = [
        lambda: save("odds.py", "SIDES = ("),
        lambda: save("odds.py", "SIDES = 4"),
        lambda: save("die.py", GAME + "# a remark"),
    ]
    first, broken, changed, same = watched(
        simbalance.run, "die.py", edits, games=4000, strategies=["random"], jobs=1
    )
    assert "edit" not in first
    assert "odds.py, line 1" in str(broken)
    assert changed["edit"]["files"] == ["odds.py"]
    change = of("outcome.sole", changed["edit"]["differences"])
    assert change["low"] < 1 / 4 - 1 / 2 < change["high"]
    assert same["edit"]["findings"] == ["The 4,000 games went exactly as before."]
    assert [path.name for path in Path("runs").iterdir()] == ["watch-run-die"]


def test_a_setting_is_named_with_its_values_and_its_effect_is_the_exact_one():
    def first_seat_wins_at_once(points):
        return f"{head_start(points)}max_rounds = 1\nplayers = 2"

    file = write("", first_seat_wins_at_once(0))
    edits = [lambda: write("", first_seat_wins_at_once(12))]
    _, edited = watched(simbalance.run, file, edits, games=4000, jobs=1)
    assert edited["edit"]["changes"] == ["head_start from [0,0,0,0] to [12,0,0,0]"]
    change = of("win.seat.1", edited["edit"]["differences"])
    assert change["low"] < reaches(8) - reaches(20) < change["high"]
    assert (
        edited["estimates"] == simbalance.run(file, games=4000, report=False).estimates.to_dicts()
    )


def test_a_sheet_and_a_strategy_are_watched():
    from tests.samples import tombola

    sheet = "name,cost,boost\nA,1,{}\nB,1,0\nC,1,0\n"
    strategy = "def score_move(state, move, me):\n    return {}\n"
    save("cards.csv", sheet.format(0))
    save("mine.py", strategy.format("-move"))
    edits = [
        lambda: save("cards.csv", sheet.format(0.25)),
        lambda: save("mine.py", strategy.format("move")),
    ]
    options = {"settings": {"cards": "@cards.csv"}, "strategies": ["mine.py"], "games": 3000}
    _, richer, passing = watched(simbalance.run, tombola.__file__, edits, jobs=1, **options)
    assert (richer["edit"]["files"], passing["edit"]["files"]) == (["cards.csv"], ["mine.py"])
    # It takes A in both rounds, and then never does.
    for answer, exact in ((richer, 0.5), (passing, -0.5)):
        change = of("outcome.sole", answer["edit"]["differences"])
        assert change["low"] < exact < change["high"]


def test_a_save_during_play_starts_the_run_over(monkeypatch):
    file, play = write(""), Runner.play

    def play_and_save(self, *arguments):
        monkeypatch.setattr(Runner, "play", play)
        write("", "players = 3")
        return play(self, *arguments)

    monkeypatch.setattr(Runner, "play", play_and_save)
    (only,) = watched(simbalance.run, file, [], games=500, jobs=1)
    assert {record["players"] for record in only["estimates"]} == {3}


def test_the_gate_says_that_its_verdict_changed():
    _, edited = watched(simbalance.check, recorded(), [lambda: write(top=head_start(12))])
    assert edited["edit"]["findings"] == ["The verdict was pass, and is now drift."]


def test_it_does_not_replace_a_run_unasked():
    simbalance.run(write(""), games=10, report=False, out="kept")
    with pytest.raises(InputError, match="would replace at every save"):
        simbalance.run("pig.toml", out="kept", watch=True)
    assert simbalance.load("kept").games.height == 10


def test_what_no_save_could_mend_ends_it():
    with pytest.raises(InputError, match="pgi"):
        simbalance.run("pgi", watch=True)


@pytest.mark.skipif(sys.platform == "win32", reason="it sends SIGINT")
def test_the_command_prints_a_line_of_json_for_each_save_until_ctrl_c():
    process = start("run", write(""), "-n", 100, "-j", 1, "--watch", "--json", cwd=os.curdir)
    try:
        assert json.loads(process.stdout.readline())["findings"]
        save("pig.toml", "game = ")
        assert json.loads(process.stdout.readline())["exit_code"] == 2
        write("", "seed = 1")
        assert json.loads(process.stdout.readline())["edit"]["changes"] == ["seed from 0 to 1"]
        process.send_signal(signal.SIGINT)
        assert finish(process)[0] == 130
    finally:
        process.kill()
