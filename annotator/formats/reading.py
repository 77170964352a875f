"""Read a file of labels or keywords, whichever format it is in."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from annotator.errors import AnnotatorError
from annotator.formats import (
    coco,
    csv_rows,
    excel,
    exiftool,
    fiftyone,
    jsonl,
    keyword_list,
    label_studio,
    limits,
    table,
    xml_labels,
)
from annotator.formats.columns import IMAGE
from annotator.formats.input_file import InputFile, Reader
from annotator.formats.keyword_list import KeywordList
from annotator.formats.record import Hints, Record, keywords_used, within_limits
from annotator.formats.sheet import heading

READERS: dict[str, Reader] = {
    "CVAT, Pascal VOC": xml_labels.READER,
    "COCO": coco.READER,
    "FiftyOne": fiftyone.READER,
    "Label Studio": label_studio.READER,
    "exiftool JSON": exiftool.READER,
    "JSON Lines": jsonl.READER,
    "CSV, Excel": table.READER,
}
"""The first that recognises a file reads it. The last two take any JSON and anything else, so others go above them."""

_ONLY_A_HEADER = "It is empty: there is no row below its header."
_PHOTO_HEADINGS = [name for name in IMAGE if name not in keyword_list.KEYWORD]


def load(path: Path) -> bytes:
    """The content of a file, which is refused unread if it is past the limit."""
    with about(str(path)):
        if path.stat().st_size > limits.FILE_BYTES:
            raise AnnotatorError(f"It is larger than the limit of {limits.FILE_BYTES // 10**6} MB.")
        return path.read_bytes()


def read_records(name: str, data: bytes, hints: Hints | None = None) -> list[Record]:
    return records_in(InputFile(name, data, hints or Hints()))


def records_in(file: InputFile) -> list[Record]:
    """What a file of labels says about each photo."""
    with about(file.name):
        if file.is_blank:
            raise AnnotatorError("It is empty.")
        if file.label_sheet and file.label_sheet.is_empty and file.label_sheet.column(IMAGE) is not None:
            raise AnnotatorError(_ONLY_A_HEADER)
        return list(_records(file))


def keywords_in(file: InputFile) -> KeywordList:
    """The keywords that a file lists or uses, with their meanings and synonyms."""
    with about(file.name):
        listed = _keywords(file)
        if not listed.meanings:
            raise AnnotatorError("It lists no keyword.")
        return listed


def column_names(file: InputFile) -> list[str]:
    """The columns of a table, or the fields of JSON Lines, among which a person can choose."""
    if file.label_sheet:
        return list(dict.fromkeys(filter(None, file.label_sheet.header)))
    _, first = next(file.json_rows(), (0, None)) if _reader(file) is jsonl.READER else (0, None)
    return list(first) if isinstance(first, dict) else []


def _records(file: InputFile) -> Iterator[Record]:
    return within_limits(_reader(file).read(file))


def _reader(file: InputFile) -> Reader:
    if file.hints.image_column or file.hints.keyword_columns:
        return jsonl.READER if file.is_json else table.READER
    return next(reader for reader in READERS.values() if reader.recognises(file))


def _keywords(file: InputFile) -> KeywordList:
    if (file.is_text and file.is_named_json) or file.is_xml or file.hints.keyword_columns:
        return KeywordList(keywords_used(_records(file)))
    sheet = file.find_sheet(keyword_list.KEYWORD)
    if sheet and sheet.is_empty and len(sheet.header) > 1:
        raise AnnotatorError(_ONLY_A_HEADER)
    if sheet and sheet.column(_PHOTO_HEADINGS) is not None:
        return KeywordList(keywords_used(within_limits(table.read(sheet, file.hints))))
    if sheet and len(sheet.header) > 1:
        return KeywordList(keyword_list.from_sheet(sheet))
    lines = csv_rows.unfenced(file.text.whole()) if file.workbook is None else excel.as_lines(file.workbook)
    if sheet and _starts_with_header(lines):
        return KeywordList(keyword_list.from_sheet(sheet))
    if lines is None:
        raise AnnotatorError("It has no header row with a column called keyword. Add one.")
    return keyword_list.from_lines(lines, file.hints.separator)


def _starts_with_header(lines: str | None) -> bool:
    """Whether a single column has a header. In a plain list, `tag` or `name` further down is a keyword."""
    if not lines:
        return True
    first_word = lines.split(maxsplit=1)[0]
    return heading(first_word) in keyword_list.KEYWORD


@contextlib.contextmanager
def about(name: str) -> Iterator[None]:
    """Put the file's name in front of what is wrong with it."""
    try:
        yield
    except AnnotatorError as error:
        raise AnnotatorError(f"Cannot read {name}. {error}", in_terminal=error.in_terminal) from error
    except OSError as error:
        raise AnnotatorError(f"Cannot read {name}: {error.strerror}.") from error
    except MemoryError as error:
        raise AnnotatorError(f"Cannot read {name}: there is not enough memory. Split it into several files.") from error
