"""The Numba inner loops of the silhouettes and of the search. Distances are exact differences."""

import numpy as np

from kmeans_core.checks import Floats, Integers
from kmeans_core.compiling import kernel

_BLOCK = 256  # points handled together, which stay in the fastest cache
_PASSES = 20


@kernel
def _squared_distances(columns: Floats, first: int, target: Floats, out: Floats) -> None:
    """Fill `out` with the distances to `target` from the points of `columns` from `first` on."""
    out[:] = 0.0
    for axis in range(len(target)):
        column, at = columns[axis, first : first + len(out)], target[axis]
        for i in range(len(out)):
            out[i] += (column[i] - at) ** 2


@kernel
def mean_distances(columns: Floats, own: Integers, counts: Integers) -> tuple[Floats, Floats]:
    """Each point's mean distance to the rest of its cluster, and to the nearest other cluster.

    `columns` has shape (d, n), and its points come cluster after cluster, `counts` of each.
    """
    n = len(own)
    inside, outside = np.zeros(n), np.full(n, np.inf)
    squares, sums = np.empty(_BLOCK), np.empty(_BLOCK)
    for first in range(0, n, _BLOCK):
        size = min(_BLOCK, n - first)
        block, other = squares[:size], 0
        for cluster, count in enumerate(counts):
            sums[:] = 0.0
            for _ in range(count):
                _squared_distances(columns, first, columns[:, other], block)
                for i in range(size):
                    sums[i] += np.sqrt(block[i])
                other += 1
            for i in range(size):
                if own[first + i] == cluster:
                    inside[first + i] = sums[i] / max(count - 1, 1)
                else:
                    outside[first + i] = min(outside[first + i], sums[i] / count)
    return inside, outside


@kernel
def two_lowest_distances(columns: Floats, centroids: Floats) -> tuple[Floats, Floats]:
    """Each point's squared distance to its nearest centroid, and to the second nearest."""
    n = columns.shape[1]
    lowest, second = np.full(n, np.inf), np.full(n, np.inf)
    squares = np.empty(_BLOCK)
    for first in range(0, n, _BLOCK):
        block = squares[: min(_BLOCK, n - first)]
        low, runner_up = lowest[first:], second[first:]
        for centroid in centroids:
            _squared_distances(columns, first, centroid, block)
            for i in range(len(block)):
                runner_up[i] = min(runner_up[i], max(low[i], block[i]))
                low[i] = min(low[i], block[i])
    return lowest, second


@kernel
def move_single_points(points: Floats, labels: Integers, centroids: Floats) -> tuple[Floats, float]:
    """Hartigan's method: move a point wherever that lowers L once both means have followed it.

    `centroids` are the means of `labels`, which is changed. Returns new means and the fall in L.
    """
    k, d = centroids.shape
    sizes = np.bincount(labels, minlength=k)
    joining = sizes / (sizes + 1)  # the share of its distance that a newcomer adds to L
    columns, costs = centroids.T.copy(), np.empty(k)
    fall = 0.0
    for _ in range(_PASSES):
        before = fall
        for row, point in enumerate(points):
            old = new = labels[row]
            if sizes[old] == 1:
                continue
            _squared_distances(columns, 0, point, costs)
            staying = costs[old] * sizes[old] / (sizes[old] - 1)
            cheapest = staying * (1 - 1e-12)  # or rounding could pass a tied point to and fro
            for cluster in range(k):
                if costs[cluster] * joining[cluster] < cheapest and cluster != old:
                    new, cheapest = cluster, costs[cluster] * joining[cluster]
            if new != old:
                for cluster, change in ((old, -1), (new, 1)):
                    sizes[cluster] += change
                    joining[cluster] = sizes[cluster] / (sizes[cluster] + 1)
                    for axis in range(d):
                        pull = point[axis] - columns[axis, cluster]
                        columns[axis, cluster] += change * pull / sizes[cluster]
                labels[row] = new
                fall += staying - cheapest
        if fall == before:
            break
    return columns.T.copy(), fall
