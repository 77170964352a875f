"""COCO: a photo's keywords are the categories of its objects."""

from dataclasses import replace
from typing import Any

from annotator.errors import AnnotatorError
from annotator.formats.input_file import InputFile, Reader
from annotator.formats.record import Record, parsed


def _recognises(file: InputFile) -> bool:
    match file.json_documents:
        case [(_, {"images": list()})]:
            return True
    return False


def _read(file: InputFile) -> list[Record]:
    [(_, document)] = file.json_documents
    for part in ("categories", "annotations"):
        if not isinstance(document.get(part), list):
            raise AnnotatorError(f"It is a COCO file with no list of {part}, so it names no keywords.")
    if not document["annotations"]:
        raise AnnotatorError("It is a COCO file with no annotations, so it names no keywords. Export it with them.")
    names = _by_id(document["categories"], "name")
    files = _by_id(document["images"], "file_name")
    keywords: dict[str, list[str]] = {image: [] for image in files}
    for number, annotation in enumerate(document["annotations"], 1):
        try:
            for found in annotation.get("segments_info", [annotation]):  # a panoptic file nests them
                keywords[annotation["image_id"]].append(names[found["category_id"]])
        except (KeyError, TypeError, AttributeError) as error:
            raise AnnotatorError(
                f"Annotation {number} needs an image_id and a category_id that the file lists."
            ) from error
    records = [parsed(number, files[image], keywords[image]) for number, image in enumerate(files, 1)]
    return [replace(record, is_silent=not record.keywords) for record in records]


def _by_id(items: list[Any], field: str) -> dict[str, str]:
    found: dict[str, str] = {}
    for number, item in enumerate(items, 1):
        if not (isinstance(item, dict) and isinstance(item.get("id"), str) and isinstance(item.get(field), str)):
            raise AnnotatorError(f"Entry {number} of a COCO list needs an id and a {field}.")
        if found.setdefault(item["id"], item[field]) != item[field]:
            raise AnnotatorError(f"{found[item['id']]!r} and {item[field]!r} have the same id.")
    return found


READER = Reader(_recognises, _read)
