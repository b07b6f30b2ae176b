"""The share of trials that succeed, its confidence interval, and the restarts that it implies."""

import math
from dataclasses import dataclass
from statistics import NormalDist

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
    """A share with its Wilson interval, or with no width if every trial must end alike."""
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
