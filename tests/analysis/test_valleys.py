import numpy as np
import pytest

from kmeans_core import search
from kmeans_core.valleys import borders


def valleys_of(points, k):
    return [border.has_valley for border in borders(points, search(points, k).labels)]


def test_only_the_border_between_real_groups_has_a_valley():
    rng = np.random.default_rng(0)
    points = np.concatenate([rng.uniform(0, 10, 600), rng.normal(20, 1, 300)])[:, None]
    labels = np.digitize(points[:, 0], [5, 15])
    found = {border.clusters: border.has_valley for border in borders(points, labels)}
    assert found == {(0, 1): False, (1, 2): True}


def test_a_cluster_that_holds_two_groups_still_has_a_valley():
    noise = np.random.default_rng(0).normal(0, 0.5, (600, 1))
    assert valleys_of(noise + np.array([[0], [10], [22]]).repeat(200, axis=0), 2) == [True]


def test_cells_of_an_even_cloud_have_none():
    assert not any(valleys_of(np.random.default_rng(0).random((10_000, 2)), 7))


@pytest.mark.parametrize("seed", range(5))
def test_a_table_with_more_columns_than_rows_has_none(seed):
    assert valleys_of(np.random.default_rng(seed).normal(size=(60, 200)), 2) == [False]


def test_the_steps_of_a_rating_are_no_valleys_but_a_gap_among_them_is():
    assert not any(valleys_of(np.tile([1.0, 2, 3, 4, 5], 200)[:, None], 5))
    assert valleys_of(np.tile([1.0, 2, 3, 8, 9, 10], 200)[:, None], 2) == [True]


def test_an_empty_cluster_has_no_border():
    points = np.array([[0.0], [1], [5], [6]])
    assert [border.clusters for border in borders(points, np.array([0, 0, 2, 2]))] == [(0, 2)]
