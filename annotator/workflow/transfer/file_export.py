"""Write keywords where photo programs look for them: sidecars, caption files, and copies of the photos."""

import contextlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from annotator.errors import AnnotatorError
from annotator.files import write_file
from annotator.formats import captions, jpeg, xmp
from annotator.formats.reading import load
from annotator.images.find import stem
from annotator.keywords import key
from annotator.project import Project
from annotator.project.database import ProjectError
from annotator.wording import counted
from annotator.workflow.jobs import Report, quietly
from annotator.workflow.learning.predictions import Automatic
from annotator.workflow.transfer.file_import import FROM_MODEL, SOURCES
from annotator.workflow.transfer.photo_files import Library


class Wanted(NamedTuple):
    """For one photo."""

    keywords: list[str]
    from_model: list[str]
    removed: set[str]
    """What the photo has had here, and no longer has."""


Draft = tuple[str, Callable[[bytes | None], bytes | None]]
"""A file's path, and how to make its content from what it holds now. None leaves it as it is."""


@dataclass(frozen=True)
class FileExport:
    format: str
    output: Path | None = None
    sidecar_name: str | None = None
    """full (name.ext.xmp) or stem (name.xmp). By default the sidecar that exists, or else full."""
    dry_run: bool = False


@dataclass
class Outcome:
    written: list[str] = field(default_factory=list)
    unchanged: int = 0
    problems: list[str] = field(default_factory=list)
    failed: int = 0
    """How many of the problems are the disk's doing."""

    def sentence(self, dry_run: bool) -> str:
        verb = "Would write" if dry_run else "Wrote"
        return f"{verb} {counted(len(self.written), 'file')}; {self.unchanged:,} needed no change."


def _sidecars(library: Library, photo: int, wanted: Wanted, export: FileExport) -> Iterator[Draft]:
    def content(name: str, old: bytes | None) -> bytes | None:
        if old is None and (library.folder / name).is_file():
            old = load(library.folder / name)
        return xmp.updated(old, *wanted) if old is not None or wanted.keywords or wanted.from_model else None

    for path in library.with_twins(photo):
        names = {*library.beside(path, "xmp"), *library.beside(path, "xmp", library.folder)}
        base = stem(path) if export.sidecar_name == "stem" and library.owns_stem(path) else path
        if not names or (export.sidecar_name and base.casefold() not in {stem(name).casefold() for name in names}):
            names.add(f"{base}.xmp")
        yield from ((name, partial(content, name)) for name in sorted(names))


def _captions(library: Library, photo: int, wanted: Wanted, export: FileExport) -> Iterator[Draft]:
    def content(old: bytes | None) -> bytes:
        if {*map(key, captions.read(old or b""))} - {
            *map(key, [*wanted.keywords, *wanted.from_model, *wanted.removed])
        }:
            raise AnnotatorError("It holds text that was never imported. Import it, or export to another folder.")
        return captions.write([*wanted.keywords, *wanted.from_model])

    for path in library.paths[photo]:
        for name in library.beside(path, "txt") or [f"{stem(path) if library.owns_stem(path) else path}.txt"]:
            yield name, content


def _copies(library: Library, photo: int, wanted: Wanted, export: FileExport) -> Iterator[Draft]:
    def content(path: str, old: bytes | None) -> bytes:
        original, target = load(library.folder / path), library.root / path
        picture = jpeg.split(original)[1]
        is_original = (
            target.resolve().is_relative_to(library.folder) or target.resolve() == (library.folder / path).resolve()
        )
        if is_original or (old is not None and not old.endswith(picture)):
            raise AnnotatorError("Another photo, or the original, is there. Export to an empty folder.")
        return jpeg.with_keywords(old or original, *wanted)

    yield from ((path, partial(content, path)) for path in library.paths[photo])


FILE_FORMATS = {"xmp": _sidecars, "captions": _captions, "embedded": _copies}


def export_files(
    project: Project, export: FileExport, automatic: Automatic, who: str, report: Report = quietly
) -> Outcome:
    """Each file is replaced whole or not at all. One that cannot be is reported, and stops nothing."""
    root = export.output.resolve() if export.output else None
    if export.format == "embedded" and (not root or root.is_relative_to(project.folder)):
        raise AnnotatorError("Originals are never modified: name a folder for the copies, outside the photo folder.")
    if not project.folder.is_dir():
        raise AnnotatorError(f"Cannot find {project.folder}. If it is on another drive, connect that drive.")
    library, source = Library.of(project, root), "captions" if export.format == "captions" else "metadata"
    outcome = Outcome()
    if automatic:
        automatic = _without_peoples_keywords(project, automatic, source)
    wanted = {photo: each for photo, each in _wanted(project, automatic, source).items() if photo in library.paths}
    for photo, path in _changed_files(project, library, wanted).items():
        del wanted[photo]
        outcome.problems.append(f"{path} has moved or changed, and was left out. Look for new photos, then try again.")
    if not export.dry_run:
        _remember_guesses(project, wanted, who)  # first, so that a crash cannot leave them looking like a person's
    for done, (photo, each) in enumerate(wanted.items()):
        report(done, len(wanted))
        for name, content in dict(FILE_FORMATS[export.format](library, photo, each, export)).items():
            _write(library.root / name, content, export.dry_run, outcome)
    if source == "metadata":
        names = {name for each in wanted.values() for name in (*each.keywords, *each.from_model)}
        outcome.problems += filter(None, map(xmp.caveat, sorted(names)))
    if outcome.written and not export.dry_run and library.root == project.folder:
        with contextlib.suppress(ProjectError):  # a read-only project imports nothing either
            _remember_files(project, source, wanted, who)
    return outcome


def _write(path: Path, content: Callable[[bytes | None], bytes | None], dry_run: bool, outcome: Outcome) -> None:
    try:
        old = load(path) if path.exists() else None
        if (new := content(old)) is None or new == old:
            outcome.unchanged += 1
            return
        if not dry_run:
            write_file(path, new)
        outcome.written.append(str(path))
    except AnnotatorError as error:
        outcome.problems.append(f"{path} was left alone. {error}")
        outcome.failed += isinstance(error.__cause__, OSError)


def _changed_files(project: Project, library: Library, photos: Iterable[int]) -> dict[int, str]:
    """Since they were indexed. Another photo may have their name now."""
    known = project.catalogue.files()

    def is_as_indexed(path: str) -> bool:
        with contextlib.suppress(OSError):
            status = (project.folder / path).stat()
            return (status.st_size, status.st_mtime_ns) == (known[path].size, known[path].modified)
        return False

    return {photo: path for photo in photos for path in library.paths[photo] if not is_as_indexed(path)}


def _without_peoples_keywords(project: Project, automatic: Automatic, source: str) -> Automatic:
    """A guess that a person has already put in the photo's files stays theirs, also when the model changes its mind."""
    library, guessed, kept = Library.of(project), project.history.last_seen(FROM_MODEL), dict(automatic)
    for photo in (photo for photo, guesses in automatic.items() if guesses and photo in library.paths):
        with contextlib.suppress(AnnotatorError):  # writing the file reports it
            if said := SOURCES[source][1](library, photo):
                theirs = {*map(key, said.keywords)} - {*map(key, [*said.from_model, *guessed.get(photo, ())])}
                kept[photo] = {name: chance for name, chance in automatic[photo].items() if key(name) not in theirs}
    return kept


def _wanted(project: Project, automatic: Automatic, source: str) -> dict[int, Wanted]:
    ledger, had = project.history.ledger(), defaultdict[int, set[str]](set)
    for entry in ledger.entries:
        if entry.kind in ("complete", "yes", "no"):
            had[entry.photo] |= entry.keywords
    guessed = project.history.last_seen(FROM_MODEL)
    for photo, names in (*project.history.last_seen(source).items(), *guessed.items()):
        had[photo].update(names)
    wanted, former_names = {}, cache(ledger.vocabulary.former_names)
    for photo in sorted(ledger.labels.keys() | ledger.partial.keys() | automatic.keys() | guessed.keys()):
        said, guesses = sorted(ledger.keywords_of(photo)), list(automatic.get(photo, ()))
        if said or guesses or had[photo] or photo in ledger.labels:
            former = {name for each in had[photo] for name in former_names(each)}
            wanted[photo] = Wanted(said, guesses, (had[photo] | former) - {*said, *guesses})
    return wanted


def _remember_guesses(project: Project, wanted: dict[int, Wanted], who: str) -> None:
    known = project.history.last_seen(FROM_MODEL)
    news = {
        photo: {*each.from_model, *known.get(photo, ())}
        for photo, each in wanted.items()
        if {*each.from_model} - {*known.get(photo, ())}
    }
    if news:
        with project.history.change("export", who) as change:
            change.note_seen(FROM_MODEL, news)


def _remember_files(project: Project, source: str, wanted: dict[int, Wanted], who: str) -> None:
    """Only the keywords that we know of: others in the files are still news to an import."""
    library, seen = Library.of(project), {}
    for photo, each in wanted.items():
        with contextlib.suppress(AnnotatorError):
            ours = {*map(key, [*each.keywords, *each.from_model, *each.removed])}
            if said := SOURCES[source][1](library, photo):
                seen[photo] = [name for name in said.keywords if key(name) in ours]
    with project.history.change("export", who) as change:
        change.note_seen(source, seen)
