import io
import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

# Left alone: centroids (1, 2) and (7, 2) after the first update.
HOMEWORK = "/?data=typed&points=0_0~0_4~3_2~6_2~8_0~7_4&start=2_3~5_1"


def test_dragging_a_centroid_goes_on_from_there_and_undo_returns(visitor):
    visitor.open(f"{HOMEWORK}&step=2")
    with visitor.new_run():
        visitor.drag(visitor.pixel(7, 2), visitor.pixel(4, 3.5))
    assert visitor.step == 0
    np.testing.assert_allclose(visitor.drawn("centroids"), [[1, 2], [4, 3.5]], atol=0.03)
    assert visitor.query["start"].startswith("1_2~")
    with visitor.new_run():
        visitor.press("Undo")
    assert (visitor.step, visitor.drawn("centroids")) == (2, [[1, 2], [7, 2]])


def test_undo_brings_back_a_start_that_new_start_replaced(visitor):
    visitor.open(HOMEWORK)
    for button in ("New start", "Undo"):
        with visitor.new_run():
            visitor.press(button)
    assert visitor.drawn("centroids") == [[2, 3], [5, 1]]


def test_dragging_by_touch(new_visitor):
    visitor = new_visitor(has_touch=True).open(HOMEWORK)
    with visitor.new_run():
        visitor.swipe(visitor.pixel(5, 1), visitor.pixel(7, 1))
    np.testing.assert_allclose(visitor.drawn("centroids"), [[2, 3], [7, 1]], atol=0.03)


def test_placing_by_click_and_by_keyboard(visitor):
    visitor.open(HOMEWORK)
    visitor.menu("Hands on", "Place the centroids")
    visitor.page.mouse.click(*visitor.pixel(1, 1))
    centre = np.mean(visitor.ranges(), axis=1)
    with visitor.new_run():
        visitor.page.keyboard.press("ArrowRight")
        visitor.page.keyboard.press("Enter")
    first, second = visitor.drawn("centroids")
    np.testing.assert_allclose(first, [1, 1], atol=0.03)
    assert second[0] > centre[0] + 0.1 and second[1] == pytest.approx(centre[1], abs=0.03)


def test_a_typed_start_is_in_the_datas_own_units_and_a_bad_one_stays_to_be_mended(visitor):
    visitor.open("/?data=iris&standardise=1&x=1&y=2&start=5_3_1_0~6_3_5_2")
    visitor.fill("Starting centroids", "5, 3, 1, 0\n6, oops, 5, 2")
    expect(visitor.page.get_by_test_id("stAlert")).to_contain_text("oops on line 2")
    expect(visitor.page.get_by_role("textbox")).to_have_value(re.compile("oops"))
    with visitor.new_run():
        visitor.fill("Starting centroids", "5.843333333, 3.057333333, 1, 0\n6, 3, 5, 2")
    np.testing.assert_allclose(visitor.drawn("centroids")[0], [0, 0], atol=1e-6)
    visitor.player.get_by_text("Hands on").click()
    expect(visitor.button("Place the centroids")).to_be_disabled()
    expect(visitor.player.get_by_text("Placing and dragging are off")).to_be_visible()


def downloaded_points(visitor):
    with visitor.page.expect_download() as download:
        visitor.page.get_by_text("Download points").click()
    return np.loadtxt(Path(download.value.path()), delimiter=",", skiprows=1)


def test_spraying_erasing_and_undo(visitor):
    visitor.open("/?data=drawn")
    for y in (2, 8):
        with visitor.new_run():
            visitor.drag(visitor.pixel(2, y), visitor.pixel(6, y))
    sprayed = downloaded_points(visitor)
    assert np.all(np.minimum(abs(sprayed[:, 1] - 2), abs(sprayed[:, 1] - 8)) < 0.6)
    visitor.press("Eraser")
    with visitor.new_run():
        visitor.drag(visitor.pixel(1, 8), visitor.pixel(4, 8))
    left = downloaded_points(visitor)
    assert 0 < len(left) < len(sprayed)
    assert not np.any((left[:, 0] < 3.9) & (abs(left[:, 1] - 8) < 0.3))
    with visitor.new_run():
        visitor.press("Undo")
    np.testing.assert_array_equal(downloaded_points(visitor), sprayed)


def test_drawing_over_generated_data(visitor):
    visitor.open("/?data=moons&n=100")
    visitor.menu("Hands on", "Draw or erase")
    with visitor.new_run():
        visitor.page.mouse.click(*visitor.pixel(1.8, 1))
    points = downloaded_points(visitor)
    np.testing.assert_allclose(points[100:], [[1.8, 1]] * 3, atol=0.15)


def test_checking_a_point_and_a_centroid(visitor):
    visitor.open(f"{HOMEWORK}&step=1")
    visitor.page.mouse.click(*visitor.pixel(8, 0))
    cells = visitor.player.locator("tbody td")
    expect(cells).to_have_text(["6.7082", "45", "", "3.16228", "10", "nearest"])
    visitor.press("Next")
    expect(cells).to_have_text(["7.28011", "53", "", "2.23607", "5", "nearest"])
    visitor.page.mouse.click(*visitor.pixel(7, 2))
    expect(cells).to_have_text(["21", "3", "7", "6", "3", "2"])
    visitor.fill("Row", 1)
    expect(visitor.player).to_contain_text("Row 1 is at (0, 0)")
    visitor.page.get_by_text("Table of all steps").click()
    expect(visitor.page.get_by_text("[(6, 2) + (8, 0) + (7, 4)] / 3 = (21, 6) / 3")).to_be_visible()


def test_predict_then_reveal(visitor):
    visitor.open(HOMEWORK)
    visitor.menu("Hands on", "Predict, then reveal")
    banner = visitor.player.locator(".km-banner")
    assert visitor.drawn("cells") == []
    x, _ = visitor.drawn("marks")[0]
    banner.get_by_role("button", name=f"Cluster {int(x > 4)}").click()
    expect(banner).to_contain_text("Right")
    visitor.press("Next")
    assert visitor.step == 1
    expect(banner).to_contain_text("Where will centroid 1 move?")
    visitor.page.mouse.click(*visitor.pixel(7, 3.5))
    expect(banner).to_contain_text(re.compile(r"moved 2\.24\. Your guess was 1\.(5|49)"))
    assert visitor.step == 2


def test_a_centroid_snaps_to_a_named_point(visitor):
    visitor.open("/?data=typed&points=A:0.123_0~B:0_4~C:7.77_4~D:8_0&start=A,B")
    x, y = visitor.pixel(7.77, 4)
    with visitor.new_run():
        visitor.drag(visitor.pixel(0, 4), (x - 6, y + 5))
    assert visitor.drawn("centroids") == [[0.123, 0], [7.77, 4]]
    expect(visitor.page.get_by_role("textbox", name="Starting centroids")).to_have_value("A, C")


def test_predict_gives_nothing_away_on_the_screen_or_in_a_picture(visitor):
    visitor.open("/?step=14&show=cells,lines")
    visitor.menu("Hands on", "Predict, then reveal")
    expect(visitor.player.locator(".km-banner")).to_contain_text("Which cluster")
    expect(visitor.player.locator(".km-position")).to_have_text("14 / ?")
    assert "15" not in visitor.player.locator(".km-story").inner_text()
    assert visitor.player.locator(".km-curve polyline").get_attribute("points").count(" ") == 13
    picture = np.asarray(Image.open(io.BytesIO(visitor.saved("This step"))).convert("RGB"))
    assert (picture == 255).all(axis=2).mean() > 0.9  # cells would tint all of it


def test_predict_asks_about_a_point_in_view(visitor):
    visitor.open()
    visitor.menu("Hands on", "Predict, then reveal")
    for _ in range(4):
        visitor.press("Zoom in", 2)
        visitor.press("Next", 2)
        (x, y), ((left, right), (bottom, top)) = visitor.drawn("marks")[0], visitor.ranges()
        assert left < x < right and bottom < y < top
