"""Look actions up in the history."""

import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from annotator.people import Person
from annotator.project import Project
from annotator.project.history import Action
from annotator.project.kinds import ActionKind, Channel, EditKind, EntryKind
from annotator.project.merges import KeywordEdit

_AMONG = "IN (SELECT value FROM json_each(?))"
# A label that drops a keyword does not name it, so the later labels of a photo that had it count too.
_ABOUT_KEYWORD = """id IN (
    WITH ids AS (SELECT value FROM json_each(?)),
    naming AS (SELECT labels.id, action, photo FROM labels, json_each(keywords) WHERE value IN ids),
    about (id) AS (
        SELECT action FROM naming
        UNION SELECT labels.action FROM naming JOIN labels USING (photo)
            WHERE labels.id > naming.id AND kind IN ('complete', 'clear')
        UNION SELECT action FROM keyword_edits WHERE keyword IN ids OR merged_into IN ids
        UNION SELECT undo.id FROM about JOIN (SELECT id, undoes FROM actions WHERE undoes IS NOT NULL) AS undo
            ON undoes = about.id)
    SELECT id FROM about)"""


@dataclass(frozen=True)
class Filter:
    """Which actions to list. None lets all through."""

    who: str | None = None
    keyword: str | None = None
    since: float | None = None
    until: float | None = None


@dataclass(frozen=True)
class EntryGroup:
    """The entries of one kind in one action."""

    kind: EntryKind
    count: int
    first_photo: int
    keywords: list[int] | None
    """The keyword ids, if every entry has the same."""


def matching(project: Project, wanted: Filter, before: int | None = None, limit: int | None = None) -> list[Action]:
    """The actions that pass a filter, newest first. The next page is the one `before` the id of this one's last."""
    conditions: dict[str, object] = {
        "who = ?": wanted.who,
        "at >= ?": wanted.since,
        "at <= ?": wanted.until,
        "id < ?": before,
    }
    if wanted.keyword is not None:
        conditions[_ABOUT_KEYWORD] = json.dumps(keyword_ids(project).get(wanted.keyword, []))
    given = {condition: value for condition, value in conditions.items() if value is not None}
    return project.history.actions(" AND ".join(["TRUE", *given]), *given.values(), limit=limit or -1)


def keyword_ids(project: Project) -> dict[str, list[int]]:
    """The ids of every keyword that there ever was, by its latest name. Deleted ones have a history too."""
    with project.database.transaction(write=False):
        ledger = project.history.ledger()
        rows = project.database.query("SELECT id FROM keywords")
    ids = defaultdict(list)
    for (keyword,) in rows:
        name = ledger.vocabulary.name(keyword) or ledger.vocabulary.name_at(keyword, ledger.version)
        ids[name].append(keyword)
    return ids


def entry_groups(project: Project, actions: Iterable[int]) -> dict[int, list[EntryGroup]]:
    """What each of these actions says about photos."""
    rows = project.database.query(
        "SELECT action, kind, count(*), min(photo), min(keywords), max(keywords) "
        f"FROM labels WHERE action {_AMONG} GROUP BY action, kind ORDER BY action, kind DESC",
        json.dumps(list(actions)),
    )
    groups = defaultdict(list)
    for action, kind, count, photo, lowest, highest in rows:
        keywords = json.loads(lowest) if lowest == highest else None
        groups[action].append(EntryGroup(EntryKind(kind), count, photo, keywords))
    return groups


def exported(project: Project, actions: Iterable[int]) -> dict[int, tuple[Channel, int]]:
    """For those of the actions that noted what files hold: the kind of file, and the number of photos."""
    counts = f"action {_AMONG} AND channel NOT IN ('{Channel.FIELDS}', '{Channel.FOUND}', '{Channel.PEOPLE}')"
    notes_first = f"channel NOT IN ('{Channel.SIDECAR_FILES}', '{Channel.CAPTION_FILES}')"  # so that the other wins
    select = f"SELECT action, channel, count(*) FROM exchanges WHERE {counts} GROUP BY 1, 2 ORDER BY {notes_first}"
    rows = project.database.query(select, json.dumps(list(actions)))
    return {action: (Channel(channel), count) for action, channel, count in rows}


def first_photos(project: Project, action: int, limit: int) -> list[int]:
    """The first few photos that an action is about."""
    rows = project.database.query("SELECT DISTINCT photo FROM labels WHERE action = ? LIMIT ?", action, limit)
    return [photo for (photo,) in rows]


def keyword_edits(project: Project, since: int) -> list[KeywordEdit]:
    """The edits of keywords from one action on, oldest first, undone ones too."""
    select = "SELECT action, keyword, kind, name, meaning, merged_into FROM keyword_edits WHERE action >= ? ORDER BY id"
    rows = project.database.query(select, since)
    return [KeywordEdit(action, keyword, EditKind(kind), *rest) for action, keyword, kind, *rest in rows]


def by_id(project: Project, ids: Iterable[int]) -> dict[int, Action]:
    """The actions that have these ids, newest first."""
    return {action.id: action for action in project.history.actions(f"id {_AMONG}", json.dumps(list(ids)))}


def latest_by(project: Project, person: Person, kinds: Iterable[ActionKind]) -> Action | None:
    """A person's newest action of some kinds that is in force."""
    undone = project.history.ledger().timeline.undone
    condition = f"who = ? AND by_guest = ? AND kind {_AMONG} AND id NOT {_AMONG}"
    values = (person.name, not person.is_owner, json.dumps(list(kinds)), json.dumps(list(undone)))
    return next(iter(project.history.actions(condition, *values, limit=1)), None)
