"""A project's keywords as records, and as files."""

from collections.abc import Callable, Iterable

from annotator.errors import member
from annotator.formats import jsonl, table
from annotator.formats.record import Record
from annotator.project import Project
from annotator.workflow.predictions import Automatic

TABLES: dict[str, Callable[[Iterable[Record]], str]] = {"csv": table.write, "jsonl": jsonl.write}


def records(project: Project, automatic: Automatic, partial: bool) -> list[Record]:
    """By path. A format with no `partial` labels gets their keywords in the model's row, which is never imported."""
    ledger, found = project.history.ledger(), []
    for photo in sorted(project.catalogue.photos(), key=lambda photo: photo.path):
        said = tuple(sorted(ledger.keywords_of(photo.id)))
        if photo.id in ledger.labels:
            found.append(Record(photo.path, said, ledger.source(photo.id)))
            continue
        if partial and photo.id in ledger.partial:
            absent = tuple(sorted(ledger.partial[photo.id].keys() - said))
            found.append(Record(photo.path, said, partial=True, absent=absent))
        if photo.id in automatic:
            found.append(Record(photo.path, (*(() if partial else said), *automatic[photo.id]), "model"))
    return found


def as_text(project: Project, format_name: str, automatic: Automatic) -> str:
    return member(TABLES, format_name, "format")(records(project, automatic, partial=format_name == "jsonl"))


def as_bytes(text: str, format_name: str) -> bytes:
    """Excel reads a CSV file as UTF-8 only if it starts with a byte-order mark."""
    return text.encode("utf-8-sig" if format_name == "csv" and not text.isascii() else "utf-8")
