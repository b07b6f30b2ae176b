"""The page `/results`: a verdict on the current run, and a tab for each way to look at it."""

from pathlib import Path

import streamlit as st

from kmeans_ui.compute.runs import run_task
from kmeans_ui.compute.sources import data_of
from kmeans_ui.session.settings import Settings
from kmeans_ui.shell.widgets import tie
from kmeans_ui.shell.work import result_of
from kmeans_ui.views.results import clusters, downloads, quality, verdict
from kmeans_ui.views.results.findings import Findings, findings_of

_STYLES = Path(__file__).with_name("results.css")
_TABS = {
    "clusters": clusters.show_overview,
    "centroids": clusters.show_centroids,
    "typical": clusters.show_typical_rows,
    "silhouette": quality.show_silhouettes,
    "truth": quality.show_agreement,
    "download": downloads.show_downloads,
}


def show_results(s: Settings) -> None:
    st.html(_STYLES)
    data, text = data_of(s), s.text
    with st.container():
        trace = result_of(run_task(s, data))
    with verdict.shown_above(s, data, trace):
        with st.container(gap="xsmall"):
            verdict.show_suggested_k(s, data)
            origin = text("results.from_search", button=text("sidebar.new_start")) * s.searched
            st.caption(f"{text('results.about_l')} {origin}")
            findings = None if verdict.is_broken(trace) else findings_of(s, data, trace)
        if findings:
            _show_tabs(s, findings)


def _show_tabs(s: Settings, findings: Findings) -> None:
    names = [name for name in _TABS if name != "truth" or findings.data.truth is not None]
    labels = {s.text(f"results.tab.{name}"): name for name in names}
    shown = s.text(f"results.tab.{s.tab if s.tab in names else names[0]}")
    tied = tie("tab", shown, lambda s, label: s.but(tab=labels[label]))
    for tab, name in zip(st.tabs(list(labels), **tied), names, strict=True):
        with tab:
            _TABS[name](s, findings)
