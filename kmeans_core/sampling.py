"""Fewer rows to work on."""

import numpy as np

from kmeans_core.checks import Points, check_points


def sample_of(data: Points, size: int, rng: np.random.Generator) -> Points:
    """A random `size` of the rows, or `data` itself if it has no more than that."""
    n = len(data.values)
    return data if n <= size else check_points(data.values[rng.choice(n, size, replace=False)])
