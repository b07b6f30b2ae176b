"""The inner loops of the silhouettes and of the search. plain.py says what each does."""

import numpy as np

from kmeans_core.fast.compiling import allocating_kernel
from kmeans_core.plain import HARTIGAN_MARGIN, HARTIGAN_PASSES
from kmeans_core.points import Floats, Integers

_BLOCK = 256  # points handled together, which stay in the fastest cache


@allocating_kernel
def _squared_distances(columns: Floats, first: int, target: Floats, out: Floats) -> None:
    """Fill `out` with the distances to `target` from the points of `columns` from `first` on."""
    out[:] = 0.0
    for axis in range(len(target)):
        column, at = columns[axis, first : first + len(out)], target[axis]
        for i in range(len(out)):
            out[i] += (column[i] - at) ** 2


@allocating_kernel
def distance_sums(columns: Floats, counts: Integers, first: int, last: int) -> Floats:
    sums, squares, other = np.zeros((len(counts), last - first)), np.empty(last - first), 0
    for cluster, count in enumerate(counts):
        total = sums[cluster]
        for _ in range(count):
            _squared_distances(columns, first, columns[:, other], squares)
            for i in range(len(squares)):
                total[i] += np.sqrt(squares[i])
            other += 1
    return sums


@allocating_kernel
def two_lowest_distances(columns: Floats, centroids: Floats) -> tuple[Floats, Floats]:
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


@allocating_kernel
def move_single_points(points: Floats, labels: Integers, centroids: Floats) -> tuple[Floats, float]:
    k, d = centroids.shape
    sizes = np.bincount(labels, minlength=k)
    joining = sizes / (sizes + 1)  # the share of its distance that a newcomer adds to L
    columns, costs = centroids.T.copy(), np.empty(k)
    fall = 0.0
    for _ in range(HARTIGAN_PASSES):
        before = fall
        for row, point in enumerate(points):
            old = new = labels[row]
            if sizes[old] == 1:
                continue
            _squared_distances(columns, 0, point, costs)
            staying = costs[old] * sizes[old] / (sizes[old] - 1)
            cheapest = staying * HARTIGAN_MARGIN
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
