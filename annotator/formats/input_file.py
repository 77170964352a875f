"""A file to import, and what a format needs in order to read one."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property

from annotator.formats import excel, sheet
from annotator.formats.headings import IMAGE
from annotator.formats.json_text import JsonRow, documents
from annotator.formats.record import Hints, Record
from annotator.formats.text import Decoded, decode

_FENCE = re.compile(r"(?m)^```\w*(?=[ \r]*$)")
_JSON_START = re.compile(r"\s*(\{|\[\s*[{\]])")


@dataclass(frozen=True)
class InputFile:
    """A file as text, as JSON or as a table. Each is parsed once, when a reader first asks for it."""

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
    def _decoded(self) -> Decoded:
        return decode(self.data, self.hints.encoding)

    @cached_property
    def text(self) -> str:
        """The text, less the Markdown fences that come with pasting. Their lines stay, so rows keep their numbers."""
        return _FENCE.sub("", self._decoded.text)

    @property
    def assumed_encoding(self) -> str | None:
        return self._decoded.assumed_encoding if self.is_text else None

    @property
    def is_named_json(self) -> bool:
        return self.name.lower().endswith((".json", ".jsonl"))

    @property
    def is_json(self) -> bool:
        return self.is_text and (self.is_named_json or bool(_JSON_START.match(self.text)))

    @cached_property
    def json_documents(self) -> list[JsonRow]:
        """Its JSON values; none if it is not JSON."""
        return documents(self.text) if self.is_json else []

    @cached_property
    def json_rows(self) -> list[JsonRow]:
        """The items of its one JSON list, or else its JSON values."""
        match self.json_documents:
            case [(_, list(items))]:
                return list(enumerate(items, 1))
        return self.json_documents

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
    read: Callable[[InputFile], list[Record]]
