"""People's names in the JSON file that Google Takeout puts beside each photo."""

import re
from collections.abc import Iterator

from annotator.errors import AnnotatorError
from annotator.formats.json_text import documents
from annotator.keywords import distinct

_SUFFIX = ".supplemental-metadata"
_KEPT = 46
"""Takeout cuts a JSON file's name to this many characters, before it adds a copy's number and `.json`."""
_EDITED = "edited|effects|bearbeitet|bewerkt|edytowane|editat|ha editado|modificato|modifié|編集済み"
_PHOTO_NAME = re.compile(
    rf"(?P<stem>.*?)(?:-(?:{_EDITED}))?(?P<number>\(\d+\))?(?:-(?:{_EDITED}))?(?P<extension>\.[^.]*)?",
    re.IGNORECASE | re.DOTALL,
)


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
    for _, document in documents(text):
        if not isinstance(document, dict) or _is_about_another(str(document.get("title", "")), photo):
            continue
        people = document.get("people") or []
        if not isinstance(people, list):
            raise AnnotatorError('Its "people" is not a list, as it is in the files of Google Takeout.')
        found += [person.get("name") for person in people if isinstance(person, dict)]
    return distinct(name for name in found if isinstance(name, str))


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
