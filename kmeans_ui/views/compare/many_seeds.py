"""Which start to use on this data, and how many restarts it needs."""

import numpy as np
import streamlit as st

from kmeans_core.comparison import REFERENCE
from kmeans_core.summary import Summary
from kmeans_ui.compute.store import STORE
from kmeans_ui.player.dataset import Dataset
from kmeans_ui.session import changes
from kmeans_ui.session.settings import BEST, Settings
from kmeans_ui.shell.visit import queue
from kmeans_ui.shell.widgets import does, download_button
from kmeans_ui.shell.work import result_of
from kmeans_ui.texts import Texts
from kmeans_ui.views.compare.advice import arithmetic, further_advice, headline, restarts_example
from kmeans_ui.views.compare.bars import show_bars
from kmeans_ui.views.compare.starts import Row, name_of
from kmeans_ui.views.compare.table import show_summaries, summaries_as_csv
from kmeans_ui.views.compare.trials import (
    current_trials,
    reference_task,
    show_seed_count,
    show_unfinished,
)


def show_many_seeds(s: Settings, data: Dataset, controls: Row) -> None:
    text = s.text
    show_seed_count(s)
    with st.container():
        trials = current_trials(s, data)
        show_unfinished(s, trials.outcomes)
    summaries, found = trials.summaries, trials.verdict
    by_name = {summary.init: summary for summary in summaries}
    advised = found if found and found.basis != "too_few" else None
    st.markdown(headline(found, by_name, text))
    show_bars(summaries, trials.best.inertia, text)
    if advised:
        st.markdown(arithmetic(restarts_example(summaries), text))
    with st.container(horizontal=True):
        if advised:
            _use_button(by_name[advised.best], text)
        _replay_buttons(s, summaries)
    with st.expander(text("compare.details")):
        if advised:
            st.markdown(" ".join(further_advice(advised, by_name, text)))
        findable = data.round_blobs and s.k == len(data.classes)
        show_summaries(summaries, findable, text)
        st.caption(text("compare.table_note"))
        label = text("compare.download")
        download_button(label, "starts.csv", lambda: summaries_as_csv(summaries, findable), s.file)
    # Last, since importing scikit-learn must not hold up the other results.
    if summaries[-1].init != REFERENCE:
        reference = reference_task(s, data, range(s.seeds))
        with st.container():
            result_of(reference)
        if STORE.get(reference.key):
            st.rerun()


def _use_button(best: Summary, text: Texts) -> None:
    init, seed = best.init, best.seeds[int(np.nanargmin(best.excess))]
    use = does(lambda s: changes.choose_start(s, init, seed).but(page="results", run="mine"))
    label = text(
        "compare.use_it" if len(best.seeds) > 1 else "compare.use_its_run", name=name_of(init, text)
    )
    st.button(label, key="use_start", type="primary", **use)


def _replay_buttons(s: Settings, summaries: list[Summary]) -> None:
    text = s.text
    st.button(text("compare.show_best"), key="open_best", **does(lambda s: s.but(replay=BEST)))
    names = {summary.init: name_of(summary.init, text) for summary in summaries}
    keys = {"replay": f"replayed_{s.lang}", "replay_seed": "replayed_seed"}

    def replay() -> None:
        chosen = {name: st.session_state[key] for name, key in keys.items()}
        queue(lambda s: s.but(**chosen))

    # A form sends what is typed with the tap, also where a tap does not leave the field first.
    with st.popover(text("compare.replay_a_run")), st.form("replay_form", border=False):
        label = text("compare.column.init")
        st.selectbox(label, list(names), format_func=names.__getitem__, key=keys["replay"])
        st.number_input(text("compare.seed"), 0, s.seeds - 1, key=keys["replay_seed"])
        st.form_submit_button(text("compare.replay"), on_click=replay)
