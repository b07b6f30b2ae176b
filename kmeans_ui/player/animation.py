"""Joins the frames that the player drew into a GIF, which every slide program accepts."""

import io
from base64 import b64decode
from collections.abc import Sequence

from PIL import Image

from kmeans_core.errors import InputError

_SIZE, _MOST_FRAMES = (1280, 720), 125


def gif_of(frames: Sequence[tuple[str, int]]) -> bytes:
    """Each frame is a PNG or a JPEG in base64, and its milliseconds on the screen."""
    file = io.BytesIO()
    try:
        if not 0 < len(frames) <= _MOST_FRAMES:
            raise ValueError
        first, *rest = (_indexed(picture) for picture, _ in frames)
        durations = [milliseconds for _, milliseconds in frames]
        first.save(
            file,
            "GIF",
            save_all=True,
            append_images=rest,
            duration=durations,
            loop=0,
            optimize=False,
        )
    except (OSError, ValueError):
        raise InputError("bad_animation", "These are not the player's frames.") from None
    return file.getvalue()


def _indexed(picture: str) -> Image.Image:
    image = Image.open(io.BytesIO(b64decode(picture)), formats=("PNG", "JPEG"))
    if image.size != _SIZE:
        raise ValueError
    # The quick quantiser would merge the pale tints of cells, so the slow one gets a small copy.
    colours = image.convert("RGB")
    palette = colours.resize((320, 180), Image.Resampling.NEAREST).quantize(256)
    return colours.quantize(palette=palette, dither=Image.Dither.NONE)
