"""What becomes of a cluster without points. A new policy is a function and a row of POLICIES."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from kmeans_core.checks import Floats, Integers, Points
from kmeans_core.distances import cluster_means, squared_errors


class RunState(NamedTuple):
    """A run just after an assign that left clusters empty. A policy only reads it."""

    data: Points
    centroids: Floats
    labels: Integers
    sizes: Integers
    empty: list[int]
    rng: Callable[[], Generator]
    tick: Callable[[], None]  # reports progress, and may cancel the run by raising


@dataclass(frozen=True, eq=False)
class Remedy:
    """What the update does with one empty cluster."""

    cluster: int
    position: Floats | float
    row: int | None = None  # the point at that position
    takes_row: bool = False  # the point leaves its cluster before the means are taken
    retires: bool = False


@dataclass(frozen=True)
class Policy:
    """A row of POLICIES: the function, and what is true of it."""

    function: Callable[[RunState], list[Remedy] | None]
    uses_seed: bool = False


def nan(run: RunState) -> list[Remedy]:
    return [Remedy(cluster, np.nan) for cluster in run.empty]


def origin(run: RunState) -> list[Remedy]:
    return [Remedy(cluster, 0.0) for cluster in run.empty]


def keep(run: RunState) -> list[Remedy]:
    return [Remedy(cluster, run.centroids[cluster]) for cluster in run.empty]


def drop(run: RunState) -> list[Remedy]:
    return [Remedy(cluster, np.nan, retires=True) for cluster in run.empty]


def stop(run: RunState) -> None:
    """Without remedies, the run ends."""


def random(run: RunState) -> list[Remedy]:
    spare = _SparePoints(run)
    means = cluster_means(run.data, run.labels, len(run.sizes))
    off_means = squared_errors(spare.points, means, run.labels) > 0
    # Avoid points on a new mean and, if any others are left, those on an old centroid too.
    spare.free = spare.free & off_means if off_means[spare.free].any() else off_means
    remedies = []
    for cluster in run.empty:
        rows = np.flatnonzero(spare.free)
        row = rows[run.rng().integers(len(rows))] if len(rows) else None
        remedies.append(spare.use(row, cluster, takes_row=False))
    return remedies


def farthest(run: RunState) -> list[Remedy]:
    spare = _SparePoints(run)
    return [spare.use(spare.highest(spare.errors), cluster) for cluster in run.empty]


def split(run: RunState) -> list[Remedy]:
    spare, k = _SparePoints(run), len(run.sizes)
    labels, remedies = spare.labels, []
    for cluster in run.empty:
        errors = squared_errors(spare.points, cluster_means(run.data, labels, k), labels)
        variances = np.bincount(labels, errors, k) / np.maximum(spare.sizes, 1)
        can_give = np.bincount(labels, spare.free, k) > 0
        widest = np.where(can_give, variances, -1).argmax()
        remedies.append(spare.use(spare.highest(np.where(labels == widest, errors, -1)), cluster))
    return remedies


class _SparePoints:
    """The points that a repair may use: not on a centroid, and not the last of their cluster."""

    def __init__(self, run: RunState) -> None:
        self.points, self.centroids = run.data.values, run.centroids
        self.tick = run.tick
        self.labels, self.sizes = run.labels.copy(), run.sizes.copy()
        self.errors = squared_errors(self.points, run.centroids, run.labels)
        self.free = (self.errors > 0) & (self.sizes > 1)[self.labels]

    def highest(self, scores: Floats) -> np.intp | None:
        row = np.where(self.free, scores, -1).argmax()
        return row if self.free[row] else None

    def use(self, row: np.intp | None, cluster: int, takes_row: bool = True) -> Remedy:
        self.tick()
        if row is None:
            return Remedy(cluster, self.centroids[cluster])
        point, donor = self.points[row], self.labels[row]
        alike = np.flatnonzero(self.errors == self.errors[row])
        self.free[alike[(self.points[alike] == point).all(axis=1)]] = False
        self.labels[row] = cluster
        self.sizes[donor] -= 1
        if self.sizes[donor] == 1:
            self.free[self.labels == donor] = False
        return Remedy(cluster, point, int(row), takes_row)


POLICIES = {
    "nan": Policy(nan),
    "origin": Policy(origin),
    "keep": Policy(keep),
    "drop": Policy(drop),
    "stop": Policy(stop),
    "random": Policy(random, uses_seed=True),
    "farthest": Policy(farthest),
    "split": Policy(split),
}
