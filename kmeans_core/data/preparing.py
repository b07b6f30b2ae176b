"""Scaling columns, and flattening many columns to two for a picture."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from kmeans_core.points import Floats

_BLOCK_CELLS = 1 << 20


@dataclass(frozen=True)
class Scaled:
    """`points` is (original - offset) / scale, column by column."""

    points: Floats
    offset: Floats
    scale: Floats

    def from_original(self, values: Floats) -> Floats:
        return (values - self.offset) / self.scale

    def to_original(self, values: Floats) -> Floats:
        return values * self.scale + self.offset


def unscaled(points: Floats) -> Scaled:
    return Scaled(points, np.zeros(points.shape[1]), np.ones(points.shape[1]))


def standardise(points: Floats) -> Scaled:
    """Give each column mean 0 and population deviation 1. A constant column becomes zeros."""
    # Less the first row, a constant column is exactly 0 and a large offset costs no digits.
    centred = points - points[0]
    # Squares of raw values could overflow or vanish.
    extent = np.maximum(centred.max(axis=0), -centred.min(axis=0))
    varies = extent > 0
    extent[~varies] = 1
    centred /= extent
    mean = centred.mean(axis=0)
    centred -= mean
    deviation = np.where(varies, np.sqrt(np.einsum("ij,ij->j", centred, centred) / len(points)), 1)
    centred /= deviation
    return Scaled(centred, points[0] + mean * extent, deviation * extent)


@dataclass(frozen=True)
class Projection:
    """A flat view that is fitted on the points and then applied to points and centroids alike."""

    centre: Floats  # (d,)
    axes: Floats  # (d, 2)
    share: float  # of the variance, which the view keeps

    def apply(self, values: Floats) -> Floats:
        return np.concatenate([(block - self.centre) @ self.axes for block in _blocks(values)])


def principal_components(
    points: Floats, progress: Callable[[float], None] = lambda _: None
) -> Projection:
    """The plane that keeps the most variance of points with two or more columns."""
    centre = points.mean(axis=0)
    extent = float(np.ptp(points, axis=0).max()) or 1.0
    scatter = np.zeros((len(centre), len(centre)))
    blocks = _blocks(points)
    for done, block in enumerate(blocks):
        progress(done / len(blocks))
        centred = (block - centre) / extent
        scatter += centred.T @ centred
    variances, directions = np.linalg.eigh(scatter)
    axes = directions[:, :-3:-1]
    # An eigenvector's sign is arbitrary, and the picture must not flip between machines.
    axes = axes * np.sign(axes[np.abs(axes).argmax(axis=0), [0, 1]])
    total = variances.sum()
    return Projection(centre, axes, float(variances[-2:].sum() / total) if total else 1.0)


def _blocks(values: Floats) -> list[Floats]:
    """Slices small enough that temporary copies stay small."""
    return np.array_split(values, values.size // _BLOCK_CELLS + 1)
