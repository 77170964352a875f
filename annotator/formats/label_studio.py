"""Label Studio: its JSON, JSON-MIN and CSV exports in; tasks and their configuration out."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any
from urllib.parse import quote, unquote
from xml.sax.saxutils import quoteattr

from annotator.errors import AnnotatorError
from annotator.formats import limits
from annotator.formats.columns import IMAGE, KEYWORDS
from annotator.formats.input_file import InputFile, Reader
from annotator.formats.json_text import JsonRow, documents
from annotator.formats.record import Record, parsed, within_limits
from annotator.formats.sheet import Sheet, heading
from annotator.formats.table import is_list_of_texts
from annotator.images.find import EXTENSIONS, extension
from annotator.images.matching import UploadName
from annotator.sources import Source

_HOUSEKEEPING = {"id", "annotator", "annotationid", "createdat", "updatedat", "leadtime", "agreement"}
_SEARCHED_ROWS = 10_000
"""In JSON-MIN, a task that nobody has annotated does not show the format."""


def _is_task(row: Any) -> bool:
    return isinstance(row, dict) and isinstance(row.get("data"), dict)


def _is_flat(names: Iterable[str]) -> bool:
    """Whether these are the fields of JSON-MIN or the columns of the CSV export."""
    return {"annotator", "annotationid"} <= set(map(heading, names))


def _is_flat_row(row: Any) -> bool:
    return isinstance(row, dict) and "annotation_id" in row and _is_flat(row)


def _read_tasks(rows: Iterable[JsonRow]) -> Iterator[Record]:
    """A record for each task: its ground truth, or else its latest annotation. A skip or a prediction is no label."""
    for number, task in rows:
        finished = [annotation for annotation in _annotations(number, task) if not annotation.get("was_cancelled")]
        image = _image(number, task["data"])
        if finished:
            best = max(reversed(finished), key=_precedence)
            keywords = list(_keywords(number, best["result"]))
            is_about_other_things = best["result"] and not keywords  # such as a rating
            if not is_about_other_things:
                yield _record(number, image, keywords, task.get("meta"))
        elif task.get("predictions"):
            yield parsed(number, image, [], Source.MODEL)


def _record(number: int, image: str, keywords: list[str], meta: Any) -> Record:
    """An annotation's record. In a task that we wrote, a keyword that nobody answered stays open."""
    meta = meta if isinstance(meta, dict) else {}
    source = Source.SIMULATED if meta.get("source") == Source.SIMULATED else Source.HUMAN
    answered = meta.get("answered")
    if meta.get("partial") is not True or not is_list_of_texts(answered):
        unknown = meta.get("unknown")
        return parsed(number, image, keywords, source, unknown=unknown if is_list_of_texts(unknown) else ())
    chosen = set(keywords)
    return parsed(number, image, keywords, source, absent=[name for name in answered if name not in chosen])


def _annotations(number: int, task: Any) -> list[dict[str, Any]]:
    if _is_task(task):
        given = task.get("annotations") or task.get("completions") or []
        if isinstance(given, list) and all(map(_is_annotation, given)):
            return given
    raise AnnotatorError(f"Row {number} is not a Label Studio task with data and annotations.")


def _is_annotation(value: Any) -> bool:
    return isinstance(value, dict) and isinstance(value.get("result"), list)


def _precedence(annotation: dict[str, Any]) -> tuple[bool, str]:
    return bool(annotation.get("ground_truth")), str(annotation.get("updated_at", ""))


def _read_flat(rows: Callable[[], Iterable[JsonRow]]) -> list[Record]:
    """The latest annotation of each task in JSON-MIN, which has a row for each. Each call of `rows` starts anew."""
    columns = _answer_columns(row for _, row in _by_heading(rows()))
    stamps: dict[int, tuple[str, str]] = {}

    def annotations() -> Iterator[Record]:
        for number, row in _by_heading(rows()):
            if row.get("annotationid"):
                stamps[number] = (str(row.get("updatedat", "")), str(row.get("id")))
                answers = [row[name] for name in sorted(columns & row.keys()) if row[name]]
                # A single choice is plain text.
                answers = [{"choices": [answer]} if isinstance(answer, str) else answer for answer in answers]
                record = parsed(number, _image(number, row), _keywords(number, answers))
                yield replace(record, is_silent=not record.keywords)

    latest = {}
    for record in sorted(within_limits(annotations()), key=lambda record: stamps[record.row]):
        _, task = stamps[record.row]
        latest[task, record.image] = record
    return sorted(latest.values(), key=lambda record: record.row)


def _by_heading(rows: Iterable[JsonRow]) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, row in rows:
        if not isinstance(row, dict):
            raise AnnotatorError(f"Row {number} is not a Label Studio annotation.")
        yield number, {heading(name): value for name, value in row.items()}


def _sheet_rows(sheet: Sheet) -> Iterator[JsonRow]:
    """The rows of the CSV export, which is JSON-MIN as a table."""
    for number, cells in sheet.rows():
        if any(cell.strip() for cell in cells[len(sheet.header) :]):
            raise AnnotatorError(f"Row {number} has more cells than the header.")
        yield number, {name: _cell_value(number, cell) for name, cell in zip(sheet.header, cells, strict=False)}


def _cell_value(number: int, cell: str) -> Any:
    """The JSON in a cell, or else its text."""
    if not re.match(r'\s*\[?\s*\{\s*"', cell):
        return cell.strip()
    try:
        return [document for _, document in documents(cell)]
    except AnnotatorError as error:
        raise AnnotatorError(f"Row {number} holds an answer that is not valid JSON.") from error


def write_tasks(records: Iterable[Record]) -> str:
    """A JSON list of tasks. People's keywords are annotations, and the model's are predictions."""
    tasks = (json.dumps(_task(record), ensure_ascii=False) for record in records)
    return "[\n" + ",\n".join(tasks) + "\n]\n"


def _task(record: Record) -> dict[str, Any]:
    meta: dict[str, Any] = {"source": record.source}
    if record.partial:
        meta |= {"partial": True, "answered": [*record.keywords, *record.absent]}
    if record.unknown:
        meta["unknown"] = record.unknown
    task: dict[str, Any] = {"data": {"image": f"/data/local-files/?d={quote(record.image)}"}, "meta": meta}
    if record.source == Source.MODEL:
        return task | _predictions(record.keywords)
    task["annotations"] = [_answer(record.keywords)]
    return task | _predictions(record.guesses) if record.guesses else task


def _predictions(keywords: Sequence[str]) -> dict[str, Any]:
    return {"predictions": [_answer(keywords) | {"model_version": "annotator"}]}


def _answer(keywords: Sequence[str]) -> dict[str, Any]:
    choice = {"from_name": "keywords", "to_name": "image", "type": "choices", "value": {"choices": keywords}}
    return {"result": [choice] if keywords else []}


def write_configuration(keywords: Iterable[str]) -> str:
    choices = "".join(f"    <Choice value={quoteattr(keyword)}/>\n" for keyword in sorted(keywords))
    return (
        '<View>\n  <Image name="image" value="$image"/>\n'
        f'  <Choices name="keywords" toName="image" choice="multiple" showInline="true">\n'
        f"{choices}  </Choices>\n</View>\n"
    )


def caveat(keyword: str) -> str | None:
    return f"Label Studio cannot show {keyword!r}: it reads $ as the start of a variable." if "$" in keyword else None


def _image(number: int, fields: dict[str, Any]) -> str:
    texts = {heading(name): value for name, value in fields.items() if isinstance(value, str)}
    files = [value for value in texts.values() if extension(value) in EXTENSIONS]
    named = [texts[name] for name in IMAGE if texts.get(name)]
    address = texts.get("image") or next(iter(files + named), None)
    if not address:
        raise AnnotatorError(f"Row {number} names no photo.")
    if local := re.search(r"/local-files/?\?d=(.*)", address):
        return unquote(local[1])
    if uploaded := re.search(r"(?:^/data/upload/(?:\d+/)?|(?:^|/)upload/\d+/)(?:[0-9a-f]{8}-)?(.*)", address):
        return UploadName(unquote(uploaded[1]))
    return unquote(address.partition("?")[0]) if "://" in address else address


def _answer_columns(rows: Iterable[dict[str, Any]]) -> set[str]:
    """The columns that hold answers. Only their structure or their name tells them from a task's own data."""
    filled = set()
    files = set()
    structured = set()
    for row in rows:
        for name, value in row.items():
            if name in _HOUSEKEEPING or not value:
                continue
            filled.add(name)
            if isinstance(value, dict | list):
                structured.add(name)
            elif isinstance(value, str) and extension(value) in EXTENSIONS:
                files.add(name)
        limits.require_at_most(limits.COLUMNS, len(filled), "different fields")
    others = filled - ({"image"} if "image" in filled else files)
    columns = (others & {*KEYWORDS, "choice", "choices"}) | structured
    if not columns and len(others) > 1:
        raise AnnotatorError(
            f"Any of {', '.join(sorted(others))} may hold the keywords. Export as JSON, which says which."
        )
    return columns or others


def _keywords(number: int, answer: Any) -> Iterator[str]:
    """The keywords in choices, taxonomies, and the labels of boxes and other regions."""
    if isinstance(answer, list):
        for each in answer:
            yield from _keywords(number, each)
    if not isinstance(answer, dict):
        return
    for name, value in answer.items():
        if name == "value":
            yield from _keywords(number, value)
        elif name in ("choices", "taxonomy") or name.endswith("labels"):
            for item in value if isinstance(value, list) else [value]:
                levels = item if isinstance(item, list) else [item]
                if not all(isinstance(level, str) for level in levels):
                    raise AnnotatorError(f"Row {number}: its {name} must be texts.")
                yield "|".join(levels)


def _recognises(file: InputFile) -> bool:
    if file.label_sheet:
        return _is_flat(file.label_sheet.header)
    return any(_is_task(row) or _is_flat_row(row) for _, row in islice(file.json_rows(), _SEARCHED_ROWS))


def _read(file: InputFile) -> Iterable[Record]:
    if file.label_sheet:
        return _read_flat(partial(_sheet_rows, file.label_sheet))
    if any(_is_task(row) for _, row in islice(file.json_rows(), _SEARCHED_ROWS)):
        return _read_tasks(file.json_rows())
    return _read_flat(file.json_rows)


READER = Reader(_recognises, _read)
