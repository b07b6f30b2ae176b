"""Photos and digits as data."""

import io
import re
from base64 import b64decode

import numpy as np
from PIL import Image

from kmeans_core import run
from kmeans_core.data.generators import classic
from kmeans_core.data.photos import sample_photo
from kmeans_ui.compute.store import STORE
from kmeans_ui.player.palette import colour
from kmeans_ui.session.address import address_of
from tests.ui.pages import (
    alerts,
    control,
    frames_of,
    labels_at,
    markup,
    open_tab,
    played,
    press,
    send,
    settings_of,
    small_photo,
    upload,
)


def test_the_photo_repaints_in_its_centroids_colours_and_downloads_so(open_app, downloads):
    pixels = sample_photo("flower")
    trace = run(pixels.reshape(-1, 3), 4, "random-points", seed=1)
    app = open_app(data="photo", photo="flower", k=4)
    frames = frames_of(app)
    for step in (1, 2, 5, -1):
        shown = labels_at([frame["pixels"] for frame in frames], step)
        np.testing.assert_array_equal(shown, trace.steps[step].labels)
        colours = [list(bytes.fromhex(each[1:])) for each in frames[step]["colours"]]
        np.testing.assert_array_equal(colours, trace.steps[step].centroids.round())
    assert frames[-1]["saving"].startswith(
        "2 bits a pixel instead of 24: 68.3 kB instead of 820 kB"
    )
    assert "CC BY 2.0" in played(app)["caption"]
    image = Image.open(io.BytesIO(downloads["photo-4-colours.png"]()))
    assert image.mode == "P"
    expected = trace.centroids.round()[trace.labels].reshape(pixels.shape)
    np.testing.assert_array_equal(image.convert("RGB"), expected)


def test_an_own_photo_is_private_outlives_a_bad_file_and_can_be_forgotten(open_app):
    app = open_app(data="photo", photo="own", k=2)
    assert "Choose a photo" in alerts(app)
    upload(app, small_photo(), "holiday.png", "photo")
    assert played(app)["view"]["photo"]["size"] == [30, 40]
    s = settings_of(send(app, type="best"))
    assert s.start and address_of(s).query == {
        "data": "photo",
        "photo": "own",
        "k": "2",
        "lang": "en",
    }
    upload(app, b"a,b\n1,2", "table.png", "photo")
    assert "not a JPEG, PNG or WebP" in alerts(app)
    assert played(app)["view"]["photo"]["size"] == [30, 40]
    control(app, "Photo").select("china").run()
    control(app, "Photo").select("own").run()
    assert played(app)["view"]["photo"]["size"] == [30, 40]
    press(app, "Forget this photo")
    assert "Choose a photo" in alerts(app) and not settings_of(app).start
    assert [key for key in STORE._entries if key[0].startswith(s.file)] == []


def test_a_photo_with_too_few_colours_is_refused_by_its_cause(open_app):
    app = upload(open_app(data="photo", photo="own", k=8), small_photo(), "flag.png", "photo")
    assert "3 distinct" in app.error[0].value


def test_digits_show_their_centroids_as_pictures(open_app, downloads):
    digits = classic("digits").points
    app = open_app(data="digits", standardise=1)
    frames, tiles = frames_of(app), played(app)["view"]["tiles"].reshape(-1, 64)
    np.testing.assert_allclose(tiles, digits * 255 / 16, atol=0.51)
    means = [tiles[labels_at(frames) == k].mean(axis=0) for k in range(10)]
    np.testing.assert_allclose(frames[-1]["tiles"].reshape(10, 64), means, atol=1)
    shown = markup(open_tab(app, "clusters"))
    open_tab(app, "download")
    for page in (shown, downloads["digits-report.html"]().decode().split("<h2>")[1]):
        sources = re.findall('base64,(.*?)"', page)
        assert [Image.open(io.BytesIO(b64decode(each))).size for each in sources] == [(8, 8)] * 10
        assert "pixel_" not in page


def test_old_faithful_is_built_in(open_app):
    last = frames_of(open_app(data="faithful"))[-1]
    assert round(last["objective"], 3) == 79.576 and sorted(last["sizes"]) == [98, 174]


def test_five_clusters_have_only_one_blue():
    channels = [list(bytes.fromhex(colour(k)[1:])) for k in range(5)]
    assert sum(blue > max(red, green) for red, green, blue in channels) == 1
