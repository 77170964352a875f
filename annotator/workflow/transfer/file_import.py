"""Plan an import of the keywords that lie with the photos. Other programs edit those too, so it is a three-way merge:
only what has changed in the files since we last read or wrote them changes a label."""

import contextlib
from collections.abc import Callable
from pathlib import Path

import numpy as np

from annotator.errors import AnnotatorError, member
from annotator.formats.record import Record
from annotator.images.find import find_photos
from annotator.keywords import distinct, key
from annotator.project import Project
from annotator.project.ledger import Ledger
from annotator.workflow.jobs import Report, quietly
from annotator.workflow.transfer.importing import Plan, plan_keywords, plan_records
from annotator.workflow.transfer.photo_files import Library, Said

SOURCES: dict[str, tuple[str, Callable[[Library, int], Said | None]]] = {
    "metadata": ("the photos and their sidecars", Library.metadata),
    "captions": ("caption files", Library.caption),
    "folders": ("folder names", Library.folder_names),
}
FROM_MODEL = "model"
"""The channel that remembers every keyword of the model's that was ever written to a file with no `source`."""
_PROBED = 300


def plan_library(
    project: Project, source: str = "metadata", role: str = "labels", root: Path | None = None, report: Report = quietly
) -> Plan:
    (origin, read), library, ledger = (
        member(SOURCES, source, "source"),
        Library.of(project, root),
        project.history.ledger(),
    )
    in_place = role == "labels" and not root
    seen = project.history.last_seen(source) if in_place else {}
    guessed = project.history.last_seen(FROM_MODEL) if source != "folders" else {}
    records, problems, now_seen, unchanged = [], [], {}, 0
    for done, (photo, paths) in enumerate(library.paths.items()):
        report(done, len(library.paths))
        try:
            if (said := read(library, photo)) is None:
                continue
            said = Said(distinct(said.keywords), (*said.from_model, *guessed.get(photo, ())))
        except AnnotatorError as error:
            problems.append(str(error))
            continue
        if photo in seen and {*map(key, seen[photo])} == {*map(key, said.keywords)}:
            unchanged += 1
            continue
        now_seen[photo] = said.keywords
        records.append(_merged(paths[0], said, seen.get(photo), photo, ledger if role == "labels" else Ledger()))
    if role == "vocabulary":
        plan = plan_keywords(
            ledger, origin, dict.fromkeys(distinct(name for each in records for name in each.keywords), "")
        )
    else:
        plan = plan_records(project, origin, records, role)
    plan.problems, plan.unchanged, plan.seen = (
        problems,
        plan.unchanged + unchanged,
        {source: now_seen} if in_place else {},
    )
    return plan


def has_keywords(folder: Path) -> bool:
    """Whether a sample of the photos has any, inside or in sidecars. It needs no index."""
    paths = sorted(find_photos(folder).files)
    library = Library(folder, {path: number for number, path in enumerate(paths)})
    for photo in np.random.default_rng(0).permutation(len(paths))[:_PROBED].tolist():
        with contextlib.suppress(AnnotatorError):
            if (said := library.metadata(photo)) and set(said.keywords) - set(said.from_model):
                return True
    return False


def _merged(path: str, said: Said, before: tuple[str, ...] | None, photo: int, ledger: Ledger) -> Record:
    now, old, guesses = ({*map(key, names)} for names in (said.keywords, before or (), said.from_model))
    added = tuple(name for name in said.keywords if key(name) not in old | guesses)
    dropped = tuple(name for name in before or () if key(name) not in now | guesses)
    if not added and not dropped and now & guesses:
        return Record(path, source="model")
    # Beside the model's keywords, or a label that is here already, a file is not the whole answer.
    is_partial = bool(now & guesses) or photo in ledger.labels or before is not None
    return Record(path, added, partial=is_partial, absent=dropped)
