"""Lloyd's algorithm: assign each point to its nearest centroid, move each centroid to its mean."""

from collections.abc import Iterator

import numpy as np

from kmeans_core import summation
from kmeans_core.points import Floats, Integers


def half_steps(points: Floats, centroids: Floats) -> Iterator[tuple[str, Floats, Integers]]:
    """The phase, centroids and labels after each assign and update, until no label changes.

    A caller repairs an empty cluster by changing the yielded arrays in place.
    """
    previous = np.full(len(points), -1, np.int32)
    while True:
        labels = assign(points, centroids)
        yield "assign", centroids, labels
        if (labels == previous).all():
            return
        previous = labels
        centroids = update(points, labels, len(centroids))
        yield "update", centroids, labels


def assign(points: Floats, centroids: Floats) -> Integers:
    """The number of each point's nearest centroid. A tie goes to the lowest."""
    rows = max(256, 2**15 // len(centroids))  # in blocks, so that few distances are held at once
    blocks = (points[first : first + rows] for first in range(0, len(points), rows))
    labels = [squared_distances(block, centroids).argmin(axis=1) for block in blocks]
    return np.concatenate(labels, dtype=np.int32)


def update(points: Floats, labels: Integers, k: int) -> Floats:
    """The mean of each cluster's points, which is NaN for 0/0."""
    sums = summation.sums_by_label(points, labels, k)  # without rounding
    counts = np.bincount(labels, minlength=k)
    return summation.divide(sums, counts[:, None])


def squared_distances(points: Floats, centroids: Floats) -> Floats:
    """|x - μ|² from each of n points to each of k centroids, as (n, k)."""
    distances = np.zeros((len(centroids), len(points)))
    for x, mu in zip(points.T.copy(), centroids.T[:, :, None], strict=True):  # column by column
        difference = x - mu
        distances += np.square(difference, out=difference)
    return distances.T
