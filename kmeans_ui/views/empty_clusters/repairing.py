"""Part 2: the same failure under each policy."""

import numpy as np
import streamlit as st

from kmeans_core.empty_clusters import POLICIES
from kmeans_ui.player import Mark, Options, Reel, brief
from kmeans_ui.session.settings import MOST_PANELS, Settings
from kmeans_ui.shell.figures import show_table
from kmeans_ui.shell.widgets import segmented, tie
from kmeans_ui.texts import Texts, number
from kmeans_ui.views.empty_clusters.examples import (
    BREAKING_SEED,
    RECOVERING_SEED,
    Example,
    K,
    from_partition,
)
from kmeans_ui.views.lesson import Screen, marked, play, retold, show_task

SHIFTS = {"near": 0, "far": 20}  # added to every coordinate


def show_repair(s: Settings) -> str:
    text = s.text
    names, chosen = {name: _policy_name(name, text) for name in POLICIES}, list(s.repairs)
    kept = from_partition("keep")  # the data and the failure are the same under every policy
    step = kept.failing_step + 1

    show_task(text("lesson.repair.task", step=step)).multiselect(
        text("lesson.repair.choose", limit=MOST_PANELS),
        list(POLICIES),
        format_func=names.__getitem__,
        max_selections=MOST_PANELS,
        placeholder=text("lesson.repair.choose", limit=MOST_PANELS),
        label_visibility="collapsed",
        filter_mode=None,
        select_all=False,
        width=380 if len(chosen) <= 2 else 680,
        **tie("repairs", chosen, lambda s, names: s.but(repairs=tuple(names), step=str(step))),
    )
    if reels := [brief(from_partition(name).reel(text, names[name])) for name in chosen]:
        play(s, kept.data, reels, Options(side="none", goal=step))
    else:
        st.info(text("lesson.repair.none_chosen"))
    return text("lesson.repair.takeaway")


def show_policies(s: Settings) -> str:
    text = s.text
    examples = [from_partition(name) for name in POLICIES]
    show_task(text("lesson.policies.task"))
    columns = ("policy", "does", "inertia", "updates", "left", "as_in")
    head = [text(f"lesson.policies.{column}") for column in columns]
    show_table(
        head, (_outcome(example, text) for example in examples), text("lesson.policies.title")
    )
    st.caption(text("lesson.policies.caveat"))
    finished = [each.trace.inertia for each in examples if each.trace.stop == "converged"]
    return text(
        "lesson.policies.takeaway", low=number(min(finished), 3), high=number(max(finished), 3)
    )


def _outcome(example: Example, text: Texts) -> tuple[object, ...]:
    name, trace = example.trace.on_empty, example.trace
    library = f"lesson.library.{name}"
    return (
        _policy_name(name, text),
        text(f"names.policy.{name}.about"),
        number(trace.inertia, 3),
        text(f"lesson.policies.stop.{trace.stop}", updates=trace.n_iter),
        f"{example.clusters_left} / {K}",
        text(library) if library in text else "–",
    )


def show_keep(s: Settings) -> str:
    text = s.text
    lucky, unlucky = (from_partition("keep", seed) for seed in (RECOVERING_SEED, BREAKING_SEED))
    show_task(text("lesson.keep.task"))
    reels = [
        _story_of_waiting(lucky, text, text("lesson.keep.lucky")),
        _story_of_waiting(unlucky, text, text("lesson.keep.unlucky")),
    ]
    play(s, lucky.data, [brief(reel) for reel in reels], Options(side="none"))
    return text("lesson.keep.takeaway", lucky=lucky.clusters_left, unlucky=unlucky.clusters_left)


def _story_of_waiting(example: Example, text: Texts, title: str = "") -> Reel:
    """Says when the emptied cluster wins points again, or that it never does."""
    cluster, reel = example.emptied, example.reel(text, title)
    sizes = example.trace.size_history[:, cluster]
    for step in range(example.failing_step, len(sizes)):
        if sizes[step]:
            note = text("lesson.keep.won_back", cluster=cluster, count=int(sizes[step]))
            halo = Mark("halo", reel.frames[step].centroids[cluster])
            return marked(retold(reel, {step: note}), [step], halo)
    return retold(reel, {len(sizes) - 1: text("lesson.keep.never", cluster=cluster)})


def show_origin(s: Settings) -> str:
    text = s.text
    examples = {name: from_partition("origin", shift=shift) for name, shift in SHIFTS.items()}
    labels = {name: text(f"lesson.origin.{name}", shift=shift) for name, shift in SHIFTS.items()}
    example = examples[s.zero]

    tied = tie("zero", s.zero, lambda s, name: s.but(zero=name, step="last"))
    segmented(show_task(text("lesson.origin.task")), text("lesson.origin.choose"), labels, **tied)
    zero = Mark("cross", np.zeros(2), label=text("lesson.origin.zero"))
    reel = marked(_story_of_waiting(example, text), range(example.failing_step + 1), zero)
    play(s, example.data, [reel], Options(side="numbers"))
    near, far = (number(each.trace.inertia, 3) for each in examples.values())
    return text("lesson.origin.takeaway", near=near, far=far)


def _policy_name(name: str, text: Texts) -> str:
    return text(f"names.policy.{name}.name")


SCREENS = (
    Screen("repair", show_repair),
    Screen("policies", show_policies),
    Screen("keep", show_keep),
    Screen("origin", show_origin),
)
