"""What each cluster is like: its means, what sets it apart, and its most typical rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kmeans_core.checks import Floats, Integers, check_points
from kmeans_core.metrics import check_labels, rows_by_cluster

# How far a cluster's mean rank lies from the middle, which is 0.5.
NOTABLE, STRIKING = 0.1, 0.3
_RANKED_ROWS, _REFERENCE_ROWS = 1_000, 5_000


@dataclass(frozen=True, eq=False)
class Profiles:
    """Clusters by columns. A cluster without points has a row of NaN."""

    sizes: Integers  # (k,)
    means: Floats  # (k, d), in the units given
    deviations: Floats  # (k, d), the standard deviation within the cluster
    overall_means: Floats  # (d,)
    differences: Floats  # (k, d), cluster mean minus overall mean, in overall standard deviations
    ranks: Floats  # (k, d), the share of all rows below a member, on average; a tie counts half

    def distinctive(
        self, cluster: int, limit: int = 3, among: Sequence[int] | None = None
    ) -> list[int]:
        """The columns in which a cluster is notably high or low, the most notable first."""
        columns = np.arange(self.ranks.shape[1]) if among is None else np.array(among)
        strength = np.abs(self.ranks[cluster, columns] - 0.5)
        strongest = np.argsort(-strength, kind="stable")[:limit]
        return [int(columns[at]) for at in strongest if self.level(cluster, columns[at])]

    def level(self, cluster: int, column: int) -> int:
        """From -2 for very low, through 0, to 2 for very high."""
        away = round(float(self.ranks[cluster, column]) - 0.5, 9)
        return ((abs(away) >= NOTABLE) + (abs(away) >= STRIKING)) * (1 if away > 0 else -1)


def are_outliers(sizes: Integers) -> NDArray[np.bool_]:
    """Which clusters have so few rows, beside the others, that they may be outliers."""
    few = min(max(5, sizes.sum() / 1000), sizes[sizes > 0].mean() / 5)
    return np.logical_and(sizes > 0, sizes <= few)


def profile_clusters(values: ArrayLike, labels: ArrayLike, k: int | None = None) -> Profiles:
    """Describe clusters by `values`, which may be in other units than those clustered."""
    table = check_points(values).values
    numbers, k = check_labels(labels, len(table), k)
    # Each column is mapped onto [0, 1], so offsets cost no digits and a constant is exactly 0.
    lowest = table.min(axis=0)
    span = table.max(axis=0) - lowest
    span[span == 0] = 1
    means, variances = np.full((2, k, table.shape[1]), np.nan)
    groups = rows_by_cluster(numbers, k)
    for cluster, rows in enumerate(groups):
        if len(rows):
            members = (table[rows] - lowest) / span
            means[cluster], variances[cluster] = members.mean(axis=0), members.var(axis=0)

    sizes = np.bincount(numbers, minlength=k)
    weights = sizes[:, None] / len(table)
    overall = np.nansum(weights * means, axis=0)
    between = np.nansum(weights * (means - overall) ** 2, axis=0)
    total = between + np.nansum(weights * variances, axis=0)
    total[total == 0] = 1
    return Profiles(
        sizes=sizes,
        means=lowest + span * means,
        deviations=span * np.sqrt(variances),
        overall_means=lowest + span * overall,
        differences=(means - overall) / np.sqrt(total),
        ranks=_mean_ranks(table, groups),
    )


def _mean_ranks(table: Floats, groups: Sequence[Integers]) -> Floats:
    """Ranks, since a long tail inflates the deviation until most rows seem to be average."""
    rng = np.random.default_rng(0)

    def sorted_columns(rows: Integers, most: int) -> Floats:
        sample = rows if len(rows) <= most else rng.choice(rows, most, replace=False)
        return np.sort(np.ascontiguousarray(table[sample].T))

    everyone = sorted_columns(np.arange(len(table)), _REFERENCE_ROWS)
    ranks = np.full((len(groups), table.shape[1]), np.nan)
    for cluster, rows in enumerate(groups):
        if len(rows):
            ranks[cluster] = [
                (column.searchsorted(own, "left") + column.searchsorted(own, "right")).mean()
                for column, own in zip(everyone, sorted_columns(rows, _RANKED_ROWS), strict=True)
            ]
    ranks /= 2 * len(everyone[0])
    return ranks


def typical_rows(
    points: ArrayLike, labels: ArrayLike, k: int | None = None, count: int = 5
) -> list[Integers]:
    """For each cluster, the `count` rows nearest its mean, nearest first, ties to the lowest."""
    table = check_points(points).values
    numbers, k = check_labels(labels, len(table), k)
    typical = []
    for rows in rows_by_cluster(numbers, k):
        offsets = table[rows] - table[rows[:1]]
        offsets -= offsets.sum(axis=0) / max(len(rows), 1)
        distances = np.einsum("ij,ij->i", offsets, offsets)
        typical.append(rows[np.argsort(distances, kind="stable")[:count]])
    return typical
