"""Runs solved by hand, published figures, and scikit-learn as an oracle."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import cluster, datasets

from kmeans_core import run
from kmeans_core.initialisers import INITIALISERS
from kmeans_core.trace import Repair


def column(*values):
    return np.array(values, dtype=float)[:, None]


def assigns(trace):
    return trace.steps[1::2]


def test_iris_worked_example():
    iris = datasets.load_iris()
    points = (iris.data - iris.data.mean(axis=0))[:, :2] / iris.data.std(axis=0)[:2]
    trace = run(points, 3, np.random.RandomState(0).rand(2, 3).T, "origin")
    expected = [
        [[-0.86241763, 0.16687246], [0.65672986, -0.54940295], [-0.00538524, 1.76074949]],
        [[-1.03447069, 0.17494954], [0.60948424, -0.51096196], [-0.01615572, 1.67506514]],
        [[-1.09454976, 0.19541148], [0.58326887, -0.49758611], [-0.01615572, 1.67506514]],
    ]
    assert_allclose(trace.centroid_history[2:7:2], expected, atol=1e-8)
    table = [np.bincount(row, minlength=3) for row in trace.steps[5].labels.reshape(3, 50)]
    assert_array_equal(table, [[36, 0, 14], [8, 41, 1], [1, 44, 5]])
    assert (trace.stop, trace.inertia) == ("converged", pytest.approx(138.093463))


def test_three_updates_by_hand():
    trace = run(column(0, 2, 3, 10), 2, column(0, 2))
    assert [step.phase for step in trace.steps] == ["init", *["assign", "update"] * 3, "assign"]
    assert_allclose(trace.centroid_history[2::2, :, 0], [[0, 5], [1, 6.5], [5 / 3, 10]])
    assert [step.inertia for step in assigns(trace)[1:]] == pytest.approx([33, 18.25, 14 / 3])
    assert (trace.n_iter, trace.stop, trace.had_empty) == (3, "converged", False)


@pytest.mark.parametrize(
    ("limit", "stop"), [(0, "max_iter"), (2, "max_iter"), (3, "converged"), (10**30, "converged")]
)
def test_the_limit_counts_updates(limit, stop):
    trace = run(column(0, 2, 3, 10), 2, column(0, 2), max_iter=limit)
    assert (trace.n_iter, trace.stop, trace.steps[-1].phase) == (min(limit, 3), stop, "assign")


def test_a_tie_goes_to_the_lowest_cluster():
    trace = run(column(0, 2, 4, 15, 16), 3, column(1, 3, 15))
    assert_array_equal(trace.steps[1].labels, [0, 0, 1, 2, 2])


@pytest.mark.parametrize(
    ("policy", "inertia", "empty", "repairs", "stop"),
    [
        ("farthest", 0.5, (), (Repair(2, 3, 1),), "converged"),
        ("split", 0.5, (), (Repair(2, 3, 1),), "converged"),
        ("origin", 2, (), (Repair(2),), "converged"),
        ("keep", 2.5, (2,), (Repair(2),), "converged"),
        ("drop", 2.5, (2,), (Repair(2),), "converged"),
        ("stop", 5, (2,), (), "empty_cluster"),
    ],
)
def test_policies_by_hand(policy, inertia, empty, repairs, stop):
    trace = run(column(0, 1, 10, 12), 3, column(0, 10, 100), policy)
    assert (trace.inertia, trace.steps[-1].empty, trace.stop) == (inertia, empty, stop)
    assert sum((step.repairs for step in trace.steps), ()) == repairs
    assert trace.had_empty


def test_nan_sends_every_point_round_in_a_cycle():
    trace = run(column(0, 1, 10, 12), 3, column(0, 10, 100), "nan")
    assert [set(step.labels) for step in assigns(trace)[1:]] == [{2}, {0}, {1}, {0}]
    assert trace.stop == "cycle"
    assert np.isnan(trace.inertia)


def test_a_start_on_data_points_can_empty_later():
    trace = run(column(0, 8, 9, 10, 19, 20), 3, column(0, 19, 20), "keep")
    assert [step.empty for step in assigns(trace)[:2]] == [(), (1,)]


@pytest.mark.parametrize("init", INITIALISERS)
def test_timestamps(init):
    assert run(1_700_000_000 + column(0, 1, 10, 11), 2, init).inertia == 1


def test_timestamps_beside_a_zero():
    assert run(np.vstack([[0], 1.7e12 + column(0, 1, 10, 11)]), 3).inertia == 1


@pytest.mark.parametrize("init", INITIALISERS)
def test_from_one_cluster_to_one_for_each_point(init):
    assert [run([[1], [2], [6]], k, init).inertia for k in (1, 2, 3)] == [14, 0.5, 0]


@pytest.mark.parametrize("init", INITIALISERS)
@pytest.mark.parametrize("policy", ["random", "farthest", "split"])
def test_a_cluster_for_each_distinct_row_leaves_no_error(init, policy):
    points = column(*[0.1] * 300, *[0.7] * 7, 0.0, -0.0, 1 / 3)
    assert run(points, 4, init, policy).inertia == 0


@pytest.mark.parametrize(("n", "d", "k"), [(300, 2, 4), (40_000, 3, 12), (2_000, 50, 7)])
def test_scikit_learn_agrees(n, d, k):
    points = datasets.make_blobs(n, d, centers=k, cluster_std=4, random_state=1)[0]
    theirs = cluster.KMeans(k, init=points[:k], tol=0).fit(points)
    ours = run(points, k, points[:k])
    assert_array_equal(ours.labels, theirs.labels_)
    assert_allclose(ours.centroids, theirs.cluster_centers_, atol=1e-10)
    assert ours.inertia == pytest.approx(theirs.inertia_)


def test_how_often_a_cluster_goes_empty():
    runs, rng = 4000, np.random.default_rng(0)
    counts = {"random-partition": 0, "random-points": 0}
    for seed in range(runs):
        points = rng.uniform(-10, 10, (5, 2)).repeat(20, axis=0) + rng.normal(size=(100, 2))
        for init in counts:
            counts[init] += run(points, 5, init, "stop", seed=seed).had_empty
    for count, rate in zip(counts.values(), (0.65, 0.0085), strict=True):
        # Three deviations of the difference between two samples of this size.
        assert abs(count / runs - rate) < 3 * np.sqrt(2 * rate * (1 - rate) / runs)


@pytest.mark.parametrize("policy", ["random", "farthest", "split"])
def test_rows_that_differ_in_the_last_bit_still_get_a_cluster_each(policy):
    for seed in range(60):
        rng = np.random.default_rng(seed)
        points = 0.3 + np.spacing(0.3) * rng.integers(4, size=(rng.integers(2, 12), 1))
        k = len(np.unique(points))
        for init in (*INITIALISERS, points[[0] * k]):
            trace = run(points, k, init, policy, seed=seed)
            assert (trace.stop, trace.steps[-1].empty, trace.inertia) == ("converged", (), 0)
