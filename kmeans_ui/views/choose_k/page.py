"""The page `/choose_k`: three measures over a range of K, and the K that they suggest."""

import math
from collections.abc import Sequence
from functools import partial
from itertools import zip_longest
from typing import Any

import numpy as np
import streamlit as st

from kmeans_core.choosing_k import Candidate, KChoice, Suggestion, choose_k
from kmeans_core.distances import nearest
from kmeans_core.profiles import are_outliers
from kmeans_core.segments import Level, levels_of
from kmeans_ui.compute.jobs import Task
from kmeans_ui.compute.sources import data_of
from kmeans_ui.compute.store import cached
from kmeans_ui.player.dataset import Dataset
from kmeans_ui.player.palette import colour
from kmeans_ui.session import changes
from kmeans_ui.session.settings import MOST_CLUSTERS, Settings
from kmeans_ui.shell.app import page_sidebar
from kmeans_ui.shell.figures import show_chart, show_table
from kmeans_ui.shell.visit import apply
from kmeans_ui.shell.widgets import bind
from kmeans_ui.shell.work import result_of
from kmeans_ui.texts import Texts, number
from kmeans_ui.views.choose_k.splits import split_chart

# Each measure, and the figure of a candidate that it draws.
_MEASURES = {"elbow": "inertia", "silhouette": "silhouette", "gap": "gap"}


def show_choose_k(s: Settings) -> None:
    text, max_k = s.text, s.max_k
    with page_sidebar():
        st.number_input(text("choose_k.max_k"), 2, MOST_CLUSTERS, **bind(s, "max_k"))
    data = data_of(s)
    task = Task(
        (data.key, "choose_k", max_k),
        lambda report: choose_k(data.points, max_k, progress=report),
        text("choose_k.working", k=max_k),
        _seconds(data, max_k),
    )
    with st.container():
        choice = result_of(task)
    with st.container(horizontal=True, vertical_alignment="center"):
        outlier_rows = cached((*task.key, "outliers"), lambda: _outlier_rows(data, choice))
        _show_suggestion(choice.suggestion, outlier_rows, text)
        suggested = choice.suggestion.k
        is_taken = suggested and st.button(text("choose_k.use", k=suggested), type="primary")
    clicked = [
        _show_measure(place, measure, choice, text)
        for place, measure in zip(st.columns(3, gap="medium"), _MEASURES, strict=True)
    ]
    pressed = _show_buttons(choice, text) or (suggested if is_taken else None)
    if k := next(filter(None, [*clicked, pressed]), None):
        apply(partial(_open, k=k))
    with st.container():
        levels = result_of(
            Task(
                (*task.key, "levels"),
                lambda report: levels_of(data.points, choice, progress=report),
                text("choose_k.splits.working"),
                2 * task.seconds,
                asks_first=False,
            )
        )
    _show_splits(levels, len(choice.candidates), text)
    _show_particulars(choice, levels, max_k, text)


def _open(s: Settings, k: int) -> Settings:
    s = s if s.k == k else changes.forget_start(s)
    return s.but(k=k, page="results", tab=None)


def _show_splits(levels: Sequence[Level], tried: int, text: Texts) -> None:
    solid = [str(level.k) for level in levels[1:] if set(level.statuses) == {"solid"}]
    ks = text("data.comma").join(solid)
    st.markdown(
        text("choose_k.splits.solid", ks=ks) if solid else text("choose_k.splits.none_solid")
    )
    about = text("choose_k.splits.about")
    if point := show_chart(split_chart(levels, text), "splits", about, clickable=True):
        apply(partial(_open, k=round(point["x"])))
    st.caption(f"{about} {text('choose_k.splits.cut', k=len(levels)) * (len(levels) < tried)}")


def _seconds(data: Dataset, max_k: int) -> float:
    """A rough forecast on two cores. Larger data is sampled down to about these sizes."""
    n, d = data.points.shape
    rows = min(n, max(500, min(10_000, 200_000 // d)))
    return 0.01 * max_k + 2e-7 * rows * (min(d, rows) + 2) * math.pow(max_k, 1.5)


def _outlier_rows(data: Dataset, choice: KChoice) -> int:
    """How many rows the suggested K puts in clusters of a few outliers."""
    if not (k := choice.suggestion.k):
        return 0
    sizes = np.bincount(nearest(data.points, choice.candidates[k - 1].centroids)[0])
    return int(sizes[are_outliers(sizes)].sum())


def _show_suggestion(suggestion: Suggestion, outlier_rows: int, text: Texts) -> None:
    if suggestion.finding == "no_clusters":
        st.info(text("choose_k.no_clusters"))
        return
    votes = [
        text(f"choose_k.{measure}.vote", k=k)
        for measure in _MEASURES
        if (k := getattr(suggestion, measure)) is not None
    ]
    finding = "outliers" if outlier_rows else suggestion.finding
    facts = {"k": suggestion.k, "votes": text("data.comma").join(votes), "count": outlier_rows}
    sentences = [text(f"choose_k.{finding}", **facts)]
    if suggestion.at_limit:
        sentences.append(text("choose_k.at_limit"))
    is_clear = finding == "agree" and not suggestion.at_limit
    (st.success if is_clear else st.info)(" ".join(sentences))


def _show_measure(
    place: st.delta_generator.DeltaGenerator, measure: str, choice: KChoice, text: Texts
) -> int | None:
    """Returns the K that was clicked."""
    about = text(f"choose_k.{measure}.about")
    with place:
        st.markdown(f"**{text(f'choose_k.{measure}.name')}**")
        point = show_chart(
            _curve(measure, choice, text), f"choose_{measure}", about, clickable=True
        )
        st.caption(about)
    return round(point["x"]) if point else None


def _curve(measure: str, choice: KChoice, text: Texts) -> dict[str, Any]:
    candidates, suggestion = choice.candidates, choice.suggestion
    ks = [candidate.k for candidate in candidates]
    values = [getattr(candidate, _MEASURES[measure]) for candidate in candidates]
    # Without clusters, a measure's favourite K is only chance.
    pick = getattr(suggestion, measure) if suggestion.k else None
    curve = {
        "type": "scatter",
        "x": ks,
        "y": values,
        "mode": "lines+markers",
        "line": {"color": colour(0)},
        "marker": {
            "color": [colour(1 if k == pick else 0) for k in ks],
            "size": [16 if k == pick else 9 if len(ks) <= 30 else 5 for k in ks],
            "opacity": 1,
        },
        "hovertext": [text("choose_k.hover", k=c.k, value=_figure(c, measure)) for c in candidates],
        "hovertemplate": "%{hovertext}<extra></extra>",
    }
    if measure == "gap":
        errors = [candidate.gap_error for candidate in candidates]
        curve["error_y"] = {"array": errors, "color": colour(0), "thickness": 1, "width": 3}
    line = {"x0": pick, "x1": pick, "y0": 0, "y1": 1, "yref": "paper", "layer": "below"}
    dotted = {"color": colour(1), "dash": "dot"}
    layout = {
        "height": 230,
        "margin": {"l": 0, "r": 8, "t": 8, "b": 0},
        "hovermode": "x",
        "xaxis": {
            "title": {"text": "K"},
            "dtick": 1 if len(ks) <= 12 else 5 if len(ks) <= 50 else 10,
            "range": [0.5, len(ks) + 0.5],
            "fixedrange": True,
        },
        "yaxis": {"rangemode": "tozero", "fixedrange": True},
        "shapes": [{"type": "line", **line, "line": dotted}] if pick else [],
    }
    return {"data": [curve], "layout": layout}


def _show_buttons(choice: KChoice, text: Texts) -> int | None:
    """Returns the K that was pressed."""
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.markdown(text("choose_k.open"), width="content")
        pressed = [one.k for one in choice.candidates if st.button(f"K = {one.k}")]
    return pressed[0] if pressed else None


def _show_particulars(choice: KChoice, levels: Sequence[Level], max_k: int, text: Texts) -> None:
    notes = [text("choose_k.method")]
    if choice.sampled:
        notes.append(text("choose_k.sampled", rows=choice.rows, count=choice.total_rows))
    if choice.silhouette_rows < choice.rows:
        notes.append(text("choose_k.silhouette_sampled", rows=choice.silhouette_rows))
    if (rows := levels[-1].resampled_rows) < choice.total_rows:
        notes.append(text("results.how.sampled_stability", rows=rows, total=choice.total_rows))
    if len(choice.candidates) < max_k:
        notes.append(text("choose_k.few_distinct", k=len(choice.candidates)))
    st.caption(" ".join(notes))
    with st.expander(text("choose_k.figures")):
        show_table(
            [
                "K",
                *(text(f"choose_k.{measure}.name") for measure in _MEASURES),
                text("choose_k.splits.least"),
            ],
            [
                [
                    c.k,
                    *(_figure(c, measure) for measure in _MEASURES),
                    f"{level.stability.min():.2f}" if level else "–",
                ]
                for c, level in zip_longest(choice.candidates, levels)
            ],
            text("choose_k.figures"),
        )


def _figure(candidate: Candidate, measure: str) -> str:
    value = getattr(candidate, _MEASURES[measure])
    if value is None:
        return "–"
    if measure == "elbow":
        return number(value)
    if math.isinf(value):
        return "∞"
    return f"{value:.3f} ± {candidate.gap_error:.3f}" if measure == "gap" else f"{value:.3f}"
