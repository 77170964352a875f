"""The answers that the history adds up to. A ledger is immutable once handed out, so threads share it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import NamedTuple, assert_never

from annotator.project.kinds import EntryKind, Reason, StrategyName
from annotator.project.vocabulary import Vocabulary
from annotator.sources import Source


class Entry(NamedTuple):
    """One answer about one photo."""

    photo: int
    kind: EntryKind = EntryKind.COMPLETE
    keywords: frozenset[str] = frozenset()
    guessed: frozenset[str] = frozenset()
    preticked: frozenset[str] = frozenset()
    source: Source = Source.HUMAN
    round: int | None = None
    reason: Reason | StrategyName = Reason.UNKNOWN
    seconds: float | None = None
    who: str = ""
    at: float = 0.0
    action: str = ""
    """The uid that undoes it."""


@dataclass
class Ledger:
    version: int = 0
    vocabulary: Vocabulary = field(default_factory=Vocabulary)
    entries: list[Entry] = field(default_factory=list)
    """Oldest first, without what was undone."""
    labels: dict[int, frozenset[str]] = field(default_factory=dict)
    """Complete labels, with the partial answers that came after them worked in."""
    partial: dict[int, dict[str, bool]] = field(default_factory=dict)
    """Of photos with no complete label."""
    answers: dict[int, tuple[Entry, ...]] = field(default_factory=dict)
    """Each photo's complete entries. The first tells in which round, and why, it was labelled."""
    skipped: set[int] = field(default_factory=set)
    reference: dict[int, Entry] = field(default_factory=dict)

    def continued(self, version: int, vocabulary: Vocabulary, entries: Iterable[Entry]) -> "Ledger":
        ledger = Ledger(
            version,
            vocabulary,
            self.entries.copy(),
            self.labels.copy(),
            self.partial.copy(),
            self.answers.copy(),
            self.skipped.copy(),
            self.reference.copy(),
        )
        for entry in entries:
            ledger._add(entry)
        return ledger

    def keywords_of(self, photo: int) -> frozenset[str]:
        """All that a person has said yes to."""
        if photo in self.labels:
            return self.labels[photo]
        return frozenset(keyword for keyword, yes in self.partial.get(photo, {}).items() if yes)

    def answer(self, photo: int, keyword: str) -> bool | None:
        return keyword in self.labels[photo] if photo in self.labels else self.partial.get(photo, {}).get(keyword)

    def readings(self, photo: int) -> dict[str, Entry]:
        """Each person's own answer on the Label page, where nobody sees another's."""
        return {
            entry.who: entry for entry in self.answers.get(photo, ()) if entry.round and entry.source == Source.HUMAN
        }

    def source(self, photo: int) -> Source:
        return self.answers[photo][-1].source if photo in self.answers else Source.HUMAN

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

    def _add(self, entry: Entry) -> None:
        photo = entry.photo
        self.entries.append(entry)
        match entry.kind:
            case EntryKind.COMPLETE:
                self.labels[photo] = entry.keywords
                self.answers[photo] = (*self.answers.get(photo, ()), entry)
                self.partial.pop(photo, None)
                self.skipped.discard(photo)
            case EntryKind.YES | EntryKind.NO:
                self._add_partial(photo, entry.keywords, is_yes=entry.kind == EntryKind.YES)
            case EntryKind.SKIP:
                if photo not in self.labels:
                    self.skipped.add(photo)
            case EntryKind.TRAIN | EntryKind.TEST:
                self.reference[photo] = entry
            case unknown:
                assert_never(unknown)

    def _add_partial(self, photo: int, keywords: frozenset[str], is_yes: bool) -> None:
        if photo in self.labels:
            label = self.labels[photo]
            self.labels[photo] = label | keywords if is_yes else label - keywords
        elif keywords:
            self.partial[photo] = self.partial.get(photo, {}) | dict.fromkeys(keywords, is_yes)
