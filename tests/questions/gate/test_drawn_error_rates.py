"""The gate's error rates on drawn counts: 20 independent rates of 50%, each held to ±0.01.

Every trial draws a new baseline. `pytest -m trial -s` prints the rows of the docs' table.
"""

import math
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from simbalance.questions.gate.judging import (
    FEWEST_BASELINE_BLOCKS,
    CellChecks,
    Kind,
    MetricCheck,
    baseline_blocks,
    decide,
    gate_z,
    widened,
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

    def after(self, games, z=Z):
        self.wins += self.rng.binomial(games - self.games, self.chances)
        self.games = games
        return {str(index): rate(wins, games, z) for index, wins in enumerate(self.wins.tolist())}


def recorded(rng, chances):
    coins, games, needed = Coins(rng, chances), 0, FEWEST_BASELINE_BLOCKS
    while needed > games:
        found = coins.after(games := needed)
        needed = max(baseline_blocks(one, "mean", TOLERANCE, games) for one in found.values())
    return found, games


def trial(rng, shift, anchoring):
    """With an anchor, the shift is from there, and the baseline has been renewed since."""
    chances = 0.5 + shift * (np.arange(RATES) == 0)
    before, games = recorded(rng, np.full(RATES, 0.5))
    z = gate_z(2 * RATES) if anchoring == "afresh" else Z
    before = {name: widened(was, z / Z) for name, was in before.items()}
    if anchoring:
        anchor, (before, games) = before, recorded(rng, chances)
        before = {name: widened(was, z / Z) for name, was in before.items()}
    checks = [
        MetricCheck(metric=name, share=True, tolerance=TOLERANCE, before=one)
        for name, one in before.items()
    ]
    cell = CellChecks(checks=checks, baseline_blocks=games)
    if anchoring == "identical":
        cell = cell.replayed(games // 10)
    if anchoring:
        held = [own.since(anchor[own.metric], TOLERANCE, Kind.ANCHOR, False) for own in cell.checks]
        cell = replace(cell, checks=[*cell.checks, *held])
    new = Coins(rng, chances)
    return decide([cell], lambda blocks: {0: new.after(blocks[0], z)})[0]


def verdicts(shift, trials, anchoring=None):
    rng = np.random.default_rng(round(1000 * shift))
    found, games = Counter(), 0
    for _ in range(trials):
        cell = trial(rng, shift, anchoring)
        found[cell.verdict.value] += 1
        games += cell.games
    print(f"\nshift {shift}, {anchoring}: {dict(found)}; {games / trials:,.0f} games on average")
    return found


# With an anchor, today's games are either identical to the baseline's, or must be played afresh.
SIZES = [(1000, None), pytest.param(10_000, None, marks=pytest.mark.trial)]
for _anchoring in ("identical", "afresh"):
    SIZES += [(100, _anchoring), pytest.param(2000, _anchoring, marks=pytest.mark.trial)]


@pytest.mark.parametrize(("trials", "anchoring"), SIZES)
def test_luck_alone_passes(trials, anchoring):
    found = verdicts(0, trials, anchoring)
    assert found["drift"] <= trials / 1000
    assert found["pass"] >= 0.99 * trials


@pytest.mark.parametrize(("trials", "anchoring"), SIZES)
def test_twice_the_tolerance_is_caught(trials, anchoring):
    found = verdicts(2 * TOLERANCE, trials, anchoring)
    assert found["drift"] >= 0.99 * trials
    assert found["pass"] == 0


@pytest.mark.parametrize(("trials", "anchoring"), SIZES)
def test_exactly_the_tolerance_is_inconclusive(trials, anchoring):
    assert verdicts(TOLERANCE, trials, anchoring)["inconclusive"] >= 0.95 * trials


@pytest.mark.trial
@pytest.mark.parametrize(("shift", "wrong"), [(0.005, "drift"), (0.015, "pass")])
@pytest.mark.parametrize("anchoring", [None, "identical", "afresh"])
def test_halfway_to_the_edge_the_verdict_is_never_the_wrong_one(shift, wrong, anchoring):
    assert verdicts(shift, 2000 if anchoring else 10_000, anchoring)[wrong] == 0
