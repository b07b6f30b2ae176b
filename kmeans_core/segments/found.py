"""Segments: what segment() returns, and what a segments file holds."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from kmeans_core.checks import Floats, Integers
from kmeans_core.errors import InputError
from kmeans_core.profiles import are_outliers
from kmeans_core.segments import storing
from kmeans_core.segments.describing import Description
from kmeans_core.segments.frames import Source
from kmeans_core.segments.judging import Evidence, Status, Verdict
from kmeans_core.segments.model import Assignment, Model, check_names
from kmeans_core.segments.points import Prepared


@dataclass(frozen=True, eq=False)
class Fit:
    """What belongs to the table that was clustered, and is never saved."""

    prepared: Prepared
    assignment: Assignment
    description: Description
    order: Integers  # segment i has centroid order[i] of those given or found
    searched_rows: int | None  # None if the centroids were given


@dataclass(frozen=True, eq=False, repr=False)
class Segments:
    """Clusters numbered from 0, largest first."""

    columns: tuple[Hashable, ...]  # that were clustered
    names: tuple[str, ...]  # "" for a segment that has none
    model: Model
    evidence: Evidence
    _fit: Fit | None = None

    def __repr__(self) -> str:
        return f"Segments(sizes={self.sizes.tolist()}, verdict={self.verdict!r})"

    @property
    def k(self) -> int:
        return len(self.names)

    @property
    def sizes(self) -> Integers:
        return self.evidence.sizes

    @property
    def centroids(self) -> pd.DataFrame:
        """In the columns' own units. `model.centroids` has them in the clustered space."""
        values = self.model.transform.to_original(self.model.centroids)
        return pd.DataFrame(values, columns=pd.Index(self.columns))

    @property
    def stability(self) -> Floats:
        return self.evidence.stability

    @property
    def statuses(self) -> tuple[Status, ...]:
        return self.evidence.statuses

    @property
    def verdict(self) -> Verdict:
        return self.evidence.verdict

    @property
    def outliers(self) -> tuple[int, ...]:
        """The segments that are only a few outliers."""
        return tuple(np.flatnonzero(are_outliers(self.sizes)).tolist())

    @property
    def is_one_cloud(self) -> bool:
        """True if no two neighbouring segments have a valley between them."""
        return self.k > 1 and not any(border.has_valley for border in self.evidence.borders)

    @property
    def sampled(self) -> bool:
        """True if stability is of a sample. Labels, sizes, means and medians never are."""
        return self.evidence.resampled_rows < int(self.sizes.sum())

    @property
    def has_rows(self) -> bool:
        """False for loaded segments, which have no labels and no description."""
        return self._fit is not None

    @property
    def fit(self) -> Fit:
        if self._fit is None:
            message = "Loaded segments hold no rows. Use assign() to label a table."
            raise InputError("segments_without_rows", message)
        return self._fit

    @property
    def labels(self) -> "pd.Series[int]":
        """On the table's index, and missing where a row has no cluster."""
        return self.fit.assignment.series()

    @property
    def description(self) -> Description:
        return self.fit.description

    def positions(self, *segments: int) -> Integers:
        """Where the rows of these segments stand in the table, counted from 0."""
        assignment = self.fit.assignment
        return assignment.kept[np.isin(assignment.labels, segments)]

    def assign(self, other: Source) -> "pd.Series[int]":
        """Labels for other rows, with the same preparation and centroids."""
        return self.model.assign(other).series()

    def rows(self, other: Source | None = None) -> pd.DataFrame:
        """Each row's cluster, segment name, distance and marks: of `other`, or of the own table."""
        return (self.fit.assignment if other is None else self.model.assign(other)).frame(
            self.names
        )

    def renamed(self, names: Mapping[int, str] | Sequence[str]) -> Self:
        """A copy with new names: all of them in order, or some by number."""
        changes = dict(names) if isinstance(names, Mapping) else dict(enumerate(names))
        is_short = not isinstance(names, Mapping) and len(names) < self.k
        if isinstance(names, str) or is_short or not changes.keys() <= set(range(self.k)):
            message = f"Give {self.k} names, or names for segments from 0 to {self.k - 1}."
            raise InputError("names_mismatch", message, k=self.k)
        merged = dict(enumerate(self.names)) | changes
        return replace(self, names=check_names(tuple(merged.values())))

    def to_bytes(self, *, allow_single_rows: bool = False) -> bytes:
        """The centroid of a segment of one row is that row, so it is saved only when allowed."""
        if 1 in self.sizes and not allow_single_rows:
            raise InputError(
                "segment_of_one_row",
                "A segment has one row, so the file would hold that row's figures. "
                "Set the row aside, lower K, or pass allow_single_rows=True.",
            )
        return storing.encode(self.columns, self.names, self.model, self.evidence)

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        return cls(*storing.decode(content))

    def save(self, path: str | PathLike[str], *, allow_single_rows: bool = False) -> None:
        Path(path).write_bytes(self.to_bytes(allow_single_rows=allow_single_rows))

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        with Path(path).open("rb") as file:
            return cls.from_bytes(file.read(storing.MAX_BYTES + 1))
