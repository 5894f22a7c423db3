"""The reference games against figures that other programs got from a million games or more."""

import random
from math import sqrt
from statistics import fmean, stdev

import pytest

from tests.naive import egyptians_baseline, imhotep
from tests.naive.egyptians import Egyptians


def assert_mean(sample, expected, sd):
    assert fmean(sample) == pytest.approx(expected, abs=4 * sd / sqrt(len(sample)))


def assert_shares(winners, expected):
    for seat, share in enumerate(expected):
        wins = [(seat in game) / len(game) for game in winners]
        assert_mean(wins, share, sqrt(share * (1 - share)))


def play_imhotep(rng):
    game = imhotep.Imhotep(4, imhotep.RandomChance(rng))
    while not game.over:
        game.play(rng.choice(game.legal_moves()))
    return game


def play_egyptians(rng, player_count, **settings):
    chance, players = egyptians_baseline.RandomChance(rng), egyptians_baseline.Baseline(rng)
    game = Egyptians(player_count, chance, players, **settings)
    while not game.over:
        assert game.rounds <= 1000
        game.play_turn()
    return game


def test_imhotep_with_four_random_players():
    rng = random.Random(0)
    games = [play_imhotep(rng) for _ in range(1000)]
    assert_mean([game.turns for game in games], 93.68, 3.42)
    assert_mean([fmean(map(game.score, game.seats)) for game in games], 27.443, 2.05)
    assert_shares([game.winners() for game in games], [0.220, 0.261, 0.257, 0.262])


@pytest.mark.parametrize(
    ("rounds", "sd", "shares"),
    [
        (51.814, 13.64, [0.5046, 0.4954]),
        (46.193, 10.62, [0.3364, 0.3337, 0.3299]),
        (43.534, 9.30, [0.2529, 0.2508, 0.2489, 0.2473]),
    ],
)
def test_egyptians_with_baseline_players(rounds, sd, shares):
    rng = random.Random(0)
    games = [play_egyptians(rng, len(shares)) for _ in range(500)]
    assert_mean([game.rounds for game in games], rounds, sd)
    assert_shares([[game.winner] for game in games], shares)


@pytest.mark.parametrize(
    ("settings", "rounds"),
    [
        ({"raid_finished_set": "immune"}, 40.370),
        ({"profiles": ("adult",) * 4, "adult_start_card": "never"}, 111.39),
    ],
)
def test_egyptians_under_other_rulings(settings, rounds):
    rng = random.Random(0)
    lengths = [play_egyptians(rng, 4, **settings).rounds for _ in range(300)]
    assert_mean(lengths, rounds, stdev(lengths))
