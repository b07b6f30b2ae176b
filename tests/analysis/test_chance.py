import numpy as np
import pytest
from scipy import stats

from kmeans_core.chance import rank_sum_p_value, restarts_needed, share_of, wilson_interval


@pytest.mark.parametrize(("count", "total"), [(0, 200), (1, 200), (83, 200), (200, 200), (1, 1)])
def test_wilson_interval_matches_scipy(count, total):
    expected = stats.binomtest(count, total).proportion_ci(method="wilson")
    assert wilson_interval(count, total) == pytest.approx(tuple(expected))


def test_a_certain_share_has_no_width():
    share = share_of(0, 200, certain=True)
    assert (share.low, share.value, share.high) == (0, 0, 0)


@pytest.mark.parametrize(
    ("chance", "restarts"), [(0, None), (0.01, 299), (0.5, 5), (0.94, 2), (0.95, 1), (1, 1)]
)
def test_restarts_needed(chance, restarts):
    assert restarts_needed(chance) == restarts


@pytest.mark.parametrize("levels", [2, 5, 1000])
def test_rank_sum_test_matches_scipy(levels):
    rng = np.random.default_rng(levels)
    lower, higher = rng.integers(levels, size=30) * 1.0, rng.integers(levels + 1, size=45) * 1.0
    expected = stats.mannwhitneyu(lower, higher, alternative="less", method="asymptotic")
    assert rank_sum_p_value(lower, higher) == pytest.approx(expected.pvalue)


def test_equal_values_are_no_evidence():
    assert rank_sum_p_value(np.zeros(9), np.zeros(9)) == 1
