"""What is slower without Numba: python -m benchmarks.backends

Run it a second time with NUMBA_DISABLE_JIT=1, which selects the NumPy backend.
"""

from collections.abc import Callable
from functools import partial

from benchmarks.labelled import spaced_blobs
from benchmarks.timers import milliseconds, print_head, print_row, seconds
from kmeans_core import KMeans, compare, run, search, warm_up
from kmeans_core.choosing_k import choose_k


def main() -> None:
    warm_up()
    print_head("In ms", "Rows x columns", "K", "run()", "fit", "search()", "compare()", "choose_k")
    for n, d, k in ((300, 2, 5), (2_000, 4, 8), (50_000, 2, 8)):
        points = spaced_blobs(n, d, k)[0]
        jobs: list[Callable[[], object]] = [
            partial(run, points, k),
            partial(KMeans(k, random_state=0).fit, points),
            partial(search, points, k),
            partial(compare, points, k, seeds=range(5)),
            partial(choose_k, points),
        ]
        print_row([f"{n:,} x {d}", k, *milliseconds(*(seconds(job, 2) for job in jobs))])


if __name__ == "__main__":
    main()
