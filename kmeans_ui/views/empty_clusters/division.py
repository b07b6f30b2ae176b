"""The update as unguarded NumPy code does it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kmeans_core.checks import Floats


@dataclass(frozen=True)
class Division:
    sums: Floats  # (k, d)
    counts: NDArray[np.intp]  # (k,)
    warning: str  # as NumPy prints it, or "" if it has nothing to say


def divide(points: Floats, labels: NDArray[np.integer[Any]], k: int) -> Division:
    sums = np.array([points[labels == cluster].sum(axis=0) for cluster in range(k)])
    counts = np.bincount(labels, minlength=k)
    # `warnings.catch_warnings` would act on every visitor's thread; `errstate` acts on this one.
    try:
        with np.errstate(invalid="raise"):
            np.divide(sums, counts[:, None])
    except FloatingPointError as error:
        return Division(sums, counts, f"{RuntimeWarning.__name__}: {error}")
    return Division(sums, counts, "")
