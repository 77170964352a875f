"""Export as JSON Lines: in full, or as the metadata of a Hugging Face image folder."""

from annotator.formats import jsonl
from annotator.workflow.transfer.export_formats.base import TableFormat

FORMAT = TableFormat(
    title="JSON Lines, with partial labels and probabilities",
    file_name="keywords.jsonl",
    write=jsonl.write,
    holds_partial_labels=True,
)

HUGGING_FACE = TableFormat(
    title="metadata.jsonl, for Hugging Face datasets",
    file_name="metadata.jsonl",
    write=jsonl.write_plain,
    lists_missing_photos=False,  # its loader opens every file
    needs_its_file_name=True,
)
