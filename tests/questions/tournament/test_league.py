import math
from itertools import combinations, permutations

import numpy as np
import pytest
from scipy.optimize import minimize

from simbalance.questions.tournament import league as league_module
from simbalance.questions.tournament.league import League, gains, leagues_of
from simbalance.stats.intervals import Z95, bonferroni, student
from tests.stats.synthetic import cell_of

POINTS = 400 / math.log(10)


def table(lineup, seatings, wins, variant="base"):
    wins = np.asarray(wins, float)
    names = np.array(seatings * (len(wins) // len(seatings)))
    return cell_of(
        wins,
        seats={"strategy": names},
        block_size=len(seatings),
        strategies=tuple(lineup),
        variant=variant,
    )


def play(lineups, strength, blocks, rng, *, edge=0.0, variant="base", luck=None):
    """Bradley–Terry games. A strategy's luck lasts a whole block, at every table."""
    luck = luck or {label: rng.gumbel(size=(blocks, 4)) for label in strength}
    cells = []
    for lineup in lineups:
        seatings = sorted(set(permutations(lineup)))
        performance = np.array(
            [
                [
                    strength[label] + luck[label][:, order[:seat].count(label)] + edge * (seat == 0)
                    for seat, label in enumerate(order)
                ]
                for order in seatings
            ]
        ).transpose(2, 0, 1)
        wins = performance == performance.max(axis=2, keepdims=True)
        cells.append(table(lineup, seatings, wins.reshape(-1, len(lineup)), variant))
    return cells


def duel(first, second, wins, games):
    """`first` wins both games of as many blocks as it takes."""
    won = np.arange(games) < wins
    in_seat_one = won == (np.arange(games) % 2 == 0)
    seatings = [(first, second), (second, first)]
    return table((first, second), seatings, np.column_stack([in_seat_one, ~in_seat_one]))


def test_two_players_are_rated_by_their_odds():
    league = League([duel("a", "b", 750, 1000)])
    assert league.win_shares["a"].value == league.matchups["a", "b"].value == 0.75
    # Half of the imaginary game goes to each.
    assert league.ratings["b"].value == pytest.approx(400 * math.log10(250.5 / 750.5))
    assert league.ratings["a"] == league_module.Value(0, 0, 0, share=False)
    # The two games of a block are alike, so the variance of the log odds is that of 500 games.
    half = (league.ratings["b"].high - league.ratings["b"].low) / 2
    assert half == pytest.approx(1.96 * POINTS / math.sqrt(500 * 0.75 * 0.25), rel=0.01)
    assert league.contenders == ["a"]


def test_ratings_and_errors_match_a_general_optimiser_and_the_jackknife():
    strength = {"default": 0.0, "b": 0.6, "c": -0.5, "d": 0.2}
    blocks = 120
    cells = play(combinations(strength, 3), strength, blocks, np.random.default_rng(1), edge=0.7)
    rows = [cell.read("seats", 0, blocks) for cell in cells]
    who = np.concatenate([[list(strength).index(s) for s in each["strategy"]] for each in rows])
    who = who.reshape(-1, 3)
    won = np.concatenate([each["win_share"] for each in rows]).reshape(-1, 3)
    block = np.concatenate([each["block"] for each in rows])[::3]

    def fit(kept, start):
        def loss(x):
            odds = np.exp(np.r_[0, x[:3]][who[kept]] + np.r_[0, x[3:]])
            return -(won[kept] * np.log(odds / odds.sum(axis=1, keepdims=True))).sum()

        return minimize(loss, start, method="L-BFGS-B", tol=1e-11).x

    whole = fit(block >= 0, np.zeros(5))
    without = np.array([fit(block != one, whole) for one in range(blocks)])
    errors = np.sqrt((blocks - 1) * without.var(axis=0))
    ratings = League(cells).ratings
    t = student(bonferroni(Z95, 3), blocks)
    for label, value, error in zip("bcd", whole, errors, strict=False):
        assert ratings[label].value == pytest.approx(POINTS * value, abs=0.2)
        assert ratings[label].high - ratings[label].value == pytest.approx(
            POINTS * t * error, rel=0.03
        )


def test_intervals_hold_together_in_19_of_20_tournaments():
    strength = {"a": 0.0, "b": 0.5, "c": -0.4}
    odds = {label: math.exp(value) for label, value in strength.items()}
    lineups = ["aabc", "abbc", "abcc"]
    chance = {(t, x): odds[x] / sum(odds[y] for y in t) for t in lineups for x in strength}
    shares = {x: sum(t.count(x) * chance[t, x] for t in lineups) / 4 for x in strength}
    rng, trials = np.random.default_rng(2), 150
    missed = np.zeros(3)
    for _ in range(trials):
        league = League(play(lineups, strength, 200, rng))
        checks = [
            [(league.win_shares[x], shares[x]) for x in strength],
            [(league.ratings[x], POINTS * strength[x]) for x in strength],
            [(one, odds[x] / (odds[x] + odds[y])) for (x, y), one in league.matchups.items()],
        ]
        missed += [any(not one.low <= true <= one.high for one, true in each) for each in checks]
    # 7.5 misses are expected of each, with a standard deviation of 2.7.
    assert missed.max() <= 16
    assert missed.sum() >= 6


def test_an_unbeaten_strategy_has_no_ceiling_and_a_cautious_floor():
    cells = [duel("default", "weak", 200, 200), duel("top", "default", 200, 200)]
    ratings = League([*cells, duel("top", "weak", 200, 200)]).ratings
    assert ratings["top"].high == math.inf and ratings["weak"].low == -math.inf
    # 100 clean blocks rule out, at 95%, only odds below 0.025 ** (1 / 100) to the rest.
    least = 0.025 ** (1 / 100)
    assert 0 < ratings["top"].low < 400 * math.log10(least / (1 - least))
    assert ratings["weak"].high < 0


def test_games_without_a_winner_say_nothing():
    league = League([table("ab", [("a", "b"), ("b", "a")], np.zeros((40, 2)))])
    assert league.fair == 0 and league.contenders == ["a", "b"]
    assert math.isnan(league.matchups["a", "b"].value)
    assert (league.ratings["b"].low, league.ratings["b"].high) == (-math.inf, math.inf)


def test_a_cycle_is_named_only_when_each_of_its_links_is_clear():
    def ring(last_link):
        return League(
            [
                duel("rock", "scissors", 700, 1000),
                duel("scissors", "paper", 700, 1000),
                duel("paper", "rock", last_link, 1000),
            ]
        )

    assert ring(700).cycles == [("rock", "scissors", "paper")]
    assert all(abs(one.value) < 1e-3 for one in ring(700).ratings.values())
    assert ring(520).cycles == []


def test_a_table_with_more_games_counts_no_more():
    league = League([duel("a", "b", 900, 1000), duel("a", "c", 50, 100), duel("b", "c", 50, 100)])
    assert league.win_shares["a"].value == pytest.approx(0.7)


def test_variants_are_compared_on_their_shared_luck():
    rng = np.random.default_rng(3)
    luck = {label: rng.gumbel(size=(4000, 4)) for label in "abc"}
    cells = [
        cell
        for variant, bonus in [("old", 0), ("again", 0), ("new", 0.1)]
        for cell in play(
            ["abc"], {"a": 0, "b": 0, "c": bonus}, 4000, rng, variant=variant, luck=luck
        )
    ]
    found = {(gain.league.variant, gain.label): gain for gain in gains(leagues_of(cells))}
    assert {found["again", label].verdict for label in "abc"} == {"same"}
    change = found["new", "c"].change
    assert 0 < change.low < math.exp(0.1) / (2 + math.exp(0.1)) - 1 / 3 < change.high
    assert found["new", "c"].verdict == "differs"


def test_reading_in_windows_changes_nothing(monkeypatch):
    cells = play(["aab", "abb"], {"a": 0, "b": 0.3}, 90, np.random.default_rng(4))
    cells[1] = cells[1].part(0, 50)
    whole = League(cells)
    monkeypatch.setattr(league_module, "WINDOW_GAMES", 60)
    monkeypatch.setattr("simbalance.stats.rows.WINDOW_GAMES", 60)
    parts = League(cells)
    for name in ("win_shares", "matchups", "ratings"):
        for key, one in getattr(whole, name).items():
            assert vars(getattr(parts, name)[key]) == pytest.approx(vars(one))
