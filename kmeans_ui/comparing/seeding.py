"""How an initialiser chooses, from the picks that run() made."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import streamlit as st

from kmeans_core import check_points, nearest
from kmeans_core.data.preparing import Floats
from kmeans_core.initialisers import INITIALISERS, draw_chances
from kmeans_core.trace import Trace
from kmeans_ui import settings
from kmeans_ui.address import Setting, one_of, switch
from kmeans_ui.comparing.starts import Row, choose_start, new_starts_button
from kmeans_ui.dataset import Dataset
from kmeans_ui.player import Frame, Mark, Options, Reel, show_player
from kmeans_ui.runs import run_of
from kmeans_ui.texts import number, text
from kmeans_ui.work import Report, cached, compute

SEEDER: Setting[str] = Setting("seeder", "k-means++", one_of(INITIALISERS))
OUTLIER = switch("outlier", False)
# Each shaded pick holds a number for every point, and measures every point afresh.
_MOST_SHADED_POINTS = 10_000_000
_MOST_SHADED_CELLS = 200_000_000
_MOST_LABELLED_WORK = 500_000


def show_seeding(data: Dataset, controls: Row) -> None:
    init = SEEDER.get()
    with controls:
        choose_start(SEEDER, list(INITIALISERS))
        st.toggle(text("compare.outlier"), **OUTLIER.widget())
        new_starts_button()
    outlier = len(data.points) if OUTLIER.get() and len(data.points) else None
    if outlier:
        data = cached(("outlier", data.key), lambda: _with_outlier(data))
    with st.container():
        reel = reel_of_picks(data, init, outlier)
    caption = text("compare.outlier_added") if outlier else ""
    show_player(data, [reel], Options(side="story"), key="seeding", caption=caption)


def reel_of_picks(data: Dataset, init: str, outlier: int | None) -> Reel:
    k, seed = settings.K.get(), settings.SEED.get()
    trace = run_of(data, k, init, seed, "keep", max_iter=0)
    chances: list[Floats] = []
    if init.endswith("k-means++"):
        seconds = min(data.points.size * k, _MOST_SHADED_CELLS) * 5e-9
        key = ("chances", data.key, k, init, seed)
        chances = compute(
            key, lambda report: _chances(trace, report), text("compare.shading"), seconds
        )
    start = trace.steps[0]
    opening = Frame(
        "init", text("compare.no_picks"), start.centroids[:0], text(f"names.init.{init}.about")
    )
    if start.labels is not None:
        frames = _partition(trace)
    elif trace.picks:
        frames = _picks(trace, data, init, chances, outlier)
    else:
        frames = _placings(trace)
    return Reel((opening, *frames))


def _with_outlier(data: Dataset) -> Dataset:
    points = np.vstack([data.points, data.points.max(axis=0) + np.ptp(data.points, axis=0)])
    points.flags.writeable = False
    rows = data.row_numbers
    return Dataset(
        f"{data.key}+outlier",
        replace(data.scaled, points=points),
        data.standardised,
        data.columns,
        row_numbers=None if rows is None else np.append(rows, rows.max() + 1),
    )


def _chances(trace: Trace, report: Report) -> list[Floats]:
    """After 1, 2, ... picks, as far as the data's size allows."""
    points, chances = check_points(trace.points), []
    shaded = min(_MOST_SHADED_POINTS // len(trace.points), _MOST_SHADED_CELLS // trace.points.size)
    counts = range(1, min(trace.k, 1 + max(shaded, 1)))
    for count in counts:
        report(count / len(counts))
        chances.append(draw_chances(points, trace.steps[0].centroids[:count]))
    return chances


def _partition(trace: Trace) -> Iterator[Frame]:
    start, middle = trace.steps[0], trace.points.mean(axis=0)
    yield Frame("pick", text("compare.dealt"), start.centroids[:0], labels=start.labels)
    centroids, points = (
        np.linalg.norm(positions - middle, axis=1).mean()
        for positions in (start.centroids, trace.points)
    )
    note = text("compare.collapsed_by", centroids=number(centroids, 3), points=number(points, 3))
    marks = (Mark("cross", middle),)
    yield Frame("pick", text("compare.collapsed"), start.centroids, note, marks=marks, cells=False)


def _placings(trace: Trace) -> Iterator[Frame]:
    """For the initialisers that pick no rows."""
    for count in range(1, trace.k + 1):
        placed = trace.splits[count - 1] if trace.splits else trace.steps[0].centroids[:count]
        how = "anywhere" if not trace.splits else "split" if count > 1 else "whole"
        sentence = text(f"compare.pick.{how}", cluster=count - 1)
        yield Frame("pick", sentence, placed, cells=False)


def _picks(
    trace: Trace, data: Dataset, init: str, chances: list[Floats], outlier: int | None
) -> Iterator[Frame]:
    centroids, weighted = trace.steps[0].centroids, bool(chances)
    for cluster, pick in enumerate(trace.picks):
        before = chances[cluster - 1] if 0 < cluster <= len(chances) else None
        after = chances[cluster] if cluster < len(chances) else None
        rings = _rings(trace, cluster, set(pick.candidates))
        if rings:
            sentence = text("compare.candidates", count=len(pick.candidates))
            note = " · ".join(ring.label for ring in rings if ring.label != "?")
            yield Frame(
                "pick",
                sentence,
                centroids[:cluster],
                note,
                marks=rings,
                chances=before,
                cells=False,
            )

        facts: dict[str, object] = {"cluster": cluster, "row": data.row_number(pick.row)}
        marks: tuple[Mark, ...] = (Mark("halo", centroids[cluster]),)
        how = "random"
        notes = [text("compare.caught")] * (pick.row == outlier)
        if rings:
            how = "best"
        elif before is not None:
            how, facts["percent"] = "drawn", number(100 * before[pick.row], 2)
        elif cluster and weighted:
            how = "drawn_unshaded"
        elif cluster and init == "farthest-first":
            [closest], [squared] = nearest(centroids[[cluster]], centroids[:cluster])
            how, facts["distance"] = "farthest", number(np.sqrt(squared), 3)
            marks += (Mark("jump", centroids[closest], centroids[cluster]),)
        if weighted and cluster < trace.k - 1:
            notes.append(text("compare.unshaded" if after is None else "compare.shaded"))
        sentence = text(f"compare.pick.{how}", **facts)
        yield Frame(
            "pick",
            sentence,
            centroids[: cluster + 1],
            " ".join(notes),
            marks=marks,
            chances=after,
            cells=False,
        )


def _rings(trace: Trace, cluster: int, rows: set[int]) -> tuple[Mark, ...]:
    """On small data, each candidate is labelled with the L that it would leave."""
    points, placed = trace.points, trace.steps[0].centroids[:cluster]

    def label(row: int) -> str:
        if points.size * trace.k > _MOST_LABELLED_WORK:
            return "?"
        return f"L = {number(nearest(points, np.vstack([placed, points[row]]))[1].sum())}"

    return tuple(Mark("ring", points[row], label=label(row)) for row in sorted(rows))
