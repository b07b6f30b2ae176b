from playwright.sync_api import expect

from kmeans_ui.session.settings import SCREENS

LESSON = "/empty_clusters"


def test_the_whole_lesson_fits_the_window_and_steps_without_an_error(visitor):
    visitor.open(f"{LESSON}?rate_runs=50&map_runs=10&data=iris&k=4&init=greedy-k-means++")
    whole = visitor.ranges()[1]
    visitor.press("Zoom in on the spot")
    low, high = visitor.ranges()[1]
    assert high - low < (whole[1] - whole[0]) / 2
    visitor.press("Play")
    expect(visitor.button("Play")).to_be_visible()
    assert visitor.step == 1
    expect(visitor.player.locator(".km-note")).to_contain_text("shut it in")

    visitor.press("Show everything")
    spot = visitor.pixel(*visitor.drawn("centroids")[2])
    scrubber = visitor.player.get_by_role("slider")
    for step in range(2, int(scrubber.get_attribute("max")) + 1):
        scrubber.fill(str(step))
        visitor.page.mouse.move(spot[0] + step, spot[1])
    (survivor,) = (place for place in visitor.drawn("centroids") if place[0] is not None)
    visitor.page.mouse.move(*visitor.pixel(*survivor))
    expect(visitor.player.get_by_role("tooltip")).to_contain_text("Points: 0")

    for name in SCREENS["empty_clusters"][1:]:
        visitor.go_on(name)
        assert visitor.query["part"] == name
        if name not in ("policies", "rates", "map", "find"):
            expect(visitor.player).to_have_attribute("data-step", str(int(name == "division")))
            expect(visitor.takeaway).to_be_hidden()
            visitor.press("Last step")
            assert visitor.step > 2
        if name != "drag":  # it has yet to be broken
            expect(visitor.takeaway).to_be_visible()
            expect(visitor.takeaway).to_be_in_viewport()
        assert not visitor.scrolls, name

    visitor.page.get_by_test_id("stMain").get_by_role("button", name="Find a failing").click()
    visitor.button("Try “Random partition”").click()
    expect(visitor.player.locator(".km-note")).to_contain_text("empty")
    visitor.player.get_by_role("button", name="Why do clusters go empty?").click()
    expect(visitor.page.get_by_role("heading", name="A centroid wins no point")).to_be_visible()


def test_a_dragged_centroid_empties_its_cluster_and_a_copied_link_shows_it(new_visitor):
    visitor = new_visitor(permissions=["clipboard-read", "clipboard-write"])
    visitor.open(f"{LESSON}?part=drag")
    healthy = visitor.drawn("centroids")
    (left, _), (_, top) = visitor.ranges()
    with visitor.new_run():
        visitor.drag(visitor.pixel(*healthy[3]), visitor.pixel(left + 0.5, top - 0.5))
    expect(visitor.player.locator(".km-note")).to_contain_text("than to centroid 3")
    visitor.press("Next")
    visitor.press("Copy link")
    link = visitor.page.evaluate("navigator.clipboard.readText()")
    friend = new_visitor(url="").open(link)
    assert (friend.step, friend.drawn("centroids")) == (2, visitor.drawn("centroids"))
    with visitor.new_run():
        visitor.press("Put them back")
    assert (visitor.step, visitor.drawn("centroids")) == (0, healthy)


def test_chosen_policies_step_together_and_survive_a_change_of_language(visitor):
    visitor.open(f"{LESSON}?part=repair")
    with visitor.new_run():
        visitor.choose("Policies to show", "Move to zero")
    visitor.page.keyboard.press("Escape")
    assert visitor.step == 2
    assert visitor.query["repairs"] == "keep,farthest,origin"
    assert visitor.drawn("jumps", panel=0) == [] and visitor.drawn("jumps", panel=2)[1] == [0, 0]
    visitor.page.get_by_text("日本語").click()
    expect(visitor.player.locator("header b").last).to_have_text("原点へ移す")
    assert visitor.step == 2


def test_a_bar_and_a_cell_open_a_failing_run(visitor):
    def click_bar(trace, place):
        bar = visitor.page.locator(".trace.bars").nth(trace).locator(".point path").nth(place)
        box = bar.bounding_box()
        visitor.page.mouse.click(
            box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, delay=50
        )

    visitor.open(f"{LESSON}?part=rates&rate_runs=300", player=False)
    click_bar(1, 4)
    expect(visitor.page.get_by_text("Farthest first: no run emptied")).to_be_visible()
    visitor.settle()
    click_bar(1, 1)
    expect(visitor.player.locator(".km-note")).to_contain_text("empty")
    assert visitor.query["init"] == "random-points" and visitor.step > 1

    visitor.open(f"{LESSON}?part=map&map_runs=10", player=False)
    click_bar(0, 16)
    expect(visitor.player.locator(".km-note")).to_contain_text("empty")
    assert [visitor.query[name] for name in ("k", "centres", "n")] == ["8", "8", "50"]
    visitor.button("← Back to Empty clusters").click()
    expect(visitor.takeaway).to_be_visible()
    assert "k" not in visitor.settle().query and visitor.query["part"] == "map"


def test_controls_that_mount_late_show_their_values(visitor):
    visitor.open(f"{LESSON}?part=rates&rate_runs=30", player=False)
    visitor.page.get_by_text("日本語").click()
    visitor.button("条件を変える").click()
    expect(visitor.page.get_by_role("spinbutton", name="点の数")).to_have_value("100")
