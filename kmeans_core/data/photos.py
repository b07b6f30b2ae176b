"""Photos as data: each pixel is a point with a red, a green and a blue value from 0 to 255."""

import io
import math
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from kmeans_core.checks import Floats, Integers
from kmeans_core.data.limits import in_force
from kmeans_core.errors import InputError

Pixels = NDArray[np.uint8]  # (height, width, 3)

MOST_PIXELS = 1_000_000  # a larger photo is scaled down to this
_FORMATS = ("JPEG", "PNG", "WEBP")


def sample_photo(name: str, most_pixels: int = MOST_PIXELS) -> Pixels:
    """scikit-learn's "china" or "flower". Importing the library itself would take a second."""
    package = find_spec("sklearn")
    assert package and package.origin
    path = Path(package.origin).parent / "datasets" / "images" / f"{name}.jpg"
    return read_photo(path.read_bytes(), most_pixels)


def read_photo(content: bytes, most_pixels: int = MOST_PIXELS) -> Pixels:
    """A JPEG, PNG or WebP file: upright, on white where it is transparent, and scaled down."""
    limit = in_force().pixels
    try:
        image: Image.Image = Image.open(io.BytesIO(content), formats=_FORMATS)
        # A progressive JPEG is held at its full size, though in a third of the usual memory.
        held = image.width * image.height // 3 if image.info.get("progressive") else 0
        shrink = math.sqrt(min(1, most_pixels / (image.width * image.height)))
        image.draft(None, _scaled(image.size, shrink))  # a JPEG can decode at a part of its size
        if max(held, image.width * image.height) > limit:
            raise Image.DecompressionBombError
        ImageOps.exif_transpose(image, in_place=True)
        if image.mode.startswith("I"):  # 16 bits, which `convert` would clip
            image = image.point(lambda value: value / 257)
        image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    except UnidentifiedImageError:
        raise InputError("not_a_photo", "This is not a JPEG, PNG or WebP file.") from None
    except Image.DecompressionBombError:
        message = f"This picture has more than {limit:,} pixels."
        raise InputError("photo_too_large", message, limit=limit) from None
    except (OSError, SyntaxError, ValueError):
        raise InputError("broken_photo", "This picture is damaged or incomplete.") from None
    if (count := image.width * image.height) > most_pixels:
        size = _scaled(image.size, math.sqrt(most_pixels / count))
        size = (min(size[0], most_pixels), min(size[1], most_pixels))
        image = image.resize(size, Image.Resampling.LANCZOS, reducing_gap=2)
    white = Image.new("RGBA", image.size, "white")
    return np.asarray(Image.alpha_composite(white, image.convert("RGBA")).convert("RGB"))


def as_colours(centroids: Floats) -> NDArray[np.uint8]:
    """The nearest colours that a screen has. A centroid that is NaN is black."""
    return np.rint(np.nan_to_num(centroids)).clip(0, 255).astype(np.uint8)


def indexed_png(labels: Integers, centroids: Floats) -> bytes:
    """The photo whose (height, width) labels pick from at most 256 centroids' colours."""
    image, file = Image.fromarray(labels.astype(np.uint8)), io.BytesIO()
    image.putpalette(as_colours(centroids).tobytes())
    image.save(file, "PNG", optimize=True)
    return file.getvalue()


def bits_a_pixel(k: int) -> int:
    """The fewest that can tell K colours apart."""
    return (k - 1).bit_length()


def _scaled(size: tuple[int, int], factor: float) -> tuple[int, int]:
    return max(1, int(size[0] * factor)), max(1, int(size[1] * factor))
