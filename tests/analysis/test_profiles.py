import numpy as np
import pytest

from kmeans_core.profiles import are_outliers, profile_clusters, typical_rows


def test_profile_solved_by_hand():
    values = [[0, 0.1, 5], [2, 0.1, 7], [6, 0.1, 5], [8, 0.1, 7]]
    profiles = profile_clusters(values, [0, 0, 2, 2])
    assert profiles.sizes.tolist() == [2, 0, 2]
    assert profiles.means[0] == pytest.approx([1, 0.1, 6])
    assert profiles.deviations[2] == pytest.approx([1, 0, 1])
    assert profiles.overall_means == pytest.approx([4, 0.1, 6])
    assert profiles.differences[0] == pytest.approx([-3 / 10**0.5, 0, 0])
    assert [profiles.distinctive(cluster) for cluster in range(3)] == [[0], [], [0]]


def test_an_offset_changes_no_difference():
    values, labels = np.array([[0.0], [1], [10], [12]]), [0, 0, 1, 1]
    shifted = profile_clusters(values + 1.7e15, labels)
    assert shifted.differences == pytest.approx(profile_clusters(values, labels).differences)


def test_typical_rows_are_nearest_the_mean_with_ties_to_the_lowest():
    rows = typical_rows([[0], [50], [4], [2], [9]], [0, 2, 0, 0, 2], count=2)
    assert [each.tolist() for each in rows] == [[3, 0], [], [1, 4]]


@pytest.mark.parametrize("copies", [1, 200])
def test_a_long_tail_does_not_make_the_low_rows_average(copies):
    values = np.repeat([*range(99), 10_000], copies)[:, None]
    profiles = profile_clusters(values, np.repeat([0] * 60 + [1] * 39 + [2], copies))
    assert abs(profiles.differences[0, 0]) < 0.2
    assert profiles.ranks[:, 0] == pytest.approx([0.3, 0.795, 0.995], abs=0.02)
    assert [profiles.level(cluster, 0) for cluster in (0, 2)] == [-1, 2]
    assert are_outliers(profiles.sizes).tolist() == [False, False, copies == 1]
