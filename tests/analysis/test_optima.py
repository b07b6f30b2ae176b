import numpy as np
import pytest
from sklearn.datasets import load_iris

from kmeans_core import run
from kmeans_core.comparison import stream_outcomes
from kmeans_core.optima import gallery, group_endings


def endings_of(points, k, init="random-points", on_empty="farthest"):
    return group_endings(points, stream_outcomes(points, k, [init], range(100), on_empty))


def test_renumbered_and_nearly_equal_partitions_are_one_kind():
    best, *others = endings_of(load_iris().data, 3)
    assert {round(each.inertia, 3) for each in best.runs} == {78.851, 78.856}
    assert all(other.example.inertia > 140 for other in others)
    assert best.share + sum(other.share for other in others) == pytest.approx(1)


def test_different_partitions_of_equal_inertia_are_two_kinds():
    best = endings_of([[0, 0], [0, 1], [1, 0], [1, 1]], 2)
    assert [ending.example.inertia for ending in best].count(1) == 2


def test_poor_endings_are_marked_and_replay(grid_blobs):
    points = grid_blobs(9)[0]
    endings = endings_of(points, 9)
    best, *poor = shown = gallery(endings)
    assert len(shown) == 6 < len(endings)
    assert best.faults.centroid_index == 0
    assert min(each.share for each in poor) >= max(e.share for e in endings if e not in shown)
    for ending in poor:
        assert ending.faults.sharing
        assert ending.faults.straddling
        example = ending.example
        replayed = run(points, 9, example.init, seed=example.seed)
        assert np.array_equal(replayed.centroids, example.centroids)


@pytest.mark.parametrize(("on_empty", "shares"), [("nan", []), ("stop", []), ("drop", [1])])
def test_runs_that_fail_have_no_ending(on_empty, shares):
    endings = endings_of([[100], [101], [110]], 2, "unit-box", on_empty)
    assert [ending.share for ending in endings] == shares


def test_an_unfinished_run_is_no_optimum():
    points = load_iris().data
    runs = list(stream_outcomes(points, 3, ["random-points"], range(100), max_iter=2))
    grouped = [run for ending in group_endings(points, runs) for run in ending.runs]
    assert set(grouped) == {run for run in runs if run.stop == "converged"} != set(runs)


def test_empty_centroids_neither_part_a_clustering_nor_share_a_cluster():
    points = load_iris().data
    endings = endings_of(points, 3, "unit-box", "keep")
    [whole] = (each for each in endings if each.example.inertia > 600)
    assert np.isnan(whole.centroids[:, 0]).sum() == 2 and not whole.faults.sharing
