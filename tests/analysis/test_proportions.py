import pytest
from scipy import stats

from kmeans_core.proportions import restarts_needed, share_of, wilson_interval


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
