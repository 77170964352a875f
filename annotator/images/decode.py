"""Decode a photo as a person sees it: upright, in sRGB, on white. The page and the encoders both come here."""

import contextlib
import hashlib
import io
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pillow_heif
from PIL import Image, ImageCms, ImageOps, PngImagePlugin, UnidentifiedImageError

from annotator.errors import AnnotatorError
from annotator.images import jpeg_xl, raw, tiff
from annotator.images.find import RAW_EXTENSIONS, extension

MAX_PIXELS = 300_000_000
MAX_PNG_TEXT = 256 * 10**6
_FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "GIF", "BMP", "AVIF", "HEIF")
_SRGB = ImageCms.createProfile("sRGB")

pillow_heif.register_heif_opener()
Image.MAX_IMAGE_PIXELS = MAX_PIXELS // 2  # Pillow warns above this, and refuses above twice as many
PngImagePlugin.MAX_TEXT_CHUNK = MAX_PNG_TEXT  # image generators store their whole workflow there
PngImagePlugin.MAX_TEXT_MEMORY = MAX_PNG_TEXT
warnings.simplefilter("ignore", Image.DecompressionBombWarning)


class UnreadablePhoto(AnnotatorError):
    """A file that cannot be shown as a photo. The message is the reason alone; whoever lists it adds the path."""


def content_id(path: Path) -> str:
    """What a photo is known by, wherever its file goes."""
    with explained(), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]


@contextlib.contextmanager
def opened(path: Path) -> Iterator[Image.Image]:
    """The file's first picture, whatever its extension says. In the common formats it is not yet decoded."""
    with explained():
        if path.stat().st_size == 0:
            raise UnreadablePhoto("The file is empty.")
        with _open(path) as image:
            yield image


def _open(path: Path) -> Image.Image:
    if extension(path.name) in RAW_EXTENSIONS:
        return raw.preview(path)
    if jpeg_xl.is_jpeg_xl(path):
        return jpeg_xl.picture(path, MAX_PIXELS)
    try:
        return Image.open(path, formats=_FORMATS)
    except UnidentifiedImageError:
        if not tiff.is_tiff(path):
            raise
        return tiff.picture(path, MAX_PIXELS)


def decode(path: Path, longest_side: int | None = None) -> Image.Image:
    """An RGB image, reduced to fit `longest_side` if that is given."""
    with opened(path) as image:
        if longest_side:
            # JPEG decodes at 1/2, 1/4 or 1/8 of its size in a fraction of the time.
            scale = longest_side / max(image.size)
            width = max(1, int(image.width * scale))
            height = max(1, int(image.height * scale))
            image.draft(None, (width, height))
        image.load()
        profile = image.info.get("icc_profile")
        picture = _eight_bit(ImageOps.exif_transpose(image))
        if longest_side:
            picture.thumbnail((longest_side, longest_side), Image.Resampling.BICUBIC)
        return _srgb_on_white(picture, profile)


def as_jpeg(path: Path, longest_side: int) -> bytes:
    buffer = io.BytesIO()
    decode(path, longest_side).save(buffer, "JPEG", quality=88, comment=b"", xmp=b"")
    return buffer.getvalue()


def _eight_bit(image: Image.Image) -> Image.Image:
    if image.mode == "F":
        return Image.fromarray(tiff.eight_bit(np.asarray(image)))
    if image.mode.startswith("I"):
        levels = np.asarray(image, np.float32) * (255 / 65535) + 0.5
        return Image.fromarray(np.clip(levels, 0, 255).astype(np.uint8))
    if image.has_transparency_data:
        return image.convert("RGBA")
    return image if image.mode in ("RGB", "L", "CMYK") else image.convert("RGB")


def _srgb_on_white(image: Image.Image, profile: bytes | None) -> Image.Image:
    colours = image.convert("RGB") if image.mode == "RGBA" else image
    if profile:
        # A broken profile, or one for another colour model, is no reason to lose the photo.
        with contextlib.suppress(ImageCms.PyCMSError, OSError):
            colours = ImageCms.profileToProfile(colours, io.BytesIO(profile), _SRGB, outputMode="RGB") or colours
    colours = colours.convert("RGB")
    if image.mode == "RGBA":
        return Image.composite(colours, Image.new("RGB", image.size, "white"), image.getchannel("A"))
    return colours


@contextlib.contextmanager
def explained() -> Iterator[None]:
    """Turn whatever goes wrong with a photo's file into an UnreadablePhoto that says why."""
    try:
        yield
    except AnnotatorError as error:
        raise UnreadablePhoto(str(error)) from error.__cause__
    except Image.DecompressionBombError as error:
        raise UnreadablePhoto(f"The photo is larger than the limit of {MAX_PIXELS // 10**6} megapixels.") from error
    except UnidentifiedImageError as error:
        raise UnreadablePhoto("The file is not a photo in a known format, or its start is damaged.") from error
    except Exception as error:  # decoders raise nearly anything on a damaged file
        if isinstance(error, OSError) and error.strerror:
            raise UnreadablePhoto(f"The file cannot be read: {error.strerror}.") from error
        if "MAX_TEXT" in str(error):
            raise UnreadablePhoto(f"The text in it is longer than the limit of {MAX_PNG_TEXT // 10**6} MB.") from error
        raise UnreadablePhoto(f"The photo is damaged or cut short ({str(error).strip()}).") from error
