"""Follow files whose content has changed, so that an edited photo keeps its label."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from annotator.arrays import Floats, unit_rows
from annotator.images.decode import UnreadablePhoto, decode
from annotator.project import Project
from annotator.project.catalogue import File
from annotator.project.kinds import ActionKind, Reason
from annotator.project.ledger import Entry

_LEAST_CORRELATION = 0.97


def record_changed(project: Project, files: list[File], known: Mapping[str, File]) -> None:
    """Store the changed files. An edited copy becomes a photo of its own, and starts with the label that it had."""
    with project.database.transaction():
        labels = project.history.ledger().labels
        files_of_content = Counter(file.content for file in known.values())
        content_of = {photo.id: photo.content for photo in project.catalogue.photos()}
        inherited = []
        for old, new in project.catalogue.record(files):
            if old not in labels:
                continue
            had_copies = files_of_content[content_of[old]] > 1
            if had_copies or _look_alike(project, old, new):
                inherited.append(Entry(new, keywords=labels[old], reason=Reason.COPY))
        if inherited:
            with project.history.change(ActionKind.COPY, "", "Kept the labels of edited copies") as change:
                change.add(inherited)


def _look_alike(project: Project, first: int, second: int) -> bool:
    """Whether two photos show the same. It tells an edited copy from another photo that took a moved one's name."""
    try:
        correlation = _grey_pattern(project, first) @ _grey_pattern(project, second)
    except UnreadablePhoto:
        return False
    return bool(correlation > _LEAST_CORRELATION)


def _grey_pattern(project: Project, photo: int) -> Floats:
    """The photo in 16 by 16 greys, as a centred unit vector."""
    path = project.catalogue.path(photo) or ""
    small = decode(project.folder / path, 128).convert("L").resize((16, 16))
    greys = np.array(small, float).ravel()
    return unit_rows(greys - greys.mean())
