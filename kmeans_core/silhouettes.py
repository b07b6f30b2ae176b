"""Silhouettes: how much nearer each point is to its own cluster than to the next one."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from kmeans_core.backend import backend_for
from kmeans_core.checks import Floats, Integers, Points, check_points
from kmeans_core.metrics import check_labels, rows_by_cluster
from kmeans_core.parallel import stop_if_cancelled

_MAX_ROWS = 5_000
_MAX_DIFFERENCES = 1_000_000_000  # rows² times columns, so wide tables get a smaller sample
_FEWEST_A_CLUSTER = 20
_BLOCK = 256  # points handled between two chances to cancel: a whole number of tiles


@dataclass(frozen=True, eq=False)
class Silhouettes:
    """The silhouettes of `rows`, ordered for a plot: by cluster, then from high to low."""

    rows: Integers
    labels: Integers
    values: Floats
    cluster_means: Floats  # (k,), NaN for a cluster without points
    mean: float  # over the whole table: an estimate if `sampled`
    total_rows: int

    @property
    def sampled(self) -> bool:
        return len(self.rows) < self.total_rows


def silhouettes(
    points: ArrayLike | Points,
    labels: ArrayLike,
    k: int | None = None,
    *,
    max_rows: int | None = None,
    seed: int = 0,
) -> Silhouettes | None:
    """Silhouettes, of a sample above `max_rows`. A point alone in its cluster scores 0.

    None where they have no meaning: with one cluster, or with a cluster for every point.
    """
    table = check_points(points).values
    n, d = table.shape
    numbers, k = check_labels(labels, n, k)
    sizes = np.bincount(numbers, minlength=k)
    occupied = np.flatnonzero(sizes)
    if not 1 < len(occupied) < n:
        return None
    if max_rows is None:
        max_rows = min(_MAX_ROWS, math.isqrt(_MAX_DIFFERENCES // d))
    groups = [rows for rows in rows_by_cluster(numbers, k) if len(rows)]
    if n > max_rows:
        groups = _sample_each(groups, max_rows, np.random.default_rng(seed))

    rows = np.concatenate(groups)
    counts = np.array([len(group) for group in groups])
    own = np.repeat(np.arange(len(groups)), counts)
    inside, outside = _mean_distances(check_points(table[rows], borrow=True), own, counts)
    larger = np.maximum(inside, outside)
    defined = (larger > 0) & (counts[own] > 1)
    values = np.divide(outside - inside, larger, out=np.zeros(len(rows)), where=defined)

    cluster_means = np.full(k, np.nan)
    cluster_means[occupied] = np.bincount(own, values) / counts
    order = np.lexsort((-values, own))
    mean = float(np.nansum(cluster_means * sizes) / n)
    return Silhouettes(rows[order], occupied[own], values[order], cluster_means, mean, n)


def _mean_distances(data: Points, own: Integers, counts: Integers) -> tuple[Floats, Floats]:
    """Each point's mean distance to the rest of its cluster, and to the nearest other cluster."""
    inside, outside = np.empty((2, len(own)))
    backend = backend_for(len(own) * (data.values.size + 2 * len(own)))
    for first in range(0, len(own), _BLOCK):
        stop_if_cancelled()
        last = min(first + _BLOCK, len(own))
        sums = backend.distance_sums(data, counts, first, last)
        at_own = own[first:last], np.arange(last - first)
        inside[first:last], sums[at_own] = sums[at_own], np.inf
        outside[first:last] = (sums / counts[:, None]).min(axis=0)
    return inside / np.maximum(counts[own] - 1, 1), outside


def _sample_each(groups: list[Integers], wanted: int, rng: np.random.Generator) -> list[Integers]:
    """Sample clusters in proportion, but keep enough of a small one to measure it."""
    total = sum(len(rows) for rows in groups)
    fewest = max(2, min(_FEWEST_A_CLUSTER, wanted // len(groups)))
    return [
        rng.choice(rows, min(len(rows), max(fewest, len(rows) * wanted // total)), replace=False)
        for rows in groups
    ]
