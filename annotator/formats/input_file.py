"""A file to import, and what a format needs in order to read one."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from annotator.formats import csv_rows, excel, json_text, sheet
from annotator.formats.headings import IMAGE
from annotator.formats.json_text import JsonRow
from annotator.formats.record import Hints, Record
from annotator.formats.text import Text, decode

_JSON_START = re.compile(r"\s*(\{|\[\s*[{\]])")


@dataclass(frozen=True)
class InputFile:
    """A file as text, as JSON or as a table. Its rows are parsed as a reader goes through them, and are not kept."""

    name: str
    data: bytes
    hints: Hints

    @cached_property
    def workbook(self) -> excel.Workbook | None:
        return excel.parse(self.data) if excel.is_workbook(self.data) else None

    @property
    def is_text(self) -> bool:
        return self.workbook is None

    @cached_property
    def text(self) -> Text:
        return decode(self.data, self.hints.encoding)

    @property
    def is_blank(self) -> bool:
        return self.is_text and not any(csv_rows.unfenced(piece).strip() for piece in self.text.pieces())

    @property
    def assumed_encoding(self) -> str | None:
        return self.text.assumed_encoding if self.is_text else None

    @property
    def is_named_json(self) -> bool:
        return self.name.lower().endswith((".json", ".jsonl"))

    @cached_property
    def is_json(self) -> bool:
        if not self.is_text:
            return False
        start = csv_rows.unfenced(next(self.text.pieces(), ""))
        return self.is_named_json or bool(_JSON_START.match(start))

    def json_rows(self) -> Iterator[JsonRow]:
        """The items of its one JSON list, or else its JSON values; none if it is not JSON."""
        return json_text.rows(self.text.open()) if self.is_json else iter(())

    @cached_property
    def label_sheet(self) -> sheet.Sheet | None:
        """Its table with a column of photos."""
        return None if self.is_json else self.find_sheet(IMAGE)

    def find_sheet(self, anchors: Collection[str]) -> sheet.Sheet | None:
        """Its table whose header has a column named in `anchors`."""
        if self.workbook is None:
            return sheet.from_text(self.text, anchors)
        return excel.from_workbook(self.workbook, anchors)


@dataclass(frozen=True)
class Reader:
    """A format that labels are imported from."""

    recognises: Callable[[InputFile], bool]
    read: Callable[[InputFile], Iterable[Record]]
    """It should yield each record as it comes, so that a file which is past a limit is refused early."""
