"""One assign or one update on its own, for callers outside a run."""

import numpy as np
from numpy.typing import ArrayLike

from kmeans_core.backend import backend_for
from kmeans_core.checks import Floats, Integers, Points, as_floats, check_centroids, check_points
from kmeans_core.parallel import stop_if_cancelled


def nearest(points: ArrayLike | Points, centroids: ArrayLike) -> tuple[Integers, Floats]:
    """Each point's nearest centroid, and its squared distance. A NaN centroid wins no point."""
    data, given = check_points(points, borrow=True), as_floats(centroids, "centroids")
    labels = nearest_labels(data, given)
    return labels, squared_errors(data.values, given, labels)


def nearest_labels(data: Points, centroids: Floats) -> Integers:
    missing = np.isnan(centroids)
    some_retired = 0 < np.count_nonzero(missing) < missing.size
    usable = np.where(missing, 0, centroids) if some_retired else centroids
    check_centroids(usable, max(1, len(np.atleast_1d(usable))), data.values.shape[1])
    loop = backend_for(data.values.size * len(centroids)).loop(data, centroids, 0)
    if some_retired:
        loop.retired[:] = missing.any(axis=1)
    loop.advance(0, stop_if_cancelled)
    return loop.labels


def squared_errors(points: Floats, centroids: Floats, labels: Integers) -> Floats:
    """Each point's squared distance to the centroid of its label, or NaN if there is none."""
    if len(labels) != len(points) or centroids.shape[1] != points.shape[1]:
        raise ValueError("The points, centroids and labels do not fit together.")
    return backend_for(4 * points.size).squared_errors(points, centroids, labels)


def cluster_means(data: Points, labels: Integers, k: int) -> Floats:
    """The mean of each cluster, or NaN for one without points."""
    return backend_for(data.values.size * (k + 16), data.values).cluster_means(data, labels, k)
