"""The inner loops of assign and update: the one place where speed may cost clarity.

An assign skips the rows that Hamerly's bound shows cannot have changed cluster, and an update
reads sums that are corrected only for the rows that moved. Neither changes a result.
"""

import math

import numpy as np

from kmeans_core import summation
from kmeans_core.fast.compiling import Index, inline, kernel
from kmeans_core.fast.packing import WIDE, Singles, pack
from kmeans_core.fast.prefilter import floor_of, prefilter_narrow, prefilter_wide, set_weights
from kmeans_core.fast.shard_sync import IDLE, READY, TAKEN, change_status, is_dismissed, yield_core
from kmeans_core.fast.simd import WIDTH, add_in_any_order, lowest_bit, prefetch
from kmeans_core.fast.state import (
    CACHE_LINE,
    FIRST_NAN,
    HIGH,
    LABEL,
    LEAD,
    LOGGED,
    LOW,
    UPDATES,
    Changes,
    Counts,
    State,
)
from kmeans_core.points import Floats, Integers

_ROUNDING = 2.0**-51
_UNDERFLOW = 1e-150  # a distance whose square may have lost digits
_CANCELLATION = 2.0**30
_PREFETCHED = 256  # numbers on their way from memory at once
_two_sum, _divide = inline(summation.two_sum), inline(summation.divide_pair)


@inline
def _squared_distance(a: Floats, row_a: int, b: Floats, row_b: int) -> float:
    """Added up in the order of lloyd.py, and so to the same bits."""
    distance = 0.0
    for axis in range(a.shape[1]):
        distance += (a[row_a, axis] - b[row_b, axis]) ** 2
    return distance


@inline
def _estimate(a: Floats, row_a: int, b: Floats, row_b: int) -> float:
    """The squared distance added up in any order, which is much quicker on wide rows."""
    distance = 0.0
    for axis in range(a.shape[1]):
        distance = add_in_any_order(distance, (a[row_a, axis] - b[row_b, axis]) ** 2)
    return distance


@inline
def _error(d: int) -> float:
    """The most that rounding changes a distance, as a share of it."""
    return (d + 4) * _ROUNDING


@inline
def _size_bits(value: float) -> int:
    """Without a sign, floats sort as their bits do, NaN last. Loops take a max of those faster."""
    return int(np.float64(value).view(np.int64) & 0x7FFF_FFFF_FFFF_FFFF)


@inline
def _from_bits(bits: int) -> float:
    return float(np.int64(bits).view(np.float64))


@kernel
def largest(values: Floats) -> float:
    found = 0
    for place in range(len(values)):
        found = max(found, _size_bits(values[place]))
    return _from_bits(found)


@kernel
def measure(
    points: Floats, centroids: Floats, labels: Integers, out: Floats, first: int, last: int
) -> None:
    """Fill out[first:last] with each point's squared distance to the centroid of its label."""
    points, labels, out = points[first:last], labels[first:last], out[first:last]
    if points.shape[1] >= WIDE:
        rest = len(points) % 4
        for row in range(rest, len(points), 4):
            _measure_four(points[row:], centroids, labels[row:], out[row:])
        points = points[:rest]
    for row in range(len(points)):
        out[row] = _squared_distance(points, row, centroids, _clip(labels[row], centroids))
    for row in range(len(labels)):
        out[row] = out[row] if np.uint32(labels[row]) < len(centroids) else math.nan


@inline
def _clip(label: int, centroids: Floats) -> int:
    return int(min(np.uint32(label), np.uint32(len(centroids) - 1)))


@inline
def _measure_four(points: Floats, centroids: Floats, labels: Integers, out: Floats) -> None:
    """Each addition of an exact sum waits for the one before, so four take as long as one."""
    p, q = centroids[_clip(labels[0], centroids)], centroids[_clip(labels[1], centroids)]
    r, s = centroids[_clip(labels[2], centroids)], centroids[_clip(labels[3], centroids)]
    a = b = c = e = 0.0
    for axis in range(points.shape[1]):
        a += (points[0, axis] - p[axis]) ** 2
        b += (points[1, axis] - q[axis]) ** 2
        c += (points[2, axis] - r[axis]) ** 2
        e += (points[3, axis] - s[axis]) ** 2
    out[0], out[1], out[2], out[3] = a, b, c, e


@inline
def _decide(
    point: Floats,
    centroids: Floats,
    tile: Singles,
    words: int,
    slot: int,
    unscale: float,
    exactly: bool,
) -> tuple[int, float]:
    """The nearest centroid by differences, and a lower bound on its lead over the next."""
    label, best, second, limit = 0, math.inf, math.inf, math.inf
    d, likely = point.shape[1], int(tile[LABEL, slot])
    if d >= WIDE:
        limit = _estimate(point, 0, centroids, likely) * 1.001 + _UNDERFLOW**2
    for cluster in range(len(centroids)):
        distance = floor_of(tile, words, slot, cluster) * unscale * unscale if d >= WIDE else 0.0
        if not distance > limit:
            if exactly:
                distance = _squared_distance(point, 0, centroids, cluster)
            else:
                distance = _estimate(point, 0, centroids, cluster)
        if distance < best:
            label, best, second = cluster, distance, best
        elif distance < second:
            second = distance
    error = _error(d)
    return label, math.sqrt(second) * (1 - error) - math.sqrt(best) * (1 + error) - _UNDERFLOW


@inline
def _add_number(sums: Floats, cluster: int, axis: int, value: float) -> int:
    sums[cluster, HIGH, axis], lost = _two_sum(sums[cluster, HIGH, axis], value)
    sums[cluster, LOW, axis] += lost
    return _size_bits(value)


@inline
def _add(sums: Floats, cluster: int, points: Floats, row: int, sign: float) -> int:
    """Add a row to a cluster's sums, or take it out. Returns the bits of its largest number."""
    if points.shape[1] == 2:  # the usual case, in which a loop costs more than its body
        peak = _add_number(sums, cluster, 0, sign * points[row, 0])
        return max(peak, _add_number(sums, cluster, 1, sign * points[row, 1]))
    peak = 0
    for axis in range(points.shape[1]):
        peak = max(peak, _add_number(sums, cluster, axis, sign * points[row, axis]))
    return peak


@kernel
def _move_rows(state: State, shard: Index, changes: Changes) -> None:
    """Give rows of one shard their new labels, and correct its sums."""
    points, labels = state.points, state.labels
    sums, counts, peaks = state.sums[shard], state.counts[shard], state.peaks[shard]
    d = points.shape[1]
    ahead = 1 + _PREFETCHED // (d + 16)
    for place in range(len(changes)):
        if d >= WIDE and place + ahead < len(changes):
            for axis in range(0, min(d, _PREFETCHED), CACHE_LINE):
                prefetch(points[changes[place + ahead, 0], axis:])
        row, new = np.uint32(changes[place, 0]), np.uint32(changes[place, 1])
        old, labels[row] = labels[row], new
        peaks[old] = max(peaks[old], _add(sums, old, points, int(row), -1.0))
        _add(sums, int(new), points, int(row), 1.0)
        counts[old] -= 1
        counts[new] += 1


@inline
def _span(state: State, shard: Index) -> tuple[int, int]:
    n, shards = len(state.labels), len(state.sums)
    return int(n * shard // shards), int(n * (shard + 1) // shards)


@inline
def _add_up(state: State, shard: int) -> None:
    """Take a shard's sums and counts afresh."""
    start, stop = _span(state, shard)
    points, labels = state.points[start:stop], state.labels[start:stop]
    sums, counts = state.sums[shard], state.counts[shard]
    for cluster in range(len(state.retired)):
        counts[cluster] = state.peaks[shard, cluster] = 0
        for axis in range(points.shape[1]):
            sums[cluster, HIGH, axis] = sums[cluster, LOW, axis] = 0.0
    for row in range(len(labels)):
        _add(sums, labels[row], points, row, 1.0)
        counts[labels[row]] += 1


@inline
def begin_assign(state: State, status: Counts) -> None:
    """Add the centroids' last moves to the drift, set up the prefilter, and offer the shards."""
    updates, k = state.counters[UPDATES], len(state.retired)
    centroids, before = state.centroids[updates], state.centroids[max(updates - 1, 0)]
    drift, moves = state.drift[0], state.drift[1]
    set_weights(state.weights, centroids, state.centre, state.scale)
    state.counters[FIRST_NAN] = -1
    longest = second = 0.0
    for cluster in range(k - 1, -1, -1):
        move = math.sqrt(_estimate(centroids, cluster, before, cluster))
        if state.retired[cluster]:
            move = 0.0
        elif math.isnan(move):
            move = math.inf
            if math.isnan(centroids[cluster, 0]):
                state.counters[FIRST_NAN] = cluster
        moves[cluster] = move
        longest, second = max(longest, move), max(second, min(longest, move))
    error = _error(centroids.shape[1])
    for cluster in range(k):
        # A lead shrinks by at most the move of its own centroid and the longest of the others.
        closing = moves[cluster] + (second if moves[cluster] == longest else longest)
        drift[cluster] = (drift[cluster] + closing * (1 + error) + _UNDERFLOW) * (1 + _ROUNDING)
    for shard in range(len(state.sums)):
        change_status(status, shard, IDLE, READY)


@inline
def _queue_due_rows(state: State, start: int, stop: int) -> int:
    labels, margins = state.labels[start:stop], state.margins[start:stop]
    queue, drift = state.queue[start:stop], state.drift[0]
    if state.counters[UPDATES] == 0:
        for row in range(len(labels)):
            queue[row] = row
        return len(labels)
    due = 0
    for first in range(0, len(labels), WIDTH):
        # Noted as bits, since a branch for each row would be mispredicted.
        tile_labels, tile_margins, bits = labels[first:], margins[first:], 0
        for slot in range(min(WIDTH, len(tile_labels))):
            bits |= int(tile_margins[slot] <= drift[tile_labels[slot]]) << slot
        while bits:
            queue[np.uint64(due)] = first + lowest_bit(bits)
            due, bits = due + 1, bits & bits - 1
    return due


@kernel
def _settle(
    point: Floats, centroids: Floats, tile: Singles, words: int, slot: int, unscale: float
) -> float:
    """Put the label of a row that the prefilter left in doubt in the tile. Returns its lead."""
    label, lead = 0, 0.0
    if point.shape[1] >= WIDE:
        label, lead = _decide(point, centroids, tile, words, slot, unscale, False)
    if not lead > 0:
        label, lead = _decide(point, centroids, tile, words, slot, unscale, True)
    tile[LABEL, slot] = label
    return lead


@inline
def _assign_shard(state: State, status: Counts, shard: int) -> None:
    start, stop = _span(state, shard)
    points, labels = state.points[start:stop], state.labels[start:stop]
    queue, margins = state.queue[start:stop], state.margins[start:stop]
    packed, words = state.packed[start:stop], state.packed.shape[1]
    first_labels = state.first_labels[start:stop]
    sums, counts, tile = state.sums[shard], state.counts[shard], state.tiles[shard]
    updates, first_nan = state.counters[UPDATES], state.counters[FIRST_NAN]
    centroids, drift = state.centroids[updates], state.drift[0]
    d, unscale, will_update = points.shape[1], 1 / state.scale, len(state.centroids) > 1
    found, leads = tile[LABEL], tile[LEAD]
    changes = state.log[state.counters[LOGGED] + start :]  # end_assign() closes the gaps
    due, moved = _queue_due_rows(state, start, stop), 0
    for first in range(0, due, WIDTH):
        if is_dismissed(status):
            break
        rows = queue[first : min(first + WIDTH, due)]
        if d < WIDE:
            prefilter_narrow(points, rows, state.centre, state.scale, state.weights, tile)
        else:
            for slot in range(0 if updates else len(rows)):
                pack(points[rows[slot]], state.centre, state.scale, packed[rows[slot]])
            prefilter_wide(packed, queue[first:due], d, len(centroids), state.weights, tile)
        movers = 0  # a bit for each slot
        for slot in range(len(rows)):
            row, lead = rows[slot], float(np.float64(leads[slot])) * unscale
            if first_nan >= 0:
                found[slot] = first_nan
            elif not lead > 0:
                lead = _settle(points[row : row + 1], centroids, tile, words, slot, unscale)
            label = np.uint32(found[slot])
            margins[row] = (drift[label] + lead) * (1 - _ROUNDING)
            movers |= int(label != labels[row]) << slot
        if updates:
            while movers:
                slot, movers = lowest_bit(movers), movers & movers - 1
                changes[moved, 0], changes[moved, 1] = start + rows[slot], found[slot]
                moved += 1
            continue
        for slot in range(len(rows)):  # the first labels, while the rows are still in the cache
            row, label = rows[slot], np.uint32(found[slot])
            labels[row] = first_labels[row] = label
            counts[label] += 1
            if will_update:
                _add(sums, int(label), points, row, 1.0)
    _move_rows(state, shard, changes[:moved])
    state.moved[shard] = moved


@kernel
def assign_shards(state: State, status: Counts, first: Index) -> None:
    """Assign every free shard. Each thread starts at its own `first`, which is in its cache."""
    shards = len(state.sums)
    for offset in range(shards):
        shard = int(first + offset) % shards
        if change_status(status, shard, READY, TAKEN):
            _assign_shard(state, status, shard)
            change_status(status, shard, TAKEN, IDLE)


@kernel
def help_assign(state: State, status: Counts, first: int) -> None:
    """What a helper thread does until it is dismissed."""
    while not is_dismissed(status):
        assign_shards(state, status, first)
        yield_core()


@inline
def _record_step(state: State, step: int) -> None:
    state.log_ends[step] = state.counters[LOGGED]
    for cluster in range(len(state.retired)):
        size = 0
        for shard in range(len(state.counts)):
            size += state.counts[shard, cluster]
        state.sizes[step, cluster] = size


@inline
def end_assign(state: State, status: Counts) -> bool:
    """Wait for the helpers, record the assign, and say whether it changed a label."""
    updates, log = state.counters[UPDATES], state.log
    before = end = state.counters[LOGGED]
    for shard in range(len(state.sums)):
        while not change_status(status, shard, IDLE, IDLE):
            yield_core()
        changes = log[before + _span(state, shard)[0] :]
        for place in range(state.moved[shard]):
            log[end + place, 0], log[end + place, 1] = changes[place, 0], changes[place, 1]
        end += state.moved[shard]
    state.counters[LOGGED] = end
    _record_step(state, 2 * updates + 1)
    return bool(updates == 0 or end > before)


@kernel
def transfer(state: State, row: int, cluster: int) -> None:
    """Give a row to another cluster, as part of the coming update."""
    shard, end = np.int64(0), state.counters[LOGGED]
    while _span(state, shard)[1] <= row:
        shard += 1
    state.log[end, 0], state.log[end, 1] = row, cluster
    _move_rows(state, shard, state.log[end : end + 1])
    state.counters[LOGGED], state.margins[row] = end + 1, -math.inf


@inline
def _take_means(state: State, step: int, means: Floats) -> bool:
    """Fill in the means, NaN for 0/0. False if removing an outlier cost a sum its digits."""
    sums, sound = state.sums, True
    highs, lows = sums[-1, -1, HIGH], sums[-1, -1, LOW]  # among the unused places
    for cluster in range(len(means)):
        size, mean, peak, largest = state.sizes[step, cluster], means[cluster], 0, 0
        for axis in range(len(mean)):
            highs[axis] = lows[axis] = 0.0
        for shard in range(len(sums)):
            part, peak = sums[shard, cluster], max(peak, state.peaks[shard, cluster])
            for axis in range(len(mean)):
                highs[axis], lost = _two_sum(highs[axis], part[HIGH, axis])
                lows[axis] += lost + part[LOW, axis]
        for axis in range(len(mean)):
            high, low = _two_sum(highs[axis], lows[axis])
            mean[axis] = _divide(high, low, size) if size else math.nan
            largest = max(largest, _size_bits(high))
        if size and _from_bits(peak) > _CANCELLATION * _from_bits(largest):
            sound = False
    return sound


@kernel
def move_to_means(state: State, afresh: bool | np.bool_) -> None:
    """Record an update. With `afresh`, the sums are first taken from the labels."""
    state.counters[UPDATES] += 1
    updates = state.counters[UPDATES]
    while True:
        for shard in range(len(state.sums) if afresh else 0):
            _add_up(state, shard)
        _record_step(state, 2 * updates)
        if _take_means(state, 2 * updates, state.centroids[updates]):
            return
        afresh = True
