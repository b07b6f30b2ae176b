"""Holds each sentence of the lesson on k-means' limits to its run."""

import re
from itertools import permutations, product

import numpy as np
import pytest
from sklearn.cluster import DBSCAN, KMeans
from sklearn.metrics import adjusted_rand_score

from kmeans_core import search
from kmeans_core.data.generators import classic, penguins
from kmeans_core.methods import gaussian_mixture
from kmeans_ui.session.settings import SCREENS
from kmeans_ui.views.lesson import seeded_run
from kmeans_ui.views.limits import mixtures, pairs
from kmeans_ui.views.limits.page import PARTS
from tests.ui.pages import (
    SHOPS,
    alerts,
    centroids_at,
    frames_of,
    labels_at,
    played,
    press,
    send,
    settings_of,
    takeaway,
    upload,
    words,
)


def wrong(truth, labels):
    orders = permutations(range(max(truth.max(), labels.max()) + 1))
    return min(np.count_nonzero(np.array(order)[truth] != labels) for order in orders)


def is_graded_truly(frames, truth):
    count, last = wrong(truth, labels_at(frames)), frames[-1]
    said = re.search(r"(\d+) of the|All \d+", last["sentence"])
    return int(said[1] or 0) == count == len(last["rows"])


def both(app):
    return frames_of(app, 0), frames_of(app, 1)


@pytest.mark.parametrize("language", ["en", "ja"])
def test_continue_walks_every_screen(open_app, language):
    assert tuple(screen.name for part in PARTS.values() for screen in part) == SCREENS["limits"]
    app = open_app("limits", lang=language)
    for name in SCREENS["limits"]:
        assert not (app.exception or app.error or app.warning) and len(played(app)["reels"]) == 2
        assert app.button(f"lesson_open_{name}").proto.type == "primary"
        if name != "yours":
            app.button("lesson_continue").click().run()


def test_the_unit_decides_unless_the_columns_are_standardised(open_app):
    sample, endings = penguins((0, 2)), {}
    for unit, grams, column in (("g", 1, 1), ("kg", 1000, 0)):
        app, points = open_app("limits", unit=unit), sample.points / [1, grams]
        raw, standardised = both(app)
        assert is_graded_truly(raw, sample.truth) and is_graded_truly(standardised, sample.truth)
        start = centroids_at(raw, 0) * points.std(axis=0) + points.mean(axis=0)
        np.testing.assert_array_equal(
            labels_at(raw), KMeans(3, init=start, tol=0).fit_predict(points)
        )
        np.testing.assert_allclose(played(app)["reels"][0]["stretch"], points.std(axis=0))
        share = float(re.search(r"([\d.]+)%", takeaway(app))[1]) / 100
        assert share == pytest.approx(
            points.var(axis=0)[column] / points.var(axis=0).sum(), abs=0.005
        )
        endings[unit] = labels_at(raw), labels_at(standardised)
    scores = [adjusted_rand_score(sample.truth, labels) for labels in endings["g"]]
    assert scores == pytest.approx([0.32, 0.75], abs=0.005)
    assert adjusted_rand_score(endings["g"][0], endings["kg"][0]) < 0.5
    np.testing.assert_array_equal(endings["g"][1], endings["kg"][1])


def test_the_centroid_follows_the_point_and_the_medoid_stays_wherever_it_is_dragged(open_app):
    app = open_app("limits", part="outlier")
    calm = [centroids_at(frames) for frames in both(app)]
    assert not takeaway(app)
    for place in product((-8, 0.5, 8), (-6.5, 1, 8)):
        means, medoids = both(send(app, type="place", places=[place]))
        cluster = labels_at(means)[10]
        shift = np.linalg.norm(centroids_at(means)[cluster] - calm[0][cluster])
        assert f"centroid {cluster} off its place, by {shift:.2g}." in means[-1]["sentence"]
        np.testing.assert_array_equal(centroids_at(medoids), calm[1])
        assert "stays" in medoids[-1]["sentence"] and takeaway(app)
    assert settings_of(press(app, "Put it back")).stray == ()


@pytest.mark.parametrize("shape", mixtures.SEEDS)
def test_the_mixture_finds_the_shapes_that_the_best_k_means_cannot(open_app, shape):
    data = pairs.shape_data(shape, 3)
    means, mixture = both(open_app("limits", part="shapes", shape=shape))
    np.testing.assert_array_equal(centroids_at(means, 0), centroids_at(mixture, 0))
    assert is_graded_truly(means, data.truth) and is_graded_truly(mixture, data.truth)
    assert wrong(data.truth, labels_at(mixture)) <= 2
    assert (wrong(data.truth, labels_at(means)) > 20) == (shape != "round")
    assert means[-1]["objective"] < 1.01 * search(data.points, 3).inertia
    assert (np.diff([frame["objective"] for frame in mixture[1:]]) >= 0).all()
    for mark in means[-1]["marks"][1:]:  # the cross and the border's name
        nearest, second, _ = np.sort(np.linalg.norm(centroids_at(means) - mark["at"], axis=1))
        assert nearest == pytest.approx(second)


def test_a_mixture_can_get_stuck_from_other_starts():
    data = pairs.shape_data("stretched", 3)
    starts = (seeded_run(data, 3, seed).centroid_history[0] for seed in range(6))
    ends = [list(gaussian_mixture(data.points, start, tol=1e-6))[-1] for start in starts]
    assert any(end.converged and wrong(data.truth, end.labels) > 50 for end in ends)


def test_a_shrinking_variance_ends_in_k_means(open_app):
    [hard], soft = both(open_app("limits", part="soft"))
    raw = classic("faithful").points
    points, counts = (raw - raw.mean(axis=0)) / raw.std(axis=0), []
    assert sorted(np.bincount(hard["labels"])) == [98, 174]
    assert ((points - centroids_at([hard])[hard["labels"]]) ** 2).sum() == pytest.approx(
        79.576, abs=1e-3
    )
    for frame, variance in zip(soft, mixtures.VARIANCES, strict=True):
        near, far = np.sort(((points[:, None] - centroids_at([frame])) ** 2).sum(axis=2), axis=1).T
        counts.append(np.count_nonzero(1 / (1 + np.exp((near - far) / (2 * variance))) < 0.99))
        assert f"Variance {variance}: {counts[-1] or 'no'} point" in frame["sentence"]
        np.testing.assert_allclose(frame["covariances"], np.tile([variance, 0, 0, variance], 2))
        gap = np.linalg.norm(centroids_at([frame]) - centroids_at([hard]), axis=1).max()
        assert not counts[-1] or float(
            re.search(r"within (\S+)", frame["sentence"])[1]
        ) == pytest.approx(gap, rel=0.05)
    assert counts == sorted(counts, reverse=True) and "those of k-means" in soft[-1]["sentence"]
    np.testing.assert_array_equal(soft[-1]["labels"], hard["labels"])


def test_only_equal_rows_collapse_a_gaussian_and_the_floor_is_as_stated(open_app):
    calm = open_app("limits", part="collapse")
    assert "spread out" in takeaway(calm) and not any(frame["note"] for frame in frames_of(calm, 1))
    app = open_app("limits", part="collapse", copies=1)
    last = frames_of(app, 1)[-1]
    assert "Gaussian 2 has collapsed" in last["note"] and "0.000001" in last["note"]
    variances = last["covariances"].reshape(3, 2, 2)[2].diagonal()
    np.testing.assert_allclose(variances, 1e-6 * mixtures.with_copies(True).points.var(axis=0))
    assert "empty cluster" in takeaway(app)


@pytest.mark.parametrize("shape", ["moons", "rings", "round"])
def test_dbscan_follows_the_curves(open_app, shape):
    data = pairs.shape_data(shape, 2)
    means, dbscan = both(open_app("limits", part="curves", shape=shape))
    reach = float(re.search(r"within (\S+)", dbscan[0]["sentence"])[1])
    np.testing.assert_array_equal(labels_at(dbscan), DBSCAN(reach).fit_predict(data.points))
    assert wrong(data.truth, labels_at(dbscan)) == 0 and "found 2 clusters" in dbscan[1]["sentence"]
    assert (wrong(data.truth, labels_at(means)) > 50) == (shape != "round")
    assert is_graded_truly(means, data.truth) and is_graded_truly(dbscan, data.truth)


@pytest.mark.parametrize("k", range(2, 7))
def test_even_points_get_k_clusters(open_app, k):
    app = open_app("limits", part="none", cuts=k)
    one, other = map(labels_at, both(app))
    assert len(set(one)) == len(set(other)) == k
    assert f"get {k} tidy" in takeaway(
        app
    ) and f"on {100 * wrong(one, other) / 300:.2g}%" in takeaway(app)


def test_choose_k_finds_no_clusters_there(open_app):
    app = press(open_app("limits", part="none"), "Test these points")
    assert (settings_of(app).page, settings_of(app).data) == ("choose_k", "uniform")
    assert not any(button.label.startswith("Use K") for button in app.button)


@pytest.mark.parametrize(("rival", "most"), [("mixture", 20_000), ("medoids", 3_000)])
def test_large_data_is_sampled_and_both_start_alike(open_app, rival, most):
    app = open_app("limits", part="yours", rival=rival, n=30_000, k=3, start="0_0~5_5~-5_1")
    means, other = both(app)
    assert f"random {most:,} of the 30,000 rows" in played(app)["caption"]
    assert (
        centroids_at(means, 0).tolist()
        == centroids_at(other, 0).tolist()
        == [[0, 0], [5, 5], [-5, 1]]
    )
    count = wrong(labels_at(means), labels_at(other))
    assert len(labels_at(other)) == most and (
        f"on {count:,} point" if count else "same clusters"
    ) in takeaway(app)


def test_an_ellipse_in_a_projection_is_that_of_the_projected_points(open_app):
    app = open_app("limits", part="yours", data="wine")
    view, mixture = played(app)["view"], frames_of(app, 1)
    flat = view["origin"] + view["unit"] * np.column_stack([view["x"], view["y"]])
    shares = mixture[1]["percents"].reshape(-1, 3)
    expected = [np.cov(flat.T, aweights=share, bias=True) for share in shares.T]
    np.testing.assert_allclose(mixture[2]["covariances"].reshape(3, 2, 2), expected, atol=0.01)


@pytest.mark.parametrize("rival", ["mixture", "medoids"])
@pytest.mark.parametrize(
    "settings",
    [
        {"data": "digits"},
        {"data": "photo"},
        {"data": "typed", "points": "0~0~0~5~9"},
        {"k": 1},
        {"init": "unit-box", "on_empty": "nan"},
    ],
)
def test_any_data_can_take_its_turn(open_app, rival, settings):
    app = open_app("limits", part="yours", rival=rival, **settings)
    assert not alerts(app) and takeaway(app)


def test_an_upload_takes_its_turn_and_bad_data_is_refused(open_app):
    app = upload(open_app("limits", part="yours", data="upload"), SHOPS)
    assert "Your own file" in words(app) and len(labels_at(frames_of(app, 1))) == 10
    assert "at most 50 columns" in alerts(open_app("limits", part="yours", data="digits", k=40))
    assert open_app("limits", part="yours", data="drawn").error


@pytest.mark.parametrize(
    ("data", "part"),
    [
        *[("stretched", "shapes"), ("unequal-spread", "shapes"), ("unequal-size", "shapes")],
        *[("moons", "curves"), ("rings", "curves"), ("uniform", "none")],
    ],
)
def test_each_failing_shape_links_to_its_screen(open_app, data, part):
    app = open_app(data=data)
    points = played(app)["view"]["x"]
    s = settings_of(send(app, **played(app)["options"]["link"][1]))
    assert (s.page, s.part) == ("limits", part)
    np.testing.assert_array_equal(played(app)["view"]["x"], points)


def test_one_column_that_dominates_is_named_until_the_data_is_standardised(open_app):
    shown = played(open_app(data="wine", standardise=0))
    assert "proline alone holds 99.8%" in shown["caption"]
    assert "part=units" in shown["options"]["link"][1]["settings"]
    for calm in ({"data": "wine"}, {"data": "iris"}, {"centres": 2}):
        assert played(open_app(**calm))["options"]["link"] is None
