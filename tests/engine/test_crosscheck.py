"""Compiled code that differs from Python is found, named and not used.

The compiler has no known fault, so these tests make one: Python's dice are tampered with, by a
listener that compiled code does not have.
"""

from contextvars import ContextVar

import pytest

import simbalance
from simbalance.engine.model import streams
from simbalance.engine.play import crosscheck
from simbalance.runs.workers import runner
from tests.strategies.tables import table_of

RULES = """
from typing import Annotated
from simbalance.kit import Game, GameState, Pile, Size, Stream

class State(GameState):
    dice: Stream
    throws: Annotated[Pile[int], Size(8)]

def legal_moves(state, moves):
    moves.add(0)
    moves.add(1)

def apply(state, move):
    state.throws.append(state.dice.roll(1000))
    state.throws.append(state.dice.roll(1000))
    if state.turn == 3:
        state.win(move)
    state.next_turn()

def score(state, seat) -> int:
    return sum(state.throws)

GAME = Game(name="throws", state=State, players=(2,), legal_moves=legal_moves, apply=apply,
            score=score)
"""
STRATEGY = """
from simbalance.kit import Record

class Memory(Record):
    mood: int

def choose(state, moves, me):
    me.rng.below(2)
    me.memory.mood = me.rng.below(1000)
    return moves[me.memory.mood % 2]
"""


@pytest.fixture(autouse=True)
def own_verdicts(tmp_path, monkeypatch):
    """The compiled code is shared with other tests, but no verdict is."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "throws.py").write_text(RULES)
    (tmp_path / "moody.py").write_text(STRATEGY)
    monkeypatch.setattr(crosscheck, "cache_path", lambda key, suffix: tmp_path / f"{key}{suffix}")
    forget_in_process(monkeypatch)


def forget_in_process(monkeypatch):
    monkeypatch.setattr(crosscheck, "_VERDICTS", {})
    monkeypatch.setattr(runner, "_NOTICED", set())


def tamper(monkeypatch, name, listener=None):
    def skip_a_number(source, verb, result):
        if source._name == name:
            source._counter += 1

    monkeypatch.setattr(streams, "LISTENER", ContextVar("", default=listener or skip_a_number))


def play(strategy, out):
    options = {"games": 10, "jobs": 1, "report": False, "out": out}
    return simbalance.run("throws.py", strategies=strategy, **options).seats


def test_code_that_agrees_is_tried_once_and_stays_compiled(monkeypatch):
    assert table_of("throws.py", "moody.py").compiled
    forget_in_process(monkeypatch)
    tamper(monkeypatch, "dice")
    assert table_of("throws.py", "moody.py").compiled


@pytest.mark.parametrize(
    ("stream", "strategy", "words"),
    [
        ("dice", "random", ["throws.py, line 13: apply", "`throws[1]`", "So throws runs inter"]),
        (
            "rng",
            "moody.py",
            ["moody.py, line 7: choose", "`me.memory.mood`", "moody.py runs inter"],
        ),
    ],
)
def test_a_difference_is_named_and_python_plays(monkeypatch, capsys, stream, strategy, words):
    with monkeypatch.context() as patch:
        tamper(patch, stream)
        tampered = play(strategy, "first")
    notice = capsys.readouterr().err
    assert all(part in notice for part in words), notice
    # The next process finds the code in the cache, and must not trust it.
    forget_in_process(monkeypatch)
    assert not play(strategy, "second").equals(tampered)
    assert words[1] in capsys.readouterr().err


def test_an_error_in_python_alone_is_a_difference(monkeypatch):
    def fail(source, verb, result):
        raise ZeroDivisionError("only in Python")

    tamper(monkeypatch, "dice", fail)
    with pytest.raises(simbalance.RunError, match="only in Python"):
        play("random", "out")


def test_a_damaged_verdict_is_made_again(tmp_path, monkeypatch):
    table_of("throws.py", "random")
    [verdict] = tmp_path.glob("*.verdict")
    verdict.write_text('"agr')
    forget_in_process(monkeypatch)
    tamper(monkeypatch, "dice")
    play("random", "out")
    assert "throws[1]" in verdict.read_text()


@pytest.mark.parametrize(("stream", "check"), [("dice", "compiled"), ("rng", "strategies")])
def test_verify_finds_what_the_first_games_missed(monkeypatch, capsys, stream, check):
    table_of("throws.py", "moody.py")
    tamper(monkeypatch, stream)
    result = simbalance.verify("throws.py", strategies="moody.py", games=2)
    faults = [found["name"] for found in result.to_json()["checks"] if found["verdict"] == "fault"]
    assert result.exit_code == 1
    assert check in faults
    play("moody.py", "out")
    assert "runs interpreted" in capsys.readouterr().err
