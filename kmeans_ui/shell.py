"""What surrounds every page: navigation, the address, the sidebar and refusals."""

from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

import streamlit as st

from kmeans_core.errors import InputError
from kmeans_ui import detours, settings, sidebar
from kmeans_ui.address import BadValueError, address, read_address, write_address
from kmeans_ui.texts import LANGUAGE, markdown, refusal, text
from kmeans_ui.warming import start_warming

# Each page, with the parts of the sidebar that bear on it.
PAGES: dict[str, tuple[Callable[[], None], ...]] = {
    "step_through": (sidebar.data_part, sidebar.view_part, sidebar.k_part, sidebar.start_part),
    "empty_clusters": (),
    "compare": (sidebar.data_part, sidebar.k_part, sidebar.policy_part),
    "data": (),
    "choose_k": (sidebar.data_part,),
    "results": (sidebar.data_part, sidebar.k_part, sidebar.start_part),
}
HOME = "step_through"

# Not a Material icon: as the page's icon, the browser would fetch one from Google.
_ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16">'
    '<circle cx="4" cy="11" r="4" fill="#0072b2"/><circle cx="8" cy="4" r="3" fill="#e69f00"/>'
    '<circle cx="13" cy="11" r="3" fill="#009e73"/></svg>'
)
_NOBODYS_FAULT = ("no_upload", "upload_expired")
_STYLES = Path(__file__).with_name("shell.css")


def show_app() -> None:
    st.set_page_config("k-means lab", _ICON, "wide", initial_sidebar_state=260)
    st.html(_STYLES)
    start_warming()
    notices = st.container()

    def report(name: str, value: str, error: BadValueError) -> None:
        shown = value[:40] + "…" * (len(value) > 40)
        problem = markdown("address.bad_value", name=name, value=shown)
        notices.warning(f"{problem} {markdown(error.text_key, **error.details)}")

    address().report = report
    read_address()
    LANGUAGE.set(LANGUAGE.get())  # so that a link carries it
    for name in settings.drop_unknown_names():
        notices.warning(markdown("address.unknown", name=name[:40]))
    settings.check_settings()
    page = _navigation()
    name = page.url_path or HOME
    address().turn_to(name)
    if name != HOME:
        detours.leave_detour_for(name)
    write_address(settings.private_settings())

    with st.sidebar:
        _show_way_back()
        for show_part in PAGES[name]:
            show_part()
        own_controls = st.container()
        sidebar.footer()
    st.session_state.update(page_sidebar=own_controls, shell_is_drawn=True)
    detours.note_settings()
    try:
        page.run()
    except InputError as error:
        (st.info if error.code in _NOBODYS_FAULT else st.error)(refusal(error))


def enter_page() -> None:
    """Each page starts with this. On a fresh server, a deep link runs the page without app.py."""
    if not st.session_state.pop("shell_is_drawn", False):
        st.navigation([_page(name, name) for name in PAGES], position="hidden")
        st.rerun()


def page_sidebar() -> st.delta_generator.DeltaGenerator:
    """Room in the sidebar for a page's own controls."""
    container: st.delta_generator.DeltaGenerator = st.session_state["page_sidebar"]
    return container


def go_to(page: str, step: int | str = 0) -> NoReturn:
    """Open a page with the settings as they now are. `step` may be "last"."""
    address().restore(address().values, step)
    address().page = page
    st.switch_page(f"pages/{page}.py")


def visit_run(step: int | str = 0) -> NoReturn:
    """`go_to(HOME)`, with a way back to this page and to the settings that it began with."""
    detours.begin_detour(address().page or HOME)
    go_to(HOME, step)


def _show_way_back() -> None:
    if detour := detours.current_detour():
        label = text("app.back_to", page=text(f"app.page.{detour.page}"))
        if st.button(label, key="way_back", width="stretch"):
            detours.end_detour(restore=True)
            go_to(detour.page)


def _navigation() -> st.Page:
    return st.navigation([_page(name, text(f"app.page.{name}")) for name in PAGES], position="top")


def _page(name: str, title: str) -> st.Page:
    return st.Page(f"pages/{name}.py", title=title, default=name == HOME)
