"""Decode a photo as a person sees it: upright, in sRGB, on white. The page and the encoders both come here."""

import contextlib
import hashlib
import io
import warnings
from collections.abc import Iterator
from pathlib import Path

from PIL import ExifTags, Image, PngImagePlugin, UnidentifiedImageError

from annotator.errors import AnnotatorError
from annotator.images import heif, jpeg_end, jpeg_xl, pixels, raw, tiff, webp
from annotator.images.budget import LackOfMemory, Reservation
from annotator.images.find import RAW_EXTENSIONS, extension
from annotator.images.previews import large_preview

MAX_PIXELS = 300_000_000
MAX_PNG_TEXT = 256 * 10**6
_FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "GIF", "BMP", "AVIF")
_LONGEST_FROM_PREVIEW = 512
_MOST_PIXELS_RESAMPLED = 50 * 10**6
_BYTES_A_PIXEL = {"WEBP": 17, "AVIF": 15, "HEIF": 10}
"""The peaks of the decoders that keep copies of their own."""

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


def known_content(path: Path) -> str | None:
    """The file's content id, or None for one that cannot be read."""
    with contextlib.suppress(UnreadablePhoto):
        return content_id(path)
    return None


@contextlib.contextmanager
def opened(path: Path) -> Iterator[Image.Image]:
    """The file's first picture, for its metadata. In the common formats it is not yet decoded."""
    with explained(), Reservation() as memory, _open(path, memory) as image:
        if image.format == "PNG":  # to reach the metadata that follows its pixels, Pillow decodes those
            memory.take(_bytes_to_load(image, image.width * image.height))
        yield image


def decode(path: Path, longest_side: int | None = None) -> Image.Image:
    """An RGB image, reduced to fit `longest_side` if that is given."""
    with explained(), Reservation() as memory:
        picture, orientation, profile = _roughly_reduced(path, longest_side, memory)
        if longest_side:
            picture.thumbnail((longest_side, longest_side), Image.Resampling.BICUBIC)
        picture = pixels.upright(picture, orientation)
        return pixels.srgb_on_white(picture, profile)


def as_jpeg(path: Path, longest_side: int) -> bytes:
    buffer = io.BytesIO()
    decode(path, longest_side).save(buffer, "JPEG", quality=88, comment=b"", xmp=b"")
    return buffer.getvalue()


def _open(path: Path, memory: Reservation) -> Image.Image:
    """The file's first picture, whatever its extension says."""
    if path.stat().st_size == 0:
        raise UnreadablePhoto("The file is empty.")
    if extension(path.name) in RAW_EXTENSIONS:
        return raw.preview(path, memory)
    if jpeg_xl.is_jpeg_xl(path):
        return jpeg_xl.picture(path, MAX_PIXELS, memory)
    if webp_pixels := webp.pixels(path):
        if webp_pixels > MAX_PIXELS:
            raise Image.DecompressionBombError
        memory.take(_BYTES_A_PIXEL["WEBP"] * webp_pixels)
    try:
        return Image.open(path, formats=_FORMATS)
    except UnidentifiedImageError:
        if heif.is_heif(path):
            return heif.picture(path)
        if not tiff.is_tiff(path):
            raise
        return tiff.picture(path, MAX_PIXELS, memory)


def _roughly_reduced(
    path: Path, longest_side: int | None, memory: Reservation
) -> tuple[Image.Image, int, bytes | None]:
    """The picture at no less than `longest_side`, its orientation and its colour profile. The full size is let go."""
    with _open(path, memory) as whole:
        stored_pixels = whole.width * whole.height
        image = _drafted(whole, longest_side) if longest_side else whole
        factor = _reduction(image, longest_side) if longest_side else 1
        reduced_bytes = 4 * image.width * image.height / factor**2
        memory.take(max(_bytes_to_load(image, stored_pixels) + reduced_bytes, 3 * reduced_bytes))
        try:
            image.load()
        except OSError:
            if image.format not in ("JPEG", "MPO"):
                raise
            memory.take(12 * stored_pixels)  # it is checked at its full size
            if not (completed := jpeg_end.completed(path.read_bytes())):
                raise
            image = _drafted(completed, longest_side) if longest_side else completed
        orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
        return pixels.reduced(image, factor), orientation, image.info.get("icc_profile")


def _drafted(image: Image.Image, longest_side: int) -> Image.Image:
    """The form of a picture that is quickest to decode at this size or more."""
    scale = longest_side / max(image.size)
    width = max(1, int(image.width * scale))
    height = max(1, int(image.height * scale))
    if longest_side <= _LONGEST_FROM_PREVIEW and (preview := large_preview(image, (width, height))):
        return preview
    image.draft(None, (width, height))  # JPEG decodes at 1/2, 1/4 or 1/8 of its size in a fraction of the time
    return image


def _reduction(image: Image.Image, longest_side: int) -> int:
    """The factor by which averaging may shrink a picture. It leaves twice the size to resample, unless that is huge."""
    excess = max(image.size) // longest_side
    is_huge = image.width * image.height > _MOST_PIXELS_RESAMPLED
    return 2 if is_huge and excess in (2, 3) else max(1, excess // 2)


def _bytes_to_load(image: Image.Image, stored_pixels: int) -> int:
    """About how much memory decoding takes. A draft has fewer pixels than the file stores."""
    count = image.width * image.height
    if image.format in _BYTES_A_PIXEL:
        return _BYTES_A_PIXEL[image.format] * count
    if image.mode == "F":
        return 18 * count
    need = count if image.mode in ("1", "L", "P") else 4 * count
    if image.info.get("progressive"):  # all coefficients of such a JPEG are held, whatever the draft's size
        need += 2 * len(image.getbands()) * stored_pixels
    return need + tiff.extra_bytes(image, need)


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
    except ModuleNotFoundError as error:
        raise UnreadablePhoto(f"Its format needs {error.name}, which is not installed.") from error
    except Exception as error:  # decoders raise nearly anything on a damaged file
        if isinstance(error, OSError) and error.strerror:
            raise UnreadablePhoto(f"The file cannot be read: {error.strerror}.") from error
        if "memory" in f"{type(error).__name__} {error}".lower():  # each library has its own error for this
            raise UnreadablePhoto(str(LackOfMemory())) from error
        if "MAX_TEXT" in str(error):
            raise UnreadablePhoto(f"The text in it is longer than the limit of {MAX_PNG_TEXT // 10**6} MB.") from error
        raise UnreadablePhoto(f"The photo is damaged or cut short ({str(error).strip()}).") from error
