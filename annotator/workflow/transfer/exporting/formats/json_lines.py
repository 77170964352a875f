"""Export as JSON Lines: in full, or as the metadata of a Hugging Face image folder."""

from annotator.formats import jsonl
from annotator.workflow.transfer.exporting.formats.base import TableFormat

_STARTS = rb'\{"file_name": ?"[^\n]*", ?"keywords":'

FORMAT = TableFormat(
    title="JSON Lines, with probabilities, for scripts",
    file_name="keywords.jsonl",
    starts=_STARTS,
    write=jsonl.write,
    has_a_row_for_each_source=True,
)

HUGGING_FACE = TableFormat(
    title="metadata.jsonl, for Hugging Face datasets",
    file_name="metadata.jsonl",
    starts=_STARTS,
    write=jsonl.write_uniform,
    loader_opens=frozenset({"jpg", "jpeg", "jpe", "jfif", "png", "webp", "bmp", "gif", "tif", "tiff"}),
    needs_its_file_name=True,
)
