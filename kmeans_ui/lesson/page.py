"""The page `/empty_clusters`: one screen at a time, and the ways between the screens."""

from pathlib import Path

import streamlit as st

from kmeans_ui.address import Setting, address, one_of, tie_widget
from kmeans_ui.lesson import better_start, breaking, finder, how_often, repairing
from kmeans_ui.lesson.stage import Screen
from kmeans_ui.shell import page_sidebar
from kmeans_ui.texts import LANGUAGE, text

PARTS = {
    "breaking": breaking.SCREENS,
    "repairing": repairing.SCREENS,
    "better_start": better_start.SCREENS,
    "how_often": how_often.SCREENS,
    "finder": finder.SCREENS,
}
SCREENS = {screen.name: screen for screens in PARTS.values() for screen in screens}
SCREEN: Setting[str] = Setting("part", next(iter(SCREENS)), one_of(SCREENS))

_STYLES = Path(__file__).with_name("lesson.css")


def show_lesson() -> None:
    screen = SCREENS[SCREEN.get()]
    st.html(_STYLES)
    _contents(screen)
    _switcher(screen)
    with st.container(key=f"lesson_screen_{screen.name}", gap="xsmall"):
        takeaway = screen.show()
    with st.container(key="lesson_takeaway"):
        st.markdown(f"**{text('lesson.take_away')}** {takeaway}")


def _turn_to(screen: Screen) -> None:
    SCREEN.set(screen.name)
    address().cue_step(screen.opening_step())


def _part_titles() -> dict[str, str]:
    return {part: f"{i} · {text(f'lesson.part.{part}')}" for i, part in enumerate(PARTS, 1)}


def _contents(current: Screen) -> None:
    with page_sidebar(), st.container(key="lesson_contents"):
        for part, title in _part_titles().items():
            st.markdown(f"**{title}**")
            for screen in PARTS[part]:
                st.button(
                    text(f"lesson.{screen.name}.title"),
                    key=f"lesson_open_{screen.name}",
                    type="primary" if screen is current else "tertiary",
                    width="stretch",
                    on_click=_turn_to,
                    args=(screen,),
                )


def _switcher(current: Screen) -> None:
    screens, titles = list(SCREENS.values()), _part_titles()
    place = screens.index(current)
    part = next(part for part in PARTS if current in PARTS[part])

    def turner(label: str, key: str, to: int, primary: bool) -> None:
        st.button(
            label,
            key=key,
            type="primary" if primary else "secondary",
            disabled=not 0 <= to < len(screens),
            on_click=lambda: _turn_to(screens[to % len(screens)]),
        )

    with st.container(horizontal=True, horizontal_alignment="distribute"):
        st.segmented_control(
            text("lesson.parts"),
            list(PARTS),
            format_func=titles.__getitem__,
            required=True,
            label_visibility="collapsed",
            wrap=False,
            **tie_widget(f"lesson_part_{LANGUAGE.get()}", part, lambda to: _turn_to(PARTS[to][0])),
        )
        with st.container(horizontal=True, vertical_alignment="center", width="content"):
            turner(text("lesson.previous"), "lesson_previous", place - 1, primary=False)
            st.text(f"{place + 1} / {len(screens)}")
            turner(text("lesson.continue"), "lesson_continue", place + 1, primary=True)
