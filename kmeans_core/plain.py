"""The NumPy backend: what runs without Numba, and what the tests hold fast/ to."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from kmeans_core import lloyd
from kmeans_core.points import Floats, Integers, Points
from kmeans_core.points import largest as largest

TILE = 32  # rows whose weights are added up together, as one vector in fast/
HARTIGAN_PASSES = 20
HARTIGAN_MARGIN = 1 - 1e-12  # without it, rounding could pass a tied point to and fro


class Assignment(NamedTuple):
    """A run just after an assign."""

    updates: int
    centroids: Floats
    labels: Integers
    sizes: Integers


class History(NamedTuple):
    """What a loop has recorded. Step 0 is the start, and step 1 the first assign."""

    centroids: Floats  # (updates + 1, K, d)
    sizes: Integers  # (steps, K)
    first_labels: Integers  # (n,), at step 1
    log: Integers  # (changes, 2): a row and its new label, for every later step
    log_ends: Integers  # (steps,), changes logged up to each step


class Loop:
    """Lloyd's algorithm with a record of its steps. Call advance() and update() in turn."""

    def __init__(self, data: Points, start: Floats, max_iter: int) -> None:
        self.retired = np.zeros(len(start), np.bool_)  # clusters that win no point
        self.labels: Integers  # the latest
        self._working = start.copy()
        self._steps = lloyd.half_steps(data.values, self._working)
        self._centroids: list[Floats] = []
        self._sizes: list[Integers] = [np.zeros(len(start), np.int64)]
        self._changes = [np.empty((0, 2), np.int32)] * 2

    def advance(self, last_update: int, tick: Callable[[], None]) -> Assignment | None:
        """Make the next assign. None if it changed no label."""
        self._centroids.append(self._working.copy())
        self._working[self.retired] = np.inf  # as NaN, it would win every point
        labels = next(self._steps)[2]
        if updates := len(self._centroids) - 1:
            rows = np.flatnonzero(labels != self.labels)
            self._changes.append(np.array([rows, labels[rows]], np.int32).T)
        else:
            self._first_labels = labels.copy()
        self.labels = labels
        self._sizes.append(np.bincount(labels, minlength=len(self.retired)))
        if updates and not len(self._changes[-1]):
            return None
        return Assignment(updates, self._centroids[-1], labels, self._sizes[-1])

    def update(self, transfers: Sequence[tuple[int, int]]) -> Floats:
        """Give each (row, cluster) its label, and take the means. The caller may change them."""
        for row, cluster in transfers:
            self.labels[row] = cluster
        self._changes.append(np.array(transfers, np.int32).reshape(-1, 2))
        self._sizes.append(np.bincount(self.labels, minlength=len(self.retired)))
        self._working = next(self._steps)[1]
        return self._working

    def history(self) -> History:
        centroids, sizes = np.array(self._centroids), np.array(self._sizes)
        log, ends = np.concatenate(self._changes), np.cumsum([*map(len, self._changes)])
        return History(centroids, sizes, self._first_labels, log, ends)


def squared_errors(points: Floats, centroids: Floats, labels: Integers) -> Floats:
    offsets = np.subtract(points, centroids.take(labels, axis=0, mode="clip"), dtype=np.float64)
    errors = lloyd.squared_distances(offsets, np.zeros((1, points.shape[1])))[:, 0]
    return np.where((labels >= 0) & (labels < len(centroids)), errors, np.nan)


def cluster_means(data: Points, labels: Integers, k: int) -> Floats:
    return lloyd.update(data.values, labels, k)


class Seeding:
    """Picks rows by their distance from earlier picks.

    Weights are added in the same order as in fast/, so that a seed gives the same rows in both.
    """

    def __init__(self, data: Points, trials: int) -> None:
        self.points, n = data.values, len(data.values)
        # Each row's squared distance to the nearest pick, filled up with zeros to whole tiles.
        self.weights = np.zeros(n + -n % TILE)
        self.weights[:n] = np.inf
        self._tried: dict[int, Floats] = {}  # the weights with the best candidate, for add()

    def add(self, row: int) -> None:
        tried = self._tried.pop(row, None)
        self.weights = self._weights_with([row])[0] if tried is None else tried

    def draw(self, shares: Floats, candidates: Integers) -> None:
        """Fill `candidates` with a row for each uniform number, in proportion to the weights."""
        totals = _tile_totals(self.weights).tolist()
        for trial, mark in enumerate((shares * add_in_order(totals)).tolist()):
            tile, rest = locate(totals, mark)
            weights = self.weights[tile * TILE : (tile + 1) * TILE].tolist()
            candidates[trial] = tile * TILE + locate(weights, rest)[0]

    def best(self, candidates: Integers) -> int:
        """The place of the candidate that would leave the least inertia."""
        weights = self._weights_with(candidates)
        best = int(_tile_totals(weights).cumsum(axis=1)[:, -1].argmin())
        self._tried = {int(candidates[best]): weights[best]}
        return best

    def pick_rows(
        self, shares: Floats, candidates: Integers, rows: Integers, tick: Callable[[], None]
    ) -> None:
        """k-means++: fill rows[1:], each with the best of the candidates that its shares draw."""
        for pick in range(1, len(rows)):
            tick()
            make_picks(self, shares, candidates, rows, pick, pick + 1)

    def _weights_with(self, rows: Sequence[int] | Integers) -> Floats:
        distances = np.zeros((len(rows), len(self.weights)))
        distances[:, : len(self.points)] = lloyd.squared_distances(
            self.points, self.points.take(rows, 0)
        ).T
        return np.minimum(distances, self.weights, out=distances)


def make_picks(
    seeding: Any, shares: Floats, candidates: Integers, rows: Integers, first: int, last: int
) -> None:
    """Fill rows[first:last]. fast/ compiles this very function, for its own kind of seeding."""
    for pick in range(first, last):
        seeding.add(rows[pick - 1])
        seeding.draw(shares[pick], candidates[pick])
        best = seeding.best(candidates[pick]) if shares.shape[1] > 1 else 0
        rows[pick] = candidates[pick, best]


def _tile_totals(weights: Floats) -> Floats:
    places = weights.reshape(-1, TILE).T.copy()
    while half := len(places) // 2:
        places = places[:half] + places[half:]
    return places.reshape(*weights.shape[:-1], -1)


def add_in_order(values: Floats | list[float]) -> float:
    total = 0.0
    for place in range(len(values)):
        total += values[place]
    return total


def locate(weights: Floats | list[float], mark: float) -> tuple[int, float]:
    """The weight in which `mark` falls when they are laid end to end, and how far into it."""
    found = 0
    for place in range(len(weights)):
        if weights[place] > 0:  # rounding can put the mark past the end
            found = place
            if mark < weights[place]:
                break
            mark -= weights[place]
    return found, mark


def distance_sums(data: Points, counts: Integers, first: int, last: int) -> Floats:
    """For each cluster, the sum of its points' distances to each of the points first:last.

    The points come cluster after cluster, `counts` of each. `first` is a multiple of TILE.
    """
    distances = np.sqrt(lloyd.squared_distances(data.values[first:last], data.values).T)
    parts = np.split(distances, counts.cumsum()[:-1])
    # Row after row, as in fast/. sum() keeps to that order unless there is only one column.
    return np.array([p.sum(axis=0) if last - first > 1 else p.cumsum(axis=0)[-1] for p in parts])


def runner_up_gaps(data: Points, centroids: Floats, first: int, last: int) -> Floats:
    """For the points first:last, the second lowest squared distance to a centroid less the lowest.

    `first` is a multiple of TILE.
    """
    lowest = second = np.full(last - first, np.inf)
    for centroid in centroids:
        distances = lloyd.squared_distances(data.values[first:last], centroid[None])[:, 0]
        second = np.minimum(second, np.maximum(lowest, distances))
        lowest = np.minimum(lowest, distances)
    gaps: Floats = second - lowest
    return gaps


def move_single_points(points: Floats, labels: Integers, centroids: Floats) -> tuple[Floats, float]:
    """Hartigan's method: move a point wherever that lowers L once both means have followed it.

    `centroids` are the means of `labels`, which is changed. Returns new means and the fall in L.
    """
    means, sizes = centroids.copy(), np.bincount(labels, minlength=len(centroids))
    distances, fall = lloyd.squared_distances(points, means), 0.0
    for _ in range(HARTIGAN_PASSES):
        before, row = fall, 0
        while True:  # find the next row that gains by moving
            own, size = (np.arange(len(points) - row), labels[row:]), sizes[labels[row:]]
            staying = distances[row:][own] * size / np.maximum(size - 1, 1) * (size > 1)
            joining = distances[row:] * (sizes / (sizes + 1))
            joining[own] = np.inf
            gains = joining.min(axis=1) < staying * HARTIGAN_MARGIN
            if not gains.any():
                break
            ahead = int(gains.argmax())
            row += ahead
            pair = [labels[row], joining[ahead].argmin()]
            fall += staying[ahead] - joining[ahead].min()
            sizes[pair] += -1, 1
            means[pair] += [[-1], [1]] * (points[row] - means[pair]) / sizes[pair, None]
            distances[:, pair] = lloyd.squared_distances(points, means[pair])
            labels[row], row = pair[1], row + 1
        if fall == before:
            break
    return means, float(fall)
