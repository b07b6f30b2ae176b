import io

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from kmeans_core import run
from kmeans_core.data.generators import classic
from kmeans_core.data.photos import sample_photo
from tests.ui.pages import small_photo

EVERY_97TH = """(canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const stride = canvas.width > 8 ? 97 : 1;
    const pixel = (_, i) => [...data.subarray(4 * stride * i, 4 * stride * i + 3)];
    return Array.from({ length: Math.ceil(data.length / 4 / stride) }, pixel);
}"""


def test_the_photo_repaints_at_every_step_both_ways(visitor):
    pixels = sample_photo("china").reshape(-1, 3)
    steps = run(pixels, 8, "random-points", seed=1).steps
    visitor.open("/?data=photo")
    np.testing.assert_array_equal(
        visitor.page.get_by_label("The original").evaluate(EVERY_97TH), pixels[::97]
    )
    for step in (1, 2, 9, 3):
        visitor.player.get_by_role("slider").fill(str(step))
        drawn = visitor.page.get_by_label("The photo in its").evaluate(EVERY_97TH)
        np.testing.assert_array_equal(
            drawn, steps[step].centroids.round()[steps[step].labels[::97]]
        )


def test_an_own_photo_outlives_a_reload_and_reaches_nobody_else(new_visitor):
    owner = new_visitor().open("/?data=photo&photo=own&k=2", player=False)
    owner.upload(small_photo(), "holiday.png").shows("1 bit a pixel")
    owner.page.reload()
    owner.shows("holiday.png").shows("1 bit a pixel")
    assert Image.open(io.BytesIO(owner.download("Download the ending"))).size == (40, 30)
    assert "holiday" not in owner.page.url
    friend = new_visitor(url="").open(owner.page.url, player=False).shows("Choose a photo")
    expect(friend.player).to_have_count(0)


def test_digits_are_pictures_as_centroids_and_on_hover(visitor):
    digits = classic("digits").points
    visitor.open("/?data=digits&step=4")
    centroids = run(digits, 10, "random-points", seed=1).steps[4].centroids
    tile = visitor.player.locator(".km-tiles canvas").nth(7).evaluate(EVERY_97TH)
    np.testing.assert_allclose(np.array(tile)[:, 0], 255 - centroids[7] * 255 / 16, atol=0.51)
    visitor.page.mouse.move(*visitor.pixel(-1.3, -21.3))
    tooltip = visitor.player.get_by_role("tooltip")
    row = int(tooltip.get_by_text("Row").inner_text().split()[1].replace(",", "")) - 1
    tile = tooltip.locator("canvas").evaluate(EVERY_97TH)
    np.testing.assert_allclose(np.array(tile)[:, 0], 255 - digits[row] * 255 / 16, atol=0.51)
