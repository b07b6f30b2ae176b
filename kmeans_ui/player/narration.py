"""Turns a trace into a reel: a sentence and marks for each step."""

from collections.abc import Iterator

import numpy as np

from kmeans_core.trace import Repair, Step, Trace
from kmeans_ui.player.dataset import Dataset
from kmeans_ui.player.k_means import k_means
from kmeans_ui.player.reel import Frame, Mark, Reel
from kmeans_ui.texts import Texts, catalogue

PLACED = "placed"
_MOST_REPAIRS_TOLD = 2


def reel_of(
    trace: Trace, data: Dataset, init: str, on_empty: str, text: Texts, title: str = ""
) -> Reel:
    """`init` (a name, or `PLACED`) and `on_empty` are those that the trace was run with."""
    return Reel(tuple(_frames(trace, data, init, on_empty, text)), k_means(text), title)


def _frames(trace: Trace, data: Dataset, init: str, on_empty: str, text: Texts) -> Iterator[Frame]:
    labelled = halted = False
    for index, step in enumerate(trace.steps):
        rows, labels = trace.changes(index)
        first_labels = not labelled and len(rows) > 0
        labelled = labelled or first_labels
        lost = [int(k) for k in np.flatnonzero(np.isnan(step.centroids).any(axis=1))]
        poisoned = on_empty == "nan" and bool(lost)
        empty = tuple(int(k) for k in step.empty if k not in lost)
        halts = step.phase == "assign" and bool(empty) and not halted
        halted = halted or halts

        if step.phase == "init":
            sentence, notes = text(f"names.init.{init}.start", count=trace.k), []
        elif step.phase == "assign":
            sentence = _assign_sentence(
                len(rows), first_labels, lost[0] if poisoned else None, text
            )
            notes = [text("steps.empty", count=len(empty), clusters=_listed(empty))] * bool(empty)
            notes = [text("steps.nan_wins")] if poisoned else notes
        else:
            sentence = text("steps.update_others" if step.repairs else "steps.update")
            notes = _repair_notes(step.repairs, data, on_empty, text)
        if is_last := index == len(trace.steps) - 1:
            notes.append(text(f"steps.stop.{trace.stop}", count=trace.n_iter))

        inertia = float(trace.inertia_curve[index])
        yield Frame(
            step.phase,
            sentence,
            step.centroids,
            " ".join(notes),
            trace.size_history[index] if labelled else None,
            inertia if np.isfinite(inertia) else None,
            None if first_labels or not len(rows) else rows,
            labels if len(rows) else None,
            empty,
            tuple(_marks(trace, index, step, () if poisoned else empty, text)),
            cells=not poisoned,
            halts=halts,
            converged=is_last and trace.stop == "converged",
        )


def _assign_sentence(
    switched: int, first_labels: bool, nan_centroid: int | None, text: Texts
) -> str:
    if nan_centroid is not None:
        return text("steps.assign_nan", cluster=nan_centroid)
    if first_labels:
        return text("steps.assign_first")
    return text("steps.assign", count=switched) if switched else text("steps.assign_none")


def _repair_notes(
    repairs: tuple[Repair, ...], data: Dataset, on_empty: str, text: Texts
) -> list[str]:
    notes = []
    for repair in repairs[:_MOST_REPAIRS_TOLD]:
        acts, row, point = f"names.policy.{on_empty}.acts", repair.row, ""
        if row is not None:
            point = data.row_name(row) or text("steps.row", row=data.row_number(row))
        # A policy that needs a point leaves the centroid alone if none can be spared.
        elif "{point}" in catalogue(text.language)[acts]:
            acts = "names.policy.keep.acts"
        notes.append(text(acts, cluster=repair.cluster, point=point, donor=repair.donor))
    if untold := len(repairs[_MOST_REPAIRS_TOLD:]):
        notes.append(text("steps.more_repairs", count=untold))
    return notes


def _marks(
    trace: Trace, index: int, step: Step, empty: tuple[int, ...], text: Texts
) -> Iterator[Mark]:
    for cluster in empty:
        # Only the first is named, as they often crowd together.
        label = text("steps.is_empty", cluster=cluster) if cluster == empty[0] else ""
        yield Mark("halo", step.centroids[cluster], label=label, alarm=True)
    for repair in step.repairs:
        before, after = (each.centroids[repair.cluster] for each in (trace.steps[index - 1], step))
        if np.isnan(before).any():
            continue
        if np.isnan(after).any():
            yield Mark(
                "cross", before, label=text("steps.gone", cluster=repair.cluster), alarm=True
            )
        elif (before != after).any():
            yield Mark("jump", before, after)
        if repair.donor is not None and repair.row is not None:
            yield Mark("halo", trace.points[repair.row], label=text("steps.taken"), alarm=True)


def _listed(clusters: tuple[int, ...]) -> str:
    return ", ".join(map(str, clusters[:8])) + ", …" * (len(clusters) > 8)
