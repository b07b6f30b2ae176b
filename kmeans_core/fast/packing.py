"""Wide rows as 16-bit integers: a quarter of the memory, and twice the products of float32.

A packed row is a row of 32-bit words. Each of the first holds two integers. The last two are
float32: the row's squared length, and the unit that its integers count.
"""

import math

import numpy as np
from numpy.typing import NDArray

from kmeans_core.fast.compiling import inline, kernel
from kmeans_core.fast.simd import BLOCK, add_in_any_order
from kmeans_core.points import Floats

Singles = NDArray[np.float32]

WIDE = 12  # the fewest columns that repay packing
UNIT, LENGTH = 1, 2  # places in a packed row, counted from its end
FAR = 2.0**110  # a squared length up to which no float32 sum overflows
_UNITS = 32_767  # in the length of a row, so that the product of two rows fits 32 bits
_TINY = 1e-18  # a unit whose square is still a float32


def packed_width(d: int) -> int:
    return max(BLOCK, pairs_in(d) + LENGTH)


@inline
def pairs_in(d: int) -> int:
    return (d + 1) // 2


@inline
def product_error(d: int) -> float:
    """The most that rounding two rows changes their product: each moves by up to √d / 2 units."""
    return (_UNITS * math.sqrt(d) + d / 4) * 1.001


@kernel
def pack(row: Floats, centre: Floats, scale: float, words: Singles) -> float:
    """Pack (row - centre) * scale, unless it is far or NaN, and return its squared length."""
    integers, length = words.view(np.int16), 0.0
    for axis in range(len(row)):
        value = (row[axis] - centre[axis]) * scale
        length = add_in_any_order(length, value * value)
    if length < FAR:
        unit = max(math.sqrt(length) / _UNITS, _TINY)
        words[pairs_in(len(row)) - 1], words[-LENGTH], words[-UNIT] = 0.0, length, unit
        for axis in range(len(row)):
            integers[axis] = np.int32(np.rint((row[axis] - centre[axis]) * (scale / unit)))
    return length
