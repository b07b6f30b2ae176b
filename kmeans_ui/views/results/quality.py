"""How good a clustering is: by its own shape, and against true labels."""

import streamlit as st

from kmeans_ui.session.settings import Settings
from kmeans_ui.shell.figures import show_chart
from kmeans_ui.texts import percent
from kmeans_ui.views.results import charts
from kmeans_ui.views.results.findings import Findings

# Kaufman and Rousseeuw's reading of the mean silhouette.
_STRENGTHS = ((0.7, "strong"), (0.5, "fair"), (0.25, "weak"), (-1.0, "none"))


def show_silhouettes(s: Settings, findings: Findings) -> None:
    text = s.text
    widths = findings.measures.silhouettes
    if widths is None:
        st.info(text("results.no_silhouette"))
        return
    strength = next(name for least, name in _STRENGTHS if widths.mean >= least)
    headline = text(f"results.strength.{strength}", mean=f"{widths.mean:.2f}")
    st.markdown(headline)
    note = text("results.silhouette_note")
    show_chart(charts.silhouette(widths, findings.occupied, text), "results_silhouette", note)
    if widths.sampled:
        note += " " + text("results.sampled", drawn=len(widths.rows), count=widths.total_rows)
    st.caption(note)


def show_agreement(s: Settings, findings: Findings) -> None:
    text = s.text
    table, data = findings.measures.confusion, findings.data
    if table is None:
        return
    scored = int(table.counts.sum())
    st.markdown(
        text(
            "results.agreement",
            rand=f"{findings.measures.adjusted_rand:.2f}",
            matched=int(table.counts.trace()),
            count=scored,
            percent=percent(table.accuracy),
        )
    )
    classes = list(map(str, table.classes))
    note = text("results.agreement_note")
    with st.container(width=260 + 90 * len(table.clusters)):
        show_chart(
            charts.agreement(table.counts, classes, table.clusters, text), "results_truth", note
        )
    if unlabelled := len(data.points) - scored:
        note += " " + text("results.unlabelled", count=unlabelled)
    st.caption(note)
