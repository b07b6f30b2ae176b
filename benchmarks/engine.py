"""The engine beside scikit-learn and faiss: python -m benchmarks.engine

The first line printed names the peers' BLAS kernels. An OpenBLAS that does not know the processor
falls back on slow ones: set OPENBLAS_CORETYPE (SkylakeX for AVX-512) to give the peers a fair run.
"""

import statistics
import tracemalloc
from functools import partial

import faiss
import numpy as np
from sklearn import cluster
from threadpoolctl import threadpool_info

from benchmarks.timers import milliseconds, peer_seconds, print_head, print_row, seconds
from kmeans_core import KMeans, run, warm_up
from kmeans_core.checks import Floats
from kmeans_core.parallel import cores

SHAPES = [  # rows, columns, K
    (300, 2, 3),
    (2_000, 4, 10),
    (5_000, 2, 15),
    (100_000, 2, 8),
    (100_000, 2, 100),
    (1_000_000, 2, 10),
    (50_000, 10, 20),
    (30_000, 20, 50),
    (2_000, 64, 10),
    (50_000, 100, 5),
    (20_000, 100, 100),
]
ESTIMATOR_SHAPES = [(300, 2, 3), (5_000, 2, 15), (100_000, 2, 8), (20_000, 20, 30), (5_000, 64, 10)]
KINDS = {"clear": 12.0, "overlapping": 3.0}  # the usual distance between centres, in deviations


def blobs(n: int, d: int, k: int, separation: float, seed: int = 0) -> tuple[Floats, Floats]:
    """Points, and K of them to start from."""
    rng = np.random.default_rng(seed)
    centres = rng.normal(0, separation * k ** (1 / d) / np.sqrt(2 * d), (k, d))
    points = centres[rng.integers(k, size=n)] + rng.normal(size=(n, d))
    return points, points[:k].copy()


def run_times(points: Floats, start: Floats) -> tuple[int, list[float]]:
    """The updates to convergence, and the seconds of run(), lloyd, elkan and faiss."""
    k, singles, first = len(start), points.astype(np.float32), start.astype(np.float32)
    updates = run(points, k, start, max_iter=1000).n_iter

    def with_scikit_learn(algorithm: str) -> None:
        cluster.KMeans(k, init=start, max_iter=1000, tol=0, algorithm=algorithm).fit(points)

    def with_faiss() -> None:
        every_row = {"min_points_per_centroid": 1, "max_points_per_centroid": len(points)}
        model = faiss.Kmeans(points.shape[1], k, niter=updates, **every_row)
        model.train(singles, init_centroids=first)
        model.assign(singles)

    return updates, [
        seconds(lambda: run(points, k, start, max_iter=1000).inertia),
        peer_seconds(partial(with_scikit_learn, "lloyd")),
        peer_seconds(partial(with_scikit_learn, "elkan")),
        peer_seconds(with_faiss),
    ]


def report_runs() -> None:
    print_head(
        "run() to convergence from a given start, in ms",
        *("Rows x columns", "K", "Clusters", "Updates", "run()", "lloyd", "elkan", "faiss"),
        "Times the fastest",
    )
    ratios = []
    for n, d, k in SHAPES:
        for kind, separation in KINDS.items():
            updates, times = run_times(*blobs(n, d, k, separation))
            ratios.append((d, min(times[1:]) / times[0]))
            cells = [f"{n:,} x {d}", k, kind, updates, *milliseconds(*times)]
            print_row([*cells, f"{ratios[-1][1]:.1f}"])
    print(
        f"\nGeometric mean {statistics.geometric_mean(r for _, r in ratios):.1f} (target 5).",
        f"Least up to 20 columns {min(r for d, r in ratios if d <= 20):.1f} (target 2),",
        f"and above that {min(r for d, r in ratios if d > 20):.1f} (target 1).",
    )


def report_estimator() -> None:
    print_head(
        "KMeans with ten starts and tol=0, in ms (target 2 times)",
        *("Rows x columns", "K", "Method", "KMeans", "scikit-learn", "Times"),
    )
    for n, d, k in ESTIMATOR_SHAPES:
        points = blobs(n, d, k, KINDS["overlapping"])[0]
        models = KMeans(k, random_state=0), cluster.KMeans(k, n_init=10, tol=0, random_state=0)
        for method in ("fit", "predict"):
            ours, theirs = (partial(getattr(model, method), points) for model in models)
            times = seconds(ours), peer_seconds(theirs)
            print_row(
                [f"{n:,} x {d}", k, method, *milliseconds(*times), f"{times[1] / times[0]:.1f}"]
            )


def report_memory() -> None:
    print_head(
        "A trace of 1,000,000 x 2, in MB beyond the points (target 200)",
        *("K", "Updates", "Held", "Peak while running"),
    )
    points = np.random.default_rng(0).normal(size=(1_000_000, 2))
    points.setflags(write=False)
    for k in (10, 100):
        tracemalloc.start()
        trace = run(points, k, "random-points", max_iter=100)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        print_row([k, trace.n_iter, f"{trace.nbytes / 1e6:.0f}", f"{peak / 1e6:.0f}"])


def main() -> None:
    warm_up()
    kinds = {pool["architecture"] for pool in threadpool_info() if pool.get("architecture")}
    print(f"{cores()} cores. The peers' BLAS kernels: {', '.join(sorted(kinds))}.")
    report_runs()
    report_estimator()
    report_memory()


if __name__ == "__main__":
    main()
