"""Export as CSV."""

from annotator.formats import table
from annotator.workflow.transfer.exporting.formats.base import TableFormat


def encode_for_excel(text: str) -> bytes:
    """The text as UTF-8, which Excel recognises only by a byte-order mark."""
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


FORMAT = TableFormat(
    title="CSV, for a spreadsheet",
    file_name="keywords.csv",
    starts=table.header_pattern(*table.HEADERS),
    write=table.write,
    encode=encode_for_excel,
)
