"""Export as XMP sidecars."""

from functools import partial

from annotator.formats import xmp
from annotator.formats.reading import load
from annotator.images.find import stem
from annotator.project.kinds import Channel
from annotator.workflow.transfer.export_formats.base import KeywordUpdate, PhotoFileFormat, Rewrite
from annotator.workflow.transfer.options import SidecarName
from annotator.workflow.transfer.photo_files import PhotoFiles


def _rewrites(files: PhotoFiles, photo: int, update: KeywordUpdate, naming: SidecarName | None) -> dict[str, Rewrite]:
    def rewrite(name: str, old: bytes | None) -> bytes | None:
        beside_the_photo = files.folder / name
        if old is None and beside_the_photo.is_file():
            old = load(beside_the_photo)
        if old is None and not update.written:
            return None
        return xmp.updated(old, update.keywords, update.from_model, update.removed)

    rewrites: dict[str, Rewrite] = {}
    for path in files.with_twins(photo):
        for name in _sidecar_names(files, path, naming):
            rewrites[name] = partial(rewrite, name)
    return rewrites


def _sidecar_names(files: PhotoFiles, path: str, naming: SidecarName | None) -> list[str]:
    """The sidecars that a file has, and one more if it has none, or none with the name that was asked for."""
    names = {*files.beside(path, "xmp"), *files.beside(path, "xmp", files.folder)}
    base = stem(path) if naming == SidecarName.STEM and files.owns_stem(path) else path
    has_that_name = any(stem(name).casefold() == base.casefold() for name in names)
    if not names or (naming and not has_that_name):
        names.add(f"{base}.xmp")
    return sorted(names)


FORMAT = PhotoFileFormat(
    title="XMP sidecars, for digiKam, darktable, Immich, and RAW in Lightroom",
    rewrites=_rewrites,
    channel=Channel.METADATA,
    takes_sidecar_name=True,
    caveat=xmp.caveat,
)
