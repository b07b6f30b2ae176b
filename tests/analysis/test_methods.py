import tracemalloc
from itertools import pairwise

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.special import logsumexp, softmax
from scipy.stats import multivariate_normal
from sklearn.mixture import GaussianMixture

from kmeans_core import InputError, run
from kmeans_core.data.generators import classic
from kmeans_core.initialisers import INITIALISERS
from kmeans_core.methods import FLOOR, gaussian_mixture, k_medoids

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
both = pytest.mark.parametrize("method", [gaussian_mixture, k_medoids])

RNG = np.random.default_rng(0)
BLOBS = RNG.normal(size=(150, 2)) + np.tile([[0, 0], [4, 1], [1, 5]], (50, 1))
HARD = {
    "equal rows": np.vstack([[[9, 9]], BLOBS, np.full((20, 2), 9)]),
    "only K distinct rows": np.tile(BLOBS[:3], (7, 1)),
    "constant column": np.column_stack([BLOBS, np.full(150, 1.7e9 + 0.1)]),
    "on a line": BLOBS[:, :1] * [1, 3],
    "wide": RNG.normal(size=(8, 20)),
    "wide with an offset": 1.7e9 + RNG.normal(size=(8, 20)) / 1e4,
    "one column": BLOBS[:, :1],
    "offset": 1.7e9 + BLOBS / 1000,
    "huge": BLOBS * 1e129,
    "tiny": BLOBS * 1e-128,
    "mixed units": BLOBS * [1e120, 1e-120],
    "a column too small to square": BLOBS * [1, 1e-160],
}


def last(steps):
    return list(steps)[-1]


def objectives(steps):
    return np.array([step.objective for step in steps[1:]])


def log_densities(points, step):
    parts = zip(step.weights, step.centroids, step.covariances, strict=True)
    return np.array([np.log(w) + multivariate_normal(m, c).logpdf(points) for w, m, c in parts]).T


@both
@pytest.mark.parametrize("max_iter", [0, 1, 1000])
def test_steps_mirror_run(method, max_iter):
    start = BLOBS[[0, 3, 6]]
    first, *rest = method(BLOBS, start, max_iter=max_iter)
    assert (first.phase, first.labels, first.objective) == ("init", None, None)
    assert np.array_equal(first.centroids, start)
    assert np.array_equal(rest[0].labels, cdist(BLOBS, start).argmin(axis=1))
    updates = len(rest) // 2
    assert [step.phase for step in rest] == ["assign", "update"] * updates + ["assign"]
    assert updates == max_iter or max_iter == 1000
    assert [step.converged for step in rest] == [False] * 2 * updates + [max_iter == 1000]
    assert last(method(BLOBS, start, max_iter=updates)).converged == rest[-1].converged


@both
def test_arrays_are_read_only_and_apart_from_the_callers(method):
    points, start = BLOBS.copy(), BLOBS[:3].copy()
    expected = last(method(points, start))
    assert np.array_equal(points, BLOBS) and np.array_equal(start, BLOBS[:3])
    steps = method(points, start)
    points[:] = start[:] = 0
    for step in steps:
        arrays = [value for value in vars(step).values() if isinstance(value, np.ndarray)]
        assert not any(array.flags.writeable for array in arrays)
    assert np.array_equal(step.centroids, expected.centroids)


@both
@pytest.mark.parametrize(
    ("points", "start", "options", "code"),
    [
        ([], [[0]], {}, "no_rows"),
        ([0, 1], [[0]], {}, "not_a_table"),
        ([[0], [np.nan]], [[0]], {}, "nan"),
        ([[0], [1]], [[np.inf]], {}, "infinite"),
        ([[0], [1]], "k-means++", {}, "not_numbers"),
        ([[0], [1]], 2, {}, "centroids_shape"),
        ([[0], [1]], [[0, 1]], {}, "centroids_shape"),
        ([[0], [1]], np.empty((0, 1)), {}, "not_whole"),
        ([[0], [0]], [[0], [1]], {}, "k_above_distinct"),
        ([[0], [1]], [[0]], {"max_iter": -1}, "not_whole"),
    ],
)
def test_bad_input_is_refused_at_the_call(method, points, start, options, code):
    with pytest.raises(InputError) as caught:
        method(points, start, **options)
    assert caught.value.code == code


@pytest.mark.parametrize("name", ["tol", "variance"])
@pytest.mark.parametrize("value", [-1, np.nan, np.inf, "1", True, [1]])
def test_a_bad_number_is_refused(name, value):
    with pytest.raises(InputError, match=f"{name} must be a finite number"):
        gaussian_mixture(BLOBS, BLOBS[:3], **{name: value})


def test_tol_may_be_zero_but_variance_may_not():
    exact, rough = (list(gaussian_mixture(BLOBS, BLOBS[:3], tol=t)) for t in (0, np.float32(0.01)))
    assert exact[-1].converged and len(exact) > len(rough)
    assert (np.diff(objectives(exact)) >= 0).all()
    with pytest.raises(InputError, match="above 0"):
        gaussian_mixture(BLOBS, BLOBS[:3], variance=0)


@pytest.mark.parametrize("init", INITIALISERS)
def test_old_faithful_ends_at_the_known_maximum(init):
    points = classic("faithful").points
    start = run(points, 2, init, max_iter=0).centroids
    end = last(gaussian_mixture(points, start))
    assert end.converged and end.floored == ()
    assert end.objective == pytest.approx(-1130.264, abs=5e-4)
    assert sorted(end.weights) == pytest.approx([0.356, 0.644], abs=5e-4)


def test_the_mixture_ends_where_scikit_learn_does():
    end = last(gaussian_mixture(BLOBS, BLOBS[:3]))
    peer = GaussianMixture(3, means_init=BLOBS[:3], tol=1e-12, reg_covar=0, random_state=0)
    peer.fit(BLOBS)
    assert end.centroids == pytest.approx(peer.means_, abs=1e-3)
    assert end.covariances == pytest.approx(peer.covariances_, abs=1e-3)
    assert end.objective == pytest.approx(peer.score(BLOBS) * len(BLOBS))


@pytest.mark.parametrize("variance", [None, 2.0])
@pytest.mark.parametrize("points", [BLOBS, HARD["equal rows"], HARD["on a line"]])
def test_each_mixture_step_is_the_textbooks(points, variance):
    scales = np.outer(points.std(axis=0), points.std(axis=0))
    for before, step in pairwise(
        gaussian_mixture(points, points[:3], variance=variance, max_iter=15)
    ):
        logs, shares = log_densities(points, step), step.responsibilities
        assert step.objective == pytest.approx(logsumexp(logs, axis=1).sum(), rel=1e-9)
        assert np.array_equal(step.labels, shares.argmax(axis=1))
        if step.phase == "assign":
            assert np.allclose(shares, softmax(logs, axis=1))
            continue
        assert np.array_equal(shares, before.responsibilities)
        assert np.allclose(step.centroids, shares.T @ points / shares.sum(axis=0)[:, None])
        assert np.allclose(step.weights, 1 / 3 if variance else shares.mean(axis=0))
        for k, covariance in enumerate(step.covariances):
            if variance:
                assert np.array_equal(covariance, variance * np.eye(2))
                continue
            free = np.linalg.eigvalsh(np.cov(points.T, aweights=shares[:, k], ddof=0) / scales)
            held = np.linalg.eigvalsh(covariance / scales)
            assert held == pytest.approx(np.maximum(free, FLOOR), rel=1e-7)
            assert (k in step.floored) == (free[0] < FLOOR)


def test_a_component_on_equal_rows_is_held_by_the_floor():
    points = HARD["equal rows"]
    end = last(gaussian_mixture(points, points[:3]))
    assert end.floored == (0,) and end.centroids[0].tolist() == [9, 9]
    assert np.diag(end.covariances[0]) == pytest.approx(FLOOR * points.var(axis=0))


@pytest.mark.parametrize("far", [1e3, 1e130])
def test_a_component_without_responsibility_stays_with_no_weight(far):
    points = BLOBS * 1e-100
    end = last(gaussian_mixture(points, [*points[:3], [far, far]]))
    assert end.weights[3] == 0 and end.centroids[3].tolist() == [far, far]
    assert end.objective == pytest.approx(last(gaussian_mixture(points, points[:3])).objective)


@pytest.mark.parametrize("variance", [None, 5e-324, 1e308])
@pytest.mark.parametrize("k", [1, 3])
@pytest.mark.parametrize("name", HARD)
def test_the_log_likelihood_is_finite_and_never_falls(name, k, variance):
    steps = list(gaussian_mixture(HARD[name], HARD[name][:k], variance=variance))
    assert steps[-1].converged and (np.diff(objectives(steps)) >= 0).all()
    for step in steps[1:]:
        for value in (step.centroids, step.covariances, step.weights, step.objective):
            assert np.isfinite(value).all()
        assert np.allclose(step.responsibilities.sum(axis=1), 1)


@pytest.mark.parametrize("name", ["offset", "huge", "tiny", "mixed units", "constant column"])
def test_units_do_not_change_the_mixture(name):
    expected = last(gaussian_mixture(BLOBS, BLOBS[:3]))
    end = last(gaussian_mixture(HARD[name], HARD[name][:3]))
    shares = [step.responsibilities[:, step.weights.argsort()] for step in (end, expected)]
    assert np.allclose(*shares, atol=5e-3)


def test_one_gaussian_is_the_mean_and_covariance():
    end = last(gaussian_mixture(BLOBS, [[50, 50]]))
    assert np.allclose(end.centroids, BLOBS.mean(axis=0))
    assert np.allclose(end.covariances, np.cov(BLOBS.T, ddof=0))
    assert last(gaussian_mixture([[7, 7]], [[7, 7]])).floored == (0,)


@pytest.mark.parametrize("variance", [1e-9, 1e-100, 5e-324])
@pytest.mark.parametrize("seed", range(3))
def test_a_tiny_variance_gives_k_means_step_for_step(variance, seed):
    start = np.random.default_rng(seed).uniform(-3, 9, (6, 2))
    steps = gaussian_mixture(BLOBS, start, variance=variance)
    for ours, theirs in zip(steps, run(BLOBS, 6, start, "keep").steps, strict=True):
        assert np.array_equal(ours.labels, theirs.labels)
        assert ours.centroids == pytest.approx(theirs.centroids, abs=1e-12)


def test_each_medoid_step_is_the_textbooks():
    points = np.random.default_rng(1).normal(size=(1200, 3))  # several blocks a cluster
    steps = list(k_medoids(points, points[:3] + 0.1))
    assert steps[0].rows is None and steps[1].rows is None and len(steps) > 4
    for step in steps[1:]:
        gaps = cdist(points, step.centroids)
        assert step.objective == pytest.approx(gaps[np.arange(1200), step.labels].sum())
        if step.phase == "assign":
            assert np.array_equal(step.labels, gaps.argmin(axis=1))
            continue
        assert np.array_equal(step.centroids, points[step.rows])
        for cluster, row in enumerate(step.rows):
            members = np.flatnonzero(step.labels == cluster)
            assert row == members[cdist(points[members], points[members]).sum(axis=1).argmin()]


@pytest.mark.parametrize("name", HARD)
def test_the_sum_of_distances_never_rises_from_rows(name):
    steps = list(k_medoids(HARD[name], HARD[name][:3]))
    assert steps[-1].converged and (np.diff(objectives(steps)) <= 0).all()


def test_leaving_a_start_between_the_rows_can_cost():
    corners = [[1, 0], [0, 1], [-1, 0], [0, -1]]
    found = objectives(list(k_medoids(corners, [[0, 0]])))
    assert found == pytest.approx([4, 2 + 8**0.5, 2 + 8**0.5])


@pytest.mark.parametrize("seed", range(5))
def test_a_tie_keeps_the_medoid(seed):
    points = np.sort(np.random.default_rng(seed).random((40, 1)), axis=0)
    for middle in (19, 20):
        assert last(k_medoids(points, points[[middle]])).rows.tolist() == [middle]


def test_empty_clusters_take_the_rows_farthest_from_any_medoid():
    steps = list(k_medoids([[0], [1], [2], [10], [30]], [[2], [2], [-99]]))
    assert steps[2].rows.tolist() == [2, 4, 3] and not steps[2].labels.any()
    assert steps[-1].labels.tolist() == [0, 0, 0, 2, 1]


def test_medoids_hold_few_distances_at_once():
    points = np.random.default_rng(0).normal(size=(4000, 2))
    tracemalloc.start()
    try:
        last(k_medoids(points, points[:1]))
        assert tracemalloc.get_traced_memory()[1] < 8e6  # all of them would take 128 MB
    finally:
        tracemalloc.stop()
