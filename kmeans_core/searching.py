"""A search for a lower L than restarts reach: better and better starts for run()."""

import math
from operator import attrgetter

import numpy as np
from numpy.typing import ArrayLike

from kmeans_core.backend import backend_for
from kmeans_core.checks import Floats, Points, check_points
from kmeans_core.distances import nearest, squared_errors
from kmeans_core.plain import TILE
from kmeans_core.reporting import Progress, Reporter
from kmeans_core.running import run
from kmeans_core.sampling import sample_of
from kmeans_core.trace import Trace

_DEPTH = 5  # centroids added and removed in the first breath
_WORTHWHILE = 1e-4  # the share by which a breath must lower L to be repeated at its depth
_TRIAL_UPDATES = 10  # enough to judge a breath, since the last updates gain little
_FINAL_UPDATES = 100_000
_SAMPLE_ROWS, _SAMPLE_ROWS_A_CLUSTER = 10_000, 150
# Work is counted, not timed, so that the result does not depend on the machine.
_BREATHING_WORK = 4e9
_FEWEST_BREATHS = 10
# Up to these rows, many chains of swaps. They reach the proven optima of iris.
_THOROUGH_ROWS, _THOROUGH_WORK = 500, 1e8
_SWAPS_A_CLUSTER, _MOST_CHAINS = 4, 12
# Up to these, restarts and one short chain, which take about as long as ten starts of scikit-learn.
_SWAPPING_ROWS, _SWAPPING_WORK = 2_500, 1e7
_RESTARTS, _MOST_SWAPS = 12, 20
_WORK_A_TICK = 200_000_000
_HARTIGAN_WORK = 100  # in assigns, as NumPy looks at every later row again after each move


def search(
    points: ArrayLike | Points,
    k: int,
    seed: int = 0,
    *,
    progress: Progress | None = None,
    effort: float = 1.0,
) -> Trace:
    """The converged run from the best start found. `effort` scales the work on small data.

    `progress` gets the share done about every 0.2 s, and cancels the search by raising.
    """
    data = check_points(points)
    report = Reporter(progress)
    best = run(data, k, seed=seed, max_iter=_TRIAL_UPDATES, progress=report.tick)
    whole = _Search(data, k, seed, report)
    n, d = data.values.shape
    if k > 1 and best.inertia > 0:
        sample = sample_of(data, max(_SAMPLE_ROWS, _SAMPLE_ROWS_A_CLUSTER * k), whole.rng)
        if sample is not data and sample.count_distinct(k + 1) > k:
            rough = _Search(sample, k, seed, report)
            found = rough.breathe(rough.lloyd(best.centroids), _DEPTH, until=0.5)
            # Shallow breaths on every row catch far points that the sample missed.
            best = min(best, whole.lloyd(found.centroids), key=_inertia)
            best = whole.breathe(best, 1, until=0.9)
        elif n <= _THOROUGH_ROWS:
            best = whole.breathe(best, _DEPTH, until=0.1)
            swaps = min(_THOROUGH_WORK / (n * k * (d + 4)), _MOST_CHAINS * _SWAPS_A_CLUSTER * k)
            best = whole.swap_from_many_starts(best, int(effort * swaps))
        elif n <= _SWAPPING_ROWS:
            best = whole.breathe(best, _DEPTH, until=0.3)
            # Hartigan's moves take as long for a few centroids as for a tile of them.
            swaps = min(_SWAPPING_WORK / (n * max(k, TILE) * (d + 4)), _MOST_SWAPS)
            best = whole.swap_from_best_start(best, int(effort * _RESTARTS), int(effort * swaps))
        else:
            best = whole.breathe(best, _DEPTH, until=0.9)
    return whole.lloyd(best.centroids, _FINAL_UPDATES)


_inertia = attrgetter("inertia")


class _Search:
    """The moves of one search on one table."""

    def __init__(self, data: Points, k: int, seed: int, report: Reporter) -> None:
        self.data, self.k, self.report = data, k, report
        self.rng = np.random.default_rng(seed)

    def lloyd(self, start: Floats | None = None, updates: int = _TRIAL_UPDATES) -> Trace:
        """A run from these centroids, or from a fresh greedy k-means++ start."""
        self.report.tick()
        if start is None:
            seed = int(self.rng.integers(2**32))
            return run(self.data, self.k, max_iter=updates, seed=seed, progress=self.report.tick)
        return run(self.data, len(start), start, max_iter=updates, progress=self.report.tick)

    def breathe(self, best: Trace, depth: int, until: float) -> Trace:
        """Fritzke's breathing k-means: add centroids where L is large, remove the least useful.

        A breath that does not help is undone, and the next is shallower.
        """
        points, k = self.data.values, self.k
        depth = first_depth = min(depth, k, self.data.count_distinct(k + depth) - k)
        began = self.report.done
        for _ in range(max(_FEWEST_BREATHS, int(_BREATHING_WORK / (points.size * k)))):
            if depth == 0 or best.inertia == 0:
                break
            self.report(began + (until - began) * (1 - depth / first_depth))
            full = self.lloyd(self._breathe_in(best, depth))
            trial = self.lloyd(self._breathe_out(full))
            if trial.inertia > best.inertia * (1 - _WORTHWHILE):
                depth -= 1
            best = min(best, trial, key=_inertia)
        return best

    def _breathe_in(self, trace: Trace, depth: int) -> Floats:
        """Add a point of each of the worst clusters, drawn by squared distance."""
        errors = squared_errors(self.data.values, trace.centroids, trace.labels)
        totals = np.bincount(trace.labels, errors)
        picks = []
        for cluster in np.argsort(-totals, kind="stable")[: min(depth, np.count_nonzero(totals))]:
            rows = np.flatnonzero(trace.labels == cluster)
            picks.append(rows[self._draw(errors[rows])])
        return np.vstack([trace.centroids, self.data.values[picks]])

    def _breathe_out(self, trace: Trace) -> Floats:
        """Keep K centroids: remove those whose points lose least, but never two neighbours."""
        centroids, n, gaps = trace.centroids, len(trace.labels), []
        backend = backend_for(self.data.values.size * len(centroids))
        rows = TILE * (1 + _WORK_A_TICK // (TILE * centroids.size))
        for first in range(0, n, rows):
            self.report.tick()
            gaps.append(backend.runner_up_gaps(self.data, centroids, first, min(first + rows, n)))
        utility = np.bincount(trace.labels, np.concatenate(gaps), minlength=len(centroids))
        kept = np.ones(len(centroids), dtype=bool)
        for _ in range(len(centroids) - self.k):
            victim = np.flatnonzero(kept)[utility[kept].argmin()]
            kept[victim] = False
            neighbour = np.flatnonzero(kept)[nearest(centroids[[victim]], centroids[kept])[0]]
            utility[neighbour] = np.inf
        return centroids[kept]

    def _draw(self, weights: Floats) -> int:
        running = weights.cumsum()
        return int(running.searchsorted(self.rng.random() * running[-1]))

    def swap_from_many_starts(self, best: Trace, swaps: int) -> Trace:
        """Fränti's random swap in short chains from fresh starts, as one long chain gets stuck."""
        length = _SWAPS_A_CLUSTER * self.k
        chains, began = swaps // length, self.report.done
        ends = [self._swap(best, min(length, swaps))]
        for chain in range(1, chains):
            self.report(began + (1 - began) * chain / chains)
            ends.append(self._swap(self.lloyd(), length))
        return min(ends, key=_inertia)

    def swap_from_best_start(self, best: Trace, restarts: int, swaps: int) -> Trace:
        """One short chain of swaps, from the best of this run and some fresh ones."""
        began = self.report.done
        for restart in range(restarts):
            self.report(began + (0.6 - began) * restart / restarts)
            best = min(best, self.lloyd(updates=_FINAL_UPDATES), key=_inertia)
        return self._swap(best, swaps)

    def _swap(self, best: Trace, swaps: int) -> Trace:
        """Move one centroid to a random point, and keep the move if L ends lower."""
        best = self._polish(best.centroids, math.inf)
        for _ in range(swaps):
            start = best.centroids.copy()
            errors = squared_errors(self.data.values, start, best.labels)
            start[self.rng.integers(self.k)] = self.data.values[self._draw(errors)]
            best = min(best, self._polish(start, best.inertia), key=_inertia)
        return best

    def _polish(self, start: Floats, to_beat: float) -> Trace:
        """Converge, then move single points, which matters when clusters have few of them."""
        trace = self.lloyd(start, _FINAL_UPDATES)
        labels = trace.labels.astype(np.intp)
        backend = backend_for(_HARTIGAN_WORK * self.data.values.size * self.k)
        centroids, fall = backend.move_single_points(self.data.values, labels, trace.centroids)
        return self.lloyd(centroids) if fall and trace.inertia - fall < to_beat else trace
