"""One assign or one update on its own, for callers outside a run."""

import numpy as np
from numpy.typing import ArrayLike

from kmeans_core import kernels, lloyd
from kmeans_core.checks import Floats, Integers, Points, check_centroids, check_points
from kmeans_core.parallel import share
from kmeans_core.state import new_state


def nearest(points: ArrayLike | Points, centroids: ArrayLike) -> tuple[Integers, Floats]:
    """Each point's nearest centroid, and its squared distance. A NaN centroid wins no point."""
    data, given = check_points(points, borrow=True), np.asarray(centroids, dtype=np.float64)
    labels = nearest_labels(data, given)
    return labels, squared_errors(data.values, given, labels)


def nearest_labels(data: Points, centroids: Floats) -> Integers:
    k, d = max(1, len(np.atleast_1d(centroids))), data.values.shape[1]
    retired = np.isnan(centroids).all(axis=-1)
    check_centroids(
        centroids if retired.all() else np.where(retired[..., None], 0, centroids), k, d
    )
    state = new_state(data, centroids, max_iter=0)
    state.retired[:] = retired
    lloyd.assign(state)
    return state.labels.view(np.int32)


def squared_errors(points: Floats, centroids: Floats, labels: Integers) -> Floats:
    """Each point's squared distance to the centroid of its label."""
    points, centroids = _read_only(points, np.float64), _read_only(centroids, np.float64)
    indices, errors = _read_only(labels, np.int32).view(np.uint32), np.empty(len(points))
    measure = kernels.measure.sized(points.size)
    share(
        lambda a, b: measure(points[a:b], centroids, indices[a:b], errors[a:b]),
        len(points),
        points.size,
    )
    return errors


def cluster_means(data: Points, labels: Integers, k: int) -> Floats:
    """The mean of each cluster, or NaN for one without points."""
    state = new_state(data, np.zeros((k, data.values.shape[1])), max_iter=1)
    state.labels[:] = labels
    lloyd.move_to_means.sized(data.values.size)(state, True)
    return np.array(state.centroids[1])


def _read_only(array: np.ndarray, dtype: type) -> np.ndarray:
    """Numba would compile a kernel again for each mix of writeable and read-only arguments."""
    view = np.ascontiguousarray(array, dtype).view()
    view.setflags(write=False)
    return view
