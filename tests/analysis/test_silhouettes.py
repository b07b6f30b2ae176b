import numpy as np
import pytest
from sklearn.metrics import silhouette_samples

from kmeans_core.silhouettes import silhouettes


def in_row_order(result):
    return result.values[np.argsort(result.rows)]


def test_exact_on_timestamps():
    result = silhouettes(1_700_000_000 + np.array([[0], [1], [10], [11]]), [0, 0, 1, 1])
    assert in_row_order(result) == pytest.approx([19 / 21, 17 / 19, 17 / 19, 19 / 21], rel=1e-14)


def test_a_lone_point_scores_zero():
    assert in_row_order(silhouettes([[1], [2], [6]], [0, 0, 1])) == pytest.approx([0.8, 0.75, 0])


@pytest.mark.parametrize("labels", [[0, 0, 0], [2, 2, 2], [0, 1, 2]])
def test_undefined_for_one_cluster_or_one_a_point(labels):
    assert silhouettes([[1], [2], [6]], labels) is None


def test_identical_points_score_zero():
    assert silhouettes(np.ones((4, 2)), [0, 0, 1, 1]).mean == 0


@pytest.mark.parametrize("d", [1, 2, 17])
def test_matches_scikit_learn_and_skips_an_empty_cluster(d):
    rng = np.random.default_rng(d)
    labels = rng.choice([0, 1, 3], 301)
    points = rng.normal(size=(301, d)) + labels[:, None]
    result = silhouettes(points, labels)
    expected = silhouette_samples(points, labels)
    assert in_row_order(result) == pytest.approx(expected)
    assert result.mean == pytest.approx(expected.mean())
    assert np.isnan(result.cluster_means).tolist() == [False, False, True, False]
    assert result.labels.tolist() == labels[result.rows].tolist() == sorted(labels)
    assert not result.sampled


def test_a_sample_says_so_and_keeps_small_clusters():
    labels = np.repeat([0, 1, 2], [2000, 1000, 3])
    points = np.random.default_rng(0).normal(size=(len(labels), 2)) + 4 * labels[:, None]
    sample = silhouettes(points, labels, max_rows=400)
    assert sample.sampled
    assert np.bincount(sample.labels).tolist() == [266, 133, 3]
    assert sample.mean == pytest.approx(silhouettes(points, labels).mean, abs=0.02)
    assert sample.mean == silhouettes(points, labels, max_rows=400).mean
