"""Keep what somebody has typed into a table that an export is about to replace."""

from datetime import datetime
from itertools import count
from pathlib import Path

from annotator.errors import AnnotatorError
from annotator.files import write_file
from annotator.formats.reading import load
from annotator.project import Project
from annotator.project.ledger import Ledger
from annotator.workflow.transfer.importing.imports import plan_file
from annotator.workflow.transfer.options import Role


def keep_edits(project: Project, ledger: Ledger, path: Path, unedited: tuple[bytes, ...], dry_run: bool) -> list[str]:
    """Copy the file if it holds edits that were never imported, and say so. `unedited` contents need no reading."""
    old = load(path) if path.is_file() else b""
    if not old or old in unedited or not _holds_edits(project, ledger, path.name, old):
        return []
    stem = f"{path.stem}.before-{datetime.now():%Y%m%d-%H%M%S}"
    names = (path.with_stem(f"{stem}-{number}" if number > 1 else stem) for number in count(1))
    copy = next(name for name in names if not name.exists())
    if not dry_run:
        write_file(copy, old)
    return [f"{path} has edits that were never imported. They {'would be' if dry_run else 'are'} kept in {copy.name}."]


def _holds_edits(project: Project, ledger: Ledger, name: str, data: bytes) -> bool:
    try:
        plan = plan_file(project, ledger, name, data, Role.LABELS)
    except AnnotatorError:
        return True  # we can read whatever we write
    is_news = any(entry.photo not in plan.as_exported for entry in plan.entries)
    return is_news or bool(plan.unmatched or plan.other_guesses)
