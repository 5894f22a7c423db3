import math
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from scipy import stats

from simbalance.errors import InputError
from simbalance.stats import histogram, rows
from simbalance.stats.estimates import Measurement, estimate
from simbalance.stats.intervals import Z95, bonferroni, z_for
from simbalance.stats.leader_baseline import chance_leader_wins, leader_baseline
from simbalance.stats.precision import blocks_for_precision
from simbalance.stats.together import measure_all
from tests.stats.synthetic import cell_of, successes, two_seats, walk


def one(cell, metric, z=Z95):
    return estimate(cell, [metric], z=z)[metric]


def test_normal_quantiles():
    assert z_for(0.95) == pytest.approx(1.959964, abs=1e-6)
    assert bonferroni(Z95, 5) == pytest.approx(2.575829, abs=1e-6)


# Newcombe, Statistics in Medicine 17 (1998), 857-872.
@pytest.mark.parametrize(
    ("wins", "games", "low", "high"),
    [
        (81, 263, 0.255289, 0.366210),
        (15, 148, 0.062386, 0.160487),
        (0, 20, 0, 0.161125),
        (20, 20, 0.838875, 1),
        (1, 29, 0.006113, 0.171755),
    ],
)
def test_independent_games_get_wilsons_interval(wins, games, low, high):
    found = one(successes(wins, games), "win.seat.1")
    assert (found.value, found.low, found.high) == pytest.approx(
        (wins / games, low, high), abs=1e-6
    )


def test_copies_of_a_game_in_one_block_add_nothing():
    copied = two_seats(np.repeat(np.arange(263) < 81, 4), block_size=4)
    found = one(copied, "win.seat.1")
    assert (found.low, found.high) == pytest.approx((0.255289, 0.366210), abs=1e-6)


def test_seats_are_simultaneous_unless_z_is_given():
    wins = np.eye(5)[np.arange(1000) % 5]
    found = estimate(cell_of(wins), ["win.seat.*"])
    expected = stats.binomtest(200, 1000).proportion_ci(0.99, "wilson")
    assert list(found) == [f"win.seat.{seat}" for seat in range(1, 6)]
    assert (found["win.seat.3"].low, found["win.seat.3"].high) == pytest.approx(tuple(expected))


def test_a_long_tail_lengthens_its_own_side_of_the_interval():
    values = np.random.default_rng(1).exponential(size=300) ** 2
    values[::7] = np.nan
    found = one(cell_of(games={"cost": values}), "cost.mean")
    known = values[~np.isnan(values)]
    low, high = stats.t.interval(0.95, len(known) - 1, known.mean(), stats.sem(known))
    johnson = stats.skew(known) * (2 * Z95**2 + 1) / (6 * math.sqrt(len(known)))
    assert (found.low, found.high) == pytest.approx((low, high + johnson * stats.sem(known)))


def test_a_symmetric_mean_gets_students_interval_over_blocks():
    noise = np.random.default_rng(1).normal(0, 3, 60)
    values = 1e9 + np.concatenate([noise, -noise])
    means = values.reshape(40, 3).mean(axis=1)
    found = one(cell_of(games={"cost": values}, block_size=3), "cost.mean")
    expected = stats.t.interval(0.95, 39, means.mean(), stats.sem(means))
    assert (found.low, found.high) == pytest.approx(expected, abs=1e-5, rel=0)
    assert found.sd == pytest.approx(values.std())


def test_a_count_never_seen_is_not_known_to_be_zero():
    found = one(cell_of(games={"raids": np.zeros(100, int)}), "raids.mean")
    assert (found.value, found.low) == (0, 0)
    # One raid in 3 games of 100 would go unseen 5% of the time.
    assert 0.03 < found.high < 0.05


def test_one_block_bounds_no_mean_and_no_tail():
    found = estimate(walk(1), ["turns.mean", "turns.p50", "score.sd"])
    assert all(math.isinf(each.high) for each in found.values())


@pytest.mark.parametrize("percent", ["05", "7", "50", "90", "99.5"])
def test_quantiles_are_the_least_value_that_reaches_the_share(percent):
    values = np.random.default_rng(2).permutation(2000) * 3
    q = float(percent) / 100
    found = one(cell_of(games={"rounds": values}), f"rounds.p{percent}")
    assert found.value == 3 * (round(q * 2000) - 1)
    assert found.step == 3
    low, high = found.low / 3 + 1, found.high / 3 + 1
    exact_coverage = stats.binom.cdf(high - 1, 2000, q) - stats.binom.cdf(low - 1, 2000, q)
    assert 0.95 <= exact_coverage < 0.99


def test_a_quantile_of_copied_games_is_no_surer_than_of_the_originals():
    values = np.random.default_rng(3).normal(size=500)
    plain = one(cell_of(games={"cost": values}), "cost.p50")
    copied = one(cell_of(games={"cost": np.repeat(values, 6)}, block_size=6), "cost.p50")
    assert copied.half_width == pytest.approx(plain.half_width, rel=0.1)


def test_too_many_values_for_a_histogram_only_widen_the_interval(monkeypatch):
    cell = cell_of(games={"cost": np.random.default_rng(4).normal(5, 9, 20_000)})
    exact = estimate(cell, ["cost.p10", "cost.p90"])
    monkeypatch.setattr(histogram, "MOST_VALUES", 5000)
    for name, coarse in estimate(cell, exact).items():
        assert coarse.low <= exact[name].low and exact[name].high <= coarse.high
        assert coarse.value == pytest.approx(exact[name].value, rel=0.01)


def test_every_estimate_matches_plain_polars():
    cell = walk(400, skills={"weak": 0, "strong": 1}, cap=20)
    games, seats = (cell.read(table, 0, cell.blocks) for table in rows.TABLES)
    done = seats.filter(
        seats["game_id"].is_in(games.filter(games["outcome"] != "unfinished")["game_id"].implode())
    )
    expected = {
        "win.seat.2": seats.filter(seat=2)["win_share"].mean(),
        "win.strategy.strong": seats.filter(strategy="strong")["win_share"].mean(),
        "outcome.unfinished": 1 - done.height / seats.height,
        "score.mean": done["score"].mean(),
        "score.sd": done["score"].std(),
        "score.min": done["score"].min(),
        "score.p95": np.quantile(done["score"], 0.95, method="inverted_cdf"),
        "points_trade.strategy.weak": done.filter(strategy="weak")["points_trade"].mean(),
        "good_harvests.mean": seats["good_harvests"].mean(),
        "minutes.mean": games["turns"].mean() / 2,
        "minutes.within.40": ((games["turns"] <= 80) & (games["outcome"] != "unfinished")).mean(),
        "comeback": 1 - games["leader_won_50"].mean(),
        "sole_leader_50": games["leader_won_50"].count() / (done.height / 4),
        "real_choices": 0.5,
        "options_per_choice": 3,
    }
    assert 0 < expected["outcome.unfinished"] < 1
    found = estimate(cell, expected)
    assert {name: each.value for name, each in found.items()} == pytest.approx(expected)


def test_the_size_of_a_window_changes_nothing(monkeypatch):
    cell = walk(300, skills={"weak": 0, "strong": 1}, cap=20)
    whole = Measurement(cell)
    monkeypatch.setattr(rows, "WINDOW_GAMES", 70)
    pieces = Measurement(cell)
    for name, each in whole.estimates.items():
        found = pieces[name]
        assert (found.value, found.low, found.high) == pytest.approx(
            (each.value, each.low, each.high)
        )
    games, seats = (cell.read(table, 0, cell.blocks) for table in rows.TABLES)
    assert pieces.game_id("turns.min") == games["game_id"][games["turns"].arg_min()]
    finished = seats.drop_nulls("rank")
    assert pieces.game_id("score.max") == finished["game_id"][finished["score"].arg_max()]


def test_a_part_is_just_those_blocks():
    assert one(successes(30, 100, block_size=2).part(10, 20), "win.seat.1").value == 0.5
    with pytest.raises(ValueError, match="not among the 50"):
        successes(30, 100, block_size=2).part(0, 51)


def test_only_lengths_that_reach_the_cap_are_lower_bounds():
    found = estimate(walk(2000, cap=15), ["rounds.*", "score.mean"])
    capped = {name for name, each in found.items() if each.capped}
    assert capped == {f"rounds.{each}" for each in ("mean", "sd", "p90", "p95", "p99", "max")}


def test_a_metric_that_no_game_defines_is_returned_only_by_name():
    cell = walk(50, cap=1)
    assert not estimate(cell, ["score.*"])
    assert not one(cell, "score.mean").defined


def test_labels_may_hold_dots_and_brackets():
    cell = walk(20, 2, skills={"my.py:at=[2]": 0, "b*": 1})
    assert list(estimate(cell, ["win.strategy.my.py:at=[2]", "win.strategy.b*"])) == [
        "win.strategy.my.py:at=[2]",
        "win.strategy.b*",
    ]


def test_a_role_is_judged_on_the_games_that_it_plays():
    roles = np.array([["ra", "set"], ["isis", "ra"], ["set", "isis"], ["ra", "set"]])
    cell = two_seats([1, 0, 0, 0], seats={"role": roles}, roles=("ra", "set", "isis", "amun"))
    found = {name: each.value for name, each in estimate(cell, ["win.role.*"]).items()}
    assert found == pytest.approx(
        {"win.role.ra": 2 / 3, "win.role.set": 1 / 3, "win.role.isis": 0.5}
    )


@pytest.mark.parametrize(
    ("typed", "nearest"),
    [
        ("round.p50", "rounds.p50"),
        ("win.seat.9", "win.seat"),
        ("rounds.p101", "rounds.p"),
        ("wins.*", ""),
    ],
)
def test_an_unknown_metric_names_the_nearest(typed, nearest):
    with pytest.raises(InputError, match=f"no metric.*{nearest}"):
        estimate(walk(5), [typed])


def test_the_spread_covers_a_fair_game_and_finds_an_unfair_one():
    rng = np.random.default_rng(5)
    fair = [one(cell_of(np.eye(4)[rng.integers(0, 4, 600)]), "seat_spread") for _ in range(300)]
    assert np.mean([each.low == 0 for each in fair]) >= 0.935
    unfair = one(cell_of(np.eye(3)[rng.choice(3, 50_000, p=[0.36, 0.33, 0.31])]), "seat_spread")
    assert 0.03 < unfair.low < 0.05 < unfair.high < 0.07


def test_the_leader_baseline_matches_random_walks():
    for played in (0.1, 0.5, 0.9):
        arcsine_law = 0.5 + math.asin(math.sqrt(played)) / math.pi
        assert chance_leader_wins(2, played) == pytest.approx(arcsine_law, abs=1e-3)
    # With six rounds, "a quarter played" is the end of round 2, and 90% is the end of the game.
    walks = np.random.default_rng(6).normal(size=(100_000, 6, 4)).cumsum(axis=1).argmax(axis=2)
    six_rounds = Measurement(cell_of(np.eye(4)))
    for stage, checkpoint in ((25, 2), (50, 3), (90, 6)):
        simulated = np.mean(walks[:, checkpoint - 1] == walks[:, -1])
        assert leader_baseline(six_rounds, stage) == pytest.approx(simulated, abs=0.007)


def test_precision_stops_on_width_and_not_much_later():
    cell, blocks = two_seats(np.random.default_rng(7).random(40_000) < 0.5), 0
    while (wanted := blocks_for_precision(cell.part(0, blocks), 0.01)) > blocks:
        blocks = wanted
    needed = (stats.norm.isf(0.0125) * 0.5 / 0.01) ** 2
    assert 0.99 * needed <= blocks <= 1.25 * needed


def test_cells_that_are_measured_together_get_what_each_would_alone():
    rng, names = np.random.default_rng(3), ["cost.mean", "cost.sd", "cost.p50", "cost.max"]

    def cell(shift, known):
        cost = [shift + int(n) if n < known else None for n in rng.integers(0, 9, 60)]
        games = {"cost": pl.Series(cost, dtype=pl.Int32)}
        return replace(cell_of(games=games), is_small=True)

    cells = [cell(0, 9), cell(10**6, 5), cell(-4, 1), cell(0, 0), cell(2, 9)]
    for measured in measure_all(cells, lambda _: names):
        alone = Measurement(measured.cell, names)
        assert measured.estimates == alone.estimates
        if "cost.mean" in alone:
            costs, ids = measured.cell.read("games", 0, 60, ["cost", "game_id"])
            assert measured["cost.sd"].value == pytest.approx(costs.std())
            assert measured.game_id("cost.max") == ids[costs.arg_max()]
            for name, values in alone.influences(names[:2], 0, 60).items():
                assert measured.influences([name], 0, 60)[name] == pytest.approx(values)
