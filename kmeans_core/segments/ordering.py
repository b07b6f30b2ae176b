"""Numbering clusters from the largest to the smallest."""

import numpy as np

from kmeans_core.checks import Floats, Integers, Points
from kmeans_core.distances import nearest


def largest_first(data: Points, centroids: Floats) -> tuple[Integers, Integers, Floats]:
    """The order of the centroids that have rows, and each row's label and squared distance."""
    order: Integers = np.arange(len(centroids))
    # A tie goes to the lower number, so numbering anew can move rows and change the sizes.
    while True:
        labels, squares = nearest(data, centroids[order])
        sizes = np.bincount(labels, minlength=len(order))
        if sizes.all() and (np.diff(sizes) <= 0).all():
            return order, labels, squares
        order = order[np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]]
