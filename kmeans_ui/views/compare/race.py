"""Two to four initialisers on the same data, in lockstep."""

import streamlit as st

from kmeans_core.initialisers import INITIALISERS
from kmeans_core.trace import Trace
from kmeans_ui.compute.jobs import Task
from kmeans_ui.compute.runs import run_task, with_view
from kmeans_ui.player import Options, brief, reel_of
from kmeans_ui.player.dataset import Dataset
from kmeans_ui.session import changes
from kmeans_ui.session.settings import MOST_PANELS, Settings
from kmeans_ui.shell.app import page_sidebar
from kmeans_ui.shell.player import show_player
from kmeans_ui.shell.widgets import tie
from kmeans_ui.shell.work import result_of
from kmeans_ui.views.compare.starts import Row, name_of, new_starts_button

FEWEST_RACERS = 2


def show_race(s: Settings, data: Dataset, controls: Row) -> None:
    names = {init: name_of(init, s.text) for init in INITIALISERS}
    with page_sidebar():
        st.multiselect(
            s.text("compare.racers"),
            list(names),
            format_func=names.__getitem__,
            max_selections=MOST_PANELS,
            select_all=False,
            filter_mode=None,
            **tie("racers", list(s.racers), lambda s, racers: s.but(racers=tuple(racers))),
        )
    with controls:
        new_starts_button(s.text)
    if len(s.racers) < FEWEST_RACERS:
        st.info(s.text("compare.too_few_racers", limit=FEWEST_RACERS))
        return
    with st.container():
        traces = result_of(with_view(_race(s, data), s, data))
    reels = [
        brief(reel_of(trace, data, init, s.on_empty, s.text, names[init]))
        for init, trace in zip(s.racers, traces, strict=True)
    ]
    caption = s.text("compare.race_caption", seed=str(s.seed))
    show_player(s, data, reels, Options(side="curve"), key="race", caption=caption)


def _race(s: Settings, data: Dataset) -> Task[list[Trace]]:
    """One task for all the racers, so that a long race asks only once before it starts."""
    runs = [run_task(changes.choose_start(s, init, s.seed), data) for init in s.racers]
    return Task(
        (data.key, "race", tuple(run.key for run in runs)),
        lambda report: [run.work(report) for run in runs],
        runs[0].label,
        sum(run.seconds for run in runs),
    )
