"""The kinds of ending that the runs reach, and what is wrong with each."""

from typing import Any

import streamlit as st

from kmeans_core import nearest
from kmeans_core.initialisers import INITIALISERS
from kmeans_core.metrics import live_rows
from kmeans_core.optima import Ending, gallery, group_endings
from kmeans_core.summary import excess_over
from kmeans_ui import palette
from kmeans_ui.address import Setting, one_of
from kmeans_ui.comparing.replay import open_run
from kmeans_ui.comparing.starts import EVERY_START, Row, choose_start
from kmeans_ui.comparing.table import percent
from kmeans_ui.comparing.trials import current_trials, show_seed_count, trials_key
from kmeans_ui.dataset import Dataset
from kmeans_ui.figures import show_chart
from kmeans_ui.player.view import View, view_notes, view_of
from kmeans_ui.texts import text
from kmeans_ui.work import compute

ENDINGS_OF: Setting[str] = Setting("endings_of", EVERY_START, one_of([EVERY_START, *INITIALISERS]))
_MOST_DRAWN = 600
_ACROSS = 3


def show_gallery(data: Dataset, controls: Row) -> None:
    show_seed_count()
    with controls:
        choose_start(ENDINGS_OF, [EVERY_START, *INITIALISERS])
    with st.container():
        trials, view, init = current_trials(data), view_of(data), ENDINGS_OF.get()
        runs = [run for run in trials.outcomes if init in (EVERY_START, run.init)]
        runs = [run for run in runs if run.depends_on_seed or run.seed == 0]
        endings = compute(
            (trials_key(data, "endings"), init, trials.best_inertia),
            lambda report: group_endings(data.points, runs, trials.best_centroids, progress=report),
            text("compare.grouping"),
            len(runs) * (2e-4 + 3e-7 * trials.best_centroids.size),
        )
    if not endings:
        st.info(text("compare.all_failed"))
        return
    shown = gallery(endings)
    wording = "compare.endings" if len(shown) < len(endings) else "compare.all_endings"
    words = text(wording, count=len(endings), shown=len(shown))
    is_marked = any(ending.faults.sharing or ending.faults.straddling for ending in shown)
    st.markdown(f"{words} {text('compare.marks') * is_marked}")
    for index, ending in enumerate(shown):
        if index % _ACROSS == 0:
            columns = st.columns(_ACROSS)
        run = ending.example
        ends = (excess_over(trials.best_inertia, ending.runs[end].inertia) for end in (0, -1))
        excess = text("compare.to").join(dict.fromkeys(f"+{percent(end)}" for end in ends))
        words = text("compare.ending", share=percent(ending.share), excess=excess)
        with columns[index % _ACROSS]:
            show_chart(_picture(data, view, ending), f"ending_{index}", words)
            st.button(
                words,
                key=f"open_ending_{index}",
                on_click=open_run,
                args=(run.init, run.seed),
                width="stretch",
            )
    notes = [text("compare.endings_note"), *(view_notes(data, view) if view.rows is None else [])]
    if len(data.points) > _MOST_DRAWN:
        notes.append(text("compare.sampled"))
    st.caption(" ".join(notes))


def _picture(data: Dataset, view: View, ending: Ending) -> dict[str, Any]:
    sample = data.points[:: -(-len(data.points) // _MOST_DRAWN)]
    centroids, faults = ending.example.centroids, ending.faults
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
