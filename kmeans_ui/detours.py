"""A look at one run on `/` that borrows the visitor's settings, and gives them back."""

from dataclasses import dataclass

import streamlit as st

from kmeans_ui.address import address
from kmeans_ui.texts import LANGUAGE


@dataclass(frozen=True)
class Detour:
    page: str  # where it began
    before: dict[str, str]
    after: dict[str, str]


def note_settings() -> None:
    """Called before a page runs, and so before it changes anything for a detour."""
    st.session_state["settings_before_page"] = dict(address().values)


def begin_detour(page: str) -> None:
    before = st.session_state["settings_before_page"]
    st.session_state["detour"] = Detour(page, before, dict(address().values))


def current_detour() -> Detour | None:
    detour: Detour | None = st.session_state.get("detour")
    return detour


def end_detour(restore: bool) -> None:
    detour = st.session_state.pop("detour")
    if restore:
        address().restore(detour.before | {LANGUAGE.name: LANGUAGE.get()}, 0)


def leave_detour_for(page: str) -> None:
    """Going back undoes the detour, unless the visitor has made its settings their own."""
    if detour := current_detour():
        untouched = detour.after | {LANGUAGE.name: LANGUAGE.get()} == address().values
        end_detour(restore=page == detour.page and untouched)
