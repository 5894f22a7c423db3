"""The gate on small games of every kind."""

import re
from pathlib import Path

import pytest

import simbalance
from tests.gallery import CHANGES, GALLERY, KINDS
from tests.questions.gate.files import check, claims

# For each game, a metric that its change moves, and the tolerance to watch it at.
WATCHED = {
    "solitaire": ("outcome.sole", 0.05),
    "cooperative": ("outcome.sole", 0.05),
    "unequal_teams": ("won.seat.1", 0.05),
    "draws": ("outcome.none", 0.05),
    "no_decisions": ("turns.mean", 1),
    "no_score": ("turns.mean", 0.2),
    "stalls": ("outcome.unfinished", 0.05),
}


def gate_file(kind, tables=""):
    Path("gate.toml").write_text(f"game = '{GALLERY[kind]}'\n{tables}", "utf-8")
    return "gate.toml"


def most_figures(result):
    texts = [*result.findings, *(claim["text"] for claim in claims(result))]
    sentences = (sentence for text in texts for sentence in text.split(". "))
    return max(len(re.findall(r"\d[\d,]*(?:\.\d+)?", sentence)) for sentence in sentences)


@pytest.mark.parametrize("kind", KINDS)
def test_a_change_is_found_and_told_briefly(kind):
    (metric, tolerance), (key, _, other) = WATCHED[kind], CHANGES[kind]
    file = gate_file(kind, f'[gate]\n"{metric}" = {tolerance}')
    results = [
        simbalance.baseline(file, jobs=1),
        check(file, jobs=1),
        check(file, settings={key: other}, jobs=1),
        simbalance.baseline(file, settings={key: other}, jobs=1),
    ]
    verdicts = [claims(result)[0]["verdict"] for result in results]
    assert verdicts == ["new", "pass", "drift", "renewed"]
    drift, moved = claims(results[2])[0], claims(results[3])[1]
    assert (drift["metric"], moved["metric"], moved["verdict"]) == (metric, metric, "moved")
    for result in results:
        assert re.search(r"with \w+ players?", result.findings[0], re.IGNORECASE)
        assert most_figures(result) <= 8


@pytest.mark.parametrize(
    ("kind", "wins"),
    [
        ("solitaire", ["outcome.sole"]),
        ("cooperative", ["outcome.sole"]),
        ("unequal_teams", ["won.seat.1", "won.seat.2"]),
        ("draws", ["win.seat.1", "win.seat.2"]),
    ],
)
def test_the_usual_gate_watches_whole_wins(kind, wins):
    simbalance.baseline(file := gate_file(kind), games=10_000, jobs=1)
    checks = check(file, jobs=1).checks
    assert checks["metric"].to_list() == [*wins, "turns.mean", "outcome.unfinished"]
    assert checks["tolerance"][0] == 0.01


def test_a_baseline_that_watched_split_wins_goes_on_doing_so_until_it_is_renewed():
    released = '[gate]\n"win.*" = 0.01\n"turns.mean" = "2%"\n"outcome.unfinished" = 0.01'
    simbalance.baseline(gate_file("cooperative", released), games=10_000, jobs=1)
    result = check(gate_file("cooperative"), jobs=1)
    assert (result.verdict, result.checks["metric"][0]) == ("pass", "win.seat.1")
    assert result.to_json()["files"][0]["changes"] == []
