"""What every encoder provides."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from PIL import Image

from annotator.arrays import Floats
from annotator.features.cache import FeatureCache
from annotator.features.centred import Centred
from annotator.features.vectors import Features

PHOTO_SIDE = 448


class Encoded(NamedTuple):
    """All that an encoder makes of one photo."""

    vector: Floats
    windows: Floats | None = None
    """A unit vector for each of the encoder's `window_boxes`, (n_windows, width)."""


class Encoder(ABC):
    """Turns a photo into a vector. The command line and the pages take all that they say about it from here."""

    title: str
    """What the pages call it."""

    description: str
    """One sentence, for somebody who has to choose."""

    version: str
    """Names the cached vectors. It changes whenever `encode` would give others, so that versions never mix."""

    download_megabytes = 0
    """How much `prepare` fetches the first time."""

    reads_text = False
    """Whether its features can be compared with a text, so that keywords are understood by their names."""

    window_boxes: Floats | None = None
    """The parts of a photo that get a vector of their own: left, top, right and bottom as fractions, (n_windows, 4)."""

    is_embedding = True
    """Whether photos are compared by the cosine of its vectors."""

    is_superseded = False
    """Whether another does its job better, so that it is offered only to a project that has it."""

    needs_processes = False
    """Whether `encode` holds Python's lock, so that threads would share one core."""

    @property
    def summary(self) -> str:
        """The description, and the download that it takes."""
        download = f"{self.download_megabytes} MB" if self.download_megabytes else "nothing"
        return f"{self.description} It downloads {download}."

    @property
    def describes_parts(self) -> bool:
        """Whether its features can tell where in a photo a keyword is."""
        return self.window_boxes is not None

    @property
    def is_downloaded(self) -> bool:
        """Whether `prepare` has nothing left to fetch."""
        return True

    def prepare(self) -> None:  # noqa: B027
        """Download what `encode` needs. Its first call loads that."""

    def release(self) -> None:  # noqa: B027
        """Give back the memory that `encode` has taken. It can still be called."""

    @abstractmethod
    def encode(self, image: Image.Image) -> Floats:
        """One flat vector for an RGB image of at most PHOTO_SIDE pixels a side."""

    def encode_with_windows(self, image: Image.Image) -> Encoded:
        return Encoded(self.encode(image))

    def features(self, vectors: Floats | Centred, cache: FeatureCache, scope: str) -> Features:
        """The features of a whole collection, from a row of `encode` for each photo.

        It may keep what it learns from them in `cache`, under the collection's `scope`.
        """
        return Features(vectors)
