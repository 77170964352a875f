"""Export the photos' vectors as the .npz file that `--features` reads."""

import io

import numpy as np

from annotator.errors import AnnotatorError
from annotator.features.cache import FeatureCache
from annotator.features.kinds import version_of
from annotator.outputs import zip_starting_with
from annotator.project import Project
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.transfer.exporting.formats.base import ArrayFormat, Built

_CENTRED = "These vectors were worked out over this collection, so do not mix them with another's."


def _build(project: Project, snapshot: Snapshot) -> Built:
    collection = snapshot.collection
    rows = collection.by_path
    if not len(rows):
        raise AnnotatorError("There are no vectors yet. Index the photos first.")
    vectors = collection.features.rows(rows)
    notices = [_CENTRED]
    if len(collection.kinds) == 1 and collection.kinds != ["blobs"]:
        content_of = {photo.id: photo.content for photo in project.catalogue.photos()}
        contents = [content_of[photo] for photo in collection.photos(rows)]
        encoded, is_cached = FeatureCache(project.cache).table(version_of(collection.kinds[0]), contents)
        if is_cached.all():  # the cache may be deleted at any time
            vectors = encoded
            notices = []
    file = io.BytesIO()
    np.savez(file, names=[collection.paths[row] for row in rows], vectors=vectors)
    return Built(file.getvalue(), notices)


FORMAT = ArrayFormat(
    title="The photos' vectors, for NumPy",
    about="A row of numbers for each photo that says what it looks like, with the photo's path. It holds no labels.",
    file_name="vectors.npz",
    starts=zip_starting_with(rb"(names|vectors)\.npy"),
    build=_build,
)
