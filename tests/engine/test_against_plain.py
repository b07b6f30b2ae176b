"""Every step of run() against lloyd.py, and against a naive k-means that shares no code."""

from fractions import Fraction
from unittest import mock

import numpy as np
import pytest

from kmeans_core import backend, run
from kmeans_core.empty_clusters import POLICIES
from kmeans_core.initialisers import INITIALISERS


def squared_distances(points, centroids):
    return sum((points[:, [axis]] - centroids[:, axis]) ** 2 for axis in range(points.shape[1]))


def mean(points):
    if len(points) == 0:
        return np.full(points.shape[1], np.nan)
    if len(points) > 60:
        return points[0] + (points - points[0]).mean(axis=0)
    return np.array([float(sum(map(Fraction, column)) / len(column)) for column in points.T])


def point_to_take(points, labels, errors, taken, policy):
    free = (errors > 0) & (np.bincount(labels)[labels] > 1)
    for row in taken:
        free &= (points != points[row]).any(axis=1)
    if policy == "split":
        errors, variances = np.zeros(len(points)), np.zeros(labels.max() + 1)
        for cluster in np.unique(labels[free]):
            own = labels == cluster
            errors[own] = squared_distances(points[own], mean(points[own])[None])[:, 0]
            variances[cluster] = errors[own].cumsum()[-1] / own.sum()
        free &= labels == variances.argmax()
    return np.where(free, errors, -1).argmax()


def naive_steps(points, centroids, policy, max_iter, trace):
    """Centroids and labels after each half-step, then why it ended. Chance comes from `trace`."""
    k, labels, seen = len(centroids), None, set()
    for updates in range(max_iter + 1):
        distances = squared_distances(points, centroids)
        before, labels = labels, (np.nanargmin if policy == "drop" else np.argmin)(distances, 1)
        yield centroids, labels
        empty = np.setdiff1d(range(k), labels)
        ends = {
            "converged": np.array_equal(before, labels),
            "cycle": policy == "nan" and labels.tobytes() in seen,
            "empty_cluster": policy == "stop" and len(empty),
            "max_iter": updates == max_iter,
        }
        if any(ends.values()):
            yield next(name for name, holds in ends.items() if holds)
            return
        seen.add(labels.tobytes())
        errors, labels, taken = distances[range(len(points)), labels], labels.copy(), []
        for cluster in empty if policy in ("farthest", "split") else ():
            taken.append(point_to_take(points, labels, errors, taken, policy))
            labels[taken[-1]] = cluster
        old, centroids = centroids, np.array([mean(points[labels == j]) for j in range(k)])
        if policy in ("origin", "keep"):
            centroids[empty] = old[empty] if policy == "keep" else 0
        if policy == "random":
            centroids[empty] = points[[r.row for r in trace.steps[2 * updates + 2].repairs]]
        yield centroids, labels


def assert_same_run(fast, plain):
    assert (fast.stop, fast.n_iter, fast.picks) == (plain.stop, plain.n_iter, plain.picks)
    for ours, theirs in zip(fast.steps, plain.steps, strict=True):
        assert ours.repairs == theirs.repairs
        np.testing.assert_array_equal(ours.labels, theirs.labels, strict=True)
        np.testing.assert_array_equal(ours.sizes, theirs.sizes, strict=True)
        np.testing.assert_equal(fast.changes(ours.index), plain.changes(ours.index))
    if backend._has_exact_sums(fast.points):
        np.testing.assert_array_equal(fast.centroid_history, plain.centroid_history)
    else:
        np.testing.assert_allclose(fast.centroid_history, plain.centroid_history, rtol=1e-14)


def assert_plain(points, k, init, policy="farthest", max_iter=40, seed=0):
    trace = run(points, k, init, policy, max_iter, seed)
    with mock.patch.object(backend, "_settled", backend.PLAIN):
        assert_same_run(trace, run(points, k, init, policy, max_iter, seed))
    *steps, stop = naive_steps(points, trace.steps[0].centroids, policy, max_iter, trace)
    assert (trace.stop, len(trace.steps)) == (stop, len(steps) + 1)
    for step, (centroids, labels) in zip(trace.steps[1:], steps, strict=True):
        np.testing.assert_array_equal(step.labels, labels)
        size = np.nanmax(np.abs(centroids), axis=1, initial=0, keepdims=True)
        assert np.array_equal(np.isnan(step.centroids), np.isnan(centroids))
        assert not (np.abs(step.centroids - centroids) > 1e-11 * size).any()
        np.testing.assert_array_equal(step.sizes, np.bincount(labels, minlength=k))
        inertia = ((points - step.centroids[labels]) ** 2).sum()
        np.testing.assert_allclose(step.inertia, inertia, rtol=1e-12)
        np.testing.assert_allclose(trace.inertia_curve[step.index], inertia, rtol=1e-8)
    return trace


def blobs(n, d, seed=0, spread=3.0):
    rng = np.random.default_rng(seed)
    return rng.normal(0, spread, (6, d))[rng.integers(6, size=n)] + rng.normal(size=(n, d))


@pytest.mark.parametrize("policy", POLICIES)
@pytest.mark.parametrize(("n", "d", "k"), [(200, 1, 7), (500, 2, 9), (20_000, 2, 13), (900, 70, 9)])
def test_each_policy(policy, n, d, k):
    points = blobs(n, d)
    start = points[:k].copy()
    start[[1, 4]] += 60
    assert assert_plain(points, k, start, policy, max_iter=12).had_empty


@pytest.mark.parametrize("policy", POLICIES)
def test_grids_full_of_ties_and_duplicates(policy):
    for seed in range(32):
        rng = np.random.default_rng(seed)
        points = rng.integers(5, size=(rng.integers(8, 50), 2)) * rng.choice([1, 0.1])
        k = int(rng.integers(1, min(10, len(np.unique(points, axis=0))) + 1))
        init = list(INITIALISERS)[seed % len(INITIALISERS)]
        trace = assert_plain(points, k, init, policy, seed=seed)
        if policy in ("random", "farthest", "split"):
            assert trace.stop == "converged"
            assert trace.steps[-1].empty == ()


@pytest.mark.parametrize(("n", "d", "k"), [(3000, 2, 40), (4000, 33, 10), (800, 101, 11)])
def test_long_runs_on_overlapping_clusters(n, d, k):
    assert assert_plain(blobs(n, d, spread=0.3), k, "random-points", max_iter=70).n_iter > 5


@pytest.mark.parametrize("d", [8, 13, 40])
def test_several_centroids_in_each_of_far_apart_clusters(d):
    assert_plain(blobs(1500, d, spread=3000), 15, "random-points")


@pytest.mark.parametrize("init", ["random-partition", "unit-box", "k-means++"])
@pytest.mark.parametrize("scale", [1e-120, 1e-25, 1e-7, 1e9, 1e25, 1e120])
def test_any_unit(scale, init):
    assert_plain(blobs(400, 3) * scale, 5, init, "keep")


@pytest.mark.parametrize("offset", [1e5, 1.7e9, 1.7e12])
def test_large_offsets(offset):
    points = blobs(60, 2)
    points[:40] += offset
    for seed in range(5):
        assert_plain(points, 7, "random-points", seed=seed)


@pytest.mark.parametrize("far", [[1e9], [1e18], [9.97e36] * 3, [1e100, 3e60, -1e30]])
def test_far_outliers_leave_no_mark_on_the_clusters_they_leave(far):
    points = blobs(60, 2)
    points[10 : 10 + len(far), 0] = far
    assert_plain(points, 6, points[:6])


def test_points_a_hair_from_the_border():
    rng = np.random.default_rng(0)
    for d in (2, 9, 64):
        start = rng.normal(size=(2, d))
        across = start[1] - start[0]
        points = rng.normal(size=(3000, d)) * 10.0 ** rng.integers(-3, 3, (3000, 1))
        points -= np.outer(points @ across / (across @ across), across)
        hair = rng.normal(size=3000) * 10.0 ** rng.integers(-17, -2, 3000)
        assert_plain(points + start.mean(axis=0) + np.outer(hair, across), 2, start, max_iter=0)


@pytest.mark.parametrize("d", [11, 12, 13, 17, 301])
@pytest.mark.parametrize(
    "change",
    [
        lambda points: points * 1e-120,
        lambda points: points * 1e120,
        lambda points: points + 1.7e12,
        lambda points: np.vstack([points[:-1], 1e30 * points[-1:]]),
        lambda points: points * np.geomspace(1e-6, 1e6, points.shape[1]),
        lambda points: points * np.geomspace(1e-4, 1e4, len(points))[:, None],
        lambda points: (points > 4).astype(float),
    ],
    ids=["tiny", "huge", "offset", "outlier", "uneven columns", "uneven rows", "ties"],
)
def test_rows_that_16_bits_hold_badly(change, d):
    assert_plain(change(blobs(333, d)), 7, "random-points", max_iter=8)
