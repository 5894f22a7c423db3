import math
from itertools import product

import numpy as np
import pytest
from scipy import stats

from simbalance.errors import InputError
from simbalance.questions.sweep.grid import effects, standouts
from simbalance.stats.comparisons import against_first, compare
from simbalance.stats.differences import differences, judge
from simbalance.stats.estimates import Measurement
from simbalance.stats.intervals import Z95
from simbalance.stats.records import difference_records
from tests.stats.synthetic import cell_of, two_seats, walk


def change(before, after, metric, **options):
    contrast = {Measurement(after, [metric]): 1, Measurement(before, [metric]): -1}
    return differences([contrast], **options)[0][metric]


def costs(values, **more):
    return cell_of(games={"cost": values}, **more)


def test_a_symmetric_paired_mean_matches_the_paired_t_test():
    rng = np.random.default_rng(1)
    a = rng.normal(50, 10, 200)
    noise = rng.normal(0, 1, 100)
    b = a + 2 + np.concatenate([noise, -noise])
    found = change(costs(a), costs(b), "cost.mean")
    assert (found.low, found.high) == pytest.approx(
        tuple(stats.ttest_rel(b, a).confidence_interval())
    )
    assert found.gain == pytest.approx((a.var() + b.var()) / (b - a).var())
    assert (found.before, found.after) == pytest.approx((a.mean(), b.mean()))


# Newcombe's (1998) paired intervals come by another formula, so they agree only roughly.
@pytest.mark.parametrize(
    ("counts", "low", "high"), [((36, 12, 2, 0), 0.0569, 0.3404), ((20, 12, 2, 16), 0.0562, 0.3292)]
)
def test_paired_rates_are_near_newcombes(counts, low, high):
    first, second = np.repeat([1, 1, 0, 0], counts), np.repeat([1, 0, 1, 0], counts)
    found = change(two_seats(second), two_seats(first), "win.seat.1")
    assert found.value == pytest.approx(0.2)
    assert (found.low, found.high) == pytest.approx((low, high), abs=0.02)


def test_blocks_that_only_one_side_played_count_as_unpaired():
    values = np.random.default_rng(2).normal(0, 1, 40_000)
    found = change(costs(values[:10_000]), costs(values), "cost.mean")
    # The first quarter's mean minus the whole's has variance 1/n - 1/N.
    exact = Z95 * math.sqrt(1 / 10_000 - 1 / 40_000)
    assert (found.high - found.low) / 2 == pytest.approx(exact, rel=0.03)


def test_blocks_of_different_sizes_are_paired_by_number():
    values = np.random.default_rng(3).normal(0, 1, 500)
    found = change(costs(values), costs(np.repeat(values + 1, 3), block_size=3), "cost.mean")
    # No pair differs from the others, so all that is left is the allowance of z² unseen blocks.
    assert (found.low, found.high) == pytest.approx(
        (1 - 1.96**2 / 500, 1 + 1.96**2 / 500), abs=1e-3
    )


@pytest.mark.parametrize(
    ("low", "high", "verdict"),
    [
        (0.002, 0.01, "same"),
        (-0.01, 0.01, "same"),
        (0.001, 0.03, "differs"),
        (-0.5, -0.4, "differs"),
        (-0.001, 0.011, "undecided"),
        (0, 0.02, "undecided"),
    ],
)
def test_verdicts(low, high, verdict):
    assert judge(low, high, margin=0.01) == verdict


def test_the_games_needed_do_settle_it():
    a, b = (two_seats(each < 0.5) for each in np.random.default_rng(4).random((2, 100_000)))
    early = change(a.part(0, 1000), b.part(0, 1000), "win.seat.1")
    assert early.verdict == "undecided"
    assert early.games_needed == pytest.approx(0.5 * (2 * Z95 / 0.01) ** 2, rel=0.1)
    later = change(a.part(0, early.games_needed), b.part(0, early.games_needed), "win.seat.1")
    assert later.verdict != "undecided"


def test_a_tiny_certain_change_is_the_same_unless_the_gate_says_otherwise():
    a = np.random.default_rng(5).normal(100, 10, 1000)
    pair = costs(a), costs(a + 0.5), "cost.mean"
    assert change(*pair).verdict == "same"
    assert change(*pair, tolerances={"*": 5, "cost.*": "0.1%"}).verdict == "differs"
    assert change(*pair, tolerances={"cost.mean": 5, "cost.*": "0.1%"}).margin == 5
    with pytest.raises(InputError, match="ambiguous"):
        change(two_seats([0, 1]), two_seats([1, 1]), "win.seat.1", tolerances={"win.*": "2%"})


def test_a_count_that_never_varies_is_the_same():
    fixed = cell_of(games={"rounds": np.full(2000, 6)})
    assert change(fixed, fixed, "rounds.mean").verdict == "same"


def test_capped_lengths_bound_a_change_on_one_side_at_most():
    rounds = np.random.default_rng(6).integers(10, 40, 3000)

    def capped(lengths, cap):
        outcome = np.where(lengths > cap, "unfinished", "sole")
        return cell_of(games={"rounds": np.minimum(lengths, cap), "outcome": outcome})

    both = change(capped(rounds, 35), capped(rounds + 8, 35), "rounds.mean")
    assert (both.verdict, both.capped, both.games_needed) == ("undecided", True, None)
    assert change(capped(rounds, 40), capped(rounds + 8, 40), "rounds.mean").verdict == "differs"
    assert change(capped(rounds, 40), capped(rounds, 20), "rounds.mean").verdict == "undecided"
    assert change(capped(rounds, 35), capped(rounds + 8, 35), "rounds.p25").verdict == "differs"


def test_a_comparison_is_corrected_for_all_its_metrics_and_ranked_by_size():
    cells = [Measurement(walk(3000)), Measurement(walk(3000, bonus=1, seed=1, variant="rich"))]
    (comparison,) = compare(against_first(cells))
    found = comparison.differences["score.mean"]
    (alone,) = differences([{cells[1]: 1, cells[0]: -1}], ["score.mean"])
    stretch = stats.norm.isf(0.025 / len(comparison.differences)) / Z95
    width = alone["score.mean"].high - alone["score.mean"].low
    assert found.high - found.low == pytest.approx(stretch * width, rel=0.01)
    top = difference_records([comparison])[0]
    assert (top["metric"], top["variant"], top["against"]) == ("points_trade.mean", "rich", "base")


def test_a_sweep_recovers_planted_effects():
    rng = np.random.default_rng(8)
    luck = rng.normal(0, 5, 4000)
    cells = []
    for a, b, c in product("AB", (1, 2, 3), (False, True)):
        cost = luck + 4 * (a == "B") - 2 * b + 6 * (a == "B" and c) + rng.normal(0, 1, 4000)
        cells.append(Measurement(costs(cost, settings={"a": a, "b": b, "c": c}), ["cost.mean"]))
    found = {
        tuple((each.key, each.value) for each in effect.changes): effect.differences["cost.mean"]
        for effect in effects(cells, ["a", "b", "c"])
    }
    planted = {
        (("a", "B"),): 7,
        (("b", 2),): -2,
        (("b", 3),): -4,
        (("c", True),): 3,
        (("a", "B"), ("c", True)): 6,
    }
    assert len(found) == 4 + 5
    for changes, each in found.items():
        assert each.low <= planted.get(changes, 0) <= each.high
        assert each.verdict == ("differs" if changes in planted else "same")


def lengths(rng, means, games=200):
    names = ["turns.mean"]
    return [Measurement(cell_of(games={"rounds": rng.normal(m, 5, games)}), names) for m in means]


def test_the_longest_of_equals_is_not_flattered_and_all_tie():
    rng = np.random.default_rng(9)
    longest = [standouts(lengths(rng, [50] * 8))[0] for _ in range(60)]
    # Picking on all the games would read 1.4 standard errors, or 0.5 turns, too long.
    assert np.mean([one.fresh.value for one in longest]) == pytest.approx(50, abs=0.25)
    assert np.mean([len(one.ties) == 7 for one in longest]) >= 0.9


def test_a_true_extreme_stands_out_with_its_twin():
    cells = lengths(np.random.default_rng(10), [50, 60, 50, 60, 40])
    found = {one.superlative: one for one in standouts(cells)}
    assert {found["longest"].pick, *found["longest"].ties} == {cells[1], cells[3]}
    assert (found["shortest"].pick, found["shortest"].ties) == (cells[4], ())
