import dataclasses
import pickle

import numpy as np
import pandas as pd
import pytest
from IPython.lib.pretty import pretty
from numpy.testing import assert_allclose, assert_array_equal

from kmeans_core import InputError, nearest, run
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


def test_a_trace_prints_a_summary():
    frame = pd.DataFrame({"age": [0, 2, 3, 10]})
    assert str(run(frame, 2, init=[[0], [2]])).splitlines() == [
        "k-means with K = 2 on 4 rows and 1 column (age)",
        "Start: given centroids",
        "Converged after 3 updates",
        "L: 65 at the first assign, 4.66667 at the last",
        "Sizes: 3, 1",
    ]
    stopped = str(run(POINTS, 3, "unit-box", "stop", seed=4))
    assert "unit-box, seed 4" in stopped and "Stopped at an empty cluster" in stopped
    assert "on_empty='stop'" in stopped


def test_ipython_shows_the_summary_except_inside_a_list():
    trace = run(POINTS, 3)
    assert (pretty(trace), pretty([trace])) == (str(trace), f"[{trace!r}]")


def test_the_steps_as_a_frame():
    frame = run([[0], [2], [3], [10]], 2, init=[[0], [2]]).to_frame()
    assert frame.index.name == "step"
    assert frame["phase"].tolist() == ["init", *["assign", "update"] * 3, "assign"]
    assert frame["changed"].tolist() == [0, 4, 0, 1, 0, 1, 0, 0]
    assert frame["size_0"].tolist() == [0, 1, 1, 2, 2, 3, 3, 3]
    assert_allclose(frame["moved"], [0, 0, 3, 0, 1.5, 0, 3.5, 0])
    assert_allclose(frame["inertia"][1::2], [65, 33, 18.25, 14 / 3])


@pytest.mark.parametrize("policy", POLICIES)
@pytest.mark.parametrize("max_iter", [0, 300])
def test_every_ending_has_a_summary_and_a_frame(policy, max_iter):
    trace = run(POINTS, 3, "unit-box", policy, max_iter)
    frame = trace.to_frame()
    assert len(frame) == len(trace.steps) and frame["empty_clusters"][1] == 2
    assert f"after {trace.n_iter} update" in str(trace)


def test_a_trace_remembers_how_it_was_run():
    trace = run(pd.DataFrame(POINTS, columns=["a", 1, "c"]), 3, "pca-split", "keep", seed=7)
    remembered = (trace.columns, trace.init, trace.on_empty, trace.seed)
    assert remembered == (("a", "1", "c"), "pca-split", "keep", 7)
    placed = run(POINTS, 3, POINTS[:3])
    assert (placed.columns, placed.init) == (None, None)


def test_the_refusal_of_a_text_column_names_it_and_a_way_on():
    with pytest.raises(InputError, match=r"'town'.*show\(table, k\).*segment\(table, k\)"):
        run(pd.DataFrame({"age": [1, 2], "town": ["Ely", "Rye"]}), 2)
