"""compare() beside a scikit-learn loop, and choose_k(): python -m benchmarks.comparison."""

from functools import partial

from sklearn.cluster import KMeans

from benchmarks.labelled import spaced_blobs
from benchmarks.timers import milliseconds, peer_seconds, print_head, print_row, seconds
from kmeans_core import warm_up
from kmeans_core.checks import Floats, Integers
from kmeans_core.choosing_k import choose_k
from kmeans_core.comparison import compare, stream_outcomes
from kmeans_core.optima import group_endings
from kmeans_core.summary import summarise, verdict

_BUDGET = 1.5  # seconds of timings: on shared cores, a few short ones vary too much
# rows, columns, K, runs
COMPARISONS = [(5_000, 2, 15, 200), (300, 2, 5, 200), (2_000, 30, 8, 100), (100_000, 5, 10, 10)]
CHOICES = [(200, 2, 5), (5_000, 2, 5), (5_000, 20, 5), (1_000_000, 2, 5), (5_000, 500, 5)]


def scikit_learn_loop(points: Floats, k: int, runs: int) -> None:
    for seed in range(runs):
        KMeans(k, n_init=1, tol=0, random_state=seed).fit(points)


def whole_analysis(points: Floats, truth: Integers, k: int) -> None:
    outcomes = list(stream_outcomes(points, k, truth=truth))
    verdict(summarise(outcomes))
    group_endings(points, outcomes)


def main() -> None:
    warm_up()
    names = "Rows x columns", "K"
    print_head("compare(), greedy k-means++, in ms", *names, "Runs", "Ours", "Peer", "Times")
    for n, d, k, runs in COMPARISONS:
        points, _ = spaced_blobs(n, d, k)
        ours = seconds(partial(compare, points, k, ["greedy-k-means++"], range(runs)), 3, _BUDGET)
        peer = peer_seconds(partial(scikit_learn_loop, points, k, runs), 3, _BUDGET)
        print_row([f"{n:,} x {d}", k, runs, *milliseconds(ours, peer), f"{peer / ours:.1f}"])

    print_head("Every initialiser, 200 seeds, scored, summarised and grouped", *names, "ms")
    for n, d, k, _ in COMPARISONS[:2]:
        taken = seconds(partial(whole_analysis, *spaced_blobs(n, d, k), k), 3)
        print_row([f"{n:,} x {d}", k, *milliseconds(taken)])

    print_head("choose_k(), K = 1 to 10", *names, "Suggested", "Rows used", "ms")
    for n, d, k in CHOICES:
        points, _ = spaced_blobs(n, d, k)
        choice, taken = choose_k(points), seconds(partial(choose_k, points), 3)
        found = choice.suggestion.k, f"{choice.rows:,}"
        print_row([f"{n:,} x {d}", k, *found, *milliseconds(taken)])


if __name__ == "__main__":
    main()
