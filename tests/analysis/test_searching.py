import itertools
import threading

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris

from kmeans_core import run, search, searching
from kmeans_core.errors import InputError
from kmeans_core.metrics import centroid_index, classes_of
from kmeans_core.parallel import use_threads

IRIS_OPTIMA = [
    152.347952, 78.851441, 57.228473, 46.446182, 39.039987, 34.298230, 29.988944, 27.786092,
    25.834055,
]  # fmt: skip


@pytest.mark.parametrize(("k", "optimum"), list(enumerate(IRIS_OPTIMA, start=2)))
def test_reaches_the_iris_optima(k, optimum):
    assert search(load_iris().data, k).inertia == pytest.approx(optimum, abs=1e-6)


@pytest.mark.parametrize(("n", "d", "k"), [(600, 2, 3), (900, 40, 5), (2000, 3, 25)])
def test_middling_tables_end_no_higher_than_ten_starts_of_scikit_learn(n, d, k):
    points = np.random.default_rng(0).lognormal(size=(n, d))
    peer = KMeans(k, n_init=10, random_state=0).fit(points)
    assert search(points, k).inertia <= peer.inertia_ * (1 + 1e-12)


@pytest.mark.parametrize("each", [60, 1000])
def test_finds_every_one_of_many_clusters(grid_blobs, each):
    points, truth = grid_blobs(64, each)
    means = classes_of(truth, len(truth)).means(points)
    assert centroid_index(search(points, 64).centroids, means) == 0


def test_a_sample_does_not_lose_a_few_far_points(grid_blobs):
    points = grid_blobs(4, 50_000)[0]
    points[:3] = [[1e5, 0], [0, 1e5], [-1e5, 0]]
    assert sorted(np.bincount(search(points, 7).labels))[:3] == [1, 1, 1]


@pytest.mark.parametrize(
    ("values", "k", "inertia"),
    [
        ([1, 2, 6], 1, 14),
        ([1, 2, 6], 2, 0.5),
        ([1, 2, 6], 3, 0),
        ([1, 1, 1, 5, 5, 5], 2, 0),
        ([0] * 50 + [1, 1, 5], 2, 2 * 50 / 52),
        ([0, *(1.7e12 + np.array([0, 1, 10, 11]))], 3, 1),
        ([0] * 100_000 + [1, 5, 6], 3, 0.5),
    ],
)
def test_awkward_input(values, k, inertia):
    assert search(np.array(values)[:, None], k).inertia == pytest.approx(inertia)


@pytest.mark.parametrize("seed", range(5))
def test_matches_trying_every_partition(seed):
    points = np.random.default_rng(seed).normal(size=(8, 40))
    member = np.array(list(itertools.product(range(3), repeat=8)))[:, None] == np.c_[:3]
    between = ((member @ points) ** 2).sum(axis=2) / member.sum(axis=2).clip(1)
    lowest = (points**2).sum() - between.sum(axis=1).max()
    assert search(points, 3, seed).inertia == pytest.approx(lowest)


@pytest.mark.parametrize("shape", [(200, 2), (700, 5), (3000, 3), (60, 300)])
def test_is_repeatable_and_replays_through_run(shape):
    points = np.random.default_rng(0).random(shape)
    found = search(points, 7, seed=3)
    assert found.stop == "converged"
    assert np.array_equal(found.centroids, search(points, 7, seed=3).centroids)
    assert np.array_equal(found.labels, run(points, 7, init=found.centroids).labels)
    assert found.inertia <= run(points, 7, seed=3).inertia


def test_refuses_more_clusters_than_distinct_rows():
    with pytest.raises(InputError, match="2"):
        search([[1], [1], [5], [5]], 3)


def test_progress_comes_on_the_calling_thread_and_can_cancel(monkeypatch):
    monkeypatch.setattr("kmeans_core.reporting.INTERVAL", 0)
    calls = []

    def cancel_soon(done):
        calls.append((threading.current_thread(), done))
        if len(calls) == 5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        searching.search(load_iris().data, 9, progress=cancel_soon)
    threads, shares = zip(*calls, strict=True)
    assert set(threads) == {threading.current_thread()}
    assert list(shares) == sorted(shares)
    assert 0 <= shares[0] <= shares[-1] <= 1


def test_does_not_depend_on_the_number_of_threads():
    points = np.random.default_rng(0).random((60_000, 4))
    with use_threads(1):
        alone = search(points, 12)
    with use_threads(3):
        assert np.array_equal(search(points, 12).centroids, alone.centroids)
