"""Holds each sentence of the tour to its run, with arithmetic of its own."""

import re
from itertools import pairwise

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

from kmeans_core.data.generators import penguins
from kmeans_ui.session.settings import SCREENS
from kmeans_ui.texts import catalogue
from kmeans_ui.views.tour.page import PARTS
from tests.ui.pages import (
    centroids_at,
    frames_of,
    labels_at,
    played,
    press,
    send,
    settings_of,
    takeaway,
)

PENGUINS = penguins()
POINTS = (PENGUINS.points - PENGUINS.points.mean(axis=0)) / PENGUINS.points.std(axis=0)
POOR, GOOD = [[-1, -1], [1, -1], [0, 2]], [[-1, -1], [1, -0.5], [0.7, 1]]
PLAYED = {"guess": 3, "placed": "-1_-1~1_-0.5~0.7_1", "earlier": "0_0~1_1~2_2", "centre": "0_0"}


def squared(centroids, points=POINTS):
    return ((points[:, None] - np.array(centroids)) ** 2).sum(axis=2)


def lowest(k):
    return KMeans(k, n_init=50, random_state=0).fit(POINTS).inertia_


def drawn_points(app):
    view = played(app)["view"]
    return view["origin"] + view["unit"] * np.column_stack([view["x"], view["y"]]).astype(float)


@pytest.mark.parametrize("language", ["en", "ja"])
def test_continue_walks_every_screen(open_app, language):
    assert tuple(screen.name for part in PARTS.values() for screen in part) == SCREENS["tour"]
    app = open_app("tour", lang=language)
    for name in SCREENS["tour"]:
        assert not (app.exception or app.error or app.warning)
        assert app.button(f"lesson_open_{name}").proto.type == "primary"
        if name != "colours":
            app.button("lesson_continue").click().run()


@pytest.mark.parametrize("part", SCREENS["tour"])
def test_no_screen_has_more_than_fifty_words(open_app, part):
    app = open_app("tour", part=part, **PLAYED)
    around = f"{app.main.markdown[0].value} {takeaway(app).removeprefix('**Take away:**')}"
    assert takeaway(app)
    assert max(len(f"{around} {frame['sentence']}".split()) for frame in frames_of(app)) <= 50


@pytest.mark.parametrize(
    "word", ["centre", "score", "squared", "assign", "update", "mean", "cluster"]
)
def test_a_word_is_set_off_and_explained_where_it_first_appears(word):
    texts = catalogue("en")
    said = (
        texts[key]
        for screen in SCREENS["tour"]
        for key in texts
        if key.startswith(f"tour.{screen}.") and not key.endswith("title")
    )
    first = next(words for words in said if re.search(rf"\b{word}s?\b(?<!means)", words, re.I))
    assert re.search(rf"\*\*{word}s?\*\*|average position: their {word}", first, re.I)


def test_the_ringed_penguin_has_those_measurements_and_nothing_tells_the_species(open_app):
    app = open_app("tour")
    [frame], view = frames_of(app), played(app)["view"]
    bill, flipper = PENGUINS.points[squared([frame["marks"][0]["at"]]).argmin()]
    assert f"a {bill:g} mm bill (its beak) and {flipper:g} mm flippers" in frame["sentence"]
    assert view["truth"] is None and "three" not in played(app)["caption"] and not takeaway(app)
    np.testing.assert_allclose(
        view["units"], np.transpose([PENGUINS.points.mean(0), PENGUINS.points.std(0)])
    )


def test_the_score_is_the_total_of_the_squared_distances_and_a_drag_is_judged(open_app):
    app = open_app("tour", part="score")
    assert len(frames_of(app)[0]["centroids"]) == 0
    [frame] = frames_of(send(app, type="place", places=POOR))
    poor = squared(POOR).min(axis=1).sum()
    assert frame["objective"] == pytest.approx(poor) and not takeaway(app)
    np.testing.assert_array_equal(frame["labels"], squared(POOR).argmin(axis=1))
    assert (
        frames_of(send(app, type="place", places=GOOD))[0]["sentence"]
        == f"Better! It was {poor:.0f}."
    )
    assert f"down to {lowest(3):.0f}," in takeaway(app)
    assert frames_of(send(app, type="place", places=GOOD))[0]["sentence"].startswith("No change")
    assert frames_of(send(app, type="place", places=POOR))[0]["sentence"].startswith("Worse")


@pytest.mark.parametrize("placed", [{}, {"placed": "0_0~0_0~9_9"}, PLAYED])
def test_assigning_only_shortens_lines(open_app, placed):
    frames = frames_of(open_app("tour", part="assign", **placed))
    to_all, rows = squared(centroids_at(frames)), np.arange(len(POINTS))
    before, after = labels_at(frames, 0), labels_at(frames, 1)
    moved = before != after
    assert (to_all[rows, after] < to_all[rows, before])[moved].all()
    assert frames[1]["sentence"].startswith(f"{moved.sum()} dots switched to a nearer")
    assert frames[1]["sentence"].endswith(f"fell from {to_all[rows, before].sum():,.0f}.")
    assert frames[1]["objective"] == pytest.approx(to_all.min(axis=1).sum())


def test_the_best_spot_is_the_mean(open_app):
    app = send(open_app("tour", part="update"), type="place", places=[[-1, 0]])
    points, (before, after) = drawn_points(app), frames_of(app)
    np.testing.assert_allclose(after["centroids"], points.mean(axis=0), atol=1e-6)
    yours = squared([[-1, 0]], points).sum()
    assert (
        before["objective"] == pytest.approx(yours) and f"scored {yours:.3g}." in after["sentence"]
    )
    assert after["objective"] == pytest.approx(points.var(axis=0).sum() * len(points))


def test_the_run_goes_down_stops_and_finds_the_species(open_app):
    *frames, reveal = frames_of(open_app("tour", part="repeat"))
    assert squared(centroids_at(frames, 0)).min(axis=0).max() < 1e-20
    scores = [frame["objective"] for frame in frames[1:-1]]
    assert all(later < earlier for earlier, later in pairwise(scores))
    for step in range(3, len(frames), 2):
        switched = np.count_nonzero(labels_at(frames, step) != labels_at(frames, step - 1))
        assert frames[step]["sentence"].startswith(f"{switched or 'No'} dot")
    found = labels_at(frames)
    assert adjusted_rand_score(PENGUINS.truth, found) == pytest.approx(0.89, abs=0.005)
    strays = sum(
        np.sum(PENGUINS.truth[found == k] != np.bincount(PENGUINS.truth[found == k]).argmax())
        for k in range(3)
    )
    assert f"only {strays} of 342 penguins" in reveal["sentence"] and len(reveal["rows"]) == strays
    assert adjusted_rand_score(PENGUINS.truth, labels_at([*frames, reveal])) == 1
    for kind, mark in enumerate(reveal["marks"]):
        assert (
            PENGUINS.classes[PENGUINS.truth[squared([mark["at"]]).argmin()]]
            == mark["label"]
            == PENGUINS.classes[kind]
        )


def test_the_stuck_run_cannot_move_and_another_start_beats_it(open_app):
    frames = frames_of(open_app("tour", part="stuck"))
    for start, end in ((0, 1), (2, 3)):
        assert squared(centroids_at(frames, start)).min(axis=0).max() < 1e-20
        ending = KMeans(3, init=centroids_at(frames, start), tol=0).fit(POINTS)
        np.testing.assert_allclose(centroids_at(frames, end), ending.cluster_centers_)
    stuck, good = frames[1]["objective"], frames[3]["objective"]
    assert good == pytest.approx(lowest(3)) and stuck > 1.25 * good and frames[1]["marks"]
    assert np.count_nonzero(centroids_at(frames, 1)[:, 1] > 0.5) == 2  # in the top crowd
    assert re.findall(r"\d+", frames[3]["sentence"]) == [f"{good:.0f}", f"{stuck:.0f}"]


def test_more_groups_score_lower_and_the_gains_get_small_after_three(open_app):
    frames = frames_of(open_app("tour", part="groups", guess=4))
    scores = np.array([frame["objective"] for frame in frames])
    np.testing.assert_allclose(scores, [lowest(k) for k in range(1, 7)], rtol=2e-3)
    gains = -np.diff(scores.round())
    assert [frame["sentence"].split()[6] for frame in frames[1:]] == [
        f"{gain:.0f}." for gain in gains
    ]
    assert gains[0] > 4 * gains[1] > 8 * gains[2] > 0
    assert ["guess" in frame["sentence"] for frame in frames] == [k == 4 for k in range(1, 7)]


def test_a_group_keeps_its_colour_from_screen_to_screen(open_app):
    steps = {"assign": 1, "repeat": 9, "stuck": 3, "groups": 2}
    first, *others = (
        labels_at(frames_of(open_app("tour", part=part)), step) for part, step in steps.items()
    )
    assert all(np.mean(labels == first) > 0.98 for labels in others)


def test_the_photo_has_as_many_colours_as_is_said_and_leads_on(open_app):
    app = open_app("tour", part="colours")
    for frame in frames_of(app):
        used = {frame["colours"][label] for label in np.unique(frame["pixels"]["labels"])}
        assert f"just {len(used)} colours" in frame["sentence"]
    assert "CC BY" in played(app)["caption"]
    s = settings_of(press(app, "Play with the penguins"))
    assert (s.page, s.data) == ("step_through", "penguins")
