import threading

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import clone, cluster, datasets, metrics
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks
from threadpoolctl import threadpool_limits

from kmeans_core import InputError, KMeans, estimator, run
from kmeans_core.initialisers import INITIALISERS

IRIS = datasets.load_iris().data


@parametrize_with_checks([KMeans()])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


def test_it_keeps_the_best_of_ten_runs():
    points = np.random.default_rng(0).random((3000, 2))
    model = KMeans(9, random_state=4).fit(points)
    best = min((run(points, 9, seed=seed) for seed in range(40, 50)), key=lambda t: t.inertia)
    assert (model.inertia_, model.n_iter_) == (best.inertia, best.n_iter)
    assert_array_equal(model.cluster_centers_, best.centroids)
    assert_array_equal(model.predict(points), best.labels)
    assert model.score(points) == -best.inertia
    assert_allclose(np.square(model.transform(points).min(axis=1)).sum(), best.inertia)
    assert points.flags.writeable


def test_in_a_pipeline():
    wine = datasets.load_wine(as_frame=True)
    pipeline = make_pipeline(StandardScaler(), KMeans(3, random_state=0))
    labels = pipeline.set_output(transform="pandas").fit_predict(wine.data)
    assert metrics.adjusted_rand_score(wine.target, labels) == pytest.approx(0.9, abs=0.02)
    assert list(pipeline.transform(wine.data)) == ["kmeans0", "kmeans1", "kmeans2"]


def test_predict_agrees_on_timestamps():
    points = 1_700_000_000 + np.array([[0], [1], [10], [11]])
    model = KMeans(2).fit(points)
    assert model.inertia_ == 1
    assert_array_equal(model.predict(points), model.labels_)


def test_a_dropped_cluster_is_never_predicted():
    model = KMeans(3, init=[IRIS[0] + 99, IRIS[0], IRIS[99]], on_empty="drop").fit(IRIS)
    assert set(model.predict(IRIS)) == {1, 2}
    assert_array_equal(model.transform(IRIS).argmin(axis=1), model.labels_)


@pytest.mark.parametrize("policy", ["nan", "stop"])
def test_a_failed_run_is_not_passed_off_as_a_fit(policy):
    with pytest.raises(InputError, match="empty cluster"):
        KMeans(3, init=[IRIS[0] + 99, IRIS[0], IRIS[99]], on_empty=policy).fit(IRIS)


def first_rows_drawn(X, n_clusters, random_state):
    return X[random_state.permutation(len(X))[:n_clusters]]


@pytest.mark.parametrize(
    ("init", "meaning"),
    [
        ("k-means++", "greedy-k-means++"),
        ("random", "random-points"),
        (INITIALISERS["k-means++"], "k-means++"),
    ],
)
def test_scikit_learns_names_mean_what_they_mean_there(init, meaning):
    model = clone(KMeans(9, init=init, n_init=1, max_iter=0, random_state=3)).fit(IRIS)
    assert_array_equal(model.cluster_centers_, run(IRIS, 9, meaning, max_iter=0, seed=3).centroids)
    assert model.get_params()["init"] == init


@pytest.mark.parametrize("init", ["k-means++", "random", first_rows_drawn, IRIS[:3]])
def test_auto_makes_as_many_runs_as_scikit_learn(init, monkeypatch):
    runs = []
    monkeypatch.setattr(estimator, "run", lambda *args: runs.append(args) or run(*args))
    assert KMeans(3, init=init, n_init="auto").fit(IRIS).n_init == "auto"
    assert len(runs) == cluster.KMeans(3, init=init, n_init="auto").fit(IRIS)._n_init


def test_a_callable_init_gives_scikit_learns_result():
    points = np.random.default_rng(0).random((300, 2))
    settings = {"init": first_rows_drawn, "n_init": 4, "random_state": 5}
    theirs = cluster.KMeans(12, tol=0, **settings).fit(points)
    assert_array_equal(KMeans(12, **settings).fit(points).labels_, theirs.labels_)


def test_threadpoolctl_limits_a_fit(monkeypatch):
    used = set()
    monkeypatch.setattr(
        estimator, "run", lambda *args: used.add(threading.get_ident()) or run(*args)
    )
    with threadpool_limits(1):
        KMeans(9).fit(np.random.default_rng(0).random((6000, 2)))
    assert used == {threading.get_ident()}
