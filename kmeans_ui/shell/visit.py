"""The one thing in Streamlit's session: the current settings, and the changes that wait."""

import secrets
from collections import deque
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any, NoReturn

import streamlit as st

from kmeans_ui.compute.store import VISITOR
from kmeans_ui.compute.tabs import Tab
from kmeans_ui.session.settings import Change, Settings
from kmeans_ui.shell import internals


@dataclass
class Visit:
    """It may end at any time. The browser tab then restores `settings` and `tab` in the next."""

    settings: Settings = field(default_factory=Settings)
    tab: Tab = field(default_factory=Tab)
    changes: list[Change] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)  # about the last link or change

    # In talks with the browser.
    name: str = field(default_factory=secrets.token_hex)
    revision: int = 0
    is_restored: bool = False  # whether the settings came from the browser, and not from a change
    page_run: str = ""  # the page that Streamlit last ran
    queries: deque[dict[str, str]] = field(default_factory=lambda: deque(maxlen=8))
    answered: deque[int] = field(default_factory=lambda: deque([0], maxlen=8))
    download: str = ""  # the address of the animation that was last asked for
    widgets: dict[str, tuple[int, object]] = field(default_factory=dict)

    # What is on the screen but is no setting, such as a typed text that cannot be used.
    scratch: dict[Hashable, Any] = field(default_factory=dict)


def current_visit() -> Visit:
    VISITOR.set(internals.note_session())  # here, since callbacks run before the script does
    if "visit" not in st.session_state:
        st.session_state["visit"] = Visit()
    visit: Visit = st.session_state["visit"]
    return visit


def queue(change: Change) -> None:
    """For callbacks. The change is made when the rerun begins, where a refusal can be shown."""
    current_visit().changes.append(change)


def apply(change: Change) -> NoReturn:
    """Make a change in the middle of a page, and start the page again."""
    queue(change)
    st.rerun()
