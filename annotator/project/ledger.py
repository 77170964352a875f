"""The answers that the history adds up to. A ledger is immutable once handed out, so threads share it."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from operator import attrgetter

from annotator.keywords import key
from annotator.project.entries import Entry as Entry
from annotator.project.groups import Groups
from annotator.project.kinds import EntryKind, Reason
from annotator.project.photo_answers import PhotoAnswers
from annotator.project.synonyms import Synonym
from annotator.project.timeline import Timeline
from annotator.project.vocabulary import Vocabulary
from annotator.sources import Source

_IN_ORDER = attrgetter("moment", "photo")


@dataclass
class Ledger:
    version: int = 0
    """The id of the latest action."""
    timeline: Timeline = field(default_factory=Timeline)
    vocabulary: Vocabulary = field(default_factory=Vocabulary)
    entries: list[Entry] = field(default_factory=list)
    """Oldest first, without what was undone."""
    photos: dict[int, PhotoAnswers] = field(default_factory=dict)
    """Each photo that has an entry. The fields below are read from these."""
    labels: dict[int, frozenset[str]] = field(default_factory=dict)
    """The keywords of each labelled photo, with the answers that came after its label worked in."""
    partial: dict[int, dict[str, bool]] = field(default_factory=dict)
    """The answers about photos with no label."""
    answers: dict[int, tuple[Entry, ...]] = field(default_factory=dict)
    """Each labelled photo's complete entries. The first tells in which round, and why, it was labelled."""
    conflicts: dict[int, tuple[Entry, ...]] = field(default_factory=dict)
    """The entries that clash with answers which stand, and wait for the owner."""
    skipped: set[int] = field(default_factory=set)
    reference: dict[int, Entry] = field(default_factory=dict)

    def continued(
        self, version: int, timeline: Timeline, vocabulary: Vocabulary, renewed: Mapping[int, PhotoAnswers]
    ) -> "Ledger":
        """A later ledger, in which only the `renewed` photos differ."""
        ledger = Ledger(
            version,
            timeline,
            vocabulary,
            self._entries_with(renewed, is_rewritten=timeline.undone != self.timeline.undone),
            self.photos | dict(renewed),
            self.labels.copy(),
            self.partial.copy(),
            self.answers.copy(),
            self.conflicts.copy(),
            self.skipped.copy(),
            self.reference.copy(),
        )
        for photo, answers in renewed.items():
            ledger._take(photo, answers)
        return ledger

    def changed_since(self, older: "Ledger") -> set[int]:
        """The photos whose label or partial answers differ in another ledger, if only by a keyword's name."""
        return _differing(self.labels, older.labels) | _differing(self.partial, older.partial)

    def keywords_of(self, photo: int) -> frozenset[str]:
        """All that people have said yes to."""
        if photo in self.labels:
            return self.labels[photo]
        return frozenset(keyword for keyword, is_yes in self.partial.get(photo, {}).items() if is_yes)

    def answer(self, photo: int, keyword: str) -> bool | None:
        """Yes, no, or None where the pair is open. A label says nothing about a keyword that was made after it."""
        if photo not in self.labels:
            return self.partial.get(photo, {}).get(keyword)
        return keyword in self.labels[photo] or self.photos[photo].answer(keyword, self.vocabulary)

    def is_complete(self, photo: int) -> bool:
        """Whether a photo has a label or, which is as good, an answer about every keyword."""
        return photo in self.labels or (photo in self.partial and self.partial[photo].keys() >= self.counts.keys())

    def unasked(self, keyword: str) -> set[int]:
        """The labelled photos for which a keyword is open, since they were labelled without it in sight."""
        return {photo for photo in self.labels if self.answer(photo, keyword) is None}

    def entries_of(self, photo: int) -> list[Entry]:
        """Oldest first, without what was undone."""
        return self.photos[photo].entries if photo in self.photos else []

    def readings(self, photo: int) -> dict[str, Entry]:
        """Each person's own label from the Label page, where nobody sees another's."""
        labels = self.answers.get(photo, ())
        return {entry.who: entry for entry in labels if entry.round and entry.source == Source.HUMAN}

    def source(self, photo: int) -> Source:
        return self.answers[photo][-1].source if photo in self.answers else Source.HUMAN

    def find(self, name: str) -> str | None:
        """The keyword that has this name today, as a synonym, or had it once."""
        if synonym := self.synonyms.get(key(name)):
            return synonym.keyword
        return self.vocabulary.find(name, former_too=True)

    def synonyms_of(self, keyword: str) -> list[str]:
        return [synonym.name for synonym in self.synonyms.values() if synonym.keyword == keyword]

    @cached_property
    def synonyms(self) -> dict[str, Synonym]:
        """By key. One that a keyword has come to be called, as an undo can bring about, yields to that keyword."""
        stored = self.vocabulary.synonyms.items()
        return {name: synonym for name, synonym in stored if self.vocabulary.find(name) not in self.counts}

    @property
    def groups(self) -> Groups:
        return self.vocabulary.groups

    @cached_property
    def doubled(self) -> dict[int, frozenset[str]]:
        """The keywords of each photo that has several members of one group. They stand until a person chooses."""
        if not self.groups:
            return {}
        keywords = {photo: self.keywords_of(photo) for photo in chain(self.labels, self.partial)}
        return {photo: names for photo, names in keywords.items() if len(names) > 1 and self.groups.doubled(names)}

    @cached_property
    def counts(self) -> dict[str, int]:
        """Every keyword, commonest first, with its number of photos."""
        counts = Counter(chain.from_iterable(chain(self.labels.values(), map(self.keywords_of, self.partial))))
        denied = chain.from_iterable(self.partial.values())
        counts.update(dict.fromkeys(chain(self.vocabulary.listed(), denied), 0))
        return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))

    @cached_property
    def meanings(self) -> dict[str, str]:
        """Every keyword, commonest first, with its meaning if it has one."""
        listed = self.vocabulary.listed()
        return {name: listed.get(name, "") for name in self.counts}

    @cached_property
    def checks(self) -> set[int]:
        return {photo for photo, answers in self.answers.items() if answers[0].reason == Reason.CHECK}

    @cached_property
    def test_photos(self) -> set[int]:
        return {photo for photo, entry in self.reference.items() if entry.kind == EntryKind.TEST}

    def _entries_with(self, renewed: Mapping[int, PhotoAnswers], is_rewritten: bool) -> list[Entry]:
        fresh = chain.from_iterable(answers.entries for answers in renewed.values())
        if is_rewritten:
            others = (entry for entry in self.entries if entry.photo not in renewed)
            return sorted(chain(others, fresh), key=_IN_ORDER)
        return self.entries + sorted((entry for entry in fresh if entry.moment > self.version), key=_IN_ORDER)

    def _take(self, photo: int, answers: PhotoAnswers) -> None:
        for table in (self.labels, self.partial, self.answers, self.conflicts, self.reference):
            table.pop(photo, None)
        self.skipped.discard(photo)
        given = answers.by_name(self.vocabulary)
        if answers.labels:
            self.labels[photo] = frozenset(keyword for keyword, is_yes in given.items() if is_yes)
            self.answers[photo] = tuple(answers.labels)
        elif given:
            self.partial[photo] = given
        if conflicts := answers.conflicts(self.vocabulary):
            self.conflicts[photo] = conflicts
        if answers.is_skipped:
            self.skipped.add(photo)
        if answers.reference:
            self.reference[photo] = answers.reference


def _differing(first: Mapping[int, object], second: Mapping[int, object]) -> set[int]:
    differing = {
        photo for photo, value in first.items() if second.get(photo) is not value and second.get(photo) != value
    }
    return differing | (second.keys() - first.keys())
