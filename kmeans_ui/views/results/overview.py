"""The first screen of `/results`: the segments, largest first, beside their picture."""

from html import escape

import streamlit as st

from kmeans_core.segments.model import LONGEST_NAME, check_names
from kmeans_ui.compute.own_data import OwnData
from kmeans_ui.compute.runs import view_task
from kmeans_ui.compute.segmenting import Found, name_of, rename
from kmeans_ui.player.palette import colour
from kmeans_ui.report import wording
from kmeans_ui.report.traits import deciders_markup, traits_markup
from kmeans_ui.session.settings import Settings
from kmeans_ui.shell.figures import show_chart
from kmeans_ui.shell.widgets import does, tie
from kmeans_ui.shell.work import result_of
from kmeans_ui.texts import percent
from kmeans_ui.views.results import charts


def show_segments(s: Settings, found: Found) -> None:
    text, segments = s.text, found.segments
    names, picture = st.columns([3, 2], gap="medium")
    with names:
        with st.container(gap="xsmall"):
            for segment in range(segments.k):
                with st.container(key=f"segment_{segment}", gap="xxsmall"):
                    _show_segment(s, found, segment)
        st.caption(text("results.segments_note"))
        with st.container(horizontal=True, gap="medium"):
            if isinstance(found.data, OwnData):
                to_data = does(lambda s: s.but(page="data"))
                st.button(text("results.change_preparation"), type="tertiary", **to_data)
            if s.run != "mine":
                mine = does(lambda s: s.but(run="mine"))
                st.button(text("results.show_mine"), type="tertiary", **mine)
    with picture, st.container(gap="xsmall"):
        _show_picture(s, found)
        st.html(deciders_markup(found.data, segments, text))
        how = " ".join(
            [*wording.preparation(segments.fit.prepared, text), *wording.samples(segments, text)]
        )
        st.html(f"<small>{escape(how)}</small>")


def _show_segment(s: Settings, found: Found, segment: int) -> None:
    text, segments, old = s.text, found.segments, name_of(s, found, segment)
    names = segments.names

    def change(s: Settings, typed: str) -> Settings:
        tidy = check_names((*names[:segment], typed, *names[segment + 1 :]))
        return rename(s, old, tidy[segment])

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        disc = f'<span class="km-number" style="border-color:{colour(segment)}">{segment}</span>'
        st.html(disc, width="content")
        st.text_input(
            text("results.name_of", number=segment),
            placeholder=text("results.unnamed", number=segment),
            label_visibility="collapsed",
            max_chars=LONGEST_NAME,
            width=250,
            **tie(f"name_{hash(old[1:])}", old.name, change),
        )
        about = text("results.stability", value=f"{segments.stability[segment]:.2f}")
        badge = f'class="km-status km-{segments.statuses[segment]}" title="{about}"'
        size = wording.size(segments, segment, text)
        status = wording.status(segments, segment, text)
        st.html(f"{size} &nbsp;<span {badge}>{status}</span>", width="content")
    st.html(traits_markup(found.data, segments, segment, text))


def _show_picture(s: Settings, found: Found) -> None:
    text, (n, d) = s.text, found.data.points.shape
    view, notes = result_of(view_task(s, found.data)), []
    show_chart(charts.scatter(found, view, text), "results_points", text("results.points_alt"))
    if view.projection:
        notes.append(text("results.projected", count=d, percent=percent(view.projection.share)))
    elif d != 2:
        notes.append(text("results.pair", count=d) if d > 2 else text("view.one_column"))
    if n > charts.MOST_DOTS:
        notes.append(text("results.sampled", drawn=charts.MOST_DOTS, count=n))
    if notes:
        st.caption(" ".join(notes))
