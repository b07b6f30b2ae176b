"""Times the mixture beside scikit-learn's, k-medoids, and the notebook's player."""

import warnings
from collections import deque
from collections.abc import Callable, Iterable
from functools import partial

import numpy as np
import pandas as pd
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture

from benchmarks.timers import milliseconds, peer_seconds, print_head, print_row, seconds
from kmeans_core import run
from kmeans_core.checks import Floats
from kmeans_core.data.generators import blobs, classic
from kmeans_core.methods import gaussian_mixture, k_medoids
from kmeans_ui import show

_UPDATES = 10


def main() -> None:
    warnings.simplefilter("ignore", ConvergenceWarning)
    print_head("An update and an assign, ms", "Data", "K", "Mixture", "scikit-learn's", "Medoids")
    for name, points, k in (
        ("Blobs, 3,000 x 2", blobs(3_000, 3, 3.0).points, 3),
        ("Blobs, 20,000 x 2", blobs(20_000, 3, 3.0).points, 3),
        ("Digits, 1,797 x 64", classic("digits").points, 10),
    ):
        print_row([name, k, *milliseconds(*_updates(points, k))])
    print_head("show(data, k)._repr_html_()", "Data", "K", "MB", "Seconds")
    wide = np.random.default_rng(0).normal(size=(100_000, 10))
    tables: list[tuple[str, Floats | pd.DataFrame, int]] = [
        ("300 x 2 array", blobs(300).points, 5),
        ("100,000 x 10 DataFrame", pd.DataFrame(wide).add_prefix("c"), 5),
        ("100,000 x 2 array", blobs(100_000).points, 100),
        ("1,000,000 x 2 array", blobs(1_000_000).points, 5),
    ]
    for name, data, k in tables:
        page = partial(_page, data, k)
        print_row([name, k, f"{len(page()) / 1e6:.1f}", f"{seconds(page):.2f}"])


def _page(data: Floats | pd.DataFrame, k: int) -> str:
    return show(data, k)._repr_html_()


def _updates(points: Floats, k: int) -> list[float]:
    start = run(points, k, "random-points", max_iter=0).centroids

    def each(steps: Callable[[], Iterable[object]]) -> float:
        updates = sum(1 for _ in steps()) // 2 - 1
        return seconds(lambda: deque(steps(), 0)) / updates

    peer = GaussianMixture(k, tol=0, max_iter=_UPDATES, means_init=start, init_params="random")
    return [
        each(lambda: gaussian_mixture(points, start, max_iter=_UPDATES, tol=0)),
        peer_seconds(lambda: peer.fit(points)) / _UPDATES,
        each(lambda: k_medoids(points, start, max_iter=_UPDATES)),
    ]


if __name__ == "__main__":
    main()
