"""What the screens share: k-means and a rival from one start, and how well each does."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import streamlit as st
from numpy.typing import NDArray
from streamlit.delta_generator import DeltaGenerator

from kmeans_core.checks import Floats, Integers
from kmeans_core.data.generators import Sample
from kmeans_core.methods import gaussian_mixture, k_medoids
from kmeans_core.metrics import confusion
from kmeans_core.trace import Trace
from kmeans_ui.compute.jobs import Report, Task
from kmeans_ui.compute.sources import data_of
from kmeans_ui.player import Frame, Reel, brief, reel_of
from kmeans_ui.player.dataset import Dataset, from_sample
from kmeans_ui.player.narration import PLACED
from kmeans_ui.player.relatives import Step, frames_of, narrated
from kmeans_ui.session.settings import Settings
from kmeans_ui.shell.widgets import segmented, tie
from kmeans_ui.shell.work import result_of
from kmeans_ui.texts import Texts

# Beyond these, the mixture's steps are too small to see.
MOST_UPDATES, TOLERANCE = 60, 1e-5


def shape_data(name: str, k: int) -> Dataset:
    """As on `/`, or K round blobs."""
    if name != "round":
        return data_of(Settings().but(data=name))
    truth = np.arange(300) % k
    middles = np.array([(-4.0, -1.5), (4.0, -1.5), (0.0, 4.5)])[truth]
    points = middles + np.random.default_rng(0).normal(size=middles.shape)
    return from_sample(f"limits-round-{k}", Sample(points, truth))


def k_means_reel(trace: Trace, data: Dataset, text: Texts, title: str = "k-means") -> Reel:
    return brief(reel_of(trace, data, PLACED, "farthest", text, title))


def rival_reel(name: str, data: Dataset, start: Floats, text: Texts) -> Reel:
    def work(report: Report) -> tuple[list[Frame], list[tuple[int, ...]]]:
        steps: Iterable[Step] = (
            gaussian_mixture(data.points, start, max_iter=MOST_UPDATES, tol=TOLERANCE)
            if name == "mixture"
            else k_medoids(data.points, start, max_iter=MOST_UPDATES)
        )
        return frames_of(_cancellable(steps, report))

    (n, d), k = data.points.shape, len(start)
    seconds = 1e-8 * (
        MOST_UPDATES * n * k * (4 + d * d / 40) if name == "mixture" else n * n * (1 + d / 5) / k
    )
    task = Task((data.key, name, start.tobytes()), work, text("work.running"), seconds)
    with st.container():
        frames, floored = result_of(task)
    return narrated(name, frames, floored, text)


def _cancellable(steps: Iterable[Step], report: Report) -> Iterator[Step]:
    for step in steps:
        report(None)
        yield step


def last_labels(frames: Sequence[Frame]) -> Integers:
    labels = np.empty(0, np.int32)
    for frame in frames:
        if frame.labels is not None and frame.rows is None:
            labels = frame.labels.astype(np.int32)
        elif frame.labels is not None:
            labels[frame.rows] = frame.labels
    return labels


def misplaced(truth: NDArray[np.integer[Any]], labels: Integers) -> Integers:
    """The rows outside their group's cluster, with groups and clusters paired off at best."""
    matched = confusion(truth, labels)
    homes = dict(zip(matched.classes, matched.clusters, strict=False))
    return np.flatnonzero([homes.get(group) for group in truth.tolist()] != labels).astype(np.int32)


def graded(reel: Reel, data: Dataset, text: Texts, wording: str = "limits.wrong") -> Reel:
    """The last step says how many points are in the wrong group, and outlines them."""
    assert data.truth is not None
    *frames, last = reel.frames
    labels = last_labels(reel.frames)
    wrong = misplaced(data.truth, labels)
    sentence = text(
        wording if len(wrong) else f"{wording}_none", count=len(wrong), total=len(labels)
    )
    phases = {
        **reel.method.phases,
        "graded": replace(reel.method.phases[last.phase], relabels=True),
    }
    # Its own changes of label stay, in the frame before.
    shown = replace(last, phase="graded", sentence=sentence, rows=wrong, labels=labels[wrong])
    changes = last.labels is not None and len(last.labels) > 0
    return replace(
        reel, frames=(*frames, *[last] * changes, shown), method=replace(reel.method, phases=phases)
    )


def choose(
    line: DeltaGenerator, s: Settings, name: str, chosen: Any, labels: dict[Any, str]
) -> None:
    """A screen's one control."""
    tied = tie(f"{s.part}_{name}", chosen, lambda s, value: s.but(**{name: value}))
    segmented(line, s.text(f"limits.choose.{name}"), labels, **tied)


def choose_shape(line: DeltaGenerator, s: Settings, shapes: Sequence[str]) -> str:
    shape = s.shape if s.shape in (*shapes, "round") else shapes[0]
    labels = {name: s.text(f"names.data.{name}.name") for name in shapes}
    choose(line, s, "shape", shape, {"round": s.text("limits.round"), **labels})
    return shape
