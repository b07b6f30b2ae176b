"""Nearest centroids for WIDTH rows at once in float32 or int16, with a bound on the error.

The prefilter only ever proves a label. A row that it leaves in doubt is decided by exact
differences, so the shortcut |x|² - 2x·c + |c|² can cost time here, but never a wrong cluster.
"""

import numpy as np

from kmeans_core.fast.compiling import inline, kernel
from kmeans_core.fast.packing import FAR, LENGTH, UNIT, WIDE, Singles, pack, pairs_in, product_error
from kmeans_core.fast.simd import (
    BLOCK,
    WIDTH,
    Vector,
    add_pair_products,
    broadcast,
    if_less,
    load,
    maximum,
    multiply_add,
    sqrt,
    store,
    to_singles,
    transpose_rows,
    two_lowest,
)
from kmeans_core.fast.state import GROUP, LABEL, LEAD, ROWS, Indices
from kmeans_core.points import Floats

_UNDERFLOW = 1e-30


@inline
def _error(d: int) -> float:
    """Twice what rounding can add to a squared distance, as a share of |x|² + |c|²."""
    return ((d if d < WIDE else 4) + 6) * 2.0**-22  # integers add up without rounding


@inline
def set_weights(weights: Singles, centroids: Floats, centre: Floats, scale: float) -> None:
    """Give each centroid a row: -2c or c packed, then |c|² less its error. NaN never wins."""
    k, d = centroids.shape
    for cluster in range(len(weights)):
        weights[cluster, -1] = np.inf
    for cluster in range(k):
        length = 0.0
        if d >= WIDE:
            length = pack(centroids[cluster], centre, scale, weights[cluster, :-1])
        else:
            for axis in range(d):
                value = (centroids[cluster, axis] - centre[axis]) * scale
                weights[cluster, axis] = -2 * value
                length += value * value
        weights[cluster, -1] = length * (1 - _error(d))
        if not length < FAR:
            for word in range(weights.shape[1]):
                weights[cluster, word] = 0.0
            # Too far to estimate, so use a lower bound on its distance.
            weights[cluster, -1] = FAR / 2 if length >= FAR else np.inf


@inline
def _rank(
    score: Vector, cluster: int, best: Vector, second: Vector, label: Vector
) -> tuple[Vector, Vector, Vector]:
    label = if_less(score, best, broadcast(np.float32(cluster)), label)
    best, second = two_lowest(score, best, second)
    return best, second, label


@inline
def prefilter_narrow(
    points: Floats, rows: Indices, centre: Floats, scale: float, weights: Singles, tile: Singles
) -> None:
    """For the first WIDTH rows, put the likely label in tile[LABEL] and its lead in tile[LEAD].

    The lead is a lower bound on how much farther the second nearest centroid is than the nearest,
    times `scale`. Where it is positive, the label is certain.
    """
    d, columns = points.shape[1], tile[ROWS:]
    for axis in range(d):
        middle = centre[axis]
        for slot in range(min(len(rows), WIDTH)):
            columns[axis, slot] = (points[rows[slot], axis] - middle) * scale
    length = label = broadcast(np.float32(0))
    for axis in range(d):
        length = multiply_add(load(columns, axis), load(columns, axis), length)
    best = second = broadcast(np.float32(FAR))
    for group in range(len(weights) // GROUP):
        j = GROUP * group
        a, b = broadcast(weights[j, d]), broadcast(weights[j + 1, d])
        c, e = broadcast(weights[j + 2, d]), broadcast(weights[j + 3, d])
        for axis in range(d):
            x = load(columns, axis)
            a = multiply_add(x, broadcast(weights[j, axis]), a)
            b = multiply_add(x, broadcast(weights[j + 1, axis]), b)
            c = multiply_add(x, broadcast(weights[j + 2, axis]), c)
            e = multiply_add(x, broadcast(weights[j + 3, axis]), e)
        best, second, label = _rank(a, j, best, second, label)
        best, second, label = _rank(b, j + 1, best, second, label)
        best, second, label = _rank(c, j + 2, best, second, label)
        best, second, label = _rank(e, j + 3, best, second, label)
    _conclude(tile, d, length, best, second, label)


@kernel
def prefilter_wide(
    packed: Singles, rows: Indices, d: int, k: int, weights: Singles, tile: Singles
) -> None:
    """As prefilter_narrow(), on packed rows. It also leaves in the tile what floor_of() reads."""
    words = packed.shape[1]
    columns, scores = tile[ROWS:], tile[ROWS + words :]
    for slot in range(0, min(len(rows), WIDTH), BLOCK):
        transpose_rows(packed, rows, columns, slot)
    for j in range(0, k, 2):  # more centroids at once would not fit the registers of AVX2
        a = b = broadcast(np.int32(0))
        first, other = weights[j], weights[j + 1]
        for word in range(pairs_in(d)):
            x = load(columns, word)
            a = add_pair_products(a, x, broadcast(first[word]))
            b = add_pair_products(b, x, broadcast(other[word]))
        store(scores, j, to_singles(a))
        store(scores, j + 1, to_singles(b))
    error = broadcast(np.float32(product_error(d)))
    best = second = broadcast(np.float32(FAR))
    label = broadcast(np.float32(0))
    for j in range(k):
        units = load(columns, words - UNIT) * broadcast(np.float32(-2) * weights[j, words - UNIT])
        score = multiply_add(load(scores, j) + error, units, broadcast(weights[j, words]))
        store(scores, j, score)
        best, second, label = _rank(score, j, best, second, label)
    store(tile, LABEL, label)
    for slot in range(WIDTH):  # how far the best score may lie above the least that it can be
        unit = weights[np.uint32(tile[LABEL, slot]), words - UNIT]
        tile[LEAD, slot] = unit * columns[words - UNIT, slot] * np.float32(4 * product_error(d))
    _conclude(tile, d, load(columns, words - LENGTH), best + load(tile, LEAD), second, label)


@inline
def floor_of(tile: Singles, words: int, slot: int, cluster: int) -> float:
    """After prefilter_wide(), a lower bound on a row's squared distance, times scale²."""
    length = float(np.float64(tile[ROWS + words - LENGTH, slot]))
    return float(tile[ROWS + words + cluster, slot] + length * (1 - _error(WIDE)) - _UNDERFLOW)


@inline
def _conclude(
    tile: Singles, d: int, length: Vector, best: Vector, second: Vector, label: Vector
) -> None:
    # A score + |x|² less its error is at most the true squared distance. The nearest
    # centroid's own error is bounded through |c|² <= 2|x|² + 2|x - c|².
    zero, error = broadcast(np.float32(0)), broadcast(np.float32(_error(d)))
    slack = multiply_add(length, error, broadcast(np.float32(_UNDERFLOW)))
    near, far = best + length, second + length - slack
    near = maximum(zero, near)
    near = multiply_add(multiply_add(near, error, slack), broadcast(np.float32(6)), near)
    lead = sqrt(maximum(zero, far)) * broadcast(np.float32(1 - 2.0**-21)) - sqrt(near)
    store(tile, LABEL, label)
    store(tile, LEAD, if_less(best, broadcast(np.float32(FAR / 4)), lead, zero))
