"""Any import, from one request. The command and the Python API both come here."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from annotator.errors import AnnotatorError, member
from annotator.formats.input_file import InputFile
from annotator.formats.reading import about, load, records_in
from annotator.formats.record import Hints, Record, keywords_used
from annotator.formats.xml_labels import is_voc
from annotator.project import Project
from annotator.project.kinds import Channel
from annotator.workflow.jobs import Report
from annotator.workflow.transfer.importing.file_import import CHANNELS, plan_photo_files
from annotator.workflow.transfer.importing.imports import plan_file
from annotator.workflow.transfer.importing.list_import import plan_keywords
from annotator.workflow.transfer.importing.plan import Plan
from annotator.workflow.transfer.importing.record_import import plan_records
from annotator.workflow.transfer.options import Role
from annotator.workflow.transfer.photo_files import PhotoFiles

_CLOCK_TICK_SECONDS = 0.02
"""A file's time comes from a coarser clock than an answer's."""


@dataclass(frozen=True, kw_only=True)
class ImportRequest:
    """The options of `annotator import`. One whose file cannot be read cannot be made."""

    file: str | os.PathLike[str] | None = None
    """A file, or a folder of sidecars, captions or Pascal VOC files. Without it, the photos' own folder is read."""
    role: str = Role.LABELS
    source: str = Channel.METADATA
    complete: bool = False
    separator: str | None = None
    encoding: str | None = None
    image_column: str | None = None
    keyword_column: str | Sequence[str] = ()
    undo: bool = False
    dry_run: bool = False

    def __post_init__(self) -> None:
        member({role.value: role for role in Role}, self.role, "kind of import")
        member(dict.fromkeys(CHANNELS), self.source, "source of keywords")
        if not self.undo and self.data is None and (self.image_column or self.keyword_column):
            raise AnnotatorError("Columns can be chosen only in a table. Name its file.")

    @property
    def hints(self) -> Hints:
        chosen = (self.keyword_column,) if isinstance(self.keyword_column, str) else tuple(self.keyword_column or ())
        return Hints(self.separator, self.encoding, image_column=self.image_column, keyword_columns=chosen)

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
        saved = _saved(request.path)
        return plan_file(project, ledger, request.path.name, request.data, role, request.hints, request.complete, saved)
    if request.path and request.source == Channel.METADATA and (records := _voc_records(request.path)):
        if role == Role.VOCABULARY:
            return plan_keywords(ledger, request.path.name, keywords_used(records))
        return plan_records(
            project, ledger, request.path.name, records, role, request.complete, _saved(*request.path.glob("[!.]*.xml"))
        )
    files = PhotoFiles.of(project, request.path, request.encoding)
    return plan_photo_files(project, ledger, files, Channel(request.source), role, report, request.complete)


def _saved(*files: Path) -> float:
    """When the last of these files was saved, at the latest."""
    with about(files[0].name):
        return max(file.stat().st_mtime for file in files) + _CLOCK_TICK_SECONDS


def _voc_records(folder: Path) -> list[Record]:
    """The records of a folder that holds a Pascal VOC file for each photo."""
    files = (InputFile(path.name, load(path), Hints()) for path in sorted(folder.glob("[!.]*.xml")))
    return [record for file in files if is_voc(file) for record in records_in(file)]
