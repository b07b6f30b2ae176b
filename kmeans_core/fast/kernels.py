"""The inner loops of assign and update: the one place where speed may cost clarity.

An assign skips the rows that Hamerly's bound shows cannot have changed cluster, and an update
reads sums that are corrected only for the rows that moved. Neither changes a result.
"""

import math

import numpy as np

from kmeans_core.fast.compiling import inline, kernel
from kmeans_core.fast.prefilter import prefilter, set_weights
from kmeans_core.fast.shard_sync import IDLE, READY, TAKEN, change_status, yield_core
from kmeans_core.fast.simd import WIDTH
from kmeans_core.fast.state import FIRST_NAN, HIGH, LOGGED, LOW, PEAK, UPDATES, Counts, State
from kmeans_core.points import Floats, Integers

_ROUNDING = 2.0**-51
_UNDERFLOW = 1e-150  # a distance whose square may have lost digits
_CANCELLATION = 2.0**30


@inline
def _squared_distance(a: Floats, row_a: int, b: Floats, row_b: int) -> float:
    distance = 0.0
    for axis in range(a.shape[1]):
        difference = a[row_a, axis] - b[row_b, axis]
        distance += difference * difference
    return distance


@inline
def _distance_or_more(a: Floats, row_a: int, b: Floats, row_b: int, limit: float) -> float:
    """The squared distance, or a part of its sum that is already past the limit.

    Using this for _squared_distance() too makes runs on 64 columns a fifth slower.
    """
    distance = 0.0
    for axis in range(a.shape[1]):
        difference = a[row_a, axis] - b[row_b, axis]
        distance += difference * difference
        if axis % 8 == 7 and distance > limit:
            break
    return distance


@kernel
def largest(bits: Counts) -> np.float64:
    """The largest size of these floats. Without a sign they sort as their bits do, NaN last."""
    found = 0
    for place in range(len(bits)):
        found = max(found, bits[place] & 0x7FFF_FFFF_FFFF_FFFF)
    return np.int64(found).view(np.float64)


@kernel
def measure(
    points: Floats, centroids: Floats, labels: Integers, out: Floats, first: int, last: int
) -> None:
    """Fill out[first:last] with each point's squared distance to the centroid of its label."""
    points, labels, out = points[first:last], labels[first:last], out[first:last]
    for row in range(len(points)):
        label = np.uint32(labels[row])
        if label < len(centroids):
            out[row] = _squared_distance(points, row, centroids, int(label))
        else:
            out[row] = math.nan


@inline
def _decide(points: Floats, row: int, centroids: Floats, likely: int) -> tuple[int, float]:
    """The nearest centroid by exact differences, and a lower bound on its lead over the next."""
    label, best, second = 0, math.inf, math.inf
    limit = 2 * _squared_distance(points, row, centroids, likely)
    for cluster in range(len(centroids)):
        distance = _distance_or_more(points, row, centroids, cluster, limit)
        if distance < best:
            label, best, second = cluster, distance, best
        elif distance < second:
            second = distance
    error = (points.shape[1] + 4) * _ROUNDING
    return label, math.sqrt(second) * (1 - error) - math.sqrt(best) * (1 + error) - _UNDERFLOW


@inline
def _two_sum(a: float, b: float) -> tuple[float, float]:
    """a + b, and exactly what rounding took from it (Knuth)."""
    high = a + b
    part = high - a
    return high, (a - (high - part)) + (b - part)


@inline
def _add_number(sums: Floats, cluster: int, axis: int, value: float, sign: float) -> None:
    sums[cluster, HIGH, axis], lost = _two_sum(sums[cluster, HIGH, axis], sign * value)
    sums[cluster, LOW, axis] += lost
    if sign < 0:
        sums[cluster, PEAK, axis] = max(sums[cluster, PEAK, axis], abs(value))


@inline
def _add(sums: Floats, cluster: int, points: Floats, row: int, sign: float) -> None:
    if points.shape[1] == 2:  # the usual case, in which a loop costs more than its body
        _add_number(sums, cluster, 0, points[row, 0], sign)
        _add_number(sums, cluster, 1, points[row, 1], sign)
        return
    for axis in range(points.shape[1]):
        _add_number(sums, cluster, axis, points[row, axis], sign)


@inline
def _span(state: State, shard: int) -> tuple[int, int]:
    n, shards = len(state.labels), len(state.sums)
    return n * shard // shards, n * (shard + 1) // shards


@inline
def _add_up(state: State, shard: int) -> None:
    """Take a shard's sums and counts afresh."""
    start, stop = _span(state, shard)
    points, labels = state.points[start:stop], state.labels[start:stop]
    sums, counts = state.sums[shard], state.counts[shard]
    for cluster in range(len(state.retired)):
        counts[cluster] = 0
        for axis in range(points.shape[1]):
            sums[cluster, HIGH, axis] = sums[cluster, LOW, axis] = sums[cluster, PEAK, axis] = 0.0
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
        move = math.sqrt(_squared_distance(centroids, cluster, before, cluster))
        if state.retired[cluster]:
            move = 0.0
        elif math.isnan(move):
            move = math.inf
            if math.isnan(centroids[cluster, 0]):
                state.counters[FIRST_NAN] = cluster
        moves[cluster] = move
        longest, second = max(longest, move), max(second, min(longest, move))
    error = (centroids.shape[1] + 4) * _ROUNDING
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
    due = np.uint64(0)
    for row in range(len(labels)):
        queue[due] = row
        due += np.uint64(margins[row] <= drift[labels[row]])
    return int(due)


@inline
def _assign_shard(state: State, shard: int) -> None:
    start, stop = _span(state, shard)
    points, labels = state.points[start:stop], state.labels[start:stop]
    queue, margins = state.queue[start:stop], state.margins[start:stop]
    sums, counts, tile = state.sums[shard], state.counts[shard], state.tiles[shard]
    updates, first_nan = state.counters[UPDATES], state.counters[FIRST_NAN]
    centroids, drift = state.centroids[updates], state.drift[0]
    d, unscale, will_update = points.shape[1], 1 / state.scale, len(state.centroids) > 1
    found, leads, donors = tile[d], tile[d + 1], state.donors[shard]
    due, moved = _queue_due_rows(state, start, stop), np.uint64(0)
    for first in range(0, due, WIDTH):
        rows = queue[first : min(first + WIDTH, due)]
        prefilter(points, queue[first:due], state.centre, state.scale, state.weights, tile)
        before = moved
        for slot in range(len(rows)):
            row = rows[slot]
            label, lead = np.uint32(found[slot]), float(np.float64(leads[slot])) * unscale
            if first_nan >= 0:
                label = np.uint32(first_nan)
            elif not lead > 0:
                decided, lead = _decide(points, row, centroids, int(label))
                label = np.uint32(decided)
            margins[row] = (drift[label] + lead) * (1 - _ROUNDING)
            # No branch, which would be mispredicted: always write, and count only if it moved.
            queue[moved], donors[moved - before] = row, labels[row]
            moved += np.uint64((label != labels[row]) | (updates == 0))
            labels[row] = label
        rows = queue[before:moved]
        for place in range(len(rows)):
            row = rows[place]
            counts[labels[row]] += 1
            if will_update:
                _add(sums, labels[row], points, row, 1.0)
            if updates:
                counts[donors[place]] -= 1
                _add(sums, donors[place], points, row, -1.0)
    for row in range(0 if updates else len(labels)):
        state.first_labels[start:stop][row] = labels[row]
    state.moved[shard] = moved


@inline
def assign_shards(state: State, status: Counts, first: int) -> None:
    """Assign every free shard. Each thread starts at its own `first`, which is in its cache."""
    shards = len(state.sums)
    for offset in range(shards):
        shard = (first + offset) % shards
        if change_status(status, shard, READY, TAKEN):
            _assign_shard(state, shard)
            change_status(status, shard, TAKEN, IDLE)


@kernel
def help_assign(state: State, status: Counts, first: int) -> None:
    """What a helper thread does until it is dismissed."""
    while change_status(status, len(state.sums), IDLE, IDLE):
        assign_shards(state, status, first)
        yield_core()


@inline
def _log(state: State, row: int) -> None:
    place = state.counters[LOGGED]
    state.log[place, 0], state.log[place, 1] = row, state.labels[row]
    state.counters[LOGGED] = place + 1


@inline
def _record_step(state: State, step: int) -> None:
    state.log_ends[step] = state.counters[LOGGED]
    for cluster in range(len(state.retired)):
        size = 0
        for shard in range(len(state.counts)):
            size += state.counts[shard, cluster]
        state.sizes[step, cluster] = size


@inline
def end_assign(state: State, status: Counts) -> int:
    """Wait for the helpers, record the assign, and return how many labels it changed."""
    updates, changed = state.counters[UPDATES], 0
    for shard in range(len(state.sums)):
        while not change_status(status, shard, IDLE, IDLE):
            yield_core()
        start, moved = _span(state, shard)[0], state.moved[shard]
        changed += moved
        for place in range(moved if updates else 0):
            _log(state, start + state.queue[start + place])
    _record_step(state, 2 * updates + 1)
    return changed


@kernel
def transfer(state: State, row: int, cluster: int) -> None:
    """Give a row to another cluster, as part of the coming update."""
    shard, donor = 0, state.labels[row]
    while _span(state, shard)[1] <= row:
        shard += 1
    _add(state.sums[shard], donor, state.points, row, -1.0)
    _add(state.sums[shard], cluster, state.points, row, 1.0)
    state.counts[shard, donor] -= 1
    state.counts[shard, cluster] += 1
    state.labels[row], state.margins[row] = cluster, -math.inf
    _log(state, row)


@inline
def _divide(high: float, low: float, count: int) -> float:
    """(high + low) / count, rounded once, so that the mean of equal numbers is that number."""
    mean = (high + low) / count
    upper = mean * 134217729.0
    upper -= upper - mean  # Veltkamp's split, whose halves multiply exactly
    return mean + (((high - upper * count) - (mean - upper) * count) + low) / count


@inline
def _take_means(state: State, step: int, means: Floats) -> bool:
    """Fill in the means, NaN for 0/0. False if removing an outlier cost a sum its digits."""
    sums, sound = state.sums, True
    for cluster in range(len(means)):
        size, peak, largest = state.sizes[step, cluster], 0.0, 0.0
        for axis in range(means.shape[1]):
            high = low = 0.0
            for shard in range(len(sums)):
                high, lost = _two_sum(high, sums[shard, cluster, HIGH, axis])
                low += lost + sums[shard, cluster, LOW, axis]
                peak = max(peak, sums[shard, cluster, PEAK, axis])
            high, low = _two_sum(high, low)
            means[cluster, axis] = _divide(high, low, size) if size else math.nan
            largest = max(largest, abs(high))
        if size and peak > _CANCELLATION * largest:
            sound = False
    return sound


@inline
def move_to_means(state: State, afresh: bool) -> None:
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
