"""Which start to use on this data, and how many restarts it needs."""

from typing import Any

import numpy as np
import streamlit as st

from kmeans_core.chance import Share
from kmeans_core.comparison import to_frame
from kmeans_core.summary import Summary, summarise, verdict
from kmeans_ui import palette, settings
from kmeans_ui.comparing.replay import BEST, open_run
from kmeans_ui.comparing.starts import name_of
from kmeans_ui.comparing.trials import (
    SEEDS,
    Trials,
    add_reference_runs,
    current_trials,
    show_seed_count,
)
from kmeans_ui.dataset import Dataset
from kmeans_ui.figures import show_chart, show_table
from kmeans_ui.texts import LANGUAGE, text

_NONE = "–"


def show_many_seeds(data: Dataset) -> None:
    show_seed_count()
    trials = current_trials(data)
    summaries = summarise(trials.outcomes, trials.best_inertia)
    st.markdown(_verdict(summaries))
    figure = _spread_chart(summaries, trials.best_inertia)
    if point := show_chart(
        figure, "spread", text("compare.axis", inertia=trials.best_inertia), clickable=True
    ):
        summary = summaries[point["curve_number"]]
        open_run(summary.init, summary.seeds[point["point_index"]])
        st.rerun()
    findable = data.round_blobs and settings.K.get() == len(data.classes)
    rows = [_row(summary, data.truth is not None, findable) for summary in summaries]
    head = [text(f"compare.column.{column}") for column in rows[0]]
    show_table(head, [row.values() for row in rows], text("compare.view.seeds"))
    st.caption(text("compare.table_note"))
    _show_actions(trials, summaries, data.truth is not None, findable)
    add_reference_runs(data)


def _verdict(summaries: list[Summary]) -> str:
    found = verdict(summaries)
    if found is None:
        return text("compare.all_failed")
    best = next(summary for summary in summaries if summary.init == found.best)
    advice = "rare" if found.basis == "inertia" else "certain" if best.deterministic else "use"
    facts = {"good": best.good.count, "total": best.good.total, "count": best.restarts}
    words = text(f"compare.verdict.{advice}", name=name_of(best.init), **facts)
    if found.tied:
        words += " " + text("compare.verdict.tied", names=", ".join(map(name_of, found.tied)))
    return f"{words} {text(f'names.init.{best.init}.about')}"


def _spread_chart(summaries: list[Summary], best: float) -> dict[str, Any]:
    """A dot a run. Seeds are spread across each row, so that equal endings show as a bar."""
    dots = [
        {
            "type": "scatter",
            "mode": "markers",
            "x": (100 * summary.excess).tolist(),
            "y": (row + np.linspace(-0.3, 0.3, len(summary.seeds))).tolist(),
            "text": list(map(str, summary.seeds)),
            "marker": {"color": palette.colour(row), "size": 7, "opacity": 0.5},
            "hovertemplate": text("compare.hover", seed="%{text}", excess="%{x:,.1f}")
            + "<extra></extra>",
        }
        for row, summary in enumerate(summaries)
    ]
    names = [name_of(summary.init) for summary in summaries]
    layout = {
        "height": 290,
        "showlegend": False,
        "hovermode": "closest",
        "margin": {"t": 0, "b": 0, "l": 0, "r": 0},
        "xaxis": {"title": {"text": text("compare.axis", inertia=best)}, "ticksuffix": "%"},
        "yaxis": {
            "tickvals": list(range(len(names))),
            "ticktext": names,
            "autorange": "reversed",
            "zeroline": False,
        },
    }
    return {"data": dots, "layout": layout}


def _row(summary: Summary, labelled: bool, findable: bool) -> dict[str, object]:
    iterations, rand = summary.mean_iterations, summary.mean_adjusted_rand
    row: dict[str, object] = {
        "init": name_of(summary.init),
        "good": _share(summary.good, interval=not summary.deterministic),
        "restarts": summary.restarts or _NONE,
        "median": f"+{summary.spread.median:,.1%}" if summary.spread else _NONE,
        "iterations": _NONE if iterations is None else f"{iterations:.1f}",
        "empty": _share(summary.went_empty),
    }
    if labelled:
        row["rand"] = _NONE if rand is None else f"{rand:.2f}"
    if findable:
        row["found"] = _share(summary.found_all)
    return row


def _share(share: Share | None, interval: bool = False) -> str:
    if share is None:
        return _NONE
    if not share.count:
        return text("compare.none_in", total=share.total)
    return f"{share.value:.1%}" + f" ({share.low:.1%}–{share.high:.1%})" * interval


def _show_actions(trials: Trials, summaries: list[Summary], labelled: bool, findable: bool) -> None:
    def csv() -> bytes:
        from kmeans_core.data.export import to_csv  # brings pandas

        frame = to_frame(trials.outcomes, with_truth=labelled)
        return to_csv(frame.drop(columns="centroid_index") if labelled and not findable else frame)

    names = {summary.init: name_of(summary.init) for summary in summaries}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        init = st.selectbox(
            text("compare.column.init"),
            list(names),
            format_func=names.__getitem__,
            key=f"replayed_{LANGUAGE.get()}",
        )
        seed = st.number_input(text("compare.seed"), 0, SEEDS.get() - 1)
        st.button(text("compare.replay"), key="open_replay", on_click=open_run, args=(init, seed))
        st.button(text("compare.show_best"), key="open_best", on_click=open_run, args=(BEST,))
        st.download_button(
            text("compare.download"), csv, "starts.csv", "text/csv", on_click="ignore"
        )
