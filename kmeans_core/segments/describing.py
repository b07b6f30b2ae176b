"""What sets each segment apart, and which columns decide the clustering."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from kmeans_core.checks import Floats, Integers
from kmeans_core.metrics import rows_by_cluster
from kmeans_core.points import LARGEST
from kmeans_core.profiles import Profiles, profile_clusters
from kmeans_core.segments.bootstrap import cross_counts
from kmeans_core.segments.frames import amounts_of, numbers_of, texts_of
from kmeans_core.segments.points import Prepared

_ALONE = 0.9  # of the variance between segments
_COMMONER = 0.1  # a category's share in a segment must exceed its share of all rows by this
_ERRORS = 3.0  # a describing column must be this many standard errors from chance
_MOST_CATEGORIES = 50  # the commonest of a column
_TRAITS_TOLD = 3


@dataclass(frozen=True)
class NumberTrait:
    column: str
    clustered: bool
    level: int  # -2 very low, -1 low, 1 high, 2 very high
    median: float  # in the column's own units
    overall_median: float
    strength: float  # from 0 to 1


@dataclass(frozen=True)
class CategoryTrait:
    column: str
    category: str
    share: float  # of the segment's rows that have a category
    overall_share: float

    @property
    def strength(self) -> float:
        return self.share - self.overall_share


@dataclass(frozen=True)
class Contrast:
    """The widest difference from a segment that has the same leading traits."""

    other: int
    column: str
    is_higher: bool


@dataclass(frozen=True, eq=False)
class NumberSummary:
    """One column in its own units, without its gaps. NaN where a segment has no value."""

    means: Floats  # (k,)
    medians: Floats
    overall_mean: float
    overall_median: float


@dataclass(frozen=True, eq=False)
class CategorySummary:
    categories: tuple[str, ...]  # the commonest first
    counts: Integers  # (k, categories)
    totals: Integers  # (k,), the rows that have any category


Trait = NumberTrait | CategoryTrait


@dataclass(frozen=True, eq=False)
class Description:
    traits: tuple[tuple[Trait, ...], ...]  # by segment: clustered columns first, strongest first
    contrasts: tuple[Contrast | None, ...]
    numbers: dict[str, NumberSummary]
    categories: dict[str, CategorySummary]
    influence: dict[str, float]  # each column's share of the variance between segments, falling

    @property
    def decided_by(self) -> str | None:
        """The one column of several that decides the clustering alone, if there is one."""
        column, share = next(iter(self.influence.items()))
        return column if share >= _ALONE and len(self.influence) > 1 else None


def describe(frame: pd.DataFrame, prepared: Prepared, labels: Integers, k: int) -> Description:
    choices, groups = prepared.preparation, rows_by_cluster(labels, k)
    profiles = profile_clusters(prepared.points, labels, k)
    numbers, categories = {}, {}
    found: list[tuple[int, Trait]] = []
    for at, name in enumerate(choices.clustered):
        numbers[name] = _summary(numbers_of(frame, [name])[prepared.kept, 0], groups)
        found += _number_traits(name, numbers[name], profiles, at, clustered=True)
    for name in (*choices.describing, *([] if choices.label is None else [choices.label])):
        column = frame[name].iloc[prepared.kept]
        values = None if name in (*choices.coded, choices.label) else amounts_of(column)
        if values is None:
            categories[name] = _tally(column, labels, k)
            found += _category_traits(name, categories[name])
        else:
            values, present = values.clip(-LARGEST, LARGEST), ~np.isnan(values)
            numbers[name] = _summary(values, groups)
            own = profile_clusters(values[present, None], labels[present], k)
            found += _number_traits(name, numbers[name], own, 0, clustered=False)

    found.sort(key=lambda pair: (pair[1].column not in choices.clustered, -pair[1].strength))
    traits = tuple(tuple(trait for of, trait in found if of == segment) for segment in range(k))
    contrasts = _contrasts(profiles, choices.clustered)
    influence = _influence(profiles, choices.clustered)
    return Description(traits, contrasts, numbers, categories, influence)


def _summary(values: Floats, groups: list[Integers]) -> NumberSummary:
    def centres(own: Floats) -> tuple[float, float]:
        own = own[~np.isnan(own)]
        return (float(own.mean()), float(np.median(own))) if len(own) else (np.nan, np.nan)

    means, medians = np.array([centres(values[rows]) for rows in groups]).T
    return NumberSummary(means, medians, *centres(values))


def _number_traits(
    name: str, summary: NumberSummary, profiles: Profiles, at: int, clustered: bool
) -> Iterator[tuple[int, Trait]]:
    for segment in np.flatnonzero(~np.isnan(summary.medians)).tolist():
        level, away = profiles.level(segment, at), abs(float(profiles.ranks[segment, at]) - 0.5)
        error = (12 * profiles.sizes[segment]) ** -0.5  # of the mean of uniform ranks
        if level and (clustered or away >= _ERRORS * error):
            medians = float(summary.medians[segment]), summary.overall_median
            yield segment, NumberTrait(name, clustered, level, *medians, 2 * away)


def _tally(column: pd.Series, labels: Integers, k: int) -> CategorySummary:
    is_number = column.dtype.kind in "iuf"
    codes, values = pd.factorize(column if is_number else texts_of(column), sort=True)
    present = codes >= 0
    commonest = np.argsort(-np.bincount(codes[present]), kind="stable")[:_MOST_CATEGORIES]
    places = np.full(len(values), len(commonest))  # the rarer ones share a last place
    places[commonest] = np.arange(len(commonest))
    counts = cross_counts(labels[present], places[codes[present]], k, len(commonest) + 1)
    names = (str(value).removesuffix(".0" if is_number else "") for value in values[commonest])
    return CategorySummary(tuple(names), counts[:, :-1], counts.sum(axis=1))


def _category_traits(name: str, summary: CategorySummary) -> Iterator[tuple[int, Trait]]:
    """For each segment, the category that is most over-represented in it."""
    totals = summary.totals.clip(1)[:, None]
    shares = summary.counts / totals
    overall = summary.counts.sum(axis=0) / max(summary.totals.sum(), 1)
    needed = np.maximum(_COMMONER, _ERRORS * np.sqrt(overall * (1 - overall) / totals))
    # One or two rows of a rare category are many standard errors, and still only chance.
    excess = np.where((shares - overall >= needed) & (summary.counts > 2), shares - overall, 0)
    for segment in np.flatnonzero(excess.any(axis=1)).tolist():
        at = int(excess[segment].argmax())
        both = float(shares[segment, at]), float(overall[at])
        yield segment, CategoryTrait(name, summary.categories[at], *both)


def _contrasts(profiles: Profiles, columns: tuple[str, ...]) -> tuple[Contrast | None, ...]:
    leading = [
        {(at, profiles.level(segment, at)) for at in profiles.distinctive(segment, _TRAITS_TOLD)}
        for segment in range(len(profiles.sizes))
    ]

    def contrast(segment: int) -> Contrast | None:
        alike = [other for other, traits in enumerate(leading) if traits == leading[segment]]
        # Each is held against the next, so that no two get the same words.
        other = alike[(alike.index(segment) + 1) % len(alike)]
        gaps = profiles.differences[segment] - profiles.differences[other]
        at = int(np.abs(gaps).argmax())
        return Contrast(other, columns[at], bool(gaps[at] > 0)) if gaps[at] else None

    return tuple(map(contrast, range(len(leading))))


def _influence(profiles: Profiles, columns: tuple[str, ...]) -> dict[str, float]:
    between = profiles.sizes @ (profiles.means - profiles.overall_means) ** 2
    shares = between / (between.sum() or 1) * (len(profiles.sizes) > 1)
    return {columns[at]: float(shares[at]) for at in np.argsort(-shares, kind="stable")}
