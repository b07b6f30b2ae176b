"""Lloyd's algorithm: assign each point to its nearest centroid, move each centroid to its mean."""

from kmeans_core import kernels
from kmeans_core.compiling import Entry, compiled_as, inner
from kmeans_core.parallel import share
from kmeans_core.state import DUE, LOGGED, UPDATES, State

CONVERGED, EMPTY, PAUSED = range(3)


@Entry
def iterate(state: State, last_update: int) -> int:
    """Alternate the two steps, from an assign to an assign, and say why that ended.

    After EMPTY or PAUSED, the caller may make the next update itself and call again.
    """
    while True:
        changed = assign(state)
        if changed == 0:
            return CONVERGED
        if has_empty_cluster(state):
            return EMPTY
        if state.counters[UPDATES] == last_update or is_record_full(state):
            return PAUSED
        update(state)


def _assign_on_one_thread(state: State) -> int:
    kernels.begin_assign(state)
    kernels.assign_shards(state, 0, len(state.sums))
    return kernels.end_assign(state)


@compiled_as(_assign_on_one_thread)
def assign(state: State) -> int:
    """r_ik = 1 for the centroid k nearest to point i. Returns how many points changed cluster."""
    size = size_of(state)
    _begin_assign.sized(size)(state)
    assign_shards = _assign_shards.sized(size)
    share(lambda first, last: assign_shards(state, first, last), len(state.sums), work_of(state))
    return _end_assign.sized(size)(state)


def _update_compiled(state: State) -> None:
    kernels.move_to_means(state, False)


@compiled_as(_update_compiled)
def update(state: State) -> None:
    """μ_k = Σ_i r_ik x_i / Σ_i r_ik, which is NaN for a cluster without points."""
    move_to_means.sized(size_of(state))(state, False)


@inner
def has_empty_cluster(state: State) -> bool:
    sizes = state.sizes[2 * state.counters[UPDATES] + 1]
    for cluster in range(len(sizes)):  # noqa: SIM110 (Numba compiles no generator)
        if sizes[cluster] == 0 and not state.retired[cluster]:
            return True
    return False


@inner
def is_record_full(state: State) -> bool:
    no_more_steps = state.counters[UPDATES] + 1 == len(state.centroids)
    return bool(no_more_steps or state.counters[LOGGED] + len(state.labels) > len(state.log))


def size_of(state: State) -> int:
    return state.points.size * len(state.retired)


def work_of(state: State) -> int:
    """Roughly the nanoseconds that the next assign will take on one thread."""
    (n, d), k = state.points.shape, len(state.retired)
    due = int(state.tallies[:, DUE].sum()) or n
    return n // 2 + due * (d + 4) * (k + 48) // 64


_begin_assign = Entry(kernels.begin_assign)
_assign_shards = Entry(kernels.assign_shards)
_end_assign = Entry(kernels.end_assign)
move_to_means = Entry(kernels.move_to_means)
