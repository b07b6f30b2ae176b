"""The page `/data`: a file comes in, and its owner sees how it was read and chooses columns."""

import streamlit as st

from kmeans_core.data import limits
from kmeans_core.data.records import Table
from kmeans_core.errors import InputError
from kmeans_ui import settings
from kmeans_ui.figures import show_table
from kmeans_ui.own_data import columns, notes, receiving
from kmeans_ui.own_data.holding import Columns, Upload, desk, held_upload, use_upload
from kmeans_ui.own_data.points import chosen_data, plain_number
from kmeans_ui.shell import go_to
from kmeans_ui.texts import markdown, refusal, text

_PREVIEW_ROWS, _PREVIEW_COLUMNS, _LONGEST_CELL = 30, 60, 60
_MOST_DROPPED_LISTED = 2_000
_REASONS_IN_SIGHT = 4


def show_data() -> None:
    upload = held_upload()
    _show_ways_in(upload)
    with st.container():
        receiving.read_what_has_arrived()
        receiving.show_refusal(all_options=True)
    if upload:
        preview, choices = st.columns([3, 2], gap="medium")
        with preview:
            _show_reading(upload)
        with choices:
            _show_choices(upload)


def _show_ways_in(upload: Upload | None) -> None:
    with st.container():
        if not upload:
            st.subheader(text("data.title"), anchor=False)
            st.write(text("data.introduction"))
            if expired := desk().loaded:
                st.info(markdown("errors.upload_expired", name=expired))
    file, paste = st.columns([3, 2], gap="medium")
    with file:
        receiving.show_uploader()
    with paste, st.expander(text("data.paste"), key=f"paste_fold_{desk().serial}"):
        receiving.show_paste_box()
    st.caption(
        text(
            "data.limits",
            megabytes=limits.MAX_BYTES >> 20,
            rows=limits.MAX_ROWS,
            columns=limits.MAX_COLUMNS,
            cells=limits.MAX_CELLS,
        )
    )


def _show_reading(upload: Upload) -> None:
    table = upload.table
    doubts = notes.doubt_notes(table)
    st.markdown(f"{notes.size_note(upload)}  \n{notes.reading_note(table)}")
    if doubts:
        st.warning("\n\n".join(doubts))
    # While a refusal shows, the choices beside it are those of the refused file.
    if not desk().refusal:
        if len(table.sheets) > 1:
            receiving.show_sheets(upload.file, table.read_as.sheet)
        is_unsure = bool(doubts) or any(v is not None for v in vars(upload.file.options).values())
        with st.expander(text("data.change_reading"), expanded=is_unsure):
            receiving.show_reading_options(upload.file, table.read_as)
    with st.container(key="preview"):
        _show_preview(table, desk().columns)


def _show_preview(table: Table, chosen: Columns) -> None:
    """Features as the numbers that they were read as, and other cells as they were typed."""
    cells = table.first_cells(_PREVIEW_ROWS).iloc[:, :_PREVIEW_COLUMNS]
    parts = {chosen.row_name: "row_name", chosen.label: "label"}
    parts |= dict.fromkeys(chosen.features, "feature")
    shown = [["", *map(str, table.row_numbers[: len(cells)])]]
    for name, typed in cells.items():
        part = parts.get(str(name), "unused")
        if part == "feature":
            words = [plain_number(value) for value in table.frame[name].iloc[: len(cells)]]
        else:
            words = [_shortened(cell) for cell in typed.astype("str").fillna("")]
        shown.append([text(f"data.part.{part}"), *words])
    show_table([text("data.row"), *cells.columns], zip(*shown, strict=True), text("data.preview"))
    caption = [text("data.preview_note")]
    if cells.shape != table.frame.shape:
        caption.insert(0, text("data.preview_part", rows=len(cells), columns=cells.shape[1]))
    st.caption(" ".join(caption))


def _shortened(cell: str) -> str:
    return cell if len(cell) <= _LONGEST_CELL else f"{cell[:_LONGEST_CELL]}…"


def _show_choices(upload: Upload) -> None:
    if not upload.table.number_columns:
        st.error(text("data.no_numbers"))
        return
    columns.show_features(upload)
    is_long = len(upload.suggestion.left_out) > _REASONS_IN_SIGHT
    with st.container(gap="xsmall", height=200 if is_long else "content"):
        columns.show_left_out(upload)
    columns.show_label_and_name(upload)
    if settings.DATA.get() == "upload":
        tied = settings.STANDARDISE.widget()
        st.toggle(text("sidebar.standardise"), help=text("sidebar.standardise_help"), **tied)
    else:
        st.button(text("data.use"), on_click=use_upload)
    if strays := notes.stray_notes(upload, desk().columns.features):
        st.warning("\n\n".join(strays))
    try:
        data = chosen_data()
    except InputError as error:
        st.error(refusal(error))
        return
    if len(data.dropped):
        st.warning(notes.dropped_note(upload.table, data))
        if len(data.dropped) > notes.ROWS_NAMED:
            with st.expander(text("data.dropped_list")):
                numbers = upload.table.row_numbers[data.dropped]
                st.caption(notes.row_list(numbers, _MOST_DROPPED_LISTED))
    st.markdown(
        text(
            "data.ready",
            rows=text("data.rows", count=len(data.kept)),
            columns=text("data.columns", count=len(data.columns)),
        )
    )
    with st.container(horizontal=True):
        for page in ("choose_k", "results", "step_through"):
            is_next = page == "choose_k"
            if st.button(text(f"data.go.{page}"), type="primary" if is_next else "secondary"):
                use_upload()
                go_to(page)
