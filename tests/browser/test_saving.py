"""Taking a run away: a slide, a figure, an animation and a page."""

import io
from urllib.parse import quote

import numpy as np
import pytest
from PIL import Image, ImageSequence
from playwright.sync_api import expect

from tests.ui.pages import small_photo

HOSTILE = "</script><img src onerror>"


def picture(content):
    return Image.open(io.BytesIO(content))


def colourful(image):
    """The share of the pixels that are clearly not grey."""
    return (np.ptp(np.asarray(image.convert("RGB")), axis=2) > 40).mean()


@pytest.mark.parametrize(
    ("address", "panels"),
    [
        ("/?data=typed&start=A,B", 1),
        ("/compare?k=2&n=40", 2),
        ("/limits?part=soft", 2),
        ("/?data=photo&photo=own&k=2", 1),
    ],
)
def test_a_slide_a_figure_and_an_animation_of_every_step(visitor, address, panels):
    visitor.open(address, player="own" not in address)
    if "own" in address:
        visitor.upload(small_photo(), "stripes.png").shows("1 bit a pixel")
    steps = int(visitor.player.get_by_role("slider").get_attribute("max")) + 1
    slide = picture(visitor.saved("This step"))
    assert slide.size == (1920, 1080) and colourful(slide) > 5e-4

    figure = picture(visitor.saved("All steps"))
    cells = [
        figure.crop((left, top, left + 520, top + 440))
        for top in range(52, figure.height - 440, 502)
        for left in range(20, figure.width - 520, 540)
    ]
    assert sum(colourful(cell) > 1e-3 for cell in cells) == steps * panels

    animation = picture(visitor.saved("Animation"))
    frames = [
        (frame.convert("RGB").tobytes(), frame.info["duration"])
        for frame in ImageSequence.Iterator(animation)
    ]
    held = [pixels for pixels, milliseconds in frames if milliseconds >= 900]
    assert animation.format == "GIF" and len(set(held)) == steps
    expect(visitor.player.locator(".km-late")).to_be_hidden()
    assert visitor.settle().step == 0


def test_the_saved_page_is_small_and_plays_and_predicts_offline(new_visitor, tmp_path):
    points = quote(f"{HOSTILE}:0_0~B:0_4~C:3_2~D:6_2~E:8_0~F:7_4")
    visitor = new_visitor().open(f"/?data=typed&points={points}&start=2_3~5_1&step=1")
    visitor.press("Code")
    content = visitor.saved("Run that plays offline")
    assert len(content) <= 2_500_000
    (tmp_path / "run.html").write_bytes(content)
    alone = new_visitor(offline=True)
    alone.page.goto((tmp_path / "run.html").as_uri())
    expect(alone.player).to_have_attribute("data-step", "1")
    expect(alone.player.locator("[aria-current]")).to_contain_text("assign")
    alone.page.mouse.move(*alone.pixel(0, 0))
    expect(alone.player.get_by_role("tooltip")).to_contain_text(HOSTILE)
    alone.button("Predict").click()
    alone.page.mouse.click(*alone.pixel(7, 2))
    expect(alone.player.locator(".km-banner")).to_contain_text("moved 2.24")
    expect(alone.page.locator("[data-moving]")).to_have_count(0)
    assert alone.drawn("centroids") == [[1, 2], [7, 2]]


@pytest.mark.parametrize(
    "address",
    ["/?seed=4&step=last", "/compare?racers=random-points,unit-box,pca-split,farthest-first"],
)
def test_the_saved_page_fits_an_iframe_of_any_size(new_visitor, tmp_path, address):
    (tmp_path / "run.html").write_bytes(new_visitor().open(address).saved("Run that plays offline"))
    (tmp_path / "course.html").write_text('<iframe src="run.html" style="border: 0"></iframe>')
    page = new_visitor(offline=True, viewport={"width": 1700, "height": 1000}).page
    page.goto((tmp_path / "course.html").as_uri())
    inside = page.frame_locator("iframe")
    expect(inside.get_by_test_id("kmeans-player")).to_have_attribute(
        "data-step", "15" if "last" in address else "0"
    )
    for size in ((320, 320), (360, 640), (480, 270), (700, 300), (960, 540), (1600, 900)):
        page.locator("iframe").evaluate(
            "(node, [width, height]) => Object.assign(node, { width, height })", size
        )
        for part in (".km-primary", ".km-area"):
            expect(inside.locator(part).last).to_be_in_viewport(ratio=0.99)
        overflow = inside.locator("html").evaluate(
            "(node) => [node.scrollWidth - node.clientWidth, node.scrollHeight - node.clientHeight]"
        )
        assert overflow == [0, 0], size
