"""Give fingerprints to the photos of a project from before there were any."""

import contextlib
from collections.abc import Mapping
from pathlib import Path

from joblib import Parallel, delayed

from annotator.images.decode import UnreadablePhoto, decode
from annotator.images.find import Stamp
from annotator.images.fingerprint import SIDE, fingerprint
from annotator.project import Project
from annotator.project.database import ProjectError
from annotator.workflow.indexing.edits import has_answers
from annotator.workflow.jobs import Report

_MOST_UNANSWERED = 1000
"""Photos with no answers have nothing to lose, so a large collection's are spread over several runs."""
_BATCH = 200


def add_missing_fingerprints(project: Project, stamps: Mapping[str, Stamp], report: Report) -> None:
    """Read the files that lack one and are unchanged: all that have answers, and some of the others."""
    lacking = project.catalogue.without_fingerprint()
    if not lacking:
        return
    ledger = project.history.ledger()
    unchanged = {photo: file for photo, file in lacking if stamps.get(file.path) == (file.size, file.modified)}
    answered = [file for photo, file in unchanged.items() if has_answers(ledger, photo)]
    others = [file for photo, file in unchanged.items() if not has_answers(ledger, photo)]
    files = answered + others[:_MOST_UNANSWERED]
    with contextlib.suppress(ProjectError), Parallel(n_jobs=-1, prefer="threads") as parallel:  # it may be read-only
        for start in range(0, len(files), _BATCH):
            batch = files[start : start + _BATCH]
            found = parallel(delayed(_read)(project.folder / file.path) for file in batch)
            by_content = {file.content: greys for file, greys in zip(batch, found, strict=True) if file.content}
            project.catalogue.keep_fingerprints({content: greys for content, greys in by_content.items() if greys})
            report(start + len(batch), len(files))


def _read(path: Path) -> bytes | None:
    with contextlib.suppress(UnreadablePhoto):
        return fingerprint(decode(path, 8 * SIDE))
    return None
