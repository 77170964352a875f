"""Label Studio: its JSON, JSON-MIN and CSV exports in; tasks and their configuration out."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any
from urllib.parse import quote, unquote
from xml.sax.saxutils import quoteattr

from annotator.errors import AnnotatorError
from annotator.formats.headings import IMAGE, KEYWORDS
from annotator.formats.input_file import InputFile, Reader
from annotator.formats.json_text import JsonRow, documents
from annotator.formats.record import Record, parsed
from annotator.formats.sheet import Sheet, heading
from annotator.formats.table import is_list_of_texts
from annotator.images.find import EXTENSIONS, extension
from annotator.images.matching import UploadName
from annotator.sources import Source

_HOUSEKEEPING = {"id", "annotator", "annotationid", "createdat", "updatedat", "leadtime", "agreement"}


def _is_task(row: Any) -> bool:
    return isinstance(row, dict) and isinstance(row.get("data"), dict)


def _is_flat(names: Iterable[str]) -> bool:
    """Whether these are the fields of JSON-MIN or the columns of the CSV export."""
    return {"annotator", "annotationid"} <= set(map(heading, names))


def _is_flat_row(row: Any) -> bool:
    return isinstance(row, dict) and "annotation_id" in row and _is_flat(row)


def _read_tasks(rows: Sequence[JsonRow]) -> list[Record]:
    """A record for each task: its ground truth, or else its latest annotation. A skip or a prediction is no label."""
    records = []
    for number, task in rows:
        finished = [annotation for annotation in _annotations(number, task) if not annotation.get("was_cancelled")]
        image = _image(number, task["data"])
        if finished:
            best = max(reversed(finished), key=_precedence)
            records.append(_record(number, image, list(_keywords(number, best["result"])), task.get("meta")))
        elif task.get("predictions"):
            records.append(parsed(number, image, [], Source.MODEL))
    return records


def _record(number: int, image: str, keywords: list[str], meta: Any) -> Record:
    """An annotation's record. In a task that we wrote as partial, a keyword that nobody answered stays open."""
    meta = meta if isinstance(meta, dict) else {}
    source = Source.SIMULATED if meta.get("source") == Source.SIMULATED else Source.HUMAN
    answered = meta.get("answered")
    if meta.get("partial") is not True or not is_list_of_texts(answered):
        return parsed(number, image, keywords, source)
    return parsed(number, image, keywords, source, absent=[name for name in answered if name not in keywords])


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


def _read_flat(rows: Sequence[JsonRow]) -> list[Record]:
    """The latest annotation of each task in JSON-MIN. It has a row for each, in which a single choice is plain text."""
    tidy = []
    for number, row in rows:
        if not isinstance(row, dict):
            raise AnnotatorError(f"Row {number} is not a Label Studio annotation.")
        tidy.append((number, {heading(name): value for name, value in row.items()}))
    columns = _answer_columns([row for _, row in tidy])
    latest = {}
    for number, row in sorted(tidy, key=lambda pair: str(pair[1].get("updatedat", ""))):
        if row.get("annotationid"):
            answers = [row[name] for name in columns if row.get(name)]
            answers = [{"choices": [answer]} if isinstance(answer, str) else answer for answer in answers]
            record = parsed(number, _image(number, row), _keywords(number, answers))
            latest[str(row.get("id")), record.image] = record
    return sorted(latest.values(), key=lambda record: record.row)


def _read_sheet(sheet: Sheet) -> list[Record]:
    """The records of the CSV export, which is JSON-MIN as a table."""
    rows = []
    for number, cells in sheet.rows:
        if any(cell.strip() for cell in cells[len(sheet.header) :]):
            raise AnnotatorError(f"Row {number} has more cells than the header.")
        values = {name: _cell_value(number, cell) for name, cell in zip(sheet.header, cells, strict=False)}
        rows.append((number, values))
    return _read_flat(rows)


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


def _answer_columns(rows: list[dict[str, Any]]) -> list[str]:
    """The columns that hold answers. Only their structure or their name tells them from a task's own data."""
    cells = [(name, value) for row in rows for name, value in row.items() if name not in _HOUSEKEEPING and value]
    files = {name for name, value in cells if isinstance(value, str) and extension(value) in EXTENSIONS}
    filled = {name for name, _ in cells}
    photos = {"image"} if "image" in filled else files
    others = sorted(filled - photos)
    named = {name for name in others if name in (*KEYWORDS, "choice", "choices")}
    structured = {name for name, value in cells if isinstance(value, dict | list)}
    columns = named | structured
    if not columns and len(others) > 1:
        raise AnnotatorError(f"Any of {', '.join(others)} may hold the keywords. Export as JSON, which says which.")
    return sorted(columns) or others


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
    return any(_is_task(row) or _is_flat_row(row) for _, row in file.json_rows)


def _read(file: InputFile) -> list[Record]:
    if file.label_sheet:
        return _read_sheet(file.label_sheet)
    if any(_is_task(row) for _, row in file.json_rows):
        return _read_tasks(file.json_rows)
    return _read_flat(file.json_rows)


READER = Reader(_recognises, _read)
