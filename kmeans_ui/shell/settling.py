"""The start of each rerun: hear the browser tab, settle the settings, and tell the tab."""

import time
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from kmeans_core.errors import InputError
from kmeans_ui.compute import budget, downloads, editing
from kmeans_ui.compute.tabs import find_tab
from kmeans_ui.player.animation import gif_of
from kmeans_ui.session import changes
from kmeans_ui.session.address import (
    KEPT_BY_THE_BROWSER,
    Address,
    address_of,
    settings_at,
    split_query,
)
from kmeans_ui.session.parsers import BadValueError
from kmeans_ui.session.settings import HOME, PAGES, SCREENS, Settings
from kmeans_ui.shell.components import component
from kmeans_ui.shell.visit import Visit
from kmeans_ui.texts import LANGUAGES

Message = dict[str, Any]

_INBOX = "export default ({ setTriggerValue }) => { globalThis.kmeansPost = setTriggerValue; }"


def hear_tab(visit: Visit) -> None:
    """Adopt a new link, and take the tab's next message."""
    # Its value, not a callback: a new session has none for the message that restores it.
    inbox = st.components.v2.component("kmeans_inbox", js=_INBOX)
    # New data renews `kmeansPost`, which a fresh server's first run leaves with a dead widget id.
    message = inbox(key="inbox", data=time.time(), on_message_change=lambda: None).get("message")
    # Streamlit's copy of the address lags behind, and is empty after a click in the menu.
    query = st.query_params.to_dict()
    if not visit.revision or (_linked(query) and _linked(query) not in visit.queries):
        _restore(visit, Address(query, {}), visit.settings.page)
    if message:
        if message["id"] not in visit.answered:
            _take(visit, message)
        visit.answered.append(message["id"])


def settle(visit: Visit, page: str) -> Settings:
    """Make the changes that wait. `page` is the one that Streamlit is about to run."""
    s = before = visit.settings
    if visit.page_run != page != s.page:  # the menu, or the address that the visit began at
        s = changes.turn_to(s, page)
    has_moved = bool(visit.page_run) and s is not before
    visit.page_run = page
    if visit.changes or has_moved:
        s, visit.notices, visit.is_restored = s.but(step=None), [], False
        visit.revision += 1
    s = visit.tab.fit(s)
    while visit.changes:
        try:
            s = visit.tab.fit(visit.changes.pop(0)(s))
        except InputError as error:
            visit.notices.append(s.text.refusal(error))
        except BadValueError as error:
            visit.notices.append(s.text.markdown(error.text_key, **error.details))
    visit.settings, notices = editing.fit_to_data(changes.settle_run(s, visit.is_restored))
    visit.notices += notices
    return visit.settings


def tell_tab(visit: Visit) -> None:
    """The tab writes the address, and keeps what the address leaves out."""
    s, tab = visit.settings, visit.tab
    query, withheld = address_of(s)
    # Not on arrival: until tab.js has loaded, this would add an entry to the browser's history.
    if visit.revision > 1 and _linked(st.query_params.to_dict()) != query:
        st.query_params.from_dict(query)
    if query not in visit.queries:
        visit.queries.append(query)
    data = {
        "entry": {
            "page": "" if s.page == HOME else s.page,
            "query": urlencode(query),
            "withheld": withheld,
            "subject": subject_of(s),
        },
        "pages": PAGES,
        "isRestored": visit.is_restored,
        "token": tab.token if tab.keep_files() else "",
        "visit": visit.name,
        "answered": visit.answered[-1],
        "download": visit.download,
    }
    component("tab")(data=data, key="tab")


def subject_of(s: Settings) -> str:
    """Gestures and Undo do not reach from one subject into another."""
    return f"{s.page} {s.part if s.page in SCREENS else s.data} {s.file}"


def _take(visit: Visit, message: Message) -> None:
    if message["type"] == "restore":
        if message.get("visit") != visit.name:
            visit.tab = find_tab(message["token"]) or visit.tab
            address = Address(split_query(message["query"]), message["withheld"])
            _restore(visit, address, message["page"] or HOME)
    elif message["type"] in ("check", "judge"):
        visit.scratch[message["type"]] = message
    elif message["type"] == "animation":
        _offer_animation(visit, message)
    elif message["type"] != "undo" and message["subject"] == subject_of(visit.settings):
        visit.changes.append(lambda s: editing.apply_action(s, message))


def _offer_animation(visit: Visit, message: Message) -> None:
    try:
        with budget.turn():
            gif = downloads.Download("k-means-run.gif", "image/gif", gif_of(message["frames"]))
        visit.download = f"media/{downloads.offer(gif, visit.settings.file)}.gif"
    except InputError as error:
        visit.download, visit.notices = "", [visit.settings.text.refusal(error)]


def _restore(visit: Visit, address: Address, page: str) -> None:
    """The one way back to earlier settings: a link, a reload, Back, Undo or a new connection."""
    language = (st.context.locale or "").split("-")[0].lower()
    s, visit.notices = settings_at(address, language if language in LANGUAGES else "en")
    visit.settings = s.but(page=page if page in PAGES else HOME)
    visit.changes.clear()
    visit.queries.append(_linked(address.query))
    visit.revision += 1
    visit.is_restored = True


def _linked(query: dict[str, str]) -> dict[str, str]:
    return {name: value for name, value in query.items() if name not in KEPT_BY_THE_BROWSER}
