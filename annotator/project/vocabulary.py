"""What each stored keyword id is called."""

import copy
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from annotator.keywords import key
from annotator.project.groups import read_groups
from annotator.project.kinds import EditKind
from annotator.project.merges import KeywordEdit, Merges
from annotator.project.synonyms import read_synonyms
from annotator.project.timeline import Timeline


class StoredKeyword(NamedTuple):
    id: int
    first_spelling: str
    action: int
    """The one that made it."""


class Vocabulary:
    """The names of the keyword ids. Entries hold ids, so a rename, a merge or a deletion never touches them.

    An undo can give two ids the same name. They are then one keyword, for as long as that lasts.
    """

    def __init__(
        self,
        keywords: Iterable[StoredKeyword] = (),
        edits: Sequence[KeywordEdit] = (),
        timeline: Timeline | None = None,
        scopes: Mapping[int, frozenset[int]] | None = None,
    ) -> None:
        self.scopes = scopes or {}
        """By its number, each list of ids that some labels are confined to."""
        self._scope_names: dict[int, frozenset[str]] = {}
        self.timeline = timeline or Timeline()
        self._keywords = {keyword.id: keyword for keyword in keywords}
        self.merges = Merges(edits, self.timeline)
        self._renames: dict[int, list[KeywordEdit]] = defaultdict(list)
        for edit in edits:
            if edit.kind == EditKind.RENAME:
                self._renames[edit.keyword].append(edit)

        self._names: dict[int, str] = {}
        self._members: dict[str, list[int]] = defaultdict(list)
        """By the key of a name: its ids, those that were merged into it included."""
        self._former: dict[str, str] = {}
        # Where ids share a key, the spelling of one whose making still stands comes first.
        for keyword in sorted(self._keywords, key=self._was_unmade):
            if keyword not in self.merges.today.hidden:
                self._name(keyword)
        in_force = [edit for edit in edits if edit.action not in self.timeline.undone]
        self._meanings = self._read_meanings(in_force)
        self.groups = read_groups(in_force, self.name, self.merges.today.survivors.keys())
        self.synonyms = read_synonyms(in_force, self.name)

    def under(self, timeline: Timeline) -> "Vocabulary":
        """The same vocabulary after undos of actions that neither made nor edited a keyword."""
        if timeline is self.timeline:
            return self
        later = copy.copy(self)
        later.timeline = timeline
        return later

    def changed_since(self, older: "Vocabulary") -> set[int]:
        """The ids of an older vocabulary that have another name here, other ids beside them, or another group."""
        if self._names is older._names:
            return set()
        return {keyword for keyword in older._keywords if self._roles.get(keyword) != older._roles.get(keyword)}

    def name(self, keyword: int) -> str | None:
        """An id's name today. None if it is deleted."""
        return self._names.get(keyword)

    def names(self, keywords: Iterable[int]) -> frozenset[str]:
        """The names today of those ids that are not deleted."""
        return frozenset(filter(None, map(self._names.get, keywords)))

    def names_meant(self, keywords: frozenset[int], moment: int) -> frozenset[str]:
        """The names today of the keywords that the author of an action meant by some ids."""
        view = self.merges.at(moment)
        return self.names(keywords if view.survivors.keys().isdisjoint(keywords) else map(view.shown_as, keywords))

    def scope_names(self, scope: int) -> frozenset[str] | None:
        """The names today of the keywords in a scope, or None for a label that has none."""
        if scope in self.scopes and scope not in self._scope_names:
            self._scope_names[scope] = self.names(self.scopes[scope])
        return self._scope_names.get(scope)

    def by_name(self, yes: Iterable[int], no: Iterable[int]) -> dict[str, bool]:
        """Answers about ids by today's names, with the noes that a yes for a member of a group implies."""
        answers = {name: False for keyword in no if (name := self._names.get(keyword))}
        for keyword in yes:
            if name := self._names.get(keyword):
                answers[name] = True
        if not self.groups:
            return answers
        ruled_out = self.groups.rivals(name for name, is_yes in answers.items() if is_yes)
        return dict.fromkeys(sorted(ruled_out), False) | answers

    def name_at(self, keyword: int, moment: int) -> str:
        """The name that the author of an action saw for an id."""
        survivor = self.merges.at(moment).shown_as(keyword)
        renames = [edit for edit in self._renames.get(survivor, ()) if self.timeline.was_in_force(edit.action, moment)]
        return (renames and renames[-1].name) or self._keywords[survivor].first_spelling

    def names_at(self, moment: int) -> dict[int, str]:
        """The name that each id in sight had at a moment."""
        return {each: self.name_at(each, moment) for each in self._keywords if self.was_in_sight(each, moment)}

    @cached_property
    def last_change(self) -> int:
        """The latest moment at which an id came into sight, left it, or got another name."""
        renames = {edit.action for edits in self._renames.values() for edit in edits}
        switches = (switch.moment for action in renames for switch in self.timeline.switches_of(action))
        return max([self.periods[-1], *renames, *switches])

    def find(self, name: str, former_too: bool = False) -> str | None:
        """Today's spelling of a name or, with `former_too`, the name of the keyword that once had it."""
        if members := self.members(name):
            return self._names[members[0]]
        return self._former.get(key(name)) if former_too else None

    def members(self, name: str) -> list[int]:
        """All the ids whose answers count for a keyword."""
        return self._members.get(key(name), [])

    def ids(self, name: str) -> list[int]:
        """The ids that a new answer about a keyword names: its members, without those that were merged away."""
        return [keyword for keyword in self.members(name) if keyword not in self.merges.today.survivors]

    def is_unmade(self, name: str) -> bool:
        """Whether every action that made a keyword of this name has been undone."""
        return all(map(self._was_unmade, self.members(name)))

    def made_at(self, keyword: int) -> int:
        """The action that made an id."""
        return self._keywords[keyword].action

    @cached_property
    def periods(self) -> list[int]:
        """The moments at which an id came into sight or left it, ascending from 0."""
        return sorted({*self.merges.turning_points, *(keyword.action for keyword in self._keywords.values())})

    def period_of(self, moment: int) -> int:
        """The first moment at which the same ids were in sight."""
        return self.periods[bisect_right(self.periods, moment) - 1]

    @property
    def id_count(self) -> int:
        """One more than the highest id."""
        return max(self._keywords, default=0) + 1

    def was_in_sight(self, keyword: int, moment: int) -> bool:
        """Whether an id had been made at a moment, and was neither deleted nor merged away."""
        return self.made_at(keyword) <= moment and keyword not in self.merges.at(moment).hidden

    def was_asked(self, keywords: Sequence[int], moments: Iterable[int], scope: int) -> bool:
        """Whether one of these ids is in a scope, or was there to give for a label at one of these moments."""
        if scope in self.scopes and not self.scopes[scope].isdisjoint(keywords):
            return True
        return any(self.was_in_sight(keyword, moment) for moment in moments for keyword in keywords)

    def askable(self, name: str) -> list[int]:
        """The members that a label can be said to have left out. One that was undone and made anew is not."""
        members = self.members(name)
        if len(members) == 1:
            return members
        standing = {self._own_key(keyword) for keyword in members if not self._was_unmade(keyword)}
        return [each for each in members if not (self._was_unmade(each) and self._own_key(each) in standing)]

    def former_names(self, name: str) -> list[str]:
        """The keys that a keyword once had, and that no other has today."""
        return [former for former, now in self._former.items() if key(now) == key(name) and former not in self._members]

    def ever_called(self) -> dict[str, str]:
        """The key of every name that a keyword has or once had, with its name today."""
        return self._former

    def listed(self) -> dict[str, str]:
        """The keywords that exist even when no photo has them, with their meanings."""
        return self._meanings

    @cached_property
    def _roles(self) -> dict[int, object]:
        """For each id that is not deleted, all that the answers about it depend on."""
        roles: dict[int, object] = {}
        for members in self._members.values():
            name = self._names[members[0]]
            shared = (members, self.askable(name)) if len(members) > 1 else None
            roles.update(dict.fromkeys(members, (name, shared, self.groups.of(name))))
        return roles

    def _was_unmade(self, keyword: int) -> bool:
        return self._keywords[keyword].action in self.timeline.undone

    def _spellings(self, keyword: int) -> list[str]:
        """An id's own names, oldest first."""
        renames = (edit for edit in self._renames.get(keyword, ()) if edit.action not in self.timeline.undone)
        return [self._keywords[keyword].first_spelling, *(edit.name or "" for edit in renames)]

    def _own_key(self, keyword: int) -> str:
        return key(self._spellings(keyword)[-1])

    def _name(self, keyword: int) -> None:
        own = self._spellings(self.merges.today.shown_as(keyword))[-1]
        name = self.find(own) or own
        self._names[keyword] = name
        self._members[key(name)].append(keyword)
        for spelling in self._spellings(keyword):
            self._former[key(spelling)] = name

    def _read_meanings(self, edits: Iterable[KeywordEdit]) -> dict[str, str]:
        """Each keyword that was ever edited, with its meaning. A survivor's own goes before those merged into it."""
        own: dict[int, str] = {}
        for edit in edits:
            own[edit.keyword] = own.get(edit.keyword, "") if edit.meaning is None else edit.meaning
        meanings: dict[str, str] = {}
        for keyword in sorted(own, key=lambda keyword: keyword in self.merges.today.survivors):
            if name := self.name(keyword):
                meanings[name] = meanings.get(name) or own[keyword]
        return meanings
