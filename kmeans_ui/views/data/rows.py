"""The rows that are set aside, by the reader or by the visitor, and the ways back."""

import re
import unicodedata
from collections.abc import Iterable
from functools import partial

import numpy as np
import streamlit as st

from kmeans_ui.compute.own_data import rows_aside, set_aside
from kmeans_ui.compute.store import cached
from kmeans_ui.compute.tabs import upload_of
from kmeans_ui.session.parsers import BadValueError
from kmeans_ui.session.settings import Settings
from kmeans_ui.session.upload import Upload
from kmeans_ui.shell.upload import receiving
from kmeans_ui.shell.upload.columns import with_upload
from kmeans_ui.shell.visit import queue
from kmeans_ui.shell.widgets import does
from kmeans_ui.texts import literal

_MOST_LISTED = 8
_MOST_ROWS = 20_000  # the browser keeps their numbers in each entry of its history
_LONGEST_GLIMPSE = 50


def show_rows_aside(s: Settings, upload: Upload) -> None:
    text, read, own = s.text, upload.table.set_aside, rows_aside(s)
    count = len(read) + len(own)
    with st.expander(text("data.aside_title", count=count), expanded=count > 0):
        glimpses = cached((s.file, "aside", own[:_MOST_LISTED]), lambda: _glimpses(upload, own))
        for row, (reason, glimpse) in glimpses.items():
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                why = text(f"data.aside.{reason}")
                st.markdown(
                    text("data.aside_row", row=str(row), reason=why, cells=literal(glimpse))
                )
                st.button(
                    text("data.put_back"), f"put_back_{row}", **does(partial(_put_back, rows={row}))
                )
        if count > len(glimpses):
            st.caption(text("data.more_aside", count=count - len(glimpses)))
        if len(own) > 1:
            st.button(text("data.put_all_back"), **does(lambda s: with_upload(s).but(aside=None)))
        _show_form(s)


def _show_form(s: Settings) -> None:
    key = f"rows_{s.file}_{hash(s.aside)}"  # the box empties only when the rows have changed

    def submit(is_aside: bool) -> None:
        typed = st.session_state[key]
        queue(lambda s: (_set_aside if is_aside else _put_back)(s, _numbers(with_upload(s), typed)))

    with st.form(f"{key}_form", border=False):
        st.text_input(s.text("data.which_rows"), key=key, placeholder="12, 40-45")
        with st.container(horizontal=True):
            st.form_submit_button(s.text("data.set_aside"), on_click=submit, args=(True,))
            st.form_submit_button(s.text("data.put_these_back"), on_click=submit, args=(False,))
    st.caption(s.text("data.aside_note"))


def _glimpses(upload: Upload, own: tuple[int, ...]) -> dict[int, tuple[str, str]]:
    """For the first rows of each kind: why each is set aside, and how it begins."""
    table, read = upload.table, upload.table.set_aside

    def glimpse(cells: Iterable[object]) -> str:
        return " | ".join(str(cell) for cell in cells if cell == cell and cell)[:_LONGEST_GLIMPSE]

    found = {
        int(row): (str(reason), glimpse(read.cells.iloc[place].dropna()))
        for place, (row, reason) in enumerate(
            zip(read.row_numbers[:_MOST_LISTED], read.reasons, strict=False)
        )
    }
    for place in np.flatnonzero(np.isin(table.row_numbers, own[:_MOST_LISTED])).tolist():
        cells = table.frame.iloc[place : place + 1].astype("str").iloc[0].dropna()
        found[int(table.row_numbers[place])] = ("by_you", glimpse(cells))
    return dict(sorted(found.items()))


def _numbers(s: Settings, typed: str) -> set[int]:
    """The table's rows among numbers and ranges such as `12, 40-45`."""
    table = upload_of(s).table
    known, rows = np.concatenate([table.row_numbers, table.set_aside.row_numbers]), set()
    plain = re.sub(r"\s*[-–~〜]\s*", "-", unicodedata.normalize("NFKC", typed))
    for part in re.findall(r"[^\s,;、]+", plain) or [""]:
        if not (span := re.fullmatch(r"(\d{1,9})(?:-(\d{1,9}))?", part)):
            raise BadValueError("data.not_rows", value=part[:40])
        if not len(found := known[(known >= int(span[1])) & (known <= int(span[2] or span[1]))]):
            raise BadValueError("data.no_such_rows", value=part)
        rows.update(found.tolist())
    return rows


def _set_aside(s: Settings, rows: set[int]) -> Settings:
    s = with_upload(s)
    s = set_aside(s, rows.difference(upload_of(s).table.set_aside.row_numbers.tolist()))
    if len(s.aside.rows) > _MOST_ROWS:
        raise BadValueError("data.too_many_aside", limit=_MOST_ROWS)
    return s


def _put_back(s: Settings, rows: set[int]) -> Settings:
    s = with_upload(s)
    upload = upload_of(s)
    if unread := rows.intersection(upload.table.set_aside.row_numbers.tolist()):
        receiving.reread(
            "own", "put_back", tuple(sorted(unread.union(upload.file.options.put_back or ())))
        )
    return set_aside(s, rows, is_aside=False) if rows_aside(s) else s
