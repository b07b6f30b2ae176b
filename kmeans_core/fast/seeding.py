"""plain.Seeding, compiled, with a tile of rows in each vector."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from kmeans_core import plain
from kmeans_core.fast.compiling import Index, inline, kernel, method_of
from kmeans_core.fast.simd import WIDTH, horizontal_sum, load, minimum, store
from kmeans_core.fast.tiles import squared_distances, tiles_of
from kmeans_core.points import Floats, Integers, Points
from kmeans_core.threads import share

_NUMBERS_FOR_THREADS = 400_000
_PICKS_A_CALL = 100
_make_picks = kernel(plain.make_picks)
_sum, _locate = inline(plain.add_in_order), inline(plain.locate)


class _Arrays(NamedTuple):
    """To compiled code, a Seeding on one thread."""

    points: Floats
    tiles: Floats  # the points, as (tiles, d, WIDTH)
    weights: Floats  # (tiles, WIDTH)
    totals: Floats  # (trials, tiles): each tile's weight if that trial's row were picked
    picked: Integers  # (1,), the latest row


class Seeding(plain.Seeding):
    def __init__(self, data: Points, trials: int) -> None:
        super().__init__(data, trials)
        tiles = tiles_of(data)
        weights, totals = self.weights.reshape(-1, WIDTH), np.empty((trials, len(tiles)))
        self._arrays = _Arrays(self.points, tiles, weights, totals, np.empty(1, np.int64))

    def add(self, row: int) -> None:
        self._try(np.array([row]))

    def draw(self, shares: Floats, candidates: Integers) -> None:
        _draw_rows(self._arrays, shares, candidates)

    def best(self, candidates: Integers) -> int:
        self._try(candidates)
        return _lowest_total(self._arrays.totals)

    def pick_rows(
        self, shares: Floats, candidates: Integers, rows: Integers, tick: Callable[[], None]
    ) -> None:
        if self.points.size >= _NUMBERS_FOR_THREADS:
            super().pick_rows(shares, candidates, rows, tick)
            return
        # On few points, returning to Python would cost more than a pick.
        for first in range(1, len(rows), _PICKS_A_CALL):
            tick()
            last = min(first + _PICKS_A_CALL, len(rows))
            _make_picks(self._arrays, shares, candidates, rows, first, last)

    def _try(self, rows: Integers) -> None:
        work = self.points.size * len(rows) // 4
        share(partial(_try_rows, self._arrays, rows), len(self._arrays.tiles), work)


@method_of(_Arrays)
def _add(arrays: _Arrays, row: int) -> None:
    arrays.picked[0] = row
    _try_rows(arrays, arrays.picked, np.int64(0), len(arrays.tiles))


@method_of(_Arrays)
def _draw(arrays: _Arrays, shares: Floats, candidates: Integers) -> None:
    _draw_rows(arrays, shares, candidates)


@method_of(_Arrays)
def _best(arrays: _Arrays, candidates: Integers) -> int:
    _try_rows(arrays, candidates, np.int64(0), len(arrays.tiles))
    return _lowest_total(arrays.totals)


@kernel
def _try_rows(arrays: _Arrays, rows: Integers, first: Index, last: int) -> None:
    """Fill in the totals of the tiles first:last. A lone row is picked, not just tried."""
    points, tiles, weights, totals, _ = arrays
    for tile in range(first, last):
        columns, before = tiles[tile], load(weights, tile)
        for trial in range(len(rows)):
            distance = minimum(squared_distances(columns, points[rows[trial]]), before)
            totals[trial, tile] = horizontal_sum(distance)
            if len(rows) == 1:
                store(weights, tile, distance)


@kernel
def _draw_rows(arrays: _Arrays, shares: Floats, candidates: Integers) -> None:
    weights, totals = arrays.weights, arrays.totals
    whole = _sum(totals[0])
    for trial in range(len(shares)):
        tile, rest = _locate(totals[0], shares[trial] * whole)
        candidates[trial] = tile * WIDTH + _locate(weights[tile], rest)[0]


@kernel
def _lowest_total(totals: Floats) -> int:
    best, lowest = 0, np.inf
    for trial in range(len(totals)):
        inertia = _sum(totals[trial])
        if inertia < lowest:
            best, lowest = trial, inertia
    return best


def warm_up(data: Points) -> None:
    shares, candidates, rows = np.zeros((2, 2)), np.zeros((2, 2), np.int64), np.zeros(2, np.int64)
    for pick_rows in (plain.Seeding.pick_rows, Seeding.pick_rows):  # for many points, and for few
        pick_rows(Seeding(data, 2), shares, candidates, rows, lambda: None)
