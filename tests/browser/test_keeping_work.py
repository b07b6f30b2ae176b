"""Reloads, Back, Undo, slow replies and lost connections leave a visitor's work as it was."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.harness import serve, streamlit_command
from kmeans_core.data.generators import blobs
from kmeans_ui.session.address import LONGEST_QUERY
from tests.browser.visitor import SEGMENTS

HOMEWORK = "/?data=typed&points=0_0~0_4~3_2~6_2~8_0~7_4&start=2_3~5_1"
POINTS = np.column_stack([blobs(90, 3, seed=4).points, np.arange(90) * 7 % 11 / 10]).round(3)
TABLE = "\n".join(["height,weight,age", *(",".join(map(str, row)) for row in POINTS)]).encode()


@pytest.fixture(scope="module")
def forgetful_server(browser):
    """It ends a session at once, as any server does after a laptop has slept for some minutes."""
    with serve([*streamlit_command(), "--server.disconnectedSessionTTL=0"]) as running:
        yield running
        assert "Traceback" not in running.log.read_text()


@pytest.fixture(params=["server", "forgetful_server"])
def any_server(request):
    return request.getfixturevalue(request.param)


def connection(visitor, is_up):
    state = expect(visitor.page.get_by_test_id("stApp"))
    check = state.to_have_attribute if is_up else state.not_to_have_attribute
    check("data-test-connection-state", "CONNECTED")


def lose_connection(visitor, wire):
    visitor.finish_loading()
    wire.cut()
    connection(visitor, is_up=False)


def regain_connection(visitor, wire):
    wire.mend()
    connection(visitor, is_up=True)
    visitor.settle()


def with_file(visitor):
    visitor.open("/?data=upload", player=False).upload(TABLE).shows("Clustering uses all 3")
    visitor.press("Using 3 of 3")
    with visitor.new_run():
        visitor.page.get_by_role("button", name="Remove age").click()
    visitor.page.get_by_role("heading", name="k-means lab").click(force=True)
    expect(visitor.page.get_by_test_id("stPopoverBody")).to_have_count(0)
    visitor.page.evaluate("document.activeElement.blur()")
    return visitor


def drag(visitor, cluster, to):
    visitor.drag(visitor.pixel(*visitor.drawn("centroids")[cluster]), visitor.pixel(*to))


def state(visitor):
    return visitor.settle().player.get_attribute("data-run"), visitor.step


def returns_to(visitor, earlier):
    expect(visitor.player).to_have_attribute("data-run", earlier[0])
    expect(visitor.player).to_have_attribute("data-step", str(earlier[1]))
    visitor.settle()


def k_field(visitor):
    return visitor.page.get_by_role("spinbutton", name="Clusters, K")


def entries(visitor):
    return visitor.settle().page.evaluate("history.length")


def test_a_reload_keeps_the_file_its_columns_and_its_clusters(visitor):
    with_file(visitor).turn_to("Choose K", "Open the results for")
    visitor.button("K = 4").click()
    visitor.shows(SEGMENTS)
    visitor.fill("Name of segment 1", "Regulars")
    traits = visitor.settle().page.locator(".km-traits")
    before = traits.all_text_contents()
    visitor.page.wait_for_function("history.state.entry.withheld.names")
    visitor.page.reload()
    visitor.shows("Using 2 of 3")
    expect(traits).to_have_text(before)
    expect(visitor.page.get_by_label("Name of segment 1")).to_have_value("Regulars")


def test_all_is_as_it_was_after_a_lost_connection(wired, any_server):
    visitor, wire = wired(any_server)
    with with_file(visitor).new_run():
        drag(visitor, 0, (0, 0))
    visitor.press("Next", 2)
    before = state(visitor)
    lose_connection(visitor, wire)
    visitor.button("Next").click()
    regain_connection(visitor, wire)
    assert state(visitor) == (before[0], 3)
    visitor.turn_to("Results", SEGMENTS)
    expect(visitor.tab("Download")).to_contain_text("Rows (CSV)")
    lose_connection(visitor, wire)
    regain_connection(visitor, wire)
    assert visitor.download("Rows (CSV)").count(b"\n") == 91


def test_a_restart_keeps_all_but_the_file_which_is_named(wired, server):
    with serve() as doomed:
        (drawer, first), (owner, second) = wired(doomed), wired(doomed)
        drawer.open("/?data=moons&k=4&seed=9&step=3")
        before = state(drawer)
        with_file(owner)
        lose_connection(drawer, first)
        lose_connection(owner, second)
    for visitor, wire in ((drawer, first), (owner, second)):
        wire.lead_to(server.url)
        regain_connection(visitor, wire)
    assert state(drawer) == before
    drawer.turn_to("Results", SEGMENTS)
    expect(drawer.page.locator(".km-traits")).to_have_count(4)
    owner.shows("no longer holds mine.csv")
    owner.upload(TABLE).shows("Next")


def spray(visitor, strokes):
    for way in [[visitor.pixel(x, y) for x in (-1.5, 11.5)] for y in np.linspace(1, 9, strokes)]:
        visitor.drag(*way)


def drawn_points(visitor):
    return visitor.settle().download("Download points").splitlines()[1:]


def test_a_drawing_too_long_for_a_link_outlives_a_reload(visitor):
    spray(visitor.open("/?data=drawn"), 10)
    before, points = state(visitor), drawn_points(visitor)
    assert len(points) > 1600 and "draw" not in visitor.query
    visitor.press("Copy link")
    visitor.shows("too many points for a link")
    visitor.page.reload()
    returns_to(visitor, before)
    assert drawn_points(visitor) == points


def test_the_longest_link_arrives_in_small_packets(wired, server):
    author, wire = wired(server, permissions=["clipboard-read", "clipboard-write"])
    marks = (f"{row % 97}.5_{row % 89}.25" for row in range(2000))
    drawing = "~".join(marks)[: LONGEST_QUERY - 40].rpartition("~")[0]
    author.open(f"/?data=drawn&draw={drawing}")
    author.switch("Lines")
    author.press("Next", 2)
    author.press("Copy link")
    link = author.page.evaluate("navigator.clipboard.readText()")
    assert len(link) > LONGEST_QUERY - 100
    friend, slow = wired(server)
    slow.small_packets = True
    assert state(friend.open(link.removeprefix(wire.url))) == state(author)


def test_one_action_is_one_entry_and_back_undoes_it(visitor):
    assert entries(visitor.open("/?data=upload", player=False)) == 2  # with the blank page
    visitor.upload(TABLE).shows("Next")
    actions = [
        lambda: visitor.turn_to("Choose K", "Open the results for"),
        lambda: (visitor.button("K = 5").click(), visitor.shows(SEGMENTS)),
        lambda: visitor.turn_to("Step through", "Next"),
    ]
    for count, act in enumerate(actions, 4):
        act()
        assert entries(visitor) == count
    before = state(visitor)
    with visitor.new_run():
        k_field(visitor).press("ArrowUp")
    assert entries(visitor) == 7
    visitor.page.go_back()
    returns_to(visitor, before)
    expect(k_field(visitor)).to_have_value("5")
    expect(visitor.page.get_by_test_id("stAlert")).to_have_count(0)
    visitor.page.evaluate("history.go(-2)")
    visitor.shows("Open the results for")
    assert entries(visitor) == 7


@pytest.mark.parametrize("data", ["Your own file", "Type points"])
def test_data_comes_back_as_it_was_left(visitor, data):
    if data == "Type points":
        visitor.open("/?data=typed")
    else:
        with with_file(visitor).new_run():
            visitor.flip("Standardise")
    with visitor.new_run():
        visitor.fill("Clusters, K", 4)
    with visitor.new_run():
        drag(visitor, 1, (3, 2))
    before = state(visitor)
    with visitor.new_run():
        visitor.choose("Data", "Blobs")
    with visitor.new_run():
        visitor.press("New start")
    visitor.page.reload()
    visitor.shows("Next").choose("Data", data)
    returns_to(visitor, before)


def test_undo_gives_exactly_the_state_before_each_action(visitor):
    visitor.open("/?data=moons&n=60&step=2")
    expect(visitor.button("Undo")).to_have_count(0)
    actions = [
        lambda: drag(visitor, 0, (0, 0)),
        lambda: visitor.press("New start"),
        lambda: (visitor.menu("Hands on", "Draw"), visitor.page.mouse.click(*visitor.pixel(1, 1))),
        lambda: visitor.fill("Clusters, K", 3),
    ]
    states = []
    for act in actions:
        visitor.press("Next")
        states.append(state(visitor))
        with visitor.new_run():
            act()
    while states:
        visitor.button("Undo").click()
        returns_to(visitor, states.pop())
    expect(visitor.button("Undo")).to_have_count(0)


def test_the_lessons_run_gives_the_visitors_own_data_back(visitor):
    with with_file(visitor).new_run():
        visitor.fill("Clusters, K", 4)
    before = state(visitor)
    visitor.turn_to("Empty clusters", "1 / 11")
    visitor.button("By initialiser").click()
    visitor.button("Open a failing run").click()
    visitor.shows("This run is the lesson's")
    visitor.page.get_by_text("Advanced").click()
    with visitor.new_run():
        visitor.choose("If a cluster goes empty", "Keep in place")
    visitor.turn_to("Empty clusters", "Open a failing run")
    assert "on_empty" not in visitor.query
    visitor.turn_to("Step through", "Next")
    returns_to(visitor, before)


@pytest.mark.parametrize("delay", [0, 1])
def test_quick_gestures_all_count(wired, server, delay):
    visitor, wire = wired(server)
    visitor.open("/?data=drawn&k=2")
    wire.delay = delay
    spray(visitor, 3)
    heights = [float(line.split(b",")[1]) for line in drawn_points(visitor)]
    assert set(np.round(np.array(heights) / 4 - 0.25)) == {0, 1, 2}

    wire.delay = 0
    visitor.open(HOMEWORK)
    wire.delay = delay
    first, second = (
        [visitor.pixel(*place) for place in way] for way in ([(2, 3), (1, 1)], [(5, 1), (6, 3)])
    )
    visitor.drag(*first)
    visitor.drag(*second)
    np.testing.assert_allclose(visitor.settle().drawn("centroids"), [[1, 1], [6, 3]], atol=0.2)
    with visitor.new_run():
        visitor.button("Undo").click()
    np.testing.assert_allclose(visitor.drawn("centroids"), [[1, 1], [5, 1]], atol=0.03)


def test_a_second_action_does_not_bring_back_what_the_first_replaced(wired, server):
    visitor, wire = wired(server)
    visitor.open("/?k=7")
    wire.delay = 1
    visitor.choose("Data", "Moons")
    visitor.page.wait_for_timeout(300)
    visitor.button("New start").click()
    expect(visitor.page).to_have_url(re.compile("moons.*seed=2"))
    expect(k_field(visitor.settle())).to_have_value("2")


def test_a_drag_during_a_lost_connection_says_so_and_then_applies(wired, any_server):
    visitor, wire = wired(any_server)
    visitor.open(HOMEWORK)
    lose_connection(visitor, wire)
    drag(visitor, 1, (6, 3))
    expect(visitor.player.get_by_role("alert")).to_contain_text("No answer from the server")
    visitor.button("Last step").dispatch_event("click")  # past Streamlit's own notice
    assert visitor.drawn("centroids") == [[1, 2], [7, 2]]
    with visitor.new_run():
        regain_connection(visitor, wire)
    np.testing.assert_allclose(visitor.drawn("centroids"), [[2, 3], [6, 3]], atol=0.03)
    expect(visitor.player.get_by_role("alert")).to_have_count(0)


def test_a_long_job_goes_on_through_a_lost_connection(wired, any_server):
    visitor, wire = wired(any_server)
    visitor.open("/compare?compare=seeds&n=100000&k=12&seeds=1000", player=False)
    main = visitor.page.get_by_test_id("stMain")
    main.get_by_role("button", name="Start", exact=True).click()
    bar = main.get_by_role("progressbar")
    expect(bar).to_have_attribute("aria-valuenow", "2")
    lose_connection(visitor, wire)
    done = int(bar.get_attribute("aria-valuenow"))
    visitor.page.wait_for_timeout(3000)
    wire.mend()
    expect(bar).not_to_have_attribute("aria-valuenow", str(done))
    assert int(bar.get_attribute("aria-valuenow")) > done
    visitor.button("Cancel").click()
    expect(main).to_contain_text("cancelled")
