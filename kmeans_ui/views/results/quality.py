"""How good the segments are: by their own shape, and against true labels."""

import streamlit as st

from kmeans_core.metrics import adjusted_rand, confusion
from kmeans_core.silhouettes import silhouettes
from kmeans_ui.compute.jobs import Task
from kmeans_ui.compute.segmenting import Found
from kmeans_ui.report import wording
from kmeans_ui.report.tables import Shaded
from kmeans_ui.session.settings import Settings
from kmeans_ui.shell.figures import show_chart, show_table
from kmeans_ui.shell.work import result_of
from kmeans_ui.texts import number, percent
from kmeans_ui.views.results import charts

# Kaufman and Rousseeuw's reading of the mean silhouette.
_STRENGTHS = ((0.7, "strong"), (0.5, "fair"), (0.25, "weak"), (-1.0, "none"))


def show_silhouettes(s: Settings, found: Found) -> None:
    text, data, segments = s.text, found.data, found.segments
    if not 1 < segments.k < len(data.points):
        st.info(text("results.no_silhouette"))
        return
    key = (data.key, "silhouettes", segments.model.centroids.tobytes())
    label = text("results.tab.silhouette")
    widths = result_of(Task(key, lambda _: silhouettes(data.points, found.labels), label, 0.5))
    assert widths
    strength = next(name for least, name in _STRENGTHS if widths.mean >= least)
    st.markdown(text(f"results.strength.{strength}", mean=f"{widths.mean:.2f}"))
    note = text("results.silhouette_note")
    show_chart(charts.silhouette(widths, segments, text), "results_silhouette", note)
    if widths.sampled:
        note += " " + text("results.sampled", drawn=len(widths.rows), count=widths.total_rows)
    st.caption(note)


def show_agreement(s: Settings, found: Found) -> None:
    text, classes = s.text, found.data.true_classes()
    assert classes
    table = confusion(classes, found.labels, found.segments.k)
    scored = int(table.counts.sum())
    st.markdown(
        text(
            "results.agreement",
            rand=f"{adjusted_rand(classes, found.labels):.2f}",
            matched=int(table.counts.trace()),
            count=scored,
            percent=percent(table.accuracy),
        )
    )
    titles = [wording.title(found.segments, segment, text) for segment in table.clusters]
    rows = [
        [name, *(Shaded(number(count), -2 * (place == row)) for place, count in enumerate(counts))]
        for row, (name, counts) in enumerate(zip(table.classes, table.counts.tolist(), strict=True))
    ]
    show_table([text("data.role.label"), *titles], rows, text("results.tab.truth"))
    note = text("results.agreement_note")
    if unlabelled := len(found.labels) - scored:
        note += " " + text("results.unlabelled", count=unlabelled)
    st.caption(note)
