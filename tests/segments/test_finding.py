import subprocess
import sys
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris, load_wine

from kmeans_core import reporting, segment
from kmeans_core.choosing_k import choose_k
from kmeans_core.metrics import adjusted_rand
from kmeans_core.segments import Preparation, levels_of, prepare, segments_from


def test_importing_the_package_does_not_wait_for_pandas():
    code = "import sys, kmeans_core; assert 'pandas' not in sys.modules; kmeans_core.Segments"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_real_groups_are_good_and_come_largest_first(found):
    assert found.labels.tolist() == [0] * 150 + [1] * 100 + [2] * 50
    assert found.columns == ("Spend", "Age", "Visits")
    assert (found.statuses, found.verdict) == (("solid",) * 3, "good")
    assert (found.is_one_cloud, found.sampled, found.outliers) == (False, False, ())
    assert found.centroids["Age"].tolist() == pytest.approx([30, 60, 45], abs=1)


def test_wine_is_found_with_no_settings():
    wine = load_wine(as_frame=True)
    found = segment(wine.frame, 3)
    assert adjusted_rand(wine.target, found.labels.to_numpy(int)) == pytest.approx(0.9, abs=0.01)
    assert found.verdict == "good"


def test_a_stable_slicing_of_one_cloud_is_not_good():
    rng = np.random.default_rng(0)
    found = segment(
        pd.DataFrame(np.exp(rng.normal(size=(2000, 1)) + rng.normal(5, 0.4, (2000, 3)))), 2
    )
    assert (found.statuses, found.verdict, found.is_one_cloud) == (("solid",) * 2, "sliced", True)


def test_other_verdicts(customers):
    iris = segment(load_iris(as_frame=True).data, 3)
    assert (iris.verdict, iris.is_one_cloud) == ("touching", False)
    assert (
        segment(pd.DataFrame(np.random.default_rng(0).normal(size=(300, 4))), 3).verdict == "shaky"
    )
    assert segment(customers, 1).verdict == "single"
    few = segment(customers[::20], 3, columns=["Age", "Visits"])
    assert (few.verdict, few.outliers) == ("too_small", ())


def test_an_outlier_is_stable_but_never_solid_and_can_be_set_aside(customers):
    customers.loc[7, "Age"] = 4000
    found = segment(customers, 3)
    assert found.stability[2] > 0.95
    assert (found.statuses[2], found.outliers, found.verdict) == ("too_small", (2,), "too_small")
    choices = found.fit.prepared.preparation.setting_aside(found.positions(*found.outliers))
    again = segment(customers, 3, choices)
    assert (again.sizes.tolist(), again.verdict) == ([149, 100, 50], "good")
    assert again.labels.isna().tolist() == [row == 7 for row in range(300)]


def test_stability_agrees_with_a_plain_bootstrap():
    rng = np.random.default_rng(0)
    found = segment(pd.DataFrame(rng.gamma(3, size=(250, 3))), 4)
    points, labels = found.fit.prepared.points, found.labels.to_numpy(int)
    overlaps = []
    for seed in range(60):
        rows = rng.integers(250, size=250)
        again = KMeans(4, n_init=10, random_state=seed).fit_predict(points[rows])
        ours, theirs = ([set(rows[of == c]) for c in range(4)] for of in (labels[rows], again))
        overlaps.append([max(len(a & b) / len(a | b) for b in theirs) for a in ours])
    assert found.stability == pytest.approx(np.mean(overlaps, axis=0), abs=0.08)
    assert found.stability.min() < 0.8


def test_resamples_may_have_fewer_distinct_rows_than_k():
    assert segment(pd.DataFrame({"x": [0.5, 1.5, 7.5]}), 3).stability.tolist() == [1, 1, 1]


def test_given_centroids_stay_and_those_without_rows_go():
    table = pd.DataFrame({"x": [0.0, 1, 5, 9, 10, 11]})
    prepared = prepare(table, Preparation(("x",), standardise=False))
    found = segments_from(table, prepared, [[0], [np.nan], [99], [10]])
    assert found.centroids["x"].tolist() == [0, 10]  # 5 is a tie, and goes to the lower number
    assert found.fit.order.tolist() == [0, 3]
    found = segments_from(table, prepared, [[-1], [10]])
    assert (found.labels.tolist(), found.fit.order.tolist()) == ([1, 1, 0, 0, 0, 0], [1, 0])


def test_given_centroids_must_fit(customers, found, refusal):
    prepared, centroids = found.fit.prepared, found.model.centroids
    assert refusal(segments_from, customers, prepared, [[0, 0]]).code == "centroids_shape"
    assert refusal(segments_from, customers, prepared, centroids * np.nan).code == "nan"
    assert refusal(segments_from, customers[1:], prepared, centroids).code == "other_table"


def test_a_large_table_is_sampled_but_every_row_is_labelled():
    groups = np.repeat([0, 1, 2], [150_000, 59_000, 1_000])
    table = pd.DataFrame(
        np.random.default_rng(0).normal(size=(len(groups), 2)) + 12 * groups[:, None]
    )
    found = segment(table, 3)
    assert np.array_equal(found.labels, groups)
    assert np.allclose(found.centroids, table.groupby(groups).mean())
    assert (found.sampled, found.fit.searched_rows, found.verdict) == (True, 200_000, "good")


def test_progress_rises_and_cancels(customers, monkeypatch):
    monkeypatch.setattr(reporting, "INTERVAL", 0)
    shares = []
    segment(customers, 3, progress=shares.append)
    assert shares == sorted(shares)
    assert 0.8 < shares[-1] <= 1
    with pytest.raises(ZeroDivisionError):
        segment(customers, 3, progress=lambda done: 1 / (done < 0.7))


def test_levels_show_how_segments_split(found):
    points = found.fit.prepared.points
    levels = levels_of(points, choose_k(points, 5))
    assert levels[2].sizes.tolist() == [150, 100, 50]
    assert sorted(levels[2].sources.ravel().tolist()) == [0, 0, 0, 50, 100, 150]
    for before, level in pairwise(levels):
        assert np.array_equal(level.sources.sum(axis=1), before.sizes)
    assert levels[2].statuses == ("solid",) * 3
    assert "shaky" in levels[4].statuses
