"""The segments in figures: column by column, and by their most typical rows."""

import numpy as np
import streamlit as st

from kmeans_core.profiles import typical_rows
from kmeans_ui.compute.own_data import OwnData, plain_number
from kmeans_ui.compute.segmenting import Found, frame_of
from kmeans_ui.compute.store import cached
from kmeans_ui.compute.tabs import upload_of
from kmeans_ui.report import wording
from kmeans_ui.report.profiles import profile_note, profile_table, telling_columns
from kmeans_ui.session.settings import Settings
from kmeans_ui.shell.figures import show_table
from kmeans_ui.texts import number

_TYPICAL_ROWS = 3


def show_profiles(s: Settings, found: Found) -> None:
    head, *rows = profile_table(found.segments, s.text)
    show_table(head, rows, s.text("results.tab.centroids"))
    st.caption(profile_note(found.segments, s.text))


def show_typical_rows(s: Settings, found: Found) -> None:
    text, data, segments = s.text, found.data, found.segments
    key = (data.key, "typical", segments.model.centroids.tobytes())
    nearest = cached(
        key, lambda: typical_rows(data.points, found.labels, segments.k, _TYPICAL_ROWS)
    )
    rows, columns = np.concatenate(nearest), telling_columns(segments, list(data.columns))
    if isinstance(data, OwnData):
        cells = upload_of(s).table.frame.iloc[data.prepared.kept[rows]]
        words = [list(map(plain_number, row)) for row in cells[columns].to_numpy(np.float64)]
    else:
        values = frame_of(s, data).iloc[rows][columns].to_numpy(np.float64)
        digits = wording.telling_digits(values, 4).tolist()
        words = [list(map(number, row, digits)) for row in values.tolist()]
    names = [] if data.row_names is None else [data.row_names]
    head = [text(f"results.head.{part}") for part in ("segment", "row", "name")][: 2 + len(names)]
    body = [
        [
            wording.title(segments, found.labels[row], text),
            data.row_number(row),
            *(each[row] for each in names),
            *figures,
        ]
        for row, figures in zip(rows.tolist(), words, strict=True)
    ]
    st.markdown(text("results.typical_note"))
    with st.container(key="typical"):
        show_table([*head, *columns], body, text("results.tab.typical"))
