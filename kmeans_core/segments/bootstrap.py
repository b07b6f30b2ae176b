"""Whether each cluster is found again in bootstrap resamples (Hennig's clusterwise stability)."""

from contextlib import closing
from operator import attrgetter

import numpy as np

from kmeans_core.checks import Floats, Integers, check_points
from kmeans_core.distances import nearest
from kmeans_core.parallel import map_in_order
from kmeans_core.reporting import Progress
from kmeans_core.running import run

_RESAMPLES = 40
_FRESH_STARTS = (1, 9)  # the fewest and the most on one resample
_WORK_A_RESAMPLE = 500_000  # rows × K × (columns + 4), over its fresh starts
_UPDATES = 30


def stability(points: Floats, centroids: Floats, seed: int = 0, *, progress: Progress) -> Floats:
    """Each cluster's best Jaccard overlap with the clusters of a resample, on average."""
    (n, d), k = points.shape, len(centroids)
    labels = nearest(points, centroids)[0]
    starts = int(np.clip(_WORK_A_RESAMPLE / (n * k * (d + 4)), *_FRESH_STARTS))

    def overlaps(resample: int) -> Floats:
        rng = np.random.default_rng([seed, resample])
        drawn = rng.integers(n, size=n)
        data = check_points(points[drawn], borrow=True)
        most = data.count_distinct(k)
        seeds = rng.integers(2**32, size=starts).tolist()
        runs = [run(data, most, max_iter=_UPDATES, seed=start) for start in seeds]
        if most == k:  # from our centroids too, lest a poor fresh start count against them
            runs.append(run(data, k, centroids, max_iter=_UPDATES))
        rows, first = np.unique(drawn, return_index=True)
        return _best_overlaps(labels[rows], min(runs, key=attrgetter("inertia")).labels[first], k)

    found = []
    with closing(map_in_order(overlaps, range(_RESAMPLES))) as results:
        for result in results:
            found.append(result)
            progress(len(found) / _RESAMPLES)
    # A resample that drew no row of a cluster says nothing about it.
    means: Floats = np.nansum(found, axis=0) / np.isfinite(found).sum(axis=0).clip(1)
    return means


def _best_overlaps(ours: Integers, theirs: Integers, k: int) -> Floats:
    """NaN for a cluster of ours that has no rows."""
    both = cross_counts(ours, theirs, k, k)
    sizes = both.sum(axis=1)
    either = sizes[:, None] + both.sum(axis=0) - both
    return np.where(sizes > 0, (both / either.clip(1)).max(axis=1), np.nan)


def cross_counts(first: Integers, second: Integers, rows: int, columns: int) -> Integers:
    """How many points have label i in `first` and label j in `second`."""
    cells = first.astype(np.intp) * columns + second
    return np.bincount(cells, minlength=rows * columns).reshape(rows, columns)
