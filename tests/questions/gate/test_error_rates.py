"""The gate's error rates on real games of Pig, from file to verdict, with a new baseline each.

`pytest -m trial -s` prints the rows of the docs' table.
"""

from collections import Counter
from functools import cache
from pathlib import Path

import pytest

import simbalance
from tests.questions.gate.files import commit, git

TWENTY_METRICS = """
game = "pig"
players = 4
[gate]
"win.seat.*" = 0.05
"leader_won_*.mean" = 0.05
"comeback" = 0.05
"lock_in.mean" = 0.05
"outcome.unfinished" = 0.05
"score.seat.*" = "10%"
"turns.mean" = "5%"
"turns.p50" = 4
"rounds.sd" = "10%"
"busts.mean" = "5%"
"""
# To a target of 20, a turn of the default strategy either wins or scores nothing.
SHORT_PIG = """
game = "pig"
players = 2
[settings]
target = 20
[gate]
"win.seat.*" = {tolerance!r}
"""


@cache
def reaches(points):
    """The chance of throwing that many points before a 1."""
    return 1.0 if points <= 0 else sum(reaches(points - die) for die in range(2, 7)) / 6


def first_seat_wins(head_start):
    first, second = reaches(20 - head_start), reaches(20)
    return first / (1 - (1 - first) * (1 - second))


def shift(head_start):
    return first_seat_wins(head_start) - first_seat_wins(0)


def trial(file, seed, head_start):
    simbalance.baseline(file, seed=seed, jobs=1)
    changed = {"head_start": [head_start, 0, 0, 0]}
    result = simbalance.check(file, seed=seed, settings=changed, jobs=1, report=False)
    return result.verdict, result.to_json()["files"][0]["games"]


def verdicts(folder, text, trials, head_start=0):
    file = folder / "pig.toml"
    file.write_text(text)
    results = [trial(file, seed, head_start) for seed in range(trials)]
    found, games = Counter(verdict for verdict, _ in results), sum(n for _, n in results)
    print(f"\nshift {shift(head_start):.4f}: {dict(found)}; {games / trials:,.0f} games on average")
    return found


SIZES = [20, pytest.param(1000, marks=pytest.mark.trial)]


def test_the_exact_shifts():
    assert 1 - reaches(20) == pytest.approx(0.624541, abs=1e-6)  # Neller and Presser's figure
    assert shift(3) == pytest.approx(0.05, abs=0.005)
    assert shift(6) == pytest.approx(0.10, abs=0.01)


@pytest.mark.parametrize("trials", SIZES)
def test_luck_alone_passes(tmp_path, trials):
    found = verdicts(tmp_path, TWENTY_METRICS, trials)
    assert simbalance.check(tmp_path / "pig.toml", report=False).checks.height == 20
    assert found["drift"] <= trials / 1000
    assert found["pass"] >= 0.99 * trials


@pytest.mark.parametrize("trials", SIZES)
def test_twice_the_tolerance_is_caught(tmp_path, trials):
    found = verdicts(tmp_path, SHORT_PIG.format(tolerance=shift(6) / 2), trials, head_start=6)
    assert found["drift"] >= 0.99 * trials
    assert found["pass"] == 0


@pytest.mark.parametrize("trials", SIZES)
def test_exactly_the_tolerance_is_inconclusive(tmp_path, trials):
    found = verdicts(tmp_path, SHORT_PIG.format(tolerance=shift(3)), trials, head_start=3)
    assert found["inconclusive"] >= 0.95 * trials


@pytest.mark.trial
@pytest.mark.parametrize(
    ("head_start", "verdict", "share"),
    [(0, "pass", 0.99), (3, "inconclusive", 0.95), (6, "drift", 0.99)],
)
def test_creep_since_an_anchor(head_start, verdict, share, trials=100):
    """Without a shift, the renewal takes another seed, or its games would be the anchor's."""
    git("init")
    file, found = Path("pig.toml"), Counter()
    file.write_text(SHORT_PIG.format(tolerance=shift(3)))
    for seed in range(trials):
        simbalance.baseline(file, seed=seed, jobs=1)
        anchor = commit("Release")
        today = {"settings": {"head_start.1": head_start}, "jobs": 1}
        simbalance.baseline(file, seed=seed if head_start else trials + seed, **today)
        # The seed of the fresh games is the file's, since the argument would skip the replay.
        Path("today.toml").write_text(f"seed = {seed}\n{file.read_text()}")
        result = simbalance.check(
            "today.toml", baseline="pig.baseline.json", anchor=anchor, report=False, **today
        )
        found[result.verdict] += 1
    print(f"\nshift {shift(head_start):.4f} since the anchor: {dict(found)}")
    assert found[verdict] >= share * trials
