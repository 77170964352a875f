"""FiftyOne's labels.json: for each photo's stem a class, several, or objects, by name or by place in a list."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from annotator.errors import AnnotatorError
from annotator.formats.input_file import InputFile, Reader
from annotator.formats.record import Record, parsed


def _recognises(file: InputFile) -> bool:
    for name, items in file.json_members(alone=False):
        if name != "classes":
            return name == "labels" and isinstance(next(items, (0, None))[0], str)
    return False


def _read(file: InputFile) -> Iterator[Record]:
    listed = next(([name for _, name in items] for part, items in file.json_members() if part == "classes"), [])
    classes = {str(place): str(name) for place, name in enumerate(listed)}
    choices = frozenset(classes.values())
    for part, items in file.json_members():
        for number, (stem, given) in enumerate(items if part == "labels" else (), 1):
            if given is not None:  # nobody has labelled it
                names = [_name(number, each, classes) for each in (given if isinstance(given, list) else [given])]
                yield replace(parsed(number, str(stem), names, choices=choices), is_silent=not names)


def _name(number: int, given: Any, classes: dict[str, str]) -> str:
    target = given.get("label") if isinstance(given, dict) else given
    if isinstance(target, str):
        name = classes.get(target.removesuffix(".0"), target)
        if not classes or name in classes.values():
            return name
    raise AnnotatorError(f"Entry {number} of FiftyOne's labels is neither one of its classes nor a place in them.")


READER = Reader(_recognises, _read)
