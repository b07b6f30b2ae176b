"""k-medoids: k-means with plain distances, and with rows of the data as centres."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from kmeans_core import lloyd
from kmeans_core.points import CACHED_NUMBERS, Floats, Integers, frozen

_TIE = 1e-12  # sums this close, as a share of their size, differ only by rounding


@dataclass(frozen=True, eq=False)
class MedoidStep:
    phase: str
    centroids: Floats
    labels: Integers | None = None
    objective: float | None = None  # the sum of distances
    rows: Integers | None = None  # where the medoids are in the data
    converged: bool = False


def half_steps(points: Floats, medoids: Floats, max_iter: int) -> Iterator[MedoidStep]:
    """Assign and update in turn, until no label changes."""
    yield MedoidStep("init", medoids)
    rows, previous = None, np.full(len(points), -1, np.int32)
    for updates in range(max_iter + 1):
        labels = frozen(lloyd.assign(points, medoids))  # assign, as k-means does
        converged = np.array_equal(labels, previous)
        total = total_distance(points, medoids[labels])
        yield MedoidStep("assign", medoids, labels, total, rows, converged)
        if converged or updates == max_iter:
            return
        rows = update(points, labels, medoids)  # update: choose a row, not a mean
        medoids, previous = frozen(points[rows]), labels
        total = total_distance(points, medoids[labels])
        yield MedoidStep("update", medoids, labels, total, rows)


def update(points: Floats, labels: Integers, medoids: Floats) -> Integers:
    """The row of each cluster's new medoid."""
    rows = np.full(len(medoids), -1)
    for cluster in np.unique(labels):
        members = np.flatnonzero(labels == cluster)
        rows[cluster] = members[most_central(points[members], medoids[cluster])]
    for empty in np.flatnonzero(rows < 0):  # it takes the row farthest from any medoid
        blocks = distances(points, points[rows[rows >= 0]])
        rows[empty] = np.concatenate([block.min(axis=1) for block in blocks]).argmax()
    return frozen(rows)


def most_central(members: Floats, medoid: Floats) -> int:
    """The member with the least sum of distances to the others."""
    sums = np.concatenate([block.sum(axis=1) for block in distances(members, members)])
    best = sums <= sums.min() * (1 + _TIE)
    stays = best & (members == medoid).all(axis=1)  # on a tie, so that the run ends
    return int(stays.argmax() if stays.any() else best.argmax())


def distances(points: Floats, others: Floats) -> Iterator[Floats]:
    """|x - y| from each point to each other, in blocks so that few are held at once."""
    from scipy.spatial.distance import cdist  # slow to import

    rows = 1 + CACHED_NUMBERS // len(others)
    for first in range(0, len(points), rows):
        yield cdist(points[first : first + rows], others)


def total_distance(points: Floats, own_medoids: Floats) -> float:
    """The sum of |x - m|. Unsquared, so an outlier pulls no harder than other rows."""
    return math.fsum(np.linalg.norm(points - own_medoids, axis=1).tolist())
