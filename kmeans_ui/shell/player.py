"""The player as a Streamlit component."""

from collections.abc import Sequence
from importlib.metadata import version

import streamlit as st
from streamlit.components.v1 import declare_component

from kmeans_ui.compute.budget import PLAYER_BYTES
from kmeans_ui.compute.runs import view_task
from kmeans_ui.player import Options, Reel, assets
from kmeans_ui.player.dataset import Dataset
from kmeans_ui.player.payload import Description, describe, pack
from kmeans_ui.session.address import bad_value
from kmeans_ui.session.parsers import BadValueError, whole
from kmeans_ui.session.settings import Settings
from kmeans_ui.shell.internals import BLANK_PAGE
from kmeans_ui.shell.visit import current_visit
from kmeans_ui.shell.work import result_of

_PLOTLY = version("plotly")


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
    payload = describe(data, view, reels, options, s.text, caption) | {
        "cue": {"step": step, "serial": f"{visit.name}{visit.revision}" if s.step else ""},
        "answered": visit.answered[-1],
        "choices": {"show": s.show, "explain": s.explain},
        "blankPageUrl": f"media/{BLANK_PAGE}",
        "plotlyUrl": _plotly_url(),
        **(extras or {}),
    }
    # Plotly's styles cannot reach into a shadow DOM.
    player = st.components.v2.component(
        "kmeans_player",
        js=f"{assets.script()}export default kmeansPlayer().mount;",
        css=assets.styles(),
        isolate_styles=False,
    )
    player(data=pack(payload, PLAYER_BYTES), key=key)


def _opening_step(s: Settings, reels: Sequence[Reel]) -> int:
    last = max(len(reel.frames) for reel in reels) - 1
    halts = [step for reel in reels for step, frame in enumerate(reel.frames) if frame.halts]
    named = {"": 0, "last": last, "empty": min(halts, default=0)}
    try:
        return named[s.step] if s.step in named else whole(0, last)(s.step)
    except BadValueError as error:
        st.warning(bad_value(s.text, "step", s.step, error))
        return 0


def _plotly_url() -> str:
    """Has Streamlit serve the plotly package's copy as a file, which the browser then caches."""
    file = assets.plotly_file()
    return f"component/{declare_component('plotly', path=file.parent).name}/{file.name}?v={_PLOTLY}"
