import tracemalloc
from fractions import Fraction

import numpy as np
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


def test_a_mean_is_the_nearest_float_to_the_true_one():
    rng = np.random.default_rng(0)
    for _ in range(2000):
        numbers = rng.normal(rng.choice([0, 1e9]), size=rng.integers(1, 9)).tolist()
        assert lloyd.mean(numbers) == float(sum(map(Fraction, numbers)) / len(numbers))


def test_a_plain_run_never_holds_every_distance(monkeypatch):
    monkeypatch.setattr(backend, "_settled", backend.PLAIN)
    points = np.random.default_rng(0).random((20_000, 3))
    tracemalloc.start()
    run(points, 200, max_iter=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20_000 * 200 * 8 / 4
