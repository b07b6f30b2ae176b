"""Lloyd's loop, compiled. It returns to Python only when run() has something to decide."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kmeans_core.fast import kernels
from kmeans_core.fast.compiling import inline, is_cached, kernel
from kmeans_core.fast.shard_sync import DISMISSED, is_dismissed, new_status
from kmeans_core.fast.state import LOGGED, UPDATES, Counts, State, new_state, with_room
from kmeans_core.plain import Assignment, History
from kmeans_core.points import Floats, Integers, Points, frozen
from kmeans_core.threads import in_background, share, start_helpers, wait_for

_LONG_ASSIGN = 4_000_000_000  # products, which take about 0.1 s


@kernel
def _iterate(state: State, status: Counts, last_update: int) -> bool:
    """Alternate the two steps, from an assign to an assign. True if the last changed a label."""
    while True:
        kernels.begin_assign(state, status)
        kernels.assign_shards(state, status, np.int64(0))
        if is_dismissed(status) or not kernels.end_assign(state, status):
            return False
        if state.counters[UPDATES] == last_update or _has_empty(state) or _is_full(state):
            return True
        kernels.move_to_means(state, np.bool_(False))


@inline
def _has_empty(state: State) -> bool:
    sizes, empty = state.sizes[2 * state.counters[UPDATES] + 1], False
    for cluster in range(len(sizes)):
        empty |= sizes[cluster] == 0 and not state.retired[cluster]
    return empty


@inline
def _is_full(state: State) -> bool:
    no_more_steps = state.counters[UPDATES] + 1 == len(state.centroids)
    return bool(no_more_steps or state.counters[LOGGED] + len(state.labels) > len(state.log))


class Loop:
    """As plain.Loop, but advance() goes on until `last_update` or an empty cluster."""

    def __init__(self, data: Points, start: Floats, max_iter: int) -> None:
        self._state = state = new_state(data, start, max_iter)
        self.retired, self.labels = state.retired, state.labels.view(np.int32)

    def advance(self, last_update: int, tick: Callable[[], None]) -> Assignment | None:
        state = self._state
        shards = len(state.sums)
        status = new_status(shards)
        try:
            if shards > 1:
                start_helpers(lambda first: kernels.help_assign(state, status, first), shards)
            if state.points.size * (len(self.retired) + 16) < _LONG_ASSIGN:
                has_changed = _iterate(state, status, last_update)
            else:
                has_changed = wait_for(in_background(_iterate, state, status, last_update), tick)
            if not has_changed:
                return None
        finally:
            status[shards, 0] = DISMISSED
        done = state.counters.item(UPDATES)
        return Assignment(done, state.centroids[done], self.labels, state.sizes[2 * done + 1])

    def update(self, transfers: Sequence[tuple[int, int]]) -> Floats:
        self._state = state = with_room(self._state)
        for row, cluster in transfers:
            kernels.transfer(state, row, cluster)
        kernels.move_to_means(state, False)
        means: Floats = state.centroids[state.counters[UPDATES]]
        return means

    def history(self) -> History:
        state = self._state
        updates, logged = state.counters.item(UPDATES), state.counters.item(LOGGED)
        return History(
            state.centroids[: updates + 1].copy(),
            state.sizes[: 2 * updates + 2].copy(),
            state.first_labels,
            state.log[:logged].copy(),
            state.log_ends[: 2 * updates + 2].copy(),
        )


def largest(values: Floats) -> float:
    return float(kernels.largest(frozen(values.ravel())))


def squared_errors(points: Floats, centroids: Floats, labels: Integers) -> Floats:
    points, centroids = _read_only(points, np.float64), _read_only(centroids, np.float64)
    labels, errors = _read_only(labels, np.int32), np.empty(len(points))
    share(
        lambda first, last: kernels.measure(points, centroids, labels, errors, first, last),
        len(points),
        points.size,
    )
    return errors


def cluster_means(data: Points, labels: Integers, k: int) -> Floats:
    state = new_state(data, np.zeros((k, data.values.shape[1])), max_iter=1)
    state.labels[:] = labels
    kernels.move_to_means(state, True)
    return np.array(state.centroids[1])


def _read_only(given: NDArray[Any], dtype: type[np.generic]) -> NDArray[Any]:
    """Numba would compile a kernel again for each mix of writeable and read-only arguments."""
    array = np.ascontiguousarray(given, dtype)
    return frozen(array.view()) if array.flags.writeable else array


def is_compiled() -> bool:
    """Whether the loop, which takes the compiler longest, is ready or in the disk cache."""
    return is_cached(_iterate)


def warm_up(data: Points) -> None:
    loop = Loop(data, data.values, 1)
    loop.advance(0, lambda: None)
    largest(data.values)
    squared_errors(data.values, loop.update([(0, 1)]), loop.labels)
    kernels.help_assign(new_state(data, data.values, 0), new_status(1) + DISMISSED, 0)
