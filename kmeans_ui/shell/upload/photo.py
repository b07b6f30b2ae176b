"""The visitor's own photo in the sidebar."""

import streamlit as st

from kmeans_ui.compute.budget import POINTS
from kmeans_ui.session import changes
from kmeans_ui.session.settings import OWN_PHOTO, Settings
from kmeans_ui.shell.upload import receiving
from kmeans_ui.shell.widgets import does


def show_own_photo(s: Settings) -> None:
    text = s.text
    with st.container():
        receiving.show_uploader(text, "photo")
        receiving.read_what_has_arrived(text, "photo")
        receiving.show_refusal(text, all_options=False, use="photo")
        if photo := receiving.slot("photo").photo:
            height, width, _ = photo.pixels.shape
            size = text.markdown("photo.size", name=photo.name, width=width, height=height)
            st.caption(size, help=receiving.kept_note(text))
            st.button(text("photo.forget"), width="stretch", **does(_forget))
        else:
            st.caption(f"{text('photo.takes', limit=POINTS)} {receiving.kept_note(text)}")


def _forget(s: Settings) -> Settings:
    receiving.slot("photo").forget()
    return changes.choose_photo(s, OWN_PHOTO)
