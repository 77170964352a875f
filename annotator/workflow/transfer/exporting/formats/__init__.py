"""The formats that keywords are exported in. The command's choices and the page's menu follow this order."""

from annotator.workflow.transfer.exporting.formats import (
    answers,
    captions,
    copies,
    csv_table,
    dataset,
    json_lines,
    label_studio,
    model,
    sidecars,
    vectors,
)
from annotator.workflow.transfer.exporting.formats.base import ExportFormat

FORMATS: dict[str, ExportFormat] = {
    "csv": csv_table.FORMAT,
    "xmp": sidecars.FORMAT,
    "embedded": copies.FORMAT,
    "jsonl": json_lines.FORMAT,
    "answers": answers.FORMAT,
    "huggingface": json_lines.HUGGING_FACE,
    "captions": captions.FORMAT,
    "label-studio": label_studio.FORMAT,
    "model": model.FORMAT,
    "dataset": dataset.FORMAT,
    "vectors": vectors.FORMAT,
}
