"""A file to import, and what a format needs in order to read one."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from annotator.formats import csv_rows, excel, sheet
from annotator.formats.columns import IMAGE
from annotator.formats.json_text import Json, JsonRow
from annotator.formats.record import Hints, Record
from annotator.formats.text import Text, decode

_JSON_START = re.compile(r"\s*(\{|\[\s*[{\]])")
_XML_START = re.compile(r"\s*<(\?xml|!--|!DOCTYPE|annotations?[\s>])")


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
    def _start(self) -> str:
        return csv_rows.unfenced(next(self.text.pieces(), "")) if self.is_text else ""

    @cached_property
    def is_json(self) -> bool:
        return self.is_text and (self.is_named_json or bool(_JSON_START.match(self._start)))

    @property
    def is_xml(self) -> bool:
        return bool(_XML_START.match(self._start))

    @cached_property
    def _json(self) -> Json:
        return Json(self.text.as_utf8() if self.is_json else b"")

    def json_rows(self) -> Iterator[JsonRow]:
        """The items of its one JSON list, or else its JSON values; none if it is not JSON."""
        return self._json.rows()

    def json_members(self, alone: bool = True) -> Iterator[tuple[str, Iterator[tuple[int | str, Any]]]]:
        """The names and items of the JSON object that it starts with. JSON Lines are never one document."""
        return iter(()) if self.name.lower().endswith(".jsonl") else self._json.members(alone)

    @cached_property
    def label_sheet(self) -> sheet.Sheet | None:
        """Its table with a column of photos, or else the table in which one has to be chosen."""
        if self.is_json or self.is_xml:
            return None
        chosen = self.hints.image_column
        return self.find_sheet([sheet.heading(chosen)] if chosen else IMAGE) or self.find_sheet(())

    def find_sheet(self, anchors: Collection[str]) -> sheet.Sheet | None:
        """Its table whose header has a column named in `anchors`. With none, any header will do."""
        if self.workbook is None:
            return sheet.from_text(self.text, anchors)
        return excel.from_workbook(self.workbook, anchors)


@dataclass(frozen=True)
class Reader:
    """A format that labels are imported from."""

    recognises: Callable[[InputFile], bool]
    read: Callable[[InputFile], Iterable[Record]]
    """It should yield each record as it comes, so that a file which is past a limit is refused early."""
