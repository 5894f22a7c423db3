"""Whole games under the baseline, against a million of each from a reference simulation."""

import numpy as np
import pytest

from tests.games.egyptians.tables import assert_mean, play, table

SIZES = [20_000, pytest.param(1_000_000, marks=pytest.mark.trial)]


def assert_percentile(rounds, share, values):
    slack = 4 * np.sqrt(share * (1 - share) * (1 / len(rounds) + 1e-6))
    assert np.mean(rounds < min(values)) - slack < share < np.mean(rounds <= max(values)) + slack


@pytest.mark.parametrize("games", SIZES)
@pytest.mark.parametrize(
    ("mean", "error", "sd", "medians", "p95", "wins", "resets"),
    [
        (51.814, 0.014, 13.64, [50, 51], 76, [0.5046, 0.4954], 0),
        (46.193, 0.011, 10.62, [45], 65, [0.3364, 0.3337, 0.3299], 0.0001),
        (43.534, 0.009, 9.30, [43], 59, [0.2529, 0.2508, 0.2489, 0.2473], 0.0118),
    ],
)
def test_the_default_game(games, mean, error, sd, medians, p95, wins, resets):
    columns = play(table(["default"] * len(wins)), games)
    rounds = columns["rounds"]
    assert columns["finished"].all()
    assert_mean(rounds, mean, error)
    squares = (rounds - rounds.mean()) ** 2
    assert_mean(squares, sd**2, squares.std() / 1000)
    assert_percentile(rounds, 0.5, medians)
    assert_percentile(rounds, 0.95, [p95])
    for seat, share in enumerate(wins):
        assert_mean(columns["win"][:, seat], share, 0.0005)
    # The reference is rounded to 0.01%.
    assert_mean(columns["deck_resets"] > 0, resets, max(np.sqrt(resets) / 1000, 0.00003))

    stages = ("collecting", "homing", "waiting")
    assert (sum(columns[f"rounds_{stage}"] for stage in stages) == rounds).all()
    assert (sum(columns[f"turns_{stage}"] for stage in stages).sum(1) == columns["turns"]).all()


@pytest.mark.parametrize("games", [8000, SIZES[1]])
@pytest.mark.parametrize(
    ("settings", "mean", "error"),
    [
        ({"raid_finished_set": "immune"}, 40.370, 0.008),
        ({"profiles": "adult", "adult_start_card": "never"}, 111.39, 0.04),
    ],
)
def test_other_rulings(games, settings, mean, error):
    assert_mean(play(table(["default"] * 4, **settings), games)["rounds"], mean, error)
