"""Tuning small games of every kind."""

import re

import pytest

import simbalance
from tests.gallery import CHANGES, GALLERY
from tests.questions.gate.test_gallery import most_figures


@pytest.mark.parametrize(
    ("kind", "metric", "goal", "verdict"),
    [
        ("solitaire", "outcome.sole", "max", "improved"),
        ("cooperative", "outcome.sole", "max", "improved"),
        ("unequal_teams", "won.seat.1", "..0.3", "met"),
        ("draws", "outcome.none", "..0.1", "met"),
        ("no_decisions", "turns.mean", "max", "improved"),
        ("no_score", "turns.mean", "50..", "unreachable"),
        ("stalls", "outcome.unfinished", "..0.05", "met"),
    ],
)
def test_the_other_value_is_chosen_and_told_briefly(kind, metric, goal, verdict, tmp_path):
    key, present, other = CHANGES[kind]
    options = {"budget": 10_000, "jobs": 1, "report": False, "out": tmp_path / "tuned"}
    vary = {key: [present, other]}
    result = simbalance.tune(GALLERY[kind], vary=vary, goals={metric: goal}, **options)
    data = result.to_json()
    first = data["claims"][0]
    assert (first["topic"], first["verdict"], first["metric"]) == ("goal", verdict, metric)
    assert data["best"] == {key: other}
    assert re.search(r"with \w+ players?", first["text"])
    assert most_figures(result) <= 8
    if kind in ("solitaire", "cooperative"):
        assert not any("seat" in claim["text"] for claim in data["claims"])
