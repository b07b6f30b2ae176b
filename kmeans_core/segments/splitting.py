"""How the clusterings that choose_k() found hold up, and how they split as K grows."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from kmeans_core.checks import Floats, Integers, Points, check_points, check_whole
from kmeans_core.choosing_k import KChoice
from kmeans_core.reporting import Progress, Reporter
from kmeans_core.segments.bootstrap import cross_counts, stability
from kmeans_core.segments.judging import Status, sample_rows, sample_size, statuses_of
from kmeans_core.segments.ordering import largest_first

_EFFORT = 0.5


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
    """A level for each candidate. Sizes count every row, and stability takes half the effort."""
    data, seed, report = check_points(points), check_whole("seed", seed, 0), Reporter(progress)
    before: Integers = np.zeros(len(data.values), dtype=np.intp)
    levels = []

    def tell(k: int, done: float) -> None:
        report((k - 1 + done) / len(choice.candidates))

    for candidate in choice.candidates:
        order, labels, _ = largest_first(data, candidate.centroids)
        centroids, k = candidate.centroids[order], len(order)
        rows = sample_rows(labels, k, int(_EFFORT * sample_size(centroids)), seed)
        overlaps = stability(
            data.values[rows], centroids, seed, progress=partial(tell, candidate.k), effort=_EFFORT
        )
        sources = cross_counts(before, labels, int(before.max()) + 1, k)
        levels.append(Level(candidate.k, sources.sum(axis=0), overlaps, sources, len(rows)))
        before = labels
    return tuple(levels)
