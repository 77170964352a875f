"""The answers that the history adds up to. A ledger is immutable once handed out, so threads share it."""

from collections import Counter
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, compress

from annotator.keywords import key
from annotator.project.entries import Entry as Entry
from annotator.project.entry_log import NO_ROW
from annotator.project.entry_views import ByPhoto, Entries
from annotator.project.groups import Groups
from annotator.project.kinds import EntryKind, Reason
from annotator.project.photo_answers import PhotoAnswers
from annotator.project.synonyms import Synonym
from annotator.project.tables import differing, recounted, replaced, replaced_members
from annotator.project.tally import Step, Tally
from annotator.project.timeline import Timeline
from annotator.project.vocabulary import Vocabulary
from annotator.sources import Source


@dataclass(eq=False)
class Ledger:
    """A tally by today's names. A table that an action left alone is the very one that the ledger before had."""

    tally: Tally = field(default_factory=Tally)
    labels: dict[int, frozenset[str]] = field(default_factory=dict)
    """The keywords of each labelled photo, with the answers that came after its label worked in."""
    partial: dict[int, dict[str, bool]] = field(default_factory=dict)
    """The answers about photos with no label."""
    doubled: dict[int, frozenset[str]] = field(default_factory=dict)
    """The keywords of each photo that has several members of one group. They stand until a person chooses."""
    skipped: set[int] = field(default_factory=set)
    checks: set[int] = field(default_factory=set)
    test_photos: set[int] = field(default_factory=set)
    reference: Mapping[int, Entry] = field(default_factory=dict)
    _conflict_rows: dict[int, tuple[int, ...]] = field(default_factory=dict)
    _reference_rows: dict[int, int] = field(default_factory=dict)
    _yeses: Counter[str] = field(default_factory=Counter)
    _partly_answered: Counter[str] = field(default_factory=Counter)
    """For each keyword, the photos with no label that have a yes or a no for it."""

    @classmethod
    def of(cls, tally: Tally) -> "Ledger":
        """A tally's ledger. Its tables are in the order of each photo's latest entry, however the tally was reached."""
        in_order = dict(sorted(tally.photos.items(), key=lambda item: item[1].latest))
        return cls()._with(replace(tally, photos=in_order), in_order.keys(), in_order)

    def continued(self, step: Step) -> "Ledger":
        photos = step.added_up | step.renamed
        answers = step.tally.photos
        return self._with(step.tally, photos, {photo: answers[photo] for photo in sorted(photos) if photo in answers})

    @property
    def version(self) -> int:
        """The id of the latest action."""
        return self.tally.version

    @property
    def timeline(self) -> Timeline:
        return self.tally.timeline

    @property
    def vocabulary(self) -> Vocabulary:
        return self.tally.vocabulary

    @property
    def groups(self) -> Groups:
        return self.vocabulary.groups

    @property
    def photos(self) -> Mapping[int, PhotoAnswers]:
        """Each photo that has an entry."""
        return self.tally.photos

    @property
    def entries(self) -> Entries:
        """Oldest first, without what was undone."""
        return Entries(self.tally, self.tally.rows_in_force)

    @cached_property
    def answers(self) -> Mapping[int, tuple[Entry, ...]]:
        """Each labelled photo's complete entries. The first tells in which round, and why, it was labelled."""
        tally = self.tally
        return ByPhoto(self.labels, lambda photo: tuple(map(tally.entry_in, tally.photos[photo].labels)))

    @cached_property
    def conflicts(self) -> Mapping[int, tuple[Entry, ...]]:
        """The entries that clash with answers which stand, and wait for the owner."""
        tally = self.tally
        rows = self._conflict_rows
        return ByPhoto(rows, lambda photo: tuple(map(tally.entry_in, rows[photo])))

    @cached_property
    def counts(self) -> dict[str, int]:
        """Every keyword, commonest first, with its number of photos."""
        names = sorted(self._yeses.keys() | self._partly_answered.keys() | self.vocabulary.listed().keys())
        counts = dict.fromkeys(names, 0) | self._yeses
        return {name: counts[name] for name in sorted(names, key=counts.__getitem__, reverse=True)}

    @cached_property
    def meanings(self) -> dict[str, str]:
        """Every keyword, commonest first, with its meaning if it has one."""
        return dict.fromkeys(self.counts, "") | self.vocabulary.listed()

    @cached_property
    def synonyms(self) -> dict[str, Synonym]:
        """By key. One that a keyword has come to be called, as an undo can bring about, yields to that keyword."""
        stored = self.vocabulary.synonyms.items()
        return {name: synonym for name, synonym in stored if self.vocabulary.find(name) not in self.counts}

    def changed_since(self, older: "Ledger") -> set[int]:
        """The photos whose label or partial answers differ in another ledger, if only by a keyword's name."""
        return differing(self.labels, older.labels) | differing(self.partial, older.partial)

    def keywords_of(self, photo: int) -> frozenset[str]:
        """All that people have said yes to."""
        if photo in self.labels:
            return self.labels[photo]
        return frozenset(_said_yes(self.partial.get(photo, {})))

    def with_label(self, label: Entry) -> frozenset[str]:
        """The keywords that a photo has once a label, which was fitted to this ledger, is stored."""
        return (label.keywords - label.yields) | (self.keywords_of(label.photo) & label.yields)

    def single_yeses(self, photo: int) -> frozenset[str]:
        """Those of its keywords that no label gave it."""
        return self.vocabulary.names(self.photos.get(photo, PhotoAnswers()).single)

    def answer(self, photo: int, keyword: str) -> bool | None:
        """Yes, no, or None where the pair is open. A label says nothing of a later keyword, or one out of its scope."""
        if photo not in self.labels:
            return self.partial.get(photo, {}).get(keyword)
        return keyword in self.labels[photo] or self.tally.photos[photo].answer(keyword, self.tally.vocabulary)

    def is_complete(self, photo: int) -> bool:
        """Whether a photo has a label or, which is as good, an answer about every keyword."""
        return photo in self.labels or (photo in self.partial and self.partial[photo].keys() >= self.counts.keys())

    def unasked(self, keyword: str) -> set[int]:
        """The labelled photos for which a keyword is open, since they were labelled without it in sight."""
        vocabulary = self.vocabulary
        members = set(vocabulary.members(keyword))
        candidates: Iterable[int] = self.labels
        if members and not members & vocabulary.merges.ever_hidden:
            made = min(map(vocabulary.made_at, vocabulary.askable(keyword)))
            candidates = (photo for photo, its in self.photos.items() if its.labels and its.labelled_at[-1:] < (made,))
        return {photo for photo in candidates if self.answer(photo, keyword) is None}

    def open_keywords(self, photo: int) -> frozenset[str]:
        """The keywords that a photo has no answer for."""
        its = self.photos.get(photo, PhotoAnswers())
        asked = (tuple(map(self.vocabulary.period_of, its.labelled_at)), its.scope)
        if asked not in self._unasked:
            silence = PhotoAnswers(labelled_at=its.labelled_at, scope=its.scope)
            unasked = (name for name in self.counts if silence.answer(name, self.vocabulary) is None)
            self._unasked[asked] = frozenset(unasked)
        return self._unasked[asked] and self._unasked[asked].difference(its.by_name(self.vocabulary))

    @cached_property
    def _unasked(self) -> dict[tuple[tuple[int, ...], int], frozenset[str]]:
        """What labels leave open, by their periods and their scope. Most photos share theirs."""
        return {}

    def entries_of(self, photo: int) -> list[Entry]:
        """Oldest first, without what was undone."""
        return list(map(self.tally.entry_in, self.tally.rows_of(photo)))

    def readings(self, photo: int) -> dict[str, Entry]:
        """Each person's own label from the Label page, where nobody sees another's."""
        labels = self.answers.get(photo, ())
        return {entry.who: entry for entry in labels if entry.round and entry.source == Source.HUMAN}

    def source(self, photo: int) -> Source:
        if photo not in self.labels:
            return Source.HUMAN
        return Source(self.tally.log.text("source", self.photos[photo].labels[-1]))

    def find(self, name: str) -> str | None:
        """The keyword that has this name today, as a synonym, or had it once."""
        if synonym := self.synonyms.get(key(name)):
            return synonym.keyword
        return self.vocabulary.find(name, former_too=True)

    def synonyms_of(self, keyword: str) -> list[str]:
        return [synonym.name for synonym in self.synonyms.values() if synonym.keyword == keyword]

    def _with(self, tally: Tally, photos: Set[int], answers: Mapping[int, PhotoAnswers]) -> "Ledger":
        """The ledger of a tally that differs in some photos. `answers` has those of them that still have an entry."""
        vocabulary = tally.vocabulary
        text = tally.log.text
        labels = {}
        partial = {}
        conflict_rows = {}
        reference_rows = {}
        skipped = set()
        checks = set()
        for photo, its in answers.items():
            if its.labels:
                labels[photo] = vocabulary.names(its.yes)
                if text("reason", its.labels[0]) == Reason.CHECK:
                    checks.add(photo)
            elif given := vocabulary.by_name(its.yes, its.no):
                partial[photo] = given
            if its.disputing and (rows := _unresolved(tally, its)):
                conflict_rows[photo] = rows
            if its.reference != NO_ROW:
                reference_rows[photo] = its.reference
            if its.is_skipped:
                skipped.add(photo)
        test_photos = {photo for photo, row in reference_rows.items() if text("kind", row) == EntryKind.TEST}
        reference_rows = replaced(self._reference_rows, photos, reference_rows)
        reference = self.reference
        if reference_rows is not self._reference_rows or tally.named is not self.tally.named:
            reference = ByPhoto(reference_rows, lambda photo: tally.entry_in(reference_rows[photo]))

        old_labels = [self.labels[photo] for photo in self.labels.keys() & photos]
        old_partial = [self.partial[photo] for photo in self.partial.keys() & photos]
        old_yeses = chain(old_labels, map(_said_yes, old_partial))
        new_yeses = chain(labels.values(), map(_said_yes, partial.values()))
        return Ledger(
            tally,
            replaced(self.labels, photos, labels),
            replaced(self.partial, photos, partial),
            replaced(self.doubled, photos, _doubled(vocabulary.groups, labels, partial)),
            replaced_members(self.skipped, photos, skipped),
            replaced_members(self.checks, photos, checks),
            replaced_members(self.test_photos, photos, test_photos),
            reference,
            replaced(self._conflict_rows, photos, conflict_rows),
            reference_rows,
            recounted(self._yeses, old_yeses, new_yeses),
            recounted(self._partly_answered, old_partial, partial.values()),
        )


def _said_yes(answers: Mapping[str, bool]) -> Iterable[str]:
    return compress(answers, answers.values())


def _unresolved(tally: Tally, answers: PhotoAnswers) -> tuple[int, ...]:
    return tuple(row for row in answers.disputing if answers.differs_from(tally.entry_in(row), tally.vocabulary))


def _doubled(
    groups: Groups, labels: dict[int, frozenset[str]], partial: dict[int, dict[str, bool]]
) -> dict[int, frozenset[str]]:
    if not groups:
        return {}
    keywords = labels | {photo: frozenset(_said_yes(given)) for photo, given in partial.items()}
    return {photo: names for photo, names in keywords.items() if len(names) > 1 and groups.has_rivals(names)}
