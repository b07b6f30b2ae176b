"""The first runs of a process, and how soon a job stops: python -m benchmarks.starting"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import numpy as np

from benchmarks.timers import milliseconds, print_head, print_row
from kmeans_core import compare, run, search, warm_up
from kmeans_core.checks import check_points
from kmeans_core.choosing_k import choose_k
from kmeans_core.initialisers import INITIALISERS
from kmeans_core.parallel import cores

PROCESSES = 5
OURS = "from kmeans_core import run; job = lambda seed: run(points, k, seed=seed).inertia"
PEER = (
    "from sklearn.cluster import KMeans;"
    "job = lambda seed: KMeans(k, n_init=1, random_state=seed).fit(points)"
)
SCRIPT = """
import time
from benchmarks.labelled import spaced_blobs
points, k = spaced_blobs({n}, {d}, {k})[0], {k}
{setup}
for seed in range({calls}):
    began = time.perf_counter()
    job(seed)
    print(time.perf_counter() - began)
"""


def first_calls(
    setup: str, shape: tuple[int, int, int], calls: int, **variables: str
) -> list[float]:
    """The seconds of each of the first calls in a new process, without its imports."""
    n, d, k = shape
    command = [sys.executable, "-c", SCRIPT.format(setup=setup, n=n, d=d, k=k, calls=calls)]
    printed = subprocess.check_output(command, env=os.environ | variables, text=True)
    return [float(line) for line in printed.split()]


def report_first_calls() -> None:
    print_head(
        f"The first runs of a process on 400 points, in ms (best of {PROCESSES} processes)",
        *("Columns", "K", "First", "scikit-learn's", "First ten", "scikit-learn's"),
    )
    for d, k in ((2, 4), (2, 10), (8, 5)):
        calls = partial(first_calls, shape=(400, d, k), calls=10)
        ours = [calls(OURS) for _ in range(PROCESSES)]
        limits = [str(threads) for threads in (1, cores())] * PROCESSES
        peers = [calls(PEER, OMP_NUM_THREADS=limit) for limit in limits]
        best = [
            min(sum(row[:count]) for row in rows) for count in (1, 10) for rows in (ours, peers)
        ]
        print_row([d, k, *milliseconds(*best)])


def report_first_start() -> None:
    print_head("A run with nothing compiled, in ms (target 2,000)", "Rows x columns", "K", "run()")
    for n, d, k in ((5_000, 2, 15), (5_000, 10, 8), (5_000, 50, 20), (5_000, 200, 10)):
        with tempfile.TemporaryDirectory() as empty:
            taken = first_calls(OURS, (n, d, k), 1, NUMBA_CACHE_DIR=empty)
        print_row([f"{n:,} x {d}", k, *milliseconds(*taken)])


def seconds_to_stop(job: Callable[..., object], after: float) -> float:
    """From a wish to cancel, `after` seconds into the job, until its threads use no processor."""
    wish = time.perf_counter() + after

    def progress(_: float) -> None:
        if time.perf_counter() > wish:
            raise KeyboardInterrupt

    with suppress(KeyboardInterrupt):
        job(progress=progress)
    while True:
        now, used = time.perf_counter(), time.process_time()
        time.sleep(0.05)
        if time.process_time() - used < 0.002:
            return max(0, now - wish)


def report_cancelling() -> None:
    warm_up()
    print_head("Cancelling on 25,000 x 2,000, in ms (target 1,000)", "Job", "Longest to stop")
    data = check_points(np.random.default_rng(0).normal(size=(25_000, 2_000)))
    jobs: dict[str, Callable[..., object]] = {
        **{f"run(), K = 50, {init}": partial(run, data, 50, init) for init in INITIALISERS},
        "run(), K = 2,000": partial(run, data, 2_000, "random-points"),
        "compare()": partial(compare, data, 50),
        "compare(), pca-split": partial(compare, data, 50, ["pca-split"]),
        "search()": partial(search, data, 50),
        "choose_k()": partial(choose_k, data),
    }
    for name, job in jobs.items():
        print_row(
            [name, *milliseconds(max(seconds_to_stop(job, after) for after in (0.1, 0.5, 2)))]
        )


def main() -> None:
    report_first_calls()
    report_first_start()
    report_cancelling()


if __name__ == "__main__":
    main()
