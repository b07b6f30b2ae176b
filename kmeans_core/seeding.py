"""The inner loops of the initialisers that pick rows by their distance from earlier picks."""

from typing import NamedTuple

import numpy as np

from kmeans_core.checks import Floats, Points
from kmeans_core.compiling import Entry, compiled_as, inner
from kmeans_core.lanes import WIDTH, if_less, load, spread, store, total
from kmeans_core.parallel import share
from kmeans_core.state import Counts


class Seeding(NamedTuple):
    tiles: Floats  # (tiles, d, WIDTH), the points
    closest: Floats  # (tiles, WIDTH), squared distances to the nearest pick; 0 past the last row
    targets: Floats  # (trials, d), the places being tried
    totals: Floats  # (trials, tiles), what `closest` would sum to with each of them


def new_seeding(data: Points, trials: int) -> Seeding:
    tiles, (n, d) = data.tiles, data.values.shape
    closest = np.zeros((len(tiles), WIDTH))
    closest.ravel()[:n] = np.inf
    return Seeding(tiles, closest, np.empty((trials, d)), np.empty((trials, len(tiles))))


@inner
def _try_tiles(seeding: Seeding, trials: int, first: int, last: int) -> None:
    tiles, closest, targets, totals = seeding
    for tile in range(first, last):
        columns, before = tiles[tile], load(closest, tile)
        for trial in range(trials):
            distance = spread(0.0)
            for axis in range(len(columns)):
                difference = load(columns, axis) - spread(targets[trial, axis])
                distance = distance + difference * difference
            distance = if_less(distance, before, distance, before)
            totals[trial, tile] = total(distance)
            if trials == 1:
                store(closest, tile, distance)


_try_some_tiles = Entry(_try_tiles)


def _try_on_one_thread(seeding: Seeding, trials: int) -> None:
    _try_tiles(seeding, trials, 0, len(seeding.tiles))


@compiled_as(_try_on_one_thread)
def try_targets(seeding: Seeding, trials: int) -> None:
    """Fill `totals` for the first `trials` targets. A lone target is picked, not just tried."""
    size = seeding.tiles.size
    try_tiles = _try_some_tiles.sized(size)
    share(lambda a, b: try_tiles(seeding, trials, a, b), len(seeding.tiles), size * trials // 4)


@inner
def _sum(values: Floats) -> float:
    result = 0.0
    for place in range(len(values)):
        result += values[place]
    return result


@inner
def _locate(weights: Floats, mark: float) -> tuple[int, float]:
    """The weight in which `mark` falls when they are laid end to end, and how far into it."""
    found = 0
    for place in range(len(weights)):
        if weights[place] > 0:
            found = place
            if mark < weights[place]:
                break
            mark -= weights[place]
    return found, mark


@inner
def _aim(seeding: Seeding, trial: int, row: int) -> None:
    for axis in range(seeding.targets.shape[1]):
        seeding.targets[trial, axis] = seeding.tiles[row // WIDTH, axis, row % WIDTH]


@inner
def _draw(seeding: Seeding, shares: Floats, candidates: Counts) -> None:
    """Turn uniform numbers into rows, each drawn in proportion to `closest`, and aim at them."""
    whole = _sum(seeding.totals[0])
    for trial in range(len(shares)):
        tile, rest = _locate(seeding.totals[0], shares[trial] * whole)
        candidates[trial] = tile * WIDTH + _locate(seeding.closest[tile], rest)[0]
        _aim(seeding, trial, candidates[trial])


@inner
def _best(seeding: Seeding) -> int:
    best, lowest = 0, np.inf
    for trial in range(len(seeding.totals)):
        inertia = _sum(seeding.totals[trial])
        if inertia < lowest:
            best, lowest = trial, inertia
    return best


_draw_entry, _best_entry = Entry(_draw), Entry(_best)


@compiled_as(_draw)
def draw(seeding: Seeding, shares: Floats, candidates: Counts) -> None:
    _draw_entry.sized(seeding.tiles.size)(seeding, shares, candidates)


@compiled_as(_best)
def best_trial(seeding: Seeding) -> int:
    return _best_entry.sized(seeding.tiles.size)(seeding)


@Entry
def draw_picks(
    seeding: Seeding, shares: Floats, candidates: Counts, rows: Counts, first: int, last: int
) -> None:
    """k-means++: fill rows[first:last], each with the best of its row of candidates."""
    trials = shares.shape[1]
    for pick in range(first, last):
        _aim(seeding, 0, rows[pick - 1])
        try_targets(seeding, 1)
        draw(seeding, shares[pick], candidates[pick])
        best = 0
        if trials > 1:
            try_targets(seeding, trials)
            best = best_trial(seeding)
        rows[pick] = candidates[pick, best]
