"""A logarithm for amounts, and which columns need one."""

import math

import numpy as np

from kmeans_core.checks import Floats
from kmeans_core.data.preparing import standardise

_HEAVY_SKEW = 2.0
_WIDE = 5  # the 95th percentile over the 5th: below this, a logarithm changes little
_FEWEST_VALUES = 10  # distinct ones: a rare flag or a rating is skewed, but is no amount
_MOST_NEGATIVE = 0.01  # the share of refunds that an amount may have


def logarithm(values: Floats, unit: float) -> Floats:
    """log(1 + x / unit), mirrored below 0 so that every number has one and keeps its order."""
    return np.copysign(np.log1p(np.abs(values) / unit), values)


def antilogarithm(values: Floats, unit: float) -> Floats:
    return np.copysign(np.expm1(np.abs(values)) * unit, values)


def unit_of(values: Floats) -> float:
    """1, or a lower power of ten for small amounts, which log(1 + x) would hardly bend."""
    sizes = np.abs(values[values != 0])
    low = float(np.quantile(sizes, 0.05)) if len(sizes) else 1.0
    return 10.0 ** max(-100, min(0, math.floor(math.log10(low))))


def deserves_logarithm(values: Floats) -> bool:
    """True for an amount with a long upper tail, which the logarithm makes more even."""
    if len(np.unique(values)) < _FEWEST_VALUES or np.mean(values < 0) > _MOST_NEGATIVE:
        return False
    low, middle, high = np.quantile(values, [0.05, 0.5, 0.95])
    # The tail must show in the quantiles, as one mistyped value makes any column's skewness high.
    if high <= _WIDE * low or high - middle <= 2 * (middle - low):
        return False
    before, after = _skewness(values), _skewness(logarithm(values, unit_of(values)))
    return before > _HEAVY_SKEW and abs(after) < before


def _skewness(values: Floats) -> float:
    scores = standardise(values[:, None]).points
    return float(np.mean(scores * scores * scores))
