"""The page `/results`: a verdict on the current run, and a tab for each way to look at it."""

from pathlib import Path

import streamlit as st

from kmeans_ui.results import clusters, downloads, quality, verdict
from kmeans_ui.results.findings import findings_of
from kmeans_ui.runs import current_run
from kmeans_ui.sources import current_data
from kmeans_ui.texts import text

_STYLES = Path(__file__).with_name("results.css")


def show_results() -> None:
    st.html(_STYLES)
    data = current_data()
    with st.container():
        trace = current_run(data)
    with verdict.shown_above(data, trace):
        if verdict.is_broken(trace):
            return
        findings = findings_of(data, trace)
        parts = {
            "clusters": clusters.show_overview,
            "centroids": clusters.show_centroids,
            "typical": clusters.show_typical_rows,
            "silhouette": quality.show_silhouettes,
            "truth": quality.show_agreement,
            "download": downloads.show_downloads,
        }
        if data.truth is None:
            del parts["truth"]
        # These tabs change without a rerun, which would interrupt the verdict's search.
        tabs = st.tabs([text(f"results.tab.{name}") for name in parts])
        for tab, show in zip(tabs, parts.values(), strict=True):
            with tab:
                show(findings)
