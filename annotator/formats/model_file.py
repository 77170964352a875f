"""The file of an exported model: a zip archive of a description in JSON and of arrays. Nothing in it is code."""

import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray
from pydantic import TypeAdapter
from safetensors import SafetensorError

from annotator.errors import AnnotatorError

FORMAT = "annotator-model"
LATEST = 2
"""It rises whenever the same arrays would give other probabilities. Every earlier version must stay readable."""
PRECISIONS = np.arange(500, 1001) / 1000
MOST_BYTES = 1_000_000_000
"""Loading takes up to three times as much memory."""
_MOST_DESCRIPTION_BYTES = 50 * 10**6
_DESCRIPTION = "model.json"
_ARRAYS = "arrays.safetensors"
_UNSOUND = (zipfile.BadZipFile, zlib.error, SafetensorError, EOFError, KeyError, RuntimeError, TypeError, ValueError)

Arrays = Mapping[str, NDArray[Any]]


@dataclass(frozen=True)
class ModelQuality:
    """How the model's keywords compare with people's, over the answered pairs, each photo's own label left out."""

    photos: int
    drawn_at_random: bool
    """Whether those are check photos. Other labelled photos need not be typical."""
    precision: float
    recall: float
    pair_f1: float


@dataclass(frozen=True)
class Description:
    """All that a model file says in words."""

    keywords: list[str]
    """The columns of the arrays."""
    thresholds: dict[str, float]
    """The probability that a keyword must exceed. One that only people give has none."""
    groups: dict[str, list[str]]
    encoders: dict[str, str]
    """Each one's version, in the order in which their vectors are joined."""
    quality: ModelQuality | None
    notes: list[str]
    """What checks have shown in its project, and where the model differs from that."""
    cuts: list[float] = field(default_factory=list)
    """The threshold for each of PRECISIONS. Version 1 has none."""
    version: int = LATEST


def write(description: Description, arrays: Arrays) -> bytes:
    fields = {"format": FORMAT, **asdict(description)}
    contiguous = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(_DESCRIPTION, json.dumps(fields, indent=2, ensure_ascii=False))
        archive.writestr(_ARRAYS, safetensors.numpy.save(contiguous))
    if file.tell() > MOST_BYTES:
        raise AnnotatorError(f"The model takes more than the {MOST_BYTES / 1e9:g} GB that a model file may hold.")
    return file.getvalue()


def read(path: Path) -> tuple[Description, Arrays]:
    """A model file's two parts. The archive's checksums cover both."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
                raise AnnotatorError(f"Cannot use {path}: a model may hold at most {MOST_BYTES / 1e9:g} GB.")
            if archive.getinfo(_DESCRIPTION).file_size > _MOST_DESCRIPTION_BYTES:
                raise unsound(path)
            fields = json.loads(archive.read(_DESCRIPTION))
            _require_known_version(path, fields)
            return TypeAdapter(Description).validate_python(fields), safetensors.numpy.load(archive.read(_ARRAYS))
    except OSError as error:
        raise AnnotatorError(f"Cannot read {path}: {error.strerror or error}.") from error
    except MemoryError as error:
        raise AnnotatorError(f"Cannot read {path}: there is not enough memory.") from error
    except _UNSOUND as error:
        raise unsound(path) from error


def unsound(path: Path) -> AnnotatorError:
    """The error for a file that holds no whole model."""
    return AnnotatorError(
        f"Cannot use {path}: it is damaged, cut short, or no model of Annotator's. Copy or export the model again."
    )


def _require_known_version(path: Path, fields: dict[str, Any]) -> None:
    if fields["format"] != FORMAT:
        raise unsound(path)
    if fields["version"] > LATEST:
        raise AnnotatorError(
            f"Cannot use {path}: its format is version {fields['version']} and this release reads up to {LATEST}. "
            "Upgrade the app, then try again."
        )
