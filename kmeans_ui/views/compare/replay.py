"""One of the many runs, or the best known clustering, in the player."""

import numpy as np
import streamlit as st

from kmeans_core import nearest
from kmeans_core.checks import Floats
from kmeans_core.comparison import REFERENCE
from kmeans_ui.compute.runs import run_task
from kmeans_ui.player import Frame, Options, Reel, reel_of
from kmeans_ui.player.dataset import Dataset
from kmeans_ui.player.k_means import k_means
from kmeans_ui.session import changes
from kmeans_ui.session.settings import BEST, Settings
from kmeans_ui.shell.player import show_player
from kmeans_ui.shell.widgets import does
from kmeans_ui.shell.work import result_of
from kmeans_ui.texts import number
from kmeans_ui.views.compare.starts import Row, name_of
from kmeans_ui.views.compare.trials import current_trials, reference_task


def show_replay(s: Settings, data: Dataset, controls: Row) -> None:
    controls.button(s.text("compare.close"), "close_replay", **does(lambda s: s.but(replay=None)))
    with st.container():
        reel = _reel(s, data, s.replay, s.replay_seed)
    show_player(s, data, [reel], Options(side="numbers"), key="replay", caption=reel.title)


def _reel(s: Settings, data: Dataset, init: str, seed: int) -> Reel:
    if init == BEST:
        best = current_trials(s, data).best
        return _ending(
            s, data, best.centroids, s.text("compare.best_is", inertia=number(best.inertia, 3))
        )
    if init == REFERENCE:
        (outcome,) = result_of(reference_task(s, data, range(seed, seed + 1)))
        words = s.text("compare.reference_end", seed=str(seed), inertia=number(outcome.inertia, 3))
        return _ending(s, data, outcome.centroids, words)
    trace = result_of(run_task(changes.choose_start(s, init, seed), data))
    title = s.text("compare.run", name=name_of(init, s.text), seed=str(seed))
    return reel_of(trace, data, init, s.on_empty, s.text, title)


def _ending(s: Settings, data: Dataset, centroids: Floats, sentence: str) -> Reel:
    labels, squared = nearest(data.points, centroids)
    sizes = np.bincount(labels, minlength=len(centroids))
    frame = Frame("end", sentence, centroids, "", sizes, float(squared.sum()), labels=labels)
    return Reel((frame,), k_means(s.text))
