"""The gate's error rates on drawn counts: 20 independent rates of 50%, each held to ±0.01.

Every trial draws a new baseline. `pytest -m trial -s` prints the rows of the docs' table.
"""

import math
from collections import Counter

import numpy as np
import pytest

from simbalance.questions.gate.judging import (
    FEWEST_BASELINE_BLOCKS,
    CellChecks,
    MetricCheck,
    baseline_blocks,
    decide,
    gate_z,
)
from simbalance.stats.estimates import Estimate
from simbalance.stats.intervals import share_interval

RATES, TOLERANCE = 20, 0.01
Z = gate_z(RATES)


def rate(wins, games, z=Z, metric="rate"):
    share = wins / games
    se = math.sqrt(share * (1 - share) / games)
    low, high = share_interval(share, se, games, z)
    facts = {"se": se, "sd": 0.5, "share": True, "step": 0.0, "blocks": games}
    return Estimate(metric=metric, value=share, low=low, high=high, **facts)


class Coins:
    """Counts that grow as games are added, as a run's do."""

    def __init__(self, rng, chances):
        self.rng, self.chances = rng, chances
        self.games, self.wins = 0, np.zeros(len(chances), int)

    def after(self, games):
        self.wins += self.rng.binomial(games - self.games, self.chances)
        self.games = games
        return {str(index): rate(wins, games) for index, wins in enumerate(self.wins.tolist())}


def trial(rng, shift):
    old, games, needed = Coins(rng, np.full(RATES, 0.5)), 0, FEWEST_BASELINE_BLOCKS
    while needed > games:
        before = old.after(games := needed)
        needed = max(baseline_blocks(one, "mean", TOLERANCE, games) for one in before.values())
    checks = [
        MetricCheck(metric=name, share=True, tolerance=TOLERANCE, before=one)
        for name, one in before.items()
    ]
    new = Coins(rng, 0.5 + shift * (np.arange(RATES) == 0))
    cell = CellChecks(checks=checks, baseline_blocks=games)
    return decide([cell], lambda blocks: {0: new.after(blocks[0])})[0]


def verdicts(shift, trials):
    rng = np.random.default_rng(round(1000 * shift))
    found, games = Counter(), 0
    for _ in range(trials):
        cell = trial(rng, shift)
        found[cell.verdict] += 1
        games += cell.games
    print(f"\nshift {shift}: {dict(found)} of {trials}; {games / trials:,.0f} games on average")
    return found


SIZES = [1000, pytest.param(10_000, marks=pytest.mark.trial)]


@pytest.mark.parametrize("trials", SIZES)
def test_luck_alone_passes(trials):
    found = verdicts(0, trials)
    assert found["drift"] <= trials / 1000
    assert found["pass"] >= 0.99 * trials


@pytest.mark.parametrize("trials", SIZES)
def test_twice_the_tolerance_is_caught(trials):
    found = verdicts(2 * TOLERANCE, trials)
    assert found["drift"] >= 0.99 * trials
    assert found["pass"] == 0


@pytest.mark.parametrize("trials", SIZES)
def test_exactly_the_tolerance_is_inconclusive(trials):
    assert verdicts(TOLERANCE, trials)["inconclusive"] >= 0.95 * trials


@pytest.mark.trial
@pytest.mark.parametrize(("shift", "wrong"), [(0.005, "drift"), (0.015, "pass")])
def test_halfway_to_the_edge_the_verdict_is_never_the_wrong_one(shift, wrong):
    assert verdicts(shift, 10_000)[wrong] == 0
