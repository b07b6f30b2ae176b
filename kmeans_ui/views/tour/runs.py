"""Screens 5 to 7: whole runs, one that gets stuck, and the number of groups."""

from dataclasses import replace

import numpy as np

from kmeans_core.checks import Integers
from kmeans_core.metrics import find_faults
from kmeans_core.trace import Trace
from kmeans_ui.player import Frame, Mark, reel_of
from kmeans_ui.player.dataset import Dataset
from kmeans_ui.player.judging import fault_marks
from kmeans_ui.session.settings import TOUR_K, Settings
from kmeans_ui.texts import Texts, number
from kmeans_ui.views.lesson import seeded_run, show_task
from kmeans_ui.views.tour.moves import without_species
from kmeans_ui.views.tour.scenes import best_run, in_order, penguins, play_frames, said, scored

GOOD_SEED, STUCK_SEED, RESTART_SEED = 2, 291, 6
MOST_GROUPS = 6


def show_repeat(s: Settings) -> str:
    data, text = penguins(), s.text
    trace = in_order(seeded_run(data, TOUR_K, GOOD_SEED))
    show_task(text("tour.repeat.task"))
    frames = reel_of(trace, data, "random-points", "farthest", text).frames
    told = [said(frame, _step_words(frame, text)) for frame in frames]
    play_frames(s, without_species(data), [*told, _species(data, trace, told[-1], text)])
    return text("tour.repeat.takeaway")


def _step_words(frame: Frame, text: Texts) -> str:
    if frame.converged:
        return text("tour.repeat.still")
    if frame.rows is not None:
        return text("tour.repeat.switched", count=len(frame.rows))
    return text(f"tour.repeat.{frame.phase}")


def _species(data: Dataset, trace: Trace, last: Frame, text: Texts) -> Frame:
    """Each species takes the colour of the cluster that has most of it."""
    assert data.truth is not None
    kinds = range(len(data.classes))
    homes = np.array([np.bincount(trace.labels[data.truth == kind]).argmax() for kind in kinds])
    labels: Integers = homes[data.truth]
    strays, total = np.flatnonzero(labels != trace.labels), len(labels)
    # The dots run along a diagonal, with room for a name on either side.
    names = tuple(
        Mark("label", np.array([x + 1.6 * np.sign(x - y), y]), label=data.term(name, text))
        for name, (x, y) in zip(data.classes, trace.centroids[homes], strict=True)
    )
    sentence = text("tour.repeat.species", count=len(strays), total=total)
    shown = replace(last, phase="species", rows=strays, labels=labels[strays], marks=names)
    # Without the centres, which would hide dots and seem to own the colours.
    return said(replace(shown, centroids=last.centroids[:0]), sentence)


def show_stuck(s: Settings) -> str:
    data, text = without_species(penguins()), s.text
    show_task(text("tour.stuck.task"))
    stuck, good = (in_order(seeded_run(data, TOUR_K, seed)) for seed in (STUCK_SEED, RESTART_SEED))
    faults = find_faults(stuck.centroids, good.centroids)
    marks = tuple(fault_marks(stuck.centroids, faults, text))
    frames = [
        said(scored("init", data, stuck.centroid_history[0]), text("tour.stuck.start")),
        said(scored("end", data, stuck.centroids, marks=marks), text("tour.stuck.end")),
        said(scored("restart", data, good.centroid_history[0]), text("tour.stuck.restart")),
        said(
            scored("end", data, good.centroids),
            text("tour.stuck.better", good=number(good.inertia, 3), stuck=number(stuck.inertia, 3)),
        ),
    ]
    play_frames(s, data, frames)
    return text("tour.stuck.takeaway")


def show_groups(s: Settings) -> str:
    data, text = without_species(penguins()), s.text
    show_task(text("tour.groups.task"))
    frames, before = [], None
    for k in range(1, MOST_GROUPS + 1):
        frame = scored("group", data, best_run(data, k).centroids)
        score = round(frame.objective or 0)
        words = text("tour.groups.gain", count=k, gain=before and before - score)
        frames.append(said(frame, words + text("tour.groups.your_guess") * (k == s.guess)))
        before = score
    play_frames(s, data, frames)
    return text("tour.groups.takeaway")
