"""A project's keywords as one table or document."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from annotator.errors import AnnotatorError
from annotator.files import write_file
from annotator.formats import jsonl, label_studio, table
from annotator.formats.record import Record
from annotator.images.find import EXTENSIONS, extension
from annotator.project import Project
from annotator.wording import counted
from annotator.workflow.learning.predictions import Automatic


class Table(NamedTuple):
    file_name: str
    write: Callable[[Iterable[Record]], str]


TABLES = {
    "csv": Table("keywords.csv", table.write),
    "jsonl": Table("keywords.jsonl", jsonl.write),
    "huggingface": Table("metadata.jsonl", jsonl.write_plain),
    "label-studio": Table("tasks.json", label_studio.write_tasks),
}


def records(project: Project, automatic: Automatic, format_name: str) -> list[Record]:
    """By path. A format with no partial labels gets their keywords in the model's row, which is never imported."""
    ledger, found, partial = project.history.ledger(), [], format_name == "jsonl"
    for photo in sorted(project.catalogue.photos(), key=lambda photo: photo.path):
        said = tuple(sorted(ledger.keywords_of(photo.id)))
        if format_name == "huggingface" and not photo.present:  # its loader opens every file
            continue
        if photo.id in ledger.labels:
            found.append(Record(photo.path, said, ledger.source(photo.id)))
            continue
        if partial and photo.id in ledger.partial:
            absent = tuple(sorted(ledger.partial[photo.id].keys() - said))
            found.append(Record(photo.path, said, partial=True, absent=absent))
        if (guesses := automatic.get(photo.id)) is not None:
            chances = {name: chance for name, chance in guesses.items() if chance is not None}
            found.append(Record(photo.path, (*(() if partial else said), *guesses), "model", probabilities=chances))
    return found


def as_text(project: Project, format_name: str, automatic: Automatic) -> str:
    return TABLES[format_name].write(records(project, automatic, format_name))


def as_rows(project: Project, format_name: str, automatic: Automatic) -> list[dict[str, object]]:
    return [jsonl.fields(record) for record in records(project, automatic, format_name)]


def as_bytes(project: Project, format_name: str, automatic: Automatic) -> bytes:
    """Excel reads a CSV file as UTF-8 only if it starts with a byte-order mark."""
    text = as_text(project, format_name, automatic)
    return text.encode("utf-8-sig" if format_name == "csv" and not text.isascii() else "utf-8")


def configuration(project: Project) -> str:
    return label_studio.write_configuration(project.history.ledger().counts)


def caveats(project: Project, format_name: str) -> list[str]:
    """What the format cannot hold."""
    ledger, found = project.history.ledger(), list[str]()
    if format_name == "label-studio":
        found += filter(None, map(label_studio.caveat, ledger.counts))
    if ledger.partial and format_name != "jsonl":
        found.append(
            f"{counted(len(ledger.partial), 'photo')} with only yes-or-no answers, from sweeps or the Gallery: this "
            "format has whole labels only, so they appear just among the model's rows. JSON Lines and XMP keep them."
        )
    return found


def is_folder(typed: str, format_name: str) -> bool:
    """Whether a table's destination names the folder to put it in, which need not exist yet."""
    return (
        Path(typed).is_dir()
        or typed.endswith(("/", os.sep))
        or (format_name == "huggingface" and not extension(Path(typed).name))
    )


def export_table(project: Project, format_name: str, automatic: Automatic, path: Path, dry_run: bool) -> list[Path]:
    """Returns the files."""
    if extension(path.resolve().name) in EXTENSIONS | {"xmp", "sqlite"}:
        raise AnnotatorError(f"{path} is named like a photo, a sidecar or a project. Choose another name.")
    files = {path: as_bytes(project, format_name, automatic)}
    if format_name == "label-studio":
        files[path.with_suffix(".config.xml")] = configuration(project).encode()
    for file, data in () if dry_run else files.items():
        write_file(file, data)
    return list(files)
