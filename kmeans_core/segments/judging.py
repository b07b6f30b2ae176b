"""Whether segments deserve trust: their size, their stability and the valleys between them."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from kmeans_core.checks import Floats, Integers
from kmeans_core.metrics import rows_by_cluster
from kmeans_core.profiles import are_outliers
from kmeans_core.reporting import Progress
from kmeans_core.segments.bootstrap import stability
from kmeans_core.valleys import Border, borders

Status = Literal["solid", "shaky", "too_small"]
Verdict = Literal["good", "touching", "sliced", "shaky", "too_small", "single"]

SOLID = 0.85
FEWEST_ROWS = 10
_SAMPLE_ROWS, _SAMPLE_CELLS, _SAMPLE_ROWS_A_CLUSTER = 5_000, 100_000, 50
_VALLEY_SAMPLE = 4  # times the rows of the bootstrap, which costs far more a row


@dataclass(frozen=True, eq=False)
class Evidence:
    sizes: Integers
    stability: Floats
    borders: tuple[Border, ...]
    resampled_rows: int

    @property
    def statuses(self) -> tuple[Status, ...]:
        return statuses_of(self.sizes, self.stability)

    @property
    def verdict(self) -> Verdict:
        """The gravest fault, or "good"."""
        if len(self.sizes) == 1:
            return "single"
        if "too_small" in self.statuses:
            return "too_small"
        if "shaky" in self.statuses:
            return "shaky"
        valleys = [border.has_valley for border in self.borders]
        return "good" if all(valleys) else "touching" if any(valleys) else "sliced"


def statuses_of(sizes: Integers, stabilities: Floats) -> tuple[Status, ...]:
    """Size comes first, since a lone outlier is perfectly stable."""
    small = are_outliers(sizes) | (sizes < FEWEST_ROWS)
    return tuple(
        "too_small" if is_small else "solid" if overlap >= SOLID else "shaky"
        for is_small, overlap in zip(small, stabilities, strict=True)
    )


def judge(
    points: Floats, labels: Integers, centroids: Floats, seed: int, progress: Progress
) -> Evidence:
    k, rows = len(centroids), sample_size(centroids)
    few, more = (sample_rows(labels, k, size, seed) for size in (rows, _VALLEY_SAMPLE * rows))
    return Evidence(
        np.bincount(labels, minlength=k),
        stability(points[few], centroids, seed, progress=progress),
        tuple(borders(points[more], labels[more])),
        len(few),
    )


def sample_size(centroids: Floats) -> int:
    k, d = centroids.shape
    return max(min(_SAMPLE_ROWS, _SAMPLE_CELLS // d), _SAMPLE_ROWS_A_CLUSTER * max(k, 10))


def sample_rows(labels: Integers, k: int, size: int, seed: int) -> Integers:
    """About `size` rows: the same share of every cluster, rounded up so that none is lost."""
    if len(labels) <= size:
        return np.arange(len(labels))
    rng = np.random.default_rng(seed)
    return np.concatenate(
        [
            rng.choice(rows, -(-len(rows) * size // len(labels)), replace=False)
            for rows in rows_by_cluster(labels, k)
        ]
    )
