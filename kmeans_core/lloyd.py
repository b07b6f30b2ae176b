"""Lloyd's algorithm: assign each point to its nearest centroid, move each centroid to its mean."""

from kmeans_core import kernels
from kmeans_core.compiling import Entry, inner
from kmeans_core.crew import DISMISSED, new_crew
from kmeans_core.parallel import start_helpers
from kmeans_core.state import LOGGED, UPDATES, Counts, State

CONVERGED, EMPTY, PAUSED = range(3)


@Entry
def iterate(state: State, crew: Counts, last_update: int) -> int:
    """Alternate the two steps, from an assign to an assign, and say why that ended.

    After EMPTY or PAUSED, the caller may make the next update itself and call again.
    """
    while True:
        changed = assign(state, crew)
        if changed == 0:
            return CONVERGED
        if has_empty_cluster(state):
            return EMPTY
        if state.counters[UPDATES] == last_update or is_record_full(state):
            return PAUSED
        update(state)


@inner
def assign(state: State, crew: Counts) -> int:
    """r_ik = 1 for the centroid k nearest to point i. Returns how many points changed cluster."""
    kernels.begin_assign(state, crew)
    kernels.assign_shards(state, crew, 0)
    return kernels.end_assign(state, crew)


@inner
def update(state: State) -> None:
    """μ_k = Σ_i r_ik x_i / Σ_i r_ik, which is NaN for a cluster without points."""
    kernels.move_to_means(state, False)


@inner
def has_empty_cluster(state: State) -> bool:
    sizes, empty = state.sizes[2 * state.counters[UPDATES] + 1], False
    for cluster in range(len(sizes)):
        empty |= sizes[cluster] == 0 and not state.retired[cluster]
    return empty


@inner
def is_record_full(state: State) -> bool:
    no_more_steps = state.counters[UPDATES] + 1 == len(state.centroids)
    return bool(no_more_steps or state.counters[LOGGED] + len(state.labels) > len(state.log))


def advance(state: State, last_update: int) -> int:
    """Call iterate(), with other threads to help if the rows come in several shards."""
    shards = len(state.sums)
    crew = new_crew(shards)
    if shards == 1:
        return iterate.sized(state.points.size * len(state.retired))(state, crew, last_update)
    try:
        start_helpers(lambda first: kernels.help_assign.compiled(state, crew, first), shards)
        return iterate.compiled(state, crew, last_update)
    finally:
        crew[shards] = DISMISSED


update_once = Entry(kernels.move_to_means)


def squared_distances(points, centroids):  # until the engine branch lands
    return ((points[:, None] - centroids) ** 2).sum(axis=2)
