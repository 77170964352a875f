"""Export as caption files."""

from annotator.errors import AnnotatorError
from annotator.formats import captions
from annotator.formats.record import keys
from annotator.images.find import stem
from annotator.project.kinds import Channel
from annotator.workflow.transfer.export_formats.base import KeywordUpdate, PhotoFileFormat, Rewrite
from annotator.workflow.transfer.options import SidecarName
from annotator.workflow.transfer.photo_files import PhotoFiles


def _rewrites(files: PhotoFiles, photo: int, update: KeywordUpdate, naming: SidecarName | None) -> dict[str, Rewrite]:
    def rewrite(old: bytes | None) -> bytes:
        known = keys(update.written, update.removed)
        if keys(captions.read(old or b"")) - known:
            raise AnnotatorError("It holds text that was never imported. Import it, or export to another folder.")
        return captions.write(update.written)

    names: list[str] = []
    for path in files.paths[photo]:
        base = stem(path) if files.owns_stem(path) else path
        names += files.beside(path, "txt") or [f"{base}.txt"]
    return dict.fromkeys(names, rewrite)


FORMAT = PhotoFileFormat(title="Caption files, for training image models", rewrites=_rewrites, channel=Channel.CAPTIONS)
