"""run(): a start, Lloyd's loop, and a policy whenever the loop meets an empty cluster."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from kmeans_core import kernels, lloyd
from kmeans_core.checks import (
    Points,
    check_centroids,
    check_choice,
    check_k,
    check_points,
    check_whole,
    frozen,
)
from kmeans_core.crew import DISMISSED, new_crew
from kmeans_core.empty_clusters import POLICIES, Remedy, Scene
from kmeans_core.initialisers import INITIALISERS, Initialiser, Start
from kmeans_core.reporting import Reporter
from kmeans_core.state import LOGGED, UPDATES, State, new_state, with_room
from kmeans_core.trace import Repair, Stop, Trace

_WORK_A_CALL = 2_000_000_000  # products in the loop before progress gets a turn: 0.1 s at most
_STREAM = 0x6B6D  # keeps a start unrelated to data that was generated from the same seed


def run(
    points: ArrayLike | Points,
    k: int,
    init: str | Initialiser | ArrayLike = "greedy-k-means++",
    on_empty: str = "farthest",
    max_iter: int = 300,
    seed: int = 0,
    *,
    progress: Callable[[int], None] | None = None,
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
    if isinstance(init, str):
        init = check_choice("init", init, INITIALISERS)
    if isinstance(init, Initialiser):
        start = init.function(data, k, context.rng(), context.tick)
    else:
        start = Start(check_centroids(init, k, data.values.shape[1]))

    state = new_state(data, start.centroids, max_iter)
    repairs: dict[int, tuple[Repair, ...]] = {}
    sole_clusters: set[int] = set()
    stop: Stop = "converged"
    n, d = data.values.shape
    updates, stride = -1, 1 + _WORK_A_CALL // (n * (d + 6) * (k + 16))
    while (outcome := lloyd.advance(state, min(max_iter, updates + stride))) != lloyd.CONVERGED:
        context.done = updates = int(state.counters[UPDATES])
        remedies: list[Remedy] | None = []
        if outcome == lloyd.EMPTY:
            scene = _scene(data, state, context)
            if _repeats(scene, sole_clusters):
                stop = "cycle"
                break
            remedies = policy.function(scene)
        if remedies is None or updates == max_iter:
            stop = "empty_cluster" if remedies is None else "max_iter"
            break
        context.tick()
        state = with_room(state)
        if made := _update(state, remedies):
            repairs[2 * updates + 2] = made
    return _trace(state, start, stop, repairs)


def warm_up() -> None:
    """Compile the engine's kernels, or load them from the disk cache, ahead of their first use."""
    points = np.random.default_rng(0).random((200_000, 2))
    data = check_points(points[:11_000])
    run(data, 2, [[0, 0], [9, 9]], max_iter=1)  # with an empty cluster
    run(data, 2, max_iter=0)
    run(points, 4, max_iter=0)  # seeded on threads
    dismissed = new_crew(1) + DISMISSED
    kernels.help_assign.compiled(new_state(data, points[:1], 0), dismissed, 0)


class _Context(Reporter):
    """The randomness and the progress reports of one run."""

    def __init__(self, seed: int, progress: Callable[[int], None] | None) -> None:
        super().__init__(progress)
        self._seed = seed
        self._rng: np.random.Generator | None = None

    def rng(self) -> np.random.Generator:
        if self._rng is None:  # making one takes as long as a small run
            self._rng = np.random.default_rng([_STREAM, self._seed])
        return self._rng


def _scene(data: Points, state: State, context: _Context) -> Scene:
    updates = state.counters[UPDATES]
    sizes = state.sizes[2 * updates + 1]
    empty = np.flatnonzero((sizes == 0) & ~state.retired).tolist()
    labels = state.labels.view(np.int32)
    return Scene(data, state.centroids[updates], labels, sizes, empty, context.rng, context.tick)


def _repeats(scene: Scene, sole_clusters: set[int]) -> bool:
    """Whether a NaN centroid has won every point for a cluster that held them all before."""
    if len(scene.empty) < len(scene.sizes) - 1:
        return False
    cluster = int(scene.labels[0])
    repeats = cluster in sole_clusters and bool(np.isnan(scene.centroids[cluster, 0]))
    sole_clusters.add(cluster)
    return repeats


def _update(state: State, remedies: list[Remedy]) -> tuple[Repair, ...]:
    """An update that also applies a policy's remedies."""
    repairs = []
    for remedy in remedies:
        donor = None
        if remedy.takes_row and remedy.row is not None:
            donor = int(state.labels[remedy.row])
            kernels.transfer.sized(state.points.size)(state, remedy.row, remedy.cluster)
        repairs.append(Repair(remedy.cluster, remedy.row, donor))
    lloyd.update_once.sized(state.points.size)(state, False)
    for remedy in remedies:
        state.centroids[state.counters[UPDATES], remedy.cluster] = remedy.position
        state.retired[remedy.cluster] = remedy.retires
    return tuple(repairs)


def _trace(state: State, start: Start, stop: Stop, repairs: dict[int, tuple[Repair, ...]]) -> Trace:
    updates, logged = state.counters.item(UPDATES), state.counters.item(LOGGED)
    steps = 2 * updates + 2
    k = len(state.retired)
    state.sizes[0] = 0 if start.labels is None else np.bincount(start.labels, minlength=k)
    return Trace(
        points=state.points,
        labels=frozen(state.labels).view(np.int32),
        stop=stop,
        _start=start,
        _centroids=frozen(state.centroids[: updates + 1].copy()),
        _sizes=frozen(state.sizes[:steps].copy()),
        _first_labels=state.first_labels,
        _log=frozen(state.log[:logged].copy()),
        _log_ends=state.log_ends[:steps].copy(),
        _repairs=repairs,
    )
