"""The verdict on the last step, and the score's digits."""

import numpy as np
import pytest

from kmeans_core import search
from kmeans_core.data.generators import blobs
from kmeans_ui.shell.settling import subject_of
from kmeans_ui.texts import catalogue, told_apart
from tests.ui.pages import centroids_at, frames_of, labels_at, send, settings_of

BLOBS = blobs(300, 5, 1.0, 1318)


def test_a_stuck_run_is_told_from_a_perfect_one_and_its_fault_is_marked(open_app):
    good, stuck = (frames_of(open_app(seed=seed)) for seed in (1, 4))
    assert good[-1]["verdict"][:2] == [True, "As good as any known."] and not good[-1]["actions"]
    assert [frame["verdict"] for frame in stuck[:-1]] == [None] * (len(stuck) - 1)
    assert (stuck[-1]["score"], stuck[-1]["verdict"][:2]) == ("3,618", [False, "Stuck."])
    groups = [set(BLOBS.truth[labels_at(stuck) == k]) for k in range(5)]
    [wide] = (k for k in range(5) if len(groups[k]) == 2)
    one, other = (k for k in range(5) if groups.count(groups[k]) == 2)
    assert stuck[-1]["verdict"][2] == (
        f"A score of 620 is possible. Centroids {one}, {other} share one group. "
        f"Centroid {wide} covers 2 groups."
    )
    marked = [mark["at"] for mark in stuck[-1]["marks"]]
    np.testing.assert_array_equal(marked, centroids_at(stuck)[[one, other, wide]])


def test_one_click_tries_again_or_shows_better(open_app):
    for way, seed in ((0, 5), (1, 4)):
        app = open_app(seed=4)
        last = frames_of(send(app, **frames_of(app)[-1]["actions"][way][1]))[-1]
        assert last["verdict"][0] and (settings_of(app).seed, settings_of(app).step) == (
            seed,
            "last",
        )
        assert last["objective"] == pytest.approx(search(BLOBS.points, 5).inertia)


def test_a_near_miss_is_not_called_stuck(open_app):
    runs = [frames_of(open_app(data="iris", seed=seed))[-1] for seed in range(8)]
    near = next(each for each in runs if 78.853 < each["objective"] < 78.86)
    assert near["verdict"][:2] == [True, "Nearly as good as any known."]
    assert "0.0054% above" in near["verdict"][2] and "78.85" in near["verdict"][2]


@pytest.mark.parametrize(
    "settings", [{"max_iter": 1}, {"init": "random-partition", "on_empty": "stop"}]
)
def test_a_run_that_did_not_converge_is_not_judged(open_app, settings):
    assert frames_of(open_app(**settings))[-1]["verdict"] is None


def test_a_long_search_waits_for_a_click(open_app, monkeypatch):
    monkeypatch.setattr("kmeans_ui.views.step_through.ending.UNASKED_SEARCH_SECONDS", 0)
    app = open_app(data_seed=77)
    last = frames_of(app)[-1]
    [(_, message)] = last["actions"]
    assert last["verdict"] is None
    app.session_state["visit"].scratch["judge"] = message | {
        "subject": subject_of(settings_of(app))
    }
    assert frames_of(app.run())[-1]["verdict"]


@pytest.mark.parametrize(
    ("values", "shown"),
    [
        ([3618.23, 619.55], ["3,618", "620"]),
        ([900.13, 619.9, 619.55], ["900", "619.9", "619.5"]),
        ([33, 18.25, 14 / 3], ["33", "18.25", "4.67"]),
        ([204_770_060.2, 197_100_000.7], ["205,000,000", "197,000,000"]),
        ([0.3, 0.1 + 0.2, 0], ["0.3", "0.3", "0"]),
        ([-1130.31, -1130.264], ["-1,130.31", "-1,130.26"]),
    ],
)
def test_a_score_has_only_the_digits_that_show_its_change(values, shown):
    assert [told_apart(values)[value] for value in values] == shown


def test_a_falling_score_never_seems_to_rise_or_stand_still():
    random = np.random.default_rng(0)
    for _ in range(200):
        values = 10 ** random.uniform(-2, 8) * (1 + np.cumsum(10 ** random.uniform(-6, 0, 12)))
        shown = [float(words.replace(",", "")) for words in told_apart(values.tolist()).values()]
        assert (np.diff(shown) > 0).all(), shown


def test_l_has_one_name():
    texts = [*catalogue("en").values(), *catalogue("ja").values()]
    others = ("distortion", "inertia", "歪み")
    assert [
        t for t in texts if any(name in t.replace("{inertia}", "").lower() for name in others)
    ] == []
