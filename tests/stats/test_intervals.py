import math

import numpy as np
import pytest
from scipy import stats

from simbalance.stats.intervals import Z95, share_interval, student


@pytest.mark.parametrize("z", [0.5, 1.96, 3.0, 5.0, 7.0])
@pytest.mark.parametrize("blocks", [2, 30, 121, 271, 751, 1_471, 10**9])
def test_students_t_is_scipys(z, blocks):
    assert student(z, blocks) == pytest.approx(stats.t.isf(stats.norm.sf(z), blocks - 1), rel=1e-9)


@pytest.mark.parametrize("share", [0.01, 0.8, 0.99])
def test_a_share_of_many_things_in_each_block_is_covered_on_both_sides(share):
    blocks = np.random.default_rng(0).binomial(150, share, (2_000, 100)) / 150
    ends = np.array([share_interval(x.mean(), x.std() / 10, 100, Z95) for x in blocks])
    assert (ends[:, 0] > share).mean() < 0.04 and (ends[:, 1] < share).mean() < 0.04


def test_single_throws_get_wilsons_own_interval():
    exact = stats.binomtest(7, 50).proportion_ci(method="wilson")
    assert share_interval(0.14, math.sqrt(0.14 * 0.86 / 50), 50, Z95) == pytest.approx(tuple(exact))
