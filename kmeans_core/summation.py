"""Sums without rounding, and means that are rounded once. fast/ compiles the last two functions."""

import math
from typing import TypeVar

import numpy as np

from kmeans_core.points import CACHED_NUMBERS, Floats, Integers, largest

F = TypeVar("F", float, Floats)
_DIGITS, _LOWEST_EXPONENT = 53, -1074


def sums_by_label(points: Floats, labels: Integers, k: int) -> list[Floats]:
    """Arrays of shape (k, d) that add up to exactly the sum of each label's points.

    Each is the sum of a slice of the points' digits, so short that no addition rounds.
    """
    n, d = points.shape
    spare = n.bit_length() + 1  # bits that a sum of n numbers may grow by
    top = math.frexp(largest(points))[1] + spare
    sums, rows = [np.zeros(k * d), np.zeros(k * d)], 1 + CACHED_NUMBERS // d
    for first in range(0, n, rows):
        cells = (np.arange(d)[:, None] + d * labels[first : first + rows].astype(np.intp)).ravel()
        rest = points[first : first + rows].T.flatten()
        for place, exponent in enumerate(range(top, _LOWEST_EXPONENT, spare - _DIGITS)):
            leading = rest + 2.0**exponent  # which rounds the lower digits away
            leading -= 2.0**exponent
            rest -= leading
            if place == len(sums):
                sums.append(np.zeros(k * d))
            sums[place] += np.bincount(cells, leading, k * d)
            if place and not rest.any():
                break
    return [total.reshape(k, d) for total in sums]


def divide(terms: list[Floats], counts: Integers) -> Floats:
    """The sum of two or more terms over the counts, or NaN where that is 0/0."""
    if len(terms) == 2:
        high, low = two_sum(*terms)
    else:
        cells = np.reshape(terms, (len(terms), -1)).T.tolist()
        pairs = [(total := math.fsum(cell), math.fsum([*cell, -total])) for cell in cells]
        high, low = np.transpose(pairs).reshape(2, *terms[0].shape)
    return divide_pair(high, low, np.where(counts, counts, np.nan))


def two_sum(a: F, b: F) -> tuple[F, F]:
    """a + b, and exactly what rounding took from it (Knuth)."""
    high = a + b
    part = high - a
    return high, (a - (high - part)) + (b - part)


def divide_pair(high: F, low: F, count: F) -> F:
    """(high + low) / count, rounded once, so that the mean of equal numbers is that number."""
    mean = (high + low) / count
    upper = mean * 134217729.0
    upper -= upper - mean  # Veltkamp's split, whose halves multiply exactly
    return mean + (((high - upper * count) - (mean - upper) * count) + low) / count
