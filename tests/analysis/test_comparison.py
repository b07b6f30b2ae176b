import itertools

import numpy as np
import pytest
from sklearn.cluster import KMeans

from kmeans_core import compare, run
from kmeans_core.comparison import REFERENCE, stream_outcomes
from kmeans_core.errors import InputError
from kmeans_core.metrics import adjusted_rand, centroid_index, classes_of
from kmeans_core.parallel import use_threads

COLUMNS = ["init", "seed", "inertia", "n_iter", "had_empty"]


@pytest.mark.parametrize("on_empty", ["farthest", "keep", "nan", "drop", "stop", "random"])
def test_every_row_replays_through_run(grid_blobs, on_empty):
    points, truth = grid_blobs(6, 30)
    means = classes_of(truth, len(truth)).means(points)
    inits = ["random-partition", "k-means++", "pca-split", "unit-box"]
    table = compare(points, 6, inits, range(5), on_empty, truth)
    assert list(table.columns) == [*COLUMNS, "centroid_index", "adjusted_rand"]
    assert len(table) == 20
    assert table.had_empty.any()
    for row in table.itertuples():
        trace = run(points, 6, row.init, on_empty, seed=row.seed)
        np.testing.assert_equal(row.inertia, trace.inertia)
        assert row.n_iter == trace.n_iter
        assert row.had_empty == any(len(step.empty) for step in trace.steps)
        assert row.centroid_index == centroid_index(trace.centroids, means)
        assert row.adjusted_rand == adjusted_rand(truth, trace.labels)


def test_threads_change_no_row():
    points, tables = np.random.default_rng(0).random((6000, 2)), []
    for count in (1, 3):
        with use_threads(count):
            tables.append(compare(points, 4, ["k-means++", "pca-split"], range(12)))
    assert tables[0].equals(tables[1])


@pytest.mark.parametrize("seeds", [[], [4, 2]])
def test_columns_without_truth(seeds):
    table = compare([[0], [1], [9]], 2, ["random-points"], seeds)
    assert list(table.columns) == COLUMNS
    assert table.seed.tolist() == seeds


def test_the_stream_interleaves_and_stops_when_closed(grid_blobs):
    stream = stream_outcomes(grid_blobs(4)[0], 4, ["k-means++", "unit-box"], itertools.count())
    first = [(outcome.init, outcome.seed) for outcome in itertools.islice(stream, 3)]
    assert first == [("k-means++", 0), ("unit-box", 0), ("k-means++", 1)]
    stream.close()
    assert list(stream) == []


def test_the_reference_row_is_scikit_learns_own_run(grid_blobs):
    points = grid_blobs(9)[0]
    for row in compare(points, 9, [REFERENCE], range(3)).itertuples():
        model = KMeans(9, random_state=row.seed).fit(points)
        assert (row.inertia, row.n_iter) == (pytest.approx(model.inertia_), model.n_iter_)


@pytest.mark.parametrize(
    "mistake",
    [
        {"inits": ["k-means++", "best"]},
        {"inits": []},
        {"on_empty": "ignore"},
        {"truth": [0]},
        {"k": 4, "inits": [REFERENCE]},
    ],
)
def test_bad_settings_are_refused_before_any_run(mistake):
    with pytest.raises(InputError):
        stream_outcomes([[0], [1], [9]], **({"k": 2} | mistake))


def test_progress_counts_the_runs_and_can_cancel(monkeypatch):
    monkeypatch.setattr("kmeans_core.reporting.INTERVAL", 0)
    counts = []

    def progress(done):
        counts.append(done)
        if done == 30:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        compare(np.arange(40.0).reshape(-1, 2), 3, ["k-means++"], range(1000), progress=progress)
    assert counts == sorted(counts)
    assert set(counts) - {0} == set(range(1, 31))
