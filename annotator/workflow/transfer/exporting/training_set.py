"""Which of the answered photos go into a training set, and into which split."""

from collections import defaultdict
from collections.abc import Mapping, Set
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
import scipy

from annotator.arrays import Floats, Indices
from annotator.errors import AnnotatorError
from annotator.project.groups import Group
from annotator.sources import Source
from annotator.workflow.learning.snapshot import Snapshot

VALIDATION_SHARE = 0.15
BURST_GAP = 60
LONGEST_BURST = 600
"""In seconds. Without this limit, a time-lapse would be one burst."""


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


def training_set(snapshot: Snapshot, seed: int, group: Group | None, with_places: bool) -> TrainingSet:
    """The answered photos in their splits. The check photos are the test, since only they were drawn at random."""
    ledger = snapshot.ledger
    collection = snapshot.collection
    known = set(ledger.counts if with_places else snapshot.keywords)
    keywords = list(group.members) if group else sorted(known)
    answered = ledger.labels.keys() | {photo for photo, its in ledger.partial.items() if not known.isdisjoint(its)}
    present = [photo for photo in collection.photos(collection.by_path) if photo in answered]
    usable = [photo for photo in present if not group or len(ledger.keywords_of(photo).intersection(keywords)) == 1]
    if not usable or not keywords:
        raise AnnotatorError("No photo has answers for a training set yet. Give a few photos their keywords first.")
    rows = collection.rows(usable)
    burst_of = dict(zip(usable, _bursts(collection.stacks()[rows], collection.taken[rows]).tolist(), strict=True))
    keywords_of = {photo: ledger.keywords_of(photo).intersection(keywords) for photo in usable}
    examples = []
    for photo, split in _splits(burst_of, keywords_of, ledger.checks, np.random.default_rng(seed)).items():
        answers = {keyword: ledger.answer(photo, keyword) for keyword in keywords}
        examples.append(Example(photo, collection.paths[collection.row[photo]], split, answers, ledger.source(photo)))
    left_out = {
        "missing, excluded or not yet indexed": len(answered) - len(present),
        "not in exactly one class": len(present) - len(usable),
        "nearly the same as a test photo, or taken with it, but not drawn at random": len(usable) - len(examples),
    }
    return TrainingSet(keywords, examples, seed, group, {why: count for why, count in left_out.items() if count})


def _bursts(stacks: Indices, taken: Floats) -> Indices:
    """A number for each photo, which it shares with its near-duplicates and with those taken just before or after."""
    moments = np.arange(len(taken))
    first = last = 0
    for place, photo in enumerate(np.argsort(taken)):
        follows = place and taken[photo] - taken[last] <= BURST_GAP and taken[photo] - taken[first] <= LONGEST_BURST
        first = moments[photo] = first if follows else photo
        last = photo
    _, first_of_stack, stack = np.unique(stacks, return_index=True, return_inverse=True)
    photos = np.tile(np.arange(len(taken)), 2)
    links = scipy.sparse.coo_array(
        (np.ones(len(photos)), (photos, np.append(moments, first_of_stack[stack]))), (len(taken), len(taken))
    )
    bursts: Indices = scipy.sparse.csgraph.connected_components(links, directed=False)[1]
    return bursts


def _splits(
    burst_of: dict[int, int], keywords_of: Mapping[int, Set[str]], checks: set[int], rng: np.random.Generator
) -> dict[int, Split]:
    """Each photo's split. A burst stays together, and one with a check photo keeps only its check photos."""
    tested = {burst for photo, burst in burst_of.items() if photo in checks}
    others: dict[int, set[str]] = defaultdict(set)
    for photo, burst in burst_of.items():
        if burst not in tested:
            others[burst] |= keywords_of[photo]
    validating = _stratified(others, rng)
    splits = {}
    for photo, burst in burst_of.items():
        if photo in checks:
            splits[photo] = Split.TEST
        elif burst not in tested:
            splits[photo] = Split.VALIDATION if burst in validating else Split.TRAIN
    return splits


def _stratified(keywords_of: Mapping[int, Set[str]], rng: np.random.Generator) -> set[int]:
    """The bursts for validation: its share of each keyword, rarest first, but never a keyword's last one."""
    shuffled = rng.permutation(list(keywords_of)).tolist()
    bursts_of = defaultdict(list)
    for burst in shuffled:
        for keyword in sorted(keywords_of[burst]):
            bursts_of[keyword].append(burst)
    left_to_train = {keyword: len(bursts) for keyword, bursts in bursts_of.items()}
    chosen: set[int] = set()
    for bursts in [*sorted(bursts_of.values(), key=len), shuffled]:
        wanted = max(len(bursts) > 1, round(VALIDATION_SHARE * len(bursts))) - len(chosen.intersection(bursts))
        for burst in bursts:
            if wanted > 0 and burst not in chosen and all(left_to_train[name] > 1 for name in keywords_of[burst]):
                chosen.add(burst)
                wanted -= 1
                for name in keywords_of[burst]:
                    left_to_train[name] -= 1
    return chosen
