"""People's names and the date in the JSON file that Google Takeout puts beside each photo."""

import contextlib
import re
import unicodedata
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from annotator.errors import AnnotatorError
from annotator.file_names import folded
from annotator.formats.json_text import documents
from annotator.keywords import distinct

_SUFFIX = ".supplemental-metadata"
_KEPT = 46
"""Takeout cuts a JSON file's name to this many characters, before it adds a copy's number and `.json`."""
_EDITED = (
    "edited|effects|smile|mix|bearbeitet|bewerkt|edytowan[ey]|editat|editad[ao]|ha editado|modificat[ao]|modifié"
    "|redigerad|muokattu|編集済み|编辑"
)
_PHOTO_NAME = re.compile(
    rf"(?P<stem>.*?)(?:-(?:{_EDITED}))?(?P<number>\(\d+\))?(?:-(?:{_EDITED}))?(?P<extension>\.[^.]*)?",
    re.IGNORECASE | re.DOTALL,
)


def files_in(folder: Path) -> dict[str, Path]:
    """A folder's JSON files, by the form in which their names are compared."""
    return {folded(file.name): file for file in folder.glob("*.[jJ][sS][oO][nN]")}


def file_of(photo: str, owns_stem: bool, present: Mapping[str, Path]) -> Path | None:
    """The JSON file of a photo with this name, among the `files_in` its folder."""
    candidates = map(folded, file_names(unicodedata.normalize("NFC", photo), owns_stem)) if present else ()
    return next((present[name] for name in candidates if name in present), None)


def file_names(photo: str, owns_stem: bool) -> Iterator[str]:
    """What the JSON file of a photo with this name may be called, likeliest first.

    An edited photo shares its original's file, and `a(1).jpg` has `a.jpg(1).json`.
    """
    parts = _parts(photo)
    if len(photo) <= _KEPT:
        yield from _cuts(photo, "")
    originals = [parts["stem"] + parts["extension"], *([parts["stem"]] if owns_stem else [])]
    for original in originals:
        yield from _cuts(original, parts["number"])
    yield from _cuts(parts["stem"] + parts["number"] + parts["extension"], "")


def names(text: str, photo: str) -> tuple[str, ...]:
    """The people in a photo's file. Another program's JSON names nobody, nor does the file of another photo."""
    found = []
    for document in _about(text, photo):
        people = document.get("people") or []
        if not isinstance(people, list):
            raise AnnotatorError('Its "people" is not a list, as it is in the files of Google Takeout.')
        found += [person.get("name") for person in people if isinstance(person, dict)]
    return distinct(name for name in found if isinstance(name, str))


def taken(text: str, photo: str) -> float | None:
    """In true UTC, since the file has no other time."""
    for document in _about(text, photo):
        with contextlib.suppress(LookupError, TypeError, ValueError):
            return float(int(document["photoTakenTime"]["timestamp"])) or None
    return None


def _about(text: str, photo: str) -> Iterator[dict[str, Any]]:
    for _, document in documents(text):
        if isinstance(document, dict) and not _is_about_another(str(document.get("title", "")), photo):
            yield document


def _parts(photo: str) -> dict[str, str]:
    match = _PHOTO_NAME.fullmatch(photo)
    assert match  # every part may be empty
    return match.groupdict("")


def _cuts(original: str, number: str) -> Iterator[str]:
    whole = original + _SUFFIX
    for length in range(len(whole), min(len(original), _KEPT) - 1, -1):
        yield f"{whole[:length]}{number}.json"


def _is_about_another(title: str, photo: str) -> bool:
    """Whether the title differs from the photo's name in the part that was cut from the file's name."""
    rest = _parts(photo)["stem"][_KEPT:]
    return bool(title) and not title[_KEPT:].casefold().startswith(rest.casefold())
