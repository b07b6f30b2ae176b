"""What can be taken away: rows, a report, the segments, centroids and a script."""

import re
from collections.abc import Callable
from pathlib import PurePosixPath

import numpy as np
import pandas as pd
import streamlit as st

from kmeans_core.checks import Floats
from kmeans_core.data import export
from kmeans_core.data.records import unique_names
from kmeans_core.errors import InputError
from kmeans_core.segments import Assignment, Segments
from kmeans_ui.compute.own_data import OwnData
from kmeans_ui.compute.segmenting import Found, frame_of
from kmeans_ui.compute.store import cached
from kmeans_ui.compute.tabs import upload_of
from kmeans_ui.report.document import report_of
from kmeans_ui.report.wording import telling_digits
from kmeans_ui.session.settings import Settings
from kmeans_ui.session.upload import PASTED, Upload
from kmeans_ui.shell.widgets import download_button
from kmeans_ui.texts import Texts
from kmeans_ui.views.results.script import script_for_download, script_for_upload
from kmeans_ui.views.results.verdict import fault_of_run

Build = Callable[[], bytes]

_LONGEST_SHOWN_SCRIPT = 10_000


def show_downloads(s: Settings, found: Found) -> None:
    text, segments = s.text, found.segments
    upload = upload_of(s) if isinstance(found.data, OwnData) else None
    stem = stem_of(upload.file.name) if upload else s.data
    rows, others = st.columns(2, gap="large")
    with rows:
        st.markdown(text("results.rows_note"))
        if upload:
            offer_own_rows(text, upload, segments, segments.fit.assignment)
        else:
            _offer_rows(s, found)
    with others:
        st.markdown(text("results.report_note"))
        source = upload.file.name if upload else text(f"names.data.{s.data}.name")
        fault, name = fault_of_run(s, found), f"{stem}-report.html"
        download_button(
            text("results.get_report"),
            name,
            lambda: report_of(found.data, segments, source, fault, text),
            s.file,
        )
        st.markdown(text("results.segments_file_note"))
        if obstacle := _obstacle(text, segments.to_bytes):
            st.caption(obstacle)
        else:
            download_button(
                text("results.get_segments"), f"{stem}-segments.json", segments.to_bytes, s.file
            )
    with st.expander(text("results.for_programmers")):
        _offer_centroids(s, segments, upload, f"{stem}-centroids")
        _offer_script(s, found, upload, f"{stem}-clusters.csv")


def offer_own_rows(text: Texts, upload: Upload, segments: Segments, rows: Assignment) -> None:
    table, names, kept = upload.table, segments.names, rows.kept

    def added() -> pd.DataFrame:
        return rows.frame(names).iloc[kept]

    obstacle = cached(
        (upload.key, "excel", text),
        lambda: _obstacle(text, export.check_excel, table, len(added().columns)),
    )
    _offer(
        text,
        "rows",
        f"{stem_of(upload.file.name)}-clusters",
        (
            lambda: export.labelled_csv(table, kept, added()),
            lambda: export.labelled_excel(table, kept, added()),
        ),
        upload.key,
        obstacle,
    )
    notes = [text("results.added_note")]
    if blank := len(table.frame) + len(table.set_aside) - len(kept):
        notes.append(text("results.blank", count=blank))
    guarded = cached((upload.key, "guarded", names), lambda: export.guarded_cells(table, names))
    if guarded.count:
        notes.append(
            text.markdown("data.guarded", count=guarded.count, example=str(guarded.example)[:40])
        )
    st.caption("\n\n".join(notes + [text("results.zeros")] * (not obstacle)))


def _offer_rows(s: Settings, found: Found) -> None:
    def frame() -> pd.DataFrame:
        return pd.concat([frame_of(s, found.data), found.segments.rows()], axis=1)

    (n, d), added = found.data.points.shape, 6 + (found.data.truth is not None)
    obstacle = _obstacle(s.text, export.check_fits_excel, n, d + added)
    builds = (lambda: export.to_csv(frame()), lambda: export.to_excel(frame()))
    _offer(s.text, "rows", f"{s.data}-clusters", builds, s.file, obstacle)
    st.caption(s.text("results.added_note"))


def _offer_centroids(s: Settings, segments: Segments, upload: Upload | None, name: str) -> None:
    transform = segments.model.transform
    *_, cluster, size = unique_names([*transform.columns, "cluster", "rows"])
    places = segments.centroids.to_numpy()
    # Undoing the scaling would turn a 0 into 1e-17.
    places = np.where(np.abs(places) < 1e-14 * np.abs(transform.offset), 0.0, places)
    frame = pd.DataFrame(_rounded(places), columns=list(transform.columns))
    frame.insert(0, size, segments.sizes)
    frame.insert(0, cluster, range(segments.k))
    marks = export.marks_for(upload.table) if upload else (",", ".")
    st.markdown(s.text("results.centroids_file_note"))
    builds = (lambda: export.to_csv(frame, *marks), lambda: export.to_excel(frame))
    _offer(s.text, "centroids", name, builds, s.file, "")


def _offer_script(s: Settings, found: Found, upload: Upload | None, output: str) -> None:
    text = s.text
    if upload:
        code = script_for_upload(s, found.segments, upload.file, output)
    else:
        code = script_for_download(s, found.segments, output)
    st.markdown(text.markdown("results.script_note", name=upload.file.name if upload else output))
    with st.container(horizontal=True):
        download_button(text("results.get_script"), "cluster_rows.py", code.encode, s.file)
        if upload and upload.file.name == PASTED:
            download_button(text("results.get_pasted"), PASTED, lambda: upload.file.content, s.file)
    if len(code) <= _LONGEST_SHOWN_SCRIPT:
        st.code(code, height=400)


def _rounded(places: Floats) -> Floats:
    """To 12 digits, and up to 15 where a column's values differ only in their last ones."""
    digits = telling_digits(places, 8).clip(12, 15).tolist()
    return np.array(
        [[float(f"{v:.{n}g}") for v, n in zip(row, digits, strict=True)] for row in places.tolist()]
    )


def _offer(
    text: Texts, what: str, name: str, builds: tuple[Build, Build], data_key: str, obstacle: str
) -> None:
    """As CSV and, unless there is an obstacle, as Excel."""
    with st.container(horizontal=True):
        download_button(
            text(f"results.get_{what}", format="CSV"), f"{name}.csv", builds[0], data_key
        )
        if not obstacle:
            download_button(
                text(f"results.get_{what}", format="Excel"), f"{name}.xlsx", builds[1], data_key
            )
    if obstacle:
        st.caption(obstacle)


def _obstacle(text: Texts, check: Callable[..., object], *arguments: object) -> str:
    """Why `check` refuses the file, or "". Asked beforehand, since a button cannot say why."""
    try:
        check(*arguments)
    except InputError as error:
        return text.refusal(error)
    return ""


def stem_of(name: str) -> str:
    """The file's name without its ending, in signs that every system allows."""
    return re.sub(r"[^\w -]+", "_", PurePosixPath(name).stem)[:60].strip(" _-") or "table"
