"""The kinds of ending that many runs reach."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from kmeans_core.checks import Floats, Integers, Points, check_points
from kmeans_core.comparison import REFERENCE, Outcome
from kmeans_core.distances import nearest, nearest_labels
from kmeans_core.metrics import Faults, find_faults, live_rows
from kmeans_core.reporting import Progress, Reporter
from kmeans_core.sampling import sample_of

_SAME_ROWS = 0.9  # the share of rows on which two endings of a kind agree
_SAME_INERTIA = 1.02  # how far L may lie above the lowest of its kind
_SAMPLE_ROWS = 2_000


@dataclass(frozen=True, eq=False)
class Ending:
    """A kind of ending. `example` is its run of lowest L which run() can replay."""

    example: Outcome
    centroids: Floats  # of `example`, with NaN for a cluster without points
    runs: tuple[Outcome, ...]  # from low L to high
    share: float  # of all the runs given, failed and unfinished ones included
    faults: Faults  # of `example`, against the reference centroids


def group_endings(
    points: ArrayLike | Points,
    outcomes: Iterable[Outcome],
    reference: ArrayLike | None = None,
    *,
    progress: Progress | None = None,
) -> list[Ending]:
    """Every kind of ending, from low L to high. Only a run that converged has one.

    Faults are judged against `reference`: the best known centroids or the true ones, and by
    default those of the best of these runs. scikit-learn's runs are left out.
    """
    data = check_points(points)
    sample = sample_of(data, _SAMPLE_ROWS, np.random.default_rng(0))
    ours = [outcome for outcome in outcomes if outcome.init != REFERENCE]
    finished = sorted(
        (run for run in ours if run.stop == "converged" and not run.failed),
        key=lambda run: run.inertia,
    )

    kinds: list[_Kind] = []
    report = Reporter(progress)
    for done, run in enumerate(finished):
        report(done / len(finished))
        occupied = _occupied(data, run)
        centroids = occupied[live_rows(occupied)]
        labels = nearest_labels(sample, centroids)
        kind = _kind_of(run.inertia, centroids, labels, kinds)
        if kind is None:
            kind = _Kind(run.inertia, centroids, labels, occupied)
            kinds.append(kind)
        kind.runs.append(run)

    if reference is None:
        reference = kinds[0].occupied if kinds else ()
    return [
        Ending(
            kind.runs[0],
            kind.occupied,
            tuple(kind.runs),
            len(kind.runs) / len(ours),
            find_faults(kind.occupied, reference),
        )
        for kind in kinds
    ]


def _occupied(data: Points, run: Outcome) -> Floats:
    """A centroid without points is no part of a clustering, wherever its policy has left it."""
    if not run.had_empty:
        return run.centroids
    sizes = np.bincount(nearest_labels(data, run.centroids), minlength=len(run.centroids))
    return np.where(sizes[:, None] > 0, run.centroids, np.nan)


def gallery(endings: Sequence[Ending], size: int = 6) -> list[Ending]:
    """The best kind of ending and the commonest others, from low L to high."""
    commonest = sorted(endings[1:], key=lambda ending: -ending.share)[: size - 1]
    return [*endings[:1], *sorted(commonest, key=lambda ending: ending.example.inertia)]


@dataclass(eq=False)
class _Kind:
    """The first and lowest ending of a kind, which later ones are held against."""

    inertia: float
    centroids: Floats
    labels: Integers
    occupied: Floats
    runs: list[Outcome] = field(default_factory=list)


def _kind_of(
    inertia: float, centroids: Floats, labels: Integers, kinds: list[_Kind]
) -> _Kind | None:
    """The lowest kind with nearly this L, whose centroids pair off with these and share rows."""
    k = len(centroids)
    first = bisect_left(kinds, inertia / _SAME_INERTIA, key=lambda kind: kind.inertia)
    close = [kind for kind in kinds[first:] if len(kind.centroids) == k]
    if not close:
        return None
    theirs = np.concatenate([kind.centroids for kind in close])
    partners = nearest(theirs, centroids)[0].reshape(-1, k)
    for paired in np.flatnonzero((np.sort(partners, axis=1) == np.arange(k)).all(axis=1)):
        kind: _Kind = close[paired]
        if np.count_nonzero(partners[paired][kind.labels] == labels) >= _SAME_ROWS * len(labels):
            return kind
    return None
