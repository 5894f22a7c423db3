import pytest
from scipy import stats

from simbalance.stats.intervals import student


@pytest.mark.parametrize("z", [0.5, 1.96, 3.0, 5.0, 7.0])
@pytest.mark.parametrize("blocks", [2, 30, 121, 271, 751, 1_471, 10**9])
def test_students_t_is_scipys(z, blocks):
    assert student(z, blocks) == pytest.approx(stats.t.isf(stats.norm.sf(z), blocks - 1), rel=1e-9)
