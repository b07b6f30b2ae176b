"""Holds what the lesson says to the runs that it shows."""

import re
from types import SimpleNamespace
from urllib.parse import parse_qsl

import numpy as np
import pytest
from scipy.cluster.vq import kmeans, kmeans2
from scipy.spatial import Delaunay
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans

from benchmarks.harness import ROOT
from kmeans_core import run
from kmeans_core.data.generators import blobs
from kmeans_core.empty_clusters import POLICIES
from kmeans_ui.session import settings
from kmeans_ui.texts import Texts, number
from kmeans_ui.views import lesson
from kmeans_ui.views.empty_clusters import examples
from kmeans_ui.views.empty_clusters.page import PARTS
from tests.ui.pages import cells_of, markup

SCREENS = settings.SCREENS["empty_clusters"]
POINTS = blobs(100, 5, seed=examples.DATA_SEED).points


def run_from_partition(on_empty, seed=examples.BREAKING_SEED, points=POINTS):
    return run(points, 5, "random-partition", on_empty, seed=seed)


BROKEN = run_from_partition("nan")
(EMPTIED,) = BROKEN.steps[1].empty


@pytest.fixture
def screen(open_app, monkeypatch):
    """Opens a screen, and gives what it says and what its player was handed."""
    shown = SimpleNamespace()

    def keep(s, data, reels, options, **_):
        vars(shown).update(points=data.points, reels=reels, options=options)
        shown.frames = reels[0].frames

    monkeypatch.setattr(lesson, "show_player", keep)

    def open_screen(part, **settings):
        shown.app = app = open_app("empty_clusters", part=part, **settings)
        shown.words = " ".join(each.value for each in app.main.markdown)
        shown.table = cells_of(markup(app))[1:]
        return shown

    return open_screen


def assert_plays(reel, trace):
    np.testing.assert_array_equal(
        [frame.centroids for frame in reel.frames], trace.centroid_history
    )


@pytest.mark.parametrize("language", ["en", "ja"])
def test_continue_walks_every_screen_and_each_has_a_takeaway(open_app, language):
    far = "99_0~0_1~0_2~0_3~0_4"
    app = open_app("empty_clusters", lang=language, rate_runs=10, map_runs=10, dragged=far)
    assert app.button("lesson_previous").disabled
    assert tuple(screen.name for part in PARTS.values() for screen in part) == SCREENS
    lead = f"**{Texts(language)('lesson.take_away')}** "
    for name in SCREENS:
        assert not (app.exception or app.error or app.warning)
        assert app.button(f"lesson_open_{name}").proto.type == "primary"
        assert app.main.markdown[-1].value.startswith(lead)
        if not app.button("lesson_continue").disabled:
            app.button("lesson_continue").click().run()
    assert app.button("lesson_continue").disabled


def test_the_means_crowd_and_one_is_shut_in(screen):
    shown = screen("break")
    assert_plays(shown.reels[0], BROKEN)
    start, mean = BROKEN.steps[0].centroids, [POINTS.mean(axis=0)]
    reach, nearest = map(float, re.findall(r"\d[\d.]*(?= )", shown.frames[0].note))
    assert reach - 0.1 < cdist(start, mean).max() <= reach < nearest
    assert nearest == pytest.approx(cdist(POINTS, mean).min(), abs=0.05)
    assert Delaunay(np.delete(start, EMPTIED, axis=0)).find_simplex(start[EMPTIED]) >= 0
    assert EMPTIED not in cdist(POINTS, start).argmin(axis=1)
    assert shown.frames[1].note.startswith(f"Cluster {EMPTIED} is empty")
    assert [frame.halts for frame in shown.frames].index(True) == 1
    left, right, bottom, top = shown.options.focus
    assert ((start > [left, bottom]) & (start < [right, top])).all()
    assert top - bottom < np.ptp(POINTS[:, 1]) / 2


def test_unguarded_numpy_does_what_the_lesson_says(screen):
    frames = screen("break").frames
    labels = BROKEN.steps[1].labels
    for update, assign in zip(frames[2::2], frames[3::2], strict=True):
        members = np.eye(5)[labels]
        with pytest.warns(RuntimeWarning) as caught:
            means = members.T @ POINTS / members.sum(axis=0)[:, None]
        np.testing.assert_allclose(update.centroids, means)
        labels = np.linalg.norm(POINTS[:, None] - means, axis=2).argmin(axis=1)
        assert set(labels) == {np.isnan(means[:, 0]).argmax()}
        assert assign.sizes[labels[0]] == 100 and f"into cluster {labels[0]}" in assign.sentence
    assert f"Centroid {EMPTIED} has vanished" in frames[2].note
    assert "(0, 0) ÷ 0 = (NaN, NaN)" in frames[2].note
    assert f"RuntimeWarning: {caught[0].message}" in frames[2].note
    assert "All 100 points" in frames[3].note
    assert all("The other 4 clusters" in frame.note for frame in frames[4::2])
    assert frames[5].note.startswith("Again") and "for ever" in frames[-1].note


def test_the_division_shows_the_runs_own_numbers(screen):
    shown = screen("division")
    assert len(shown.table) == 5 and f"Cluster {EMPTIED} is empty" in shown.words
    assert shown.table[EMPTIED] == [f"{EMPTIED} (empty)", "(0, 0)", "÷ 0", "= (NaN, NaN)"]
    for cluster in set(range(5)) - {EMPTIED}:
        members = POINTS[BROKEN.steps[1].labels == cluster]
        numbers = re.findall(r"-?[\d.]+", " ".join(shown.table[cluster]))
        expected = [cluster, *members.sum(axis=0), len(members), *members.mean(axis=0)]
        assert list(map(float, numbers)) == pytest.approx(expected, rel=1e-3)
    assert shown.app.code[0].value.startswith("RuntimeWarning: invalid value")


def test_a_far_centroid_breaks_a_healthy_run_and_there_is_a_way_back(screen):
    shown = screen("drag")
    assert shown.options.movable and shown.frames[-1].sizes.tolist() == [20] * 5
    healthy = shown.frames[0].centroids
    shown.app.button("lesson_send_away").click().run()
    assert shown.frames[1].empty == (0,) and "than to centroid 0" in shown.frames[1].note
    shown.app.button("lesson_put_back").click().run()
    np.testing.assert_array_equal(shown.frames[0].centroids, healthy)
    nudged = "~".join(f"{x + 0.5}_{y}" for x, y in healthy)
    shown = screen("drag", dragged=nudged)
    assert shown.frames[1].note.startswith("No cluster goes empty")
    assert not any(frame.empty for frame in shown.frames)


def test_repairs_play_the_same_start_side_by_side(screen):
    shown = screen("repair")
    assert len(shown.reels) == 2 and "comes at step 2" in shown.words
    names = ["origin", "random", "farthest", "split"]
    for name, reel in zip(names, screen("repair", repairs=",".join(names)).reels, strict=True):
        trace = run_from_partition(name)
        assert_plays(reel, trace)
        (jump,) = (mark for mark in reel.frames[2].marks if mark.kind == "jump")
        (repair,) = trace.steps[2].repairs
        assert jump.to == pytest.approx([0, 0] if name == "origin" else POINTS[repair.row])
        assert reel.frames[2].sentence.startswith(f"Cluster {EMPTIED} was empty")
    assert "Choose a policy" in screen("repair", repairs="").app.info[0].value


def test_the_table_gives_every_policys_outcome(screen):
    shown = screen("policies")
    traces = [run_from_partition(name) for name in POLICIES]
    assert [(row[2], int(row[3].split()[0]), row[4]) for row in shown.table] == [
        (
            f"{trace.inertia:,.0f}".replace("nan", "NaN"),
            trace.n_iter,
            f"{len(set(trace.labels))} / 5",
        )
        for trace in traces
    ]
    ends = [trace.inertia for trace in traces if trace.stop == "converged"]
    assert max(ends) > 2 * min(ends)
    assert f"score of {min(ends):,.0f} to {max(ends):,.0f}" in shown.words


@pytest.mark.filterwarnings("ignore:One of the clusters is empty")
def test_the_installed_libraries_do_what_the_table_says(screen):
    library = dict(zip(POLICIES, (row[5] for row in screen("policies").table), strict=True))
    start = BROKEN.steps[0].centroids.copy()
    results = {
        ("keep", "SciPy kmeans2"): kmeans2(POINTS, start, iter=50, minit="matrix")[0],
        ("drop", "SciPy kmeans,"): kmeans(POINTS, start)[0],
        ("farthest", "scikit-learn"): KMeans(5, init=start, tol=0).fit(POINTS).cluster_centers_,
    }
    for (policy, name), centroids in results.items():
        ours = run_from_partition(policy).centroids
        np.testing.assert_allclose(centroids, ours[~np.isnan(ours[:, 0])])
        assert name in library[policy]


def test_keep_wins_points_back_from_one_start_and_never_from_the_other(screen):
    shown = screen("keep")
    lucky, unlucky = (
        run_from_partition("keep", examples.RECOVERING_SEED),
        run_from_partition("keep"),
    )
    for reel, trace in zip(shown.reels, (lucky, unlucky), strict=True):
        assert_plays(reel, trace)
    (cluster,) = lucky.steps[1].empty
    step = next(i for i, sizes in enumerate(lucky.size_history) if i and sizes[cluster])
    won = f"Centroid {cluster} has won {lucky.size_history[step, cluster]} point"
    assert shown.reels[0].frames[step].note.startswith(won)
    assert not unlucky.size_history[1:, EMPTIED].any() and unlucky.stop == "converged"
    assert f"centroid {EMPTIED} never won" in shown.reels[1].frames[-1].sentence
    assert lucky.size_history[-1].all() and "5 clusters, start B with 4" in shown.words


def test_origin_depends_on_where_zero_is(screen):
    near, far = (run_from_partition("origin", points=POINTS + shift) for shift in (0, 20))
    np.testing.assert_allclose(far.steps[0].centroids - 20, near.steps[0].centroids)
    assert near.size_history[-1].all() and not far.size_history[1:, EMPTIED].any()
    for zero, trace in (("near", near), ("far", far)):
        shown = screen("origin", zero=zero)
        assert_plays(shown.reels[0], trace)
        assert ("never won" in shown.frames[-1].note) == (zero == "far")
    assert f"L = {near.inertia:,.0f}, or at {far.inertia:,.0f} once" in shown.words


def test_a_start_on_data_points_empties_at_the_second_assign(screen):
    shown = screen("later")
    points, frames = shown.points, shown.frames
    trace = run(points, 3, "random-points", "stop", seed=examples.FEW_SEED)
    assert_plays(shown.reels[0], trace)
    assert not cdist(frames[0].centroids, points).min(axis=1).any()
    assert frames[1].sizes.all() and frames[1].note.startswith("No cluster is empty")
    (cluster,) = trace.steps[3].empty
    rows = np.flatnonzero(trace.steps[2].labels == cluster)
    distances = cdist(points, frames[2].centroids)
    assert (
        f"watch centroid {cluster}" in shown.words and f"its {len(rows)} points" in frames[2].note
    )
    assert distances[:, cluster].min() > 2
    assert [mark.at.tolist() for mark in frames[2].marks] == points[rows].tolist()
    for row in rows:
        own, thief = distances[row, cluster], trace.labels[row]
        assert (
            f"#{row + 1} is {own:.2g} from centroid {cluster},"
            f" but only {distances[row, thief]:.2g} from centroid {thief}."
        ) in frames[3].note
    # No tie decides the story.
    for frame in frames:
        assert np.diff(np.sort(cdist(points, frame.centroids))[:, :2]).min() > 0.1


def failing_share(init, k, n, runs):
    traces = (run(blobs(n, k, seed=seed).points, k, init, seed=seed) for seed in range(runs))
    return np.mean([trace.had_empty for trace in traces])


def test_the_default_rates_are_those_of_fresh_blobs(screen):
    words = screen("rates").words
    assert "1,000 runs of each" in words and "fresh blobs: 100 points in 5 blobs" in words
    for init in ("random-partition", "random-points"):
        assert f"in {100 * failing_share(init, 5, 100, 1000):.2g}% of" in words


@pytest.mark.parametrize(("runs", "said"), [(200, "“Unit box”"), (10, "cannot tell the starts")])
def test_the_risk_is_shown_only_by_rates_that_differ(screen, runs, said):
    words = screen("rates", rate_k=2, rate_runs=runs).words
    assert said in words and "in 0% of the runs" not in words


def test_the_maps_takeaway_follows_its_initialiser(screen):
    share = np.mean([failing_share("bounding-box", 2, n, 20) for n in (20, 50, 100, 300, 1000)])
    words = screen("map", map_init="bounding-box", map_runs=20).words
    assert f"in {100 * share:.2g}% of these runs at K = 2," in words
    shown = screen("map", map_init="farthest-first", map_runs=10)
    assert "none of these 300 runs" in shown.words and not shown.app.main.selectbox[1:]


@pytest.mark.parametrize(
    ("part", "name", "value"),
    [
        ("nowhere", "part", None),
        ("repair", "repairs", "keep,drop,nan,stop,split"),
        ("drag", "dragged", "1_2~3_4"),
        ("drag", "dragged", ""),
        ("drag", "dragged", "1e300_0~0_1~0_2~0_3~0_4"),
        ("origin", "zero", "3"),
        ("rates", "rate_k", "500"),
    ],
)
def test_a_bad_value_in_a_link_is_named_and_the_screen_still_shows(screen, part, name, value):
    shown = screen(part, rate_runs=10, **({} if value is None else {name: value}))
    assert name in shown.app.warning[0].value and shown.app.button("lesson_continue")


def test_the_class_plans_links_open_and_its_answers_are_the_runs(screen):
    plans = (ROOT / "docs/teaching.md").read_text("utf-8").split("\n## ")
    (plan,) = (each for each in plans if each.startswith("Empty clusters"))
    links = [dict(parse_qsl(query)) for query in re.findall(r"/empty_clusters\?(.*?)\)", plan)]
    assert {link["part"] for link in links} | {"find"} == set(SCREENS)
    for link in links:
        assert not screen(**link, rate_runs=10, map_runs=10).app.warning
    assert f"Centroid {EMPTIED}. The others shut it in" in plan
    for trace in map(run_from_partition, ("keep", "farthest")):
        assert re.search(f"with {len(set(trace.labels))} .*?L = {number(trace.inertia, 3)}", plan)
    lucky = run_from_partition("keep", examples.RECOVERING_SEED)
    assert f"it does, at step {lucky.size_history[1:].all(axis=1).argmax() + 1}." in plan
