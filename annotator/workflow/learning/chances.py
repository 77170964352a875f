"""Every photo–keyword pair of a project: answered by a person, or open with a probability."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from annotator.arrays import Bools, Floats, Indices
from annotator.models.one_of import given_noes
from annotator.project.ledger import Ledger
from annotator.workflow.learning.snapshot import Snapshot

_BLOCK_PAIRS = 2_000_000
_BLOCK_PHOTOS = 250


@dataclass(frozen=True)
class Chances:
    """The pairs of some photos. The arrays are (n_photos, n_keywords)."""

    rows: Indices
    """The photos, as rows of the collection."""
    keywords: list[str]
    """All of the project's, sorted."""
    values: Floats
    """The probability of each pair. An answered one has 0 or 1."""
    is_open: Bools


def chances(snapshot: Snapshot, rows: Indices) -> Chances:
    """The pairs of these photos. The probabilities are always the detectors', which alone are calibrated."""
    ledger = snapshot.ledger
    keywords = sorted(ledger.counts)
    is_yes, is_open = _answers(ledger, snapshot.collection.photos(rows), keywords)
    values = is_yes.astype(np.float32)
    needed = is_open.any(axis=1)
    scores = model_chances(snapshot, rows[needed], keywords)
    is_no = ~(is_yes | is_open)[needed]
    for group in ledger.groups:
        members = [keywords.index(member) for member in group.members]
        scores[:, members] = given_noes(scores[:, members], is_no[:, members])
    values[needed] = np.where(is_open[needed], scores, values[needed])
    return Chances(rows, keywords, values, is_open)


def model_chances(snapshot: Snapshot, rows: Indices, keywords: list[str]) -> Floats:
    """The detectors' probabilities (n_photos, n_keywords), answered or not. A photo's own label has no say."""
    learner = snapshot.learner("detectors")
    with learner.following(snapshot.ledger) as model:
        return in_columns(keywords, model.fair_scores(rows), learner.keywords)


def in_columns(keywords: list[str], scores: Floats, scored: list[str]) -> Floats:
    """The scores of the keywords `scored`, rearranged as `keywords`.

    A learner may be ahead of a snapshot, and lack a keyword that has since gone. That one scores 0.
    """
    column_of = {keyword: column for column, keyword in enumerate(scored)}
    columns = [column_of.get(keyword, len(column_of)) for keyword in keywords]
    return np.pad(scores, ((0, 0), (0, 1)))[:, columns]


def in_blocks(snapshot: Snapshot, rows: Indices) -> Iterator[Chances]:
    """The pairs of many photos, a few at a time: that spares memory, and others get the model in between."""
    size = int(np.clip(_BLOCK_PAIRS // max(len(snapshot.ledger.counts), 1), 100, _BLOCK_PHOTOS))
    for start in range(0, len(rows), size):
        yield chances(snapshot, rows[start : start + size])


def _answers(ledger: Ledger, photos: list[int], keywords: list[str]) -> tuple[Bools, Bools]:
    """Which pairs have a yes, and which are open."""
    vocabulary = ledger.vocabulary
    column_of = {keyword: column for column, keyword in enumerate(keywords)}
    made = np.array([min(map(vocabulary.made_at, vocabulary.askable(keyword))) for keyword in keywords])
    is_yes = np.zeros((len(photos), len(keywords)), dtype=bool)
    is_open = np.ones_like(is_yes)
    for at, photo in enumerate(photos):
        if photo not in ledger.photos:
            continue
        if moments := ledger.photos[photo].labelled_at:
            moment = moments[-1]
            is_open[at] = made > moment
            # Keywords that were out of sight at that moment, and that an undo has since brought back.
            for name in column_of.keys() & map(vocabulary.name, vocabulary.merges.at(moment).hidden):
                is_open[at, column_of[name]] = ledger.answer(photo, name) is None
        for name, answer in ledger.photos[photo].by_name(vocabulary).items():
            if name in column_of:
                is_yes[at, column_of[name]] = answer
                is_open[at, column_of[name]] = False
    return is_yes, is_open
