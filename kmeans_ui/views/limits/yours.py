"""k-means beside a rival, on the visitor's current data and from the same start."""

from dataclasses import replace

import numpy as np
import streamlit as st

from kmeans_core.data.preparing import unscaled
from kmeans_core.errors import InputError
from kmeans_ui.compute.runs import initialiser_name, run_task
from kmeans_ui.compute.sources import data_of
from kmeans_ui.compute.store import cached
from kmeans_ui.player import Options, brief, reel_of
from kmeans_ui.player.dataset import Dataset
from kmeans_ui.session.settings import Settings
from kmeans_ui.shell.app import page_sidebar
from kmeans_ui.shell.sidebar import show_run_controls
from kmeans_ui.shell.work import result_of
from kmeans_ui.texts import percent
from kmeans_ui.views.lesson import play, show_task
from kmeans_ui.views.limits.pairs import choose, last_labels, misplaced, rival_reel

MOST_ROWS = {"mixture": 20_000, "medoids": 3_000}
# Each step of a mixture holds a share for each row and cluster, and a d x d matrix a cluster.
_MOST_SHARES, _MOST_COVARIANCES, _MOST_CELLS = 100_000, 100_000, 500_000


def show_yours(s: Settings) -> str:
    text = s.text
    with page_sidebar():
        st.divider()
        show_run_controls(s)
    rivals = {name: text(f"relatives.{name}.name") for name in MOST_ROWS}
    line = show_task(text("limits.yours.task", name=text(f"names.data.{s.data}.name")))
    choose(line, s, "rival", s.rival, rivals)
    whole = data_of(s)
    data = _sample(whole, _rows_for(s, whole))
    start = (
        tuple(map(tuple, whole.scaled.from_original(np.array(s.start)).tolist())) if s.start else ()
    )
    with st.container():
        trace = result_of(run_task(s.but(start=start), data))
    means = brief(reel_of(trace, data, initialiser_name(s), s.on_empty, text, "k-means"))
    rival = rival_reel(s.rival, data, trace.centroid_history[0], text)
    n, total = len(data.points), len(whole.points)
    caption = text("limits.yours.sampled", count=n, total=total) if n < total else ""
    play(s, data, [means, rival], Options("curve"), caption)
    differ = len(misplaced(trace.labels, last_labels(rival.frames)))
    if not differ:
        return text("limits.yours.agree")
    return text("limits.yours.differ", count=differ, share=percent(differ / n))


def _rows_for(s: Settings, data: Dataset) -> int:
    d = len(data.columns)
    if s.rival == "medoids":
        return min(MOST_ROWS["medoids"], _MOST_CELLS // d)
    if s.k * d * d > _MOST_COVARIANCES:
        limit = int((_MOST_COVARIANCES / s.k) ** 0.5)
        message = f"A mixture of {s.k} takes at most {limit} columns here."
        raise InputError("too_wide_for_mixture", message, k=s.k, limit=limit, count=d)
    return min(MOST_ROWS["mixture"], _MOST_SHARES // s.k, _MOST_CELLS // d)


def _sample(data: Dataset, most: int) -> Dataset:
    """Random rows as plain points, whose own units are those that are clustered."""
    n, key = len(data.points), f"{data.key}-{most}"

    def build() -> Dataset:
        rows = np.sort(np.random.default_rng(0).choice(n, min(n, most), replace=False))
        return Dataset(
            key,
            unscaled(data.points[rows]),
            data.standardised,
            data.columns,
            None if data.truth is None else data.truth[rows],
            row_numbers=rows + 1 if data.row_numbers is None else data.row_numbers[rows],
            row_names=None if data.row_names is None else tuple(map(data.row_name, rows.tolist())),
            logged=data.logged,
            is_ours=data.is_ours,
        )

    return replace(cached((key, "data"), build), classes=data.classes)
