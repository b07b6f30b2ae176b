"""The inner loops of the silhouettes and of the search. plain.py says what each does."""

from functools import partial

import numpy as np

from kmeans_core.fast.compiling import kernel
from kmeans_core.fast.simd import WIDTH, broadcast, sqrt, store, two_lowest
from kmeans_core.fast.tiles import as_tiles, squared_distances, tiles_of
from kmeans_core.plain import HARTIGAN_MARGIN, HARTIGAN_PASSES
from kmeans_core.points import Floats, Integers, Points, frozen
from kmeans_core.threads import share


def distance_sums(data: Points, counts: Integers, first: int, last: int) -> Floats:
    tiles = tiles_of(data)[first // WIDTH : -(-last // WIDTH)]
    sums = np.empty((len(counts), len(tiles), WIDTH))
    _sum_distances(data.values, tiles, counts, sums)
    return sums.reshape(len(counts), -1)[:, : last - first]


@kernel
def _sum_distances(points: Floats, tiles: Floats, counts: Integers, sums: Floats) -> None:
    for tile in range(len(tiles)):
        first = 0
        for cluster in range(len(counts)):
            total = broadcast(0.0)
            for other in range(first, first + counts[cluster]):
                total = total + sqrt(squared_distances(tiles[tile], points[other]))
            store(sums[cluster], tile, total)
            first += counts[cluster]


def runner_up_gaps(data: Points, centroids: Floats, first: int, last: int) -> Floats:
    tiles = tiles_of(data)[first // WIDTH : -(-last // WIDTH)]
    gaps = np.empty((len(tiles), WIDTH))
    task = partial(_find_gaps, tiles, frozen(centroids.view()), gaps)
    share(task, len(tiles), tiles.size * len(centroids) // 4)
    return gaps.ravel()[: last - first]


@kernel
def _find_gaps(tiles: Floats, centroids: Floats, gaps: Floats, first: int, last: int) -> None:
    for tile in range(first, last):
        lowest = second = broadcast(np.inf)
        for cluster in range(len(centroids)):
            distances = squared_distances(tiles[tile], centroids[cluster])
            lowest, second = two_lowest(distances, lowest, second)
        store(gaps, tile, second - lowest)


def move_single_points(points: Floats, labels: Integers, centroids: Floats) -> tuple[Floats, float]:
    (k, d), means = centroids.shape, as_tiles(centroids)
    sizes = np.bincount(labels, minlength=k)
    fall = _move(points, labels, means, sizes, sizes / (sizes + 1), np.empty((len(means), WIDTH)))
    return means.transpose(0, 2, 1).reshape(-1, d)[:k].copy(), fall


@kernel
def _move(
    points: Floats, labels: Integers, means: Floats, sizes: Integers, joining: Floats, costs: Floats
) -> float:
    """`means` are tiles, and `joining` is the share of its distance that a newcomer adds to L."""
    fall = 0.0
    for _ in range(HARTIGAN_PASSES):
        before = fall
        for row in range(len(points)):
            old = new = labels[row]
            if sizes[old] == 1:
                continue
            for tile in range(len(means)):
                store(costs, tile, squared_distances(means[tile], points[row]))
            staying = costs.flat[old] * sizes[old] / (sizes[old] - 1)
            cheapest = staying * HARTIGAN_MARGIN
            for cluster in range(len(sizes)):
                if costs.flat[cluster] * joining[cluster] < cheapest and cluster != old:
                    new, cheapest = cluster, costs.flat[cluster] * joining[cluster]
            if new != old:
                for cluster, change in ((old, -1), (new, 1)):
                    sizes[cluster] += change
                    joining[cluster] = sizes[cluster] / (sizes[cluster] + 1)
                    mean = means[cluster // WIDTH, :, cluster % WIDTH]
                    for axis in range(len(mean)):
                        mean[axis] += change * (points[row, axis] - mean[axis]) / sizes[cluster]
                labels[row] = new
                fall += staying - cheapest
        if fall == before:
            break
    return fall


def warm_up(data: Points) -> None:
    labels = np.arange(len(data.values))
    distance_sums(data, np.ones_like(labels), 0, len(labels))
    runner_up_gaps(data, data.values, 0, len(labels))
    move_single_points(data.values, labels, data.values)
