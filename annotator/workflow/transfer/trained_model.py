"""An exported model, which keywords photos with no project."""

import os
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from annotator.arrays import Floats, Indices, in_blocks, unit_rows
from annotator.errors import AnnotatorError
from annotator.features.cache import FeatureCache
from annotator.features.kinds import ENCODERS, text_kind
from annotator.features.windows import CachedWindows
from annotator.formats import model_file
from annotator.formats.model_file import PRECISIONS, Description
from annotator.images.find import find_photos
from annotator.models.fitted import FittedDetectors
from annotator.models.one_of import at_most_one
from annotator.models.version_1 import Version1
from annotator.workflow.indexing.encoding import examine_all
from annotator.workflow.jobs import Report, quietly

AnyPath = str | os.PathLike[str]
_WINDOW_CELLS = 24_000
"""About how many numbers the windows of one photo take."""


@dataclass(frozen=True)
class Prediction:
    """What a model says about one file."""

    image: str
    keywords: list[str] = field(default_factory=list)
    """The likeliest first."""
    probabilities: dict[str, float] = field(default_factory=dict)
    problem: str | None = None
    """Why the file could not be read. It then has no keywords and no probabilities."""


class TrainedModel:
    """Detectors with the names, thresholds and encoders that go with them."""

    def __init__(self, description: Description, detectors: FittedDetectors | Version1) -> None:
        self.keywords = [keyword for keyword in description.keywords if keyword in description.thresholds]
        self.thresholds = description.thresholds
        self.groups = description.groups
        self.encoders = description.encoders
        self.quality = description.quality
        self.notes = description.notes
        self._cuts = description.cuts
        self._detectors = detectors
        self._column = {keyword: column for column, keyword in enumerate(description.keywords)}
        self._groups = [[self._column[member] for member in members] for members in self.groups.values()]

    def predict(
        self,
        photos: AnyPath | Iterable[AnyPath],
        min_probability: float | None = None,
        report: Report = quietly,
        *,
        precision: float | None = None,
    ) -> list[Prediction]:
        """A prediction for each file, and each photo under a folder. Either option replaces the project's setting."""
        cuts = self._cuts_for(precision, min_probability)
        problems = _listed([photos] if isinstance(photos, str | os.PathLike) else photos)
        files = dict.fromkeys(path for path, problem in problems.items() if not problem)
        contents: dict[str, str] = {}
        with tempfile.TemporaryDirectory() as scratch:
            cache = FeatureCache(Path(scratch))  # it rounds the windows just as a project's does
            for batch in examine_all(Path(), files, list(self.encoders), cache, report):
                contents |= {file.path: file.content for file in batch if file.content}
                problems |= {file.path: file.problem for file in batch}
            found = dict(zip(contents, self.from_cache(cache, list(contents.values())), strict=True))
        return [
            Prediction(path, problem=problem) if problem else self._prediction(path, found[path], cuts)
            for path, problem in problems.items()
        ]

    def from_cache(self, cache: FeatureCache, contents: Sequence[str]) -> Floats:
        """The probabilities (n_photos, n_columns) of photos that are already encoded."""
        if not contents:
            return np.zeros((0, len(self._column)))
        distinct, places = np.unique(contents, return_inverse=True)
        tables = {kind: cache.table(version, distinct.tolist())[0] for kind, version in self.encoders.items()}

        def score(rows: Indices) -> Floats:
            encoded = {kind: table[places[rows]] for kind, table in tables.items()}
            windows = None
            if (kind := text_kind(list(self.encoders))) and (boxes := ENCODERS[kind].window_boxes) is not None:
                windows = CachedWindows(cache.windows, self.encoders[kind], contents, boxes).read(rows, encoded[kind])
            return self._detectors.probabilities(self._joined(list(encoded.values())), windows, self._groups)

        return in_blocks(score, np.arange(len(contents)), _WINDOW_CELLS)

    def _joined(self, encoded: list[Floats]) -> Floats:
        """The photos as the collection's `Features` would hold them, (n_photos, width)."""
        ends = np.cumsum([part.shape[1] for part in encoded])
        parts = np.split(np.hstack(encoded) - self._detectors.centre, ends[:-1], axis=1)
        return np.hstack([unit_rows(part) for part in parts]) / len(parts) ** 0.5

    def _cuts_for(self, precision: float | None, min_probability: float | None) -> Floats:
        """The probability that each column must exceed."""
        for name, value in {"precision": precision, "least probability": min_probability}.items():
            if value is not None and not 0 <= value <= 1:
                raise AnnotatorError(f"The {name} is a number from 0 to 1, not {value}.")
        cut = min_probability
        if precision is not None:
            if cut is not None:
                raise AnnotatorError("A precision and a least probability each say how sure to be. Give only one.")
            if not self._cuts:
                raise AnnotatorError("This model's file has no cuts by precision. Export the model again.")
            cut = self._cuts[int(np.searchsorted(PRECISIONS, precision - 1e-9))]
        own = self.thresholds if cut is None else dict.fromkeys(self.keywords, cut)
        return np.array([own.get(keyword, 1) for keyword in self._column])

    def _prediction(self, path: str, scores: Floats, cuts: Floats) -> Prediction:
        [is_chosen] = at_most_one((scores > cuts)[None], scores[None], self._groups)
        ranked = sorted(self.keywords, key=lambda keyword: -scores[self._column[keyword]])
        keywords = [keyword for keyword in ranked if is_chosen[self._column[keyword]]]
        return Prediction(path, keywords, {name: round(float(scores[self._column[name]]), 4) for name in ranked})


def load_model(path: AnyPath) -> TrainedModel:
    """The model in a file that `annotator export --format model` wrote."""
    file = Path(path)
    description, arrays = model_file.read(file)
    for kind, version in description.encoders.items():
        installed = ENCODERS[kind].version if kind in ENCODERS else "no such encoder"
        if installed != version:
            raise AnnotatorError(
                f"Cannot use {file}: it needs the encoder {version}, and this release has {installed}. "
                "Use the release that wrote it, or export the model again with this one."
            )
    try:
        detectors = Version1(**arrays) if description.version == 1 else FittedDetectors.of(dict(arrays))
        model = TrainedModel(description, detectors)
    except (TypeError, KeyError) as error:
        raise model_file.unsound(file) from error
    is_finite = all(np.isfinite(array).all() for array in arrays.values())
    if not is_finite or not description.encoders or arrays["means"].shape != (len(description.keywords),):
        raise model_file.unsound(file)
    return model


def _listed(photos: Iterable[AnyPath]) -> dict[str, str | None]:
    """Each file, and each photo under a folder, with the problem that listing it met."""
    listed: dict[str, str | None] = {}
    for path in map(Path, photos):
        if not path.is_dir():
            listed[str(path)] = None if path.is_file() else "There is no such file or folder."
            continue
        listing = find_photos(path)
        for name in sorted([*listing.files, *listing.problems]):
            listed[str(path / name)] = listing.problems.get(name)
    return listed
