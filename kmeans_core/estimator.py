"""The engine as a scikit-learn estimator."""

from collections.abc import Callable, Iterator
from contextlib import closing
from functools import wraps
from operator import attrgetter
from typing import Any, Literal, Self, TypeVar, cast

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

from kmeans_core.checks import Floats, Integers, Points, check_choice, check_points, check_whole
from kmeans_core.distances import nearest, nearest_labels
from kmeans_core.errors import InputError
from kmeans_core.initialisers import INITIALISERS, Initialiser
from kmeans_core.parallel import map_in_order, runs_a_batch
from kmeans_core.running import run
from kmeans_core.threads import cores, openmp, outside_limit
from kmeans_core.trace import Trace

_SCIKIT_LEARN_NAMES = {"k-means++": "greedy-k-means++", "random": "random-points"}
_AUTO_RUNS = 10
F = TypeVar("F", bound=Callable[..., Any])


def _within_openmp_limit(method: F) -> F:
    """scikit-learn's users limit its KMeans with threadpoolctl, which sets OpenMP's limit."""

    @wraps(method)
    def limited(*args: Any, **kwargs: Any) -> Any:
        token = outside_limit.set(_openmp_limit)
        try:
            return method(*args, **kwargs)
        finally:
            outside_limit.reset(token)

    return cast(F, limited)


def _openmp_limit() -> int:
    return min((library.num_threads for library in openmp().lib_controllers), default=cores())


class KMeans(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, BaseEstimator):  # type: ignore[misc]
    """The best of `n_init` runs. `init`, `on_empty` and `max_iter` are those of run().

    "k-means++", "random", a callable `init` and n_init="auto" mean what they do in scikit-learn.
    With a whole number as `random_state`, the seeds count up from random_state * n_init.
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: str | Initialiser | ArrayLike | Callable[..., ArrayLike] = "greedy-k-means++",
        n_init: int | Literal["auto"] = 10,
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

    @_within_openmp_limit
    def fit(self, X: ArrayLike, y: object = None) -> Self:
        data = self._checked(X, reset=True)
        k = check_whole("n_clusters", self.n_clusters, 1)
        if k > (n := len(data.values)):
            # scikit-learn's checks look for this wording.
            message = f"n_clusters={k} is more than n_samples={n}, the number of rows."
            raise InputError("k_above_rows", message, k=k, rows=n)

        def one_run(task: tuple[Initialiser | ArrayLike, int]) -> Trace:
            return run(data, k, task[0], self.on_empty, self.max_iter, task[1])

        init = self._resolved_init()
        seeds = self._seeds(init)
        tasks = self._tasks(init, seeds, data, k)
        shared = len(seeds) > 1 and runs_a_batch(data, k) > 0
        with closing(map_in_order(one_run, tasks, batch=int(shared))) as traces:
            best = min(filter(_is_clustering, traces), key=attrgetter("inertia"), default=None)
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

    @_within_openmp_limit
    def predict(self, X: ArrayLike) -> Integers:
        return nearest_labels(self._checked(X), self.cluster_centers_)

    def transform(self, X: ArrayLike) -> Floats:
        """The distance from each point to each centroid: infinite to one that was dropped."""
        distances = cdist(self._checked(X).values, self.cluster_centers_)
        distances[:, np.isnan(self.cluster_centers_[:, 0])] = np.inf
        return distances

    @_within_openmp_limit
    def score(self, X: ArrayLike, y: object = None) -> float:
        """Minus the inertia of these points."""
        return -float(nearest(self._checked(X), self.cluster_centers_)[1].sum())

    def _resolved_init(self) -> Any:
        if not isinstance(self.init, str):
            return self.init
        theirs = {name: INITIALISERS[ours] for name, ours in _SCIKIT_LEARN_NAMES.items()}
        return check_choice("init", self.init, INITIALISERS | theirs)

    def _seeds(self, init: Any) -> range:
        if isinstance(self.n_init, str) and self.n_init == "auto":
            is_careful = isinstance(init, Initialiser) and init.picks_by == "weight"
            count = 1 if is_careful else _AUTO_RUNS
        else:
            count = check_whole("n_init", self.n_init, 1)
        if not (init.uses_seed if isinstance(init, Initialiser) else callable(init)):
            count = 1  # every start would be the same
        if self.random_state is None or isinstance(self.random_state, np.random.RandomState):
            first = int(check_random_state(self.random_state).randint(2**31 - 1))
        else:
            first = count * check_whole("random_state", self.random_state, 0)
        return range(first, first + count)

    def _tasks(self, init: Any, seeds: range, data: Points, k: int) -> Iterator[tuple[Any, int]]:
        """Each run's start and seed. A callable is called here, on the caller's own thread."""
        if not callable(init):
            return ((init, seed) for seed in seeds)
        rng = check_random_state(self.random_state)
        return ((np.array(init(data.values, k, random_state=rng)), seed) for seed in seeds)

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
