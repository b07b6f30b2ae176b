import tracemalloc
from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from kmeans_core import backend, lloyd, run


def test_the_half_steps_by_hand():
    steps = lloyd.half_steps(np.array([[0.0], [2], [3], [10]]), np.array([[0.0], [2]]))
    seen = [(phase, *centroids[:, 0], labels.tolist()) for phase, centroids, labels in steps]
    assert seen == [
        ("assign", 0, 2, [0, 1, 1, 1]),
        ("update", 0, 5, [0, 1, 1, 1]),
        ("assign", 0, 5, [0, 0, 1, 1]),
        ("update", 1, 6.5, [0, 0, 1, 1]),
        ("assign", 1, 6.5, [0, 0, 0, 1]),
        ("update", 5 / 3, 10, [0, 0, 0, 1]),
        ("assign", 5 / 3, 10, [0, 0, 0, 1]),
    ]


def test_distances_are_exact_on_a_large_offset():
    points = 1.7e12 + np.array([[0, 0], [3, 4], [1, 0]])
    assert_array_equal(lloyd.squared_distances(points, points[:2]), [[0, 25], [25, 0], [1, 20]])


@pytest.mark.parametrize(("offset", "decades"), [(0, 0), (1e9, 0), (0, 12), (0, 120)])
def test_a_mean_is_the_nearest_float_to_the_true_one(offset, decades):
    rng = np.random.default_rng(0)
    points = rng.normal(offset, size=(5000, 2)) * 10.0 ** rng.uniform(-decades, decades, (5000, 2))
    points[2500:4000], labels = -points[:1500], np.tile(rng.integers(500, size=2500), 2)
    means = lloyd.update(points, labels, 501)
    assert np.isnan(means[500]).all()
    for cluster in np.unique(labels):
        columns = points[labels == cluster].T
        assert means[cluster].tolist() == [float(sum(map(Fraction, c)) / len(c)) for c in columns]


def test_a_plain_run_never_holds_every_distance(monkeypatch):
    monkeypatch.setattr(backend, "_settled", backend.PLAIN)
    points = np.random.default_rng(0).random((20_000, 3))
    tracemalloc.start()
    run(points, 200, max_iter=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20_000 * 200 * 8 / 4
