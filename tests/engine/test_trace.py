import dataclasses
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from kmeans_core import nearest, run
from kmeans_core.empty_clusters import POLICIES
from kmeans_core.initialisers import INITIALISERS

POINTS = np.random.default_rng(3).normal(size=(150, 3)) + np.repeat([4, 9, 15], 50)[:, None]


@pytest.mark.parametrize("init", INITIALISERS)
@pytest.mark.parametrize("policy", POLICIES)
def test_whole_run_views_agree_with_the_steps(init, policy):
    trace = run(POINTS, 6, init, policy, seed=2)
    labels = np.full(len(POINTS), -1)
    for index, step in enumerate(trace.steps):
        rows, new_labels = trace.changes(index)
        assert (labels[rows] != new_labels).all()
        labels[rows] = new_labels
        assert_array_equal(trace.centroid_history[index], step.centroids)
        assert_array_equal(trace.size_history[index], np.bincount(labels + 1, minlength=7)[1:])
        if index == 0 and init != "random-partition":
            assert (step.labels, step.inertia, step.empty, len(rows)) == (None, None, (), 0)
            assert np.isnan(trace.inertia_curve[0])
            continue
        assert_array_equal(step.labels, labels)
        assert_allclose(trace.inertia_curve[index], step.inertia, rtol=1e-10)
        if step.phase == "update":
            assert list(rows) == [repair.row for repair in step.repairs if repair.donor is not None]
    assert_array_equal(trace.labels, labels)
    assert trace.had_empty == any(step.empty for step in trace.steps[1::2])
    if policy != "nan":
        assert (np.diff([step.inertia for step in trace.steps[1:]]) <= 1e-10).all()


def test_the_random_policy_moves_to_a_point_that_no_centroid_is_on():
    rows = set()
    for seed in range(40):
        trace = run([[0], [1], [2], [10], [20]], 4, [[-1], [10], [20], [99]], "random", seed=seed)
        (repair,) = trace.steps[2].repairs
        assert trace.steps[2].centroids[3] == trace.points[repair.row]
        assert_array_equal(trace.steps[2].labels, trace.steps[1].labels)
        rows.add(repair.row)
    assert rows == {0, 2}


def test_a_trace_cannot_be_changed():
    points, start = POINTS.copy(), POINTS[:3].copy()
    trace = run(points, 3, start)
    points[:], start[:] = 0, 0
    assert_array_equal(trace.points, POINTS)
    assert_array_equal(trace.steps[0].centroids, POINTS[:3])
    assert trace.inertia == run(POINTS, 3, POINTS[:3]).inertia
    step = trace.steps[2]
    whole = trace.points, trace.labels, trace.centroids, trace.inertia_curve, trace.size_history
    for array in (*whole, *trace.changes(1), *trace.changes(3), step.labels, step.sizes):
        assert not array.flags.writeable
    for owner in (trace, step):
        with pytest.raises(dataclasses.FrozenInstanceError):
            owner.inertia = 0


def test_read_only_points_are_copied_only_if_another_array_can_change_them():
    own, view = POINTS.copy(), POINTS[:]
    own.setflags(write=False)
    view.setflags(write=False)
    assert run(own, 2).points is own
    assert not np.shares_memory(run(view, 2).points, POINTS)


def test_steps_are_a_sequence_that_survives_pickling():
    trace = pickle.loads(pickle.dumps(run(POINTS, 3, "unit-box")))
    assert len(list(trace.steps)) == len(trace.steps) == 2 * trace.n_iter + 2
    assert trace.steps[-1].inertia == trace.inertia
    with pytest.raises(IndexError):
        trace.steps[len(trace.steps)]


def test_a_long_trace_holds_far_less_than_all_its_labels():
    points = np.random.default_rng(0).normal(size=(50_000, 2))
    trace = run(points, 30, "random-points", max_iter=60)
    assert trace.n_iter == 60
    assert trace.labels.nbytes < trace.nbytes < 10 * trace.labels.nbytes


def test_nearest_breaks_ties_low_and_skips_retired_centroids():
    labels, distances = nearest([[0], [2], [7]], [[np.nan], [1], [3]])
    assert (list(labels), list(distances)) == ([1, 1, 2], [1, 1, 16])
