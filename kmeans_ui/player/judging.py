"""What a run's ending is worth, against the best clustering known."""

from collections.abc import Iterator

import numpy as np

from kmeans_core.checks import Floats
from kmeans_core.metrics import Faults, find_faults
from kmeans_core.summary import GOOD_EXCESS, excess_over
from kmeans_core.trace import Trace
from kmeans_ui.player.reel import Mark, Verdict
from kmeans_ui.texts import Texts, percent, told_apart

_ROUNDING = 1e-9


def judge(
    trace: Trace, best_inertia: float, best_centroids: Floats, text: Texts
) -> tuple[Verdict, tuple[Mark, ...]]:
    excess = float(excess_over(best_inertia, trace.inertia))
    if excess <= _ROUNDING:
        return Verdict(True, text("ending.best"), text("ending.best_words")), ()
    occupied = np.where(trace.size_history[-1][:, None] > 0, trace.centroids, np.nan)
    faults = find_faults(occupied, best_centroids)
    best = told_apart([best_inertia, trace.inertia])[best_inertia]
    if excess <= GOOD_EXCESS:
        words = text("ending.close_words", excess=percent(excess), best=best)
        return Verdict(True, text("ending.close"), words), ()
    marks = tuple(fault_marks(occupied, faults, text))
    sentences = [text("ending.stuck_words", best=best), *_fault_words(faults, text)]
    return Verdict(False, text("ending.stuck"), " ".join(sentences)), marks


def fault_marks(centroids: Floats, faults: Faults, text: Texts) -> Iterator[Mark]:
    """Only the first of each kind is named, or the names would overprint."""
    sharers = [cluster for clusters in faults.sharing.values() for cluster in clusters]
    top = max(sharers, key=lambda cluster: centroids[cluster, -1], default=None)
    for cluster in sharers:
        label = text("ending.sharing_mark") if cluster == top else ""
        yield Mark("halo", centroids[cluster], label=label, alarm=True)
    for place, cluster in enumerate(faults.straddling):
        label = "" if place else text("ending.straddling_mark")
        yield Mark("box", centroids[cluster], label=label, alarm=True)


def _fault_words(faults: Faults, text: Texts) -> Iterator[str]:
    if faults.sharing:
        clusters = ", ".join(map(str, next(iter(faults.sharing.values()))))
        yield text("ending.sharing", clusters=clusters)
    if faults.straddling:
        cluster, spanned = next(iter(faults.straddling.items()))
        yield text("ending.straddling", cluster=cluster, count=len(spanned))
    if not (faults.sharing or faults.straddling):
        yield text("ending.borders")
