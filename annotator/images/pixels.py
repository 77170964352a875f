"""Turn a decoded picture into eight-bit sRGB on white, without a copy at its full size."""

import contextlib
import io
from functools import lru_cache

import numpy as np
from PIL import Image, ImageCms

from annotator.images import tiff

_BAND_PIXELS = 2 * 10**6
_SRGB = ImageCms.createProfile("sRGB")
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


def reduced(image: Image.Image, factor: int) -> Image.Image:
    """The picture in eight bits and `factor` times smaller, converted a band of rows at a time."""
    if image.mode == "F":  # its white depends on all of it
        image = Image.fromarray(tiff.eight_bit(np.asarray(image)))
    rows = factor * max(1, _BAND_PIXELS // (image.width * factor))
    mode = _eight_bit(image.crop((0, 0, 1, 1))).mode
    whole = Image.new(mode, (-(-image.width // factor), -(-image.height // factor)))
    for top in range(0, image.height, rows):
        band = image.crop((0, top, image.width, min(top + rows, image.height)))
        whole.paste(_eight_bit(band).reduce(factor), (0, top // factor))
    return whole


def upright(image: Image.Image, orientation: int) -> Image.Image:
    """The picture turned as its Exif orientation says."""
    return image.transpose(_TURNS[orientation]) if orientation in _TURNS else image


def srgb_on_white(image: Image.Image, profile: bytes | None) -> Image.Image:
    colours = image.convert("RGB") if image.mode == "RGBA" else image
    if profile:
        # A broken profile, or one for another colour model, is no reason to lose the photo.
        with contextlib.suppress(ImageCms.PyCMSError, OSError):
            colours = _to_srgb(profile, colours.mode).apply(colours)
    if colours.mode != "RGB":
        colours = colours.convert("RGB")
    if image.mode == "RGBA":
        return Image.composite(colours, Image.new("RGB", image.size, "white"), image.getchannel("A"))
    return colours


@lru_cache(maxsize=8)
def _to_srgb(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform:
    """The conversion from a colour profile. It is slow to build, and all photos of a camera have the same."""
    return ImageCms.buildTransform(io.BytesIO(profile), _SRGB, mode, "RGB")


def _eight_bit(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):
        levels = np.asarray(image, np.float32) * (255 / 65535) + 0.5
        return Image.fromarray(np.clip(levels, 0, 255).astype(np.uint8))
    if image.has_transparency_data:
        return image.convert("RGBA")
    return image if image.mode in ("RGB", "L", "CMYK") else image.convert("RGB")
