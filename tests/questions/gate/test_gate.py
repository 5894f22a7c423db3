"""The gate's formulas and its procedure, on estimates given by hand."""

import math
from dataclasses import replace

import pytest

from simbalance.questions.gate.judging import (
    CellChecks,
    MetricCheck,
    baseline_blocks,
    budget_needed,
    decide,
    difference_interval,
    gate_z,
    widened,
)
from simbalance.stats.intervals import Z95
from tests.questions.gate.test_drawn_error_rates import rate


def around(value, half, blocks=10_000, **more):
    one = replace(rate(1, 2), value=value, low=value - half, high=value + half, blocks=blocks)
    return replace(one, **{"se": half / 3, **more})


def drift(before, now=None, tolerance=0.01, **more):
    return MetricCheck(
        metric="rate", share=True, tolerance=tolerance, before=before, now=now, **more
    )


def limit(now, low=-math.inf, high=math.inf):
    return MetricCheck(metric="rate", share=False, limit=(low, high), before=None, now=now)


def test_z_covers_two_sides_five_looks_and_every_check():
    assert gate_z(1) == pytest.approx(2.575829, abs=1e-6)
    assert gate_z(20) == pytest.approx(3.48, abs=0.005)


@pytest.mark.parametrize(
    ("now", "before", "expected"),
    [
        ((56, 70), (48, 80), (0.0524, 0.3339)),
        ((5, 56), (0, 29), (-0.0381, 0.1926)),
        ((10, 10), (0, 20), (0.6791, 1)),
    ],
)
def test_differences_match_newcombes_examples(now, before, expected):
    found = difference_interval(rate(*before, Z95), rate(*now, Z95), add_ends=False)
    assert found == pytest.approx(expected, abs=5e-5)


@pytest.mark.parametrize(
    ("now", "verdict"),
    [
        (0.505, "pass"),  # 0.003 and 0.004 add up to 0.005: the end lies on the edge
        (0.506, "inconclusive"),
        (0.515, "inconclusive"),
        (0.516, "drift"),
        (0.484, "drift"),
    ],
)
def test_the_baselines_error_counts_and_ends_are_included(now, verdict):
    assert drift(around(0.5, 0.003), around(now, 0.004)).verdict == verdict


def test_quantiles_subtract_their_ends():
    before, now = replace(around(20, 0), high=21), replace(around(22, 0), low=21, high=23)
    assert drift(before, now, 2, statistic="quantile").interval == (0, 3)


def test_few_blocks_or_no_value_decide_nothing():
    assert drift(around(0.5, 0.003), around(0.9, 0.001, blocks=99)).verdict == "inconclusive"
    assert drift(around(0.5, 0.003)).verdict == "inconclusive"


def test_limits_have_three_verdicts():
    found = [limit(around(value, 1), 10, 60).verdict for value in (8, 10, 59, 60, 62)]
    assert found == ["drift", "inconclusive", "pass", "inconclusive", "drift"]


def test_a_length_cut_short_by_the_cap_never_shows_that_games_are_short():
    capped = around(10, 0, capped=True)
    assert limit(capped, high=60).verdict == "inconclusive"
    assert limit(capped, high=9).verdict == "drift"
    assert limit(capped, low=9).verdict == "pass"


def test_a_stored_interval_is_never_narrower_than_a_fresh_one():
    for wins in (0, 3, 5000):
        stored, fresh = widened(rate(wins, 10_000, 3), 3.6 / 3), rate(wins, 10_000, 3.6)
        assert stored.low <= fresh.low and fresh.high <= stored.high
    assert widened(around(0.5, 0.25), 0.5) == around(0.5, 0.25)


def test_the_size_of_a_baseline():
    assert baseline_blocks(rate(5000, 10_000), "mean", 0.01, 10_000) == 250_000
    assert baseline_blocks(rate(5000, 10_000), "mean", 0.2, 10_000) == 10_000
    assert baseline_blocks(rate(0, 10_000), "mean", 0.001, 10_000) == 100_000
    # Only one game in five defines this rate.
    assert baseline_blocks(rate(0, 2000), "mean", 0.01, 10_000) == 50_000
    assert baseline_blocks(around(30, 0.5), "quantile", 2, 20_000) == 20_000
    assert baseline_blocks(around(30, 1), "quantile", 2, 20_000) == 80_000


def looks(values, budget=None):
    """Cells whose estimates keep these values, and the blocks that were asked of them."""
    before, asked = around(0.5, 0.003), []
    cells = [CellChecks(checks=[drift(before)], baseline_blocks=16_000) for _ in values]

    def look(blocks):
        asked.append(dict(blocks))
        return {i: {"rate": around(values[i], 0.4 / n**0.5, n)} for i, n in blocks.items()}

    return decide(cells, look, budget), asked


def test_a_cell_that_has_passed_is_not_played_again():
    cells, asked = looks([0.5, 0.51])
    assert asked == [{0: 4000, 1: 4000}, {1: 8000}, {1: 16_000}, {1: 32_000}, {1: 64_000}]
    assert [cell.verdict for cell in cells] == ["pass", "inconclusive"]
    assert budget_needed(cells) is None


def test_the_first_drift_ends_it():
    assert looks([0.51, 0.6])[1] == [{0: 4000, 1: 4000}]


def test_cells_share_the_budget():
    cells, asked = looks([0.5, 0.5], budget=1601)
    assert asked[-1] == {0: 800, 1: 800}
    assert budget_needed(cells) == 4 * 2 * 16_000
    assert looks([0.5, 0.5], budget=1)[1] == []


def test_the_budget_that_is_asked_for_settles_it():
    cells, _ = looks([0.5067])
    assert cells[0].verdict == "inconclusive"
    assert looks([0.5067], budget_needed(cells))[0][0].verdict == "pass"
