"""The kinds of features by name. Anything that ends in .npz is a user's own vectors."""

import zipfile
import zlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np

from annotator.arrays import Floats
from annotator.errors import AnnotatorError
from annotator.features.blobs import Blobs
from annotator.features.cache import FeatureCache
from annotator.features.centred import Centred
from annotator.features.dinov2 import Dinov2
from annotator.features.encoder import Encoder
from annotator.features.siglip import Siglip, Siglip2
from annotator.features.vectors import Features, join
from annotator.features.windows import CachedWindows

ENCODERS: dict[str, Encoder] = {
    "dinov2": Dinov2(),
    "siglip2": Siglip2(),
    "siglip": Siglip(),
    "blobs": Blobs(),
}
"""Of two that read text, the better comes first."""
TEXT_KIND = "siglip2"
"""The encoder that is offered to a project with none that reads text."""


def text_kind(kinds: Collection[str]) -> str | None:
    """The best of these kinds that reads text."""
    return next((kind for kind, encoder in ENCODERS.items() if encoder.reads_text and kind in kinds), None)


def offered_kinds(chosen: Collection[str]) -> list[str]:
    """The encoders that a project with these kinds can switch on and off."""
    return [kind for kind, encoder in ENCODERS.items() if kind in chosen or not encoder.is_superseded]


def is_file(kind: str) -> bool:
    """Whether this kind is a file of vectors, and not an encoder. One that is neither is refused."""
    if kind not in ENCODERS and not kind.lower().endswith(".npz"):
        raise AnnotatorError(f"There are no features called {kind!r}. Choose {', '.join(ENCODERS)} or an .npz file.")
    return kind not in ENCODERS


def is_embedding(kind: str) -> bool:
    """Whether photos are compared by the cosine of this kind's vectors, so that those can come `Centred`."""
    return is_file(kind) or ENCODERS[kind].is_embedding


def read_vectors(path: Path) -> tuple[list[str], Floats]:
    """The `names` and `vectors` of an .npz file."""
    advice = "Write it with numpy.savez(path, names=[text, ...], vectors=one_row_a_name)."
    try:
        with np.load(path) as archive:
            names = archive["names"].astype(str)
            vectors = archive["vectors"].astype(np.float32, copy=False)
    except OSError as error:
        raise AnnotatorError(f"Cannot read {path}: {error.strerror or error}.") from error
    except (KeyError, ValueError, TypeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise AnnotatorError(f"{path} does not hold plain arrays called names and vectors. {advice}") from error
    if names.ndim != 1 or vectors.ndim != 2 or len(names) != len(vectors) or not vectors.size:
        raise AnnotatorError(f"{path} has names of shape {names.shape} and vectors of shape {vectors.shape}. {advice}")
    broken = names[~np.isfinite(vectors).all(axis=1)]
    if broken.size:
        raise AnnotatorError(f"In {path}, the vector of {broken[0]} holds NaN or infinity.")
    return names.tolist(), vectors


def version_of(kind: str) -> str:
    """What the cache knows a kind by."""
    return kind if is_file(kind) else ENCODERS[kind].version


def resolved(kinds: Iterable[str]) -> list[str]:
    """The kinds as they can be stored: checked, each once, and with absolute paths."""
    absolute = [str(Path(kind).resolve()) if is_file(kind) else kind for kind in kinds]
    return list(dict.fromkeys(absolute))


def title_of(kind: str) -> str:
    """What a menu calls a kind."""
    return kind if is_file(kind) else ENCODERS[kind].title


def encoded_contents(kind: str, cache: FeatureCache) -> set[str]:
    """The contents for which the cache has all that an encoder gives: a vector, and windows if it makes any."""
    encoder = ENCODERS[kind]
    contents = cache.contents(encoder.version)
    return contents if encoder.window_boxes is None else contents & cache.windows.contents(encoder.version)


def joined(parts: Mapping[str, Features]) -> Features:
    """The features of each kind as one. Texts are read by the best encoder among them."""
    features = join(list(parts.values()))
    if len(parts) > 1 and (kind := text_kind(parts)):
        features.text = parts[kind].text
    return features


def features_of(
    kind: str, vectors: Floats | Centred, contents: Sequence[str], cache: FeatureCache, scope: str = "project"
) -> Features:
    """The features of a whole collection, from its contents' vectors of one kind."""
    if is_file(kind):
        return Features(vectors)
    encoder = ENCODERS[kind]
    features = encoder.features(vectors, cache, scope)
    if features.text and encoder.window_boxes is not None:
        windows = CachedWindows(cache.windows, encoder.version, contents, encoder.window_boxes)
        has_all = cache.windows.count(encoder.version) >= cache.count(encoder.version)  # far quicker to tell
        features.text.windows = windows if has_all or windows.are_cached() else None
    return features
