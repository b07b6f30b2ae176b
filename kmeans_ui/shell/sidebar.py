"""The controls that pages share."""

from collections.abc import Callable

import streamlit as st

from kmeans_core.empty_clusters import POLICIES
from kmeans_core.initialisers import INITIALISERS
from kmeans_ui.compute import editing
from kmeans_ui.compute.runs import initialiser_name
from kmeans_ui.compute.sources import data_if_any
from kmeans_ui.player.dataset import Dataset
from kmeans_ui.player.narration import PLACED
from kmeans_ui.session import changes, settings
from kmeans_ui.session.coordinates import for_typing, parse_points, parse_start, start_for_typing
from kmeans_ui.session.parsers import BadValueError
from kmeans_ui.session.settings import Settings
from kmeans_ui.shell.link import show_copy_link
from kmeans_ui.shell.visit import current_visit
from kmeans_ui.shell.widgets import bind, choose, does, download_button, segmented, tie
from kmeans_ui.texts import LANGUAGES

_IN_SIGHT = ("random-points", "farthest-first", "k-means++")


def show_sidebar(s: Settings) -> st.delta_generator.DeltaGenerator:
    """Returns the room for the page's own controls."""
    with st.sidebar:
        with st.container(gap="xsmall"):
            _way_back(s)
        for show_part in _PARTS.get(s.page, ()):
            show_part(s)
        own_controls = st.container()
        st.divider()
        show_copy_link(s)
        segmented(st.sidebar, s.text("app.language"), LANGUAGES, width="stretch", **bind(s, "lang"))
    return own_controls


def show_run_controls(s: Settings) -> None:
    """For a lesson's screen that works on the visitor's own data."""
    for show_part in (_data, _k, _start):
        show_part(s)


def _way_back(s: Settings) -> None:
    if s.before:
        label = s.text("app.back_to", page=s.text(f"app.page.{changes.end_detour(s).page}"))
        st.button(label, "way_back", width="stretch", **does(changes.end_detour))
        st.caption(s.text("app.borrowed"))


def _data(s: Settings) -> None:
    text, tied = s.text, tie("data", s.data, changes.choose_data)
    choose(s, "sidebar.data", "names.data", list(settings.SOURCES), tied)
    if s.data == "upload":
        from kmeans_ui.shell.upload.sidebar import show_upload  # the first picture needs no pandas

        show_upload(s)
    elif s.data == "photo":
        _photo(s)
    elif s.data == "typed":
        shown = for_typing(*s.points)
        _typed(s, "points", shown, lambda s, typed: changes.set_points(s, parse_points(typed)))
    elif s.data == "exercise":
        label, explanation = text("homework.number"), text("homework.number_help")
        tied = tie("exercise", s.exercise, changes.choose_exercise)
        st.number_input(label, 0, settings.LAST_EXERCISE, help=explanation, **tied)
    if s.source.generated:
        with st.expander(text("sidebar.adjust_data")):
            _whole_number(s, "n", 1, settings.MOST_POINTS, step=100)
            if s.data == "blobs":
                _whole_number(s, "centres", 1, settings.MOST_CLUSTERS)
                spread = bind(s, "spread")
                st.number_input(text("sidebar.spread"), *settings.SPREADS, step=0.25, **spread)
            _whole_number(s, "data_seed", 0, settings.LARGEST_SEED)
    if s.source.standardise is not None:
        explanation = text("sidebar.standardise_help")
        st.toggle(text("sidebar.standardise"), help=explanation, **bind(s, "standardise"))
    if (s.draw or s.data == "typed") and (data := data_if_any(s)):
        label = text("sidebar.download_points")
        download_button(label, "points.csv", lambda: _as_csv(data), width="stretch")
    if s.draw:
        label = text("sidebar.clear_drawing")
        st.button(label, width="stretch", **does(lambda s: s.but(draw=None)))


def _photo(s: Settings) -> None:
    choose(
        s, "sidebar.photo", "photo", settings.PHOTOS, tie("photo", s.photo, changes.choose_photo)
    )
    if s.is_private:
        from kmeans_ui.shell.upload.photo import show_own_photo  # its reader brings pandas

        show_own_photo(s)


def _axes(s: Settings) -> None:
    """Which two of many columns are drawn."""
    data = data_if_any(s)
    if not data or len(data.columns) <= 2 or data.photo or (data.tile and not s.x):
        return
    names = [s.text("sidebar.components"), *data.columns]
    every = range(len(names))
    st.selectbox(s.text("sidebar.x_axis"), every, format_func=names.__getitem__, **bind(s, "x"))
    if s.x:
        label = s.text("sidebar.y_axis")
        st.selectbox(label, every[1:], format_func=names.__getitem__, **bind(s, "y"))


def _k(s: Settings) -> None:
    tied = tie("k", s.k, editing.choose_k)
    st.number_input(s.text("sidebar.k"), 1, settings.MOST_CLUSTERS, **tied)


def _start(s: Settings) -> None:
    chosen = initialiser_name(s)
    names = {name: s.text(f"names.init.{name}.name") for name in (*INITIALISERS, PLACED)}
    in_sight = list(dict.fromkeys([*_IN_SIGHT, chosen]))
    st.radio(
        s.text("sidebar.init"),
        in_sight,
        format_func=names.__getitem__,
        help=s.text(f"names.init.{chosen}.about"),
        **tie("init", chosen, editing.choose_init),
    )
    st.selectbox(
        s.text("sidebar.more_inits"),
        [name for name in names if name not in in_sight],
        None,
        format_func=names.__getitem__,
        placeholder=s.text("sidebar.more_inits"),
        label_visibility="collapsed",
        filter_mode=None,
        **tie("more_inits", None, lambda s, name: editing.choose_init(s, name or chosen)),
    )
    with st.container():
        if s.start or s.named_points.names:
            _typed(s, "start", start_for_typing(s.start, s.named_points), _type_start)
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        seed = bind(s, "seed")
        st.number_input(s.text("sidebar.seed"), 0, settings.LARGEST_SEED, width=80, **seed)
        st.button(s.text("sidebar.new_start"), width="stretch", **does(changes.new_start))


def _type_start(s: Settings, typed: str) -> Settings:
    return editing.type_start(s, parse_start(typed, s.named_points))


def _advanced(s: Settings) -> None:
    with st.expander(s.text("sidebar.advanced")):
        tied = tie("on_empty", s.on_empty, changes.choose_policy)
        choose(s, "sidebar.on_empty", "names.policy", list(POLICIES), tied)
        _whole_number(s, "max_iter", 1, settings.MOST_UPDATES, step=10)


_PARTS: dict[str, tuple[Callable[[Settings], None], ...]] = {
    "step_through": (_data, _axes, _k, _start, _advanced),
    "compare": (_data, _k, _advanced),
    "choose_k": (_data,),
    "results": (_data, _k),
}


def _whole_number(s: Settings, name: str, low: int, high: int, step: int = 1) -> None:
    st.number_input(s.text(f"sidebar.{name}"), low, high, step=step, **bind(s, name))


def _typed(s: Settings, name: str, shown: str, change: Callable[[Settings, str], Settings]) -> None:
    """A text box whose contents stay, with the cause, for as long as they cannot be used."""
    scratch, rows = current_visit().scratch, getattr(s, name)

    def take(s: Settings, typed: str) -> Settings:
        scratch.pop(name, None)
        try:
            return change(s, typed)
        except BadValueError as error:
            scratch[name] = (getattr(s, name), typed, error.with_traceback(None))
            return s

    rows_then, typed, error = scratch.get(name, (None, "", None))
    failed = rows_then == rows
    st.text_area(
        s.text(f"sidebar.{name}"),
        help=s.text(f"sidebar.{name}_help"),
        height=min(170, max(68, 24 * shown.count("\n") + 74)),
        placeholder=", ".join(s.named_points.names[::3][:2]),
        **tie(name, typed if failed else shown, take),
    )
    if failed:
        cause = s.text.markdown(error.text_key, **error.details)
        st.error(s.text("sidebar.not_applied", cause=cause))


def _as_csv(data: Dataset) -> bytes:
    import pandas as pd

    from kmeans_core.data.export import to_csv

    frame = pd.DataFrame(data.points, columns=list(data.columns))
    if data.row_names is not None:
        frame.insert(0, "name", list(data.row_names))
    return to_csv(frame)
