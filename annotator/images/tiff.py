"""What Pillow does not read in a TIFF file: samples such as colour in floats, and the plain bytes of a field."""

from collections.abc import Collection
from pathlib import Path

import numpy as np
import tifffile
from PIL import ExifTags, Image, TiffImagePlugin, UnidentifiedImageError

from annotator.errors import AnnotatorError
from annotator.images.budget import Reservation

_SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_COLOURS: dict[int, int] = {tifffile.PHOTOMETRIC.MINISBLACK: 1, tifffile.PHOTOMETRIC.RGB: 3}


def is_tiff(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) in _SIGNATURES


def fields(path: Path, codes: Collection[int]) -> dict[int, bytes]:
    """The bytes of those fields that the first picture has, whatever type their writer declared."""
    found = {}
    with tifffile.TiffFile(path) as file:
        for tag in file.pages.first.tags:
            if tag.code in codes:
                file.filehandle.seek(tag.valueoffset)
                found[tag.code] = file.filehandle.read(min(tag.valuebytecount, file.filehandle.size))
    return found


def picture(path: Path, max_pixels: int, memory: Reservation) -> Image.Image:
    """The first picture in eight bits, with its colour profile and Exif data."""
    with tifffile.TiffFile(path) as file:
        if not file.pages:
            raise UnidentifiedImageError
        page = file.pages.first
        if page.size > 4 * max_pixels or page.imagewidth * page.imagelength > max_pixels:
            raise Image.DecompressionBombError
        memory.take(2 * page.nbytes + 7 * page.size)
        _require_decodable(page)
        planes, _, height, width, interleaved = page.shaped
        first_slice = page.asarray(squeeze=False, maxworkers=1)[:, 0]
        samples = np.moveaxis(first_slice, 0, -1).reshape(height, width, planes * interleaved)
        has_alpha = page.extrasamples[:1] in ((tifffile.EXTRASAMPLE.ASSOCALPHA,), (tifffile.EXTRASAMPLE.UNASSALPHA,))
        channels = _COLOURS[page.photometric] + int(has_alpha)
        levels = eight_bit(samples[:, :, :channels])
        image = Image.fromarray(levels[..., 0] if levels.shape[-1] == 1 else levels)
        image.info["icc_profile"] = page.iccprofile
        image.info["xmp"] = page.tags.valueof(ExifTags.Base.XMLPacket, b"")
        image.getexif()[ExifTags.Base.Orientation] = int(page.tags.valueof(ExifTags.Base.Orientation, 1))
        return image


def extra_bytes(image: Image.Image, loaded_bytes: int) -> int:
    """What Pillow needs beside a TIFF file's picture: room to unpack a strip, and a copy to turn. 0 for other files."""
    if not isinstance(image, TiffImagePlugin.TiffImageFile):
        return 0
    tags = image.tag_v2
    rows = min(tags.get(ExifTags.Base.TileLength) or tags.get(ExifTags.Base.RowsPerStrip) or image.height, image.height)
    bits = max(tags.get(ExifTags.Base.BitsPerSample, [1])) * tags.get(ExifTags.Base.SamplesPerPixel, 1)
    is_packed = image.info["compression"] != "raw"
    strip = rows * image.width * bits // 8 if is_packed else 0
    is_turned = tags.get(ExifTags.Base.Orientation, 1) != 1
    return max(strip, loaded_bytes if is_turned else 0)


def _require_decodable(page: tifffile.TiffPage) -> None:
    if page.photometric not in _COLOURS:
        raise AnnotatorError("This kind of TIFF file is read only in RGB or grey. Save it as one of those.")
    try:
        next(page.segments(maxworkers=1))
    except (ValueError, ImportError, AttributeError) as error:
        if "imagecodecs" not in str(error):
            raise
        raise AnnotatorError('Its compression needs an extra: run pip install ".[tiff]" in the checkout.') from error


def eight_bit(samples: np.ndarray) -> np.ndarray:
    """Samples as levels from 0 to 255. White is 1 for floats, unless they are counts, as a microscope's are."""
    values = np.nan_to_num(samples.astype(np.float32), copy=False, posinf=1, neginf=0)
    is_fraction = samples.dtype.kind == "f" and values.mean() <= 1
    white = 1 if is_fraction else max(values.max(), 1)
    values *= 255 / white
    values += 0.5
    return np.clip(values, 0, 255, out=values).astype(np.uint8)
