"""Read the stored history into a ledger."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from functools import cache

from annotator.project.database import Database
from annotator.project.entries import Entry, EntryIds
from annotator.project.kinds import EditKind, EntryKind, stored_reason
from annotator.project.ledger import Ledger
from annotator.project.merges import KeywordEdit
from annotator.project.photo_answers import PhotoAnswers
from annotator.project.timeline import Timeline
from annotator.project.vocabulary import StoredKeyword, Vocabulary
from annotator.sources import Source

_ENTRIES = """
    SELECT photo, labels.kind, keywords, guessed, preticked, source, round, reason, seconds, base, yields, disputes,
        who, by_guest, at, uid, action
    FROM labels JOIN actions ON action = actions.id {where} ORDER BY action, labels.id"""
_AMONG = "IN (SELECT value FROM json_each(?))"
_NONE = frozenset[str]()


def read_timeline(database: Database, known: Timeline) -> Timeline:
    """The timeline, going on from an earlier one."""
    since = known.undos[-1][0] if known.undos else 0
    later = database.query("SELECT id, undoes FROM actions WHERE undoes IS NOT NULL AND id > ? ORDER BY id", since)
    return Timeline([*known.undos, *later]) if later else known


def advanced(database: Database, ledger: Ledger, version: int, timeline: Timeline) -> Ledger:
    """The ledger at a later version. Only the photos that were touched are read again, unless a keyword was edited."""
    switched = [switch.action for moment, switch in timeline.switches.items() if moment > ledger.version]

    def touched(column: str, table: str) -> list[int]:
        select = (
            f"SELECT {column} FROM {table} WHERE action > ? UNION SELECT {column} FROM {table} WHERE action {_AMONG}"
        )
        return [value for (value,) in database.query(select, ledger.version, json.dumps(switched))]

    if not ledger.version or touched("keyword", "keyword_edits"):
        ledger = Ledger()
        photos = None
    else:
        photos = touched("photo", "labels")
    is_outdated = photos is None or switched or touched("id", "keywords")
    vocabulary = _read_vocabulary(database, timeline) if is_outdated else ledger.vocabulary
    renewed = add_up(database, vocabulary, photos, lambda entry: entry.moment not in timeline.undone)
    return ledger.continued(version, timeline, vocabulary, renewed)


def add_up(
    database: Database, vocabulary: Vocabulary, photos: Collection[int] | None, counts: Callable[[Entry], bool]
) -> dict[int, PhotoAnswers]:
    """The answers of some photos, or of all, from those of their entries that count."""
    answers = defaultdict(PhotoAnswers, {photo: PhotoAnswers() for photo in photos or ()})

    def name_today(keyword: int, moment: int) -> str | None:
        return vocabulary.name(vocabulary.merges.at(moment).shown_as(keyword))

    for entry, ids in read_entries(database, photos, name_today):
        if counts(entry):
            answers[entry.photo].add(entry, ids, vocabulary)
    return dict(answers)


def read_entries(
    database: Database, photos: Collection[int] | None, name_of: Callable[[int, int], str | None]
) -> Iterator[tuple[Entry, EntryIds]]:
    """The entries of some photos, or of all: oldest first, undone ones too. `name_of` takes an id and a moment."""
    if photos is None:
        rows = database.query(_ENTRIES.format(where=""))
    else:
        rows = database.query(_ENTRIES.format(where=f"WHERE photo {_AMONG}"), json.dumps(list(photos)))

    @cache
    def ids(stored: str) -> frozenset[int]:
        return frozenset(json.loads(stored))

    def names(stored: str, moment: int) -> frozenset[str]:
        return _NONE if stored == "[]" else frozenset(filter(None, (name_of(each, moment) for each in ids(stored))))

    for row in rows:
        photo, kind, keywords, guessed, preticked, source, number, reason, seconds = row[:9]
        base, yields, disputes, who, by_guest, at, uid, moment = row[9:]
        entry = Entry(
            photo=photo,
            kind=EntryKind(kind),
            keywords=names(keywords, moment),
            guessed=names(guessed, moment),
            preticked=names(preticked, moment),
            source=Source(source),
            round=number,
            reason=stored_reason(reason),
            seconds=seconds,
            base=base,
            yields=names(yields, moment),
            disputes=names(disputes, moment),
            who=who,
            by_guest=bool(by_guest),
            at=at,
            action=uid,
            moment=moment,
        )
        yield entry, EntryIds(ids(keywords), ids(yields))


def _read_vocabulary(database: Database, timeline: Timeline) -> Vocabulary:
    keywords = database.query("SELECT id, name, action FROM keywords ORDER BY id")
    rows = database.query("SELECT action, keyword, kind, name, meaning, merged_into FROM keyword_edits ORDER BY id")
    edits = [KeywordEdit(action, keyword, EditKind(kind), *rest) for action, keyword, kind, *rest in rows]
    return Vocabulary(map(StoredKeyword._make, keywords), edits, timeline)
