"""Exercises to work by hand. A number gives the same exercise in every release.

Sheets that are already handed out depend on every constant here, and on the order of the draws.
"""

import hashlib
from collections.abc import Iterator
from functools import lru_cache
from itertools import count
from typing import NamedTuple

import numpy as np

from kmeans_core import exact
from kmeans_core.checks import check_whole
from kmeans_core.lloyd import half_steps

_NAMES = tuple("ABCDEFGH")
_SIDE = 9  # coordinates run from 1 to this
_FEWEST_UPDATES, _MOST_UPDATES = 2, 4
# Between a point's two smallest squared distances. On this grid it keeps the distances 0.04 apart,
# and rounding the centroids and the distances to two decimals closes at most 0.025 of that.
_MARGIN = 1

Rows = tuple[tuple[int, int], ...]


class Exercise(NamedTuple):
    points: Rows
    names: tuple[str, ...]
    start: Rows  # two or three of the points


@lru_cache(maxsize=1024)
def exercise(seed: int) -> Exercise:
    """Eight whole-number points whose run has two to four updates, no tie and no empty cluster."""
    draws = _draws(check_whole("seed", seed, 0))
    k = 2 + next(draws) % 2
    while True:
        cells = _distinct(draws, len(_NAMES), _SIDE**2)
        points = tuple(sorted((1 + cell // _SIDE, 1 + cell % _SIDE) for cell in cells))
        start = tuple(points[row] for row in sorted(_distinct(draws, k, len(points))))
        if _suits_paper(points, start):
            return Exercise(points, _NAMES, start)


def _draws(seed: int) -> Iterator[int]:
    """A hash of a counter: NumPy does not promise that a Generator's stream will stay the same."""
    for draw in count():
        yield int.from_bytes(hashlib.sha256(f"exercise {seed} {draw}".encode()).digest(), "big")


def _distinct(draws: Iterator[int], how_many: int, below: int) -> list[int]:
    left = list(range(below))
    return [left.pop(next(draws) % len(left)) for _ in range(how_many)]


def _suits_paper(rows: Rows, start: Rows) -> bool:
    floats, first = np.array(rows, dtype=np.float64), np.array(start, dtype=np.float64)
    points, centroids, updates = exact.as_fractions(floats), exact.as_fractions(first), 0
    for phase, _, labels in half_steps(floats, first):
        if phase == "update":
            centroids, updates = exact.update(points, labels, centroids), updates + 1
            continue
        ranked = np.sort(exact.squared_distances(points, centroids), axis=1)
        is_close = (ranked[:, 1] - ranked[:, 0]).min() < _MARGIN
        if is_close or len(set(labels.tolist())) < len(start) or updates > _MOST_UPDATES:
            return False
    return updates >= _FEWEST_UPDATES
