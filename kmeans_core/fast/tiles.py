"""Points in tiles of WIDTH rows, whose exact distances to one target fill a vector."""

from weakref import WeakKeyDictionary

import numpy as np

from kmeans_core.fast.compiling import inline
from kmeans_core.fast.simd import WIDTH, Vector, broadcast, load
from kmeans_core.points import Floats, Points
from kmeans_core.threads import share

_kept: WeakKeyDictionary[Points, Floats] = WeakKeyDictionary()


def tiles_of(data: Points) -> Floats:
    """as_tiles(), kept for the next job on the same points."""
    if (tiles := _kept.get(data)) is None:
        tiles = _kept[data] = as_tiles(data.values)
    return tiles


def as_tiles(points: Floats) -> Floats:
    """The points as (tiles, d, WIDTH), filled up with zeros."""
    n, d = points.shape
    full, rest = divmod(n, WIDTH)
    tiles = np.zeros((full + bool(rest), d, WIDTH))
    source = points[: n - rest].reshape(full, WIDTH, d).transpose(0, 2, 1)
    share(lambda first, last: np.copyto(tiles[first:last], source[first:last]), full, n * d)
    tiles[full:, :, :rest] = points[n - rest :].T
    return tiles


@inline
def squared_distances(tile: Floats, target: Floats) -> Vector:
    difference = load(tile, 0) - broadcast(target[0])
    distances = difference * difference
    for axis in range(1, len(tile)):
        difference = load(tile, axis) - broadcast(target[axis])
        distances = distances + difference * difference
    return distances
