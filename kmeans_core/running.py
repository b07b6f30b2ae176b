"""run(): a start, Lloyd's loop, and a policy whenever the loop meets an empty cluster."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from kmeans_core.backend import backend_for
from kmeans_core.checks import (
    Points,
    check_centroids,
    check_choice,
    check_k,
    check_points,
    check_whole,
    frozen,
)
from kmeans_core.empty_clusters import POLICIES, Remedy, RunState
from kmeans_core.initialisers import INITIALISERS, Initialiser, Start
from kmeans_core.plain import Assignment
from kmeans_core.reporting import Reporter
from kmeans_core.trace import Repair, Stop, Trace

_WORK_A_CALL = 2_000_000_000  # products before the fast loop pauses for progress: about 0.1 s
_USUAL_UPDATES = 20
_STREAM = 0x6B6D  # keeps a start unrelated to data that was generated from the same seed


def run(
    points: ArrayLike | Points,
    k: int,
    init: str | Initialiser | ArrayLike = "greedy-k-means++",
    on_empty: str = "farthest",
    max_iter: int = 300,
    seed: int = 0,
    *,
    progress: Callable[[int], object] | None = None,
) -> Trace:
    """Run k-means on (n, d) points, from a named initialiser or from (k, d) centroids.

    `progress` gets the number of updates done about every 0.2 s, and cancels the run by raising.
    For many runs on the same points, pass the result of check_points().
    """
    policy = check_choice("on_empty", on_empty, POLICIES)
    max_iter = check_whole("max_iter", max_iter, 0)
    context = _Context(check_whole("seed", seed, 0), progress)
    context.tick()
    data = check_points(points)
    k = check_k(data, k)
    initialiser: str | Initialiser | None = None
    if isinstance(init, str):
        initialiser, function = init, check_choice("init", init, INITIALISERS).function
        start = function(data, k, context.rng(), context.tick)
    elif isinstance(init, Initialiser):
        initialiser, start = init, init.function(data, k, context.rng(), context.tick)
    else:
        start = Start(check_centroids(init, k, data.values.shape[1]))

    n, d = data.values.shape
    work = (n * d * (k + 16) + 10_000) * min(max_iter + 1, _USUAL_UPDATES)
    loop = backend_for(work, data.values).loop(data, start.centroids, max_iter)
    repairs: dict[int, tuple[Repair, ...]] = {}
    sole_clusters: set[int] = set()
    stop: Stop = "converged"
    updates, stride = -1, 1 + _WORK_A_CALL // data.update_work(k)
    while now := loop.advance(min(max_iter, updates + stride), context.tick):
        context.done = updates = now.updates
        remedies: list[Remedy] | None = []
        sizes = enumerate(now.sizes.tolist())
        if empty := [cluster for cluster, size in sizes if not (size or loop.retired[cluster])]:
            if len(empty) == k - 1 and _nan_run_repeats(now, sole_clusters):
                stop = "cycle"
                break
            remedies = policy.function(RunState(data, *now[1:], empty, context.rng, context.tick))
        if remedies is None or updates == max_iter:
            stop = "empty_cluster" if remedies is None else "max_iter"
            break
        context.tick()
        if remedies:
            repairs[2 * updates + 2] = tuple(_repair(remedy, now) for remedy in remedies)
        taken = [(r.row, r.cluster) for r in remedies if r.takes_row and r.row is not None]
        centroids = loop.update(taken)
        for remedy in remedies:
            centroids[remedy.cluster] = remedy.position
            loop.retired[remedy.cluster] = remedy.retires

    history = loop.history()
    history.sizes[0] = 0 if start.labels is None else np.bincount(start.labels, minlength=k)
    for array in (history.centroids, history.sizes, history.log):
        frozen(array)
    return Trace(
        points=data.values,
        labels=frozen(loop.labels),
        stop=stop,
        columns=data.columns,
        init=initialiser,
        on_empty=on_empty,
        seed=seed,
        _start=start,
        _history=history,
        _repairs=repairs,
    )


class _Context(Reporter):
    """The randomness and the progress reports of one run."""

    def __init__(self, seed: int, progress: Callable[[int], object] | None) -> None:
        super().__init__(progress)
        self._seed = seed
        self._rng: np.random.Generator | None = None

    def rng(self) -> np.random.Generator:
        if self._rng is None:  # making one takes as long as a small run
            self._rng = np.random.default_rng(self._seed << 32 | _STREAM)
        return self._rng


def _nan_run_repeats(now: Assignment, sole_clusters: set[int]) -> bool:
    """Note the cluster that holds every point. True once the NaN run repeats a state."""
    cluster = int(now.labels[0])
    repeats = cluster in sole_clusters and bool(np.isnan(now.centroids[cluster, 0]))
    sole_clusters.add(cluster)
    return repeats


def _repair(remedy: Remedy, now: Assignment) -> Repair:
    donor = int(now.labels[remedy.row]) if remedy.takes_row else None
    return Repair(remedy.cluster, remedy.row, donor)
