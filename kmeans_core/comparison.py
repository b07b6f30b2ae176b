"""Many runs from many starts, on all cores."""

import math
import threading
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from kmeans_core.checks import (
    Floats,
    Integers,
    Points,
    check_choice,
    check_k,
    check_points,
    check_whole,
)
from kmeans_core.distances import cluster_means, squared_errors
from kmeans_core.empty_clusters import POLICIES
from kmeans_core.errors import InputError
from kmeans_core.initialisers import INITIALISERS
from kmeans_core.metrics import Classes, adjusted_rand, centroid_index, classes_of
from kmeans_core.parallel import map_in_order, runs_a_batch, stop_if_cancelled
from kmeans_core.reporting import Reporter
from kmeans_core.running import run
from kmeans_core.threads import openmp

if TYPE_CHECKING:
    import pandas as pd

REFERENCE = "scikit-learn"  # among `inits`: one start of its KMeans, with its own defaults
_ROUNDING = 1e-11
_COLUMNS = {"init": str, "seed": int, "inertia": float, "n_iter": int, "had_empty": bool}
_TRUTH_COLUMNS = {"centroid_index": int, "adjusted_rand": float}


@dataclass(frozen=True, eq=False)
class Outcome:
    """How one run ended. It holds nothing that grows with the number of rows."""

    init: str
    seed: int
    inertia: float
    n_iter: int
    had_empty: bool
    stop: str
    centroids: Floats
    depends_on_seed: bool
    centroid_index: int | None = None
    adjusted_rand: float | None = None

    @property
    def failed(self) -> bool:
        """The run gave no clustering: it ended in NaN, or stopped at an empty cluster."""
        return math.isnan(self.inertia) or self.stop == "empty_cluster"


def compare(
    points: ArrayLike | Points,
    k: int,
    inits: Sequence[str] | None = None,
    seeds: Iterable[int] = range(200),
    on_empty: str = "farthest",
    truth: ArrayLike | Classes | None = None,
    *,
    max_iter: int = 300,
    progress: Callable[[int], object] | None = None,
) -> "pd.DataFrame":
    """A row a run, for every initialiser by default. run() replays a row from its init and seed.

    `progress` gets the number of runs done about every 0.2 s, and cancels the rest by raising.
    """
    outcomes = stream_outcomes(
        points, k, inits, seeds, on_empty, truth, max_iter=max_iter, progress=progress
    )
    with closing(outcomes):
        return to_frame(outcomes, with_truth=truth is not None)


def to_frame(outcomes: Iterable[Outcome], *, with_truth: bool) -> "pd.DataFrame":
    """The table of compare(), in which each initialiser's runs stand together."""
    import pandas as pd

    columns = _COLUMNS | (_TRUTH_COLUMNS if with_truth else {})
    by_init: dict[str, list[Outcome]] = {}
    for outcome in outcomes:
        by_init.setdefault(outcome.init, []).append(outcome)
    rows = [outcome for group in by_init.values() for outcome in group]
    return pd.DataFrame(
        {
            name: pd.Series([getattr(row, name) for row in rows], dtype=kind)
            for name, kind in columns.items()
        }
    )


def stream_outcomes(
    points: ArrayLike | Points,
    k: int,
    inits: Sequence[str] | None = None,
    seeds: Iterable[int] = range(200),
    on_empty: str = "farthest",
    truth: ArrayLike | Classes | None = None,
    *,
    max_iter: int = 300,
    progress: Callable[[int], object] | None = None,
) -> Generator[Outcome, None, None]:
    """Outcomes as they come, every initialiser for one seed before the next. Close it to cancel."""
    data = check_points(points)
    names = list(dict.fromkeys(INITIALISERS if inits is None else inits))
    if not names:
        raise InputError("no_initialisers", "Name at least one initialiser to compare.")
    for name in names:
        check_choice("init", name, {**INITIALISERS, REFERENCE: None})
    check_choice("on_empty", on_empty, POLICIES)
    check_whole("max_iter", max_iter, int(REFERENCE in names))
    k = check_k(data, k)
    classes = None if truth is None else classes_of(truth, len(data.values))
    true_centroids = None if classes is None else classes.means(data.values)
    one_at_a_time = threading.Lock()  # scikit-learn sets and resets a limit for the whole process

    seedless: dict[str, Outcome] = {}

    def play(task: tuple[str, int]) -> Outcome:
        init, seed = task
        if init in seedless:
            return replace(seedless[init], seed=seed)
        outcome = score(init, seed)
        if not outcome.depends_on_seed:
            seedless[init] = outcome
        return outcome

    def score(init: str, seed: int) -> Outcome:
        if init == REFERENCE:
            with one_at_a_time:
                stop_if_cancelled()  # its run cannot be stopped once it has begun
                outcome, labels = _scikit_learn_run(data, k, seed, max_iter)
        else:
            outcome, labels = _own_run(data, k, init, on_empty, max_iter, seed)
        if classes is None or true_centroids is None:
            return outcome
        return replace(
            outcome,
            centroid_index=centroid_index(outcome.centroids, true_centroids),
            adjusted_rand=adjusted_rand(classes, labels),
        )

    tasks = ((name, check_whole("seed", seed, 0)) for seed in seeds for name in names)
    report, batch = Reporter(progress), runs_a_batch(data, k)
    return _counted(map_in_order(play, tasks, report.tick, batch), report)


def _counted(
    outcomes: Generator[Outcome, None, None], report: Reporter
) -> Generator[Outcome, None, None]:
    with closing(outcomes):
        for done, outcome in enumerate(outcomes, 1):
            report(done)
            yield outcome


def _own_run(
    data: Points, k: int, init: str, on_empty: str, max_iter: int, seed: int
) -> tuple[Outcome, Integers]:
    trace = run(data, k, init, on_empty, max_iter, seed)
    random = INITIALISERS[init].uses_seed or (trace.had_empty and POLICIES[on_empty].uses_seed)
    facts = trace.inertia, trace.n_iter, trace.had_empty, trace.stop, trace.centroids.copy()
    return Outcome(init, seed, *facts, depends_on_seed=random), trace.labels


def _scikit_learn_run(data: Points, k: int, seed: int, max_iter: int) -> tuple[Outcome, Integers]:
    from sklearn.cluster import KMeans

    # One OpenMP thread, as the other cores are busy and its sums depend on their number.
    with openmp().limit(limits=1):
        model = KMeans(k, n_init=1, max_iter=max_iter, random_state=seed % 2**32).fit(data.values)
    centroids, labels = model.cluster_centers_, model.labels_.astype(np.intp)
    # Its means are a few bits off, which would leave an L of 1e-26 where it should be 0.
    means = cluster_means(data, labels, k)
    is_rounded = np.abs(centroids - means) <= _ROUNDING * np.abs(means[np.unique(labels)]).max(
        axis=0
    )
    centroids = np.where(is_rounded, means, centroids)
    inertia = float(squared_errors(data.values, centroids, labels).sum())
    stop = "converged" if model.n_iter_ < max_iter else "max_iter"
    return Outcome(REFERENCE, seed, inertia, model.n_iter_, False, stop, centroids, True), labels
