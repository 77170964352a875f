"""What the entries about one photo add up to."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, assert_never

from annotator.keywords import key
from annotator.project.entries import Entry
from annotator.project.entry_log import NO_ROW, NO_SCOPE, EntryLog, StoredEntry
from annotator.project.kinds import TAG_CHANNELS, EntryKind
from annotator.project.vocabulary import Vocabulary


class PhotoAnswers(NamedTuple):
    """One photo's answers. They hold keyword ids and rows of the log, so that a new name changes nothing here."""

    yes: tuple[int, ...] = ()
    no: tuple[int, ...] = ()
    """Each no that was given by itself. A label's no is implied."""
    labels: tuple[int, ...] = ()
    """The rows of the complete entries, since the photo was last made unlabelled."""
    labelled_at: tuple[int, ...] = ()
    """The moments of those that are about every keyword, and that no label with a scope has replaced."""
    scope: int = NO_SCOPE
    """That of the latest label which has one."""
    single: tuple[int, ...] = ()
    """Those of `yes` that were given one by one, and not by a label."""
    volunteered: tuple[int, ...] = ()
    """Those of `yes` that nobody was asked about."""
    tags: tuple[int, ...] = ()
    """The keywords that its files and folders gave it, whether or not it still has them."""
    tag_channels: tuple[int, ...] = ()
    """For each of those, its place in TAG_CHANNELS."""
    disputing: tuple[int, ...] = ()
    """The rows of the entries that dispute an answer, and that the owner has not settled."""
    is_skipped: bool = False
    reference: int = NO_ROW
    latest: int = NO_ROW
    """The row of the newest entry that counts."""

    def by_name(self, vocabulary: Vocabulary) -> dict[str, bool]:
        """Each yes and no, by today's names. Of keywords that were merged, one yes outweighs any no.

        A yes for a member of a group is a no for those of the others that have no answer of their own.
        """
        return vocabulary.by_name(self.yes, self.no)

    def answer(self, name: str, vocabulary: Vocabulary) -> bool | None:
        """Yes, no, or None where the pair is open."""
        members = vocabulary.members(name)
        if any(keyword in self.yes for keyword in members):
            return True
        if self.no and any(keyword in self.no for keyword in members):
            return False
        if vocabulary.groups.of(name) and name in self.by_name(vocabulary):
            return False
        return False if vocabulary.was_asked(vocabulary.askable(name), self.labelled_at, self.scope) else None

    def differs_from(self, late: Entry, vocabulary: Vocabulary) -> bool:
        """Whether an entry still differs from the answers that stand, on what it disputes."""
        return any(bool(self.answer(name, vocabulary)) != late.says(name) for name in late.disputes)


def add_up(
    rows: Iterable[int], log: EntryLog, vocabulary: Vocabulary, entry_in: Callable[[int], Entry]
) -> PhotoAnswers:
    """The answers that some rows about one photo give, oldest first."""
    total = _Sum(vocabulary, entry_in)
    for row in rows:
        total.add(row, log.stored(row))
    return total.answers()


class _Sum:
    """One photo's answers while its entries are being added. Each counts under the keywords that its author saw."""

    def __init__(self, vocabulary: Vocabulary, entry_in: Callable[[int], Entry]) -> None:
        self._vocabulary = vocabulary
        self._entry_in = entry_in
        self._reference = NO_ROW
        self._latest = NO_ROW
        self._clear()

    def add(self, row: int, entry: StoredEntry) -> None:
        self._latest = row
        match entry.kind:
            case EntryKind.COMPLETE | EntryKind.YES | EntryKind.NO:
                self._add_answers(row, entry)
            case EntryKind.CLEAR:
                self._clear()
            case EntryKind.SKIP:
                self._is_skipped = not self._labels
            case EntryKind.TRAIN | EntryKind.TEST:
                self._reference = row
            case unknown:
                assert_never(unknown)

    def answers(self) -> PhotoAnswers:
        return PhotoAnswers(
            tuple(sorted(self._yes)),
            tuple(sorted(self._no)),
            tuple(self._labels),
            tuple(self._labelled_at),
            self._scope,
            tuple(sorted(self._yes - self._in_label)),
            tuple(sorted(self._yes - self._asked)),
            tuple(keyword for keyword, _ in self._tags),
            tuple(channel for _, channel in self._tags),
            tuple(self._disputing),
            self._is_skipped,
            self._reference,
            self._latest,
        )

    def _clear(self) -> None:
        self._yes: set[int] = set()
        self._no: set[int] = set()
        self._labels: dict[int, int] = {}
        """The moment of each, by its row."""
        self._labelled_at: list[int] = []
        self._scope = NO_SCOPE
        self._in_label: set[int] = set()
        """The yeses that a label gave, as opposed to those that were given one by one."""
        self._asked: set[int] = set()
        """The yeses that were not just volunteered."""
        self._tags: list[tuple[int, int]] = []
        self._disputing: list[int] = []
        self._is_skipped = False

    def _add_answers(self, row: int, entry: StoredEntry) -> None:
        view = self._vocabulary.merges.at(entry.moment)
        named = set(map(view.shown_as, entry.keywords))
        standing = self._standing(entry, set(map(view.shown_as, entry.yields)))
        if entry.yields and self._adds_to_owners_label(row):
            standing |= named.intersection(map(view.shown_as, entry.yields))
        is_label = entry.kind == EntryKind.COMPLETE

        for keyword in (self._yes | self._no) - view.hidden:
            shown = view.shown_as(keyword)
            is_replaced = shown in named or (is_label and (keyword in self._in_label or self._covers(entry, shown)))
            if is_replaced and shown not in standing:
                self._yes.discard(keyword)
                self._no.discard(keyword)
        given, opposite = (self._no, self._yes) if entry.kind == EntryKind.NO else (self._yes, self._no)
        given |= named - standing
        opposite -= named - standing
        if not entry.is_volunteered:
            self._asked |= named
            self._in_label -= named - standing
        self._asked &= self._yes
        self._in_label &= self._yes
        if entry.channel in TAG_CHANNELS:
            self._tags += [(keyword, TAG_CHANNELS.index(entry.channel)) for keyword in sorted(named)]

        if is_label:
            self._add_label(row, entry, named)
        if self._disputing:
            later = self._entry_in(row)
            self._disputing = [earlier for earlier in self._disputing if not later.settles(self._entry_in(earlier))]
        if entry.disputes:
            self._disputing.append(row)

    def _covers(self, label: StoredEntry, keyword: int) -> bool:
        return label.scope == NO_SCOPE or keyword in self._vocabulary.scopes[label.scope]

    def _add_label(self, row: int, label: StoredEntry, named: set[int]) -> None:
        self._labels[row] = label.moment
        self._in_label |= named & self._yes
        self._is_skipped = False
        if label.scope == NO_SCOPE:
            self._labelled_at.append(label.moment)
        else:
            # The earlier labels' noes go with their yeses, or else a yes that it drops would turn into a no.
            self._labelled_at.clear()
            self._scope = label.scope

    def _standing(self, entry: StoredEntry, yields: set[int]) -> set[int]:
        """The ids that have an answer for an entry to yield to. Where it has been undone, the entry takes effect."""
        if not yields or self._meets_unseen_label(entry):
            return yields
        vocabulary = self._vocabulary
        view = vocabulary.merges.at(entry.moment)
        covered = [each for each in {*yields, *view.survivors} - view.hidden if view.shown_as(each) in yields]
        given = self._yes | self._no
        answered = [
            each for each in covered if each in given or vocabulary.was_asked([each], self._labelled_at, self._scope)
        ]
        if vocabulary.groups:  # a yes for another member is an answer too
            implied = vocabulary.by_name(self._yes, self._no)
            answered += [each for each in covered if vocabulary.name(each) in implied]
        # By name, since ids that an undo has joined are one keyword, and only one of them may hold its answer.
        names = {key(vocabulary.name_at(each, entry.moment)) for each in answered}
        return {each for each in yields if key(vocabulary.name_at(each, entry.moment)) in names}

    def _adds_to_owners_label(self, row: int) -> bool:
        """Whether a guest adds keywords to the owner's label. That stands even where it is silent."""
        entry = self._entry_in(row)
        has_owners_label = not all(self._entry_in(label).by_guest for label in self._labels)
        return entry.by_guest and bool(entry.additions) and has_owners_label

    def _meets_unseen_label(self, entry: StoredEntry) -> bool:
        """Whether it is a label whose author had not seen another. That one stands even where it is silent."""
        if entry.kind != EntryKind.COMPLETE or entry.base is None:
            return False
        return not all(self._vocabulary.timeline.was_in_force(moment, entry.base) for moment in self._labels.values())
