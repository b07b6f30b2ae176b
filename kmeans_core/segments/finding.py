"""segment(): prepare a table, cluster it, and judge and describe the clusters."""

from collections.abc import Hashable, Iterable

import numpy as np
from numpy.typing import ArrayLike

from kmeans_core.checks import Floats, Points, as_floats, check_points, check_whole
from kmeans_core.errors import InputError
from kmeans_core.reporting import Progress, Reporter
from kmeans_core.running import run
from kmeans_core.sampling import sample_of
from kmeans_core.searching import search
from kmeans_core.segments.describing import describe
from kmeans_core.segments.found import Fit, Segments
from kmeans_core.segments.frames import Source, frame_of, numbers_of, own_labels, require_columns
from kmeans_core.segments.judging import judge
from kmeans_core.segments.model import Assignment, Model, SetAside, digest_of, reach_of
from kmeans_core.segments.ordering import largest_first
from kmeans_core.segments.points import Prepared, prepare
from kmeans_core.segments.preparation import Preparation, preparation_for

_SEARCH_SHARE = 0.6  # of the progress
_FULL_EFFORT_CELLS = 5_000  # beyond this, swaps cost much and gain little
# On a million rows of one cloud, Lloyd's algorithm creeps on for hundreds of updates.
SEARCHED_ROWS, _UPDATES_ON_ALL = 200_000, 30


def segment(
    table: Source,
    k: int,
    preparation: Preparation | Prepared | None = None,
    *,
    columns: Iterable[Hashable] | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Segments:
    """The best K segments found. Without a `preparation`, the app's defaults are used.

    `columns` are clustered in place of the default ones. `progress` gets the share done about
    every 0.2 s, and cancels the work by raising.
    """
    k, seed, report = check_whole("k", k, 1), check_whole("seed", seed, 0), Reporter(progress)
    preparation = preparation_for(table, preparation, columns)
    report.tick()
    prepared = prepare(table, preparation) if isinstance(preparation, Preparation) else preparation
    data = check_points(prepared.points, borrow=True)
    centroids, rows = best_centroids(data, k, seed, lambda done: report(_SEARCH_SHARE * done))
    report(_SEARCH_SHARE)
    return _build(table, prepared, data, centroids, rows, seed, report)


def best_centroids(data: Points, k: int, seed: int, progress: Progress) -> tuple[Floats, int]:
    """Also how many rows the search saw."""
    sample = sample_of(data, SEARCHED_ROWS, np.random.default_rng(seed))
    if sample.count_distinct(k) < k:
        sample = data
    effort = max(0.25, min(1.0, _FULL_EFFORT_CELLS / data.values.size))
    best = search(sample, k, seed, effort=effort, progress=progress)
    if sample is not data:
        best = run(
            data, k, best.centroids, max_iter=_UPDATES_ON_ALL, progress=lambda _: progress(1)
        )
    return best.centroids, len(sample.values)


def segments_from(
    table: Source,
    prepared: Prepared,
    centroids: ArrayLike,
    *,
    seed: int = 0,
    progress: Progress | None = None,
) -> Segments:
    """Segments around these centroids, which are in the clustered space and are not moved.

    A centroid that is NaN or wins no row makes no segment.
    """
    data, given = check_points(prepared.points, borrow=True), as_floats(centroids, "centroids")
    seed = check_whole("seed", seed, 0)
    return _build(table, prepared, data, given, None, seed, Reporter(progress))


def _build(
    table: Source,
    prepared: Prepared,
    data: Points,
    given: Floats,
    searched_rows: int | None,
    seed: int,
    report: Reporter,
) -> Segments:
    frame, columns, began = frame_of(table), prepared.transform.columns, report.done
    aside = prepared.preparation.set_aside
    require_columns(frame, prepared.preparation.columns)
    if len(frame) != len(prepared.kept) + len(prepared.dropped) + len(aside):
        raise InputError("other_table", "These points were prepared from another table.")
    order, labels, squares = largest_first(data, given)
    centroids, k = given[order], len(order)
    evidence = judge(
        data.values, labels, centroids, seed, lambda done: report(began + (0.9 - began) * done)
    )
    model = Model(
        prepared.transform,
        centroids,
        reach_of(np.sqrt(squares), labels, k),
        SetAside(digest_of(numbers_of(frame, columns)), aside) if aside else None,
    )
    marks = model.measure(data.values, labels)
    report.tick()
    assignment = Assignment(frame.index, prepared.kept, labels, *marks, prepared.filled)
    fit = Fit(prepared, assignment, describe(frame, prepared, labels, k), order, searched_rows)
    return Segments(own_labels(table, columns), ("",) * k, model, evidence, fit)
