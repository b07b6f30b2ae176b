"""The page `/results`: the segments, one verdict on them, and tabs for what comes next."""

from contextlib import nullcontext
from pathlib import Path

import streamlit as st

from kmeans_core.errors import InputError
from kmeans_ui.compute.runs import run_task
from kmeans_ui.compute.segmenting import Found, segments_task, with_names
from kmeans_ui.compute.sources import data_of
from kmeans_ui.report.document import SEGMENT_STYLES
from kmeans_ui.session.settings import Settings
from kmeans_ui.shell.upload.receiving import slot
from kmeans_ui.shell.widgets import tie
from kmeans_ui.shell.work import result_of
from kmeans_ui.views.results import downloads, overview, profiles, quality, reuse, verdict

_STYLES = Path(__file__).with_name("results.css")
_TABS = {
    "clusters": overview.show_segments,
    "centroids": profiles.show_profiles,
    "typical": profiles.show_typical_rows,
    "silhouette": quality.show_silhouettes,
    "truth": quality.show_agreement,
    "download": downloads.show_downloads,
    "reuse": reuse.show_reuse,
}


def show_results(s: Settings) -> None:
    st.html(_STYLES)
    st.html(SEGMENT_STYLES)
    try:
        data = data_of(s)
    except InputError:
        if s.tab != "reuse":
            raise
        reuse.show_reuse(s, None)  # saved segments need no data of their own
        return
    with st.container():
        trace = result_of(run_task(s, data)) if s.run == "mine" else None
        if trace and verdict.is_broken(trace):
            verdict.show_broken(s)
            return
        task = segments_task(s, data, trace.centroids if trace else None)
        found = with_names(s, result_of(task))
    # Above saved segments, this page's verdict would be taken for theirs.
    uses_saved = s.tab == "reuse" and slot("segments").waiting
    with nullcontext(st.container()) if uses_saved else verdict.shown_above(s, found, trace):
        _show_tabs(s, found)


def _show_tabs(s: Settings, found: Found) -> None:
    names = [name for name in _TABS if name != "truth" or found.data.truth is not None]
    labels = {s.text(f"results.tab.{name}"): name for name in names}
    shown = s.tab if s.tab in names else names[0]
    tied = tie("tab", s.text(f"results.tab.{shown}"), lambda s, label: s.but(tab=labels[label]))
    with st.tabs(list(labels), **tied)[names.index(shown)]:
        _TABS[shown](s, found)
