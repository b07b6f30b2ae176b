"""What the lesson's screens are built from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import streamlit as st

from kmeans_ui.dataset import Dataset
from kmeans_ui.player import Mark, Options, Reel, show_player
from kmeans_ui.player.component import Action

_TAKEAWAY_PIXELS = 88


@dataclass(frozen=True)
class Screen:
    name: str  # in the address, and its texts are `lesson.<name>.*`
    show: Callable[[], str]  # draws the screen and returns the sentence to take away
    opening_step: Callable[[], int] = lambda: 0


def show_task(words: str) -> st.delta_generator.DeltaGenerator:
    """Say what to do. The line that is returned has room for the screen's controls."""
    line = st.container(horizontal=True, vertical_alignment="center", key="lesson_task")
    line.markdown(words, width="stretch")
    return line


def play(
    name: str,
    data: Dataset,
    reels: Sequence[Reel],
    options: Options,
    on_action: Callable[[Action], None] | None = None,
) -> None:
    options = replace(options, room_below=_TAKEAWAY_PIXELS)
    show_player(data, reels, options, key=f"lesson_{name}", on_action=on_action)


def marked(reel: Reel, steps: Sequence[int], *marks: Mark) -> Reel:
    """The reel with more marks at these steps."""
    frames = (
        replace(frame, marks=frame.marks + marks) if step in steps else frame
        for step, frame in enumerate(reel.frames)
    )
    return replace(reel, frames=tuple(frames))


def retold(reel: Reel, notes: dict[int, str]) -> Reel:
    """The reel with other notes at these steps."""
    frames = (replace(frame, note=notes.get(i, frame.note)) for i, frame in enumerate(reel.frames))
    return replace(reel, frames=tuple(frames))
