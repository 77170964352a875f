"""Export as copies of JPEG files with the keywords inside."""

from functools import partial
from pathlib import Path

from annotator.errors import AnnotatorError
from annotator.file_names import real_path
from annotator.formats import jpeg, xmp
from annotator.formats.reading import load
from annotator.project.kinds import Channel
from annotator.workflow.transfer.exporting.formats.base import KeywordUpdate, PhotoFileFormat, Rewrite
from annotator.workflow.transfer.options import SidecarName
from annotator.workflow.transfer.photo_files import PhotoFiles


def _rewrites(files: PhotoFiles, photo: int, update: KeywordUpdate, naming: SidecarName | None) -> dict[str, Rewrite]:
    return {path: partial(_rewrite, files.folder, files.root, path, update) for path in files.paths[photo]}


def _rewrite(folder: Path, root: Path, path: str, update: KeywordUpdate, old: bytes | None) -> bytes:
    original = load(folder / path)
    _, picture = jpeg.split(original)
    target = real_path(root / path, folder)
    is_original = target.is_relative_to(folder) or target == (folder / path).resolve()
    is_another_photo = old is not None and not old.endswith(picture)
    if is_original or is_another_photo:
        raise AnnotatorError("Another photo, or the original, is there. Export to an empty folder.")
    return jpeg.with_keywords(old or original, update.keywords, update.from_model, update.removed, update.synonyms)


FORMAT = PhotoFileFormat(
    title="Copies of JPEG files with the keywords inside, for Lightroom",
    rewrites=_rewrites,
    channel=Channel.METADATA,
    copies_photos=True,
    caveat=xmp.caveat,
)
