"""How well a clustering agrees with true classes, or with other centroids."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from kmeans_core.checks import Floats, Integers
from kmeans_core.distances import nearest
from kmeans_core.errors import InputError


@dataclass(frozen=True, eq=False)
class Classes:
    """True labels as numbers: row i is of class `names[codes[i]]`, or of none where that is -1."""

    names: tuple[object, ...]
    codes: Integers

    def means(self, points: Floats) -> Floats:
        """The true centroids, of shape (classes, d)."""
        groups = rows_by_cluster(self.codes, len(self.names))
        return np.array([points[0] + (points[rows] - points[0]).mean(axis=0) for rows in groups])


def classes_of(truth: ArrayLike | Classes, n_rows: int) -> Classes:
    """Number labels of any type, in sorted order. None and NaN mean that a row has no class."""
    if not isinstance(truth, Classes):
        import pandas as pd

        # As objects, or NumPy would turn a NaN among strings into a class called "nan".
        values = np.asarray(truth, dtype=None if hasattr(truth, "dtype") else object)
        _require_one_a_row(values.shape, n_rows)
        codes, names = pd.factorize(values, sort=True)
        truth = Classes(tuple(names.tolist()), codes)
    _require_one_a_row(truth.codes.shape, n_rows)
    if not truth.names:
        raise InputError("truth_missing", "No row has a true label.")
    return truth


def check_labels(labels: ArrayLike, n_rows: int, k: int | None = None) -> tuple[Integers, int]:
    """Cluster numbers as an array, and K, which defaults to the highest of them plus one."""
    numbers = np.asarray(labels)
    _require_one_a_row(numbers.shape, n_rows)
    if (
        numbers.dtype.kind not in "iu"
        or numbers.min() < 0
        or (k is not None and numbers.max() >= k)
    ):
        raise InputError("labels_not_clusters", "Labels must be cluster numbers from 0 to K - 1.")
    return numbers.astype(np.intp, copy=False), int(numbers.max()) + 1 if k is None else k


def _require_one_a_row(shape: tuple[int, ...], n_rows: int) -> None:
    if shape != (n_rows,):
        raise InputError(
            "labels_shape",
            f"Expected one label for each of {n_rows} rows, but the labels have shape {shape}.",
            rows=n_rows,
            shape=shape,
        )


def rows_by_cluster(labels: Integers, k: int) -> list[Integers]:
    """The row numbers of each cluster, in order. Rows labelled -1 are left out."""
    ends = np.bincount(labels + 1, minlength=k + 1).cumsum()
    narrow = labels.astype(np.min_scalar_type(-k - 1))  # NumPy radix-sorts 8 and 16 bits
    return np.split(np.argsort(narrow, kind="stable"), ends[:-1])[1:]


def adjusted_rand(truth: ArrayLike | Classes, labels: ArrayLike) -> float:
    """1 for the same partition, about 0 for a random one. Rows without a class are left out."""
    counts = _cross_table(truth, labels, None)[1]
    together = _pairs(counts)
    in_class, in_cluster = _pairs(counts.sum(axis=1)), _pairs(counts.sum(axis=0))
    every = _pairs(counts.sum(keepdims=True))
    # Python's integers, as these products pass 2**63 from about 80,000 rows.
    most = every * (in_class + in_cluster) - 2 * in_class * in_cluster
    return 2 * (every * together - in_class * in_cluster) / most if most else 1.0


def _pairs(counts: Integers) -> int:
    return int((counts * (counts - 1)).sum()) // 2


_MAX_CELLS = 20_000_000


def _cross_table(
    truth: ArrayLike | Classes, labels: ArrayLike, k: int | None
) -> tuple[Classes, Integers]:
    numbers, k = check_labels(labels, np.size(labels), k)
    classes = classes_of(truth, len(numbers))
    n_classes = len(classes.names)
    if n_classes * k > _MAX_CELLS:
        raise InputError(
            "too_many_classes",
            f"{n_classes} classes are too many to set against {k} clusters.",
            classes=n_classes,
            k=k,
        )
    cells = np.bincount((classes.codes + 1) * k + numbers, minlength=(n_classes + 1) * k)
    return classes, cells.reshape(-1, k)[1:]


@dataclass(frozen=True, eq=False)
class Confusion:
    """`counts[i, j]` rows of `classes[i]` lie in cluster `clusters[j]`.

    The first min(classes, K) classes and clusters are matched, so agreement is on the diagonal.
    """

    classes: tuple[object, ...]
    clusters: tuple[int, ...]
    counts: Integers

    @property
    def accuracy(self) -> float:
        """The share of rows with a class that lie in the cluster matched to it."""
        return float(np.trace(self.counts) / self.counts.sum())


def confusion(truth: ArrayLike | Classes, labels: ArrayLike, k: int | None = None) -> Confusion:
    """Classes against clusters, matched one to one so that the most rows agree."""
    from scipy.optimize import linear_sum_assignment

    classes, counts = _cross_table(truth, labels, k)
    rows, columns = (
        np.concatenate([matched, np.setdiff1d(np.arange(size), matched)])
        for matched, size in zip(
            linear_sum_assignment(counts, maximize=True), counts.shape, strict=True
        )
    )
    names = tuple(classes.names[row] for row in rows)
    return Confusion(names, tuple(columns.tolist()), counts[np.ix_(rows, columns)])


@dataclass(frozen=True)
class Faults:
    """Where found centroids differ in structure from reference centroids."""

    sharing: dict[int, tuple[int, ...]]  # reference cluster -> the found centroids that share it
    straddling: dict[int, tuple[int, ...]]  # found centroid -> the reference clusters it spans
    missed: tuple[int, ...]  # reference clusters that are no found centroid's nearest
    spare: tuple[int, ...]  # found centroids that are no reference centroid's nearest

    @property
    def centroid_index(self) -> int:
        return max(len(self.missed), len(self.spare))


def find_faults(found: ArrayLike, reference: ArrayLike) -> Faults:
    """Map each set of centroids to its nearest in the other. NaN centroids take no part."""
    ours, theirs = np.asarray(found, dtype=np.float64), np.asarray(reference, dtype=np.float64)
    if ours.ndim != 2 or theirs.ndim != 2 or ours.shape[1] != theirs.shape[1]:
        raise InputError(
            "centroids_mismatch",
            f"Centroids of shape {ours.shape} cannot be compared with {theirs.shape}.",
            found=ours.shape,
            reference=theirs.shape,
        )
    sharing, missed = _crowded_and_bare(ours, theirs)
    straddling, spare = _crowded_and_bare(theirs, ours)
    return Faults(sharing, straddling, missed, spare)


def centroid_index(found: ArrayLike, reference: ArrayLike) -> int:
    """How many clusters are in the wrong place: 0 when each reference cluster has one centroid."""
    return find_faults(found, reference).centroid_index


def _crowded_and_bare(
    sources: Floats, targets: Floats
) -> tuple[dict[int, tuple[int, ...]], tuple[int, ...]]:
    """The targets that are nearest to several sources, and those that are nearest to none."""
    live_sources, live_targets = live_rows(sources), live_rows(targets)
    arrivals: dict[int, list[int]] = {target: [] for target in live_targets.tolist()}
    if len(live_sources) and len(live_targets):
        chosen = live_targets[nearest(sources[live_sources], targets[live_targets])[0]]
        for source, target in zip(live_sources.tolist(), chosen.tolist(), strict=True):
            arrivals[target].append(source)
    crowded = {target: tuple(came) for target, came in arrivals.items() if len(came) > 1}
    return crowded, tuple(target for target, came in arrivals.items() if not came)


def live_rows(centroids: Floats) -> Integers:
    """The numbers of the centroids that are not NaN."""
    return np.flatnonzero(~np.isnan(centroids).any(axis=1))
