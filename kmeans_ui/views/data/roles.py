"""Each column with its histogram, its gaps and its role."""

from functools import partial
from html import escape
from typing import NamedTuple

import numpy as np
import pandas as pd
import streamlit as st

from kmeans_core.segments import ROLES
from kmeans_ui.compute.own_data import MOST_CLASSES, choices_of
from kmeans_ui.compute.store import cached
from kmeans_ui.session.settings import Settings
from kmeans_ui.session.upload import Upload
from kmeans_ui.shell.upload.columns import give_role
from kmeans_ui.shell.widgets import tie
from kmeans_ui.texts import Texts, number

_A_PAGE = 20
_BARS = 20
_SAMPLE_ROWS = 50_000


class _Outline(NamedTuple):
    counts: list[int]  # of a histogram, or of the commonest texts
    ends: tuple[float, float] | None  # None for text
    gaps: int


def show_columns(s: Settings, upload: Upload) -> None:
    names, text = list(upload.table.frame.columns), s.text
    first = 0
    if len(names) > _A_PAGE:
        pages = {
            at: text("data.some_columns", first=at + 1, last=min(at + _A_PAGE, len(names)))
            for at in range(0, len(names), _A_PAGE)
        }
        first = st.selectbox(
            text("data.which_columns"),
            list(pages),
            format_func=pages.__getitem__,
            key=f"columns_{s.file}_{s.lang}",
        )
    with st.container(gap="xxsmall"):
        for place, name in enumerate(names[first : first + _A_PAGE], first):
            key = f"column_{place}"
            with st.container(horizontal=True, vertical_alignment="center", wrap=False, key=key):
                _show_column(s, upload, place, name)
    st.caption(text("data.roles_note"))


def _show_column(s: Settings, upload: Upload, place: int, name: str) -> None:
    text, column, role = s.text, upload.table.frame[name], choices_of(s).role(name)
    outline = cached((s.file, "outline", name), lambda: _outline(column))
    note = ""
    if role != "clustered" and (reason := upload.suggestion.left_out.get(name)):
        note = text("data.left_out", reason=text(f"data.reason.{reason}"))
    elif role == "clustered" and name in choices_of(s).logged:
        note = text("data.has_logarithm")
    if (
        role == "label"
        and (count := cached((s.file, "classes", name), column.nunique)) > MOST_CLASSES
    ):
        note = text("data.many_classes", count=count, limit=MOST_CLASSES)
    gaps = text("data.gap_count", count=outline.gaps) if outline.gaps else text("data.no_gaps")
    st.html(
        f'<div class="km-column km-{role}"><span><b>{escape(name)}</b><small>{note}</small></span>'
        f"<span>{_histogram(outline, text)}</span><small>{gaps}</small></div>",
        width="stretch",
    )
    roles = [each for each in ROLES if each != "clustered" or outline.ends]
    st.selectbox(
        text("data.role_of", number=place + 1),
        roles,
        format_func={each: text(f"data.role.{each}") for each in roles}.__getitem__,
        label_visibility="collapsed",
        filter_mode=None,
        width=160,
        **tie(f"role_{s.file}_{place}", role, partial(give_role, column=name)),
    )


def _outline(column: pd.Series) -> _Outline:
    present = column.dropna()
    sample, gaps = present.iloc[:: len(present) // _SAMPLE_ROWS + 1], len(column) - len(present)
    if column.dtype.kind not in "if" or not len(present):
        return _Outline(sample.value_counts().head(_BARS).tolist(), None, gaps)
    low, high = float(present.min()), float(present.max())
    # In halves, since the range of huge values could overflow.
    shares = (sample.to_numpy(np.float64) / 2 - low / 2) / (high / 2 - low / 2 or 1)
    return _Outline(np.histogram(shares, _BARS, (0, 1))[0].tolist(), (low, high), gaps)


def _histogram(outline: _Outline, text: Texts) -> str:
    # A lone row must show beside thousands.
    heights = (count and max(6, 100 * count // max(outline.counts)) for count in outline.counts)
    bars = "".join(f'<i style="height:{height}%"></i>' for height in heights)
    words = text("data.text_column")
    if outline.ends:
        words = text("data.range", low=number(outline.ends[0], 4), high=number(outline.ends[1], 4))
    return f'<span class="km-histogram">{bars}</span><small>{words}</small>'
