"""JSON Lines: the one format that carries everything, probabilities included."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from annotator.errors import AnnotatorError
from annotator.formats.columns import IMAGE, KEYWORDS, NAMES_THINGS, unclear
from annotator.formats.input_file import InputFile, Reader
from annotator.formats.record import Hints, Record, parsed
from annotator.formats.sheet import heading
from annotator.formats.table import is_list_of_texts, split_keywords


def write(records: Iterable[Record]) -> str:
    return _lines(map(fields, records))


def write_uniform(records: Iterable[Record]) -> str:
    """JSON Lines with the same fields in every row, as Hugging Face's image folders need."""
    records = list(records)
    defaults: dict[str, Any] = {}
    if any(record.partial for record in records):
        defaults |= {"partial": False, "absent": ()}
    if any(record.unknown for record in records):
        defaults["unknown"] = ()
    if any(record.guesses for record in records):
        defaults["guesses"] = ()
    rows = (fields(replace(record, probabilities={})) for record in records)
    return _lines(row | {name: row.get(name, default) for name, default in defaults.items()} for row in rows)


def _lines(rows: Iterable[dict[str, Any]]) -> str:
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def fields(record: Record) -> dict[str, Any]:
    row: dict[str, Any] = {"file_name": record.image, "keywords": record.keywords, "source": record.source}
    if record.partial:
        row |= {"partial": True, "absent": record.absent}
    if record.unknown:
        row["unknown"] = record.unknown
    if record.guesses:
        row["guesses"] = record.guesses
    if record.probabilities:
        row["probabilities"] = record.probabilities
    return row


def _read(file: InputFile) -> Iterator[Record]:
    return (_record(number, value, file.hints) for number, value in file.json_rows())


def _record(number: int, value: Any, hints: Hints) -> Record:
    if not isinstance(value, dict):
        raise AnnotatorError(f"Row {number} must be an object with file_name and keywords.")
    fields = {heading(name): item for name, item in value.items()}
    image_fields = [heading(hints.image_column)] if hints.image_column else IMAGE
    image = next((fields[name] for name in image_fields if name in fields), None)
    if not isinstance(image, str):
        raise unclear(f"Row {number} must be an object with file_name and keywords.", value, "image")
    listed = [heading(name) for name in hints.keyword_columns] or _keyword_field(fields)
    if not listed or not fields.keys() >= set(listed):
        raise unclear(f"Row {number} must be an object with file_name and keywords.", value)
    keywords = [keyword for name in listed for keyword in _names(number, fields[name])]
    partial = str(fields.get("partial") or False).lower()
    if partial not in ("true", "false", "1", "0"):
        raise AnnotatorError(f"Row {number}: partial must be true or false.")
    absent = _names(number, fields.get("absent") or [], "absent") if partial in ("true", "1") else None
    source = str(fields.get("source") or "")
    split = str(fields.get("split") or "")
    unknown = _names(number, fields.get("unknown") or [], "unknown")
    record = parsed(number, image, keywords, source, split, absent, unknown)
    record.names_source = bool(source)
    return record


def _keyword_field(fields: dict[str, Any]) -> list[str]:
    """The one field that plainly holds the keywords; none if there are rivals."""
    if "keywords" in fields:
        return ["keywords"]
    rivals = [name for name in fields if name in KEYWORDS or (NAMES_THINGS.search(name) and not name.endswith("id"))]
    return rivals if len(rivals) == 1 and rivals[0] in KEYWORDS else []


def _names(number: int, value: Any, field: str = "keywords") -> list[str]:
    if isinstance(value, str) and "," not in value:
        return split_keywords(value)
    if is_list_of_texts(value):
        return value
    raise AnnotatorError(f'Row {number}: {field} must be a list of texts, such as ["sky", "sea"], or [] for none.')


READER = Reader(recognises=lambda file: file.is_json, read=_read)
