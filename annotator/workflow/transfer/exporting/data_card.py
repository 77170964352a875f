"""The README.md of a training set, in the form that Hugging Face reads."""

import re
from collections import Counter

from annotator.sources import Source
from annotator.wording import counted
from annotator.workflow.transfer.exporting.training_set import VALIDATION_SHARE, Split, TrainingSet

ENOUGH_TEST_PHOTOS = 30

_COLUMNS = """Each split has a `metadata.jsonl` with these columns.

| Column | Means |
| --- | --- |
| `file_name` | the copy in this folder |
| `original` | the photo's name in its collection, with its folders only if the copies keep their metadata |
| `labels` | a number for each line of `keywords.txt`: 1 is yes, 0 is no, and -1 is unknown |
| `keywords` | those with a yes, joined by `; ` |
| `source` | `human`, or `simulated` for answers that were copied from a reference |

Unknown is not no: nobody has answered that keyword for that photo, so leave it out of the loss."""

_CLASSES = "Each split has a folder for each class. What a folder's name cannot hold is written as in a URL."

_RIGHTS = "The photos keep their owners' rights, and no licence is stated here."
_METADATA = {
    True: "Copies keep their metadata, such as where they were taken. Check that before you share this folder.",
    False: "Copies have no metadata but their orientation and colour profile.",
}


def data_card(training: TrainingSet, checked: str, keeps_metadata: bool) -> str:
    """`checked` is the sentence on what random checks have shown of the whole collection."""
    sizes = {split: len(training.of(split)) for split in Split}
    files = [f"  - split: {split}\n    path: {split}/**\n" for split, size in sizes.items() if size]
    paragraphs = [
        f"---\nconfigs:\n- config_name: default\n  data_files:\n{''.join(files)}---",
        "# Keyworded photos",
        f"This set has {counted(len(training.examples), 'photo')} and {counted(len(training.keywords), 'keyword')}. "
        "It holds the answers of an Annotator project, and none of its model's guesses.",
        _CLASSES if training.group else _COLUMNS,
        "## Splits",
        "\n".join(f"- {split}: {counted(size, 'photo')}" for split, size in sizes.items()),
        "The test photos are the project's check photos, which were drawn at random. The others were picked by a "
        "strategy or a person, or imported, so they need not be typical of the collection. Of those, "
        f"about {VALIDATION_SHARE:.0%} of each keyword were drawn for validation with the seed {training.seed}. "
        "Near-duplicates, and the shots of one burst, are never in different splits.",
        *cautions(training),
        "## Quality",
        f"The whole collection, with the model's guesses where nobody has answered: {checked} "
        "Checks take people's answers for true, so their own mistakes, here too, are not measured.",
        "## Keywords",
        _keyword_table(training),
        "## Rights",
        f"{_RIGHTS} {_METADATA[keeps_metadata]}",
    ]
    return "\n\n".join(paragraphs) + "\n"


def cautions(training: TrainingSet) -> list[str]:
    """What a person must know before they trust the set."""
    sentences = []
    tested = len(training.of(Split.TEST))
    if not tested:
        sentences.append("There is no test split, since no answered photo was drawn at random as a check photo.")
    elif tested < ENOUGH_TEST_PHOTOS:
        sentences.append(
            f"The test split has only {counted(tested, 'photo')}, which is too few to measure a model. "
            f"Label more rounds, until there are at least {ENOUGH_TEST_PHOTOS} check photos."
        )
    if simulated := sum(example.source == Source.SIMULATED for example in training.examples):
        sentences.append(f"The answers for {counted(simulated, 'photo')} were copied from a reference.")
    return sentences + [f"Left out as {why}: {counted(count, 'photo')}." for why, count in training.left_out.items()]


def _keyword_table(training: TrainingSet) -> str:
    lines = ["| Keyword | Yes | No | Unknown |", "| --- | --- | --- | --- |"]
    for keyword in training.keywords:
        counts = Counter(example.answers[keyword] for example in training.examples)
        plain = re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", keyword)
        lines.append(f"| {plain} | {counts[True]} | {counts[False]} | {counts[None]} |")
    return "\n".join(lines)
