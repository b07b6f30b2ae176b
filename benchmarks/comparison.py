"""compare() beside a scikit-learn loop, and choose_k(): python -m benchmarks.comparison."""

from collections.abc import Callable
from functools import partial
from timeit import repeat

from sklearn.cluster import KMeans
from threadpoolctl import threadpool_limits

from benchmarks.labelled import spaced_blobs
from kmeans_core.checks import Floats, Integers
from kmeans_core.choosing_k import choose_k
from kmeans_core.comparison import compare, stream_outcomes
from kmeans_core.optima import group_endings
from kmeans_core.summary import summarise, verdict

# rows, columns, K, runs
COMPARISONS = [(5_000, 2, 15, 200), (300, 2, 5, 200), (2_000, 30, 8, 100), (100_000, 5, 10, 10)]
CHOICES = [(200, 2, 5), (5_000, 2, 5), (5_000, 20, 5), (1_000_000, 2, 5), (5_000, 500, 5)]


def seconds(work: Callable[[], object]) -> float:
    return min(repeat(work, number=1, repeat=3))


def seconds_at_best_threads(work: Callable[[], object]) -> float:
    with threadpool_limits(1):
        alone = seconds(work)
    return min(alone, seconds(work))


def scikit_learn_loop(points: Floats, k: int, runs: int) -> None:
    for seed in range(runs):
        KMeans(k, n_init=1, tol=0, random_state=seed).fit(points)


def whole_analysis(points: Floats, truth: Integers, k: int) -> None:
    outcomes = list(stream_outcomes(points, k, truth=truth))
    verdict(summarise(outcomes))
    group_endings(points, outcomes)


def main() -> None:
    print("| compare(), greedy k-means++ | K | Runs | Ours, ms | scikit-learn, ms | Times |")
    print("|---|---|---|---|---|---|")
    for n, d, k, runs in COMPARISONS:
        points, _ = spaced_blobs(n, d, k)
        ours = seconds(partial(compare, points, k, ["greedy-k-means++"], range(runs)))
        peer = seconds_at_best_threads(partial(scikit_learn_loop, points, k, runs))
        figures = f"{1e3 * ours:.0f} | {1e3 * peer:.0f} | {peer / ours:.1f}"
        print(f"| {n:,} x {d} | {k} | {runs} | {figures} |", flush=True)

    print("\n| Every initialiser, 200 seeds, scored, summarised and grouped | K | ms |")
    print("|---|---|---|")
    for n, d, k, _ in COMPARISONS[:2]:
        taken = seconds(partial(whole_analysis, *spaced_blobs(n, d, k), k))
        print(f"| {n:,} x {d} | {k} | {1e3 * taken:.0f} |", flush=True)

    print("\n| choose_k(), K = 1 to 10 | True K | Suggested | Rows used | ms |")
    print("|---|---|---|---|---|")
    for n, d, k in CHOICES:
        points, _ = spaced_blobs(n, d, k)
        choice, taken = choose_k(points), seconds(partial(choose_k, points))
        figures = f"{choice.suggestion.k} | {choice.rows:,} | {1e3 * taken:.0f}"
        print(f"| {n:,} x {d} | {k} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
