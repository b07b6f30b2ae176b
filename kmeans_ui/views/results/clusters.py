"""What each cluster is like: its size, what sets it apart, its centroid and its typical rows."""

from typing import Any

import numpy as np
import streamlit as st

from kmeans_ui.compute.own_data import OwnData, plain_number
from kmeans_ui.compute.runs import view_task
from kmeans_ui.compute.tabs import upload_of
from kmeans_ui.session.settings import Settings
from kmeans_ui.shell.figures import show_chart, show_table
from kmeans_ui.shell.upload.notes import dropped_note
from kmeans_ui.shell.work import result_of
from kmeans_ui.texts import Texts, percent
from kmeans_ui.views.results import charts
from kmeans_ui.views.results.descriptions import describe_clusters
from kmeans_ui.views.results.findings import Findings

_CHARTED_COLUMNS, _LISTED_COLUMNS = 14, 40


def show_overview(s: Settings, findings: Findings) -> None:
    text = s.text
    data = findings.data
    n = len(data.points)
    picture, profile = st.columns(2, gap="medium")
    with picture:
        view = result_of(view_task(s, data))
        show_chart(
            charts.scatter(findings, view, text), "results_points", text("results.points_alt")
        )
        notes, d = [], len(data.columns)
        if view.projection:
            notes.append(text("results.projected", count=d, percent=percent(view.projection.share)))
        elif d != 2:
            notes.append(text("results.pair", count=d) if d > 2 else text("view.one_column"))
        if n > charts.MOST_DOTS:
            notes.append(text("results.sampled", drawn=charts.MOST_DOTS, count=n))
        st.caption(" ".join(notes))
    with profile:
        columns = findings.measures.profiles.telling_columns(_CHARTED_COLUMNS)
        note = text("results.profile_note")
        show_chart(charts.profile(findings, columns, text), "results_profile", note)
        st.caption(f"{note} {_columns_note(findings, columns, text)}")
    described = describe_clusters(findings, columns, text)
    show_table(
        [text(f"results.head.{name}") for name in ("cluster", "rows", "share", "apart")],
        [
            (cluster, f"{size:,}", percent(size / n), described[cluster])
            for cluster, size in enumerate(findings.measures.profiles.sizes.tolist())
        ],
        text("results.tab.clusters"),
    )
    if isinstance(data, OwnData) and len(data.dropped):
        st.caption(dropped_note(upload_of(s).table, data, text))


def show_centroids(s: Settings, findings: Findings) -> None:
    text = s.text
    profiles, clusters = findings.measures.profiles, findings.occupied
    columns = findings.measures.profiles.telling_columns(_LISTED_COLUMNS)
    places = np.vstack([findings.trace.centroids[clusters], profiles.overall_means])
    names = [*clusters, text("results.all_rows")]
    sizes = [*profiles.sizes[clusters].tolist(), len(findings.data.points)]
    st.markdown(f"{text('results.centroids_note')} {_columns_note(findings, columns, text)}")
    _show_numbers(
        findings,
        [text("results.head.rows")],
        columns,
        [
            [name, f"{size:,}", *row]
            for name, size, row in zip(names, sizes, findings.worded(places, columns), strict=True)
        ],
        "centroids",
        text,
    )


def show_typical_rows(s: Settings, findings: Findings) -> None:
    text = s.text
    data, columns = findings.data, findings.measures.profiles.telling_columns(_LISTED_COLUMNS)
    rows = np.concatenate(findings.measures.typical)
    if isinstance(data, OwnData):
        cells = upload_of(s).table.frame.iloc[data.kept[rows]]
        values = cells[[data.columns[column] for column in columns]].to_numpy(np.float64)
        words = [list(map(plain_number, row)) for row in values]
    else:
        words = findings.worded(data.points[rows], columns)
    head = [text("results.head.row")]
    body = [[findings.trace.labels[row], data.row_number(row)] for row in rows]
    if data.row_names is not None:
        head.append(text("results.head.name"))
        body = [[*start, data.row_names[row]] for start, row in zip(body, rows, strict=True)]
    st.markdown(f"{text('results.typical_note')} {_columns_note(findings, columns, text)}")
    body = [start + rest for start, rest in zip(body, words, strict=True)]
    _show_numbers(findings, head, columns, body, "typical", text)


def _show_numbers(
    findings: Findings,
    head: list[str],
    columns: list[int],
    rows: list[list[Any]],
    tab: str,
    text: Texts,
) -> None:
    names = [text("results.head.cluster"), *head, *(findings.data.columns[at] for at in columns)]
    with st.container(key=f"numbers_{tab}"):
        show_table(names, rows, text(f"results.tab.{tab}"))


def _columns_note(findings: Findings, shown: list[int], text: Texts) -> str:
    count = len(findings.data.columns)
    return text("results.some_columns", shown=len(shown), count=count) if len(shown) < count else ""
