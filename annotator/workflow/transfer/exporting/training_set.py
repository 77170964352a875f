"""Which of the answered photos go into a training set, and into which split."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from annotator.errors import AnnotatorError
from annotator.project.groups import Group
from annotator.sources import Source
from annotator.workflow.learning.snapshot import Snapshot

VALIDATION_SHARE = 0.15


class Split(StrEnum):
    """The values name the folders."""

    TRAIN = "train"
    VALIDATION = "validation"
    TEST = "test"


@dataclass(frozen=True)
class Example:
    """A photo with people's answers."""

    photo: int
    path: str
    split: Split
    answers: dict[str, bool | None]
    """For every keyword of the set; None where nobody has said."""
    source: Source

    @property
    def keywords(self) -> list[str]:
        return [keyword for keyword, answer in self.answers.items() if answer]


@dataclass(frozen=True)
class TrainingSet:
    keywords: list[str]
    examples: list[Example]
    seed: int
    group: Group | None
    """The group whose members are the classes, if there is one."""
    left_out: dict[str, int]
    """How many answered photos each reason keeps out."""

    def of(self, split: Split) -> list[Example]:
        return [example for example in self.examples if example.split == split]


def training_set(snapshot: Snapshot, seed: int, group: Group | None) -> TrainingSet:
    """The answered photos in their splits. The check photos are the test, since only they were drawn at random."""
    ledger = snapshot.ledger
    collection = snapshot.collection
    keywords = list(group.members) if group else sorted(ledger.counts)
    answered = ledger.labels.keys() | ledger.partial.keys()
    present = [photo for photo in collection.photos(collection.by_path) if photo in answered]
    usable = [photo for photo in present if not group or len(ledger.keywords_of(photo).intersection(keywords)) == 1]
    if not usable or not keywords:
        raise AnnotatorError("No photo has answers for a training set yet. Give a few photos their keywords first.")
    stack_of = dict(zip(usable, collection.stacks()[collection.rows(usable)].tolist(), strict=True))
    examples = []
    for photo, split in _splits(stack_of, ledger.checks, np.random.default_rng(seed)).items():
        answers = {keyword: ledger.answer(photo, keyword) for keyword in keywords}
        examples.append(Example(photo, collection.paths[collection.row[photo]], split, answers, ledger.source(photo)))
    left_out = {
        "missing, excluded or not yet indexed": len(answered) - len(present),
        "not in exactly one class": len(present) - len(usable),
        "nearly the same as a test photo, but not drawn at random": len(usable) - len(examples),
    }
    return TrainingSet(keywords, examples, seed, group, {why: count for why, count in left_out.items() if count})


def _splits(stack_of: dict[int, int], checks: set[int], rng: np.random.Generator) -> dict[int, Split]:
    """Each photo's split. A stack stays together, and one with a check photo keeps only its check photos."""
    tested = {stack for photo, stack in stack_of.items() if photo in checks}
    others = [stack for stack in dict.fromkeys(stack_of.values()) if stack not in tested]
    validating = set(rng.permutation(others)[: round(VALIDATION_SHARE * len(others))].tolist())
    splits = {}
    for photo, stack in stack_of.items():
        if photo in checks:
            splits[photo] = Split.TEST
        elif stack not in tested:
            splits[photo] = Split.VALIDATION if stack in validating else Split.TRAIN
    return splits
