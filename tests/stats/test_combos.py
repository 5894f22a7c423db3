"""Pairs of options, on made-up lots whose effects are known."""

import numpy as np
import polars as pl

from simbalance.stats.combos import combos
from simbalance.stats.worth import worths

NAMES = list("ABCDEFGH")
GAMES, LOTS = 60_000, 2


def pairs_found(chance_of_winning):
    """Each lot offers one option, and falls on it half the time."""
    rng = np.random.default_rng(0)
    options, taken = rng.integers(len(NAMES), size=(GAMES, LOTS)), rng.random((GAMES, LOTS)) < 0.5
    won = rng.random(GAMES) < chance_of_winning(options, taken)
    games = np.repeat(np.arange(GAMES), LOTS)
    rows = pl.DataFrame(
        {
            "block": games,
            "game_id": games,
            "decision": np.tile(np.arange(LOTS), GAMES),
            "option": np.array(NAMES)[options.ravel()],
            "taken": taken.ravel(),
            "instead": ~taken.ravel(),
            "won": np.repeat(won, LOTS),
        }
    ).with_columns(seat=1, plain=True, chance=0.5, chance_instead=0.5)
    found, _ = combos(lambda: [rows], NAMES, worths(lambda: [rows], NAMES), 0.02)
    return [(combo.first, combo.second) for combo in found]


def any_two(options, taken):
    return 0.3 + 0.3 * taken.all(axis=1)


def test_what_any_two_options_gain_together_is_no_combination():
    assert pairs_found(any_two) == []


def test_a_pair_that_gains_more_than_the_others_is_named():
    def and_one_pair(options, taken):
        is_pair = (np.sort(options) == [1, 4]).all(axis=1)
        return any_two(options, taken) + 0.35 * (is_pair & taken.all(axis=1))

    assert pairs_found(and_one_pair) == [("B", "E")]
