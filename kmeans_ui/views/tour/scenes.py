"""What the tour's screens share: the penguins, and a way to play a few frames in plain words."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from kmeans_core import nearest, run, search
from kmeans_core.checks import Floats, Integers
from kmeans_core.trace import Trace
from kmeans_ui.compute.sources import data_of
from kmeans_ui.compute.store import cached
from kmeans_ui.player import Frame, Options, Reel, link_to
from kmeans_ui.player.dataset import Dataset
from kmeans_ui.player.reel import Method, Phase
from kmeans_ui.session.settings import SCREENS, TOUR, Settings
from kmeans_ui.texts import Texts
from kmeans_ui.views.lesson import play


def penguins() -> Dataset:
    return data_of(Settings().but(data="penguins"))


def best_run(data: Dataset, k: int) -> Trace:
    return cached((data.key, "best run", k), lambda: in_order(search(data.points, k)))


def in_order(trace: Trace) -> Trace:
    """The same run, numbered so that a group has the same colour on every screen."""
    order = np.argsort(trace.centroids.sum(axis=1))
    return run(trace.points, trace.k, trace.centroid_history[0][order])


def scored(
    phase: str, data: Dataset, centroids: Floats, labels: Integers | None = None, **more: Any
) -> Frame:
    """A frame without words, in which each point is with its nearest centroid unless labelled."""
    points, k = data.points, len(centroids)
    labels = nearest(points, centroids)[0] if labels is None else labels
    sizes = np.bincount(labels, minlength=k)
    sums = np.array([points[labels == cluster].sum(axis=0) for cluster in range(k)])
    score = float(((points - centroids[labels]) ** 2).sum())
    means = sums / np.maximum(sizes, 1)[:, None]
    return Frame(phase, "", centroids, "", sizes, score, labels=labels, means=means, **more)


def said(frame: Frame, sentence: str) -> Frame:
    return replace(frame, sentence=sentence, note="")


def play_frames(
    s: Settings, data: Dataset, frames: Sequence[Frame], caption: str = "", **options: Any
) -> None:
    options = {"switches": (), "own_units": not data.photo, "words": "tour.player", **options}
    if later := SCREENS[TOUR][SCREENS[TOUR].index(s.part) + 1 :]:
        options["onward"] = link_to(s.text("lesson.continue"), part=later[0], step=0)
    reel = Reel(tuple(frames), _method(s.text, by_k=frames[-1].phase in ("group", "colour")))
    play(s, data, [reel], Options("plain", **options), caption)


def _method(text: Texts, by_k: bool) -> Method:
    names = ("init", "assign", "update", "mean", "species", "end", "restart", "group", "colour")
    phases = {
        name: Phase(
            name,
            text(f"tour.next.{name}"),
            moves=name in ("update", "mean"),
            relabels=name in ("assign", "species"),
        )
        for name in names
    }
    axis = text("tour.groups.axis") if by_k else text("player.step_axis")
    return Method(phases, text("tour.objective"), text("tour.lower"), axis, first=int(by_k))
