"""COCO: a photo's keywords are the categories of its objects."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from annotator.errors import AnnotatorError
from annotator.formats import limits
from annotator.formats.input_file import InputFile, Reader
from annotator.formats.record import Record, parsed

Objects = dict[tuple[str, str], int]
"""By the ids of a photo and a category, the number of the first annotation that joins them."""


def _recognises(file: InputFile) -> bool:
    """MegaDetector's output has a list of images too, and is refused by its name."""
    for name, items in file.json_members(alone=False):
        if name == "images":
            _, first = next(items, (1, {}))
            if isinstance(first, dict) and "file" in first and first.keys() & {"detections", "failure"}:
                raise AnnotatorError(
                    "It is MegaDetector's output. Its classes are a model's guesses, and an import takes people's "
                    "answers. Review them in a program such as Timelapse, and import the table that it exports."
                )
            return isinstance(first, dict)
    return False


def _read(file: InputFile) -> Iterator[Record]:
    """A record for each photo. The outlines, which are most of such a file, are dropped as they are read."""
    files: dict[str, str] = {}
    names = None
    objects = None
    for part, numbered in file.json_members():
        items = (item for _, item in numbered)
        if part == "images":
            files = _by_id(items, "file_name")
        elif part == "categories":
            names = _by_id(items, "name")
        elif part == "annotations":
            objects = _objects(items)
    if names is None or objects is None:
        lacking = "categories" if names is None else "annotations"
        raise AnnotatorError(f"It is a COCO file with no list of {lacking}, so it names no keywords.")
    keywords: dict[str, list[str]] = {image: [] for image in files}
    for (image, category), number in objects.items():
        if image not in files or category not in names:
            raise _unlisted(number)
        keywords[image].append(names[category])
    choices = frozenset(names.values())
    for number, image in enumerate(files, 1):
        record = parsed(number, files[image], keywords[image], choices=choices)
        yield record if record.keywords else replace(record, is_silent=True)


def _objects(annotations: Iterable[Any]) -> Objects:
    objects: Objects = {}
    number = 0
    for number, annotation in enumerate(annotations, 1):
        try:
            for found in annotation.get("segments_info", [annotation]):  # a panoptic file nests them
                objects.setdefault((annotation["image_id"], found["category_id"]), number)
        except (KeyError, TypeError, AttributeError) as error:
            raise _unlisted(number) from error
        limits.require_at_most(limits.ROWS, len(objects), "pairs of a photo and a category")
    if not number:
        raise AnnotatorError("It is a COCO file with no annotations, so it names no keywords. Export it with them.")
    return objects


def _unlisted(number: int) -> AnnotatorError:
    return AnnotatorError(f"Annotation {number} needs an image_id and a category_id that the file lists.")


def _by_id(items: Iterable[Any], field: str) -> dict[str, str]:
    found: dict[str, str] = {}
    for number, item in enumerate(items, 1):
        if not (isinstance(item, dict) and isinstance(item.get("id"), str) and isinstance(item.get(field), str)):
            raise AnnotatorError(f"Entry {number} of a COCO list needs an id and a {field}.")
        if found.setdefault(item["id"], item[field]) != item[field]:
            raise AnnotatorError(f"{found[item['id']]!r} and {item[field]!r} have the same id.")
    return found


READER = Reader(_recognises, _read)
