"""Applies what the visitor did in the player to the settings, with undo."""

from collections import deque

import numpy as np
import streamlit as st

from kmeans_ui import settings
from kmeans_ui.address import address
from kmeans_ui.drawing import MOST_MARKS, Stroke
from kmeans_ui.player.component import Action
from kmeans_ui.runs import readable_start
from kmeans_ui.sources import current_data
from kmeans_ui.texts import text

_MOST_UNDOS = 50
# The settings that undo restores. K belongs to a placed start.
_BY_HAND = (settings.START.name, settings.K.name, settings.DRAWING.name, settings.POINTS.name)


def apply_action(action: Action) -> None:
    match action["type"]:
        case "place":
            data = current_data()
            centroids = np.array(action["centroids"], dtype=np.float64)[:, : len(data.columns)]
            change_by_hand(action["step"])
            settings.place_start(readable_start(centroids, data))
        case "stroke":
            strokes = (*settings.DRAWING.get(), Stroke(tuple(map(tuple, action["marks"]))))
            if sum(len(stroke.marks) for stroke in strokes) > MOST_MARKS:
                st.toast(text("hands_on.too_many_marks"))
                return
            change_by_hand(action["step"])
            settings.DRAWING.set(strokes)
        case "undo" if can_undo():
            earlier, step = _history().pop()
            now = {name: value for name, value in address().values.items() if name not in _BY_HAND}
            address().restore(now | earlier, step)
        case "check":
            st.session_state["checked"] = (current_data().key, action)


def change_by_hand(step: int) -> None:
    """Call this first, and undo can return to the present state at this step."""
    values = address().values
    _history().append(({name: values[name] for name in _BY_HAND if name in values}, step))


def can_undo() -> bool:
    return bool(_history())


def _history() -> deque[tuple[dict[str, str], int]]:
    """Other data has other columns, so it starts a new history."""
    name = settings.DATA.get()
    owner = current_data().key if name == "upload" else name
    if st.session_state.get("undo_owner") != owner:
        st.session_state.update(undo_owner=owner, undo_history=deque(maxlen=_MOST_UNDOS))
    history: deque[tuple[dict[str, str], int]] = st.session_state["undo_history"]
    return history
