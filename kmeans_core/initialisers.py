"""Ways to choose the first centroids. A new one is a function and a row of INITIALISERS."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from kmeans_core.backend import backend_for
from kmeans_core.checks import (
    Floats,
    Integers,
    Points,
    check_centroids,
    check_points,
    first_distinct,
    frozen,
)
from kmeans_core.distances import cluster_means, nearest
from kmeans_core.principal_axis import principal_axis

Tick = Callable[[], None]  # called between pieces of long work, which it may cancel by raising
_MOST_SPLITS_KEPT = 100  # their size grows with the square of K
_NUMBERS_A_TICK = 4_000_000  # filling fresh memory is slow


class Start(NamedTuple):
    """First centroids, and how they came about."""

    centroids: Floats
    labels: Integers | None = None
    rows: Sequence[int] | Integers = ()  # the rows picked, in order
    candidates: Integers | None = None  # the rows tried for each pick after the first
    splits: tuple[Floats, ...] = ()  # the centroids when there were 1, 2, ... K of them


@dataclass(frozen=True)
class Initialiser:
    """A row of INITIALISERS: the function, and what is true of it."""

    function: Callable[[Points, int, Generator, Tick], Start]
    uses_seed: bool = True
    # How it picks rows, if it does: uniformly, in proportion to squared distance, or the farthest.
    picks_by: Literal["chance", "weight", "distance"] | None = None


def random_partition(data: Points, k: int, rng: Generator, tick: Tick) -> Start:
    labels = rng.integers(k, size=len(data.values), dtype=np.int32)
    means = cluster_means(data, labels, k)
    if (unused := np.isnan(means[:, 0])).any():
        means[unused] = cluster_means(data, np.zeros_like(labels), 1)
    return Start(means, labels=frozen(labels))


def random_points(data: Points, k: int, rng: Generator, tick: Tick) -> Start:
    n = len(data.values)
    order = rng.choice(n, k, replace=False)
    rows = first_distinct(data.values, k, order)
    if len(rows) < k:
        rows = first_distinct(data.values, k, np.concatenate([order, rng.permutation(n)]))
    return Start(data.values[rows], rows=rows)


def unit_box(data: Points, k: int, rng: Generator, tick: Tick) -> Start:
    return Start(rng.random((k, data.values.shape[1])))


def bounding_box(data: Points, k: int, rng: Generator, tick: Tick) -> Start:
    low, high = data.values.min(axis=0), data.values.max(axis=0)
    return Start(low + (high - low) * rng.random((k, len(low))))


def farthest_first(data: Points, k: int, rng: Generator, tick: Tick) -> Start:
    seeding = backend_for(data.values.size * k).seeding(data, 1)
    rows = [int(rng.integers(len(data.values)))]
    while len(rows) < k:
        tick()
        seeding.add(rows[-1])
        rows.append(int(seeding.weights.argmax()))
    return Start(data.values[rows], rows=rows)


def k_means_plus_plus(data: Points, k: int, rng: Generator, tick: Tick, trials: int = 1) -> Start:
    seeding = backend_for((data.values.size + 5_000) * k * (trials + 1)).seeding(data, trials)
    shares = rng.random((k, trials))
    rows, candidates = np.empty(k, np.int64), np.empty((k, trials), np.int64)
    rows[0] = shares[0, 0] * len(data.values)
    seeding.pick_rows(shares, candidates, rows, tick)
    return Start(data.values[rows], rows=rows, candidates=candidates[1:] if trials > 1 else None)


def greedy_k_means_plus_plus(data: Points, k: int, rng: Generator, tick: Tick) -> Start:
    return k_means_plus_plus(data, k, rng, tick, trials=2 + int(math.log(k)))


def pca_split(data: Points, k: int, rng: Generator, tick: Tick) -> Start:
    parts = [_Part(data.values, tick)]
    splits = [frozen(parts[0].mean[None])]
    while len(parts) < k:
        tick()
        worst = max(range(len(parts)), key=lambda cluster: parts[cluster].inertia)
        parts[worst], other = parts[worst].halves(tick)
        parts.append(other)
        if k <= _MOST_SPLITS_KEPT:
            splits.append(frozen(np.array([part.mean for part in parts])))
    means = np.array([part.mean for part in parts])
    return Start(means, splits=tuple(splits) if k <= _MOST_SPLITS_KEPT else ())


class _Part:
    """The points of one cluster of pca_split."""

    def __init__(self, points: Floats, tick: Tick) -> None:
        self.points = points
        # Measured from one of the points, so that a large offset costs no digits.
        offsets, rows = np.empty_like(points), 1 + _NUMBERS_A_TICK // points.shape[1]
        for first in range(0, len(points), rows):
            tick()
            np.subtract(points[first:][:rows], points[0], out=offsets[first:][:rows])
        shift = np.einsum("ij->j", offsets) / len(points)
        offsets -= shift
        self.mean, self.offsets = points[0] + shift, offsets
        self.inertia = float(np.einsum("ij,ij->", offsets, offsets))

    def halves(self, tick: Tick) -> tuple["_Part", "_Part"]:
        """The part is spent: its offsets are scaled in place, as a copy can take half a second."""
        self.offsets /= math.sqrt(self.inertia)
        above = np.einsum("ij,j->i", self.offsets, principal_axis(self.offsets, tick)) > 0
        tick()
        below = _Part(self.points.compress(~above, 0), tick)
        return below, _Part(self.points.compress(above, 0), tick)


INITIALISERS = {
    "random-partition": Initialiser(random_partition),
    "random-points": Initialiser(random_points, picks_by="chance"),
    "unit-box": Initialiser(unit_box),
    "bounding-box": Initialiser(bounding_box),
    "farthest-first": Initialiser(farthest_first, picks_by="distance"),
    "k-means++": Initialiser(k_means_plus_plus, picks_by="weight"),
    "greedy-k-means++": Initialiser(greedy_k_means_plus_plus, picks_by="weight"),
    "pca-split": Initialiser(pca_split, uses_seed=False),
}


def draw_chances(points: ArrayLike | Points, chosen_centroids: ArrayLike) -> Floats:
    """Each point's chance of being the next draw of k-means++. All 0 if none is left to draw."""
    data, chosen = check_points(points, borrow=True), np.asarray(chosen_centroids)
    n, d = data.values.shape
    if chosen.size == 0:
        return np.full(n, 1 / n)
    weights = nearest(data, check_centroids(chosen, len(chosen), d))[1]
    return weights / (weights.sum() or 1.0)
