"""A tap acts on what is under the finger."""

import pytest
from playwright.sync_api import expect

from tests.browser.visitor import SEGMENTS


@pytest.fixture
def visitor(new_visitor):
    return new_visitor(has_touch=True)


def tap(visitor, shape):
    box = shape.bounding_box()
    visitor.page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def test_a_bar_opens_its_own_run(visitor):
    visitor.open("/empty_clusters?part=rates&rate_runs=300", player=False).shows("Take away")
    rows = visitor.page.locator(".trace.bars").nth(1).locator(".point path")
    tap(visitor, rows.nth(4))
    visitor.shows("Farthest first: no run emptied")
    tap(visitor, rows.nth(2))
    visitor.shows("Next")
    assert visitor.query["init"] == "unit-box"


def test_a_tap_just_after_a_hover_opens_the_tapped_bar(visitor):
    visitor.open("/empty_clusters?part=rates&rate_runs=300", player=False).shows("Take away")
    rows = visitor.page.locator(".trace.bars").nth(1).locator(".point path")
    hover_first = """(box) => addEventListener("pointerdown", ({ target }) => {
        const at = { clientX: box.x + box.width / 2, clientY: box.y + box.height / 2 };
        target.dispatchEvent(new MouseEvent("mousemove", { bubbles: true, ...at }));
    }, true)"""
    visitor.page.evaluate(hover_first, rows.nth(0).bounding_box())
    tap(visitor, rows.nth(2))
    assert visitor.shows("Next").query["init"] == "unit-box"


def test_a_dot_opens_its_own_k(visitor):
    visitor.open("/choose_k", player=False).shows("Open the results for")
    tap(visitor, visitor.page.locator(".js-plotly-plot .point").nth(6))
    visitor.shows(SEGMENTS)
    assert visitor.query["k"] == "7"


def test_a_bar_or_a_typed_seed_is_replayed_however_quick_the_tap(visitor):
    visitor.open("/compare?compare=seeds", player=False).shows("scikit-learn KMeans")
    # The good part of the first bar, then the worst part of the last but one.
    for kind, row, init in ((0, 0, "pca-split"), (2, 7, "bounding-box")):
        tap(visitor, visitor.page.locator(".trace.bars").nth(kind).locator(".point path").nth(row))
        visitor.shows("Next")
        assert visitor.query["replay"] == init
        visitor.press("← Back to the comparison")
        visitor.shows("scikit-learn KMeans")
    visitor.press("Replay a run")
    visitor.page.get_by_role("spinbutton", name="Seed", exact=True).fill("17")
    visitor.page.get_by_role("button", name="Replay", exact=True).tap()
    expect(visitor.player).to_contain_text("seed 17")
