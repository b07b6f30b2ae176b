"""The player as a Streamlit component."""

import threading
from collections.abc import Sequence
from contextlib import nullcontext

import streamlit as st

from kmeans_ui.compute.budget import PLAYER_BYTES
from kmeans_ui.compute.runs import view_task
from kmeans_ui.player import Options, Reel
from kmeans_ui.player.dataset import Dataset
from kmeans_ui.player.payload import Description, describe, pack_apart
from kmeans_ui.session.address import bad_value
from kmeans_ui.session.parsers import BadValueError, whole
from kmeans_ui.session.settings import Settings
from kmeans_ui.shell.components import blank_page_url, component
from kmeans_ui.shell.visit import current_visit
from kmeans_ui.shell.work import result_of

# Streamlit copies a payload several times. Large ones take turns, so that clicks get through.
LARGE_POINTS = 100_000
_one_large_payload = threading.Lock()

_SCENE = """export default ({ data }) => {
  globalThis.kmeansScene = data;
  dispatchEvent(new Event("kmeans-arrival"));
}"""


def show_player(
    s: Settings,
    data: Dataset,
    reels: Sequence[Reel],
    options: Options,
    *,
    key: str,
    caption: str = "",
    extras: Description | None = None,
) -> None:
    """Play one to four reels of the same data in lockstep."""
    visit = current_visit()
    # The player keeps its place on the page, and so its state, whatever shows above it.
    with st.container():
        view, step = result_of(view_task(s, data)), _opening_step(s, reels)
    of_the_visit = {
        "cue": {"step": step, "serial": f"{visit.name}{visit.revision}" if s.step else ""},
        "answered": visit.answered[-1],
        "choices": {"show": s.show, "explain": s.explain},
        "blankPageUrl": blank_page_url(),
        **(extras or {}),
    }
    with _one_large_payload if len(view.x) > LARGE_POINTS else nullcontext():
        payload = describe(data, view, reels, options, s.text, caption) | of_the_visit
        scene, run = pack_apart(payload, PLAYER_BYTES)
        # Streamlit does not send an element again while it stays the same.
        with st.container(key="unseen_scene"):
            st.components.v2.component("kmeans_scene", js=_SCENE)(data=scene, key="scene")
        component("player")(data=run, key=key)


def _opening_step(s: Settings, reels: Sequence[Reel]) -> int:
    last = max(len(reel.frames) for reel in reels) - 1
    halts = [step for reel in reels for step, frame in enumerate(reel.frames) if frame.halts]
    named = {"": 0, "last": last, "empty": min(halts, default=0)}
    try:
        return named[s.step] if s.step in named else whole(0, last)(s.step)
    except BadValueError as error:
        st.warning(bad_value(s.text, "step", s.step, error))
        return 0
