"""Turns the steps of a Gaussian mixture or of k-medoids into reels."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from kmeans_core.checks import Integers
from kmeans_core.methods import FLOOR, MedoidStep, MixtureStep
from kmeans_ui.player.reel import Frame, Mark, Method, Phase, Reel
from kmeans_ui.texts import Texts

Step = MixtureStep | MedoidStep

_MOST_NAMED = 5


def frames_of(steps: Iterable[Step]) -> tuple[list[Frame], list[tuple[int, ...]]]:
    """Frames that still need their words, and the components that the floor holds at each."""
    frames, floored = [], []
    before: Integers | None = None
    for step in steps:
        frame = Frame(
            step.phase, "", step.centroids, objective=step.objective, converged=step.converged
        )
        if step.labels is not None:
            frame = replace(frame, sizes=np.bincount(step.labels, minlength=len(step.centroids)))
        if step.labels is not None and step.phase == "assign":
            rows = None if before is None else np.flatnonzero(step.labels != before)
            labels = step.labels.astype(np.uint8)
            frame = replace(frame, rows=rows, labels=labels if rows is None else labels[rows])
            before = step.labels
        if isinstance(step, MixtureStep):
            shares = step.responsibilities if step.phase == "assign" else None
            shares = None if shares is None else shares.astype(np.float32)
            frame = replace(frame, covariances=step.covariances, shares=shares, cells=False)
        frames.append(frame)
        floored.append(step.floored if isinstance(step, MixtureStep) else ())
    return frames, floored


def method_of(name: str, text: Texts) -> Method:
    phases = {
        phase: Phase(
            text(f"relatives.{name}.phase.{phase}"),
            text("player.next_none"),
            moves=phase == "update",
            relabels=phase == "assign" and name == "medoids",
        )
        for phase in ("init", "assign", "update")
    }
    objective, about = (text(f"relatives.{name}.{part}") for part in ("objective", "about"))
    return Method(phases, objective, about, text("player.step_axis"))


def narrated(name: str, frames: list[Frame], floored: list[tuple[int, ...]], text: Texts) -> Reel:
    """`name` is "mixture" or "medoids"."""

    def told() -> Iterator[Frame]:
        for index, (frame, held) in enumerate(zip(frames, floored, strict=True)):
            is_last = index == len(frames) - 1
            kind = "converged" if frame.converged else "limit" if is_last else frame.phase
            sentence = text(f"relatives.{name}.{kind}", count=index // 2)
            if not held:
                yield replace(frame, sentence=sentence)
                continue
            clusters = ", ".join(map(str, held[:_MOST_NAMED])) + ", …" * (len(held) > _MOST_NAMED)
            note = text("relatives.floored", count=len(held), clusters=clusters, floor=f"{FLOOR:f}")
            labels = {held[0]: text("relatives.collapsed")}
            marks = tuple(
                Mark("halo", frame.centroids[k], label=labels.get(k, ""), alarm=True) for k in held
            )
            yield replace(frame, sentence=sentence, note=note, marks=marks)

    return Reel(tuple(told()), method_of(name, text), text(f"relatives.{name}.name"))
