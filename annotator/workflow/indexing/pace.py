"""How long the text encoder would take on this machine, going by how quickly it indexes with the default encoder."""

import contextlib
import time
from itertools import islice

from joblib import cpu_count
from PIL import Image

from annotator.features.encoder import PHOTO_SIDE
from annotator.features.kinds import ENCODERS
from annotator.images.decode import UnreadablePhoto, decode
from annotator.project import Project

_TIMED_PHOTOS = 3
_TEXT_ENCODER_COST = 4.6
"""Its time a photo over DINOv2's, measured on one core."""


def text_encoder_seconds_a_photo(project: Project) -> float | None:
    """With all cores at work. None until DINOv2 is on the machine and a photo is indexed."""
    encoder = ENCODERS["dinov2"]
    paths = project.catalogue.paths(missing_too=False)
    if not encoder.is_downloaded or not paths:
        return None
    encoder.encode(Image.new("RGB", (1, 1)))  # loading it is not to be timed
    seconds = []
    for path in islice(paths, _TIMED_PHOTOS):
        with contextlib.suppress(UnreadablePhoto):
            started = time.thread_time()  # not the clock, since indexing has the cores meanwhile
            image = decode(project.folder / path, PHOTO_SIDE)
            decoded = time.thread_time()
            encoder.encode(image)
            seconds.append(decoded - started + _TEXT_ENCODER_COST * (time.thread_time() - decoded))
    encoder.release()
    return sum(seconds) / len(seconds) / cpu_count() if seconds else None
