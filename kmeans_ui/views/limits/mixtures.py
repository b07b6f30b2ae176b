"""k-means knows only round, equal clusters. A Gaussian mixture knows more, and contains it."""

from collections import deque

import numpy as np

from kmeans_core import run
from kmeans_core.data.generators import Sample
from kmeans_core.lloyd import squared_distances
from kmeans_core.methods import gaussian_mixture
from kmeans_core.trace import Trace
from kmeans_ui.compute.sources import data_of
from kmeans_ui.compute.store import cached
from kmeans_ui.player import Frame, Mark, Options, Reel
from kmeans_ui.player.dataset import Dataset, from_sample
from kmeans_ui.player.reel import Method, Phase
from kmeans_ui.session.settings import Settings
from kmeans_ui.shell.widgets import bind
from kmeans_ui.texts import Texts, number
from kmeans_ui.views.lesson import marked, play, seeded_run, show_task
from kmeans_ui.views.limits.pairs import (
    choose_shape,
    graded,
    k_means_reel,
    rival_reel,
    shape_data,
)

# Starts from which the mixture finds the groups, and k-means ends within 1% of its best.
SEEDS = {"stretched": 67, "unequal-spread": 127, "unequal-size": 844, "round": 2}
VARIANCES = (1.5, 0.8, 0.4, 0.2, 0.05, 0.002)
COPIES = 12
_SURE = 0.99  # a responsibility


def show_shapes(s: Settings) -> str:
    text = s.text
    shapes = [name for name in SEEDS if name != "round"]
    shape = choose_shape(show_task(text("limits.shapes.task")), s, shapes)
    data = shape_data(shape, 3)
    trace = seeded_run(data, 3, SEEDS[shape])
    means = marked(k_means_reel(trace, data, text), [len(trace.steps) - 1], *_half_way(trace, text))
    reels = [means, rival_reel("mixture", data, trace.centroid_history[0], text)]
    reels = [graded(reel, data, text) for reel in reels]
    play(s, data, reels, Options("curve"), text("limits.shapes.caption"))
    return text("limits.shapes.takeaway_round" if shape == "round" else "limits.shapes.takeaway")


def _half_way(trace: Trace, text: Texts) -> tuple[Mark, ...]:
    """The closest two centroids always share a border."""
    gaps = squared_distances(trace.centroids, trace.centroids)
    np.fill_diagonal(gaps, np.inf)
    one, other = trace.centroids[list(divmod(int(gaps.argmin()), trace.k))]
    middle, along = (one + other) / 2, np.array([[0, -1], [1, 0]]) @ (other - one)
    # The name goes on that border, out beyond the points and away from the third centroid.
    along *= np.sign(along @ (middle - trace.centroids.mean(axis=0))) / np.linalg.norm(along)
    reach = np.quantile((trace.points - middle) @ along, 0.99) + 1.5
    name = Mark("label", middle + reach * along, label=text("limits.shapes.half_way"), alarm=True)
    return Mark("jump", one, other), Mark("cross", middle, alarm=True), name


def show_soft(s: Settings) -> str:
    text, data = s.text, data_of(Settings().but(data="faithful"))
    show_task(text("limits.soft.task"))
    trace = seeded_run(data, 2, 0)
    method = Method({"end": Phase(text("method.end.name"), text("limits.soft.next"))}, "", "", "")
    hard = Frame("end", text("limits.soft.hard"), trace.centroids, labels=trace.labels)
    soft = cached(
        (data.key, "soft", text), lambda: tuple(_soft(data, trace, v, text) for v in VARIANCES)
    )
    reels = [Reel((hard,), method, "k-means"), Reel(soft, method, text("limits.soft.mixture"))]
    play(s, data, reels, Options("none"), text("names.data.faithful.credit"))
    return text("limits.soft.takeaway")


def _soft(data: Dataset, trace: Trace, variance: float, text: Texts) -> Frame:
    [end] = deque(gaussian_mixture(data.points, trace.centroid_history[0], variance=variance), 1)
    assert end.responsibilities is not None and end.labels is not None
    shared = int(np.count_nonzero(end.responsibilities.max(axis=1) < _SURE))
    gap = float(np.linalg.norm(end.centroids - trace.centroids, axis=1).max())
    is_hard = not shared and np.array_equal(end.labels, trace.labels) and gap < 1e-3
    facts = {"variance": variance, "count": shared, "gap": number(gap, 2)}
    sentence = text("limits.soft.same" if is_hard else "limits.soft.shared", **facts)
    return Frame(
        "end",
        sentence,
        end.centroids,
        labels=end.labels,
        cells=False,
        covariances=end.covariances,
        shares=end.responsibilities,
    )


def with_copies(are_equal: bool) -> Dataset:
    """Two clouds, and a small third group whose rows may all be equal."""
    random = np.random.default_rng(0)
    third = np.array([0.0, 4.5]) + random.normal(size=(COPIES, 2)) * 0.7 * (not are_equal)
    points = np.vstack([shape_data("round", 2).points, third])
    return from_sample(f"limits-copies-{are_equal}", Sample(points, None))


def show_collapse(s: Settings) -> str:
    text, data = s.text, with_copies(s.copies)
    label = text("limits.collapse.make_equal", count=COPIES)
    show_task(text("limits.collapse.task")).toggle(label, **bind(s, "copies"))
    start = np.array([(-3.0, 0.0), (3.0, 0.0), (1.0, 3.0)])
    trace = run(data.points, len(start), start)
    mixture = rival_reel("mixture", data, start, text)
    play(s, data, [k_means_reel(trace, data, text), mixture], Options("curve"))
    return text(f"limits.collapse.takeaway{'' if mixture.frames[-1].marks else '_spread'}")
