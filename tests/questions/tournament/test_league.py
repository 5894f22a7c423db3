import math
from dataclasses import replace
from itertools import combinations, permutations

import numpy as np
import pytest
from scipy.optimize import minimize

from simbalance.questions.tournament import league as league_module
from simbalance.questions.tournament.findings import judge_leagues
from simbalance.questions.tournament.league import League
from simbalance.questions.tournament.matchups import cycles_in, matchups_of
from simbalance.questions.tournament.ratings import ratings_of
from simbalance.reporting.words import Point
from simbalance.stats.intervals import Z95, bonferroni, student
from tests.stats.synthetic import GAME, cell_of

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
    assert league.win_shares["a"].value == matchups_of(league)["a", "b"].value == 0.75
    # Half of the imaginary game goes to each.
    assert ratings_of(league)["b"].value == pytest.approx(400 * math.log10(250.5 / 750.5))
    assert ratings_of(league)["a"] == Point(0, 0, 0)
    # The two games of a block are alike, so the variance of the log odds is that of 500 games.
    half = (ratings_of(league)["b"].high - ratings_of(league)["b"].low) / 2
    assert half == pytest.approx(1.96 * POINTS / math.sqrt(500 * 0.75 * 0.25), rel=0.01)
    assert league.gaps["a", "b"].value == 0.5


def test_ratings_and_errors_match_a_general_optimiser_and_the_jackknife():
    strength = {"default": 0.0, "b": 0.6, "c": -0.5, "d": 0.2}
    blocks = 120
    cells = play(combinations(strength, 3), strength, blocks, np.random.default_rng(1), edge=0.7)
    rows = [cell.read("seats", 0, blocks) for cell in cells]
    who = np.concatenate([[list(strength).index(s) for s in frame["strategy"]] for frame in rows])
    who = who.reshape(-1, 3)
    won = np.concatenate([frame["win_share"] for frame in rows]).reshape(-1, 3)
    block = np.concatenate([frame["block"] for frame in rows])[::3]

    def fit(kept, start):
        def loss(x):
            odds = np.exp(np.r_[0, x[:3]][who[kept]] + np.r_[0, x[3:]])
            return -(won[kept] * np.log(odds / odds.sum(axis=1, keepdims=True))).sum()

        return minimize(loss, start, method="L-BFGS-B", tol=1e-11).x

    whole = fit(block >= 0, np.zeros(5))
    without = np.array([fit(block != left_out, whole) for left_out in range(blocks)])
    errors = np.sqrt((blocks - 1) * without.var(axis=0))
    ratings = ratings_of(League(cells))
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
    missed = np.zeros(4)
    for _ in range(trials):
        league = League(play(lineups, strength, 200, rng))
        ratings, matchups = ratings_of(league), matchups_of(league)
        checks = [
            [(league.win_shares[x], shares[x]) for x in strength],
            [(ratings[x], POINTS * strength[x]) for x in strength],
            [(part, odds[x] / (odds[x] + odds[y])) for (x, y), part in matchups.items()],
            [(gap, shares[x] - shares[y]) for (x, y), gap in league.gaps.items()],
        ]
        missed += [any(not got.low <= true <= got.high for got, true in kind) for kind in checks]
    # 7.5 misses are expected of each, with a standard deviation of 2.7.
    assert missed.max() <= 16
    assert missed.sum() >= 6


def test_an_unbeaten_strategy_has_no_ceiling_and_a_cautious_floor():
    cells = [duel("default", "weak", 200, 200), duel("top", "default", 200, 200)]
    ratings = ratings_of(League([*cells, duel("top", "weak", 200, 200)]))
    assert ratings["top"].high == math.inf and ratings["weak"].low == -math.inf
    # 100 clean blocks rule out, at 95%, only odds below 0.025 ** (1 / 100) to the rest.
    least = 0.025 ** (1 / 100)
    assert 0 < ratings["top"].low < 400 * math.log10(least / (1 - least))
    assert ratings["weak"].high < 0


def test_games_without_a_winner_say_nothing():
    league = League([table("ab", [("a", "b"), ("b", "a")], np.zeros((40, 2)))])
    assert league.fair == 0 and league.gaps["a", "b"].low < 0
    assert math.isnan(matchups_of(league)["a", "b"].value)
    assert (ratings_of(league)["b"].low, ratings_of(league)["b"].high) == (-math.inf, math.inf)


def test_a_cycle_is_named_only_when_each_of_its_links_is_clear():
    def ring(last_link):
        return League(
            [
                duel("rock", "scissors", 700, 1000),
                duel("scissors", "paper", 700, 1000),
                duel("paper", "rock", last_link, 1000),
            ]
        )

    assert cycles_in(matchups_of(ring(700))) == [("rock", "scissors", "paper")]
    assert all(abs(rating.value) < 1e-3 for rating in ratings_of(ring(700)).values())
    assert cycles_in(matchups_of(ring(520))) == []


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
    found = {(c.scope.variant, c.subject): c for s in judge_leagues(cells) for c in s.changes}
    assert {found["again", label].verdict for label in "abc"} == {"same"}
    change = found["new", "c"].effect
    assert 0 < change.low < math.exp(0.1) / (2 + math.exp(0.1)) - 1 / 3 < change.high
    assert found["new", "c"].verdict == "differs"


def test_reading_in_windows_changes_nothing(monkeypatch):
    cells = play(["aab", "abb"], {"a": 0, "b": 0.3}, 90, np.random.default_rng(4))
    cells[1] = cells[1].part(0, 50)

    def results():
        league = League(cells)
        return [league.win_shares, league.gaps, matchups_of(league), ratings_of(league)]

    whole = results()
    monkeypatch.setattr(league_module, "WINDOW_GAMES", 60)
    monkeypatch.setattr("simbalance.stats.rows.WINDOW_GAMES", 60)
    for expected, found in zip(whole, results(), strict=True):
        for key, point in expected.items():
            assert vars(found[key]) == pytest.approx(vars(point))


def alone(label, won, players=1):
    """A strategy that fills the table. Partners split their win in the rows."""
    wins = np.repeat(np.asarray(won, float)[:, None] / players, players, axis=1)
    game = replace(GAME, cooperative=players > 1)
    return cell_of(wins, strategies=(label,) * players, game=game)


@pytest.mark.parametrize("players", [1, 3])
def test_without_rivals_the_gaps_are_paired_and_corrected_for_the_pairs(players):
    luck = np.arange(10_000) / 10_000
    chances = {"a": 0.50, "b": 0.52, "c": 0.3}
    league = League([alone(label, luck < chance, players) for label, chance in chances.items()])
    assert {label: won.value for label, won in league.win_shares.items()} == pytest.approx(chances)
    # Only the 2% of deals that b alone wins count. Three pairs share the 5%: z is 2.394.
    gap = league.gaps["b", "a"]
    assert gap.value == pytest.approx(0.02)
    half = 2.394 * math.sqrt(0.02 * 0.98 / 10_000)
    assert (gap.high - gap.low) / 2 == pytest.approx(half, rel=0.03)


@pytest.mark.parametrize(
    ("chances", "verdict"),
    [((0.008, 0.002), "best"), ((0.508, 0.502), "level"), ((0.52, 0.50), "best")],
)
def test_a_gap_matters_in_proportion_to_what_is_won(chances, verdict):
    luck = np.arange(20_000) / 20_000
    [standings] = judge_leagues([alone("a", luck < chances[0]), alone("b", luck < chances[1])])
    assert (standings.winner.subject, standings.winner.verdict) == ("a", verdict)
