import numpy as np
from playwright.sync_api import expect

from kmeans_core import run
from kmeans_core.data.generators import blobs

POINTS = blobs(300, seed=7).points


def test_race_then_click_a_run_and_replay_it(visitor):
    visitor.open("/compare?data_seed=7&seed=1&seeds=5&on_empty=keep")
    with visitor.new_run():
        visitor.press("New starts")
    visitor.press("Next", 2)
    for panel, init in enumerate(("random-points", "greedy-k-means++")):
        racer = run(POINTS, 5, init, "keep", seed=2)
        np.testing.assert_array_equal(visitor.drawn("centroids", panel), racer.steps[2].centroids)

    visitor.page.get_by_role("radio", name="Many seeds").click()
    visitor.page.get_by_role("rowheader", name="scikit-learn").wait_for()
    visitor.settle()
    visitor.page.locator(".scatterlayer .trace").first.locator(".point").last.click(force=True)
    expect(visitor.player).to_contain_text("Random partition, seed 4")
    visitor.press("Last step")
    replayed = run(POINTS, 5, "random-partition", "keep", seed=4)
    np.testing.assert_array_equal(visitor.drawn("centroids"), replayed.centroids)
    visitor.press("← Back to the comparison")
    expect(visitor.page.get_by_role("rowheader", name="scikit-learn")).to_be_visible()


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
