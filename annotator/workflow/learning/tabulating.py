"""The table of answers that a ledger amounts to. It is made after every label, so no step loops over pairs."""

from collections.abc import Sequence
from itertools import chain
from operator import attrgetter

import numpy as np
from scipy.sparse import csr_array, hstack

from annotator.arrays import Bools, Indices, fixed_rng
from annotator.models.answers import NO, UNKNOWN, UNTAGGED, VOLUNTEERED, YES, Answers, States
from annotator.project.kinds import TAG_CHANNELS
from annotator.project.ledger import Ledger
from annotator.project.photo_answers import PhotoAnswers
from annotator.project.vocabulary import Vocabulary
from annotator.workflow.indexing.collection import Collection
from annotator.workflow.learning.derived import Derived


def answers_of(ledger: Ledger, collection: Collection, keywords: Sequence[str] | None = None) -> Answers:
    """What people have said about some keywords, by default all. A photo with no row is left out."""
    keywords = sorted(ledger.counts) if keywords is None else keywords
    vocabulary = ledger.vocabulary
    everyone = np.fromiter(ledger.photos, np.intp, len(ledger.photos))
    photos = list(ledger.photos.values())
    members = _table([vocabulary.members(name) for name in keywords], vocabulary.id_count).T.tocsr()
    given = _given(photos, members)
    said, meanings = _descriptions(photos, keywords, vocabulary, members)

    has_answers = (np.diff(given.indptr) > 0) | (np.diff(said.indptr) > 0)
    kept = np.flatnonzero(has_answers & np.isin(everyone, collection.ids))
    kept = kept[np.argsort(everyone[kept])]
    silence, silences = _silences(said[kept], meanings)
    column = {name: number for number, name in enumerate(keywords)}
    groups = [[column[member] for member in group.members] for group in ledger.groups]
    return Answers(np.searchsorted(collection.ids, everyone[kept]), given[kept], silence, silences, groups)


answers = Derived(
    lambda snapshot: answers_of(snapshot.ledger, snapshot.collection, snapshot.keywords),
    inputs=lambda snapshot: snapshot.ledger.version,
)


def _given(photos: Sequence[PhotoAnswers], members: csr_array) -> csr_array:
    """The pairs that were answered one by one, (n_photos, n_keywords). `members` is (n_ids, n_keywords).

    Of keywords that were merged, a yes outweighs a no, and one that was asked for outweighs one that was not.
    """
    yeses, volunteered, noes = (
        _field(photos, name, members.shape[0]) @ members for name in ("yes", "volunteered", "no")
    )
    is_yes = yeses > 0
    states = (noes > is_yes.multiply(noes)) * NO + is_yes * VOLUNTEERED + (yeses > volunteered) * (YES - VOLUNTEERED)
    return csr_array(states, dtype=np.int8)


def _descriptions(
    photos: Sequence[PhotoAnswers], keywords: Sequence[str], vocabulary: Vocabulary, members: csr_array
) -> tuple[csr_array, States]:
    """The kinds of description that each photo has, (n_photos, n_kinds), and what each kind's silence means.

    The kinds are a label of each period, a label with each scope, and the tags of each channel.
    """
    askable = _table([vocabulary.askable(name) for name in keywords], vocabulary.id_count).T.tocsr()

    moments, ends = _flat(list(map(attrgetter("labelled_at"), photos)))
    periods, has_period = _kinds(np.searchsorted(vocabulary.periods, moments, side="right") - 1, ends)
    in_sight = _in_sight(vocabulary, askable, [vocabulary.periods[period] for period in periods])

    scope_of = np.fromiter(map(attrgetter("scope"), photos), np.intp, len(photos))
    scopes, has_scope = _kinds(scope_of[scope_of != 0], np.append(0, np.cumsum(scope_of != 0)))
    in_scope = _table([tuple(vocabulary.scopes[scope]) for scope in scopes], vocabulary.id_count)

    channels, ends = _flat(list(map(attrgetter("tag_channels"), photos)))
    has_tags = csr_array((np.ones(len(channels), np.int32), channels, ends), (len(photos), len(TAG_CHANNELS)))
    is_used = np.zeros((len(TAG_CHANNELS), vocabulary.id_count), bool)
    is_used[channels, np.fromiter(chain.from_iterable(map(attrgetter("tags"), photos)), np.intp)] = True

    meanings = [
        np.where(in_sight @ askable, NO, UNKNOWN),
        np.where((in_scope @ askable).toarray(), NO, UNKNOWN),
        np.where(is_used @ members, UNTAGGED, UNKNOWN),
    ]
    said = hstack([has_period, has_scope, has_tags], format="csr") > 0
    return said, np.concatenate(meanings).astype(np.int8)


def _in_sight(vocabulary: Vocabulary, askable: csr_array, moments: Sequence[int]) -> Bools:
    """Which of the askable ids were there to give at each moment, (n_moments, n_ids)."""
    ids = np.flatnonzero(np.diff(askable.indptr))
    made_at = np.array([vocabulary.made_at(each) for each in ids.tolist()])
    in_sight = np.zeros((len(moments), vocabulary.id_count), bool)
    for row, moment in zip(in_sight, moments, strict=True):
        row[ids] = made_at <= moment
        row[list(vocabulary.merges.at(moment).hidden)] = False
    return in_sight


def _silences(said: csr_array, meanings: States) -> tuple[Indices, States]:
    """Each photo's row in a table that has one for each mix of descriptions, and that table."""
    # A sum of random 64-bit numbers tells the mixes apart, many times faster than comparing rows does.
    marks = fixed_rng().integers(np.iinfo(np.uint64).max, size=said.shape[1], dtype=np.uint64)
    _, examples, silence = np.unique(said @ marks, return_index=True, return_inverse=True)
    mixes = said[examples]
    return silence, np.select([mixes @ (meanings == NO), mixes @ (meanings == UNTAGGED)], [NO, UNTAGGED]).astype(
        np.int8
    )


def _kinds(values: Indices, ends: Indices) -> tuple[list[int], csr_array]:
    """The different values in some flat lists, and a table of the lists that hold each."""
    kinds, columns = np.unique(values, return_inverse=True)
    return kinds.tolist(), csr_array((np.ones(len(values), np.int32), columns, ends), (len(ends) - 1, len(kinds)))


def _field(photos: Sequence[PhotoAnswers], name: str, width: int) -> csr_array:
    return _table(list(map(attrgetter(name), photos)), width)


def _table(lists: Sequence[Sequence[int]], width: int) -> csr_array:
    """A row for each list, with a 1 in the columns that it names."""
    columns, ends = _flat(lists)
    return csr_array((np.ones(len(columns), np.int32), columns, ends), (len(lists), width))


def _flat(lists: Sequence[Sequence[int]]) -> tuple[Indices, Indices]:
    """The lists end to end, and where each starts, followed by where the last ends."""
    ends = np.append(0, np.cumsum(np.fromiter(map(len, lists), np.intp, len(lists))))
    return np.fromiter(chain.from_iterable(lists), np.intp, ends[-1]), ends
