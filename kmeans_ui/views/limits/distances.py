"""k-means trusts its distances: units decide them, and one far point outweighs many."""

from dataclasses import replace

import numpy as np

from kmeans_core import run
from kmeans_core.checks import Floats
from kmeans_core.data.generators import Sample, penguins
from kmeans_ui.player import Mark, Options, Reel
from kmeans_ui.player.dataset import Dataset, from_sample
from kmeans_ui.session.settings import Settings
from kmeans_ui.shell.widgets import does
from kmeans_ui.texts import Texts, number, percent
from kmeans_ui.views.lesson import play, seeded_run, show_task
from kmeans_ui.views.limits.pairs import (
    choose,
    graded,
    k_means_reel,
    last_labels,
    rival_reel,
)

_GRAMS = {"g": 1, "kg": 1000}
_SPECIES, _PENGUIN_SEED = 3, 9

_RING = np.column_stack([np.cos(np.arange(8) * np.pi / 4), np.sin(np.arange(8) * np.pi / 4)])
_GROUP = np.vstack([[0, 0], _RING * np.resize([1.5, 1.0], 8)[:, None]])
_TWO_GROUPS = np.vstack([_GROUP + np.array([-6, -4]), _GROUP + np.array([0, -3])])
STRAY, _START_ROWS = 10, [0, 9]
BOX, FAR_AWAY = (-9.0, 9.0, -7.0, 9.0), (7.5, 7.5)


def penguins_in(unit: str) -> Dataset:
    """Standardised, which is how both runs are drawn."""
    sample = penguins((0, 2))
    points, columns = sample.points / [1, _GRAMS[unit]], (sample.columns[0], f"body mass ({unit})")
    return from_sample(
        f"limits-penguins-{unit}", replace(sample, points=points, columns=columns), True
    )


def show_units(s: Settings) -> str:
    data, text = penguins_in(s.unit), s.text
    units = {unit: text(f"limits.units.{unit}") for unit in _GRAMS}
    choose(show_task(text("limits.units.task")), s, "unit", s.unit, units)
    standardised = seeded_run(data, _SPECIES, _PENGUIN_SEED)
    raw_points, raw_start = map(
        data.scaled.to_original, (data.points, standardised.centroid_history[0])
    )
    raw = k_means_reel(
        run(raw_points, _SPECIES, raw_start), data, text, text(f"limits.units.in_{s.unit}")
    )
    frames = (
        replace(each, centroids=data.scaled.from_original(each.centroids)) for each in raw.frames
    )
    bill, mass = raw_points.std(axis=0).tolist()
    reels = [
        replace(raw, frames=tuple(frames), stretch=(bill, mass)),
        k_means_reel(standardised, data, text, text("limits.units.standardised")),
    ]
    # Scores in different units cannot be compared.
    reels = [replace(reel, method=replace(reel.method, objective="")) for reel in reels]
    reels = [graded(reel, data, text, "limits.units.wrong") for reel in reels]
    play(s, data, reels, Options("none", own_units=True), text("names.data.penguins.credit"))
    share = percent(max(bill, mass) ** 2 / (bill**2 + mass**2))
    return text(f"limits.units.takeaway_{'mass' if mass > bill else 'bill'}", share=share)


def two_groups(stray: tuple[float, ...] | None) -> Dataset:
    points = _TWO_GROUPS.copy()
    if stray:
        points[STRAY] = np.clip(stray, (-30, -30), (30, 30))
    return from_sample(f"limits-outlier-{points[STRAY].tolist()}", Sample(points, None))


def _outlier_reels(data: Dataset, text: Texts) -> list[Reel]:
    start = _TWO_GROUPS[_START_ROWS]
    means = k_means_reel(run(data.points, len(start), start), data, text)
    return [means, rival_reel("medoids", data, start, text)]


def show_outlier(s: Settings) -> str:
    text, data = s.text, two_groups(s.stray[0] if s.stray else None)
    move = does(lambda s: s.but(stray=None if s.stray else (FAR_AWAY,), step="last"))
    label = text("limits.outlier.put_back" if s.stray else "limits.outlier.send_away")
    show_task(text("limits.outlier.task")).button(label, "limits_stray", **move)
    handle = Mark("ring", data.points[STRAY], label=text("limits.outlier.drag_me"), alarm=True)
    reels = [
        _with_shift(name, reel, calm.frames[-1].centroids, handle, text)
        for name, reel, calm in zip(
            ("mean", "medoid"),
            _outlier_reels(data, text),
            _outlier_reels(two_groups(None), text),
            strict=True,
        )
    ]
    play(s, data, reels, Options("none", movable_row=STRAY, box=BOX, switches=("lines",)))
    return text("limits.outlier.takeaway") if s.stray else ""


def _with_shift(name: str, reel: Reel, calm: Floats, handle: Mark, text: Texts) -> Reel:
    """The last step says how far the stray point has pulled its cluster's centre."""
    *frames, last = (replace(frame, marks=(*frame.marks, handle)) for frame in reel.frames)
    cluster = int(last_labels(reel.frames)[STRAY])
    shift = float(np.linalg.norm(last.centroids[cluster] - calm[cluster]))
    wording = f"limits.outlier.{name}_{'moved' if shift > 1e-9 else 'stayed'}"
    marks = (Mark("jump", calm[cluster], last.centroids[cluster]),) * (shift > 1e-9)
    sentence = text(wording, cluster=cluster, shift=number(shift, 2))
    last = replace(last, sentence=sentence, note="", marks=last.marks + marks)
    return replace(reel, frames=(*frames, last), method=replace(reel.method, objective=""))
