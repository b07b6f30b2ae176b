"""What repeated trials say about the chances behind them."""

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

CONFIDENCE = 0.95
_Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)


@dataclass(frozen=True)
class Share:
    """`count` of `total` trials, with the 95% interval of the chance behind them."""

    count: int
    total: int
    low: float
    high: float

    @property
    def value(self) -> float:
        return self.count / self.total


def share_of(count: int, total: int, *, certain: bool = False) -> Share:
    """A share with its Wilson interval, or with no width if the trials hold no chance."""
    low, high = (count / total,) * 2 if certain else wilson_interval(count, total)
    return Share(count, total, low, high)


def wilson_interval(count: int, total: int) -> tuple[float, float]:
    """The 95% Wilson score interval, which stays sensible at none and at all."""
    if total == 0:
        return 0.0, 1.0
    centre = (count + _Z**2 / 2) / (total + _Z**2)
    reach = _Z * math.sqrt(count * (total - count) / total + _Z**2 / 4) / (total + _Z**2)
    return (0.0 if count == 0 else centre - reach), (1.0 if count == total else centre + reach)


def restarts_needed(chance: float) -> int | None:
    """The fewest starts that succeed at least once 95% of the time. None if none ever does."""
    if chance <= 0:
        return None
    if chance >= CONFIDENCE:
        return 1
    return math.ceil(math.log1p(-CONFIDENCE) / math.log1p(-chance))


def rank_sum_p_value(lower: NDArray[np.float64], higher: NDArray[np.float64]) -> float:
    """The one-sided Mann-Whitney test, with ties, that `lower` tends to lie below `higher`.

    SciPy gives the same, but importing scipy.stats takes longer than a whole comparison.
    """
    m, n = len(lower), len(higher)
    _, place, ties = np.unique(np.append(lower, higher), return_inverse=True, return_counts=True)
    ranks = (ties.cumsum() - (ties - 1) / 2)[place]
    variance = m * n / (m + n) * ranks.var(ddof=1)
    if variance == 0:
        return 1.0
    surplus = ranks[:m].sum() - m * ranks.mean()
    return NormalDist().cdf((surplus + 0.5) / math.sqrt(variance))
