"""Export as XMP sidecars."""

from functools import partial
from pathlib import Path

from annotator.errors import AnnotatorError
from annotator.formats import xmp
from annotator.formats.reading import load
from annotator.formats.sidecar_seed import seed
from annotator.images.find import stem
from annotator.project.kinds import Channel
from annotator.workflow.transfer.exporting.formats.base import KeywordUpdate, PhotoFileFormat, Rewrite
from annotator.workflow.transfer.merging import among, without
from annotator.workflow.transfer.options import SidecarName
from annotator.workflow.transfer.photo_files import PhotoFiles


def _rewrites(files: PhotoFiles, photo: int, update: KeywordUpdate, naming: SidecarName | None) -> dict[str, Rewrite]:
    rewrites: dict[str, Rewrite] = {}
    for path in files.with_twins(photo):
        for name in _sidecar_names(files, path, naming):
            rewrites[name] = partial(_rewrite, files.folder, path, name, _keywords_inside(files, path), update)
    return rewrites


def _rewrite(
    folder: Path, path: str, name: str, inside: tuple[str, ...], update: KeywordUpdate, old: bytes | None
) -> bytes | None:
    if old is None and (beside_the_photo := folder / name).is_file():
        old = load(beside_the_photo)
    if not update.written and not among(inside, update.removed):
        return None if old is None else xmp.updated(old, [], [], update.removed, synonyms=update.synonyms)
    # The first keyword in a sidecar hides those of the photo, so they go along.
    is_first = old is None or xmp.FLAT not in xmp.read(old).fields
    carried = without(inside, update.removed, update.from_model) if is_first else ()
    packet = seed(folder / path) if old is None else old
    keywords = [*carried, *update.keywords]
    return xmp.updated(packet, keywords, update.from_model, update.removed, inside, update.synonyms)


def _keywords_inside(files: PhotoFiles, path: str) -> tuple[str, ...]:
    """People's keywords in a photo, as far as they can be read."""
    try:
        tags = files.inside(path)
    except AnnotatorError:
        return ()
    return without(tags.keywords(), tags.from_model)


def _sidecar_names(files: PhotoFiles, path: str, naming: SidecarName | None) -> list[str]:
    """The sidecars that a file has, and one more if it has none, or none with the name that was asked for."""
    names = {*files.sidecars(path), *files.sidecars(path, files.folder)}
    takes_stem = naming == SidecarName.STEM and files.owns_stem(path) and files.is_free(stem(path), "xmp")
    base = stem(path) if takes_stem else path
    has_that_name = any(stem(name).casefold() == base.casefold() for name in names)
    has_only_duplicates = not any(stem(name).casefold() in (path.casefold(), stem(path).casefold()) for name in names)
    if has_only_duplicates or (naming and not has_that_name):
        names.add(f"{base}.xmp")
    return sorted(names)


def _caveat(keyword: str) -> str | None:
    at_comma = f"darktable cuts {keyword!r} at the comma. An import does not take the pieces for keywords."
    return xmp.caveat(keyword) or (at_comma if "," in keyword else None)


FORMAT = PhotoFileFormat(
    title="XMP sidecars, for photo programs",
    rewrites=_rewrites,
    channel=Channel.METADATA,
    takes_sidecar_name=True,
    caveat=_caveat,
    advice=(
        "For digiKam to show them, switch on Settings › Configure digiKam › Metadata › Sidecars › "
        "Read from sidecar files, then choose Item › Reread Metadata From File.",
        "For darktable, switch on Preferences › Storage › Look for updated XMP files on startup, and restart it before "
        "you edit these photos. Otherwise it writes over the keywords.",
    ),
)
