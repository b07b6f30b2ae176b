"""Whether ten times the rows cost about ten times as much for each update."""

from functools import partial

import numpy as np

from benchmarks.timers import seconds
from kmeans_core import check_points, run, warm_up

_UPDATES = 20


def main() -> None:
    warm_up()
    print("| Columns | K | Rows | ms an update | Times the row above |\n" + "|---:" * 5 + "|")
    for d, k, most in ((2, 10, 2_000_000), (2, 100, 2_000_000), (25, 20, 2_000_000)):
        before = None
        for n in (most // 100, most // 10, most):
            data = check_points(np.random.default_rng(0).random((n, d)))
            work = partial(run, data, k, data.values[:k], max_iter=_UPDATES)
            each = 1e3 * seconds(work, 3) / work().n_iter
            growth = f"{each / before:.1f}" if before else "–"
            print(f"| {d} | {k} | {n:,} | {each:.2f} | {growth} |", flush=True)
            before = each


if __name__ == "__main__":
    main()
