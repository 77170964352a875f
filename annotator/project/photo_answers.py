"""What the entries about one photo add up to."""

from dataclasses import dataclass, field
from typing import assert_never

from annotator.project.entries import Entry, EntryIds
from annotator.project.kinds import EntryKind
from annotator.project.merges import View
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

    def add(self, entry: Entry, ids: EntryIds, view: View) -> None:
        """Take in the next entry. `view` has the keywords as its author saw them."""
        self.entries.append(entry)
        match entry.kind:
            case EntryKind.COMPLETE | EntryKind.YES | EntryKind.NO:
                self._add_answers(entry, ids, view)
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
        """`given`, by today's names. Of keywords that were merged, one yes outweighs any no."""
        answers: dict[str, bool] = {}
        for keyword, is_yes in self.given.items():
            if name := vocabulary.name(keyword):
                answers[name] = is_yes or answers.get(name, False)
        return answers

    def answer(self, name: str, vocabulary: Vocabulary) -> bool | None:
        """Yes, no, or None where the pair is open."""
        given = [self.given[keyword] for keyword in vocabulary.members(name) if keyword in self.given]
        if given:
            return any(given)
        is_left_out = any(_could_give(label, name, vocabulary) for label in self.labels)
        return False if is_left_out else None

    def conflicts(self, vocabulary: Vocabulary) -> tuple[Entry, ...]:
        """The entries that still differ from the answers that stand."""
        return tuple(
            entry
            for entry in self.disputing
            if any(self.answer(name, vocabulary) != entry.says(name) for name in entry.disputes)
        )

    def _add_answers(self, entry: Entry, ids: EntryIds, view: View) -> None:
        named = set(map(view.shown_as, ids.keywords))
        standing = self._answered(set(map(view.shown_as, ids.yields)), view)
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

    def _answered(self, keywords: set[int], view: View) -> set[int]:
        """Those that have an answer to yield to. Where that answer has been undone, the yielding one takes effect."""
        if self.labels or not keywords:
            return keywords
        return keywords.intersection(map(view.shown_as, self.given))


def _could_give(label: Entry, name: str, vocabulary: Vocabulary) -> bool:
    """Whether a keyword was there for the author of a label to give."""
    hidden = vocabulary.merges.at(label.moment).hidden
    return any(vocabulary.made_at(each) <= label.moment and each not in hidden for each in vocabulary.askable(name))
