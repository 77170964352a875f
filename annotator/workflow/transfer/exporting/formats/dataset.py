"""Export people's answers as a training set: an image folder with a data card."""

import json

from annotator.errors import AnnotatorError
from annotator.file_names import UNFIT, escaped
from annotator.images.find import extension
from annotator.project import Project
from annotator.project.groups import Group, Groups
from annotator.workflow.indexing.as_indexed import file_of
from annotator.workflow.learning.learned import refitted
from annotator.workflow.learning.snapshot import Snapshot
from annotator.workflow.progress.account import account
from annotator.workflow.progress.report import checked_line
from annotator.workflow.transfer.exporting.data_card import cautions, data_card
from annotator.workflow.transfer.exporting.formats.base import FolderFormat, Layout, SplitOptions
from annotator.workflow.transfer.exporting.training_set import Example, Split, training_set

_READ_EVERYWHERE = frozenset({"jpg", "jpeg", "png", "webp", "bmp", "tif", "tiff"})
_NAME_LENGTH = 50
_LABELS = {True: 1, False: 0, None: -1}


def _lay_out(project: Project, snapshot: Snapshot, options: SplitOptions) -> Layout:
    group = None if options.group is None else _group_called(options.group, snapshot.ledger.groups)
    training = training_set(snapshot, options.seed, group, with_places=options.keeps_metadata)
    photos = {}
    for example in training.examples:
        folder = f"{example.split}/{escaped(example.keywords[0])}" if group else example.split
        photos[f"{folder}/{_file_name(example)}"] = file_of(project, example.photo)
    texts = {"README.md": data_card(training, checked_line(account(refitted(snapshot))), options.keeps_metadata)}
    if not group:
        texts["keywords.txt"] = "".join(f"{keyword}\n" for keyword in training.keywords)
        for split in filter(training.of, Split):
            texts[f"{split}/metadata.jsonl"] = "".join(_line(each, options) for each in training.of(split))
    return Layout(photos, texts, cautions(training), options.keeps_metadata)


def _group_called(name: str, groups: Groups) -> Group:
    if group := groups.named(name):
        return group
    known = ", ".join(group.name for group in groups) or "none"
    raise AnnotatorError(f"There is no one-of group called {name!r}. The project has: {known}.")


def _file_name(example: Example) -> str:
    """A name that no other photo has. Sub-folders are dropped, since loaders take them for classes or splits."""
    name = UNFIT.sub("_", example.path.rpartition("/")[2][-_NAME_LENGTH:])
    return f"{example.photo}-{name}" if extension(name) in _READ_EVERYWHERE else f"{example.photo}-{name}.jpg"


def _line(example: Example, options: SplitOptions) -> str:
    """A row of metadata. No list in it is ever empty, since `datasets` infers each split's types by themselves."""
    row = {
        "file_name": _file_name(example),
        "original": example.path if options.keeps_metadata else example.path.rpartition("/")[2],
        "labels": [_LABELS[answer] for answer in example.answers.values()],
        "keywords": "; ".join(example.keywords),
        "source": example.source,
    }
    return json.dumps(row, ensure_ascii=False) + "\n"


FORMAT = FolderFormat(
    title="A training set, with splits and a data card",
    about="Copies of the photos that people have answered, divided into train, validation and test, with no guesses.",
    lay_out=_lay_out,
)
