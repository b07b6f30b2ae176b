"""The "Copy link" button, which also says what the link cannot do."""

from functools import cache
from pathlib import Path

import streamlit as st

from kmeans_ui.address import address
from kmeans_ui.settings import DATA
from kmeans_ui.texts import text


def show_copy_link() -> None:
    caveat = ""
    if DATA.get() == "upload":
        caveat = text("app.link_upload")
    elif address().withheld:
        caveat = text("app.link_too_long")
    names = ("copy_link", "copied", "copy_by_hand", "link_local")
    copier = st.components.v2.component("kmeans_link", js=_asset("link.js"), css=_asset("link.css"))
    copier(data={name: text(f"app.{name}") for name in names} | {"caveat": caveat}, key="link")


@cache
def _asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text("utf-8")
