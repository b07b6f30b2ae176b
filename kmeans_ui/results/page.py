"""The page `/results`: a verdict on the current run, and a tab for each way to look at it."""

from pathlib import Path

import streamlit as st

from kmeans_core.errors import InputError
from kmeans_ui import settings
from kmeans_ui.address import Setting, one_of, tie_widget, write_address
from kmeans_ui.results import clusters, downloads, opening, quality, verdict
from kmeans_ui.results.findings import Findings, findings_of
from kmeans_ui.runs import current_run
from kmeans_ui.sources import current_data
from kmeans_ui.texts import LANGUAGE, text

_STYLES = Path(__file__).with_name("results.css")
_TABS = {
    "clusters": clusters.show_overview,
    "centroids": clusters.show_centroids,
    "typical": clusters.show_typical_rows,
    "silhouette": quality.show_silhouettes,
    "truth": quality.show_agreement,
    "download": downloads.show_downloads,
}
TAB: Setting[str] = Setting("tab", "clusters", one_of(_TABS), rewinds=False)


def show_results() -> None:
    st.html(_STYLES)
    TAB.get()  # a bad value is reported here, where a fragment's rerun cannot disturb the notice
    data = current_data()
    with st.container():
        trace = current_run(data)
    with verdict.shown_above(data, trace):
        with st.container(gap="xsmall"):
            opening.show_suggested_k(data, trace.k)
            st.caption(" ".join([text("results.about_l"), *opening.origin_notes()]))
            findings = None if verdict.is_broken(trace) else findings_of(data, trace)
        if findings:
            # Streamlit keeps a fragment's arguments, which would be outside the memory budget.
            _show_tabs([findings])


@st.fragment
def _show_tabs(handed: list[Findings]) -> None:
    """A fragment, since its rerun waits for the verdict's search where a page's would end it."""
    findings = handed.pop() if handed else _findings_again()
    names = [name for name in _TABS if name != "truth" or findings.data.truth is not None]
    labels = {text(f"results.tab.{name}"): name for name in names}
    shown = text(f"results.tab.{TAB.get() if TAB.get() in names else names[0]}")
    tied = tie_widget(f"results_tab_{LANGUAGE.get()}", shown, lambda label: TAB.set(labels[label]))
    for tab, name in zip(st.tabs(list(labels), **tied), names, strict=True):
        with tab:
            _TABS[name](findings)


def _findings_again() -> Findings:
    write_address(settings.private_settings())
    try:
        data = current_data()
        return findings_of(data, current_run(data))
    except InputError:  # the page says why
        st.rerun()
