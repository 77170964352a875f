"""Where in their pictures some photos show a keyword."""

from collections.abc import Sequence

import numpy as np

from annotator.arrays import Bools
from annotator.features.encoder import PHOTO_SIDE
from annotator.features.kinds import ENCODERS
from annotator.features.vectors import BlobFeatures, JoinedFeatures, TextFeatures
from annotator.images.decode import UnreadablePhoto, decode
from annotator.keywords import described
from annotator.models.names import prompt
from annotator.models.places import Place, among_windows, of_regions, speaking_blobs
from annotator.project import Project
from annotator.project.settings import Settings
from annotator.workflow.indexing.as_indexed import file_of
from annotator.workflow.learning.snapshot import Snapshot


def shows_where(settings: Settings) -> bool:
    """Whether any of the project's features describe the parts of a photo."""
    return any(ENCODERS[kind].describes_parts for kind in settings.features if kind in ENCODERS)


def places(project: Project, snapshot: Snapshot, photos: Sequence[int], keyword: str) -> list[Place | None]:
    """The part of each photo that speaks for a keyword, or None where no one part does."""
    collection = snapshot.collection
    features = collection.features
    kinds = features.parts if isinstance(features, JoinedFeatures) else [features]
    blobs = next((kind for kind in kinds if isinstance(kind, BlobFeatures)), None)
    is_known = keyword in snapshot.ledger.meanings
    rows = collection.rows(photos).tolist() if is_known else []
    found: dict[int, Place | None] = {}
    if rows and features.text and features.text.has_regions:
        found = _by_windows(features.text, snapshot, rows, keyword)
    elif rows and blobs:
        found = _by_blobs(blobs, project, snapshot, rows, keyword)
    return [found.get(collection.row.get(photo, -1)) for photo in photos]


def _by_windows(features: TextFeatures, snapshot: Snapshot, rows: list[int], keyword: str) -> dict[int, Place | None]:
    text = features.embed([prompt(described(keyword, snapshot.ledger.meanings[keyword]))])
    if not text.any():  # the encoder could not read it without a download
        return {}
    cosines = features.window_cosines(np.array(rows), np.vstack([text, features.common]))
    boxes = features.boxes
    return {row: among_windows(own[:, 0], own[:, 1:], boxes) for row, own in zip(rows, cosines, strict=True)}


def _by_blobs(
    features: BlobFeatures, project: Project, snapshot: Snapshot, rows: list[int], keyword: str
) -> dict[int, Place | None]:
    from annotator.features.regions import region_masks

    collection = snapshot.collection
    labels = snapshot.ledger.labels
    labelled = collection.rows(labels)
    has_keyword: Bools = np.array([keyword in labels[photo] for photo in collection.photos(labelled)], bool)
    found = {}
    for row in rows:
        is_other = labelled != row  # its own label would vouch for every one of its regions
        has_blob = features.counts[np.ix_(labelled[is_other], features.blobs_of(row))] > 0
        speaks = speaking_blobs(has_blob, has_keyword[is_other])
        if not speaks.any():
            continue
        try:
            masks = region_masks(decode(file_of(project, int(collection.ids[row])), PHOTO_SIDE))
        except UnreadablePhoto:
            continue
        if len(masks) == len(speaks):  # or else the file has changed since it was indexed
            found[row] = of_regions(masks[speaks])
    return found
