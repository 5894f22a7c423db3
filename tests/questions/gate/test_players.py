"""A gate on learned players never trains one."""

import pytest

import simbalance
from simbalance import InputError
from tests.questions.gate.files import check, head_start, recorded, told, write

MINE = 'strategies = ["mine.npz"]\n'


@pytest.fixture
def no_training(monkeypatch):
    def refuse(*arguments):
        raise AssertionError("the gate trained a player")

    options = {"settings": {"target": 20}, "budget": 800, "games": 20, "report": False}
    simbalance.train("pig", out="mine.npz", **options)
    monkeypatch.setattr("simbalance.runs.trainer.train_player", refuse)


def test_a_players_file_plays_on_and_is_said_not_to_fit(no_training):
    file = recorded(top=MINE)
    assert check(file).verdict == "pass" and "fits" not in told(check(file))
    write(top=MINE + head_start(15))
    result = check(file)
    assert result.verdict == "drift"
    assert "mine.npz no longer fits the rules" in told(result) and "head_start" in told(result)


def test_trained_is_the_shipped_player_and_never_one_from_the_cache(no_training):
    assert "other values of target" in told(check(recorded(top='strategies = ["trained"]')))
    with pytest.raises(InputError, match="this command trains none"):
        recorded(top='strategies = ["trained:budget=800"]')
