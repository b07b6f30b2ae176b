"""Nearest centroids for WIDTH rows at once in float32, with a bound on the error.

The prefilter only ever proves a label. A row that it leaves in doubt is decided by exact
differences, so the shortcut |x|² - 2x·c + |c|² can cost time here, but never a wrong cluster.
"""

import numpy as np

from kmeans_core.fast.compiling import inline
from kmeans_core.fast.simd import (
    BLOCK,
    WIDTH,
    Vector,
    broadcast,
    if_less,
    load,
    multiply_add,
    sqrt,
    store,
    transpose_block,
)
from kmeans_core.fast.state import GROUP, Indices, Singles
from kmeans_core.points import Floats

_FAR = 2.0**110  # a squared length up to which no float32 sum overflows
_UNDERFLOW = 1e-30


@inline
def _error(d: int) -> float:
    """Twice what rounding can add to a squared distance, as a share of |x|² + |c|²."""
    return (d + 6) * 2.0**-22


@inline
def set_weights(weights: Singles, centroids: Floats, centre: Floats, scale: float) -> None:
    """Give each centroid the row (-2c, |c|² less its error). A NaN centroid never wins."""
    k, d = centroids.shape
    for cluster in range(len(weights)):
        weights[cluster, d] = np.inf
    for cluster in range(k):
        length = 0.0
        for axis in range(d):
            value = (centroids[cluster, axis] - centre[axis]) * scale
            weights[cluster, axis] = -2 * value
            length += value * value
        weights[cluster, d] = length * (1 - _error(d))
        if not length < _FAR:
            for axis in range(d):
                weights[cluster, axis] = 0.0
            # Too far to estimate, so use a lower bound on its distance.
            weights[cluster, d] = _FAR / 2 if length >= _FAR else np.inf


@inline
def _rank(
    score: Vector, cluster: int, best: Vector, second: Vector, label: Vector
) -> tuple[Vector, Vector, Vector]:
    loser = if_less(best, score, score, best)
    return (
        if_less(score, best, score, best),
        if_less(loser, second, loser, second),
        if_less(score, best, broadcast(np.float32(cluster)), label),
    )


@inline
def _gather(points: Floats, rows: Indices, centre: Floats, scale: float, tile: Singles) -> None:
    """Copy the rows into the tile, transposed: tile[axis] holds that column of each."""
    d, count = points.shape[1], min(len(rows), WIDTH)
    if d >= BLOCK and count == WIDTH:
        for slot in range(0, WIDTH, BLOCK):
            for axis in range(0, d, BLOCK):
                transpose_block(points, rows, centre, scale, tile, slot, min(axis, d - BLOCK))
        return
    for axis in range(d):
        middle = centre[axis]
        for slot in range(count):
            tile[axis, slot] = (points[rows[slot], axis] - middle) * scale


@inline
def prefilter(
    points: Floats, rows: Indices, centre: Floats, scale: float, weights: Singles, tile: Singles
) -> None:
    """For the first WIDTH rows, put the likely label in tile[d] and its lead in tile[d + 1].

    The lead is a lower bound on how much farther the second nearest centroid is than the nearest,
    times `scale`. Where it is positive, the label is certain.
    """
    d = points.shape[1]
    _gather(points, rows, centre, scale, tile)
    zero = length = label = broadcast(np.float32(0))
    for axis in range(d):
        length = multiply_add(load(tile, axis), load(tile, axis), length)
    best = second = broadcast(np.float32(_FAR))
    for group in range(len(weights) // GROUP):
        j = GROUP * group
        a, b = broadcast(weights[j, d]), broadcast(weights[j + 1, d])
        c, e = broadcast(weights[j + 2, d]), broadcast(weights[j + 3, d])
        for axis in range(d):
            x = load(tile, axis)
            a = multiply_add(x, broadcast(weights[j, axis]), a)
            b = multiply_add(x, broadcast(weights[j + 1, axis]), b)
            c = multiply_add(x, broadcast(weights[j + 2, axis]), c)
            e = multiply_add(x, broadcast(weights[j + 3, axis]), e)
        best, second, label = _rank(a, j, best, second, label)
        best, second, label = _rank(b, j + 1, best, second, label)
        best, second, label = _rank(c, j + 2, best, second, label)
        best, second, label = _rank(e, j + 3, best, second, label)
    # Now score + |x|² less its error is at most the true squared distance. The nearest
    # centroid's own error is bounded through |c|² <= 2|x|² + 2|x - c|².
    error = broadcast(np.float32(_error(d)))
    slack = multiply_add(length, error, broadcast(np.float32(_UNDERFLOW)))
    near, far = best + length, second + length - slack
    near = if_less(near, zero, zero, near)
    near = multiply_add(multiply_add(near, error, slack), broadcast(np.float32(6)), near)
    usable = if_less(best, broadcast(np.float32(_FAR / 4)), error, broadcast(np.float32(1)))
    lead = sqrt(if_less(far, zero, zero, far)) * broadcast(np.float32(1 - 2.0**-21)) - sqrt(near)
    store(tile, d, label)
    store(tile, d + 1, if_less(usable, broadcast(np.float32(1 / 16)), lead, zero))
