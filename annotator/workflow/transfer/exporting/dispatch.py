"""Any export, from one request. The command, the page and the Python API all come here."""

import contextlib
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from operator import itemgetter
from pathlib import Path
from typing import Any, assert_never

from annotator.errors import AnnotatorError, member
from annotator.files import write_file
from annotator.formats import jsonl
from annotator.formats.sheet import csv_text
from annotator.outputs import require_harmless
from annotator.people import owner_name
from annotator.project import Project
from annotator.project.database import ProjectError
from annotator.wording import counted
from annotator.workflow.jobs import Report, quietly
from annotator.workflow.learning.guessing import Guessed, guessed, guesses
from annotator.workflow.learning.learned import refitted
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.progress.account import account
from annotator.workflow.progress.report import checked_line
from annotator.workflow.transfer import table_memory
from annotator.workflow.transfer.exporting import exports
from annotator.workflow.transfer.exporting.edited_tables import keep_edits
from annotator.workflow.transfer.exporting.exports import ExportOutcome, ProjectKeywords
from annotator.workflow.transfer.exporting.file_export import FileExport, export_files
from annotator.workflow.transfer.exporting.formats import FORMATS
from annotator.workflow.transfer.exporting.formats.base import (
    ArrayFormat,
    ExportFormat,
    FolderFormat,
    PhotoFileFormat,
    Row,
    SplitOptions,
    TableFormat,
    TidyFormat,
)
from annotator.workflow.transfer.exporting.formats.csv_table import encode_for_excel
from annotator.workflow.transfer.exporting.training_export import export_arrays, export_folder
from annotator.workflow.transfer.options import SidecarName


@dataclass(frozen=True, kw_only=True)
class ExportRequest:
    """The options of `annotator export`, under the same names. One that contradicts itself cannot be made."""

    format: str = "csv"
    output: str | os.PathLike[str] | None = None
    """Without it a table is handed back, and files for each photo go beside the photos."""
    auto: bool = False
    precision: float | None = None
    min_probability: float | None = None
    branch: str | None = None
    sidecar_name: str | None = None
    group: str | None = None
    seed: int | None = None
    keep_metadata: bool = False
    dry_run: bool = False
    download: bool = False
    """Hand back the files of a table, a model or vectors, and write nothing."""

    def __post_init__(self) -> None:
        self._check_sureness()
        self._check_format()

    @property
    def kind(self) -> ExportFormat:
        return member(FORMATS, self.format, "format")

    @property
    def naming(self) -> SidecarName | None:
        names = {name.value: name for name in SidecarName}
        return member(names, self.sidecar_name, "sidecar name") if self.sidecar_name else None

    @property
    def left_if_stopped(self) -> str:
        """What is on the disk after an interruption, in a sentence or two."""
        if self.dry_run:
            return "Nothing was written."
        if isinstance(self.kind, PhotoFileFormat):
            return "The files written so far are whole, and are kept. Run the same command again to write the rest."
        if isinstance(self.kind, FolderFormat):
            return "Nothing is kept, since half a training set could pass for a whole one. Your labels are unchanged."
        return "No file is half written: an earlier export is kept unless the new one was whole."

    def _check_sureness(self) -> None:
        for name, value in {"precision": self.precision, "least probability": self.min_probability}.items():
            if value is not None and not 0 <= value <= 1:  # which also refuses NaN
                raise AnnotatorError(f"The {name} is a number from 0 to 1, not {value}.")
            if value is not None and not self.auto:
                raise AnnotatorError(f"The {name} is about guesses.", in_terminal="It needs --auto.")
        if self.precision is not None and self.min_probability is not None:
            raise AnnotatorError("A precision and a least probability each say how sure to be. Give only one.")

    def _check_format(self) -> None:
        kind = self.kind
        if self.branch is not None and not (self.auto and isinstance(kind, PhotoFileFormat)):
            raise AnnotatorError(
                "A branch holds the guesses in sidecars, copies or captions. Tables mark guesses.",
                in_terminal="--branch needs --auto.",
            )
        if (self.group is not None or self.seed is not None) and not isinstance(kind, FolderFormat):
            raise AnnotatorError("A group and a seed divide a training set.", in_terminal="They need --format dataset.")
        if self.keep_metadata and not isinstance(kind, FolderFormat):
            raise AnnotatorError("Only a training set leaves metadata out.", in_terminal="It needs --format dataset.")
        if self.seed is not None and self.seed < 0:
            raise AnnotatorError(f"The seed is a whole number from 0, not {self.seed}.")
        if self.download and not isinstance(kind, TableFormat | TidyFormat | ArrayFormat):
            raise AnnotatorError(f"The format {self.format} is many files, so it cannot be downloaded.")
        if isinstance(kind, ArrayFormat | FolderFormat) and (self.auto or not (self.output or self.download)):
            raise AnnotatorError(
                f"The format {self.format} needs a path to write to, and holds no guesses.",
                in_terminal="It needs --output PATH, and no --auto.",
            )


@dataclass(frozen=True)
class PrintedTable:
    """A table in two forms, of which one can be asked for, once."""

    rows: Iterable[Row]
    """As JSON has them."""
    text: Callable[[], str]


@dataclass(frozen=True)
class Exported:
    outcome: ExportOutcome
    table: PrintedTable | None = None
    """A table that had no `output`."""
    downloads: dict[str, bytes] = field(default_factory=dict)
    """The content of each file of a `download`, by name."""
    about_guesses: str = ""
    """How much the model has added, and what errors to expect."""


def export(
    project: Project, request: ExportRequest, take_snapshot: Callable[[], Snapshot], report: Report = quietly
) -> Exported:
    """Export the project as it is now. A snapshot is taken only where the model or the features are needed."""
    match kind := request.kind:
        case TableFormat() | TidyFormat():
            keywords, about_guesses = _keywords(project, request, take_snapshot)
            exported = (
                _table(keywords, kind, request) if isinstance(kind, TableFormat) else _tidy(keywords, kind, request)
            )
            if not request.dry_run:
                table_memory.remember(project, keywords.ledger, keywords.automatic, owner_name())
            return replace(exported, about_guesses=about_guesses)
        case PhotoFileFormat():
            keywords, about_guesses = _keywords(project, request, take_snapshot)
            output = Path(request.output) if request.output else None
            request = _with_the_projects_choices(project, request)
            files = FileExport(kind, output, request.naming, request.dry_run, request.branch)
            if request.auto and not request.branch:
                about_guesses = f"{about_guesses} {kind.guess_caveat}".strip()
            return Exported(export_files(keywords, files, owner_name(), report), about_guesses=about_guesses)
        case ArrayFormat():
            return _arrays(project, take_snapshot(), kind, request)
        case FolderFormat():
            layout = kind.lay_out(
                project, take_snapshot(), SplitOptions(request.seed or 0, request.group, request.keep_metadata)
            )
            return Exported(export_folder(project, layout, Path(request.output or ""), request.dry_run, report))
        case _:
            assert_never(kind)


def _with_the_projects_choices(project: Project, request: ExportRequest) -> ExportRequest:
    """A branch or sidecar name that is given becomes the project's, so that the next export does not undo it."""
    given: dict[str, Any] = {"branch": request.branch, "sidecar_name": request.naming or request.sidecar_name}
    before = project.settings.read()
    changes = {name: value for name, value in given.items() if value not in (None, getattr(before, name))}
    if changes and not request.dry_run:
        with contextlib.suppress(ProjectError):  # a read-only project can still be exported elsewhere
            project.settings.update(**changes)
    chosen = replace(before, **changes)
    return replace(request, branch=chosen.branch if request.auto else None, sidecar_name=chosen.sidecar_name)


def _keywords(
    project: Project, request: ExportRequest, take_snapshot: Callable[[], Snapshot]
) -> tuple[ProjectKeywords, str]:
    """What is to be written, and what to expect of the guesses in it."""
    if not request.auto:
        return ProjectKeywords(project, project.history.ledger()), ""
    snapshot = refitted(take_snapshot())
    rule = guesses(snapshot, request.precision, request.min_probability)
    found = guessed(snapshot, snapshot.collection.present, rule)
    is_the_projects = request.min_probability is None and request.precision in (None, snapshot.settings.precision)
    checked = (
        checked_line(account(snapshot)) if is_the_projects else "Not checked: these are not the project's guesses."
    )
    return ProjectKeywords(project, snapshot.ledger, found.by_photo), f"{_in_words(found)} {checked}"


def _in_words(found: Guessed) -> str:
    counts = [len(keywords) for keywords in found.by_photo.values() if keywords]
    return (
        f"The model gives {counted(sum(counts), 'keyword')} to {counted(len(counts), 'photo')}. "
        f"It expects {found.wrong:,.0f} of these to be wrong, and {found.missing:,.0f} more to be missing."
    )


def _table(keywords: ProjectKeywords, table: TableFormat, request: ExportRequest) -> Exported:
    unwritten = ExportOutcome(problems=exports.caveats(keywords.ledger, table))
    if request.download:
        files = exports.table_files(keywords, table, Path(table.file_name))
        return Exported(unwritten, downloads={path.name: data for path, data in files.items()})
    if request.output:
        path = exports.table_path(os.fspath(request.output), table)
        return Exported(exports.export_table(keywords, table, path, request.dry_run))
    rows = exports.records(keywords, table)
    return Exported(unwritten, PrintedTable(map(jsonl.fields, rows), partial(table.write, rows)))


def _tidy(keywords: ProjectKeywords, tidy: TidyFormat, request: ExportRequest) -> Exported:
    rows = tidy.rows(keywords.project, keywords.ledger, keywords.automatic)
    text = partial(csv_text, chain([tidy.header], map(itemgetter(*tidy.header), rows)))
    if request.download:
        return Exported(ExportOutcome(), downloads={tidy.file_name: encode_for_excel(text())})
    if not request.output:
        return Exported(ExportOutcome(), PrintedTable(rows, text))
    path = exports.table_path(os.fspath(request.output), tidy)
    require_harmless(path, tidy.starts, keywords.project.directory)
    data, blank = map(encode_for_excel, (text(), csv_text([tidy.header])))
    kept = keep_edits(keywords.project, keywords.ledger, path, (data, blank), request.dry_run)
    if not request.dry_run:
        write_file(path, data)
    return Exported(ExportOutcome([str(path)], notices=kept))


def _arrays(project: Project, snapshot: Snapshot, arrays: ArrayFormat, request: ExportRequest) -> Exported:
    if request.download:
        built = arrays.build(project, snapshot)
        return Exported(ExportOutcome(notices=built.notices), downloads={arrays.file_name: built.data})
    path = exports.table_path(os.fspath(request.output or ""), arrays)
    return Exported(export_arrays(project, snapshot, arrays, path, request.dry_run))
