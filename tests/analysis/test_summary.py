import math
from dataclasses import replace

import numpy as np
import pytest

from kmeans_core.comparison import REFERENCE, Outcome, stream_outcomes
from kmeans_core.summary import Verdict, best_known, summarise, verdict


def outcomes(init, inertias, stop="converged"):
    return [
        Outcome(init, seed, inertia, 4, False, stop, np.zeros((1, 1)), depends_on_seed=True)
        for seed, inertia in enumerate(inertias)
    ]


def test_summary_solved_by_hand():
    [summary] = summarise(outcomes("a", [101, 100.5, 110, 150, 200]), best=100)
    assert summary.excess == pytest.approx([0.01, 0.005, 0.1, 0.5, 1])
    assert (summary.good.count, summary.restarts, summary.mean_iterations) == (2, 6, 4)
    assert (summary.spread.lowest, summary.spread.median) == (0.005, 0.1)
    assert summary.found_all is None


def test_a_run_below_the_given_best_becomes_the_best():
    assert summarise(outcomes("a", [50, 100]), best=100)[0].excess.tolist() == [0, 1]


def test_a_best_of_zero():
    [summary] = summarise(outcomes("a", [0, 0, 3]))
    assert (summary.good.count, summary.spread.median, summary.spread.highest) == (2, 0, math.inf)


def test_failed_runs_count_against_an_initialiser_and_set_no_record():
    runs = outcomes("a", [10, math.nan]) + outcomes("a", [5], stop="empty_cluster")
    [summary] = summarise(runs)
    assert best_known(runs) == 10
    assert (summary.good.count, summary.failed.count, summary.good.total) == (1, 2, 3)


def test_no_verdict_when_every_run_failed():
    summaries = summarise(outcomes("a", [math.nan] * 3))
    assert (summaries[0].restarts, verdict(summaries)) == (None, None)


def test_verdict_separates_only_what_the_runs_can():
    good_runs = {"poor": 40, "close": 150, "top": 160, REFERENCE: 200}
    runs = [
        run for init, n in good_runs.items() for run in outcomes(init, [1] * n + [2] * (200 - n))
    ]
    assert verdict(summarise(runs)) == Verdict("top", ("close",), ("poor",), "good")


def test_verdict_goes_by_inertia_when_no_run_is_good():
    runs = outcomes("far", range(300, 330)) + outcomes("near", range(200, 230))
    assert verdict(summarise(runs, best=100)) == Verdict("near", (), ("far",), "inertia")


def test_a_start_without_chance_has_no_interval(grid_blobs):
    points, truth = grid_blobs(4)
    runs = stream_outcomes(points, 4, ["pca-split", "greedy-k-means++"], range(9), truth=truth)
    fixed, drawn = summarise(runs)
    assert (fixed.deterministic, drawn.deterministic) == (True, False)
    assert fixed.good.low == fixed.good.high
    assert drawn.good.low < drawn.good.high
    assert (drawn.found_all.value, drawn.mean_adjusted_rand) == (1, 1)


@pytest.mark.parametrize("inertias", [[1] * 5, [2] * 5, [1] * 9 + [2] * 3])
def test_a_few_runs_are_too_few_to_tell(inertias):
    runs = outcomes("a", inertias) + outcomes("b", [2] * len(inertias))
    assert verdict(summarise(runs, best=1)).basis == "too_few"


def test_failed_runs_are_the_worst_in_the_median_and_the_rand_index():
    runs = [
        replace(run, centroid_index=0, adjusted_rand=1.0)
        for run in outcomes("a", [10, math.nan, math.nan, math.nan])
    ]
    [summary] = summarise(runs)
    assert (summary.spread.lowest, summary.spread.median) == (0, math.inf)
    assert summary.mean_adjusted_rand == 0.25


def test_equal_runs_are_no_evidence():
    runs = outcomes("a", [1] * 20) + outcomes("b", [1] * 20)
    assert verdict(summarise(runs)).worse == ()
