"""A small run's arithmetic in fractions, as on paper. The run itself decides every label."""

import math
from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from kmeans_core.points import Floats, Integers
from kmeans_core.trace import Trace

Fractions = NDArray[np.object_]


def as_fractions(values: Floats) -> Fractions:
    """Each number as it is written, so that 0.1 is 1/10. NaN stays NaN."""
    exact = [value if math.isnan(value) else Fraction(str(value)) for value in values.flat]
    return np.array(exact, dtype=object).reshape(values.shape)


def squared_distances(points: Fractions, centroids: Fractions) -> Fractions:
    squared: Fractions = ((points[:, None] - centroids) ** 2).sum(axis=2)
    return squared


def update(points: Fractions, labels: Integers, centroids: Fractions) -> Fractions:
    """The mean of each cluster. One without points keeps its centroid."""
    means = centroids.copy()
    for cluster in set(labels.tolist()):
        members = points[labels == cluster]
        means[cluster] = members.sum(axis=0) / len(members)
    return means


def centroid_history(trace: Trace) -> Iterator[Fractions]:
    """The centroids at every step."""
    points, before = as_fractions(trace.points), trace.steps[0].centroids
    centroids = as_fractions(before)
    for step in trace.steps:
        if step.phase != "assign" and step.labels is not None:
            # An empty cluster's centroid is wherever the policy put it.
            placed = np.where(step.centroids == before, centroids, as_fractions(step.centroids))
            centroids, before = update(points, step.labels, placed), step.centroids
        yield centroids
