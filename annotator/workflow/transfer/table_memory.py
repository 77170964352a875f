"""What a project remembers of the tables that it exported, so that it knows one which comes back."""

import contextlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from typing import NamedTuple

from annotator.formats.record import Record
from annotator.keywords import key
from annotator.project import Project
from annotator.project.database import ProjectError
from annotator.project.kinds import ActionKind, Channel
from annotator.project.ledger import Ledger
from annotator.sources import Source


class ExportedRow(NamedTuple):
    """The keywords that a table gave one photo, by today's keys. None is no row from that source."""

    by_people: frozenset[str] | None
    guesses: frozenset[str] | None

    def is_unedited(self, named: frozenset[str]) -> bool:
        """Whether these are its keywords, with or without the guesses that stood beside people's."""
        return named in (self.by_people, (self.by_people or frozenset()) | (self.guesses or frozenset()))


@dataclass(frozen=True)
class ExportedTable:
    at: float
    rows: Mapping[int, ExportedRow]


def remember(project: Project, ledger: Ledger, guesses: Mapping[int, Iterable[str]], who: str) -> None:
    """Note the rows that differ from those of the last table. A read-only project notes nothing."""
    before = project.history.last_seen(Channel.TABLE)
    changed = {}
    for photo in {*ledger.photos, *guesses, *before}:
        lines = tuple(sorted(_lines(ledger, photo, guesses.get(photo))))
        if lines != before.get(photo, ()):
            changed[photo] = lines
    if changed:
        with contextlib.suppress(ProjectError), project.history.change(ActionKind.EXPORT, who) as change:
            change.note_seen(Channel.TABLE, changed)


def _lines(ledger: Ledger, photo: int, guesses: Iterable[str] | None) -> list[str]:
    """A source and a keyword on each line, with a tab between. A line with no keyword says that there was a row."""
    lines = [] if guesses is None else [f"{Source.MODEL}\t{name}" for name in ("", *guesses)]
    if photo in ledger.labels or photo in ledger.partial:
        lines += [f"{Source.HUMAN}\t{name}" for name in ("", *ledger.keywords_of(photo))]
        lines.append(f"entry\t{ledger.photos[photo].latest}")  # a table is newer also after an answer was repeated
    return lines


def named_in(ledger: Ledger, rows: Iterable[Record]) -> frozenset[str]:
    """The keywords of some rows, by today's keys."""
    return frozenset(key(ledger.find(name) or name) for row in rows for name in row.keywords)


def source_of(project: Project, ledger: Ledger, by_photo: Mapping[int, Sequence[Record]]) -> ExportedTable | None:
    """The export that these rows were made from: the one that most of them repeat, and of equals the latest.

    None unless at least half of the photos that both have are unedited.
    """
    notes = [note for note in project.history.noted(Channel.TABLE) if note.photo in by_photo]
    named = {photo: named_in(ledger, by_photo[photo]) for photo in {note.photo for note in notes}}
    todays = cache(lambda name: key(ledger.find(name) or name))
    rows: dict[int, ExportedRow] = {}
    best = None
    most = 1
    for at, changes in groupby(notes, lambda note: note.at):
        for note in changes:
            by_source = defaultdict[str, set[str]](set)
            for source, _, name in (line.partition("\t") for line in note.keywords):
                by_source[source] |= {todays(name)} if name else set()
            held = (frozenset(by_source[each]) if each in by_source else None for each in (Source.HUMAN, Source.MODEL))
            rows[note.photo] = ExportedRow(*held)
            if not by_source:
                del rows[note.photo]
        unedited = sum(row.is_unedited(named[photo]) for photo, row in rows.items())
        if unedited >= max(most, len(rows) / 2):
            best = ExportedTable(at, dict(rows))
            most = unedited
    return best
