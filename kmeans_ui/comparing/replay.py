"""One of the many runs, or the best known clustering, in the player."""

import numpy as np
import streamlit as st

from kmeans_core import nearest
from kmeans_core.comparison import REFERENCE, stream_outcomes
from kmeans_core.data.preparing import Floats
from kmeans_core.initialisers import INITIALISERS
from kmeans_ui import settings
from kmeans_ui.address import Setting, one_of, whole
from kmeans_ui.comparing.starts import Row, name_of
from kmeans_ui.comparing.trials import current_trials, trials_key
from kmeans_ui.dataset import Dataset
from kmeans_ui.player import Frame, Options, Reel, reel_of, show_player
from kmeans_ui.runs import run_of, run_seconds
from kmeans_ui.texts import text
from kmeans_ui.work import compute

BEST = "best"
REPLAY: Setting[str] = Setting("replay", "", one_of([*INITIALISERS, REFERENCE, BEST]))
REPLAY_SEED: Setting[int] = Setting("replay_seed", 0, whole(0, settings.LARGEST_SEED))


def open_run(init: str, seed: int = 0) -> None:
    REPLAY.set(init)
    REPLAY_SEED.set(seed)


def show_replay(data: Dataset, controls: Row) -> None:
    controls.button(text("compare.close"), key="close_replay", on_click=REPLAY.reset)
    with st.container():
        reel = _reel(data, REPLAY.get(), REPLAY_SEED.get())
    show_player(data, [reel], Options(side="numbers"), key="replay", caption=reel.title)


def _reel(data: Dataset, init: str, seed: int) -> Reel:
    if init == BEST:
        best = current_trials(data)
        sentence = text("compare.best_is", inertia=best.best_inertia)
        return _ending(data, best.best_centroids, sentence)
    k, on_empty, max_iter = settings.K.get(), settings.ON_EMPTY.get(), settings.MAX_ITER.get()
    if init == REFERENCE:
        (outcome,) = compute(
            (trials_key(data, REFERENCE), seed),
            lambda _: list(stream_outcomes(data.points, k, [init], [seed], max_iter=max_iter)),
            text("compare.working_reference"),
            5 * run_seconds(data, k, max_iter),
        )
        words = text("compare.reference_end", seed=str(seed), inertia=outcome.inertia)
        return _ending(data, outcome.centroids, words)
    trace = run_of(data, k, init, seed, on_empty, max_iter)
    title = text("compare.run", name=name_of(init), seed=str(seed))
    return reel_of(trace, data, init, on_empty, title)


def _ending(data: Dataset, centroids: Floats, sentence: str) -> Reel:
    labels, squared = nearest(data.points, centroids)
    sizes = np.bincount(labels, minlength=len(centroids))
    return Reel(
        (Frame("end", sentence, centroids, "", sizes, float(squared.sum()), labels=labels),)
    )
