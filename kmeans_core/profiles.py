"""What each cluster is like: its means, what sets it apart, and its most typical rows."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from kmeans_core.checks import Floats, Integers, check_points
from kmeans_core.metrics import check_labels, rows_by_cluster

NOTABLE = 0.5  # standard deviations from the overall mean


@dataclass(frozen=True, eq=False)
class Profiles:
    """Clusters by columns. A cluster without points has a row of NaN."""

    sizes: Integers  # (k,)
    means: Floats  # (k, d), in the units given
    deviations: Floats  # (k, d), the standard deviation within the cluster
    overall_means: Floats  # (d,)
    differences: Floats  # (k, d), cluster mean minus overall mean, in overall standard deviations
    explained: Floats  # (d,), the share of a column's variance that lies between clusters

    def distinctive(self, cluster: int, limit: int = 3) -> list[int]:
        """The columns in which a cluster is notably high or low, the most notable first."""
        strength = np.abs(self.differences[cluster])
        strongest = np.argsort(-strength, kind="stable")[:limit]
        return [int(column) for column in strongest if strength[column] >= NOTABLE]


def profile_clusters(values: ArrayLike, labels: ArrayLike, k: int | None = None) -> Profiles:
    """Describe clusters by `values`, which may be in other units than those clustered."""
    table = check_points(values).values
    numbers, k = check_labels(labels, len(table), k)
    # Each column is mapped onto [0, 1], so offsets cost no digits and a constant is exactly 0.
    lowest = table.min(axis=0)
    span = table.max(axis=0) - lowest
    span[span == 0] = 1
    means, variances = np.full((2, k, table.shape[1]), np.nan)
    for cluster, rows in enumerate(rows_by_cluster(numbers, k)):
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
        explained=between / total,
    )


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
