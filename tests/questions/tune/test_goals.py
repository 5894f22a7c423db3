import math

import pytest

from simbalance import InputError
from simbalance.questions.tune.candidates import Candidate, preferred
from simbalance.questions.tune.goals import Goal, parse_goal
from simbalance.stats.estimates import Estimate


def found(value, se=0.1, capped=False):
    ends = {"low": value - 2 * se, "high": value + 2 * se}
    return Estimate(
        metric="m", value=value, se=se, sd=10, share=False, step=1, blocks=99, capped=capped, **ends
    )


def candidate(goal, value, changes=1, distance=0.5, se=0.1):
    facts = {"values": {}, "changed": ["key"] * changes, "distance": distance, "games": 100}
    return Candidate(goals=[goal], estimates=[found(value, se)], **facts)


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (30, {"target": 30}),
        ("25%", {"target": 0.25}),
        ("..60", {"high": 60}),
        ("0.24..", {"low": 0.24}),
        (" -1 .. 2.5", {"low": -1, "high": 2.5}),
        ([20, 40], {"low": 20, "high": 40}),
        ("MIN", {"sense": "min"}),
    ],
)
def test_the_forms_of_a_goal(given, expected):
    assert parse_goal("m", given) == Goal(metric="m", **expected)


@pytest.mark.parametrize("given", ["..", "low", "nan", True, "5..1", "1,2", ""])
def test_what_is_no_goal(given):
    with pytest.raises(InputError, match=r"Write a value|Did you mean 1\.\.5"):
        parse_goal("m", given)


def test_a_target_is_met_within_a_tenth_of_a_deviation_or_the_gates_tolerance():
    goal = parse_goal("m", 30)
    assert goal.fitted(found(50), 0, {}).ends == (29, 31)
    assert goal.fitted(found(50), 0, {"m": 3}).ends == (27, 33)


def test_a_verdict_needs_the_whole_interval():
    goal = Goal(metric="m", high=60)
    assert [goal.standing(found(x)) for x in (59, 60, 61)] == ["met", "undecided", "missed"]
    assert goal.standing(found(30, capped=True)) == "undecided"
    assert goal.standing(found(math.nan)) == "missed"


def test_fewer_changes_beat_a_nearer_hit_but_not_a_miss():
    goal = Goal(metric="m", target=30, low=29, high=31)
    exact, simple, none = candidate(goal, 30, 2), candidate(goal, 30.7), candidate(goal, 32, 0)
    assert preferred([exact, simple, none]) is simple


def test_within_a_range_the_shortest_step_wins():
    goal = Goal(metric="m", high=60)
    near, far = candidate(goal, 59, distance=0.1), candidate(goal, 20, distance=0.9)
    assert preferred([far, near]) is near


def test_an_extreme_is_worth_a_change_only_if_it_is_more_than_noise():
    goal = Goal(metric="m", sense="max")
    present = candidate(goal, 10, changes=0, distance=0, se=1)
    assert preferred([candidate(goal, 10.2, se=1), present]) is present
    assert preferred([better := candidate(goal, 13, se=1), present]) is better
