"""How the clusterings that choose_k() found hold up, and how they split as K grows."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from kmeans_core.checks import Floats, Integers, Points, check_points, check_whole
from kmeans_core.choosing_k import KChoice
from kmeans_core.reporting import Progress, Reporter
from kmeans_core.segments.bootstrap import cross_counts, stability
from kmeans_core.segments.finding import best_centroids
from kmeans_core.segments.judging import Status, sample_rows, sample_size, statuses_of
from kmeans_core.segments.ordering import largest_first

MOST_LEVELS = 20


@dataclass(frozen=True, eq=False)
class Level:
    """The clusters at one K, largest first."""

    k: int
    sizes: Integers
    stability: Floats
    sources: Integers  # [i, j] rows of cluster i at K - 1 are in cluster j here; one row at K = 1
    resampled_rows: int

    @property
    def statuses(self) -> tuple[Status, ...]:
        return statuses_of(self.sizes, self.stability)


def levels_of(
    points: ArrayLike | Points, choice: KChoice, seed: int = 0, *, progress: Progress | None = None
) -> tuple[Level, ...]:
    """A level for each K up to 20: what segment() finds, unless the choice is of a sample."""
    data, seed, report = check_points(points), check_whole("seed", seed, 0), Reporter(progress)
    before: Integers = np.zeros(len(data.values), dtype=np.intp)
    levels, candidates = [], choice.candidates[:MOST_LEVELS]

    def tell(k: int, done: float) -> None:
        report((k - 1 + done) / len(candidates))

    for candidate in candidates:
        found = candidate.centroids
        if not choice.sampled:
            found, _ = best_centroids(data, candidate.k, seed, report.tick)
        order, labels, _ = largest_first(data, found)
        centroids, k = found[order], len(order)
        rows = sample_rows(labels, k, sample_size(centroids), seed)
        overlaps = stability(
            data.values[rows], centroids, seed, progress=partial(tell, candidate.k)
        )
        sources = cross_counts(before, labels, int(before.max()) + 1, k)
        levels.append(Level(candidate.k, sources.sum(axis=0), overlaps, sources, len(rows)))
        before = labels
    return tuple(levels)
