"""What `exiftool -json` prints, also with its group names (-G) or with its fields in groups (-g)."""

import json
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Any

from annotator.errors import AnnotatorError
from annotator.formats import xmp
from annotator.formats.input_file import InputFile, Reader
from annotator.formats.record import Record, keys, parsed
from annotator.images.find import extension, stem
from annotator.keywords import key

_FIELDS = ("Subject", "Keywords", "XPKeywords", "HierarchicalSubject", "TagsList")


def _recognises(file: InputFile) -> bool:
    return any(isinstance(row, dict) and "SourceFile" in row for _, row in islice(file.json_rows(), 1))


def _read(file: InputFile) -> Iterator[Record]:
    says_anything = False
    for number, row in file.json_rows():
        record = _record(number, row)
        says_anything = says_anything or any(_keyword_fields(row))
        yield record
    if not says_anything:
        raise AnnotatorError(f"It is exiftool's JSON, but no photo in it has any of {', '.join(_FIELDS)}.")


def _record(number: int, row: Any) -> Record:
    if not isinstance(row, dict) or not isinstance(row.get("SourceFile"), str):
        raise AnnotatorError(f"Row {number} must be an object with a SourceFile.")
    listed = defaultdict[str, list[str]](list)
    for name, value in _keyword_fields(row):
        listed[name] += _texts(number, name, value)
    is_untagged = not listed
    from_windows = [name for text in listed["XPKeywords"] for name in text.split(";")]
    from_digikam = [path.replace("/", "|") for path in listed["TagsList"]]
    tags = xmp.Tags(
        flat=(*listed["Subject"], *listed["Keywords"], *from_windows),
        paths=tuple(listed["HierarchicalSubject"] or from_digikam),
    )
    source = row["SourceFile"]
    image = stem(source) if extension(source) == "xmp" else source  # a sidecar speaks for its photo
    guesses = keys(listed["ModelKeywords"])
    keywords = [name for name in tags.keywords() if key(name) not in guesses]
    if guesses or is_untagged:  # neither is a whole answer
        return parsed(number, image, keywords, absent=())
    return parsed(number, image, keywords)


def _keyword_fields(row: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """The fields that list keywords, each by its name without the group."""
    groups = [value for value in row.values() if isinstance(value, dict)]
    for fields in (row, *groups):
        for full_name, value in fields.items():
            name = full_name.rpartition(":")[2]
            if name in (*_FIELDS, "ModelKeywords") and value is not None:
                yield name, value


def _texts(number: int, name: str, value: Any) -> list[str]:
    """A field's keywords. A single one comes without a list, and the word `true` without quotation marks."""
    items = value if isinstance(value, list) else [value]
    if not all(isinstance(item, str | bool) for item in items):
        raise AnnotatorError(f"Row {number}: its {name} must be a text or a list of texts.")
    return [item if isinstance(item, str) else json.dumps(item) for item in items]


READER = Reader(_recognises, _read)
