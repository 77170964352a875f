"""What every export starts from and ends with, and the export of a project's keywords as one table."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from annotator.errors import AnnotatorError
from annotator.files import write_file
from annotator.formats.record import Record
from annotator.images.find import extension
from annotator.outputs import require_harmless
from annotator.project import Project
from annotator.project.ledger import Ledger
from annotator.sources import Source
from annotator.wording import counted
from annotator.workflow.indexing.excluding import excluded_photos
from annotator.workflow.learning.guessing import GuessedKeywords
from annotator.workflow.transfer.exporting.edited_tables import keep_edits
from annotator.workflow.transfer.exporting.formats.base import ArrayFormat, TableFormat, TidyFormat

_WORKBOOKS = ("xlsx", "xlsm", "xls", "ods")


@dataclass(frozen=True)
class ProjectKeywords:
    """What is exported: people's keywords as one ledger has them, and the model's if they were asked for."""

    project: Project
    ledger: Ledger
    automatic: GuessedKeywords = field(default_factory=dict)


@dataclass
class ExportOutcome:
    """What an export did, or would do."""

    written: list[str] = field(default_factory=list)
    unchanged: int = 0
    problems: list[str] = field(default_factory=list)
    failed: int = 0
    """How many of the problems are the disk's doing."""
    notices: list[str] = field(default_factory=list)
    """What else a person should know, or do next."""

    def sentence(self, dry_run: bool) -> str:
        verb = "Would write" if dry_run else "Wrote"
        return f"{verb} {counted(len(self.written), 'file')}; {self.unchanged:,} needed no change."


def records(keywords: ProjectKeywords, table: TableFormat) -> list[Record]:
    """The rows of a table, sorted by path."""
    found: list[tuple[int, Record]] = []
    excluded = excluded_photos(keywords.project)
    for photo in keywords.project.catalogue.by_path({*keywords.ledger.photos, *keywords.automatic}):
        can_be_opened = photo.present and extension(photo.path) in table.loader_opens
        if can_be_opened or (not table.loader_opens and (photo.present or photo.id not in excluded)):
            found += [(photo.id, row) for row in _records_of(photo.id, photo.path, keywords, table)]
    return _with_unknowns(found, keywords.ledger)


def _with_unknowns(rows: list[tuple[int, Record]], ledger: Ledger) -> list[Record]:
    """The rows of some photos. A label names its open keywords that other rows use, or they would be read as noes."""
    used = {name for _, row in rows if row.source != Source.MODEL for name in (*row.keywords, *row.absent)}
    for photo, row in rows:
        if photo in ledger.labels and row.source != Source.MODEL:
            row.unknown = tuple(sorted(ledger.open_keywords(photo) & used))
    return [row for _, row in rows]


def _records_of(photo: int, path: str, keywords: ProjectKeywords, table: TableFormat) -> list[Record]:
    """One photo's rows. A row's `keywords` are all from its `source`."""
    ledger = keywords.ledger
    by_people = _peoples_record(photo, path, ledger)
    guesses = keywords.automatic.get(photo, {})
    if by_people and not table.has_a_row_for_each_source:
        if ledger.is_complete(photo):
            by_people.partial = False
            by_people.absent = ()
        by_people.guesses = tuple(guesses)
        return [by_people]
    rows = [by_people] if by_people else []
    if photo in keywords.automatic:
        rows.append(Record(path, tuple(guesses), Source.MODEL, probabilities=guesses))
    return rows


def _peoples_record(photo: int, path: str, ledger: Ledger) -> Record | None:
    """A photo's label, or else its yes-or-no answers, if it has any."""
    present = tuple(sorted(ledger.keywords_of(photo)))
    if photo in ledger.labels:
        return Record(path, present, ledger.source(photo))
    if photo in ledger.partial:
        return Record(path, present, partial=True, absent=tuple(sorted(ledger.partial[photo].keys() - present)))
    return None


def as_bytes(keywords: ProjectKeywords, table: TableFormat) -> bytes:
    """The content of the table's file."""
    return table.encode(table.write(records(keywords, table)))


def caveats(ledger: Ledger, table: TableFormat) -> list[str]:
    """A sentence for each thing in the project that the format cannot hold."""
    return list(filter(None, map(table.caveat, ledger.counts)))


def table_path(typed: str, table: TableFormat | TidyFormat | ArrayFormat) -> Path:
    """The file that a typed destination means. It may name the folder to put it in, which need not exist yet."""
    path = Path(typed)
    is_folder = path.is_dir() or typed.endswith(("/", os.sep))
    needs_its_name = isinstance(table, TableFormat) and table.needs_its_file_name
    if is_folder or (needs_its_name and not extension(path.name)):
        return path / table.file_name
    if extension(path.name) in _WORKBOOKS:
        raise AnnotatorError(f"{path} is named like a workbook, which no export writes. Excel opens a .csv file.")
    return path


def table_files(keywords: ProjectKeywords, table: TableFormat, path: Path) -> dict[Path, bytes]:
    """The content of the table at `path`, and of its extra files beside it."""
    files = {path: as_bytes(keywords, table)}
    for extra in table.extra_files:
        files[extra.beside(path)] = extra.write(keywords.ledger.counts).encode()
    return files


def export_table(keywords: ProjectKeywords, table: TableFormat, path: Path, dry_run: bool) -> ExportOutcome:
    """Write the table to `path`, and its extra files beside it."""
    require_harmless(path, table.starts, keywords.project.directory)
    for extra in table.extra_files:
        require_harmless(extra.beside(path), extra.starts, keywords.project.directory)
    files = table_files(keywords, table, path)
    kept = keep_edits(keywords.project, keywords.ledger, path, (files[path], table.encode(table.write([]))), dry_run)
    if not dry_run:
        for file, data in files.items():
            write_file(file, data)
    outcome = ExportOutcome([str(file) for file in files], problems=caveats(keywords.ledger, table), notices=kept)
    if table.loader_opens:
        outcome.notices.append(_how_to_load(path, keywords.project.folder))
    return outcome


def _how_to_load(path: Path, photos: Path) -> str:
    call = 'load_dataset("imagefolder", data_files="{}/**")'
    if path.parent.resolve() == photos.resolve():
        how = f"Load it with {call.format(path.parent.as_posix())}."
    else:
        how = f"The file must lie among the photos: move it to {photos}, then use {call.format(photos.as_posix())}."
    return f"{how} Photos that this cannot open, such as HEIC and RAW, have no row; the format dataset converts them."
