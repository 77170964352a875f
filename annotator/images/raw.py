"""Camera RAW, through the preview that the camera embedded, or else developed."""

import io
from pathlib import Path

from PIL import ExifTags, Image

from annotator.errors import AnnotatorError
from annotator.images.budget import Reservation

_ORIENTATION_OF_FLIP = {3: 3, 5: 8, 6: 6}
_BYTES_TO_DEVELOP_A_PIXEL = 8


def preview(path: Path, memory: Reservation) -> Image.Image:
    """The embedded preview, or the sensor's picture at half size, with the camera's orientation in its EXIF data."""
    try:
        import rawpy
    except ImportError as error:
        raise AnnotatorError('Camera RAW needs an extra: run pip install ".[raw]" in the checkout.') from error
    with rawpy.imread(str(path)) as raw:
        flip = raw.sizes.flip
        try:
            data = raw.extract_thumb().data
        except (rawpy.LibRawNoThumbnailError, rawpy.LibRawUnsupportedThumbnailError):
            memory.take(_BYTES_TO_DEVELOP_A_PIXEL * raw.sizes.raw_width * raw.sizes.raw_height)
            data = raw.postprocess(use_camera_wb=True, half_size=True, user_flip=0)
    image = Image.open(io.BytesIO(data), formats=["JPEG"]) if isinstance(data, bytes) else Image.fromarray(data)
    image.getexif().setdefault(ExifTags.Base.Orientation, _ORIENTATION_OF_FLIP.get(flip, 1))
    return image
