import io

import numpy as np
import pytest
from PIL import Image

from kmeans_core import search
from kmeans_core.data.limits import Limits, within
from kmeans_core.data.photos import bits_a_pixel, indexed_png, read_photo, sample_photo
from kmeans_core.errors import InputError

PIXELS = np.random.default_rng(0).integers(256, size=(4, 6, 3), dtype=np.uint8)


def saved(image, kind="PNG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


@pytest.mark.parametrize("kind", ["PNG", "WEBP"])
@pytest.mark.parametrize(("orientation", "turns"), [(1, 0), (3, 2), (6, -1), (8, 1)])
def test_a_photo_stands_upright(kind, orientation, turns):
    exif = Image.Exif()
    exif[0x0112] = orientation
    content = saved(Image.fromarray(PIXELS), kind, exif=exif, lossless=True)
    np.testing.assert_array_equal(read_photo(content), np.rot90(PIXELS, turns))


@pytest.mark.parametrize(
    ("mode", "value", "kind", "colour"),
    [
        ("L", 70, "JPEG", (70, 70, 70)),
        ("CMYK", (0, 255, 255, 0), "JPEG", (255, 0, 0)),
        ("RGBA", (9, 9, 9, 0), "PNG", (255, 255, 255)),
        ("LA", (0, 128), "PNG", (127, 127, 127)),
        ("I;16", 25700, "PNG", (100, 100, 100)),
        ("1", 1, "PNG", (255, 255, 255)),
    ],
)
def test_every_kind_of_pixel_becomes_the_colour_that_is_seen(mode, value, kind, colour):
    pixels = read_photo(saved(Image.new(mode, (8, 8), value), kind))
    np.testing.assert_allclose(pixels, np.tile(colour, (8, 8, 1)), atol=1)


@pytest.mark.parametrize(
    ("size", "kind"), [((4000, 3000), "JPEG"), ((1500, 900), "PNG"), ((3_000_000, 1), "PNG")]
)
def test_a_large_photo_is_scaled_down_to_the_stated_size(size, kind):
    height, width, _ = read_photo(saved(Image.new("RGB", size), kind)).shape
    assert 0.99e6 < height * width <= 1e6
    assert height == 1 or width / height == pytest.approx(size[0] / size[1], rel=0.01)


@within(Limits(pixels=10_000))
def test_what_is_no_usable_photo_is_refused_by_its_cause():
    whole = saved(Image.fromarray(np.tile(PIXELS, (20, 20, 1))), "JPEG")
    for content, code in (
        (b"", "not_a_photo"),
        (b"a,b\n1,2", "not_a_photo"),
        (saved(Image.fromarray(PIXELS), "GIF"), "not_a_photo"),
        (whole[: len(whole) // 2], "broken_photo"),
        (saved(Image.new("1", (101, 100))), "photo_too_large"),
    ):
        with pytest.raises(InputError) as refusal:
            read_photo(content)
        assert refusal.value.code == code


def test_sixteen_colours_reach_the_known_quality_in_an_indexed_png():
    pixels = sample_photo("china")
    found = search(pixels.reshape(-1, 3), 16)
    content = indexed_png(found.labels.reshape(pixels.shape[:2]), found.centroids)
    image = Image.open(io.BytesIO(content))
    error = np.mean((np.asarray(image.convert("RGB"), float) - pixels) ** 2)
    assert 10 * np.log10(255**2 / error) == pytest.approx(27.55, abs=0.03)
    assert image.mode == "P" and content[24] == bits_a_pixel(16) == 4


def test_the_bits_that_k_colours_need():
    assert [bits_a_pixel(k) for k in (1, 2, 3, 8, 9, 100)] == [0, 1, 2, 3, 4, 7]
