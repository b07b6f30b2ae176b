"""Lloyd's algorithm: assign each point to its nearest centroid, move each centroid to its mean."""

import math
from collections.abc import Iterator

import numpy as np

from kmeans_core.points import Floats, Integers


def half_steps(points: Floats, centroids: Floats) -> Iterator[tuple[str, Floats, Integers]]:
    """The phase, centroids and labels after each assign and update, until no label changes.

    A caller repairs an empty cluster by changing the yielded arrays in place.
    """
    previous = np.full(len(points), -1, np.int32)
    while True:
        labels = assign(points, centroids)
        yield "assign", centroids, labels
        if np.array_equal(labels, previous):
            return
        centroids, previous = update(points, labels, len(centroids)), labels
        yield "update", centroids, labels


def assign(points: Floats, centroids: Floats) -> Integers:
    """The number of each point's nearest centroid. A tie goes to the lowest."""
    rows = max(256, 2**15 // len(centroids))  # in blocks, so that few distances are held at once
    blocks = (points[first : first + rows] for first in range(0, len(points), rows))
    labels = [squared_distances(block, centroids).argmin(axis=1) for block in blocks]
    return np.concatenate(labels, dtype=np.int32)


def update(points: Floats, labels: Integers, k: int) -> Floats:
    """The mean of each cluster's points."""
    clusters = (points.compress(labels == cluster, axis=0) for cluster in range(k))
    return np.array([[mean(column.tolist()) for column in cluster.T] for cluster in clusters])


def squared_distances(points: Floats, centroids: Floats) -> Floats:
    """|x - μ|² from each of n points to each of k centroids, as (n, k)."""
    distances = np.zeros((len(centroids), len(points)))
    for x, mu in zip(points.T, centroids.T, strict=True):  # one column at a time
        distances += (x - mu[:, None]) ** 2
    return distances.T


def mean(numbers: list[float]) -> float:
    """Sum / count, which is NaN for 0/0. The second sum puts back what rounding took."""
    if not numbers:
        return math.nan
    count = len(numbers)
    rough = math.fsum(numbers) / count
    return rough + math.fsum(numbers + [-rough] * count) / count
