"""Any import, from one request. The command and the Python API both come here."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from annotator.errors import AnnotatorError, member
from annotator.formats.reading import load
from annotator.project import Project
from annotator.project.kinds import Channel
from annotator.workflow.jobs import Report
from annotator.workflow.transfer.importing.file_import import CHANNELS, plan_photo_files
from annotator.workflow.transfer.importing.imports import plan_file
from annotator.workflow.transfer.importing.plan import Plan
from annotator.workflow.transfer.options import Role
from annotator.workflow.transfer.photo_files import PhotoFiles


@dataclass(frozen=True, kw_only=True)
class ImportRequest:
    """The options of `annotator import`. One whose file cannot be read cannot be made."""

    file: str | os.PathLike[str] | None = None
    """A file, or a folder of sidecars or captions. Without it, the photos' own folder is read."""
    role: str = Role.LABELS
    source: str = Channel.METADATA
    complete: bool = False
    separator: str | None = None
    encoding: str | None = None
    undo: bool = False
    dry_run: bool = False

    def __post_init__(self) -> None:
        member({role.value: role for role in Role}, self.role, "kind of import")
        member(dict.fromkeys(CHANNELS), self.source, "source of keywords")
        _ = self.undo or self.data

    @property
    def path(self) -> Path | None:
        return Path(self.file) if self.file else None

    @cached_property
    def data(self) -> bytes | None:
        """The file's content, if there is one file."""
        return load(self.path) if self.path and not self.path.is_dir() else None

    def require_no_change_of_excludes(self, are_changed: bool) -> None:
        if are_changed and (self.undo or self.dry_run):
            raise AnnotatorError(
                "An undo or a dry run does not change what a project leaves out.",
                in_terminal="Use index for that, without --undo and --dry-run.",
            )


def plan_import(project: Project, request: ImportRequest, report: Report) -> Plan:
    ledger = project.history.ledger()
    role = Role(request.role)
    if request.path and request.data is not None:
        hints = (request.separator, request.encoding)
        return plan_file(project, ledger, request.path.name, request.data, role, *hints, request.complete)
    files = PhotoFiles.of(project, request.path, request.encoding)
    return plan_photo_files(project, ledger, files, Channel(request.source), role, report, request.complete)
