"""Read a request under the vocabulary that its author had on screen."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property

from annotator.keywords import distinct, key
from annotator.project.entries import Entry
from annotator.project.kinds import EntryKind
from annotator.project.ledger import Ledger
from annotator.project.rebasing import Base


class Screen:
    """The keywords as they were shown at one version of the ledger, where each name stood for certain ids.

    A name is followed by those ids to today's keyword. One that stood for none was typed, and `resolve` reads it.
    """

    def __init__(self, ledger: Ledger, version: int | None, resolve: Callable[[str], str] = str) -> None:
        self._ledger = ledger
        self._vocabulary = ledger.vocabulary
        self._version = ledger.version if version is None else version
        self._resolve = resolve
        self._is_current = self._version >= ledger.vocabulary.last_change

    def read(self, entry: Entry) -> Entry:
        """An entry by today's names, which answers for no keyword that its author was not asked about."""
        keywords = self.denied(entry.keywords) if entry.kind == EntryKind.NO else self.today(entry.keywords)
        entry = entry._replace(
            keywords=keywords, guessed=self.today(entry.guessed), preticked=self.today(entry.preticked)
        )
        if entry.kind != EntryKind.COMPLETE:
            return entry
        # Where an unseen keyword has an answer, the label yields to that instead.
        left_open = {name for name in self.unseen - keywords if self._ledger.answer(entry.photo, name) is None}
        return entry._replace(scope=keywords | (self._ledger.counts.keys() - left_open)) if left_open else entry

    def base(self, version: int | None, own_label: Iterable[str] | None = None) -> Base:
        """What was on screen of a photo's answers, by today's names."""
        return Base(version, None if own_label is None else self.today(own_label), self.unseen)

    def today(self, names: Iterable[str]) -> frozenset[str]:
        """What a yes for these names is a yes for. A keyword that has been deleted is left out."""
        found: set[str] = set()
        for name in distinct(sorted(names)):
            found.update(
                self._renamed_by_key[key(name)] if key(name) in self._renamed_by_key else [self._resolve(name)]
            )
        return frozenset(found)

    def denied(self, names: Iterable[str]) -> frozenset[str]:
        """What a no for these names is a no for: not a keyword that has since come to cover another one too."""
        names = distinct(names)
        if self._is_current:
            return self.today(names)
        asked = {each for name in names for each in self._ids.get(key(name), ())}
        in_part = (name for name in self._vocabulary.names(asked) if not asked >= set(self._vocabulary.askable(name)))
        return self.today(names).difference(in_part)

    @cached_property
    def unseen(self) -> frozenset[str]:
        """Today's keywords that were not on screen, or only in part."""
        if self._is_current:
            return frozenset()
        askable = self._vocabulary.askable
        return frozenset(name for name in self._ledger.counts if not self._shown.keys() >= set(askable(name)))

    @cached_property
    def renamed(self) -> dict[str, list[str]]:
        """Each name on screen that is not its keyword's name today, with today's: none, if it has been deleted."""
        if self._is_current:
            return {}
        then_and_now = (
            (self._shown[ids[0]], sorted(self._vocabulary.names_meant(frozenset(ids), self._version)))
            for ids in self._ids.values()
        )
        return {then: now for then, now in then_and_now if now != [then]}

    @cached_property
    def _renamed_by_key(self) -> dict[str, list[str]]:
        return {key(then): now for then, now in self.renamed.items()}

    @cached_property
    def _shown(self) -> dict[int, str]:
        return self._vocabulary.names_at(self._version)

    @cached_property
    def _ids(self) -> dict[str, list[int]]:
        """By the key of each name on screen."""
        ids = defaultdict(list)
        for keyword, name in self._shown.items():
            ids[key(name)].append(keyword)
        return ids
