"""The screen-sized preview that many cameras append to a JPEG file (CIPA DC-007). It is far quicker to decode."""

import contextlib
import math

from PIL import Image
from PIL.MpoImagePlugin import MpoImageFile

_ENTRIES = 0xB002
_MOST_PIXELS = 10**7


def large_preview(image: Image.Image, size: tuple[int, int]) -> Image.Image | None:
    """The preview with the photo's own metadata, if it is whole, has the photo's shape and is at least this large."""
    if not isinstance(image, MpoImageFile) or not image.filename or not image.mpinfo:
        return None
    for frame, entry in enumerate(image.mpinfo[_ENTRIES]):
        if not entry["Attribute"]["MPType"].startswith("Large Thumbnail"):
            continue
        # An editor may have cut it off and kept its entry, which is no fault in the photo.
        with contextlib.suppress(Exception), Image.open(image.filename, formats=["JPEG"]) as file:
            file.seek(frame)
            has_shape = math.isclose(file.width / file.height, image.width / image.height, rel_tol=0.01)
            if has_shape and file.width >= size[0] and file.width * file.height <= _MOST_PIXELS:
                file.draft(None, size)
                preview = file.copy()
                preview.info = image.info
                return preview
    return None
