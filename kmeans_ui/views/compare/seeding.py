"""How an initialiser chooses, from the picks that run() made."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from kmeans_core import check_points, nearest
from kmeans_core.checks import Floats
from kmeans_core.initialisers import INITIALISERS, draw_chances
from kmeans_core.lloyd import squared_distances
from kmeans_core.trace import Trace
from kmeans_ui.compute.jobs import Report, Task
from kmeans_ui.compute.runs import run_task, with_view
from kmeans_ui.compute.store import cached
from kmeans_ui.player import Frame, Mark, Options, Reel, link_to
from kmeans_ui.player.dataset import Dataset, scale
from kmeans_ui.player.k_means import k_means
from kmeans_ui.session import changes
from kmeans_ui.session.settings import HOME, Settings
from kmeans_ui.shell.player import show_player
from kmeans_ui.shell.widgets import bind, does
from kmeans_ui.shell.work import result_of
from kmeans_ui.texts import Texts, number, percent, told_apart
from kmeans_ui.views.compare.starts import Row, choose_start, new_starts_button

_FARTHEST = "farthest-first"
# Each shaded pick holds a number for every point, and measures every point afresh.
_MOST_SHADED_POINTS = 10_000_000
_MOST_SHADED_CELLS = 200_000_000
_MOST_LABELLED_WORK = 500_000


def show_seeding(s: Settings, data: Dataset, controls: Row) -> None:
    with controls:
        choose_start(s, "seeder", list(INITIALISERS))
        new_starts_button(s.text)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.toggle(s.text("compare.outlier"), **bind(s, "outlier"))
        if s.k > 1 and not (s.outlier and s.seeder == _FARTHEST):
            # The outlier is the farthest point from any other, so it is the second pick.
            catch = does(lambda s: s.but(seeder=_FARTHEST, outlier=True, step="2"))
            st.button(s.text("compare.to_outlier"), key="to_outlier", **catch)
    outlier = len(data.points) if s.outlier and len(data.points) else None
    if outlier:
        data = cached((data.key, "outlier"), lambda: _with_outlier(data))
    with st.container():
        reel = _reel_of_picks(s, data, outlier)
    notes = [s.text("compare.seed_is", seed=str(s.seed))] * INITIALISERS[s.seeder].uses_seed
    caption = " ".join(notes + [s.text("compare.outlier_added")] * bool(outlier))
    show_player(s, data, [reel], Options(side="story"), key="seeding", caption=caption)


def _reel_of_picks(s: Settings, data: Dataset, outlier: int | None) -> Reel:
    init, text = s.seeder, s.text
    task = run_task(changes.choose_start(s, init, s.seed).but(on_empty="keep", max_iter=0), data)
    trace = result_of(with_view(task, s, data))
    chances: list[Floats] = []
    if INITIALISERS[init].picks_by == "weight":
        seconds = min(data.points.size * s.k, _MOST_SHADED_CELLS) * 5e-9
        shading = partial(_chances, trace)
        chances = result_of(Task((*task.key, "chances"), shading, text("compare.shading"), seconds))
    start = trace.steps[0]
    opening = Frame(
        "init", text("compare.no_picks"), start.centroids[:0], text(f"names.init.{init}.about")
    )
    if start.labels is not None:
        frames = _partition(trace, text)
    elif trace.picks:
        frames = _picks(trace, data, init, chances, outlier, text)
    else:
        frames = _placings(trace, text)
    *earlier, last = frames
    notes = [last.note, text("compare.all_placed")]
    if trace.k > 1 and any(pick.row == outlier for pick in trace.picks):
        notes.append(text("compare.outlier_kept"))
    # The other pages have no outlier.
    go_on = link_to(text("compare.run_from_here"), page=HOME, init=init, k=s.k, start="", step=0)
    last = replace(last, note=" ".join(notes).strip(), actions=() if outlier else (go_on,))
    return Reel((opening, *earlier, last), k_means(text))


def _with_outlier(data: Dataset) -> Dataset:
    points = np.vstack([data.points, data.points.max(axis=0) + np.ptp(data.points, axis=0)])
    rows = data.row_numbers
    return Dataset(
        f"{data.key}+outlier",
        scale(points, standardised=False),
        data.standardised,
        data.columns,
        logged=data.logged,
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


def _partition(trace: Trace, text: Texts) -> Iterator[Frame]:
    start, middle = trace.steps[0], trace.points.mean(axis=0)
    yield Frame("pick", text("compare.dealt"), start.centroids[:0], labels=start.labels)
    centroids, points = (
        np.sqrt(squared_distances(positions, middle[None])).mean()
        for positions in (start.centroids, trace.points)
    )
    note = text("compare.collapsed_by", centroids=number(centroids, 3), points=number(points, 3))
    marks = (Mark("cross", middle),)
    yield Frame("pick", text("compare.collapsed"), start.centroids, note, marks=marks, cells=False)


def _placings(trace: Trace, text: Texts) -> Iterator[Frame]:
    """For the initialisers that pick no rows."""
    for count in range(1, trace.k + 1):
        placed = trace.splits[count - 1] if trace.splits else trace.steps[0].centroids[:count]
        how = "placed" if not trace.splits else "split" if count > 1 else "whole"
        sentence = text(f"compare.pick.{how}", cluster=count - 1)
        yield Frame("pick", sentence, placed, cells=False)


def _picks(
    trace: Trace, data: Dataset, init: str, chances: list[Floats], outlier: int | None, text: Texts
) -> Iterator[Frame]:
    centroids, rule = trace.steps[0].centroids, INITIALISERS[init].picks_by
    for cluster, pick in enumerate(trace.picks):
        before = chances[cluster - 1] if 0 < cluster <= len(chances) else None
        after = chances[cluster] if cluster < len(chances) else None
        rings = _rings(trace, cluster, set(pick.candidates))
        if rings:
            sentence = text("compare.candidates", count=len(pick.candidates))
            listed = " · ".join(ring.label for ring in rings if ring.label != "?")
            note = listed and text("compare.candidate_scores", scores=listed)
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
        how = "random" if rule else "row"
        notes = [text("compare.caught")] * (pick.row == outlier)
        if rings:
            how = "best"
        elif before is not None:
            how, facts["percent"] = "drawn", percent(before[pick.row])
        elif cluster and rule == "weight":
            how = "drawn_unshaded"
        elif cluster and rule == "distance":
            [closest], [squared] = nearest(centroids[[cluster]], centroids[:cluster])
            how, facts["distance"] = "farthest", number(np.sqrt(squared), 3)
            marks += (Mark("jump", centroids[closest], centroids[cluster]),)
        if rule == "weight" and cluster < trace.k - 1:
            notes.append(text("compare.next_by_weight"))
            notes.append(text("compare.unshaded" if after is None else "compare.shaded"))
        elif rule == "distance" and cluster < trace.k - 1:
            notes.append(text("compare.next_by_distance"))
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
    if points.size * trace.k > _MOST_LABELLED_WORK:
        return tuple(Mark("ring", points[row], label="?") for row in sorted(rows))
    left = {row: nearest(points, np.vstack([placed, points[row]]))[1].sum() for row in rows}
    score = told_apart(left.values())
    return tuple(Mark("ring", points[row], label=score[left[row]]) for row in sorted(rows))
