"""Elbow, silhouette and gap statistic over a range of K, and the K that they suggest."""

import itertools
import math
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from operator import attrgetter
from statistics import median_low
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from kmeans_core import valleys
from kmeans_core.checks import Floats, Points, check_points, check_whole
from kmeans_core.distances import nearest
from kmeans_core.parallel import map_in_order
from kmeans_core.reporting import Progress, Reporter
from kmeans_core.running import run
from kmeans_core.sampling import sample_of
from kmeans_core.searching import search
from kmeans_core.silhouettes import silhouettes
from kmeans_core.trace import Trace

_MAX_ROWS = 10_000
_MAX_CELLS = 200_000
_FEWEST_ROWS = 500  # of a sample, however wide the table
_SILHOUETTE_ROWS = 2_000
_SEARCH_EFFORT = 0.15
# Reference sets, and starts on each: few rows vary more and have poorer local optima.
_REFERENCES_OF_FEW, _REFERENCES_OF_MANY = (30, 3), (10, 1)
# A clear gap is several standard errors, and also a share of the fall in log L (counted up to 1):
# on many rows the errors are so small that the mere outline of the data would pass.
_CLEAR_ERRORS = 3.0
_CLEAR_GAP = 0.1
_HIGH_GAP = 2 / 3  # of the highest

Finding = Literal["agree", "disagree", "no_clusters"]


@dataclass(frozen=True, eq=False)
class Candidate:
    """The best clustering found for one K. run(points, k, init=centroids) opens it."""

    k: int
    centroids: Floats
    inertia: float
    silhouette: float | None
    gap: float | None  # infinite where L is 0; None with a cluster for every row
    gap_error: float | None


@dataclass(frozen=True)
class Suggestion:
    """`k` is the middle one of the measures' choices, and None if there is no sign of clusters."""

    k: int | None
    finding: Finding
    elbow: int | None
    silhouette: int | None
    gap: int | None
    at_limit: bool  # the measures point to the highest K tried, so a higher one may be better


@dataclass(frozen=True)
class KChoice:
    candidates: tuple[Candidate, ...]  # for K = 1, 2, ...
    suggestion: Suggestion
    rows: int  # how many rows every figure is of
    silhouette_rows: int
    total_rows: int

    @property
    def sampled(self) -> bool:
        return self.rows < self.total_rows


def choose_k(
    points: ArrayLike | Points, max_k: int = 10, seed: int = 0, *, progress: Progress | None = None
) -> KChoice:
    """Measure K = 1 to `max_k`, or to the number of distinct rows if that is lower."""
    max_k, seed = check_whole("max_k", max_k, 2), check_whole("seed", seed, 0)
    whole = check_points(points)
    total, d = whole.values.shape
    rng = np.random.default_rng(seed)
    data = sample_of(whole, max(_FEWEST_ROWS, min(_MAX_ROWS, _MAX_CELLS // d)), rng)
    n = len(data.values)
    ks = range(1, data.count_distinct(max_k) + 1)
    sets, starts = _REFERENCES_OF_FEW if n < _FEWEST_ROWS else _REFERENCES_OF_MANY
    references = _reference_sets(data.values, sets, rng) if len(ks) > 1 else []

    def measure(task: tuple[int, Points]) -> Trace:
        k, table = task
        if table is data:
            return search(data, k, seed, effort=_SEARCH_EFFORT)
        return min(
            (run(table, k, seed=start) for start in range(starts)), key=attrgetter("inertia")
        )

    report, candidates = Reporter(progress), []
    tables = [data, *references]
    with closing(map_in_order(measure, itertools.product(ks, tables))) as traces:
        for k in ks:
            found = []
            for trace in itertools.islice(traces, len(tables)):
                found.append(trace)
                report(((k - 1) * len(tables) + len(found)) / (len(ks) * len(tables)))
            candidates.append(_candidate(data, found[0], found[1:], seed))
    return KChoice(
        tuple(candidates), _suggest(data, candidates), n, min(n, _SILHOUETTE_ROWS), total
    )


def _reference_sets(points: Floats, sets: int, rng: np.random.Generator) -> list[Points]:
    """Data without clusters: uniform in a box with the same variance on each principal axis."""
    offsets = points - points[0]
    offsets -= offsets.mean(axis=0)
    deviations = np.linalg.svd(offsets, compute_uv=False) / math.sqrt(len(points))
    boxes = (rng.random((len(points), len(deviations))) for _ in range(sets))
    return [check_points(box * (deviations / box.std(axis=0))) for box in boxes]


def _candidate(data: Points, best: Trace, references: list[Trace], seed: int) -> Candidate:
    k = len(best.centroids)
    widths = silhouettes(data, best.labels, k, max_rows=_SILHOUETTE_ROWS, seed=seed)
    gap = error = None
    if references and k < len(data.values):
        logs = np.log([reference.inertia for reference in references])
        gap = float(logs.mean()) - math.log(best.inertia) if best.inertia else math.inf
        error = float(logs.std(ddof=1)) * math.sqrt(1 + 1 / len(logs))
    return Candidate(k, best.centroids, best.inertia, widths.mean if widths else None, gap, error)


def _suggest(data: Points, candidates: Sequence[Candidate]) -> Suggestion:
    """Let the three measures vote, unless the data is one cloud."""
    elbow, gap = _elbow(candidates), _gap_choice(candidates)
    widths = {each.k: each.silhouette for each in candidates if each.silhouette is not None}
    silhouette = max(widths, key=widths.__getitem__, default=None)
    votes = [k for k in (elbow, silhouette, gap) if k is not None]
    if gap == 1 or _is_one_cloud(data, [candidates[k - 1] for k in set(votes)]):
        return Suggestion(None, "no_clusters", elbow, silhouette, gap, at_limit=False)
    k, last = median_low(votes), candidates[-1]
    outvoted = k != last.k and votes.count(k) > 1
    at_limit = last.k in votes and last.inertia > 0 and not outvoted
    finding: Finding = "agree" if len(set(votes)) == 1 else "disagree"
    return Suggestion(k, finding, elbow, silhouette, gap, at_limit)


def _is_one_cloud(data: Points, chosen: Sequence[Candidate]) -> bool:
    """True if no clustering has a valley. The gap alone takes a skewed cloud for clusters."""
    return len(data.values) >= valleys.FEWEST_ROWS and not any(
        border.has_valley
        for candidate in chosen
        for border in valleys.borders(data.values, nearest(data, candidate.centroids)[0])
    )


def _gap_choice(candidates: Sequence[Candidate]) -> int:
    """The lowest K with a clear, high gap that the next K does not beat by an error; or 1.

    Tibshirani's rule is the last condition alone, which gives 1 for many a grid of clusters.
    """
    gaps = np.array([each.gap for each in candidates], dtype=np.float64)  # None becomes NaN
    errors = np.array([each.gap_error for each in candidates], dtype=np.float64)
    inertias = np.array([each.inertia for each in candidates])
    if inertias[0] == 0:
        return 1
    falls = -np.log(np.maximum(inertias / inertias[0], 1 / math.e))
    clear = gaps > np.maximum(_CLEAR_GAP * falls, _CLEAR_ERRORS * errors)
    clear[0] = False
    if not clear.any():
        return 1
    high = clear & (gaps >= _HIGH_GAP * gaps[clear].max())
    beaten = np.append(high[1:] & (gaps[1:] - errors[1:] > gaps[:-1]), False)
    return int((high & ~beaten).argmax()) + 1


def _elbow(candidates: Sequence[Candidate]) -> int | None:
    """The K whose fall in log L is the greatest multiple of the next fall."""
    with np.errstate(divide="ignore", invalid="ignore"):
        falls = -np.diff(np.log([candidate.inertia for candidate in candidates]))
        bends = falls[:-1] / np.maximum(falls[1:], 0)
    return int(np.nanargmax(bends)) + 2 if (bends > 0).any() else None
