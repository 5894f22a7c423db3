"""Gates on derived columns and on metrics under a condition."""

import pytest

import simbalance
from simbalance import InputError
from tests.questions.gate.files import (
    check,
    commit,
    head_start,
    limit,
    recorded,
    released,
    told,
    write,
)
from tests.questions.gate.test_error_rates import reaches

QUICK = "win.seat.1 where quick"
GATE = f'[columns]\nquick = "turns <= 2"\n[gate]\n"{QUICK}" = 0.05\n'


def first_seat_wins_a_quick_game(points):
    first = reaches(20 - points)
    return first / (first + (1 - first) * reaches(20))


def test_a_conditional_share_through_a_branch_an_anchor_and_the_history():
    file = released(GATE)
    was, now = map(first_seat_wins_a_quick_game, (0, 10))
    write(GATE, top=head_start(10))
    drift = check(file).checks.row(0, named=True)
    assert drift["verdict"] == "drift"
    assert drift["low"] < now - was < drift["high"]
    recorded(GATE, top=head_start(10))
    commit("Give seat 1 a head start")
    result = check(file, against="v1", anchor="v1")
    assert result.checks["verdict"].to_list() == ["moved", "pass", "drift"]
    history = simbalance.history(file, metrics="win.* where quick", report=False)
    for exact, found in zip((was, now), history.to_json()["history"], strict=True):
        assert found["low"] < exact < found["high"]
    assert " points (" in history.findings[0]


def test_another_definition_is_named_although_the_games_are_the_same():
    file = recorded(GATE)
    write(GATE.replace("<= 2", "<= 1"))
    result = check(file)
    assert result.verdict == "drift"
    assert "the column quick from turns <= 2 to turns <= 1" in told(result)


def test_a_limit_under_a_condition():
    result = check(recorded(GATE + limit("win.seat.2 where turns = 1", max=0.01)))
    assert result.checks["verdict"].to_list() == ["pass", "pass"]


def test_a_condition_that_no_game_meets_is_refused():
    with pytest.raises(InputError, match="No game gives a value"):
        recorded('[gate]\n"win.seat.1 where turns < 0" = 0.05')
