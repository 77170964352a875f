"""Export as caption files."""

from functools import partial
from pathlib import Path

from annotator.errors import AnnotatorError
from annotator.formats import captions
from annotator.formats.reading import load
from annotator.formats.record import keys
from annotator.images.find import extension, stem
from annotator.keywords import distinct, key
from annotator.project.kinds import Channel
from annotator.workflow.transfer.exporting.formats.base import KeywordUpdate, PhotoFileFormat, Rewrite
from annotator.workflow.transfer.options import SidecarName
from annotator.workflow.transfer.photo_files import PhotoFiles


def _rewrites(files: PhotoFiles, photo: int, update: KeywordUpdate, naming: SidecarName | None) -> dict[str, Rewrite]:
    rewrites: dict[str, Rewrite] = {}
    for path in files.paths[photo]:
        base = stem(path) if files.owns_stem(path) else path
        beside_photo = files.captions_beside(path, files.folder)
        suffixes = [*map(extension, beside_photo), *captions.EXTENSIONS]
        suffix = next((each for each in suffixes if files.is_free(base, each)), suffixes[0])
        for name in files.captions_beside(path) or [f"{base}.{suffix}"]:
            rewrites[name] = partial(_rewrite, files.folder, beside_photo, update)
    return rewrites


def _rewrite(folder: Path, beside_photo: list[str], update: KeywordUpdate, old: bytes | None) -> bytes:
    known = keys(update.written, update.removed)
    if keys(captions.read(old or b"")) - known:
        raise AnnotatorError("It holds text that was never imported. Import it, or export to another folder.")
    earlier = old or b"\n".join(load(folder / name) for name in beside_photo)
    order = distinct(update.renamed.get(key(name), name) for name in _readable(earlier))
    return captions.write(captions.in_order_of(order, update.written))


def _readable(caption: bytes) -> tuple[str, ...]:
    """A caption's keywords. One that holds none, such as a long sentence, must not stop an export to another folder."""
    try:
        return captions.read(caption)
    except AnnotatorError:
        return ()


FORMAT = PhotoFileFormat(
    title="Caption files, for training image models",
    rewrites=_rewrites,
    channel=Channel.CAPTIONS,
    guess_caveat=(
        "A caption cannot tell a guess from a person's keyword. This project remembers which is which, but any other "
        "program or project takes them all for people's. To mark the guesses, put them under a branch such as Auto."
    ),
)
