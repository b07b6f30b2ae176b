"""The fold that offers a worksheet and its key: of the run on the screen, or for a whole class."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

import streamlit as st

from kmeans_core import run
from kmeans_core.trace import Trace
from kmeans_ui.compute.sources import data_of
from kmeans_ui.player.dataset import Dataset
from kmeans_ui.session.settings import LAST_EXERCISE, MOST_STUDENTS, Settings
from kmeans_ui.shell.widgets import bind, download_button
from kmeans_ui.views.step_through import sheets, working

Run = tuple[Settings, Dataset, Trace]

_SHEETS = {"worksheet": sheets.worksheet, "key": sheets.answer_key}


def show_homework(s: Settings, data: Dataset, trace: Trace) -> None:
    with st.expander(s.text("homework.fold"), width=340):
        if refusal := _refusal(s, trace):
            st.info(refusal)
        else:
            suffix = f"-{s.exercise}" if s.data == "exercise" else ""
            _offer(s, "homework", suffix, lambda: [(s, data, trace)])
        if s.data == "exercise":
            st.number_input(s.text("homework.students"), 1, MOST_STUDENTS, **bind(s, "students"))
            numbers = range(s.exercise, min(s.exercise + s.students, LAST_EXERCISE + 1))
            first, last = str(numbers[0]), str(numbers[-1])
            st.caption(s.text("homework.class.about", first=first, last=last))
            _offer(s, "homework.class", f"s-{first}-{last}", partial(_runs, numbers, s.lang))


def _refusal(s: Settings, trace: Trace) -> str:
    if not working.fits_a_page(trace):
        return s.text(
            "homework.too_large",
            points=working.MOST_POINTS,
            columns=working.MOST_COLUMNS,
            k=working.MOST_CLUSTERS,
        )
    if (rounds := trace.n_iter + 1) > sheets.MOST_ROUNDS:
        return s.text("homework.too_long", rounds=rounds, limit=sheets.MOST_ROUNDS)
    return ""


def _offer(s: Settings, topic: str, suffix: str, runs: Callable[[], Iterable[Run]]) -> None:
    def build(kind: str) -> bytes:
        title = s.text("homework.title", kind=s.text(f"{topic}.{kind}"))
        return sheets.document(title, (_SHEETS[kind](*each) for each in runs()), s.text)

    with st.container(horizontal=True):
        for kind in _SHEETS:
            label, name = s.text(f"{topic}.{kind}"), f"k-means-{kind}{suffix}.html"
            download_button(label, name, partial(build, kind), width="stretch")


def _runs(numbers: range, language: str) -> Iterator[Run]:
    """Each exercise with its own K and start, as its plain link plays it."""
    for number in numbers:
        s = Settings().but(data="exercise", exercise=number, lang=language)
        data = data_of(s)
        yield s, data, run(data.points, s.k, s.start)
