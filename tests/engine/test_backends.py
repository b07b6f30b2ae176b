"""The fast backend against the plain one, outside the loop that test_against_plain.py covers."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal, assert_equal

from kmeans_core import backend, check_points, run, search, silhouettes
from kmeans_core.backend import PLAIN, fastest
from kmeans_core.distances import cluster_means, nearest, squared_errors
from kmeans_core.initialisers import INITIALISERS

pytestmark = pytest.mark.skipif(fastest() is PLAIN, reason="Numba is not installed")
RNG = np.random.default_rng(0)
TABLES = {
    "cloud": RNG.normal(size=(333, 3)),
    "grid of ties": 0.1 * np.indices((9, 9)).reshape(2, -1).T,
    "equal rows": RNG.integers(4, size=(500, 2)) / 3,
    "timestamps": 1.7e12 + RNG.normal(0, 50, size=(100, 1)),
    "a block and one row": RNG.normal(size=(257, 2)),
    "wide": RNG.normal(size=(40, 70)),
}
each_table = pytest.mark.parametrize("points", TABLES.values(), ids=TABLES)


@pytest.fixture
def both(monkeypatch):
    def results(job):
        for chosen in (fastest(), PLAIN):
            monkeypatch.setattr(backend, "_settled", chosen)
            yield job()

    return results


def starts(points, k, init, seeds):
    traces = [run(points, k, init, max_iter=0, seed=seed) for seed in seeds]
    return [(trace.centroids, trace.picks, trace.labels) for trace in traces]


@each_table
@pytest.mark.parametrize("init", INITIALISERS)
def test_a_seed_gives_the_same_start(both, points, init):
    assert_equal(*both(lambda: starts(points, 12, init, range(20))))


@pytest.mark.parametrize(("n", "k"), [(210_000, 5), (400, 250)])
def test_so_it_does_on_threads_and_with_many_picks(both, n, k):
    points = np.random.default_rng(0).random((n, 2))
    assert_equal(*both(lambda: starts(points, k, "greedy-k-means++", [0])))


@pytest.mark.parametrize("share", [0, 1 - 2**-53, 1])
def test_a_draw_at_either_end_is_never_a_row_without_weight(share):
    data, drawn = check_points([[0], [0.1], [0.7], [0.3], [0]]), np.zeros((2, 1), np.int64)
    for chosen, row in zip((fastest(), PLAIN), drawn, strict=True):
        seeding = chosen.seeding(data, 1)
        seeding.add(0)
        seeding.draw(np.array([share], float), row)
    assert drawn[0, 0] == drawn[1, 0] in (1, 2, 3)


@each_table
def test_single_steps(both, points):
    centroids, labels = points[:5].copy(), np.arange(len(points)) % 4
    centroids[1] = np.nan
    assert_equal(*both(lambda: nearest(points, centroids)))
    assert_equal(*both(lambda: cluster_means(check_points(points), labels, 5)))
    assert_equal(*both(lambda: squared_errors(points, centroids[2:4], labels - 1)))


@each_table
def test_a_search_ends_alike(both, points):
    fast, plain = both(lambda: search(points, 7, effort=0.2))
    assert_array_equal(fast.centroids, plain.centroids)
    assert_array_equal(fast.labels, plain.labels)


@each_table
def test_single_points_move_alike(points):
    data, labels = check_points(points), np.arange(len(points)) % 9
    means = cluster_means(data, labels, 9)
    means.setflags(write=False)
    ours, theirs = labels.copy(), labels.copy()
    moved = fastest().move_single_points(data.values, ours, means)
    assert_equal(moved, PLAIN.move_single_points(data.values, theirs, means))
    assert_array_equal(ours, theirs)
    assert moved[1] > 0


@each_table
def test_silhouettes(both, points):
    labels = run(points, 6).labels
    assert_equal(*both(lambda: silhouettes.silhouettes(points, labels).values))
