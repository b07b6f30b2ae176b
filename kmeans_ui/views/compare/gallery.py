"""The kinds of ending that the runs reach, and what is wrong with each."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import streamlit as st

from kmeans_core import nearest
from kmeans_core.comparison import Outcome
from kmeans_core.initialisers import INITIALISERS
from kmeans_core.metrics import live_rows
from kmeans_core.optima import Ending, gallery, group_endings
from kmeans_ui.compute.jobs import Task
from kmeans_ui.compute.runs import view_task
from kmeans_ui.player import palette
from kmeans_ui.player.dataset import Dataset
from kmeans_ui.player.view import View, view_notes
from kmeans_ui.session.settings import EVERY_START, Settings
from kmeans_ui.shell.figures import show_chart
from kmeans_ui.shell.widgets import does
from kmeans_ui.shell.work import result_of
from kmeans_ui.texts import Texts, percent, told_apart
from kmeans_ui.views.compare.starts import Row, choose_start
from kmeans_ui.views.compare.trials import (
    current_trials,
    show_seed_count,
    show_unfinished,
    trials_key,
)

_MOST_DRAWN = 600
_ACROSS = 3


def show_gallery(s: Settings, data: Dataset, controls: Row) -> None:
    text = s.text
    show_seed_count(s)
    with controls:
        choose_start(s, "endings_of", [EVERY_START, *INITIALISERS])
    with st.container():
        trials, view = current_trials(s, data), result_of(view_task(s, data))
        inits = INITIALISERS if s.endings_of == EVERY_START else [s.endings_of]
        runs = [run for run in trials.outcomes if run.init in inits]
        runs = [run for run in runs if run.depends_on_seed or run.seed == 0]
        show_unfinished(s, runs)
        best = trials.best
        endings = result_of(
            Task(
                (*trials_key(s, data, "endings"), s.seeds, s.endings_of, best.inertia),
                lambda report: group_endings(data.points, runs, best.centroids, progress=report),
                text("compare.grouping"),
                len(runs) * (2e-4 + 3e-7 * best.centroids.size),
            )
        )
    shown = gallery(endings)
    st.markdown(" ".join(_headline(runs, endings, shown, text)))
    score = told_apart([best.inertia, *(ending.example.inertia for ending in shown)])
    for index, ending in enumerate(shown):
        if index % _ACROSS == 0:
            columns = st.columns(_ACROSS)
        share = percent(ending.share)
        words = text("compare.ending", share=share, score=score[ending.example.inertia])
        if empty := s.k - len(live_rows(ending.centroids)):
            words += f" · {text('compare.empty', count=empty)}"
        replay = partial(Settings.but, replay=ending.example.init, replay_seed=ending.example.seed)
        with columns[index % _ACROSS]:
            show_chart(_picture(data, view, ending), f"ending_{index}", words)
            st.button(words, f"open_ending_{index}", width="stretch", wrap=True, **does(replay))
    if shown:
        notes = [text("compare.score_is"), text("compare.endings_note", score=score[best.inertia])]
        notes += view_notes(data, view, text) if view.rows is None else []
        notes += [text("compare.sampled")] * (len(data.points) > _MOST_DRAWN)
        st.caption(" ".join(notes))


def _headline(
    runs: list[Outcome], endings: list[Ending], shown: list[Ending], text: Texts
) -> Iterator[str]:
    """Every run is in a picture, or in one of these sentences."""
    wording = "endings" if len(shown) < len(endings) else "all_endings" if shown else "no_endings"
    yield text(f"compare.{wording}", count=len(endings), shown=len(shown))
    unseen = {
        "other": sum(len(ending.runs) for ending in endings if ending not in shown),
        "failed": sum(run.failed for run in runs),
        "unfinished": sum(run.stop == "max_iter" and not run.failed for run in runs),
    }
    for kind, count in unseen.items():
        if count:
            yield text(f"compare.unseen.{kind}", share=percent(count / len(runs)))
    if any(ending.faults.sharing or ending.faults.straddling for ending in shown):
        yield text("compare.marks")


def _picture(data: Dataset, view: View, ending: Ending) -> dict[str, Any]:
    sample = data.points[:: -(-len(data.points) // _MOST_DRAWN)]
    centroids, faults = ending.centroids, ending.faults
    live = live_rows(centroids)
    colours = [palette.colour(cluster) for cluster in nearest(sample, centroids)[0].tolist()]
    sharing = [centroid for group in faults.sharing.values() for centroid in group]
    alarm = {"color": "#e0202a", "size": 22, "line": {"width": 2.5}}
    layers = [
        (sample, {"color": colours, "size": 4, "opacity": 0.6}),
        (centroids[live], {"color": "white", "size": 9, "line": {"color": "black", "width": 2}}),
        (centroids[sharing], alarm | {"symbol": "circle-open"}),
        (centroids[list(faults.straddling)], alarm | {"symbol": "square-open"}),
    ]
    traces = []
    for positions, marker in layers:
        x, y = view.place(positions).T.tolist()
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "x": x,
                "y": y,
                "marker": marker,
                "hoverinfo": "skip",
            }
        )
    layout = {
        "height": 200,
        "showlegend": False,
        "margin": {"t": 0, "b": 0, "l": 0, "r": 0},
        "xaxis": {"visible": False, "fixedrange": True},
        "yaxis": {"visible": False, "scaleanchor": "x", "fixedrange": True},
    }
    return {"data": traces, "layout": layout}
