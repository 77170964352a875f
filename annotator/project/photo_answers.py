"""What the entries about one photo add up to."""

from dataclasses import dataclass, field
from typing import assert_never

from annotator.keywords import key
from annotator.project.entries import Entry, EntryIds
from annotator.project.kinds import EntryKind
from annotator.project.vocabulary import Vocabulary


@dataclass(slots=True)
class PhotoAnswers:
    """One photo's answers. They are kept by keyword id, so that undoing a merge or a deletion finds them as they were.

    It is immutable once its entries have been added.
    """

    entries: list[Entry] = field(default_factory=list)
    """Oldest first, without what was undone."""
    labels: list[Entry] = field(default_factory=list)
    """The complete ones, since the photo was last made unlabelled."""
    given: dict[int, bool] = field(default_factory=dict)
    """Each yes, and each no that was given by itself. A label's no is implied."""
    disputing: list[Entry] = field(default_factory=list)
    is_skipped: bool = False
    reference: Entry | None = None

    def add(self, entry: Entry, ids: EntryIds, vocabulary: Vocabulary) -> None:
        """Take in the next entry."""
        self.entries.append(entry)
        match entry.kind:
            case EntryKind.COMPLETE | EntryKind.YES | EntryKind.NO:
                self._add_answers(entry, ids, vocabulary)
            case EntryKind.CLEAR:
                self.labels = []
                self.given = {}
                self.disputing = []
                self.is_skipped = False
            case EntryKind.SKIP:
                self.is_skipped = not self.labels
            case EntryKind.TRAIN | EntryKind.TEST:
                self.reference = entry
            case unknown:
                assert_never(unknown)

    def by_name(self, vocabulary: Vocabulary) -> dict[str, bool]:
        """`given`, by today's names. Of keywords that were merged, one yes outweighs any no.

        A yes for a member of a group is a no for those of the others that have no answer of their own.
        """
        answers: dict[str, bool] = {}
        for keyword, is_yes in self.given.items():
            if name := vocabulary.name(keyword):
                answers[name] = is_yes or answers.get(name, False)
        if not vocabulary.groups:
            return answers
        ruled_out = vocabulary.groups.rivals(name for name, is_yes in answers.items() if is_yes)
        return dict.fromkeys(sorted(ruled_out), False) | answers

    def answer(self, name: str, vocabulary: Vocabulary) -> bool | None:
        """Yes, no, or None where the pair is open."""
        given = [self.given[keyword] for keyword in vocabulary.members(name) if keyword in self.given]
        if given:
            return any(given)
        if vocabulary.groups.of(name) and name in self.by_name(vocabulary):
            return False
        return False if self._was_asked(vocabulary.askable(name), vocabulary) else None

    def conflicts(self, vocabulary: Vocabulary) -> tuple[Entry, ...]:
        """The entries that still differ from the answers that stand."""
        return tuple(
            entry
            for entry in self.disputing
            if any(bool(self.answer(name, vocabulary)) != entry.says(name) for name in entry.disputes)
        )

    def _add_answers(self, entry: Entry, ids: EntryIds, vocabulary: Vocabulary) -> None:
        view = vocabulary.merges.at(entry.moment)
        named = set(map(view.shown_as, ids.keywords))
        standing = self._standing(entry, set(map(view.shown_as, ids.yields)), vocabulary)
        is_label = entry.kind == EntryKind.COMPLETE

        for keyword in self.given.keys() - view.hidden:
            shown = view.shown_as(keyword)
            if (is_label or shown in named) and shown not in standing:
                del self.given[keyword]
        self.given.update(dict.fromkeys(named - standing, entry.kind != EntryKind.NO))

        if is_label:
            self.labels.append(entry)
            self.is_skipped = False
        if self.disputing:
            self.disputing = [earlier for earlier in self.disputing if not entry.settles(earlier)]
        if entry.disputes:
            self.disputing.append(entry)

    def _standing(self, entry: Entry, yields: set[int], vocabulary: Vocabulary) -> set[int]:
        """The ids that have an answer for an entry to yield to. Where it has been undone, the entry takes effect."""
        if not yields or self._meets_unseen_label(entry, vocabulary):
            return yields
        view = vocabulary.merges.at(entry.moment)
        covered = [each for each in {*yields, *view.survivors} - view.hidden if view.shown_as(each) in yields]
        answered = [each for each in covered if each in self.given or self._was_asked([each], vocabulary)]
        if vocabulary.groups:  # a yes for another member is an answer too
            implied = self.by_name(vocabulary)
            answered += [each for each in covered if vocabulary.name(each) in implied]
        # By name, since ids that an undo has joined are one keyword, and only one of them may hold its answer.
        names = {key(vocabulary.name_at(each, entry.moment)) for each in answered}
        return {each for each in yields if key(vocabulary.name_at(each, entry.moment)) in names}

    def _meets_unseen_label(self, entry: Entry, vocabulary: Vocabulary) -> bool:
        """Whether it is a label whose author had not seen another. That one stands even where it is silent."""
        if entry.kind != EntryKind.COMPLETE or entry.base is None:
            return False
        return not all(vocabulary.timeline.was_in_force(label.moment, entry.base) for label in self.labels)

    def _was_asked(self, keywords: list[int], vocabulary: Vocabulary) -> bool:
        """Whether one of these ids was there for the author of a label to give."""
        return any(vocabulary.was_in_sight(each, label.moment) for label in self.labels for each in keywords)
