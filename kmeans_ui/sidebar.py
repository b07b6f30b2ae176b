"""The controls that pages share."""

from collections.abc import Callable

import streamlit as st

from kmeans_core.empty_clusters import POLICIES
from kmeans_core.initialisers import INITIALISERS
from kmeans_ui import editing
from kmeans_ui import settings as s
from kmeans_ui.address import BadValueError, Setting, tie_widget
from kmeans_ui.coordinates import Rows, for_typing, parse_rows
from kmeans_ui.dataset import Dataset
from kmeans_ui.link import show_copy_link
from kmeans_ui.player.narration import PLACED
from kmeans_ui.runs import check_start, initialiser_name
from kmeans_ui.sources import data_if_any
from kmeans_ui.texts import LANGUAGE, LANGUAGES, markdown, text
from kmeans_ui.uploads import show_upload_controls


def data_part() -> None:
    name = s.DATA.get()
    choose("sidebar.data", "names.data", list(s.SOURCES), s.DATA.name, name, s.choose_data)
    if name == "upload":
        show_upload_controls()
    elif name == "typed":
        _typed_rows("points", s.POINTS.get(), editing.set_points)
    if s.source().generated:
        with st.expander(text("sidebar.adjust_data")):
            _whole_number(s.N, 1, s.MOST_POINTS, step=100)
            if name == "blobs":
                _whole_number(s.CENTRES, 1, s.MOST_CLUSTERS)
                st.number_input(text("sidebar.spread"), *s.SPREADS, step=0.25, **s.SPREAD.widget())
            _whole_number(s.DATA_SEED, 0, s.LARGEST_SEED)
    if s.source().standardise is not None:
        explanation = text("sidebar.standardise_help")
        st.toggle(text("sidebar.standardise"), help=explanation, **s.STANDARDISE.widget())
    data = data_if_any()
    if data and (s.DRAWING.get() or name == "typed"):
        _download_points(data)
    if s.DRAWING.get():
        st.button(text("sidebar.clear_drawing"), width="stretch", on_click=editing.clear_drawing)


def view_part() -> None:
    """Which two of many columns are drawn."""
    data = data_if_any()
    if not data or len(data.columns) <= 2:
        return
    names = [text("sidebar.components"), *data.columns]
    for setting in (s.X_AXIS, s.Y_AXIS):
        if setting.get() >= len(names):
            setting.reject(BadValueError("address.whole", low=1, high=len(data.columns)))
    every = range(len(names))
    st.selectbox(text("sidebar.x_axis"), every, format_func=names.__getitem__, **s.X_AXIS.widget())
    if s.X_AXIS.get():
        label = text("sidebar.y_axis")
        st.selectbox(label, every[1:], format_func=names.__getitem__, **s.Y_AXIS.widget())


def k_part() -> None:
    st.number_input(text("sidebar.k"), 1, s.MOST_CLUSTERS, **s.K.widget(editing.choose_k))


def start_part() -> None:
    if data := data_if_any():
        try:
            check_start(s.START.get(), data)
        except BadValueError as error:
            s.START.reject(error)
    init = initialiser_name()
    choose(
        "sidebar.init",
        "names.init",
        [*INITIALISERS, PLACED],
        s.INIT.name,
        init,
        editing.choose_init,
    )
    if init == PLACED:
        _typed_rows("start", s.START.get(), editing.set_start)
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        st.number_input(text("sidebar.seed"), 0, s.LARGEST_SEED, width=80, **s.SEED.widget())
        st.button(text("sidebar.new_start"), width="stretch", on_click=editing.new_start)
    with st.expander(text("sidebar.advanced")):
        _policy()
        _whole_number(s.MAX_ITER, 1, s.MOST_UPDATES, step=10)


def policy_part() -> None:
    with st.expander(text("sidebar.advanced")):
        _policy()


def footer() -> None:
    st.divider()
    show_copy_link()
    st.segmented_control(
        text("app.language"),
        list(LANGUAGES),
        format_func=LANGUAGES.__getitem__,
        required=True,
        label_visibility="collapsed",
        width="stretch",
        **LANGUAGE.widget(),
    )


def choose(
    label: str, topic: str, names: list[str], key: str, value: str, on_change: Callable[[str], None]
) -> None:
    """A list of names, shown as their texts `<topic>.<name>.name`."""
    shown = {name: text(f"{topic}.{name}.name") for name in names}
    st.selectbox(
        text(label),
        names,
        format_func=shown.__getitem__,
        help=None if topic == "names.data" else text(f"{topic}.{value}.about"),
        filter_mode=None,
        # The browser holds the choice as its label, which a new language would orphan.
        **tie_widget(f"setting_{key}_{LANGUAGE.get()}", value, on_change),
    )


def _policy() -> None:
    policy = s.ON_EMPTY
    choose(
        "sidebar.on_empty",
        "names.policy",
        list(POLICIES),
        policy.name,
        policy.get(),
        editing.choose_policy,
    )


def _whole_number(setting: Setting[int], low: int, high: int, step: int = 1) -> None:
    st.number_input(text(f"sidebar.{setting.name}"), low, high, step=step, **setting.widget())


def _typed_rows(name: str, rows: Rows, apply: Callable[[Rows], None]) -> None:
    """A text box whose contents stay, with the cause, for as long as they cannot be used."""
    key, state = f"typed_{name}", st.session_state

    def on_change(typed: str) -> None:
        try:
            apply(parse_rows(typed))
            state.pop(f"{key}_error", None)
        except BadValueError as error:
            state[f"{key}_error"] = (rows, typed, error)

    rows_then, typed, error = state.get(f"{key}_error", (None, "", None))
    failed = rows_then == rows
    st.text_area(
        text(f"sidebar.{name}"),
        help=text(f"sidebar.{name}_help"),
        height=min(170, max(100, 24 * len(rows) + 50)),
        **tie_widget(key, typed if failed else for_typing(rows), on_change),
    )
    if failed:
        st.error(text("sidebar.not_applied", cause=markdown(error.text_key, **error.details)))


def _download_points(data: Dataset) -> None:
    columns, points = data.columns, data.points

    def as_csv() -> str:
        return "\n".join(",".join(map(str, row)) for row in [columns, *points.tolist()]) + "\n"

    label = text("sidebar.download_points")
    st.download_button(label, as_csv, "points.csv", "text/csv", on_click="ignore", width="stretch")
