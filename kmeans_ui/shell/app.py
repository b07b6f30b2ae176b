"""What surrounds every page: navigation, the settings, the sidebar and refusals."""

from collections.abc import Callable

import streamlit as st

from kmeans_core.data.limits import within
from kmeans_core.errors import InputError
from kmeans_ui.compute import jobs
from kmeans_ui.compute.budget import LIMITS
from kmeans_ui.compute.store import VISITOR
from kmeans_ui.compute.warming import start_warming
from kmeans_ui.session.settings import HOME, MENU, Settings
from kmeans_ui.shell import internals, sidebar
from kmeans_ui.shell.components import asset
from kmeans_ui.shell.settling import hear_tab, settle, tell_tab
from kmeans_ui.shell.visit import current_visit
from kmeans_ui.shell.work import AwaitsButton

# Not a Material icon: as the page's icon, the browser would fetch one from Google.
_ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16">'
    '<circle cx="4" cy="11" r="4" fill="#0072b2"/><circle cx="8" cy="4" r="3" fill="#e69f00"/>'
    '<circle cx="13" cy="11" r="3" fill="#009e73"/></svg>'
)
_NOBODYS_FAULT = ("no_upload", "no_photo", "upload_expired")


def show_app() -> None:
    st.set_page_config("k-means lab", _ICON, "wide", initial_sidebar_state=260)
    st.html(f"<style>{asset('shell.css')}</style>")
    internals.take_charge()
    start_warming()
    visit, unseen = current_visit(), st.container(key="unseen")
    with unseen:
        hear_tab(visit)
    # The menu is in the language that a waiting change may be about to replace.
    language, page = visit.settings.lang, _navigation(visit.settings)
    s = settle(visit, page.url_path or HOME)
    if s.page != visit.page_run or s.lang != language:
        st.switch_page(f"pages/{s.page}.py")
    with unseen:
        tell_tab(visit)
    with st.container():
        for notice in visit.notices:
            st.warning(notice)
    try:
        visit.scratch["sidebar"] = sidebar.show_sidebar(s)
        visit.scratch["is_entered"] = True
        with within(LIMITS):
            page.run()
    except InputError as error:
        with st.container(key=f"refusal_{error.code}"):
            (st.info if error.code in _NOBODYS_FAULT else st.error)(s.text.refusal(error))
    except AwaitsButton:
        pass
    jobs.leave(VISITOR.get())


def show_page(show: Callable[[Settings], None]) -> None:
    """All that a file in pages/ does."""
    visit = current_visit()
    # On a fresh server, a deep link runs the page without app.py.
    if not visit.scratch.pop("is_entered", False):
        _navigation(visit.settings)
        st.rerun()
    show(visit.settings)


def page_sidebar() -> st.delta_generator.DeltaGenerator:
    """Room in the sidebar for a page's own controls."""
    container: st.delta_generator.DeltaGenerator = current_visit().scratch["sidebar"]
    return container


def _navigation(s: Settings) -> st.Page:
    def page(name: str) -> st.Page:
        return st.Page(f"pages/{name}.py", title=s.text(f"app.page.{name}"), default=name == HOME)

    groups = {s.text(f"app.menu.{group}"): list(map(page, names)) for group, names in MENU.items()}
    return st.navigation(groups, position="top")
