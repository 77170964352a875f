"""Write one action."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import product

from annotator.errors import AnnotatorError
from annotator.keywords import MAX_KEYWORDS, clean, distinct, key
from annotator.people import Person
from annotator.project.database import Database
from annotator.project.entries import Entry
from annotator.project.groups import Group, Groups
from annotator.project.kinds import Channel, EditKind, EntryKind
from annotator.project.ledger import Ledger
from annotator.project.rebasing import Base, rebased

_INSERT_ENTRY = """
    INSERT INTO labels (action, photo, kind, source, round, reason, seconds, base, keywords, guessed, preticked, yields,
        disputes, scope, channel) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"""
_INSERT_EDIT = "INSERT INTO keyword_edits (action, keyword, kind, name, meaning, merged_into) VALUES (?, ?, ?, ?, ?, ?)"


class Change:
    """One action being written. It is stored, and undone, as a whole. A keyword is also found by its other names."""

    def __init__(self, database: Database, action: int, uid: str, author: Person, ledger: Ledger) -> None:
        self.uid = uid
        self.ledger = ledger
        """As it was before this action."""
        self._database = database
        self._action = action
        self._author = author
        self._ids: dict[str, list[int]] = {}
        self._scopes: dict[frozenset[str], int] = {}
        self._groups = ledger.groups
        self._made = 0

    def answer(self, entries: Iterable[Entry], base: Base) -> list[Entry]:
        """Store what a person gave, on the strength of what they saw. Returns the entries as they were stored."""
        asked = [entry._replace(keywords=self._todays(entry.keywords)) for entry in entries]
        if base.label is not None:
            base = replace(base, label=self._todays(base.label))
        fitted = rebased(self.ledger, asked, base, self._author)
        self.add(fitted)
        if displaced := self._displaced(fitted):
            self.add(rebased(self.ledger, displaced, base, self._author))
        return fitted

    def add(self, entries: Iterable[Entry]) -> None:
        """Store entries as they are."""
        with self._database.transaction() as connection:
            connection.executemany(_INSERT_ENTRY, list(map(self._row, entries)))

    def summarise(self, summary: str) -> None:
        """Word the action, where that can only be done once its entries have been fitted."""
        self._database.query("UPDATE actions SET summary = ? WHERE id = ?", summary, self._action)

    def describe(self, keyword: str, meaning: str | None = None) -> None:
        """List a keyword, whether or not a photo has it. A meaning of None leaves it as it was."""
        for each in self._ids_of(keyword):
            self._edit(each, EditKind.DESCRIBE, meaning=meaning)

    def rename(self, names: Mapping[str, str]) -> None:
        """Give keywords new names. One that takes the name of a keyword which stays is merged into that."""
        vocabulary = self.ledger.vocabulary
        leaving = set(map(key, names))
        for keyword, name in names.items():
            is_taken = key(name) not in leaving and vocabulary.find(name) in self.ledger.counts
            for each in vocabulary.ids(keyword):
                if is_taken:
                    self._edit(each, EditKind.MERGE, merged_into=vocabulary.ids(name)[0])
                else:
                    self._edit(each, EditKind.RENAME, name=name)

    def delete(self, keyword: str) -> None:
        for each in self.ledger.vocabulary.ids(keyword):
            self._edit(each, EditKind.DELETE)

    def group(self, name: str, members: Sequence[str]) -> None:
        """Make a one-of group, or give it these members in place of those that it has."""
        self._groups = Groups([*self._groups, Group(name, tuple(members))])  # for the answers of this action
        for member in members:
            for each in self._ids_of(member):
                self._edit(each, EditKind.GROUP, name=name)

    def ungroup(self, group: Group) -> None:
        for member in group.members:
            for each in self._ids_of(member):
                self._edit(each, EditKind.UNGROUP, name=group.name)

    def add_synonyms(self, keyword: str, names: Iterable[str]) -> None:
        for name, each in product(names, self._ids_of(keyword)):
            self._edit(each, EditKind.ADD_SYNONYM, name=name)

    def remove_synonyms(self, keyword: str, names: Iterable[str]) -> None:
        """Take synonyms from a keyword, also those that came with a keyword which was merged into it."""
        for name, each in product(names, self.ledger.vocabulary.members(keyword)):
            self._edit(each, EditKind.REMOVE_SYNONYM, name=name)

    def note_seen(self, channel: Channel, keywords: Mapping[int, Iterable[str]]) -> None:
        """Note what each photo's files of one kind say, as of this action."""
        rows = ((self._action, photo, channel, json.dumps(sorted(names))) for photo, names in keywords.items())
        with self._database.transaction() as connection:
            connection.executemany("INSERT INTO exchanges VALUES (?, ?, ?, ?)", rows)

    def _row(self, entry: Entry) -> tuple[object, ...]:
        # What the model guessed may since have been deleted, and must not come back by this door.
        guesses = [
            names and self._todays(names) & self.ledger.counts.keys() for names in (entry.guessed, entry.preticked)
        ]
        lists = map(self._stored, (entry.keywords, *guesses, entry.yields, entry.disputes))
        facts = (entry.photo, entry.kind, entry.source, entry.round, entry.reason, entry.seconds, entry.base)
        return (self._action, *facts, *lists, self._scope_of(entry.scope), entry.channel or "")

    def _displaced(self, entries: Iterable[Entry]) -> list[Entry]:
        """A no for each member of a group that a photo has, and that a yes for another takes the place of."""
        noes = []
        for entry in entries:
            if entry.kind != EntryKind.YES:
                continue
            rivals = self._groups.rivals(entry.keywords - entry.yields) - entry.keywords
            if displaced := self.ledger.keywords_of(entry.photo) & rivals:
                noes.append(Entry(entry.photo, EntryKind.NO, displaced, source=entry.source, reason=entry.reason))
        return noes

    def _edit(
        self,
        keyword: int,
        kind: EditKind,
        name: str | None = None,
        meaning: str | None = None,
        merged_into: int | None = None,
    ) -> None:
        self._database.query(_INSERT_EDIT, self._action, keyword, kind, name, meaning, merged_into)

    def _todays(self, names: Iterable[str]) -> frozenset[str]:
        """The names as the project spells them today."""
        return frozenset(self.ledger.find(name) or name for name in distinct(sorted(names)))

    def _stored(self, names: Collection[str]) -> str:
        """Their ids, as a list in JSON."""
        return str([each for name in distinct(sorted(names)) for each in self._ids_of(name)]) if names else "[]"

    def _scope_of(self, names: frozenset[str] | None) -> int | None:
        """The number of a scope. It is stored once, however many labels of this action share it."""
        if names is None:
            return None
        if names not in self._scopes:
            insert = "INSERT INTO scopes VALUES (NULL, ?, ?) RETURNING id"
            [(self._scopes[names],)] = self._database.query(insert, self._action, self._stored(names))
        return self._scopes[names]

    def _ids_of(self, typed: str) -> list[int]:
        """The ids of a keyword, which is made if need be."""
        vocabulary = self.ledger.vocabulary
        name = self.ledger.find(typed) or clean(typed)
        if key(name) not in self._ids:
            # One that vanished with an undo is made anew, so that the labels given meanwhile say nothing about it.
            is_new = vocabulary.is_unmade(name) and name not in self.ledger.counts
            self._ids[key(name)] = [*vocabulary.ids(name), self._make(clean(typed))] if is_new else vocabulary.ids(name)
        return self._ids[key(name)]

    def _make(self, name: str) -> int:
        if len(self.ledger.counts) + self._made >= MAX_KEYWORDS:
            raise AnnotatorError(f"Cannot add {name!r}: a project holds at most {MAX_KEYWORDS:,} keywords.")
        self._made += 1
        [(made,)] = self._database.query("INSERT INTO keywords VALUES (NULL, ?, ?) RETURNING id", name, self._action)
        return made
