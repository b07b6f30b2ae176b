"""Data that no centres describe: curved groups, and no groups at all."""

from dataclasses import replace

import numpy as np
import streamlit as st

from kmeans_core.checks import Integers
from kmeans_ui.compute.jobs import Task
from kmeans_ui.player import Frame, Options, Reel
from kmeans_ui.player.dataset import Dataset
from kmeans_ui.player.reel import Method, Phase
from kmeans_ui.session import changes
from kmeans_ui.session.settings import Settings
from kmeans_ui.shell.widgets import does
from kmeans_ui.shell.work import result_of
from kmeans_ui.texts import percent
from kmeans_ui.views.lesson import play, seeded_run, show_task
from kmeans_ui.views.limits.pairs import (
    choose,
    choose_shape,
    graded,
    k_means_reel,
    misplaced,
    shape_data,
)

REACH = {"moons": 0.25, "rings": 0.25, "round": 2.0}  # DBSCAN's eps, in each shape's units
_CURVE_SEED, _UNIFORM_SEEDS = 2, (1, 3)


def show_curves(s: Settings) -> str:
    text = s.text
    shape = choose_shape(show_task(text("limits.curves.task")), s, ("moons", "rings"))
    data = shape_data(shape, 2)
    with st.container():
        task = Task(
            (data.key, "dbscan"), lambda _: _dbscan(data, REACH[shape]), text("work.running"), 0.1
        )
        labels = result_of(task)
    nowhere = np.empty((0, 2))
    frames = (
        Frame("init", text("limits.curves.thinks", reach=REACH[shape]), nowhere),
        Frame("end", text("limits.curves.found", count=labels.max() + 1), nowhere, labels=labels),
    )
    phases = {
        name: Phase(text(f"method.{name}.name"), text("player.next_none"))
        for name in ("init", "end")
    }
    means = k_means_reel(seeded_run(data, 2, _CURVE_SEED), data, text)
    reels = [
        replace(means, method=replace(means.method, objective="")),
        Reel(frames, Method(phases, "", "", ""), text("limits.curves.dbscan")),
    ]
    play(s, data, [graded(reel, data, text) for reel in reels], Options("none"))
    return text("limits.curves.takeaway_round" if shape == "round" else "limits.curves.takeaway")


def _dbscan(data: Dataset, reach: float) -> Integers:
    from sklearn.cluster import DBSCAN  # slow to import

    labels: Integers = DBSCAN(reach).fit_predict(data.points).astype(np.int32)
    return labels


def show_none(s: Settings) -> str:
    text, data, k = s.text, shape_data("uniform", 0), s.cuts
    line = show_task(text("limits.none.task"))
    choose(line, s, "cuts", k, {each: f"K = {each}" for each in range(2, 7)})
    to_choose_k = does(lambda s: changes.choose_data(s, "uniform").but(page="choose_k"))
    line.button(text("limits.none.choose_k"), type="tertiary", **to_choose_k)
    traces = [seeded_run(data, k, seed) for seed in _UNIFORM_SEEDS]
    titles = (text("limits.none.one_start"), text("limits.none.another_start"))
    reels = [
        k_means_reel(each, data, text, title) for each, title in zip(traces, titles, strict=True)
    ]
    play(s, data, reels, Options("none"))
    differ = len(misplaced(traces[0].labels, traces[1].labels)) / len(data.points)
    return text("limits.none.takeaway", k=k, share=percent(differ))
