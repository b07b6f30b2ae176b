"""The engine as a scikit-learn estimator."""

from operator import attrgetter
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist
from sklearn.base import (
    BaseEstimator,
    ClassNamePrefixFeaturesOutMixin,
    ClusterMixin,
    TransformerMixin,
)
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from kmeans_core.checks import Floats, Integers, Points, check_points, check_whole
from kmeans_core.distances import nearest, nearest_labels
from kmeans_core.errors import InputError
from kmeans_core.parallel import map_in_order
from kmeans_core.running import run
from kmeans_core.trace import Trace

_WORK_FOR_THREADS = 20_000  # rows x columns x clusters


class KMeans(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, BaseEstimator):  # type: ignore[misc]
    """The best of `n_init` runs. `init`, `on_empty` and `max_iter` are those of run().

    With a whole number as `random_state`, the seeds count up from random_state * n_init.
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: str | ArrayLike = "greedy-k-means++",
        n_init: int = 10,
        on_empty: str = "farthest",
        max_iter: int = 300,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.n_init = n_init
        self.on_empty = on_empty
        self.max_iter = max_iter
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        data = self._checked(X, reset=True)
        k = check_whole("n_clusters", self.n_clusters, 1)
        if k > (n := len(data.values)):
            # scikit-learn's checks look for this wording.
            message = f"n_clusters={k} is more than n_samples={n}, the number of rows."
            raise InputError("k_above_rows", message, k=k, rows=n)

        def one_run(seed: int) -> Trace:
            return run(data, k, self.init, self.on_empty, self.max_iter, seed)

        seeds = self._seeds()
        shared = len(seeds) > 1 and data.values.size * k > _WORK_FOR_THREADS
        traces = map_in_order(one_run, seeds) if shared else map(one_run, seeds)
        whole = (trace for trace in traces if _is_clustering(trace))
        best = min(whole, key=attrgetter("inertia"), default=None)
        if best is None:
            raise InputError(
                "every_run_failed",
                f"Every run ended on an empty cluster, under on_empty={self.on_empty!r}.",
                on_empty=self.on_empty,
            )
        self.cluster_centers_ = best.centroids.copy()
        self.labels_ = best.labels.copy()
        self.inertia_ = best.inertia
        self.n_iter_ = best.n_iter
        self._n_features_out = k
        return self

    def predict(self, X: ArrayLike) -> Integers:
        return nearest_labels(self._checked(X), self.cluster_centers_)

    def transform(self, X: ArrayLike) -> Floats:
        """The distance from each point to each centroid: infinite to one that was dropped."""
        distances = cdist(self._checked(X).values, self.cluster_centers_)
        distances[:, np.isnan(self.cluster_centers_[:, 0])] = np.inf
        return distances

    def score(self, X: ArrayLike, y: object = None) -> float:
        """Minus the inertia of these points."""
        return -float(nearest(self._checked(X), self.cluster_centers_)[1].sum())

    def _seeds(self) -> range:
        count = check_whole("n_init", self.n_init, 1)
        if not isinstance(self.init, str) or self.init == "pca-split":
            count = 1  # every start would be the same
        if self.random_state is None or isinstance(self.random_state, np.random.RandomState):
            first = int(check_random_state(self.random_state).randint(2**31 - 1))
        else:
            first = count * check_whole("random_state", self.random_state, 0)
        return range(first, first + count)

    def _checked(self, X: Any, reset: bool = False) -> Points:
        if not reset and not hasattr(self, "cluster_centers_"):
            check_is_fitted(self, "cluster_centers_")
        # scikit-learn's validation takes longer than a small fit, and a plain table needs none.
        plain = type(X) is np.ndarray and X.dtype == np.float64 and X.ndim == 2 and X.size > 0
        if not plain or hasattr(self, "feature_names_in_"):
            X = validate_data(self, X, reset=reset, dtype=np.float64, ensure_all_finite=False)
        elif reset:
            self.n_features_in_ = X.shape[1]
        elif X.shape[1] != self.n_features_in_:
            validate_data(self, X, reset=False)
        return check_points(X, borrow=True)


def _is_clustering(trace: Trace) -> bool:
    return trace.stop != "empty_cluster" and not np.isnan(trace.inertia)
