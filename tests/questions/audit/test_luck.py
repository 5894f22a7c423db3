import numpy as np
import pytest

from simbalance.questions.audit.luck import luck_share
from simbalance.stats.intervals import Z95
from tests.stats.synthetic import two_seats

REPEATS = 10


def with_luck(rng, share, seeds=200):
    """Chances of 1/2 ± d have variance d², out of the 1/4 of a win."""
    chances = 0.5 + rng.choice([-1, 1], (seeds, 1)) * np.sqrt(share) / 2
    return two_seats((rng.random((seeds, REPEATS)) < chances).ravel())


def test_it_is_the_intraclass_correlation():
    wins = np.array([[1, 1, 1], [1, 0, 1], [0, 0, 0], [0, 1, 0]])
    between, within = 3 * wins.mean(axis=1).var(ddof=1), wins.var(axis=1, ddof=1).mean()
    expected = (between - within) / (between + 2 * within)
    assert luck_share(two_seats(wins.ravel()), 3, Z95).value == pytest.approx(expected)


@pytest.mark.parametrize("share", [0.0, 0.2, 0.9])
def test_it_is_unbiased_and_its_interval_covers(share):
    rng = np.random.default_rng(1)
    found = [luck_share(with_luck(rng, share), REPEATS, Z95) for _ in range(150)]
    assert np.mean([one.value for one in found]) == pytest.approx(share, abs=0.01)
    assert np.mean([one.low <= share <= one.high for one in found]) >= 0.9


def test_a_strong_role_is_not_luck():
    rng = np.random.default_rng(2)
    giant_first = np.repeat(rng.random(500) < 0.5, REPEATS)
    roles = np.where(giant_first[:, None], ["giant", "dwarf"], ["dwarf", "giant"])
    wins = rng.random(len(giant_first)) < np.where(giant_first, 0.9, 0.1)
    cell = two_seats(wins, seats={"role": roles}, roles=("giant", "dwarf"))
    assert luck_share(cell, REPEATS, Z95).high < 0.05


def test_it_is_undefined_when_every_game_ends_alike():
    assert luck_share(two_seats(np.ones(100)), REPEATS, Z95) is None
