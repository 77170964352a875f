"""Read a file of labels or keywords, whichever format it is in."""

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path

from annotator.errors import AnnotatorError
from annotator.formats import coco, excel, jsonl, keyword_list, label_studio, sheet, table
from annotator.formats.record import Hints, Record
from annotator.formats.text import decoded
from annotator.keywords import distinct

MAX_BYTES = 500 * 10**6


def load(path: Path) -> bytes:
    with about(str(path)):
        if path.stat().st_size > MAX_BYTES:
            raise AnnotatorError(f"It is larger than the limit of {MAX_BYTES // 10**6} MB.")
        return path.read_bytes()


def read_records(name: str, data: bytes, hints: Hints | None = None) -> list[Record]:
    hints = hints or Hints()
    with about(name):
        if excel.is_workbook(data):
            found = excel.from_workbook(data, table.IMAGE)
        elif not (text := _text(data, hints)).strip():
            raise AnnotatorError("It is empty.")
        elif name.lower().endswith((".json", ".jsonl")) or re.match(r"\s*(\{|\[\s*[{\]])", text):
            return _from_json(text)
        else:
            found = sheet.from_text(text, table.IMAGE)
        if not found:
            raise AnnotatorError("It has no header row with a column called image. Add one: image,keywords")
        return label_studio.read_sheet(found) if label_studio.is_flat(found.header) else table.read(found, hints)


def read_keywords(name: str, data: bytes, hints: Hints | None = None) -> dict[str, str]:
    """Keywords with their meanings."""
    with about(name):
        if not (meanings := _keywords(name, data, hints or Hints())):
            raise AnnotatorError("It lists no keyword.")
        return meanings


def _keywords(name: str, data: bytes, hints: Hints) -> dict[str, str]:
    if excel.is_workbook(data):
        found, text = excel.from_workbook(data, keyword_list.KEYWORD), excel.as_lines(data)
        if text is None and not found:
            raise AnnotatorError("It has no header row with a column called keyword. Add one.")
    else:
        text = _text(data, hints)
        if name.lower().endswith((".json", ".jsonl")):
            return _used_in(_from_json(text))
        found = sheet.from_text(text, keyword_list.KEYWORD)
    if found and found.column([heading for heading in table.IMAGE if heading != "name"]) is not None:
        return _used_in(table.read(found, hints))
    # In a plain list, `tag` or `name` further down is a keyword and no header.
    if found and (
        not text or len(found.header) > 1 or sheet.heading(text.split(maxsplit=1)[0]) in keyword_list.KEYWORD
    ):
        return keyword_list.from_sheet(found)
    return keyword_list.from_lines(text or "", hints.separator)


def _text(data: bytes, hints: Hints) -> str:
    """Without the Markdown fences that come along with pasted text. Their lines stay, so rows keep their numbers."""
    return re.sub(r"(?m)^```\w*(?=[ \r]*$)", "", decoded(data, hints.encoding))


def _used_in(records: list[Record]) -> dict[str, str]:
    return dict.fromkeys(distinct(keyword for record in records for keyword in record.keywords), "")


def _from_json(text: str) -> list[Record]:
    rows = jsonl.documents(text)
    if len(rows) == 1 and coco.recognises(rows[0][1]):
        return coco.read(rows[0][1])
    if len(rows) == 1 and isinstance(rows[0][1], list):
        rows = list(enumerate(rows[0][1], 1))
    if any(label_studio.is_task(row) for _, row in rows):
        return label_studio.read_tasks(rows)
    if any(isinstance(row, dict) and "annotation_id" in row and label_studio.is_flat(row) for _, row in rows):
        return label_studio.read_flat(rows)
    return jsonl.read(rows)


@contextlib.contextmanager
def about(name: str) -> Iterator[None]:
    """Puts the file's name in front of what is wrong with it."""
    try:
        yield
    except AnnotatorError as error:
        raise AnnotatorError(f"Cannot read {name}. {error}") from error
    except OSError as error:
        raise AnnotatorError(f"Cannot read {name}: {error.strerror}.") from error
