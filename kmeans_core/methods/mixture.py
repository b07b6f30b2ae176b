"""EM for Gaussians: share each point among them, then fit each to its shares.

Points are held as (d, n) and responsibilities as (K, n): NumPy is fast on long rows.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kmeans_core import lloyd
from kmeans_core.points import SMALLEST, Floats, Integers, frozen

FLOOR = 1e-6  # the least variance in any direction, in standardised columns


@dataclass(frozen=True, eq=False)
class MixtureStep:
    phase: str
    centroids: Floats
    covariances: Floats
    weights: Floats
    floored: tuple[int, ...]
    responsibilities: Floats | None
    labels: Integers | None
    objective: float | None  # the log-likelihood
    converged: bool


class Shape(NamedTuple):
    covariance: Floats
    whitener: Floats  # turns x - μ into independent standard deviations
    log_determinant: float
    floored: bool


class Gaussian(NamedTuple):
    weight: float
    anchor: Floats  # μ = anchor + shift, kept apart so that 1.7e9 + 0.001 loses nothing
    shift: Floats
    shape: Shape


class Fit(NamedTuple):
    gaussians: list[Gaussian]
    responsibilities: Floats
    labels: Integers
    log_likelihood: float


def half_steps(
    points: Floats,
    start: Floats,
    max_iter: int,
    tol: float,
    variance: float | None,
) -> Iterator[MixtureStep]:
    """E and M steps in turn, until the log-likelihood stops rising."""
    x, scales = np.ascontiguousarray(points.T), column_scales(points)
    gaussians = first_gaussians(points, start, scales, variance)
    yield step("init", gaussians)
    fit, converged = e_step(x, gaussians), False
    for updates in range(max_iter + 1):
        yield step("assign", fit.gaussians, fit, fit.log_likelihood, converged)
        if converged or updates == max_iter:
            return
        old = fit
        gaussians = m_step(x, old, scales, means_only=variance is not None)  # M
        fit = e_step(x, gaussians)  # E, which also scores the M step
        if fit.log_likelihood < old.log_likelihood:  # only by rounding, at the top
            fit = old
        yield step("update", fit.gaussians, old, fit.log_likelihood)
        gain = (fit.log_likelihood - old.log_likelihood) / len(points)
        unchanged = np.array_equal(fit.responsibilities, old.responsibilities)
        converged = gain <= tol or unchanged


@np.errstate(divide="ignore", over="ignore", under="ignore")  # log 0 = -inf is right
def e_step(x: Floats, gaussians: list[Gaussian]) -> Fit:
    """Share each point among the Gaussians, in proportion to weight * density."""
    d, n = x.shape
    logs = np.empty((len(gaussians), n))
    for k, (weight, anchor, shift, shape) in enumerate(gaussians):
        z = shape.whitener @ (x - anchor[:, None] - shift[:, None])
        peak = np.log(weight) - (d * math.log(math.tau) + shape.log_determinant) / 2
        logs[k] = peak - np.einsum("dn,dn->n", z, z) / 2  # log(weight * density)
    largest = logs.max(axis=0)
    densities = np.exp(logs - largest)  # relative to the largest, or all might be 0
    totals = densities.sum(axis=0)
    labels = logs.argmax(axis=0).astype(np.int32)
    log_likelihood = float((largest + np.log(totals)).sum())
    return Fit(gaussians, frozen(densities / totals), frozen(labels), log_likelihood)


@np.errstate(under="ignore")
def m_step(x: Floats, fit: Fit, scales: Floats, means_only: bool) -> list[Gaussian]:
    """Give each Gaussian the weight, mean and covariance of its shares of points."""
    gaussians = []
    for old, responsibility in zip(fit.gaussians, fit.responsibilities, strict=True):
        count = responsibility.sum()
        weight = old.weight if means_only else count / len(responsibility)
        if count == 0:  # there is nothing to fit, so it stays where it is
            gaussians.append(old._replace(weight=weight))
            continue
        shares = responsibility / count
        anchor = x[:, shares.argmax()]
        offsets = x - anchor[:, None]
        shift = offsets @ shares  # the weighted mean
        shape = old.shape
        if not means_only:
            offsets -= shift[:, None]
            shape = with_floor((offsets * shares) @ offsets.T, scales)  # the covariance
        gaussians.append(Gaussian(weight, anchor, shift, shape))
    return gaussians


def with_floor(covariance: Floats, scales: Floats) -> Shape:
    """The likeliest covariance that is nowhere thinner than the floor.

    Without a floor, a Gaussian on one point has infinite density. Adding a ridge
    instead of clipping would miss the maximum, and the log-likelihood could fall.
    """
    variances, axes = np.linalg.eigh(covariance / np.outer(scales, scales))
    deviations = np.sqrt(np.maximum(variances, FLOOR))
    root = scales[:, None] * axes * deviations
    whitener = (axes / deviations).T / scales
    log_determinant = 2 * np.log(deviations * scales).sum()
    return Shape(root @ root.T, whitener, log_determinant, bool(variances[0] < FLOOR))


def column_scales(points: Floats) -> Floats:
    """Each column's deviation. A constant column borrows the largest."""
    deviations = (points - points[0]).std(axis=0)  # exactly 0 if constant
    deviations[deviations == 0] = deviations.max() or 1
    scales: Floats = np.maximum(deviations, SMALLEST)
    return scales


def first_gaussians(
    points: Floats,
    start: Floats,
    scales: Floats,
    variance: float | None,
) -> list[Gaussian]:
    """Equal, round Gaussians, so that the first labels are those of k-means."""
    n, d = points.shape
    inertia = ((points - start[lloyd.assign(points, start)]) ** 2).sum()
    if variance is None:
        variance, least = inertia / (n * d), FLOOR * scales.max() ** 2
    else:  # the log-likelihood is about -inertia / (2 * variance), which must be finite
        least = float(inertia + n * (scales**2).sum()) / 1e308
    floored, variance = bool(variance < least), max(variance, least)
    covariance, whitener = np.eye(d) * variance, np.eye(d) / math.sqrt(variance)
    shape = Shape(covariance, whitener, d * math.log(variance), floored)
    return [Gaussian(1 / len(start), mean, np.zeros(d), shape) for mean in start]


def step(
    phase: str,
    gaussians: list[Gaussian],
    shared: Fit | None = None,
    log_likelihood: float | None = None,
    converged: bool = False,
) -> MixtureStep:
    """What the caller sees: these Gaussians, with the points as they were `shared`."""
    return MixtureStep(
        phase=phase,
        centroids=frozen(np.array([g.anchor + g.shift for g in gaussians])),
        covariances=frozen(np.array([g.shape.covariance for g in gaussians])),
        weights=frozen(np.array([g.weight for g in gaussians])),
        floored=tuple(k for k, g in enumerate(gaussians) if g.shape.floored),
        responsibilities=shared.responsibilities.T if shared else None,
        labels=shared.labels if shared else None,
        objective=log_likelihood,
        converged=converged,
    )
