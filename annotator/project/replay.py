"""Bring a tally up to a later version. Only the photos that the actions in between touch are added up again."""

import json
from collections.abc import Set

import numpy as np

from annotator.project.database import Database
from annotator.project.entry_log import NO_ROW, ids_in
from annotator.project.kinds import EditKind
from annotator.project.merges import KeywordEdit
from annotator.project.tables import replaced
from annotator.project.tally import Step, Tally
from annotator.project.timeline import Timeline
from annotator.project.vocabulary import StoredKeyword, Vocabulary

_AMONG = "IN (SELECT value FROM json_each(?2))"


def read_timeline(database: Database, known: Timeline, version: int) -> Timeline:
    """The timeline at a version, going on from an earlier one."""
    select = "SELECT id, undoes FROM actions WHERE undoes IS NOT NULL AND id > ? AND id <= ? ORDER BY id"
    return known.after(database.query(select, next(reversed(known.switches), 0), version))


def read_vocabulary(database: Database, timeline: Timeline, version: int) -> Vocabulary:
    keywords = database.query("SELECT id, name, action FROM keywords WHERE action <= ? ORDER BY id", version)
    select = "SELECT action, keyword, kind, name, meaning, merged_into FROM keyword_edits WHERE action <= ? ORDER BY id"
    rows = database.query(select, version)
    edits = [KeywordEdit(action, keyword, EditKind(kind), *rest) for action, keyword, kind, *rest in rows]
    stored = database.query("SELECT id, keywords FROM scopes WHERE action <= ?", version)
    scopes = {scope: ids_in(ids) for scope, ids in stored}
    return Vocabulary(map(StoredKeyword._make, keywords), edits, timeline, scopes)


def advanced(database: Database, tally: Tally, version: int, timeline: Timeline) -> Step:
    """The step to the latest stored action, or past it to undos that only the timeline has."""
    log = tally.log
    log.catch_up(database)
    switched = timeline.switched_after(tally.version)
    if _touches_keywords(database, tally.version, switched):
        vocabulary = read_vocabulary(database, timeline, version)
    else:
        vocabulary = tally.vocabulary.under(timeline)
    changed = vocabulary.changed_since(tally.vocabulary)

    photos = log.columns["photo"]
    touched = set(photos[tally.size :])
    touched.update(photos[row] for action in switched for row in log.rows_at(action))
    if merges := tally.vocabulary.merges.made_by(switched):
        touched |= _answered_under(tally, merges)
        touched |= _contested(tally)
    elif changed:
        touched |= _contested(tally, changed)

    later = Tally(version, log, len(log), vocabulary, named={} if changed else tally.named)
    answers = {photo: later.added_up(photo) for photo in touched}
    remaining = {photo: each for photo, each in answers.items() if each.latest != NO_ROW}
    later = Tally(version, log, len(log), vocabulary, replaced(tally.photos, touched, remaining), later.named)
    return Step(later, touched, _having(tally, changed))


def _touches_keywords(database: Database, since: int, switched: Set[int]) -> bool:
    """Whether a later action, or one that was undone or redone, made a scope, or made or edited a keyword."""
    selects = [
        f"SELECT 1 FROM {table} WHERE action {condition}"
        for table in ("keywords", "keyword_edits", "scopes")
        for condition in ("> ?1", _AMONG)
    ]
    return bool(database.query(f"{' UNION ALL '.join(selects)} LIMIT 1", since, json.dumps(list(switched))))


def _having(tally: Tally, keywords: Set[int]) -> set[int]:
    """The photos that have a yes or a no for one of these ids."""
    if not keywords:
        return set()
    lacks = keywords.isdisjoint
    return {photo for photo, answers in tally.photos.items() if not (lacks(answers.yes) and lacks(answers.no))}


def _answered_under(tally: Tally, merges: list[KeywordEdit]) -> set[int]:
    """The photos that were ever given a merged keyword and were answered after its merge.

    Such an answer is about that keyword too, but only while the merge is in force.
    """
    log = tally.log
    photos = log.numbers("photo")[: tally.size]
    first = min(merge.action for merge in merges)
    rows = np.flatnonzero(np.isin(photos, photos[log.rows_at(first).start :]))
    merged = tally.vocabulary.merges.with_absorbed({merge.keyword for merge in merges})
    return set(photos[log.naming("keywords", merged, rows)].tolist())


def _contested(tally: Tally, keywords: Set[int] | None = None) -> set[int]:
    """The photos that have an entry which yields, and that were answered about these ids if any are given.

    What such an entry yields to, and what settles it, depends on today's names and groups.
    """
    log = tally.log
    photos = log.numbers("photo")[: tally.size]
    contested = photos[log.numbers("yields")[: tally.size] != 0]
    if keywords is None:
        return set(contested.tolist())
    merges = tally.vocabulary.merges
    related = merges.with_absorbed(merges.with_survivors(keywords))
    rows = np.flatnonzero(np.isin(photos, contested))
    naming = np.concatenate([log.naming(field, related, rows) for field in ("keywords", "yields")])
    return set(photos[naming].tolist())
