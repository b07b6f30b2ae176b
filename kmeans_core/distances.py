"""One assign or one update on its own, for callers outside a run."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kmeans_core import kernels, lloyd
from kmeans_core.checks import (
    Floats,
    Integers,
    Points,
    as_floats,
    check_centroids,
    check_points,
    frozen,
)
from kmeans_core.parallel import WORTH_A_THREAD, share
from kmeans_core.state import new_state


def nearest(points: ArrayLike | Points, centroids: ArrayLike) -> tuple[Integers, Floats]:
    """Each point's nearest centroid, and its squared distance. A NaN centroid wins no point."""
    data, given = check_points(points, borrow=True), as_floats(centroids, "centroids")
    labels = nearest_labels(data, given)
    return labels, squared_errors(data.values, given, labels)


def nearest_labels(data: Points, centroids: Floats) -> Integers:
    missing = np.isnan(centroids)
    some_retired = missing.any() and not missing.all()
    usable = np.where(missing, 0, centroids) if some_retired else centroids
    check_centroids(usable, max(1, len(np.atleast_1d(usable))), data.values.shape[1])
    state = new_state(data, centroids, max_iter=0)
    if some_retired:
        state.retired[:] = missing.any(axis=1)
    lloyd.advance(state, 0)
    return state.labels.view(np.int32)


def squared_errors(points: Floats, centroids: Floats, labels: Integers) -> Floats:
    """Each point's squared distance to the centroid of its label."""
    points, centroids = _read_only(points, np.float64), _read_only(centroids, np.float64)
    labels, errors = _read_only(labels, np.int32), np.empty(len(points))
    if len(labels) != len(points) or centroids.shape[1] != points.shape[1]:
        raise ValueError("The points, centroids and labels do not fit together.")
    measure = kernels.measure.sized(points.size)
    if points.size < WORTH_A_THREAD:
        measure(points, centroids, labels, errors)
    else:
        share(
            lambda a, b: measure(points[a:b], centroids, labels[a:b], errors[a:b]),
            len(points),
            points.size,
        )
    return errors


def cluster_means(data: Points, labels: Integers, k: int) -> Floats:
    """The mean of each cluster, or NaN for one without points."""
    state = new_state(data, np.zeros((k, data.values.shape[1])), max_iter=1)
    state.labels[:] = labels
    lloyd.update_once.sized(data.values.size)(state, True)
    return np.array(state.centroids[1])


def _read_only(given: NDArray[Any], dtype: type[np.generic]) -> NDArray[Any]:
    """Numba would compile a kernel again for each mix of writeable and read-only arguments."""
    array = np.ascontiguousarray(given, dtype)
    return frozen(array.view()) if array.flags.writeable else array
