"""What an export asks of one photo's files, given what people did here and what other programs did there."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from annotator.keywords import clean, distinct, key
from annotator.project.ledger import Ledger
from annotator.workflow.transfer.exporting.formats.base import KeywordUpdate
from annotator.workflow.transfer.last_seen import lost_keywords
from annotator.workflow.transfer.merging import Changes, Names, Seen, among, without
from annotator.workflow.transfer.photo_files import FileKeywords
from annotator.workflow.transfer.side_files import Note

FormerNames = Callable[[str], list[str]]


def in_branch(guesses: Iterable[str], branch: str | None) -> list[str]:
    """Guesses as they are written: under the keyword `branch`, if there is one."""
    return [clean(f"{branch}|{name}") if branch else name for name in guesses]


@dataclass(frozen=True)
class Before:
    """One photo's files as an export finds them."""

    seen: Seen
    found: FileKeywords
    changes: Changes
    guessed: Names
    """Every guess that the files were given."""
    unsure: Names = ()
    """The keywords on which the files have no say."""

    @property
    def news(self) -> Names:
        """People's keywords in the files that the project has not taken in."""
        return without(self.changes.news, self.guessed)

    def removed_there(self, ledger: Ledger, photo: int) -> Names:
        """The photo's keywords that its files have lost, under any of their names."""
        removed = lost_keywords(ledger, self.seen, self.changes)
        return among(sorted(ledger.keywords_of(photo)), (ledger.find(name) or name for name in removed))

    def update(
        self, ledger: Ledger, photo: int, guesses: Iterable[str], branch: str | None, former_names: FormerNames
    ) -> KeywordUpdate:
        by_people = without(sorted(ledger.keywords_of(photo)), self.removed_there(ledger, photo))
        # A guess that a person has put in the files stays theirs, and one that they took out stays out.
        guesses = without(guesses, without(self.found.keywords, self.guessed), self.changes.removed)
        guesses = without(in_branch(guesses, branch), self.changes.removed)
        ever_had = {*self.seen.keywords, *self.guessed}
        ever_had.update(*(entry.keywords for entry in ledger.entries_of(photo) if entry.kind.is_answer))
        under_any_name = ever_had.union(*map(former_names, ever_had))
        synonyms = tuple(name for name in self.found.keywords if key(name) in ledger.synonyms)
        still_true = [name for name in synonyms if ledger.find(name) in by_people]
        spared = [*still_true, *(self.news if self.seen.files else ())]
        removed = without([*under_any_name, *self.changes.leftovers], by_people, guesses, spared)
        renamed = {former: name for name in by_people for former in former_names(name)}
        return KeywordUpdate(list(by_people), list(guesses), set(removed), renamed, synonyms)

    def note_while_writing(self, update: KeywordUpdate, names: Iterable[str]) -> Note:
        """A note that is true whichever of the files with these names get written."""
        coming = without(update.written, among(self.seen.keywords, self.found.keywords), self.news)
        going = without(among(self.found.keywords, update.removed), self.changes.removed)
        held = {**dict.fromkeys(names, tuple(update.written)), **self.found.beside}
        return Note(held, distinct((*self.unsure, *coming, *going)))

    def seen_after(self, update: KeywordUpdate, after: FileKeywords) -> Seen:
        """What to remember once the files are written. An import must still find what other programs did."""
        kept = without(self.seen.keywords, update.removed, self.changes.removed)
        written = among(update.written, after.keywords)
        removed = without(self.changes.removed, written)
        still_there = among(update.removed, after.keywords) if after.files == self.found.files else ()
        keywords = (
            *written,
            *among(kept, after.keywords),
            *among(removed, self.seen.keywords),
            *among(still_there, self.seen.keywords),
        )
        seen = Seen(without(keywords), after.files, removed=removed)
        added = without(written, without(self.found.keywords, self.changes.unread))
        if not added and self.seen.files == after.files:
            added = among(self.seen.added, written)
        return replace(
            seen, added=added, news=without(self.news, written), unread=without(self.changes.unread, written)
        )
