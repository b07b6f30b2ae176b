"""The engine beside scikit-learn, scikit-learn-intelex and faiss: python -m benchmarks.engine

The first line printed names the peers' kernels. An OpenBLAS that does not know the processor falls
back on slow ones: set OPENBLAS_CORETYPE (SkylakeX for AVX-512) to give the peers a fair run.

To time a processor with AVX-512 as one without, set all of these. Given only the name, Numba keeps
the host's features. Intelex has no such switch for its own kernels, which use AVX2 on AMD.

    NUMBA_CPU_NAME=haswell NUMBA_CPU_FEATURES= OPENBLAS_CORETYPE=Haswell FAISS_SIMD_LEVEL=AVX2
    MKL_ENABLE_INSTRUCTIONS=AVX2 NPY_DISABLE_CPU_FEATURES="X86_V4 AVX512_ICL AVX512_SPR"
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

try:
    from sklearnex.cluster import KMeans as IntelKMeans
except ImportError:  # it is built only for x86-64 Linux and Windows
    IntelKMeans = None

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
    (10_000, 784, 10),
    (500, 2_000, 4),
    (5_000, 2_000, 20),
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
    """The updates to convergence, and the seconds of run(), lloyd, elkan, faiss and intelex."""
    k, singles, first = len(start), points.astype(np.float32), start.astype(np.float32)
    updates = run(points, k, start, max_iter=1000).n_iter

    def with_scikit_learn(algorithm: str) -> None:
        cluster.KMeans(k, init=start, max_iter=1000, tol=0, algorithm=algorithm).fit(points)

    def with_faiss() -> None:
        every_row = {"min_points_per_centroid": 1, "max_points_per_centroid": len(points)}
        model = faiss.Kmeans(points.shape[1], k, niter=updates, **every_row)
        model.train(singles, init_centroids=first)
        model.assign(singles)

    def with_intelex(threads: int) -> None:
        IntelKMeans(k, init=start, max_iter=updates, tol=0, n_jobs=threads).fit(points)

    times = [
        seconds(lambda: run(points, k, start, max_iter=1000).inertia),
        peer_seconds(partial(with_scikit_learn, "lloyd")),
        peer_seconds(partial(with_scikit_learn, "elkan")),
        peer_seconds(with_faiss),
    ]
    if IntelKMeans:
        times.append(min(seconds(partial(with_intelex, threads)) for threads in (cores(), 1)))
    return updates, times


def report_runs() -> None:
    print_head(
        "run() to convergence from a given start, in ms",
        *("Rows x columns", "K", "Clusters", "Updates", "run()", "lloyd", "elkan", "faiss"),
        *(["intelex"] if IntelKMeans else []),
        "Times the fastest",
    )
    ratios = []
    for n, d, k in SHAPES:
        for kind, separation in KINDS.items():
            updates, times = run_times(*blobs(n, d, k, separation))
            ratios.append(min(times[1:]) / times[0])
            cells = [f"{n:,} x {d}", k, kind, updates, *milliseconds(*times)]
            print_row([*cells, f"{ratios[-1]:.1f}"])
    print(
        f"\nGeometric mean {statistics.geometric_mean(ratios):.1f}",
        f"(target 8 with AVX-512, 5 without). Least {min(ratios):.1f} (target 2).",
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
    blas, level = ", ".join(sorted(kinds)), faiss.SIMDConfig.get_level_name()
    print(f"{cores()} cores. The peers' BLAS kernels: {blas}. faiss's own: {level}.")
    report_runs()
    report_estimator()
    report_memory()


if __name__ == "__main__":
    main()
