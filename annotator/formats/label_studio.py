"""Label Studio: its JSON, JSON-MIN and CSV exports in; tasks and their configuration out."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any
from urllib.parse import quote, unquote
from xml.sax.saxutils import quoteattr

from annotator.errors import AnnotatorError
from annotator.formats.jsonl import documents
from annotator.formats.record import Record, parsed
from annotator.formats.sheet import Sheet, heading
from annotator.formats.table import IMAGE, KEYWORDS
from annotator.images.find import EXTENSIONS, extension

Rows = Sequence[tuple[int, Any]]
_HOUSEKEEPING = {"id", "annotator", "annotationid", "createdat", "updatedat", "leadtime", "agreement"}


def is_task(row: Any) -> bool:
    return isinstance(row, dict) and isinstance(row.get("data"), dict)


def is_flat(names: Iterable[str]) -> bool:
    return {"annotator", "annotationid"} <= set(map(heading, names))


def read_tasks(rows: Rows) -> list[Record]:
    """Of several annotations, the ground truth or else the latest. A skip and a prediction are no label."""
    records = []
    for number, task in rows:
        given = is_task(task) and (task.get("annotations") or task.get("completions") or [])
        if not isinstance(given, list) or not all(
            isinstance(each, dict) and isinstance(each.get("result"), list) for each in given
        ):
            raise AnnotatorError(f"Row {number} is not a Label Studio task with data and annotations.")
        image, meta = _image(number, task["data"]), task.get("meta")
        if done := [each for each in given if not each.get("was_cancelled")]:
            best = max(done[::-1], key=lambda each: (bool(each.get("ground_truth")), str(each.get("updated_at", ""))))
            simulated = isinstance(meta, dict) and meta.get("source") == "simulated"
            records.append(parsed(number, image, _keywords(number, best["result"]), "simulated" * simulated))
        elif task.get("predictions"):
            records.append(parsed(number, image, [], "model"))
    return records


def read_flat(rows: Rows) -> list[Record]:
    """JSON-MIN has one row an annotation, in which a single choice is plain text."""
    if odd := [number for number, row in rows if not isinstance(row, dict)]:
        raise AnnotatorError(f"Row {odd[0]} is not a Label Studio annotation.")
    tidy = [(number, {heading(name): value for name, value in row.items()}) for number, row in rows]
    columns, latest = _answer_columns([row for _, row in tidy]), {}
    for number, row in sorted(tidy, key=lambda pair: str(pair[1].get("updatedat", ""))):
        if row.get("annotationid"):
            answers = [row[name] for name in columns if row.get(name)]
            answers = [{"choices": [answer]} if isinstance(answer, str) else answer for answer in answers]
            record = parsed(number, _image(number, row), _keywords(number, answers))
            latest[str(row.get("id")), record.image] = record
    return sorted(latest.values(), key=lambda record: record.row)


def read_sheet(sheet: Sheet) -> list[Record]:
    def value(number: int, cell: str) -> Any:
        if not re.match(r'\s*\[?\s*\{\s*"', cell):
            return cell.strip()
        try:
            return [document for _, document in documents(cell)]
        except AnnotatorError as error:
            raise AnnotatorError(f"Row {number} holds an answer that is not valid JSON.") from error

    if long := [number for number, cells in sheet.rows if any(map(str.strip, cells[len(sheet.header) :]))]:
        raise AnnotatorError(f"Row {long[0]} has more cells than the header.")
    return read_flat(
        [
            (at, {name: value(at, cell) for name, cell in zip(sheet.header, cells, strict=False)})
            for at, cells in sheet.rows
        ]
    )


def write_tasks(records: Iterable[Record]) -> str:
    """People's keywords are annotations, and the model's are predictions."""

    def task(record: Record) -> dict[str, Any]:
        choice = {"from_name": "keywords", "to_name": "image", "type": "choices", "value": {"choices": record.keywords}}
        answer: dict[str, Any] = {"result": [choice] if record.keywords else []}
        given = (
            {"predictions": [answer | {"model_version": "annotator"}]}
            if record.source == "model"
            else {"annotations": [answer]}
        )
        return {
            "data": {"image": f"/data/local-files/?d={quote(record.image)}"},
            "meta": {"source": record.source},
        } | given

    return "[\n" + ",\n".join(json.dumps(task(record), ensure_ascii=False) for record in records) + "\n]\n"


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
    if not (address := texts.get("image") or next(iter(files or filter(None, map(texts.get, IMAGE))), None)):
        raise AnnotatorError(f"Row {number} names no photo.")
    if local := re.search(r"/local-files/?\?d=(.*)", address):
        return unquote(local[1])
    if uploaded := re.search(r"(?:^|/)upload/\d+/(?:[0-9a-f]{8}-)?(.*)", address):
        return unquote(uploaded[1])
    return unquote(address.partition("?")[0]) if "://" in address else address


def _answer_columns(rows: list[dict[str, Any]]) -> list[str]:
    """Only structure or a name tells the answers from a task's own data."""
    cells = [(name, value) for row in rows for name, value in row.items() if name not in _HOUSEKEEPING and value]
    files = {name for name, value in cells if isinstance(value, str) and extension(value) in EXTENSIONS}
    others = sorted({name for name, _ in cells} - (({"image"} & {name for name, _ in cells}) or files))
    named = {name for name in others if name in (*KEYWORDS, "choice", "choices")}
    if not (columns := named | {name for name, value in cells if isinstance(value, dict | list)}) and len(others) > 1:
        raise AnnotatorError(f"Any of {', '.join(others)} may hold the keywords. Export as JSON, which says which.")
    return sorted(columns) or others


def _keywords(number: int, answer: Any) -> Iterator[str]:
    """From choices, taxonomies, and the labels of boxes and other regions."""
    if isinstance(answer, list):
        for each in answer:
            yield from _keywords(number, each)
    for name, value in answer.items() if isinstance(answer, dict) else ():
        if name == "value":
            yield from _keywords(number, value)
        elif name in ("choices", "taxonomy") or name.endswith("labels"):
            for item in value if isinstance(value, list) else [value]:
                levels = item if isinstance(item, list) else [item]
                if not all(isinstance(level, str) for level in levels):
                    raise AnnotatorError(f"Row {number}: its {name} must be texts.")
                yield "|".join(levels)
