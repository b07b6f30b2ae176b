"""How the file was read: what to check, and the cells and choices behind a fold."""

import streamlit as st

from kmeans_ui.compute.own_data import choices_of, plain_number
from kmeans_ui.session.settings import Settings
from kmeans_ui.session.upload import Upload
from kmeans_ui.shell.figures import show_table
from kmeans_ui.shell.upload import notes, receiving
from kmeans_ui.views.data.defaults import show_logarithms

_ROWS, _COLUMNS, _LONGEST_CELL = 30, 60, 60


def show_doubts(s: Settings, upload: Upload) -> None:
    table, text = upload.table, s.text
    # While a refusal shows, the choices beside it are those of the refused file.
    if not receiving.slot().refusal:
        if len(table.sheets) > 1:
            receiving.show_sheets(upload.file, table.read_as.sheet, text)
        if table.sample_words:
            st.markdown(text.markdown("data.sample_words", words=" ".join(table.sample_words)))
            receiving.show_reading_options(upload.file, table.read_as, text, only=("encoding",))
    doubts = notes.doubt_notes(table, text, with_rows_aside=False)
    if doubts := doubts + notes.stray_notes(upload, choices_of(s).clustered, text):
        st.warning("\n\n".join(doubts))


def show_preview(s: Settings, upload: Upload) -> None:
    table, text = upload.table, s.text
    with st.expander(text("data.details"), key="details"):
        st.markdown(notes.reading_note(table, text))
        if not receiving.slot().refusal:
            shown = ("sheet", "encoding") if table.sample_words else ("sheet",)
            rest = tuple(name for name in vars(table.read_as) if name not in shown)
            receiving.show_reading_options(upload.file, table.read_as, text, only=rest)
        show_logarithms(s)
        with st.container(key="preview"):
            _show_cells(s, upload)


def _show_cells(s: Settings, upload: Upload) -> None:
    """Clustered columns as the numbers that they were read as, and other cells as typed."""
    table, text, clustered = upload.table, s.text, choices_of(s).clustered
    cells = table.first_cells(_ROWS).iloc[:, :_COLUMNS]
    shown = [list(map(str, table.row_numbers[: len(cells)]))]
    for name, typed in cells.items():
        if name in clustered:
            shown.append([plain_number(value) for value in table.frame[name].iloc[: len(cells)]])
        else:
            shown.append([_shortened(cell) for cell in typed.astype("str").fillna("")])
    show_table([text("data.row"), *cells.columns], zip(*shown, strict=True), text("data.preview"))
    caption = [text("data.preview_note")]
    if cells.shape != table.frame.shape:
        caption.insert(0, text("data.preview_part", rows=len(cells), columns=cells.shape[1]))
    st.caption(" ".join(caption))


def _shortened(cell: str) -> str:
    return cell if len(cell) <= _LONGEST_CELL else f"{cell[:_LONGEST_CELL]}…"
