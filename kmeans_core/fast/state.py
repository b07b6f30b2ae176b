"""The working arrays of one run. Kernels change them in place and allocate nothing."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kmeans_core.fast.packing import WIDE, Singles, packed_width
from kmeans_core.fast.simd import WIDTH
from kmeans_core.points import Floats, Points

Indices = NDArray[np.uint32]  # unsigned, which spares the kernels a test for negative indices
Counts = NDArray[np.int64]
Changes = NDArray[np.int32]  # (changes, 2): a row and its new label

UPDATES, LOGGED, FIRST_NAN = range(3)  # places in State.counters
HIGH, LOW = range(2)  # places in State.sums
LABEL, LEAD, ROWS = range(3)  # places in a tile
GROUP = 4  # centroids that the prefilter takes together
_MOST_SHARDS = 16
CACHE_LINE = 8  # in numbers. So many unused places keep two shards off one line.
_NOTHING_PACKED = np.empty((0, 0), np.float32)


class State(NamedTuple):
    """n rows and d columns, in K clusters."""

    points: Floats  # (n, d)
    labels: Indices  # (n,)
    retired: NDArray[np.bool_]  # (K,)
    counters: Counts  # updates done, changes logged, the NaN centroid that wins every point or -1
    # What happened.
    centroids: Floats  # (room, K, d), after each number of updates
    sizes: Counts  # (2 room, K), at each step
    log_ends: Counts  # (2 room,), changes logged up to each step
    log: Changes  # with room for those of one more assign
    first_labels: NDArray[np.int32]  # (n,), of the first assign, which is not logged
    # Each shard of rows keeps its own sums, so the number of threads cannot change a bit.
    sums: Floats  # (shards, K, 2, d): a sum in two parts
    peaks: Counts  # (shards, K): the bits of the largest number taken out of a sum
    counts: Counts  # (shards, K)
    moved: Counts  # (shards,), rows moved by the last assign
    queue: Indices  # (n,): in each shard's part, the rows to look at
    # A row keeps its label until its cluster's drift reaches its margin.
    margins: Floats  # (n,)
    drift: Floats  # (2, K): the total so far, and each centroid's last move
    # The prefilter. Its words are the d columns in float32, or those of a packed row.
    centre: Floats  # (d,)
    scale: float
    packed: Singles  # (n, words) from the first assign on, or no rows if the points are narrow
    weights: Singles  # (K rounded up to whole groups, words + 1)
    tiles: Singles  # (shards, ROWS + words, WIDTH), and with packed rows K more for their floors


def new_state(data: Points, start: Floats, max_iter: int) -> State:
    (n, d), k = data.values.shape, len(start)
    shards = _count_shards(n, d, k)
    room = 1 + min(max_iter, max(8, min(128, 20_000 // (k * d))))
    is_wide, groups = d >= WIDE, k + -k % GROUP
    words = packed_width(d) if is_wide else d
    centroids = np.empty((room, k, d))
    centroids[0] = start
    return State(
        data.values,
        np.empty(n, np.uint32),
        np.zeros(k, np.bool_),
        np.zeros(3, np.int64),
        centroids,
        np.empty((2 * room, k), np.int64),
        np.zeros(2 * room, np.int64),
        np.empty((3 * n + k if max_iter else 0, 2), np.int32),
        np.empty(n, np.int32),
        np.zeros((shards, k + CACHE_LINE // 2, 2, d)),
        np.zeros((shards, k + CACHE_LINE), np.int64),
        np.zeros((shards, k + CACHE_LINE), np.int64),
        np.empty(shards, np.int64),
        np.empty(n, np.uint32),
        np.empty(n),
        np.zeros((2, k)),
        data.centre,
        data.scale,
        np.empty((n, words), np.float32) if is_wide else _NOTHING_PACKED,
        np.zeros((groups, words + 1), np.float32),
        _aligned_tiles(shards, ROWS + words + groups * is_wide),
    )


def _count_shards(n: int, d: int, k: int) -> int:
    """A power of two: enough work in each to repay a thread, and enough rows to repay its sums."""
    by_work = n * (d + 2) * (k + 16) >> 19
    if by_work < 2:
        return 1
    by_rows = max(1, min(4, n // (16 * k)), n // (256 * k))
    return 1 << (min(_MOST_SHARDS, by_work, by_rows).bit_length() - 1)


def _aligned_tiles(shards: int, rows: int) -> Singles:
    size = shards * rows * WIDTH
    if rows < ROWS + 8:
        return np.zeros((shards, rows, WIDTH), np.float32)
    spare = np.zeros(size + 16, np.float32)  # a load across two cache lines costs double
    return spare[-spare.ctypes.data % 64 // 4 :][:size].reshape(shards, rows, WIDTH)


def with_room(state: State) -> State:
    """The state, with its records enlarged if another update and assign might not fit."""
    if state.counters[UPDATES] + 1 == len(state.centroids):
        state = state._replace(
            centroids=np.concatenate([state.centroids] * 2),
            sizes=np.concatenate([state.sizes] * 2),
            log_ends=np.concatenate([state.log_ends] * 2),
        )
    logged = state.counters[LOGGED]
    if logged + len(state.labels) + len(state.retired) > len(state.log):
        log = np.empty((2 * len(state.log), 2), np.int32)
        log[:logged] = state.log[:logged]
        state = state._replace(log=log)
    return state
