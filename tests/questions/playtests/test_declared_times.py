"""The times that a game declares make its minutes, and those are called a guess."""

from pathlib import Path

import pytest

import simbalance

RELAY = Path(__file__).with_name("relay.py")
FEW = {"games": 50, "strategies": "random", "report": False, "jobs": 1}


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def values(result, metric):
    return result.estimates.filter(metric=metric)["estimate"].to_list()


def test_minutes_are_the_set_up_the_turns_and_the_decisions():
    result = simbalance.length(RELAY, players=[2, 4], settings={"steps": 3}, within=15, **FEW)
    # 20 and 40 turns, of 12 + 3 × 6 seconds.
    for metric in ("minutes.p50", "minutes.mean", "minutes.max"):
        assert values(result, metric) == pytest.approx([5 + 10, 5 + 20])
    assert values(result, "minutes.within.15") == [1, 0]
    assert "guess" in result.findings[0]
    assert "12 seconds a turn, 6 seconds a decision and 5 minutes to set up" in result.findings[0]


def test_a_pace_that_is_given_is_for_the_whole_turn():
    result = simbalance.run(RELAY, players=2, seconds_per_turn=60, **FEW)
    assert values(result, "minutes.p50") == pytest.approx([5 + 20])
    assert "a guess at 60 seconds a turn" in result.findings[0]


def test_a_variant_with_more_choices_takes_longer():
    result = simbalance.compare(RELAY, "steps=1", "steps=3", players=2, **FEW)
    (change,) = result.differences.filter(metric="minutes.mean")["estimate"]
    assert change == pytest.approx(20 * 2 * 6 / 60)
    assert any("minutes" in text and "guess" in text for text in result.findings)
