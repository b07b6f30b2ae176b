"""search() beside ten starts of scikit-learn: python -m benchmarks.searching [FOLDER]."""

import argparse
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
from sklearn.cluster import KMeans
from sklearn.datasets import load_digits, load_iris
from threadpoolctl import threadpool_limits

from benchmarks.labelled import Labelled, read_sets, spaced_blobs
from benchmarks.timers import milliseconds, peer_seconds, print_head, print_row, seconds
from kmeans_core import warm_up
from kmeans_core.checks import Floats
from kmeans_core.metrics import centroid_index, classes_of
from kmeans_core.searching import search

Method = Callable[[Floats, int, int], tuple[Floats, float]]
MIDDLING = [
    (600, 2, 3),
    (1_000, 2, 30),
    (2_000, 4, 5),
    (1_500, 16, 8),
    (2_000, 80, 4),
    (700, 500, 6),
]
SEEDS = 5


def ours(points: Floats, k: int, seed: int) -> tuple[Floats, float]:
    trace = search(points, k, seed)
    return trace.centroids, trace.inertia


def ten_starts(points: Floats, k: int, seed: int) -> tuple[Floats, float]:
    model = KMeans(k, n_init=10, random_state=seed).fit(points)
    return model.cluster_centers_, model.inertia_


def trials(method: Method, data: Labelled, seeds: int) -> tuple[str, float, float]:
    """How many seeds found every cluster, the median L and the median seconds."""
    points, truth = data
    means = classes_of(truth, len(truth)).means(points)
    found, inertias, times = 0, [], []
    for seed in range(seeds):
        began = time.perf_counter()
        centroids, inertia = method(points, len(means), seed)
        times.append(time.perf_counter() - began)
        inertias.append(inertia)
        found += centroid_index(centroids, means) == 0
    return f"{found} of {seeds}", median(inertias), median(times)


def generated_sets() -> dict[str, Labelled]:
    digits, digit = load_digits(return_X_y=True)
    return {
        "iris": load_iris(return_X_y=True),
        "digits": (np.ascontiguousarray(digits), digit),
        "small blobs": spaced_blobs(600, 2, 20),
        "blobs": spaced_blobs(10_000, 2, 60),
        "uneven blobs": spaced_blobs(20_000, 3, 40, uneven=True),
        "wide blobs": spaced_blobs(10_000, 16, 50),
        "large blobs": spaced_blobs(200_000, 2, 64),
    }


def report_middling() -> None:
    print_head(
        f"600 to 2,000 rows, {SEEDS} seeds (targets: L over its L 1, time over its time 2)",
        *("Rows x columns", "K", "Points", "Median L over its", "Highest", "ms", "Its ms"),
        "Time over its",
    )
    rng = np.random.default_rng(0)
    for n, d, k in MIDDLING:
        kinds = {
            "blobs": spaced_blobs(n, d, k)[0],
            "uniform": rng.random((n, d)),
            "skewed": rng.lognormal(size=(n, d)),
        }
        for kind, points in kinds.items():
            own, peer = partial(ours, points, k), partial(ten_starts, points, k)
            ratios = [own(seed)[1] / peer(seed)[1] for seed in range(SEEDS)]
            times = seconds(partial(own, 0), 3), peer_seconds(partial(peer, 0), 3)
            cells = [f"{n:,} x {d}", k, kind, f"{median(ratios):.4f}", f"{max(ratios):.4f}"]
            print_row([*cells, *milliseconds(*times), f"{times[0] / times[1]:.1f}"])


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", help="CSV files of x, y, label")
    folder = parser.parse_args(arguments).folder
    sets = (read_sets(folder) if folder else {}) | generated_sets()
    warm_up()

    print("| Set | Size | K | All found | By scikit-learn | L over its L | ms | Its ms | Times |")
    print("|---" * 9 + "|")
    for name, data in sets.items():
        n, d = data[0].shape
        peer_seeds = 10 if n <= 20_000 else 2
        found, inertia, taken = trials(ours, data, 20)
        peer_found, peer_inertia, peer_taken = trials(ten_starts, data, peer_seeds)
        with threadpool_limits(1):
            peer_taken = min(peer_taken, trials(ten_starts, data, peer_seeds // 2)[2])
        print(
            f"| {name} | {n:,} x {d} | {len(np.unique(data[1]))} | {found} | {peer_found} "
            f"| {inertia / peer_inertia:.4f} | {1e3 * taken:.0f} | {1e3 * peer_taken:.0f} "
            f"| {peer_taken / taken:.1f} |",
            flush=True,
        )
    report_middling()


if __name__ == "__main__":
    main()
