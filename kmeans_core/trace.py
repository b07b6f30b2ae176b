"""The record of a run. It holds centroids and label changes, and rebuilds the rest on demand."""

import math
import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar, overload

import numpy as np

from kmeans_core.checks import Floats, Integers, frozen
from kmeans_core.distances import squared_errors
from kmeans_core.initialisers import Initialiser, Start
from kmeans_core.plain import History

if TYPE_CHECKING:
    import pandas as pd

Phase = Literal["init", "assign", "update"]
Stop = Literal["converged", "max_iter", "empty_cluster", "cycle"]
T = TypeVar("T")

_MOST_LISTED = 12
_ENDINGS: dict[Stop, str] = {
    "converged": "Converged",
    "max_iter": "Reached max_iter",
    "empty_cluster": "Stopped at an empty cluster",
    "cycle": "Stopped in a cycle of NaN centroids",
}


class _Cached(Generic[T]):
    """functools.cached_property without the lock that, up to Python 3.11, all instances share."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute, self.__doc__ = compute, compute.__doc__

    def __get__(self, instance: Any, owner: type | None = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        value = instance.__dict__[self._compute.__name__] = self._compute(instance)
        return value


@dataclass(frozen=True)
class Repair:
    """What the policy did for one empty cluster."""

    cluster: int
    row: int | None = None  # the point taken or moved to
    donor: int | None = None  # the cluster that it was taken from


@dataclass(frozen=True)
class Pick:
    """A row chosen as a first centroid, and the rows that it was the best of, if any."""

    row: int
    candidates: tuple[int, ...] = ()


@dataclass(frozen=True, eq=False, repr=False, init=False)
class Trace:
    """Every half-step of one run: init, assign, update, assign, and so on."""

    points: Floats  # (n, d)
    labels: Integers  # (n,), after the last assign
    stop: Stop
    columns: tuple[str, ...] | None  # their names, if the points were a DataFrame
    init: str | Initialiser | None  # None if the centroids were given
    on_empty: str
    seed: int
    _start: Start
    _history: History
    _repairs: Mapping[int, tuple[Repair, ...]]  # by step

    def __init__(self, **fields: object) -> None:
        vars(self).update(fields)  # several times as fast as a frozen dataclass's own

    def __repr__(self) -> str:
        return f"Trace(k={self.k}, n_iter={self.n_iter}, stop={self.stop!r}, L={self.inertia:g})"

    def __str__(self) -> str:
        n, d = self.points.shape
        names = f" ({_listed(self.columns)})" if self.columns else ""
        start = self.init or "given centroids"
        if isinstance(start, Initialiser):
            start = getattr(start.function, "__name__", "an initialiser")
        first = self.steps[1].inertia
        lines = [
            f"k-means with K = {self.k} on {_counted(n, 'row')} and {_counted(d, 'column')}{names}",
            f"Start: {start}" + f", seed {self.seed}" * (self.init is not None),
            f"{_ENDINGS[self.stop]} after {_counted(self.n_iter, 'update')}",
            f"L: {first:g} at the first assign, {self.inertia:g} at the last",
            f"Sizes: {_listed(self.size_history[-1].tolist())}",
        ]
        if self.had_empty:
            lines.append(f"A cluster went empty, with on_empty={self.on_empty!r}")
        return "\n".join(lines)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """IPython shows the summary for a trace alone, and the short form inside a list."""
        printer.text(repr(self) if len(printer.stack) > 1 else str(self))

    def to_frame(self) -> "pd.DataFrame":
        """A row for each step: its phase, L, what it changed, and the clusters' sizes."""
        import pandas as pd  # a run needs no pandas

        steps = self.steps
        shifts = np.linalg.norm(np.diff(self._history.centroids, axis=0), axis=2)
        moved = np.zeros(len(steps))
        moved[2::2] = np.fmax.reduce(shifts, axis=1)  # ignores the NaN of a dropped centroid
        columns = {
            "phase": [step.phase for step in steps],
            "inertia": self.inertia_curve,
            "changed": [len(self.changes(step.index)[0]) for step in steps],
            "moved": moved,
            "empty_clusters": [len(step.empty) for step in steps],
            **{f"size_{cluster}": sizes for cluster, sizes in enumerate(self.size_history.T)},
        }
        return pd.DataFrame(columns).rename_axis("step")

    @property
    def k(self) -> int:
        return int(self._history.centroids.shape[1])

    @property
    def n_iter(self) -> int:
        return len(self._history.centroids) - 1

    @property
    def steps(self) -> "Steps":
        return Steps(self)

    @property
    def centroids(self) -> Floats:
        centroids: Floats = self._history.centroids[-1]
        return centroids

    @_Cached
    def inertia(self) -> float:
        return _inertia(self.points, self.centroids, self.labels)

    @property
    def had_empty(self) -> bool:
        """Whether any assign left a cluster without points."""
        return bool(self._repairs) or not self._history.sizes[-1].all()

    @property
    def nbytes(self) -> int:
        """The memory held beyond the points."""
        start = self._start
        held = [*vars(self).values(), *self._history, start.labels, start.candidates, *start.splits]
        return sum(a.nbytes for a in held if isinstance(a, np.ndarray)) - self.points.nbytes

    @property
    def picks(self) -> tuple[Pick, ...]:
        """The rows that the initialiser chose one at a time, if it works that way."""
        rows, candidates = self._start.rows, self._start.candidates
        tried: list[list[int]]
        tried = [[]] * len(rows) if candidates is None else [[], *candidates.tolist()]
        return tuple(Pick(int(row), tuple(among)) for row, among in zip(rows, tried, strict=True))

    @property
    def splits(self) -> tuple[Floats, ...]:
        """Under pca-split with K up to 100, the centroids when there were 1, 2, ... K of them."""
        return self._start.splits

    @property
    def centroid_history(self) -> Floats:
        """The centroids at every step, as (steps, K, d)."""
        return frozen(self._history.centroids.repeat(2, axis=0))

    @property
    def size_history(self) -> Integers:
        """The cluster sizes at every step, as (steps, K). Zeros where there are no labels."""
        return self._history.sizes

    def changes(self, index: int) -> tuple[Integers, Integers]:
        """The rows whose label this step changed, and their new labels."""
        index = range(len(self._history.sizes))[index]
        log, ends = self._history.log, self._history.log_ends
        if index > 1:
            rows, labels = log[ends[index - 1] : ends[index]].T
            return rows, labels
        before, after = self._start.labels if index else None, self._labels_at(index)
        if after is None:
            return log[:0, 0], log[:0, 1]
        rows = np.arange(len(after)) if before is None else np.flatnonzero(before != after)
        return frozen(rows.astype(np.int32)), frozen(after[rows])

    @_Cached
    def inertia_curve(self) -> Floats:
        """L at every step, NaN where there is none.

        Each step's fall is added backwards from the final L: subtracting it forwards would lose
        every digit to an outlier.
        """
        curve = np.full(len(self._history.sizes), np.nan)
        if self._start.labels is not None:
            curve[0] = _inertia(self.points, self._history.centroids[0], self._start.labels)
        # _fall() assumes exact means. On a large offset they are too rounded, so L is measured.
        spread = math.sqrt(self.inertia / len(self.points))
        use_falls = np.abs(self.centroids[self._history.sizes[-1] > 0]).max() < 1e6 * spread
        labels = self._history.first_labels.copy()
        for index in range(1, len(curve)):
            rows, new_labels = self.changes(index) if index > 1 else self._history.log[:0].T
            if use_falls and index > 1:
                curve[index - 1] = self._fall(index, rows, labels[rows], new_labels)
            labels[rows] = new_labels
            if not use_falls:
                curve[index] = _inertia(self.points, self._history.centroids[index // 2], labels)
        if use_falls:
            curve[-1] = self.inertia
            curve[1:] = curve[:0:-1].cumsum()[::-1]
        return frozen(curve)

    def _fall(self, index: int, rows: Integers, old: Integers, new: Integers) -> float:
        """By how much this step lowered L."""
        centroids, sizes = self._history.centroids, self._history.sizes
        before, after = centroids[(index - 1) // 2], centroids[index // 2]
        moved = self.points.take(rows, axis=0)
        errors = squared_errors(moved, before, old)
        if index % 2:
            return float((errors - squared_errors(moved, after, new)).sum())
        held = (sizes[index - 1] > 0) & (sizes[index] > 0)
        shifts = np.square(after[held] - before[held]).sum(axis=1)
        return float(errors.sum() + (sizes[index][held] * shifts).sum())

    def _labels_at(self, index: int) -> Integers | None:
        if index == 0:
            return self._start.labels
        rows, new_labels = self._history.log[: self._history.log_ends[index]].T
        if len(rows) == len(self._history.log):
            return self.labels
        labels = self._history.first_labels.copy()
        labels[rows] = new_labels  # of repeated rows, the last one stays
        return frozen(labels)


@dataclass(frozen=True)
class Step:
    """The state after one half-step."""

    _trace: Trace = field(repr=False)
    index: int

    @property
    def phase(self) -> Phase:
        return "init" if self.index == 0 else "assign" if self.index % 2 else "update"

    @property
    def centroids(self) -> Floats:
        centroids: Floats = self._trace._history.centroids[self.index // 2]
        return centroids

    @_Cached
    def labels(self) -> Integers | None:
        return self._trace._labels_at(self.index)

    @_Cached
    def inertia(self) -> float | None:
        labels = self.labels
        return None if labels is None else _inertia(self._trace.points, self.centroids, labels)

    @property
    def sizes(self) -> Integers:
        sizes: Integers = self._trace._history.sizes[self.index]
        return sizes

    @property
    def empty(self) -> tuple[int, ...]:
        """The numbers of the clusters without points, or () before there are labels."""
        return tuple(np.flatnonzero(self.sizes == 0).tolist()) if self.sizes.any() else ()

    @property
    def repairs(self) -> tuple[Repair, ...]:
        return self._trace._repairs.get(self.index, ())


class Steps(Sequence[Step]):
    def __init__(self, trace: Trace) -> None:
        self._trace = trace

    def __len__(self) -> int:
        return len(self._trace.size_history)

    @overload
    def __getitem__(self, index: int) -> Step: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[Step, ...]: ...
    def __getitem__(self, index: int | slice) -> Step | tuple[Step, ...]:
        if isinstance(index, slice):
            return tuple(Step(self._trace, i) for i in range(len(self))[index])
        return Step(self._trace, range(len(self))[operator.index(index)])


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _listed(items: Sequence[object]) -> str:
    return ", ".join(map(str, items[:_MOST_LISTED])) + ", ..." * (len(items) > _MOST_LISTED)


def _inertia(points: Floats, centroids: Floats, labels: Integers) -> float:
    return float(np.add.reduce(squared_errors(points, centroids, labels)))
