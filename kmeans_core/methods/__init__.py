"""Two relatives of k-means, one half-step at a time.

The input is checked here, at the call. The modules hold the bare algorithms.
"""

import sys
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from kmeans_core.checks import (
    as_floats,
    check_centroids,
    check_k,
    check_points,
    check_whole,
)
from kmeans_core.errors import InputError
from kmeans_core.methods import medoids, mixture
from kmeans_core.methods.medoids import MedoidStep
from kmeans_core.methods.mixture import FLOOR, MixtureStep
from kmeans_core.points import Floats, Points, frozen

__all__ = ["FLOOR", "MedoidStep", "MixtureStep", "gaussian_mixture", "k_medoids"]


def gaussian_mixture(
    points: ArrayLike | Points,
    start: ArrayLike,
    *,
    max_iter: int = 1000,
    tol: float = 1e-9,
    variance: float | None = None,
) -> Iterator[MixtureStep]:
    """The steps of EM on (n, d) points, from (K, d) means.

    It stops once an update gains at most `tol` of log-likelihood a point. With
    `variance`, weights stay equal, covariances stay variance * I and only means move.
    """
    max_iter = check_whole("max_iter", max_iter, 0)
    tol = _check_number("tol", tol, may_be_zero=True)
    if variance is not None:
        variance = _check_number("variance", variance, may_be_zero=False)
    return mixture.half_steps(*_check_arrays(points, start), max_iter, tol, variance)


def k_medoids(
    points: ArrayLike | Points, start: ArrayLike, *, max_iter: int = 300
) -> Iterator[MedoidStep]:
    """The steps of alternating k-medoids on (n, d) points, from (K, d) positions."""
    max_iter = check_whole("max_iter", max_iter, 0)
    return medoids.half_steps(*_check_arrays(points, start), max_iter)


def _check_arrays(
    points: ArrayLike | Points,
    start: ArrayLike,
) -> tuple[Floats, Floats]:
    data = check_points(points)
    given = as_floats(start, "centroids")
    k = check_whole("k", len(given) if given.ndim else 1, 1)
    centroids = check_centroids(given, k, data.values.shape[1])
    check_k(data, k)
    return data.values, frozen(centroids.copy())


def _check_number(name: str, value: object, *, may_be_zero: bool) -> float:
    number = value.item() if isinstance(value, np.generic) else value
    if (
        isinstance(number, int | float)
        and not isinstance(number, bool)
        and 0 <= number <= sys.float_info.max
        and (number > 0 or may_be_zero)
    ):
        return float(number)
    bound = "of at least 0" if may_be_zero else "above 0"
    raise InputError(
        "unknown_choice",
        f"{name} must be a finite number {bound}, not {value!r}.",
        name=name,
        value=str(value),
        choices=(),
    )
