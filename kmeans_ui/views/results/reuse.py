"""Label another file: these segments, or saved ones, given to new rows without fitting again."""

import numpy as np
import streamlit as st

from kmeans_core.errors import InputError
from kmeans_core.segments import Assignment, Segments
from kmeans_ui.compute.jobs import Task
from kmeans_ui.compute.segmenting import Found
from kmeans_ui.compute.store import cached
from kmeans_ui.compute.tabs import Use
from kmeans_ui.report import wording
from kmeans_ui.session.settings import Settings
from kmeans_ui.session.upload import Upload
from kmeans_ui.shell.figures import show_table
from kmeans_ui.shell.upload import notes, receiving
from kmeans_ui.shell.work import result_of
from kmeans_ui.texts import Texts, number, percent
from kmeans_ui.views.results.downloads import offer_own_rows


def show_reuse(s: Settings, found: Found | None) -> None:
    text = s.text
    st.markdown(text("results.reuse.about"))
    which, rows = st.columns(2, gap="large")
    with which:
        st.markdown(text("results.reuse.segments"))
        receiving.show_uploader(text, "segments")
        segments = _chosen_segments(found, text)
    with rows:
        st.markdown(text("results.reuse.rows"))
        receiving.show_uploader(text, "other")
        with st.container():
            receiving.read_what_has_arrived(text, "other")
            receiving.show_refusal(text, all_options=True, use="other")
        upload = _chosen_rows(text)
    if segments and upload:
        _show_labelled(segments, upload, text)


def _chosen_segments(found: Found | None, text: Texts) -> Segments | None:
    slot = receiving.slot("segments")
    if not (file := slot.waiting):
        st.caption(text("results.reuse.these" if found else "results.reuse.none"))
        return found.segments if found else None
    try:
        segments = cached((slot.waiting_key, "segments"), lambda: Segments.from_bytes(file.content))
    except InputError as error:
        st.error(f"{text.markdown('data.not_loaded', name=file.name)} {text.refusal(error)}")
        _show_file("", "segments", text)
        return None
    loaded = text.markdown("results.reuse.loaded", name=file.name, count=segments.k)
    _show_file(loaded, "segments", text)
    return segments


def _chosen_rows(text: Texts) -> Upload | None:
    if not (upload := receiving.slot("other").upload):
        st.caption(receiving.kept_note(text))
        return None
    _show_file(notes.size_note(upload, text), "other", text)
    if not receiving.slot("other").refusal:
        with st.expander(text("data.change_reading")):
            receiving.show_reading_options(upload.file, upload.table.read_as, text, use="other")
    return upload


def _show_file(words: str, use: Use, text: Texts) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(words, width="stretch")
        st.button(text("data.forget"), f"forget_{use}", on_click=receiving.slot(use).forget)


def _show_labelled(segments: Segments, upload: Upload, text: Texts) -> None:
    model, table = segments.model, upload.table
    key = (upload.key, "labelled", _fingerprint(segments))
    seconds = 5e-9 * len(table.frame) * model.centroids.size
    rows = result_of(
        Task(
            key,
            lambda _: model.assign(table),
            text("results.reuse.working"),
            seconds,
            asks_first=False,
        )
    )
    counts, download = st.columns(2, gap="large")
    with counts:
        _show_counts(segments, rows, text)
        warnings = notes.doubt_notes(table, text) + notes.stray_notes(
            upload, model.transform.columns, text
        )
        if len(far := table.row_numbers[rows.kept[rows.far]]):
            listed = notes.row_list(far, notes.ROWS_NAMED, text)
            warnings.insert(0, text("results.reuse.far", count=len(far), rows=listed))
        if warnings:
            st.warning("\n\n".join(warnings))
    with download:
        st.markdown(text("results.rows_note"))
        offer_own_rows(text, upload, segments, rows)


def _fingerprint(segments: Segments) -> int:
    return hash(segments.to_bytes(allow_single_rows=True))


def _show_counts(segments: Segments, rows: Assignment, text: Texts) -> None:
    now, before = np.bincount(rows.labels, minlength=segments.k), segments.sizes
    head = [text(f"results.head.{part}") for part in ("segment", "rows", "share", "share_before")]
    body = [
        (
            wording.title(segments, segment, text),
            number(now[segment]),
            percent(now[segment] / max(now.sum(), 1)),
            percent(before[segment] / before.sum()),
        )
        for segment in range(segments.k)
    ]
    show_table(head, body, text("results.tab.reuse"))
