import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from kmeans_core import KMeans, nearest, run
from kmeans_core.checks import first_distinct
from kmeans_core.comparison import stream_outcomes
from kmeans_core.initialisers import INITIALISERS, Initialiser, Start, draw_chances

POINTS = np.random.default_rng(1).normal(50, [1, 5], size=(333, 2))


def start(init, k=5, seed=0, points=POINTS):
    return run(points, k, init, max_iter=0, seed=seed)


@pytest.mark.parametrize("init", INITIALISERS)
def test_the_seed_alone_decides_the_start(init):
    first, again, other = (start(init, seed=seed).centroids for seed in (1, 1, 2))
    assert_array_equal(first, again)
    assert np.array_equal(first, other) != INITIALISERS[init].uses_seed


def test_an_initialiser_is_a_function_and_a_row(monkeypatch):
    calls = []

    def first_rows(data, k, rng, tick):
        calls.append(k)
        rows = first_distinct(data.values, k)
        return Start(data.values[rows], rows=rows)

    monkeypatch.setitem(INITIALISERS, "first-rows", Initialiser(first_rows, uses_seed=False))
    KMeans(5, init="first-rows").fit(POINTS)
    assert calls == [5]
    assert_array_equal(start("first-rows").centroids, POINTS[:5])
    test_the_seed_alone_decides_the_start("first-rows")
    (outcome,) = stream_outcomes(POINTS, 5, ["first-rows"], [0])
    assert not outcome.depends_on_seed


@pytest.mark.parametrize("init", [name for name, row in INITIALISERS.items() if row.picks_by])
def test_picks_are_distinct_rows_even_among_many_duplicates(init):
    points = np.vstack([np.zeros((500, 2)), POINTS[:4]])
    for seed in range(10):
        trace = start(init, seed=seed, points=points)
        assert_array_equal(points[[pick.row for pick in trace.picks]], trace.centroids)
        assert len(np.unique(trace.centroids, axis=0)) == 5


def test_random_partition_starts_at_the_means_of_its_groups():
    step = start("random-partition", 8, points=POINTS[:8]).steps[0]
    assert step.empty
    for cluster, centroid in enumerate(step.centroids):
        group = POINTS[:8] if cluster in step.empty else POINTS[:8][step.labels == cluster]
        assert_allclose(centroid, group.mean(axis=0))


@pytest.mark.parametrize(
    ("init", "low", "high"), [("unit-box", 0, 1), ("bounding-box", POINTS.min(0), POINTS.max(0))]
)
def test_boxes_are_filled(init, low, high):
    trace = start(init, 300)
    shares = (trace.centroids - low) / (high - low)
    assert ((shares >= 0) & (shares < 1)).all()
    assert (np.ptp(shares, axis=0) > 0.95).all()
    assert trace.picks == ()


def test_farthest_first_takes_the_farthest_point():
    trace = start("farthest-first", 9)
    for count, pick in enumerate(trace.picks[1:], 1):
        assert pick.row == nearest(POINTS, trace.centroids[:count])[1].argmax()


def test_greedy_picks_the_candidate_that_leaves_the_least_inertia():
    trace = start("greedy-k-means++", 9)
    assert [len(pick.candidates) for pick in trace.picks] == [0] + [4] * 8
    for count, pick in enumerate(trace.picks[1:], 1):
        tried = [[*trace.centroids[:count], POINTS[row]] for row in pick.candidates]
        inertias = [nearest(POINTS, centroids)[1].sum() for centroids in tried]
        assert pick.row == pick.candidates[np.argmin(inertias)]


def test_draw_chances_by_hand():
    points = [[0], [1], [3], [4]]
    assert_allclose(draw_chances(points, []), [0.25] * 4)
    assert_allclose(draw_chances(points, [[0]]), np.array([0, 1, 9, 16]) / 26)
    assert_allclose(draw_chances(points, [[0], [4]]), [0, 0.5, 0.5, 0])
    assert not draw_chances(points, points).any()


def test_k_means_plus_plus_draws_with_those_chances():
    points = np.arange(70.0)[:, None]
    seen, expected = np.zeros(70), np.zeros(70)
    for seed in range(3000):
        first, second = (pick.row for pick in start("k-means++", 2, seed, points).picks)
        seen[second] += 1
        expected += draw_chances(points, points[[first]])
    assert ((seen - expected) ** 2 / expected).sum() < 111  # chi-squared, 69 degrees, p = 0.001


@pytest.mark.parametrize("unused_columns", [0, 9])
def test_pca_split_halves_the_worst_cluster_along_its_long_axis(unused_columns):
    points = np.pad([[0, 0], [0, 2], [20, 0], [20, 6]], [(0, 0), (0, unused_columns)])
    splits = [centroids[:, :2].tolist() for centroids in start("pca-split", 3, 0, points).splits]
    assert splits == [[[10, 2]], [[0, 1], [20, 3]], [[0, 1], [20, 0], [20, 6]]]
