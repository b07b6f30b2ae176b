"""Labelled rows, centroids and a script. Each file is built on a click, outside the page's run."""

import re
from collections.abc import Callable
from pathlib import PurePosixPath

import numpy as np
import pandas as pd
import streamlit as st
from kmeans_core.data.layout import unique_names

from kmeans_core.checks import Floats
from kmeans_core.data import export
from kmeans_core.data.generators import classic
from kmeans_core.errors import InputError
from kmeans_ui.compute.own_data import OwnData
from kmeans_ui.compute.store import cached
from kmeans_ui.compute.tabs import upload_of
from kmeans_ui.session.settings import Settings
from kmeans_ui.session.upload import PASTED, Upload
from kmeans_ui.shell.widgets import download_button
from kmeans_ui.views.results.findings import Findings, telling_digits
from kmeans_ui.views.results.script import script_for_download, script_for_upload

Build = Callable[[], bytes]

_LONGEST_SHOWN_SCRIPT = 10_000


def show_downloads(s: Settings, findings: Findings) -> None:
    data = findings.data
    upload = upload_of(s) if isinstance(data, OwnData) else None
    stem = _stem(upload.file.name) if upload else s.data
    labelled = f"{stem}-clusters"
    files, script = st.columns([2, 3], gap="medium")
    with files:
        if upload and isinstance(data, OwnData):
            _offer_own_rows(s, upload, data, findings, labelled)
        else:
            _offer_rows(s, findings, labelled)
        separator = export.separator_for(upload.table) if upload else ","
        _offer_centroids(s, findings, f"{stem}-centroids", separator)
    with script:
        if upload:
            code = script_for_upload(s, data, upload.file, f"{labelled}.csv")
            st.markdown(s.text.markdown("results.script_note", name=upload.file.name))
        else:
            code = script_for_download(s, data, f"{labelled}.csv")
            st.markdown(s.text.markdown("results.script_note", name=f"{labelled}.csv"))
        with st.container(horizontal=True):
            download_button(s, s.text("results.get_script"), "cluster_rows.py", code.encode)
            if upload and upload.file.name == PASTED:
                download_button(
                    s, s.text("results.get_pasted"), PASTED, lambda: upload.file.content
                )
        if len(code) <= _LONGEST_SHOWN_SCRIPT:
            st.code(code, height=400)


def _offer_own_rows(
    s: Settings, upload: Upload, data: OwnData, findings: Findings, name: str
) -> None:
    table, kept, labels = upload.table, data.kept, findings.trace.labels
    st.markdown(s.text("results.rows_note"))
    if len(data.dropped):
        st.caption(s.text("results.blank", count=len(data.dropped)))
    obstacle = cached((upload.key, "excel"), lambda: _obstacle(export.check_excel, upload.table))
    _offer(
        s,
        "rows",
        name,
        lambda: export.labelled_csv(table, kept, labels),
        lambda: export.labelled_excel(table, kept, labels),
        obstacle,
    )
    if not obstacle:
        st.caption(s.text("results.zeros"))


def _offer_rows(s: Settings, findings: Findings, name: str) -> None:
    data, labels, source = findings.data, findings.trace.labels, s.data

    def frame() -> pd.DataFrame:
        # Undoing the scaling would not give back the last digits.
        points = classic(source).points if data.standardised else data.points
        rows = pd.DataFrame(points, columns=list(data.columns))
        if data.truth is not None:
            rows["label"] = np.array(data.classes)[data.truth]
        return rows.assign(cluster=labels)

    n, d = data.points.shape
    st.markdown(s.text("results.rows_note"))
    obstacle = _obstacle(export.check_fits_excel, n, d + 1 + (data.truth is not None))
    _offer(
        s, "rows", name, lambda: export.to_csv(frame()), lambda: export.to_excel(frame()), obstacle
    )


def _offer_centroids(s: Settings, findings: Findings, name: str, separator: str) -> None:
    columns, clusters = findings.data.columns, findings.occupied
    *_, cluster, size = unique_names([*columns, "cluster", "rows"])
    places = findings.in_own_units(findings.trace.centroids[clusters])
    frame = pd.DataFrame(_rounded(places), columns=list(columns))
    frame.insert(0, size, findings.measures.profiles.sizes[clusters])
    frame.insert(0, cluster, clusters)
    has_commas = separator == ";" and upload_of(s).table.read_as.number_format == "comma"
    st.markdown(s.text("results.centroids_file_note"))
    _offer(
        s,
        "centroids",
        name,
        lambda: export.to_csv(frame, separator, decimal="," if has_commas else "."),
        lambda: export.to_excel(frame),
        (),
    )


def _rounded(places: Floats) -> Floats:
    """To 12 digits, and up to 15 where a column's values differ only in their last ones."""
    digits = telling_digits(places, 8).clip(12, 15).tolist()
    return np.array(
        [[float(f"{v:.{n}g}") for v, n in zip(row, digits, strict=True)] for row in places.tolist()]
    )


def _offer(
    s: Settings, what: str, name: str, csv: Build, excel: Build, obstacle: tuple[InputError, ...]
) -> None:
    with st.container(horizontal=True):
        download_button(s, s.text(f"results.get_{what}", format="CSV"), f"{name}.csv", csv)
        if not obstacle:
            download_button(s, s.text(f"results.get_{what}", format="Excel"), f"{name}.xlsx", excel)
    for error in obstacle:
        st.caption(s.text.refusal(error))


def _obstacle(check: Callable[..., None], *arguments: object) -> tuple[InputError, ...]:
    """Why there can be no Excel file, if there cannot: a button has no way to say so."""
    try:
        check(*arguments)
    except InputError as error:
        return (error.with_traceback(None),)
    return ()


def _stem(name: str) -> str:
    """The file's name without its ending, in signs that every system allows."""
    return re.sub(r"[^\w -]+", "_", PurePosixPath(name).stem)[:60].strip(" _-") or "table"
