"""The frame that lessons share: one screen at a time, and the ways between the screens."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import streamlit as st

from kmeans_core import run
from kmeans_core.trace import Trace
from kmeans_ui.compute.store import cached
from kmeans_ui.player import Mark, Options, Reel
from kmeans_ui.player.dataset import Dataset
from kmeans_ui.session.settings import Settings
from kmeans_ui.shell.app import page_sidebar
from kmeans_ui.shell.player import show_player
from kmeans_ui.shell.widgets import does

_STYLES = Path(__file__).with_name("lesson.css")
_TAKEAWAY_PIXELS = 64


@dataclass(frozen=True)
class Screen:
    name: str  # in the address; its title is `<topic>.<name>.title`
    # Draws the screen. It returns the sentence to take away, or "" while that is yet to be earned.
    show: Callable[[Settings], str]
    opening_step: Callable[[], int | str] = lambda: 0


# Screens under the name of their part, whose title is `<topic>.part.<name>`.
Parts = Mapping[str, Sequence[Screen]]


def show_screens(s: Settings, topic: str, parts: Parts) -> None:
    screens = [screen for part in parts.values() for screen in part]
    screen = next((screen for screen in screens if screen.name == s.part), screens[0])
    s = s.but(part=screen.name)
    _contents(s, topic, parts)
    st.html(_STYLES)
    with st.container(key="lesson", gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center", key="lesson_head"):
            st.html(f"<h1>{s.text(f'{topic}.{screen.name}.title')}</h1>", width="stretch")
            _turners(s, screens, screens.index(screen))
        with st.container(key=f"lesson_screen_{screen.name}", gap="xsmall"):
            takeaway = screen.show(s)
        # The style sheet hides it until the screen's player has been played.
        with st.container(key="lesson_takeaway"):
            if takeaway:
                st.markdown(f"**{s.text('lesson.take_away')}** {takeaway}")


def show_task(words: str) -> st.delta_generator.DeltaGenerator:
    """Say what to do. The line that is returned has room for the screen's controls."""
    line = st.container(horizontal=True, vertical_alignment="center", key="lesson_task")
    line.markdown(words, width="stretch")
    return line


def play(
    s: Settings, data: Dataset, reels: Sequence[Reel], options: Options, caption: str = ""
) -> None:
    options = replace(options, room_below=options.room_below + _TAKEAWAY_PIXELS)
    show_player(s, data, reels, options, key=f"lesson_player_{s.part}", caption=caption)


def seeded_run(data: Dataset, k: int, seed: int) -> Trace:
    """From random points, on a lesson's own small data."""
    return cached(
        (data.key, "lesson", k, seed), lambda: run(data.points, k, "random-points", seed=seed)
    )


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


def _turn_to(s: Settings, screen: Screen) -> Settings:
    return s.but(part=screen.name, step=str(screen.opening_step()))


def _contents(s: Settings, topic: str, parts: Parts) -> None:
    with page_sidebar(), st.container(key="lesson_contents"):
        for part, screens in parts.items():
            st.markdown(f"**{s.text(f'{topic}.part.{part}')}**")
            for screen in screens:
                st.button(
                    s.text(f"{topic}.{screen.name}.title"),
                    key=f"lesson_open_{screen.name}",
                    type="primary" if screen.name == s.part else "tertiary",
                    width="stretch",
                    **does(partial(_turn_to, screen=screen)),
                )


def _turners(s: Settings, screens: list[Screen], place: int) -> None:
    def turner(name: str, to: int) -> None:
        st.button(
            s.text(f"lesson.{name}"),
            key=f"lesson_{name}",
            disabled=not 0 <= to < len(screens),
            **does(partial(_turn_to, screen=screens[to % len(screens)])),
        )

    with st.container(
        horizontal=True,
        vertical_alignment="center",
        width="content",
        gap="xsmall",
        key="lesson_turners",
    ):
        turner("previous", place - 1)
        st.text(f"{place + 1} / {len(screens)}")
        turner("continue", place + 1)
