import numpy as np
import pytest
from playwright.sync_api import expect

from kmeans_core import run, search
from kmeans_core.data.generators import blobs

POINTS = blobs(300, seed=7).points
WORDS_FIT = """() => {
    const main = document.querySelector("[data-testid=stMain]");
    const edge = main.getBoundingClientRect();
    const words = [...main.querySelectorAll("p, svg text")].filter(
        (each) => each.checkVisibility() && !each.closest("[data-testid=kmeans-player], details"),
    );
    const boxes = words.map((each) => each.getBoundingClientRect()).filter((box) => box.width > 1);
    const overlap = (a, b) =>
        Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
        Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
    return (
        words.every((each) => each.matches("text") || each.scrollWidth <= each.clientWidth + 1) &&
        boxes.every((box) => box.left >= edge.left && box.right <= edge.right) &&
        boxes.every((a, i) => boxes.slice(0, i).every((b) => !overlap(a, b)))
    );
}"""


def test_race_then_click_a_run_and_replay_it(visitor):
    visitor.open("/compare?data_seed=7&seed=1&seeds=5&on_empty=keep")
    with visitor.new_run():
        visitor.press("New starts")
    visitor.press("Next", 2)
    for panel, init in enumerate(("random-points", "greedy-k-means++")):
        racer = run(POINTS, 5, init, "keep", seed=2)
        np.testing.assert_array_equal(visitor.drawn("centroids", panel), racer.steps[2].centroids)

    visitor.page.get_by_role("radio", name="Many seeds").click()
    visitor.shows("scikit-learn KMeans")
    visitor.page.locator(".trace.bars").nth(2).locator(".point path").nth(7).click(force=True)
    expect(visitor.player).to_contain_text(", seed ")
    visitor.settle().press("Last step")
    query = visitor.query
    replayed = run(POINTS, 5, query["replay"], "keep", seed=int(query.get("replay_seed", 0)))
    np.testing.assert_array_equal(visitor.drawn("centroids"), replayed.centroids)
    assert replayed.inertia > 1.2 * search(POINTS, 5).inertia
    visitor.press("← Back to the comparison")
    visitor.shows("scikit-learn KMeans").page.get_by_text("The table, and more advice").click()
    expect(visitor.page.get_by_role("rowheader", name="scikit-learn")).to_be_visible()
    assert b"restarts_for_95_percent" in visitor.download("Table as CSV")


def test_one_click_leads_to_the_outlier_being_picked(visitor):
    visitor.open("/compare?compare=seeding")
    expect(visitor.player).to_contain_text("Seed 1.")
    visitor.press("Try Farthest first")
    visitor.shows("That is the outlier")
    assert visitor.step == 2


@pytest.mark.parametrize("lang", ["en", "ja"])
@pytest.mark.parametrize(
    ("view", "last"),
    [("seeds", ".ytick >> nth=8"), ("seeding", ".km-area"), ("optima", ".st-key-open_ending_5")],
)
def test_no_words_are_cut_off_or_overprinted(visitor, view, last, lang):
    visitor.open(f"/compare?compare={view}&lang={lang}&seeds=40", player=False)
    visitor.page.locator(last).wait_for()
    for width, height in ((1366, 657), (820, 1180), (844, 390), (390, 664)):
        visitor.page.set_viewport_size({"width": width, "height": height})
        visitor.settle().page.wait_for_timeout(500)  # charts follow a resize after a pause
        visitor.page.wait_for_function(WORDS_FIT)


def test_a_long_comparison_can_be_cancelled_by_button_or_by_a_change(visitor):
    visitor.open("/compare?compare=seeds&n=100000&k=12", player=False)
    main = visitor.page.get_by_test_id("stMain")
    start = main.get_by_role("button", name="Start", exact=True)
    start.click()
    expect(main.get_by_role("progressbar")).to_be_visible()
    visitor.button("Cancel").click()
    expect(main).to_contain_text("cancelled")
    start.click()
    expect(main.get_by_role("progressbar")).to_be_visible()
    visitor.fill("Clusters, K", 13)
    expect(main).to_contain_text("this may take about")
    expect(main.get_by_role("progressbar")).to_have_count(0)
