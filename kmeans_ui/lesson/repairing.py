"""Part 2: the same failure under each policy."""

import numpy as np
import streamlit as st

from kmeans_core.empty_clusters import POLICIES
from kmeans_ui.address import (
    Setting,
    address,
    at_most,
    one_of,
    several_of,
    tie_widget,
)
from kmeans_ui.figures import show_table
from kmeans_ui.lesson.examples import BREAKING_SEED, RECOVERING_SEED, Example, K, from_partition
from kmeans_ui.lesson.stage import Screen, marked, play, retold, show_task
from kmeans_ui.player import Mark, Options, Reel, brief
from kmeans_ui.texts import LANGUAGE, catalogue, number, text

MOST_PANELS = 4
SHIFTS = {"near": 0, "far": 20}  # added to every coordinate


_parse_repairs = at_most(MOST_PANELS, several_of(POLICIES), "lesson.repair.too_many")


REPAIRS: Setting[list[str]] = Setting("repairs", ["keep", "farthest"], _parse_repairs, ",".join)
ZERO: Setting[str] = Setting("zero", "near", one_of(SHIFTS))


def show_repair() -> str:
    names, chosen = {name: _policy_name(name) for name in POLICIES}, REPAIRS.get()
    step = from_partition("keep").failing_step + 1

    def choose(policies: list[str]) -> None:
        REPAIRS.set(policies)
        address().cue_step(step)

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
        **tie_widget(f"lesson_repairs_{LANGUAGE.get()}", chosen, choose),
    )
    if examples := [from_partition(name) for name in chosen]:
        reels = [brief(example.reel(names[example.on_empty])) for example in examples]
        play("repair", examples[0].data, reels, Options(side="none"))
    else:
        st.info(text("lesson.repair.none_chosen"))
    return text("lesson.repair.takeaway")


def show_policies() -> str:
    examples = [from_partition(name) for name in POLICIES]
    show_task(text("lesson.policies.task"))
    columns = ("policy", "does", "inertia", "updates", "left", "as_in")
    head = [text(f"lesson.policies.{column}") for column in columns]
    show_table(head, map(_outcome, examples), text("lesson.policies.title"))
    st.caption(text("lesson.policies.caveat"))
    finished = [each.trace.inertia for each in examples if each.trace.stop == "converged"]
    return text("lesson.policies.takeaway", low=min(finished), high=max(finished))


def _outcome(example: Example) -> tuple[object, ...]:
    name, trace = example.on_empty, example.trace
    library = f"lesson.library.{name}"
    return (
        _policy_name(name),
        text(f"names.policy.{name}.about"),
        number(trace.inertia),
        text(f"lesson.policies.stop.{trace.stop}", updates=trace.n_iter),
        f"{example.clusters_left} / {K}",
        text(library) if library in catalogue(LANGUAGE.get()) else "–",
    )


def show_keep() -> str:
    lucky, unlucky = (from_partition("keep", seed) for seed in (RECOVERING_SEED, BREAKING_SEED))
    show_task(text("lesson.keep.task"))
    reels = [
        _story_of_waiting(lucky, text("lesson.keep.lucky")),
        _story_of_waiting(unlucky, text("lesson.keep.unlucky")),
    ]
    play("keep", lucky.data, [brief(reel) for reel in reels], Options(side="none"))
    return text("lesson.keep.takeaway", lucky=lucky.clusters_left, unlucky=unlucky.clusters_left)


def _story_of_waiting(example: Example, title: str = "") -> Reel:
    """Says when the emptied cluster wins points again, or that it never does."""
    cluster, reel = example.emptied, example.reel(title)
    sizes = example.trace.size_history[:, cluster]
    for step in range(example.failing_step, len(sizes)):
        if sizes[step]:
            note = text("lesson.keep.won_back", cluster=cluster, count=int(sizes[step]))
            halo = Mark("halo", reel.frames[step].centroids[cluster])
            return marked(retold(reel, {step: note}), [step], halo)
    return retold(reel, {len(sizes) - 1: text("lesson.keep.never", cluster=cluster)})


def show_origin() -> str:
    examples = {name: from_partition("origin", shift=shift) for name, shift in SHIFTS.items()}
    labels = {name: text(f"lesson.origin.{name}", shift=shift) for name, shift in SHIFTS.items()}
    example = examples[ZERO.get()]

    def choose(name: str) -> None:
        ZERO.set(name)
        address().cue_step("last")

    show_task(text("lesson.origin.task")).segmented_control(
        text("lesson.origin.choose"),
        list(SHIFTS),
        format_func=labels.__getitem__,
        required=True,
        label_visibility="collapsed",
        **tie_widget(f"lesson_zero_{LANGUAGE.get()}", ZERO.get(), choose),
    )
    zero = Mark("cross", np.zeros(2), label=text("lesson.origin.zero"))
    reel = marked(_story_of_waiting(example), range(example.failing_step + 1), zero)
    play("origin", example.data, [reel], Options(side="numbers"))
    near, far = (each.trace.inertia for each in examples.values())
    return text("lesson.origin.takeaway", near=near, far=far)


def _policy_name(name: str) -> str:
    return text(f"names.policy.{name}.name")


SCREENS = (
    Screen("repair", show_repair),
    Screen("policies", show_policies),
    Screen("keep", show_keep),
    Screen("origin", show_origin),
)
