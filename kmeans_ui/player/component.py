"""Puts the player on a page."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal

import streamlit as st

from kmeans_ui import palette
from kmeans_ui.address import address
from kmeans_ui.dataset import Dataset
from kmeans_ui.player import assets
from kmeans_ui.player.formulas import DERIVATION, FORMULAS
from kmeans_ui.player.payload import Description, describe_reel, describe_view, home_box, pack
from kmeans_ui.player.reel import Reel
from kmeans_ui.player.view import view_notes, view_of
from kmeans_ui.settings import SHOW
from kmeans_ui.texts import LANGUAGE, topic

Action = dict[str, Any]


@dataclass(frozen=True)
class Options:
    # Beside one picture: everything (full), all but the formulas (numbers), or the words (story).
    # With several pictures, each has its own words above it, beside a shared curve or none.
    side: Literal["full", "numbers", "story", "curve", "none"] = "full"
    room_below: int = 16  # pixels of the window to leave for what follows the player
    focus: tuple[float, float, float, float] | None = None  # left, right, bottom, top to zoom on
    tab: str = ""  # the tab to open when the data changes
    movable: bool = False  # a drop sends {"type": "place", "centroids": [...], "step": ...}
    # For the page `/`.
    hands_on: bool = False
    why_not_movable: str = ""
    why_not_drawable: str = ""


def show_player(
    data: Dataset,
    reels: Sequence[Reel],
    options: Options,
    *,
    key: str,
    caption: str = "",
    on_action: Callable[[Action], None] | None = None,
    can_undo: bool = False,
    extras: Description | None = None,
) -> Action:
    """Play one to four reels of the same data in lockstep, and return the visitor's last action.

    `on_action` gets that action earlier, before the page reruns.
    """
    view = view_of(data)
    described = [describe_reel(reel, view) for reel in reels]
    k = max(len(reel.frames[-1].centroids) for reel in reels)
    k = (extras or {}).get("k", k)
    groups = range(max(k, len(data.classes), 6))
    last = max(len(reel.frames) for reel in reels) - 1
    halts = [step for reel in reels for step, frame in enumerate(reel.frames) if frame.halts]
    payload = {
        "id": _identity(data, reels),
        "k": k,
        "view": describe_view(data, view, titled=len(reels) == 1)
        | {"caption": " ".join([caption, *view_notes(data, view)]).strip()},
        "reels": described,
        "box": home_box(view, described),
        "cue": address().cue_within(last, min(halts, default=0)),
        "options": {_camel_case(name): value for name, value in asdict(options).items()},
        "switchedOn": SHOW.get(),
        "canUndo": can_undo,
        "colours": [palette.colour(group) for group in groups],
        "symbols": [palette.symbol(group) for group in groups],
        "language": LANGUAGE.get(),
        "texts": topic("player"),
        "formulas": FORMULAS,
        "derivation": DERIVATION,
        "plotlyUrl": assets.plotly_url(),
        **(extras or {}),
    }

    def pass_on() -> None:
        if on_action and (action := st.session_state[key].get("action")):
            on_action(action)

    # Plotly's styles cannot reach into a shadow DOM.
    player = st.components.v2.component(
        "kmeans_player", js=assets.script(), css=assets.styles(), isolate_styles=False
    )
    return player(data=pack(payload), key=key, on_action_change=pass_on).get("action") or {}


def _identity(data: Dataset, reels: Sequence[Reel]) -> str:
    """Stays the same while the runs do, so that a change of language or view keeps the step."""
    digest = hashlib.blake2b(data.key.encode(), digest_size=8)
    for reel in reels:
        for frame in reel.frames:
            digest.update(frame.centroids.tobytes())
    return digest.hexdigest()


def _camel_case(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(map(str.title, rest))
