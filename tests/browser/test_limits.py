import numpy as np
from playwright.sync_api import expect

from kmeans_core import run
from kmeans_core.data.generators import stretched
from kmeans_core.methods import gaussian_mixture
from kmeans_ui.player import palette
from kmeans_ui.session.settings import SCREENS
from kmeans_ui.views.limits.mixtures import SEEDS


def test_the_whole_lesson(visitor):
    visitor.open("/limits")
    for screen in SCREENS["limits"]:
        if screen != "units":
            visitor.go_on(screen)
        expect(visitor.player.locator(".km-panel")).to_have_count(2)
        expect(visitor.takeaway).to_be_hidden()
        if screen == "outlier":
            visitor.press("Send it away")
        elif screen == "collapse":
            with visitor.new_run():
                visitor.page.get_by_text("12 points on one spot").click()
        if screen != "outlier":
            visitor.player.locator(".km-primary").click()
            visitor.press("Last step")
        expect(visitor.takeaway).to_be_visible()
        expect(visitor.takeaway).to_be_in_viewport(ratio=1)


def test_in_grams_the_borders_are_level(visitor):
    visitor.open("/limits?step=last")
    _, (bottom, top) = visitor.ranges()
    heights = sorted(y for x, y in visitor.drawn("cells") if x is not None and bottom < y < top)
    assert len(set(np.round(heights, 1))) == 2
    with visitor.new_run():
        visitor.page.get_by_text("Kilograms", exact=True).click()
    visitor.shows("Millimetres and kilograms")


def test_the_dragged_point_pulls_the_centroid_and_not_the_medoid(new_visitor):
    visitor = new_visitor(has_touch=True).open("/limits?part=outlier&step=last")
    for panel, gesture, place in ((0, visitor.drag, (7, 6)), (1, visitor.swipe, (-1, 7))):
        point = visitor.drawn("marks")[0]
        with visitor.new_run():
            gesture(visitor.pixel(*point, panel), visitor.pixel(*place, panel))
        np.testing.assert_allclose(visitor.drawn("marks")[0], place, atol=0.1)
        assert (
            visitor.drawn("centroids", 1)[1] == [0, -3] and visitor.drawn("centroids")[1][1] > -2.2
        )
    visitor.page.reload()
    np.testing.assert_allclose(visitor.shows("has pulled").drawn("marks")[0], place, atol=0.1)


def test_ellipses_colours_and_hover_are_the_mixtures(visitor):
    points = stretched(300, 1318).points
    start = run(points, 3, "random-points", seed=SEEDS["stretched"]).centroid_history[0]
    steps = list(gaussian_mixture(points, start, max_iter=3))
    visitor.open("/?data=stretched").press("See why")
    visitor.shows("Gaussian mixture").press("Next", 3)
    glides = """(next) => {
        const outline = () =>
            `${document.querySelectorAll(".km-stage")[1].picture.outlines.ellipses}`;
        const before = outline();
        next.click();
        const first = outline();
        const count = () => new Set([before, first, outline()]).size;
        return new Promise((done) => setTimeout(() => done(count()), 900));
    }"""
    assert visitor.button("Next").evaluate(glides) == 3
    outlines = np.array(visitor.settle().drawn("ellipses", 1), float).reshape(3, -1, 2)[:, :-1]
    for outline, mean, covariance in zip(
        outlines, steps[4].centroids, steps[4].covariances, strict=True
    ):
        np.testing.assert_allclose(
            ((outline - mean) @ np.linalg.inv(covariance) * (outline - mean)).sum(axis=1), 4
        )

    shares = steps[4].responsibilities
    gaps = np.sort(np.linalg.norm(points[:, None] - points, axis=2), axis=1)[:, 1]
    row = np.argmax(gaps * (shares.max(axis=1) < 0.8))
    x, y = visitor.pixel(*points[row], panel=1)
    visitor.page.mouse.move(x, y)
    top = shares[row].argmax()
    expect(visitor.player.get_by_role("tooltip")).to_contain_text(
        f"Responsibility of {top}: {shares[row, top]:.0%}"
    )
    drawn = visitor.colour_at(x, y, area=1)
    colours = [list(bytes.fromhex(palette.colour(k)[1:])) for k in range(3)]
    np.testing.assert_allclose(drawn, shares[row] @ colours, atol=5)
