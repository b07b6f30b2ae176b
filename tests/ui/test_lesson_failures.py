import warnings

import numpy as np
import pytest

from kmeans_core import run
from kmeans_core.data.generators import blobs
from kmeans_ui.views.empty_clusters.division import divide
from kmeans_ui.views.empty_clusters.failures import (
    Experiment,
    find_failure,
    first_empty_step,
    measure_rates,
)


def quietly(share):
    pass


def test_rates_agree_with_an_independent_count_of_4000_runs():
    experiments = [Experiment(init, 5, 100) for init in ("random-partition", "random-points")]
    partition, points = (rate.share for rate in measure_rates(experiments, 1000, quietly))
    assert partition.low < 0.65 < partition.high < partition.low + 0.07
    assert 0 < points.low < 0.0085 < points.high < 0.02


def test_every_run_draws_fresh_blobs_and_the_example_is_one_of_them():
    shares = []
    (rate,) = measure_rates([Experiment("random-partition", 3, 40)], 30, shares.append)
    traces = [run(blobs(40, 3, seed=i).points, 3, "random-partition", seed=i) for i in range(30)]
    failed = [i for i, trace in enumerate(traces) if trace.had_empty]
    assert (rate.share.count, rate.example.seed) == (len(failed), failed[0])
    assert shares == sorted(shares) and shares[-1] == 1


@pytest.mark.parametrize("on_empty", ["nan", "drop", "farthest"])
def test_the_search_finds_the_first_failure_and_its_step_holds_under_any_policy(on_empty):
    points = np.array([[0], [8], [9], [10], [19], [20]], dtype=float)
    failure = find_failure(points, 3, "random-points", range(500), 300, quietly)
    traces = [
        run(points, 3, "random-points", on_empty, seed=seed) for seed in range(failure.seed + 1)
    ]
    assert [first_empty_step(trace) for trace in traces] == [None] * failure.seed + [failure.step]
    assert failure.step == 3
    assert find_failure(points, 3, "random-points", range(failure.seed), 300, quietly) is None


def test_the_quoted_warning_is_the_one_that_numpy_gives():
    points, labels = np.array([[1.0, 2.0], [3.0, 6.0]]), np.array([0, 0])
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        division = divide(points, labels, 2)
    assert (division.sums.tolist(), division.counts.tolist()) == ([[4, 8], [0, 0]], [2, 0])
    with pytest.warns(RuntimeWarning) as caught:
        division.sums / division.counts[:, None]
    assert division.warning == f"{caught[0].category.__name__}: {caught[0].message}"
    assert divide(points, labels, 1).warning == ""
