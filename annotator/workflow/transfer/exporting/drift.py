"""The ways in which a photo's files and the project can have drifted apart, which an export tells of."""

from collections.abc import Mapping

from annotator.project import Project
from annotator.project.ledger import Ledger
from annotator.wording import counted
from annotator.workflow.transfer.exporting.formats.base import KeywordUpdate
from annotator.workflow.transfer.exporting.updates import Before
from annotator.workflow.transfer.merging import Names, among

_REMOVED = "Keywords that were removed in another program are not written back. Import to remove them here too."
_OVERWRITTEN = (
    "darktable seems to have dropped exported keywords without reading them, so they are written again. "
    "If you removed them on purpose, remove them here too."
)
_HIDDEN = (
    "Removed keywords stay inside the photos, since originals are never modified. The sidecars hide them, "
    "but a program that reads both may still show them."
)


Drift = dict[str, Names]
"""The keywords that each of these sentences is about, in one photo."""


def drift_of(ledger: Ledger, photo: int, before: Before, update: KeywordUpdate, is_in_place: bool) -> Drift:
    drift = {_REMOVED: before.removed_there(ledger, photo)}
    if is_in_place:
        drift[_OVERWRITTEN] = among(update.written, before.changes.unread)
        drift[_HIDDEN] = among(before.found.inside, update.removed)
    return {sentence: names for sentence, names in drift.items() if names}


def notices(project: Project, drifts: Mapping[int, Drift]) -> list[str]:
    """A sentence for each way that concerns some photo, with an example."""
    found = []
    for sentence in (_REMOVED, _OVERWRITTEN, _HIDDEN):
        if photos := [photo for photo, drift in drifts.items() if sentence in drift]:
            example = f"{drifts[photos[0]][sentence][0]!r} in {project.catalogue.path(photos[0])}"
            found.append(f"{sentence} This concerns {counted(len(photos), 'photo')}, such as {example}.")
    return found
