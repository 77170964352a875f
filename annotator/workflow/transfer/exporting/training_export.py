"""Write what machine learning takes away: a file of arrays, or a training set's folder."""

import shutil
from pathlib import Path

from annotator.errors import AnnotatorError
from annotator.file_names import real_path
from annotator.files import write_file
from annotator.formats.bare_copies import bare_copy
from annotator.images.decode import UnreadablePhoto, as_jpeg
from annotator.outputs import require_harmless
from annotator.project import Project
from annotator.workflow.jobs import Report, quietly
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.transfer.exporting.exports import ExportOutcome
from annotator.workflow.transfer.exporting.formats.base import ArrayFormat, Layout

CONVERTED_SIDE = 2048


def export_arrays(
    project: Project, snapshot: Snapshot, array_format: ArrayFormat, path: Path, dry_run: bool
) -> ExportOutcome:
    """Write the format's file to `path`."""
    require_harmless(path, array_format.starts, project.directory)
    if str(path.resolve()) in snapshot.collection.kinds:
        raise AnnotatorError(f"{path} holds the vectors that this project reads. Choose another name.")
    built = array_format.build(project, snapshot)
    if not dry_run:
        write_file(path, built.data)
    return ExportOutcome([str(path)], notices=built.notices)


def export_folder(
    project: Project, layout: Layout, output: Path, dry_run: bool, report: Report = quietly
) -> ExportOutcome:
    """Fill an empty folder. After a failure it is empty again, so half a training set never passes for a whole one."""
    try:
        _require_empty(project, output)
        if not dry_run:
            _fill(output, layout, report)
    except OSError as error:
        raise AnnotatorError(f"Cannot use {error.filename or output}: {error.strerror or error}.") from error
    return ExportOutcome([str(output / name) for name in [*layout.texts, *layout.photos]], notices=layout.notices)


def _require_empty(project: Project, output: Path) -> None:
    if real_path(output, project.folder).is_relative_to(project.folder):
        raise AnnotatorError(f"{output} is among the photos, where the copies would be indexed. Choose another folder.")
    if output.exists() and (not output.is_dir() or any(output.iterdir())):
        raise AnnotatorError(f"{output} is not an empty folder. Choose one that is empty or does not exist yet.")


def _fill(output: Path, layout: Layout, report: Report) -> None:
    try:
        for done, (name, original) in enumerate(layout.photos.items(), 1):
            _copy(original, output / name, layout.keeps_metadata)
            report(done, len(layout.photos))
        for name, text in layout.texts.items():
            write_file(output / name, text.encode())
    except BaseException:
        for folder in {name.partition("/")[0] for name in layout.photos}:
            shutil.rmtree(output / folder, ignore_errors=True)
        for name in layout.texts:
            (output / name).unlink(missing_ok=True)
        raise


def _copy(original: Path, copy: Path, keeps_metadata: bool) -> None:
    """Copy a photo, as a JPEG if the copy's name asks for another format than its own."""
    copy.parent.mkdir(parents=True, exist_ok=True)
    is_converted = copy.suffix != original.suffix
    if keeps_metadata and not is_converted:
        shutil.copyfile(original, copy)
        return
    try:
        copy.write_bytes(as_jpeg(original, CONVERTED_SIDE) if is_converted else bare_copy(original))
    except UnreadablePhoto as error:
        raise AnnotatorError(f"Cannot copy {original}. {error}") from error
