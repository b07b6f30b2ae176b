import numpy as np
import pytest
from playwright.sync_api import expect

from kmeans_core import run
from kmeans_core.data.generators import blobs
from kmeans_ui.player import palette

DATA = "/?data=blobs&centres=4&data_seed=3&k=4&init=random-points&seed=2"


def trace_of(n):
    return run(blobs(n, 4, 1.0, 3).points, 4, "random-points", seed=2)


def test_the_first_screen_needs_no_set_up_and_no_scrolling(visitor):
    requests = []
    visitor.page.on("request", lambda request: requests.append(request.url))
    visitor.open()
    main = visitor.page.get_by_test_id("stMain")
    assert main.evaluate("(node) => node.scrollHeight - node.clientHeight") <= 0
    picture = visitor.player.locator(".km-stage").bounding_box()
    assert picture["width"] > 1366 / 2 and picture["height"] > 768 * 0.7
    expect(visitor.button("Next: assign")).to_be_in_viewport(ratio=1)
    expect(visitor.button("New start")).to_be_in_viewport(ratio=1)
    visitor.press("Last step")
    assert 6 <= (visitor.step - 1) / 2 <= 12
    expect(visitor.player).to_contain_text("the run converged")
    assert [url for url in requests if not url.startswith((visitor.url, "blob:", "data:"))] == []


@pytest.mark.parametrize("n", [300, 30_000])
def test_each_step_shows_the_engines_run_without_asking_the_server(visitor, n):
    sent = []
    visitor.page.on("websocket", lambda socket: socket.on("framesent", sent.append))
    visitor.open(f"{DATA}&n={n}")
    visitor.page.get_by_label("Speed").select_option("8")
    trace, sent_before = trace_of(n), len(sent)
    for index in range(1, 5):
        step = trace.steps[index]
        visitor.press(f"Next: {step.phase}")
        assert visitor.step == index
        np.testing.assert_array_equal(visitor.drawn("centroids"), step.centroids)
        sizes = visitor.player.locator(".km-size > :last-child").all_inner_texts()
        assert sizes == [f"{size:,}" for size in np.bincount(step.labels)]
    visitor.press("Back")
    switched = np.count_nonzero(trace.steps[3].labels != trace.steps[2].labels)
    expect(visitor.player.locator(".km-sentence")).to_have_text(
        f"{switched:,} points switched cluster."
    )
    assert len(sent) == sent_before > 0


@pytest.mark.parametrize("n", [300, 30_000])
def test_colour_and_hover_follow_the_step_both_ways(visitor, n):
    trace = trace_of(n)
    first, last = trace.steps[1].labels, trace.labels
    switchers = np.flatnonzero(first != last)
    gaps = [
        np.partition(np.hypot(*(trace.points - trace.points[row]).T), 1)[1]
        for row in switchers[:300]
    ]
    row = switchers[np.argmax(gaps)]
    visitor.open(f"{DATA}&n={n}&step=last")
    for step, labels in ((len(trace.steps) - 1, last), (1, first)):
        visitor.player.get_by_role("slider").fill(str(step))
        x, y = visitor.pixel(*trace.points[row])
        visitor.page.mouse.move(x + 3, y)
        visitor.page.mouse.move(x, y)
        tooltip = visitor.player.get_by_role("tooltip")
        expect(tooltip).to_contain_text(f"Row {row + 1:,}Cluster {labels[row]}")
        np.testing.assert_allclose(
            visitor.colour_at(x, y), list(bytes.fromhex(palette.colour(labels[row])[1:])), atol=4
        )


def test_keys_play_and_the_address(visitor):
    visitor.open(f"{DATA}&step=2")
    keyboard = visitor.page.keyboard
    for key, step in (("ArrowRight", 3), ("ArrowRight", 4), ("ArrowLeft", 3)):
        keyboard.press(key)
        assert visitor.step == step
    visitor.page.wait_for_url("**step=3*")
    visitor.page.get_by_label("Speed").select_option("8")
    visitor.press("First step")
    keyboard.press("Space")
    expect(visitor.player).to_have_attribute("data-step", str(len(trace_of(300).steps) - 1))
    expect(visitor.button("Play")).to_be_visible()


def test_zoom_survives_a_step_at_equal_scale(visitor):
    visitor.open(DATA)
    whole = visitor.ranges()
    area = visitor.player.locator(".km-area").bounding_box()
    visitor.drag((area["x"] + 8, area["y"] + 8), (area["x"] + 300, area["y"] + 200))
    expect(visitor.button("Show everything")).to_be_visible()
    zoomed = visitor.ranges()
    visitor.press("Next", 2)
    np.testing.assert_allclose(visitor.ranges(), zoomed)
    width, height = np.ptp(zoomed, axis=1)
    assert width < np.ptp(whole[0]) / 2
    assert width / height == pytest.approx(area["width"] / area["height"])
    visitor.press("Show everything")
    np.testing.assert_allclose(visitor.ranges(), whole)


def test_cell_corners_are_never_nearer_another_centroid(visitor):
    visitor.open(f"{DATA}&step=2")
    centroids, cluster = np.array(visitor.drawn("centroids")), 0
    for corner in visitor.drawn("cells"):
        if corner[0] is None:
            cluster += 1
            continue
        distances = np.hypot(*(centroids - corner).T)
        assert distances[cluster] == pytest.approx(distances.min())
    assert cluster == 4
    visitor.switch("Voronoi cells", on=False)
    assert visitor.drawn("cells") == []


def test_new_start_keeps_the_data_and_the_back_button_undoes_it(visitor):
    visitor.open(DATA)
    with visitor.new_run():
        visitor.press("New start")
    assert visitor.query["seed"] == "3"
    start = run(blobs(300, 4, 1.0, 3).points, 4, "random-points", seed=3).steps[0].centroids
    np.testing.assert_array_equal(visitor.drawn("centroids"), start)
    with visitor.new_run():
        visitor.page.go_back()
    np.testing.assert_array_equal(visitor.drawn("centroids"), trace_of(300).steps[0].centroids)


def test_another_page_does_not_lose_the_step_and_a_link_keeps_the_switches(new_visitor):
    visitor = new_visitor().open(DATA)
    visitor.press("Next", 3)
    for come_back in (
        visitor.page.go_back,
        lambda: visitor.follow("Step through"),
    ):
        visitor.follow("Load a table")
        expect(visitor.player).to_have_count(0)
        visitor.settle()
        come_back()
        expect(visitor.player).to_have_attribute("data-step", "3")
    visitor.switch("Voronoi cells", on=False)
    visitor.switch("Lines to centroids")
    visitor.page.wait_for_url("**show=lines*")
    friend = new_visitor(url="").open(visitor.page.url)
    expect(friend.page.get_by_label("Lines to centroids")).to_be_checked()
    assert (friend.step, friend.drawn("cells")) == (3, [])


def test_the_iris_example_shows_its_numbers(visitor):
    visitor.open("/?data=iris-example&step=2")
    for number in ("-0.86241763", "0.16687246", "0.65672986", "-0.54940295", "1.76074949"):
        expect(visitor.player).to_contain_text(number)
    visitor.press("Next", 3)
    visitor.press("Labels")
    assert visitor.player.locator("tbody td").all_inner_texts() == [
        str(count) for count in (36, 0, 14, 8, 41, 1, 1, 44, 5)
    ]
    visitor.press("Last step")
    visitor.press("Centroids")
    expect(visitor.player).to_contain_text("L = 138.093463")


def test_many_columns_get_a_projection_and_no_cells(visitor):
    visitor.open("/?data=wine&step=1")
    expect(visitor.player).to_contain_text("Clustering uses all 13 columns")
    assert visitor.drawn("cells") == []
    visitor.choose("Across", "alcohol")
    expect(visitor.player).to_contain_text("The picture shows only two")
    assert visitor.step == 1


def test_one_column_and_an_empty_cluster(visitor):
    visitor.open("/?data=typed&points=0~1~10~12&start=0~10~100&on_empty=keep&step=last")
    assert visitor.drawn("centroids") == [[0.5, 0], [11, 0], [100, 0]]
    expect(visitor.player).to_contain_text("Cluster 2 is empty")
    expect(visitor.player).to_contain_text("L = 2.5")


def test_a_change_of_language_keeps_the_step(new_visitor):
    visitor = new_visitor(locale="ja-JP").open(f"{DATA}&step=3")
    expect(visitor.button("次へ：更新")).to_be_visible()
    visitor.press("次へ")
    visitor.page.get_by_text("English").click()
    expect(visitor.button("Next: assign")).to_be_visible()
    assert visitor.step == 4
    expect(visitor.page.get_by_role("radio", name="Random points")).to_be_checked()


def test_points_that_differ_in_their_last_digits_are_drawn_apart(visitor):
    visitor.open("/?data=typed&points=1700000000000~1700000000001~1700000000010&k=2&step=last")
    visitor.page.mouse.move(*visitor.pixel(1_700_000_000_001, 0))
    expect(visitor.player.get_by_role("tooltip")).to_contain_text("Row 2")
